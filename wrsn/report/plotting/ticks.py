"""Axis limits and ticks that read as plain numbers."""

import math

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator
from numpy.typing import ArrayLike

from wrsn.values.scales import number


def spans_decades(values: ArrayLike, factor: float = 20) -> bool:
    """Whether positive values differ so much that a linear axis would crush the small ones."""
    array = np.asarray(values, dtype=float)
    array = array[np.isfinite(array)]
    return bool(array.size and array.min() > 0 and array.max() > factor * array.min())


def log_axis(axis: Axis, low: float, high: float, most: int = 7, margin: float = 0.06) -> None:
    """Make an axis logarithmic around [low, high], with at most `most` ticks such as 0.5, 1, 2, 5."""
    room = max((high / low) ** margin, 1.02)
    low, high = low / room, high * room
    name = "x" if axis is axis.axes.xaxis else "y"
    axis.axes.set(**{f"{name}scale": "log"})
    axis.axes.set(**{f"{name}lim": (low, high)})
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value, 4)))
    axis.set_minor_formatter(NullFormatter())
    if high < 3 * low:
        axis.set_major_locator(MaxNLocator(most - 2, steps=[1, 2, 5, 10]))
        axis.set_minor_locator(NullLocator())
        return
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1, 1.5, 2, 3, 5, 7), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
        ticks = [step * 10.0**decade for decade in decades for step in steps]
        ticks = [tick for tick in ticks if low <= tick <= high]
        if len(ticks) <= most and (len(steps) <= 3 or high < 8 * low):
            break
    axis.set_major_locator(FixedLocator(ticks, nbins=most))
    axis.set_minor_locator(LogLocator(subs=range(1, 10)) if len(decades) < 8 else NullLocator())


def whole_ticks(axis: Axis, most: int = 5) -> None:
    """Ticks for a count."""
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
