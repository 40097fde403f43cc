"""From a user's file of harvested power or irradiance over time to a `TraceTable`."""

from pathlib import Path

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.clock import DAY
from wrsn.common.limits import MAX_TRACE_ROWS
from wrsn.common.scales import quantity, scale_of
from wrsn.common.wording import counted, listed
from wrsn.errors import InputError
from wrsn.models.harvest.trace import Trace, TraceTable
from wrsn.readers import Table, read_table
from wrsn.readers.cells import is_gap
from wrsn.readers.source import TableFile, quoted
from wrsn.readers.stated_units import is_unit
from wrsn.readers.traces.columns import find_given, given_columns
from wrsn.readers.traces.plausibility import GAPS, long_gaps
from wrsn.readers.traces.power import PowerReader, choose_column, is_named_for_power
from wrsn.readers.traces.times import Times, part_named, read_times, times_of_weather
from wrsn.readers.traces.weather import read_weather


def read_trace(path: Path, keys: Trace.Keys, voltage: float | None) -> TraceTable:
    """The trace in a file. A file with two readings raises an `InputError` with the line that settles it."""
    table, times, name, of_format, others = _open(path, keys)
    power = PowerReader(table, keys, name, voltage).read(
        times.seconds, given_columns(keys, "power"), of_format
    )
    rows = _in_order(table, times, power.watts)
    seconds, watts = times.seconds[rows], power.watts[rows]
    time = (
        f"time: {' + '.join(map(quoted, times.names))}, {times.how}" if times.names else f"time: {times.how}"
    )
    if _rows_end_at_their_times(seconds, keys.period):
        seconds, time = seconds - seconds[0], f"{time}; each row ends at its time"
    period = keys.repeat_every or times.period or np.inf
    _refuse_second_start(table, rows, seconds, watts, period)
    seconds, watts, filled = _without_gaps(table, name, keys, rows, seconds, watts, period)
    scale = scale_of(seconds[-1], "s")
    reading = [
        f"Read as {'; '.join(table.notes)}.",
        time,
        f"power: {quoted(name)}, {power.how}",
        f"{counted(len(rows), 'row')}, from {scale.text(seconds[0], 5)} to {scale.text(seconds[-1], 5)}.",
        *filled,
    ]
    if times.start:
        reading.append(f"The run starts at {times.start}.")
    unread = tuple(other for other in others if other != name and other not in times.names)
    return TraceTable(
        seconds, watts, str(path), tuple(reading), unread, times.column, power.column, times.period
    )


def _open(path: Path, keys: Trace.Keys) -> tuple[Table, Times, str, str, list[str]]:
    """The table, its times, its column of power, the unit that its format gives that, and all columns."""
    time, power = given_columns(keys, "time").names, given_columns(keys, "power").names
    if not (time or keys.skip_rows or keys.sheet):
        source = TableFile(path, section="harvest", most_rows=MAX_TRACE_ROWS)
        if found := read_weather(source, power[0] if power else None):
            weather, table = found
            name = table.names[0]
            unit = "W" if name == "P" else "W/m²" if keys.panel or name == weather.irradiance else ""
            return table, times_of_weather(table, keys, weather), name, unit, list(weather.columns)
    table = read_table(
        path,
        skip_rows=keys.skip_rows,
        sheet=keys.sheet,
        encoding=keys.encoding,
        decimal=keys.decimal,
        section="harvest",
        known=lambda name: name in (*time, *power) or _is_ours(name),
        most_rows=MAX_TRACE_ROWS,
    )
    times, named = read_times(table, keys), find_given(table, keys, "power").names
    name = named[0] if named else choose_column(table, keys, times.names)
    if name in times.names:
        raise table.source.error(
            f"{quoted(name)} is both the time and the power", "Give each its own column."
        )
    return table, times, name, "", list(table.names)


def _is_ours(name: str) -> bool:
    return not is_unit(name) and bool(part_named(name) or is_named_for_power(name))


