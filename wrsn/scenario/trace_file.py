"""From a user's file of harvested power over time to a `TraceTable`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

import numpy as np

from wrsn.arrays import Floats
from wrsn.errors import InputError, Problem, suggest
from wrsn.harvest.clock import CLOCK, clock_seconds
from wrsn.harvest.trace import Trace, TraceTable
from wrsn.scenario.nodes.advice import find_column
from wrsn.scenario.nodes.headers import bracketed
from wrsn.scenario.nodes.units import unit_in, unit_of
from wrsn.scenario.nodes.values import Column, read_values, scaled, with_cell_unit
from wrsn.tables import Table, read_table
from wrsn.tables.cells import is_number, split_unit
from wrsn.tables.source import quoted
from wrsn.values.limits import LARGEST, MAX_TRACE_ROWS
from wrsn.values.scales import quantity
from wrsn.values.units import unit_factor
from wrsn.wording import counted, listed

# A header is one of these names, and then perhaps a unit.
_NAMES = {
    "time": "time stamp|timestamp|date time|datetime|date|time|t|seconds?|minutes?|hours?|days?|时间|时刻",
    "power": "(?:(?:harvest|harvested|solar|pv) )?power|harvested|harvest|solar|p|watts?|(?:采集|收集)?功率",
}
_HEADERS = {
    ours: re.compile(rf"({names.replace(' ', '[ _]?')})(?:[ _/]+(?:in )?(.+))?", re.IGNORECASE)
    for ours, names in _NAMES.items()
}
_NAMED_FOR_A_UNIT = re.compile(r"(second|minute|hour|day)s?")
_CHINESE_UNITS = {"秒": "s", "分钟": "min", "小时": "h", "天": "d"}
_DATE = re.compile(r"[0-9]+[-/.][0-9]+[-/.][0-9]+|.*[0-9]:[0-9]")
# Besides ISO 8601, as spreadsheets write them. 01/02/2025 is left out, since it may be either day.
_DATE_FORMS = [
    day + time for day in ("%Y/%m/%d", "%Y-%m-%d", "%d.%m.%Y") for time in (" %H:%M", " %H:%M:%S", "")
]
_NAMED_FOR_DATES = re.compile(r"date|stamp", re.IGNORECASE)
_IN_BARE_SECONDS = "in s (no unit is stated)"
# Minutes that are read as seconds fill a sixtieth of the period, and hours less.
_LEAST_OF_A_PERIOD = 1 / 50


def read_trace(path: Path, keys: Trace.Keys, voltage: float | None) -> TraceTable:
    given = keys.columns.model_dump(exclude_none=True) if keys.columns else {}
    table = read_table(
        path,
        skip_rows=keys.skip_rows,
        sheet=keys.sheet,
        encoding=keys.encoding,
        decimal=keys.decimal,
        section="harvest",
        known=lambda name: name in given.values() or any(_says(ours, name) is not None for ours in _NAMES),
        most_rows=MAX_TRACE_ROWS,
    )
    time, power = (_column(table, ours, given.get(ours)) for ours in _NAMES)
    if time == power:
        raise table.source.error(
            f"{quoted(time)} is both the time and the power", "Give each its own column."
        )
    times, time_unit = _times(table, time)
    watts, power_unit = _watts(table, power, voltage)
    reading = (
        f"Read as {'; '.join(table.notes)}.",
        f"time: {quoted(time)}, {time_unit}",
        f"power: {quoted(power)}, {power_unit}",
        f"{counted(len(times), 'row')}, from {quantity(times[0], 's')} to {quantity(times[-1], 's')}.",
    )
    doubts = table.doubts
    if time_unit == _IN_BARE_SECONDS and keys.repeat_every:
        doubts = (*doubts, *_doubts_about_unit(table, time, times[-1], keys.repeat_every))
    return TraceTable(times, watts, str(path), reading, doubts)


def _doubts_about_unit(table: Table, name: str, last: float, period: float) -> Iterator[Problem]:
    if 0 < last < _LEAST_OF_A_PERIOD * period:
        cause = (
            f"with no unit these times are seconds, so the last row holds from {quantity(last, 's')} to the"
            f" end of each {quantity(period, 's')}"
        )
        yield table.source.problem(cause, "Head the column with its unit, as in time (h).", column=name)


def _says(ours: str, header: str) -> str | None:
    """The unit, perhaps empty, that a header gives if it names our column."""
    name, unit = bracketed(header) or (header, "")
    found = _HEADERS[ours].fullmatch(name.strip())
    return found and (unit or found[2] or "")


def _column(table: Table, ours: str, theirs: str | None) -> str:
    if theirs is not None:
        if name := find_column(table, theirs):
            return name
        raise table.source.error(
            f"there is no column {quoted(theirs)} for the {ours}", suggest(theirs, table.names)
        )
    if table.header is None and len(table.names) == len(_NAMES):
        return table.names[list(_NAMES).index(ours)]
    fitting = [name for name in table.names if _says(ours, name) is not None]
    if len(fitting) == 1:
        return fitting[0]
    cause = f"no column is named as the {ours}, among {listed(map(quoted, table.names[:10]))}"
    if fitting:
        cause = f"{listed(map(quoted, fitting))} may each be the {ours}"
    raise table.source.error(cause, f"Name it: add {table.source.setting('columns', f'{{{ours}: NAME}}')}.")


def _watts(table: Table, name: str, voltage: float | None) -> tuple[Floats, str]:
    typed = _says("power", name) or unit_in(name, "drain")
    try:
        unit = unit_of("drain", typed, voltage, name.isupper())
    except ValueError as error:
        cause, _, remedy = str(error).partition(". ")
        if re.search(r"m\^?[2²]", typed):
            remedy = "Multiply the irradiance by the panel's area and efficiency, and head the column in W."
        raise InputError(table.source.problem(cause, remedy, column=name)) from None
    column, cells = with_cell_unit(table, "drain", Column(name, unit), voltage)
    watts, problems = read_values(table, "drain", column, cells)
    table.source.refuse(problems)
    return watts, f"in {column.unit.name or 'W (no unit is stated)'}"


def _times(table: Table, name: str) -> tuple[Floats, str]:
    """Seconds from the start of a run, and how they were read. The first cell says in which form all are."""
    first = table.text(name)[0]
    if CLOCK.fullmatch(first):
        times, how = _each(table, name, clock_seconds, "06:30"), "in hours and minutes"
    elif _DATE.match(first) and not is_number(first):
        start = cache(lambda: _date(first))
        times = _each(table, name, lambda cell: (_date(cell) - start()).total_seconds(), "2025-06-21 06:30")
        how = f"as dates, with the start of a run at {first}"
    else:
        times, how = _numbers(table, name)
    cells, problem = table.text(name), table.source.problem
    table.source.refuse(
        problem(
            f"{quoted(cells[index])} is out of range", "Count from the run's start.", table.rows[index], name
        )
        for index in np.flatnonzero((times < 0) | (times > LARGEST))
    )
    table.source.refuse(
        problem(
            f"{quoted(cells[index])} is not after {quoted(cells[index - 1])}",
            "Put the rows in order, with each time once.",
            table.rows[index],
            name,
        )
        for index in np.flatnonzero(np.diff(times) <= 0) + 1
    )
    return times, how


def _numbers(table: Table, name: str) -> tuple[Floats, str]:
    cells, unit = table.text(name), _unit_of_time(name)
    numbers, units = zip(*map(split_unit, cells), strict=True)
    if len(set(units)) == 1 and units[0] and unit in ("", units[0]):
        cells, unit = list(numbers), units[0]
    values, problems = table.parse(name, cells)
    table.source.refuse(problems)
    if not unit and values[0] and _NAMED_FOR_DATES.search(name):
        cause = f"{quoted(cells[0])} may be a date in a spreadsheet's days, or in seconds since 1970"
        remedy = (
            "Write dates such as 2025-06-21 06:30, or count from the start and head the column with a unit."
        )
        raise InputError(table.source.problem(cause, remedy, table.rows[0], name))
    if not unit:
        return values, _IN_BARE_SECONDS
    try:
        return scaled(values, unit_factor(_CHINESE_UNITS.get(unit, unit.lower()), "duration")), f"in {unit}"
    except ValueError:
        cause, remedy = f"{quoted(unit)} is not a unit of time", "Head the column with s, min, h or d."
        raise InputError(table.source.problem(cause, remedy, column=name)) from None


def _unit_of_time(header: str) -> str:
    if in_brackets := bracketed(header):
        return in_brackets[1]
    if named := _NAMED_FOR_A_UNIT.match(header.lower()):
        return named[1]
    if (unit := _says("time", header)) is not None:
        return unit
    ending = re.search(r"[ _/](ms|s|sec|min|h|hr|d|(second|minute|hour|day)s?)$", header, re.IGNORECASE)
    return ending[1] if ending else ""


def _each(table: Table, name: str, seconds: Callable[[str], float], example: str) -> Floats:
    times: list[float] = []

    def faults() -> Iterator[tuple[int, str]]:
        for row, cell in zip(table.rows, table.text(name), strict=True):
            try:
                times.append(seconds(cell))
            except (ValueError, TypeError):  # the second, where only some dates have a time zone
                yield row, cell

    remedy = f"Write every time in one form, such as {example}."
    table.source.refuse(
        table.source.problem(f"{quoted(cell)} cannot be read as a time", remedy, row, name)
        for row, cell in faults()
    )
    return np.array(times)


def _date(cell: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    for form in _DATE_FORMS:
        with suppress(ValueError):
            return datetime.strptime(cell, form)
    raise ValueError(cell)
