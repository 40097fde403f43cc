"""The times of a trace, from one column or several, as seconds from the start of a run."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from wrsn.common.arrays import Floats
from wrsn.common.clock import DAY, HOUR, clock_seconds
from wrsn.common.limits import LARGEST
from wrsn.common.wording import listed
from wrsn.errors import InputError
from wrsn.models.harvest.trace import Trace, TraceColumn
from wrsn.readers import Table
from wrsn.readers.cells import is_number
from wrsn.readers.source import quoted
from wrsn.readers.traces import dates as calendar
from wrsn.readers.traces.columns import columns_line, find_given
from wrsn.readers.traces.time_numbers import CLOCK_FORMS, UNITS, TimeColumns, words_and_unit
from wrsn.readers.traces.weather import Weather

# What a column of numbers is, by the whole of its name.
_PARTS = {
    "year": "year|yr|yyyy|年份?",
    "month": "month|mon?|月份?",
    "day": "days?|dy|dd|日|天",
    "day of the year": "doy|day of (the )?year|j(ulian )?day",
    "hour": "hours?|hrs?|hh|hour of (the )?(day|year)|时|小时",
    "minute": "minutes?|mins?|mn|分钟?",
    "second": "seconds?|secs?|秒",
    "number": r"(\w+ )?(date ?)?(time ?(stamp)?|date)( .+)?|(t|ts|elapsed|epoch|unix)( .+)?|millis|hhmm"
    "|[a-z]{1,2}[sd]t|utc|gmt|时间|时刻|日期",
}
_UTC = re.compile(r"(?<![a-z])(utc|gmt)(?![a-z]| ?[-+][0-9])", re.IGNORECASE)
_UNIX = (6e8, 4.2e9)  # the seconds from 1970 to 1989 and to 2103
_SHORT_STAMP = re.compile(r"..(0[1-9]|1[0-2])[0-3].[0-2].[0-5].")  # YYMMDDhhmm
_SPREADSHEET_DAYS = (30_000, 75_000)  # the days from 1900 to 1982 and to 2105
_SPREADSHEET_1970 = 25_569


class Times(NamedTuple):
    """The seconds of each row from the start of a run, in the file's order, and how they were read."""

    seconds: Floats
    column: TraceColumn
    names: list[str]
    how: str
    start: str = ""
    """The local time of that start, if the file tells it."""
    period: float | None = None
    """The length of a typical year."""
    is_dated: bool = False


def part_named(name: str) -> str | None:
    """The part of a time that a column's name stands for, if any."""
    return next(
        (part for part, names in _PARTS.items() if re.fullmatch(names, words_and_unit(name)[0])), None
    )


def times_of_weather(table: Table, keys: Trace.Keys, weather: Weather) -> Times:
    offsets = np.full(len(weather.starts), weather.utc_offset * HOUR)
    return _TimeReader(table, keys, "").on_calendar(weather.starts, offsets, [], weather.longitude)


def read_times(table: Table, keys: Trace.Keys) -> Times:
    given = find_given(table, keys, "time")
    return _TimeReader(table, keys, given.unit).read(given.names)