def _in_order(table: Table, times: Times, watts: Floats) -> np.ndarray:
    """The indices of the rows from the earliest on. A row that is repeated counts once."""
    seconds = times.seconds
    distinct, rows, places = np.unique(seconds, return_index=True, return_inverse=True)
    cells = [" ".join(parts) for parts in zip(*map(table.text, times.names), strict=True)] or [""] * len(
        seconds
    )
    table.source.refuse(
        table.source.problem(
            f"the time {quoted(cells[row])} is also in row {table.rows[rows[places[row]]]},"
            " with another power",
            "Keep one row for each time.",
            table.rows[row],
        )
        for row in np.flatnonzero(~np.isclose(watts, watts[rows][places], atol=0, equal_nan=True))
    )
    steps = np.diff(seconds[np.sort(rows)])
    # Dates that are even once they are sorted hide no slip of the pen.
    shuffled = times.is_dated and len(np.unique(np.diff(distinct))) == 1 and distinct[-1] > DAY / 2
    if not shuffled and not (steps < 0).all():
        table.source.refuse(
            table.source.problem(
                f"{quoted(cells[row])} is not after the time before it",
                "Put the rows in order.",
                table.rows[row],
            )
            for row in np.sort(rows)[1:][steps < 0]
        )
    return rows


def _rows_end_at_their_times(seconds: Floats, period: float) -> bool:
    """Whether the rows count the intervals of a period or of whole days, as the hours 1 to 24 do."""
    even = len(seconds) > 1 and np.allclose(np.diff(seconds), seconds[0])
    return bool(even and (seconds[-1] == period or seconds[-1] % DAY == 0))


def _refuse_second_start(
    table: Table, rows: np.ndarray, seconds: Floats, watts: Floats, period: float
) -> None:
    """A last row that only closes the period is dropped, so it must not have a power of its own."""
    if (
        seconds[-1] - seconds[0] == period
        and np.abs(watts[[0, -2]] - watts[-1]).min() > np.nanmax(watts) / 10
    ):
        longer = quantity(period + seconds[-1] - seconds[-2], "s")
        cause = "this row comes a whole period after the first, but has another power"
        remedy = f"To give it time of its own, write `repeat_every: {longer}`. Or delete it."
        raise table.source.error(cause, remedy, table.rows[rows[-1]])


def _without_gaps(
    table: Table, name: str, keys: Trace.Keys, rows: np.ndarray, seconds: Floats, watts: Floats, period: float
) -> tuple[Floats, Floats, list[str]]:
    """The trace with its missing values and long gaps filled as the scenario says, and a line on that."""
    missing = np.isnan(watts)
    if missing.all():
        raise InputError(
            table.source.problem("every value is missing or negative", "Check the column.", column=name)
        )
    if missing.any() and keys.gaps is None:
        row = rows[missing.argmax()]
        cell = table.text(name)[row]
        cause = (
            "the cell is empty"
            if not cell
            else f"{quoted(cell)} is {'no number' if is_gap(cell) else 'negative or a code'}"
        )
        cause += f", so the value is missing ({counted(int(missing.sum()), 'row')} in all)"
        raise InputError(table.source.problem(cause, f"Fill in the data. {GAPS}", table.rows[row], name))
    last_known = np.maximum.accumulate(np.where(missing, 0, np.arange(len(watts))))
    watts = np.nan_to_num(watts[last_known] if keys.gaps == "hold" else watts)
    gaps, usual = long_gaps(seconds, watts, period)
    if len(gaps) and keys.gaps is None:
        gap, last = gaps[0], gaps[0] == len(seconds) - 1
        length = (seconds[0] + period if last else seconds[gap + 1]) - seconds[gap]
        cause = (
            f"a gap of {quantity(length, 's')} follows this row{' until the trace repeats' if last else ''},"
            f" where the usual step is {quantity(usual, 's')}"
        )
        cause += f" ({len(gaps)} such gaps in all)" if len(gaps) > 1 else ""
        remedy = "Shorten `repeat_every`." if last else "Fill in the data."
        raise table.source.error(cause, f"{remedy} {GAPS}", table.rows[rows[gap]])
    if keys.gaps == "zero":
        seconds, watts = np.insert(seconds, gaps + 1, seconds[gaps] + usual), np.insert(watts, gaps + 1, 0.0)
    counts = [
        counted(count, noun)
        for count, noun in ((int(missing.sum()), "missing value"), (len(gaps), "gap"))
        if count
    ]
    filling = "no harvest" if keys.gaps == "zero" else "the power before"
    return seconds, watts, [f"Filled with {filling}: {listed(counts)}."] if counts else []
