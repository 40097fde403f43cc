"""Signs that a trace was misread or has holes, whatever its columns are called."""

import math
from collections.abc import Iterator

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.clock import DAY, HOUR
from wrsn.common.scales import quantity, scale_of
from wrsn.errors import Problem
from wrsn.models.harvest.trace import Trace, TraceTable
from wrsn.readers.traces.columns import PANEL, columns_line

GAPS = (
    "Or add `gaps: hold` under `harvest` to keep the power before a gap, "
    "or `gaps: zero` for no harvest in it."
)

_STEPS_IN_A_GAP = 4
_FEWEST_EVEN_STEPS = 5  # with fewer, a trace has no usual step
_LEAST_GAP = 0.01  # of a day, or of a shorter trace
_DARK = 0.05  # of the peak
_SLIVER = 0.1  # of the period
# A harvest is asked about if it fills a battery within these seconds: with no unit, and with the file's.
_FILLS_WITH_NO_UNIT, _FILLS = HOUR, 600.0
_MOST_FOR_A_NODE = 5.0  # W. With a unit, less than this is believed even if the battery is tiny.


def long_gaps(seconds: Floats, watts: Floats, period: float) -> tuple[np.ndarray, float]:
    """The indices of the rows after which many usual steps are left out, and the seconds of that step."""
    steps = np.diff(seconds)
    usual = float(np.median(steps)) if len(steps) else 0.0
    even = np.abs(steps - usual) <= usual / 2
    if even.sum() < max(_FEWEST_EVEN_STEPS, len(steps) / 2):
        return np.array([], dtype=int), usual
    span = seconds[-1] - seconds[0]
    if _SLIVER * period <= span + usual < period:
        steps = np.append(steps, period - span)
    gaps = np.flatnonzero(steps > max(_STEPS_IN_A_GAP * usual, _LEAST_GAP * min(span, DAY)))
    bright = np.sort(seconds[watts > 4 * _DARK * watts.max()] % DAY)
    bright = np.append(bright, bright + DAY)

    # Many loggers sleep at night: a dark stretch, at hours that are dark on the other days too.
    starts = seconds[gaps] % DAY
    sunny = np.searchsorted(bright, starts + steps[gaps] - 2 * HOUR) > np.searchsorted(
        bright, starts + 2 * HOUR
    )
    night = (watts[gaps] <= _DARK * watts.max()) & (steps[gaps] < 0.8 * DAY) & ~sunny
    return gaps[~night], usual


def questions(
    keys: Trace.Keys, trace: TraceTable, horizon: float, capacity: float, factor: float
) -> Iterator[Problem]:
    """Where a trace does not fit its scenario.

    `capacity` is a battery's joules, and `factor` is what the harvest is multiplied by.
    """
    if misfit := _misfit_in_time(keys, trace, horizon):
        cause, remedy = misfit
        if trace.time.unit_from is None:
            likely = _likely_unit(trace.times, min(keys.period, horizon))
            other, seconds = (columns_line(keys, "time", trace.time.name, unit) for unit in (likely, "s"))
            cause = f"with no unit the times are seconds, and so {cause}"
            remedy = remedy or f"write {seconds}."
            remedy = f"Give their unit under `harvest`, as in {other}. If they are seconds: {remedy}"
        yield Problem(trace.source, cause, remedy)
    if not keys.panel:
        yield from _too_much_power(keys, trace, capacity, factor * trace.watts.max())


def _too_much_power(keys: Trace.Keys, trace: TraceTable, capacity: float, peak: float) -> Iterator[Problem]:
    milli, same = (
        columns_line(keys, "power", trace.power.name, unit) for unit in ("mW", trace.power.unit or "W")
    )
    if trace.power.unit_from is None and peak * _FILLS_WITH_NO_UNIT > capacity:
        remedy = f"Under `harvest`, give its unit, as in {milli} or {same}."
        remedy += f" For an irradiance, add such as {PANEL}."
    elif trace.power.unit_from == "file" and peak * _FILLS > capacity and peak > _MOST_FOR_A_NODE:
        remedy = f"If it is meant, write {same} under `harvest`."
        remedy += " To scale it down to a node's panel, add a `factor`."
    else:
        return
    time = scale_of(capacity / peak, "s").text(capacity / peak)
    cause = f"the harvest reaches {quantity(peak, 'W')}, which fills a battery in {time}"
    yield Problem(trace.source, cause, remedy)


def _misfit_in_time(keys: Trace.Keys, trace: TraceTable, horizon: float) -> tuple[str, str] | None:
    """Why the trace's times do not fit the horizon or its period, and a remedy. None if they fit."""
    times, period = trace.times, keys.period
    span, step = times[-1] - times[0], np.diff(times).max(initial=0)
    whole = quantity(span if span % DAY == 0 else DAY * math.ceil(span / DAY), "s")
    if period < math.inf:
        if 0 < span + step < _SLIVER * period and keys.gaps != "hold":
            cause = f"the rows cover only {quantity(span, 's')} of each {quantity(period, 's')}"
            return cause, "Shorten `repeat_every`, or add `gaps: hold` to keep the last power for the rest."
    elif times[0] >= horizon:
        return (
            f"the trace begins at {quantity(times[0], 's')}, when the run is over",
            "Count from the run's start.",
        )
    elif step and times[-1] + step < horizon and keys.repeat_every is None:
        cause = (
            f"the trace ends at {quantity(times[-1], 's')}, before the horizon of {quantity(horizon, 's')}"
        )
        last = quantity(trace.watts[-1], "W")
        return (
            cause,
            f"Add `repeat_every: {whole}` under `harvest`, or `repeat_every: never` to keep its last {last}.",
        )
    # Milliseconds that are read as seconds last for years.
    if trace.time.unit_from is None and span > 100 * horizon and (span > 400 * DAY or step > horizon):
        return f"the rows span {quantity(span, 's')}, far beyond the horizon", ""
    return None


def _likely_unit(numbers: Floats, length: float) -> str:
    """The unit in which bare times best fill `length` seconds."""
    span = numbers[-1] - numbers[0]
    if 30_000 < numbers[0] < 75_000:  # a spreadsheet's days
        return "d"
    if 1500 <= numbers[-1] <= 2400 and (numbers % 100 < 60).all():
        return "hhmm"
    units = {"ms": 1e-3, "min": 60.0, "h": HOUR, "d": DAY}
    return min(
        units, key=lambda unit: min(abs(math.log((span or 1) * units[unit] / each)) for each in (length, DAY))
    )