class _TimeReader(TimeColumns):
    def read(self, given: list[str]) -> Times:
        """Reads the time from a whole stamp, or else from a day and a time of day, or else from a number."""
        table, found = self.table, defaultdict[str, list[str]](list)
        if not given and table.header is None and len(table.names) == 2:
            given = [table.names[0]]
        for name in given if len(given) > 1 else table.names:
            found[self.part(name) or ("number" if name in given else "")].append(name)
        if len(given) == 1:
            part = next(part for part, names in found.items() if given[0] in names)
            found[part] = given
            rivals = (
                {"stamp", "clock", "hour", "number"} if part in ("clock", "hour", "number") else {"stamp"}
            )
            for rival in rivals - {part}:
                found[rival] = []
        if found["stamp"]:
            return self.agreed([self.dated({"stamp": name}) for name in found["stamp"]])
        day = self.one_of(
            found, ["date"], ["year", "month", "day"], ["year", "day of the year"], ["month", "day"]
        )
        day = day or self.one_of(found, ["day of the year"], ["day"])
        clock = self.one_of(found, ["clock"], ["hour", "minute", "second"], ["hour", "minute"], ["hour"])
        if len(given) > 1 and (idle := set(given) - {*day.values(), *clock.values(), *found["number"][:1]}):
            cause = f"{listed(map(quoted, sorted(idle)))} cannot be joined with the rest to a time"
            raise table.source.error(
                cause, "Head the columns year, month, day, hour and minute, or date and time."
            )
        if day and not clock:
            clock = self.one_of(found, ["number"])
        if day and clock and self.time_of_day(clock).max() > DAY:  # it counts on through the days
            day = {}
        if day and (clock or set(day) != {"day"}):
            return self.dated(day | clock)
        if "clock" in clock or len(clock) > 1:
            return self.clock_alone(clock)
        names = found["number"] or [*day.values(), *clock.values()] or found["minute"] or found["second"]
        if not names:
            cause = f"no column is named as the time, among {listed(map(quoted, table.names[:10]))}"
            raise self.question(cause, table.names[0])
        return self.agreed([self.numbers(name) for name in names])

    def part(self, name: str) -> str | None:
        """Which part of a time a column holds, such as "date" or "clock".

        Its cells decide, or else its name.
        """
        cells = self.table.text(name)
        date, clock, _ = calendar.split_cell(cells[0])
        if is_number(cells[0]) and not (part_named(name) and calendar.is_date(date)):
            return part_named(name)
        if calendar.is_date(date):
            # A workbook gives a date the time 00:00:00.
            has_time = any(re.search("[1-9]|[AP]M", calendar.split_cell(cell).clock) for cell in cells[:3000])
            return "stamp" if has_time and (len(set(cells)) > 1 or len(cells) == 1) else "date"
        return "clock" if clock and not date else part_named(name)

    def one_of(self, found: dict[str, list[str]], *ways: list[str]) -> dict[str, str]:
        """The columns of the first way for which the table has all parts."""
        parts = next((way for way in ways if all(found[part] for part in way)), [])
        for part in parts:
            if len(found[part]) > 1:
                raise self.question(
                    f"{listed(map(quoted, found[part]))} may each be the time", found[part][0]
                )
        return {part: found[part][0] for part in parts}

    def agreed(self, readings: list[Times]) -> Times:
        """The times that several columns agree on, such as local time and UTC.

        If they differ, that is a question.
        """
        if not all(np.allclose(times.seconds, readings[0].seconds, rtol=0, atol=1) for times in readings):
            names = [times.column.name for times in readings]
            raise self.question(f"{listed(map(quoted, names))} may each be the time", names[0])
        return readings[0]

    def question(self, cause: str, name: str) -> InputError:
        line = columns_line(self.keys, "time", name)
        return self.table.source.error(cause, f"Name it under `harvest`, as in {line}.")

    def time_of_day(self, parts: dict[str, str]) -> Floats:
        """The seconds since midnight."""
        seconds = np.zeros(len(self.table.rows))
        for part, name in parts.items():
            if part in ("clock", "stamp"):
                read = cache(_seconds_or_nan)
                # Beside a date, some programs leave out a time of 00:00.
                clocks = (cell.clock or ("0:00" if part == "stamp" else "") for cell in self.split(name))
                seconds += np.array(list(map(read, clocks)))
                self.refuse_unread(
                    name, np.isnan(seconds), "2025-06-21 06:30" if part == "stamp" else "06:30"
                )
            elif part in ("hour", "minute", "second", "number"):
                seconds += self.since_midnight(name)
        if any("(mm:ss" in name.lower() for name in parts.values()):
            return seconds / 60
        for cells in self.table.cells:
            if cells[0].upper() in ("AM", "PM"):  # in a column of their own
                seconds = seconds % (DAY / 2) + DAY / 2 * np.array([cell.upper() == "PM" for cell in cells])
        return seconds

    def split(self, name: str) -> list[calendar.Cell]:
        return list(map(cache(calendar.split_cell), self.table.text(name)))

    def days(self, parts: dict[str, str]) -> pd.DatetimeIndex:
        """The midnight before each row."""
        if name := parts.get("stamp") or parts.get("date"):
            texts = [cell.date for cell in self.split(name)]
            readings = calendar.read_dates(texts, f"{self.unit} {name}")
            days, *others = readings.values()
            self.refuse_unread(name, days.isna(), "2025-06-21 06:30")
            if others and not (days - days[0]).equals(others[0] - others[0][0]):
                row = int(np.argmax(days != others[0]))
                day, other = (f"{dates[row].day} {dates[row]:%B}" for dates in (days, others[0]))
                first, second = (columns_line(self.keys, "time", name, order) for order in readings)
                remedy = f"Under `harvest`, write {first} for {day}, or {second} for {other}."
                cause = f"{quoted(texts[row])} may be {day} or {other}"
                raise InputError(self.table.source.problem(cause, remedy, self.table.rows[row], name))
            return days
        numbers = {part: self.table.numbers(parts[part]) for part in parts.keys() & list(_PARTS)[:4]}
        month, number = numbers.get("month", 0), numbers["day" if "day" in numbers else "day of the year"]
        has_leap_day = np.any((month == 2) & (number == 29))
        year = numbers.get("year", calendar.LEAP_YEAR if has_leap_day else calendar.COMMON_YEAR)
        year = np.where(np.less(year, 100), np.add(year, np.where(np.less(year, 69), 2000, 1900)), year)
        in_months = {"month": month, "day": number} if "month" in parts else {"month": 1, "day": 1}
        frame = pd.DataFrame({"year": year + np.zeros(len(self.table.rows)), **in_months}).clip(0, 9999)
        days = pd.DatetimeIndex(pd.to_datetime(frame, errors="coerce"))
        if "month" not in parts:
            days += pd.to_timedelta(np.where(np.abs(number) < 1e4, number - 1, np.nan), unit="D")
        self.refuse_unread(parts.get("day") or parts["day of the year"], days.isna(), "2025-06-21 06:30")
        return days

    def dated(self, parts: dict[str, str]) -> Times:
        names, seconds = list(parts.values()), self.time_of_day(parts)
        # A day that runs from 01:00 to 24:00 has rows that end at their times.
        if (
            seconds.max() == DAY
            and seconds.min() > 0
            and (np.diff(np.unique(seconds), prepend=0) == seconds.min()).all()
        ):
            seconds = seconds - seconds.min()
        offsets = np.full(len(seconds), 0.0 if any(map(_UTC.search, names)) else np.nan)
        if name := parts.get("stamp") or parts.get("clock"):
            stated = np.array([cell.utc_offset for cell in self.split(name)])
            self.refuse_unread(name, np.isnan(stated) != np.isnan(stated[0]), "2025-06-21 06:30+02:00")
            offsets = offsets if np.isnan(stated[0]) else stated
        # Beside a time of day, the fraction of a day of the year only repeats it.
        days = self.days(parts).normalize() if seconds.any() else self.days(parts)
        times = self.on_calendar(days + pd.to_timedelta(seconds, unit="s"), offsets, names)
        name = parts.get("stamp") or parts.get("date")
        if (
            name
            and len(calendar.read_dates([cell.date for cell in self.split(name)], f"{self.unit} {name}")) > 1
        ):
            # All rows are of one day, and it does not matter which.
            times = times._replace(
                start=re.sub(r"on \d+ \w+( \d+)?", f"on {self.split(name)[0].date}", times.start)
            )
        return times

    def on_calendar(
        self, dates: pd.DatetimeIndex, offsets: Floats, names: list[str], longitude: float | None = None
    ) -> Times:
        """The times from the earliest date on. Each date is `offsets` seconds ahead of UTC, or NaN."""
        forward = slice(None, None, -1 if np.sign(np.diff(calendar.seconds_of(dates))).sum() < 0 else 1)
        dates, offsets, how, period = dates[forward], offsets[forward], "as dates", None
        if (typical := calendar.as_typical_year(dates)) is not None:
            dates, how = typical, "as a typical year, whose months come from different years"
            if (dates[-1] - dates[0]).days >= 364:
                period = (366 if dates[0].is_leap_year else 365) * DAY
        elif np.isnan(offsets[0]) and len(dates) > 1:
            offsets = self.offsets_of_zone(dates, self.table.rows[forward])
        left_out = calendar.leap_days_left_out(dates)
        seconds = calendar.seconds_of(dates) - np.nan_to_num(offsets) - left_out
        how += ", with no 29 February" if left_out.any() else ""
        first = int(seconds.argmin())
        start = calendar.local_start(dates[first], offsets[first], self.keys.time_zone, longitude)
        column = TraceColumn(names[0] if names else "", "file")
        return Times((seconds - seconds[first]).round(6)[forward], column, names, how, start, period, True)

    def offsets_of_zone(self, dates: pd.DatetimeIndex, rows: tuple[int, ...]) -> Floats:
        """The offsets from UTC of dates that state none. They matter where the clock is changed."""
        zone, error = self.keys.time_zone, self.table.source.error
        if zone is None:
            if (row := calendar.summer_time_jump(dates)) is not None:
                jump = f"from {dates[row - 1]:%H:%M} to {dates[row]:%H:%M}"
                cause = f"the clock jumps {jump}, as for daylight saving"
                remedy = (
                    "Under `harvest`, name the clock's zone, as in `time_zone: Europe/Berlin`."
                    " For a clock that is never changed, write `time_zone: UTC`."
                )
                raise error(cause, remedy, rows[row])
            return np.full(len(dates), np.nan)
        # An hour that comes twice is in summer time until the clock steps back.
        stepped_back = pd.Series(np.diff(calendar.seconds_of(dates), prepend=-np.inf) <= 0)
        in_summer = ~stepped_back.groupby(dates.normalize()).cummax().to_numpy()
        local = dates.tz_localize(zone, ambiguous=in_summer, nonexistent="NaT")
        if local.hasnans:
            row = int(local.isna().argmax())
            remedy = "If the file's clock is never changed, write `time_zone: UTC`."
            raise error(f"clocks in {zone} skip {dates[row]:%H:%M} on that day", remedy, rows[row])
        return calendar.seconds_of(dates) - calendar.seconds_of(local.tz_convert(None))

    def clock_alone(self, parts: dict[str, str]) -> Times:
        seconds = self.time_of_day(parts)
        steps = np.diff(seconds, prepend=seconds[0])
        if (steps > 0).sum() > (steps < 0).sum():  # a step back of over half a day is a new day
            seconds = seconds + DAY * np.cumsum(steps < -DAY / 2)
        names = list(parts.values())
        return Times(seconds, TraceColumn(names[0], "file"), names, "as times of day", "midnight")

    def since_1970(self, name: str, seconds: Floats, utc_offset: float) -> Times:
        return self.on_calendar(pd.to_datetime(seconds, unit="s"), np.full(len(seconds), utc_offset), [name])

    def numbers(self, name: str) -> Times:
        values, unit = self.values(name)
        low, high = values.min(), values.max()
        if unit == "d" and _SPREADSHEET_DAYS[0] < low and high < _SPREADSHEET_DAYS[1]:
            seconds = ((values - _SPREADSHEET_1970) * DAY).round()
            return self.since_1970(name, seconds, np.nan)._replace(how="in a spreadsheet's days")
        if not unit and low > _UNIX[0] and all(map(_SHORT_STAMP.fullmatch, self.table.text(name))):
            cause = "these may be seconds since 1970, or dates whose years need all four digits"
            raise self.ask_unit(name, cause, ["s"])
        for each in [unit] if unit in UNITS else ["s", "ms", "µs", "ns"]:
            if _UNIX[0] < low * (factor := UNITS[each][0]) and high * factor < _UNIX[1]:
                return self.since_1970(name, values * factor, 0.0)._replace(how="as Unix time")
        seconds, cells = self.in_seconds(name, values, unit or "s"), self.table.text(name)
        self.table.source.refuse(
            self.table.source.problem(
                f"{quoted(cells[row])} is out of range",
                "Count from the run's start.",
                self.table.rows[row],
                name,
            )
            for row in np.flatnonzero((seconds < 0) | (seconds > LARGEST))
        )
        column = TraceColumn(name, "scenario" if self.unit else "file" if unit else None)
        if unit in CLOCK_FORMS:
            return self.clock_alone({"number": name})._replace(column=column)
        return Times(seconds, column, [name], f"in {unit or 's (no unit is stated)'}")


def _seconds_or_nan(clock: str) -> float:
    with suppress(ValueError):
        return clock_seconds(clock)
    return np.nan
