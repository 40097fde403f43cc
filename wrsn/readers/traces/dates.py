"""Dates in a trace: from text to a calendar, and from the calendar to the seconds of a run."""

import re
from collections.abc import Sequence
from datetime import timedelta, timezone
from typing import NamedTuple

import numpy as np
import pandas as pd

from wrsn.common.arrays import Floats
from wrsn.common.clock import CLOCK, DAY, HOUR

_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_NUMERIC = re.compile(r"(?:[A-Za-z]{2,9},? )?([0-9]{1,4})([-/.年]) ?([0-9]{1,2})[-/.月] ?([0-9]{1,4})[日.]?")
_COMPACT = re.compile(
    r"((?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])(?:[T:_ ]?([0-9]{2})(?::?([0-9]{2}))?(?::?([0-9]{2}))?)?(Z?)"
)
_ZONE = r"(?:UTC|GMT)?(?P<sign>[-+])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?|(?P<utc>Z|UTC|GMT)"
_STAMP = re.compile(
    rf"(?P<before>.*?)(?:^|[\sT,_]+|(?<=日))(?P<clock>{CLOCK.pattern})\s?(?P<zone>{_ZONE}|[A-Z]{{2,4}}T)?"
    r"(?P<after>[\s,].*)?"
)
_INTERVAL = re.compile(r"(.{8,}:[0-9.]{2,}Z?)(?:/| [-–] ).+:.+")  # of which the beginning counts
# After a date: T06, 06.30 and 06h30.
_OTHER_CLOCK = re.compile(r"([0-9]+[-/.][0-9]+[-/.][0-9]+)(?:T| (?=..?[.h]))([0-9]{1,2})(?:[.h]([0-9]{2}))?")
_ORDERS = {"MM/DD/YYYY": "%m/%d/%Y", "DD/MM/YYYY": "%d/%m/%Y", "YYYY/MM/DD": "%Y/%m/%d"}
_STATED_ORDER = re.compile(r"(m+\W?d+\W?y+)|(d+\W?m+\W?y+)|(y+\W?m+\W?d+)", re.IGNORECASE)
COMMON_YEAR, LEAP_YEAR = 2001, 2000
"""The years in which dates are put that have none, or whose years are to be ignored."""


class Cell(NamedTuple):
    """The parts of a cell such as `21 Jun 2025 06:30 +02:00`. Those that it lacks are empty."""

    date: str
    clock: str
    utc_offset: float = np.nan


def split_cell(cell: str) -> Cell:
    if compact := _COMPACT.fullmatch(cell):
        year, month, day, hour, minute, second, utc = compact.groups()
        clock = f"{hour}:{minute or '00'}:{second or '00'}" if hour else ""
        return Cell(f"{year}-{month}-{day}", clock, 0.0 if utc else np.nan)
    if interval := _INTERVAL.fullmatch(cell[:100]):
        cell = interval[1]
    if other := _OTHER_CLOCK.fullmatch(cell[:100]):
        cell = f"{other[1]} {other[2]}:{other[3] or '00'}"
    if not (found := _STAMP.fullmatch(cell[:100])):
        return Cell(cell, "")
    offset = 0.0 if found["utc"] else np.nan
    if found["sign"]:
        offset = float(found["sign"] + "1") * (int(found["hours"]) * HOUR + int(found["minutes"] or 0) * 60)
    date = found["before"] + (found["after"] or "").removesuffix(" UTC")
    return Cell(date.strip(" ,"), found["clock"], offset)


def is_date(text: str) -> bool:
    return bool(_NUMERIC.fullmatch(text) or (_MONTH.search(text) and re.search("[0-9]", text)))


def read_dates(texts: Sequence[str], header: str) -> dict[str, pd.DatetimeIndex]:
    """Each sensible reading of the dates, by the order of its parts, with NaT for a text that is no date.

    `header` may state the order, as in `Date (DD/MM/YYYY)`.
    """
    rows, distinct = pd.factorize(np.array(texts, dtype=object))
    if not (first := _NUMERIC.fullmatch(distinct[0])):
        year = LEAP_YEAR if any("29" in text and "feb" in text.lower() for text in distinct) else COMMON_YEAR
        # With no month's name pandas would guess the order, and with no year it would take this one.
        dated = [f"{text} {year}" if len(re.findall("[0-9]+", text)) == 1 else text for text in distinct]
        named = [text if _MONTH.search(text) else "" for text in dated]
        return {"": pd.to_datetime(named, format="mixed", dayfirst=True, errors="coerce")[rows]}
    numbers = ["/".join(found.group(1, 3, 4)) if found else "" for found in map(_NUMERIC.fullmatch, distinct)]
    orders, short_year = list(_ORDERS), len(first[1]) < 3 and len(first[4]) < 3
    if stated := _STATED_ORDER.search(header):
        orders = [orders[(stated.lastindex or 1) - 1]]
    elif first[2] == ".":  # nobody who writes points puts the month first
        orders = orders[1:]
    forms = {order: _ORDERS[order].replace("Y", "y" if short_year else "Y") for order in orders}
    readings = {order: pd.to_datetime(numbers, format=form, errors="coerce") for order, form in forms.items()}
    fewest = min(dates.isna().sum() for dates in readings.values())
    readings = {order: dates for order, dates in readings.items() if dates.isna().sum() == fewest}
    if len(readings) > 1 and "YYYY/MM/DD" in readings:
        # In 21/06/25, the year is the end that changes least.
        spans = {order: dates.max() - dates.min() for order, dates in readings.items()}
        year_first = spans.pop("YYYY/MM/DD") < min(spans.values())
        readings = {order: dates for order, dates in readings.items() if (order in spans) != year_first}
    return {order: dates[rows] for order, dates in readings.items()}


def seconds_of(dates: pd.DatetimeIndex) -> Floats:
    """The seconds since 1970."""
    return np.asarray((dates - pd.Timestamp(0)) / pd.Timedelta(seconds=1), dtype=float)


def as_typical_year(dates: pd.DatetimeIndex) -> pd.DatetimeIndex | None:
    """The dates in one year, if their months follow each other but come from different years."""
    jumps = np.flatnonzero(np.abs(np.diff(seconds_of(dates))) > 300 * DAY)
    if not len(jumps):
        return None
    year = LEAP_YEAR if ((dates.month == 2) & (dates.day == 29)).any() else COMMON_YEAR
    days = pd.to_datetime(pd.DataFrame({"year": year, "month": dates.month, "day": dates.day}))
    typical = pd.DatetimeIndex(days) + (dates - dates.normalize())
    steps = np.diff(seconds_of(typical))
    return (
        typical
        if (steps > 0).all() and (steps[jumps] <= 31 * DAY).all() and (dates.day[jumps + 1] == 1).all()
        else None
    )


def leap_days_left_out(dates: pd.DatetimeIndex) -> Floats:
    """For each row, the seconds of the 29 Februaries before it that the file leaves out, as NSRDB's do."""
    eve = (dates.month == 2) & (dates.day == 28) & dates.is_leap_year
    morrow = (dates.month == 3) & (dates.day == 1) & (np.diff(dates.year, prepend=0) == 0)
    return np.asarray(DAY * np.cumsum(np.append(False, eve[:-1]) & morrow), dtype=float)


def summer_time_jump(dates: pd.DatetimeIndex) -> int | None:
    """The first row at which the clock moves by an hour on a weekend's night in spring or autumn."""
    steps = np.diff(seconds_of(dates))
    usual, after = np.median(steps), dates[1:]
    in_season = after.month.isin([3, 4, 9, 10, 11]) & (after.day_of_week == 6) & (after.hour <= 4)
    rows = np.flatnonzero(in_season & (usual <= HOUR) & (np.abs(np.abs(steps - usual) - HOUR) <= usual / 10))
    return int(rows[0]) + 1 if len(rows) else None


def local_start(first: pd.Timestamp, utc_offset: float, zone: str | None, longitude: float | None) -> str:
    """The start of a run in words. The clock of `first` is `utc_offset` seconds ahead of UTC, or NaN."""
    form = "%H:%M on {0.day} %B" + ("" if first.year == COMMON_YEAR else " %Y")

    def written(time: pd.Timestamp) -> str:
        return str(time.strftime(form).format(time))

    if np.isnan(utc_offset):
        return f"{written(first)}, on the file's clock"
    clock = timezone(timedelta(seconds=utc_offset))
    if zone:
        return f"{written(first.tz_localize(clock).tz_convert(zone))}, local time in {zone}"
    if utc_offset:
        return f"{written(first)}, local time ({clock})"
    if longitude is None:
        return f"{written(first)}, in UTC. To see the local time, give the `time_zone`"
    solar = first + pd.Timedelta(hours=longitude / 15)
    return f"{written(first)}, in UTC. That is {solar:%H:%M} local solar time at longitude {longitude:g}°"
