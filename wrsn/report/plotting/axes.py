"""The axes of a figure: ticks that read as plain numbers, and the user's own labels, scales and limits."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator
from numpy.typing import ArrayLike

from wrsn.common.scales import number
from wrsn.errors import InputError, Problem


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
    """Gives an axis of counts ticks at whole numbers only."""
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


_REMEDY = "Leave it out, or give it to other figures alone with --figure or per_figure."


def set_labels(panels: Sequence[Axes], labels: Mapping[str, str]) -> None:
    """Puts the user's `labels`, by "x" or "y", in place of the figure's own."""
    figure = panels[0].figure
    for side, label in labels.items():
        titled = [axes for axes in panels if getattr(axes, f"get_{side}label")()]
        if not titled and getattr(figure, f"get_sup{side}label")():
            getattr(figure, f"sup{side}label")(label)
            continue
        for axes in titled or panels[:1]:
            axes.set(**{f"{side}label": label})


def set_scales_and_limits(
    panels: Sequence[Axes], options: Mapping[str, Any], of_names: Collection[str]
) -> None:
    """Applies the user's scales and limits.

    `of_names` holds "x" or "y" if that axis lists names, which have neither a scale nor limits.
    """
    for side in "xy":
        scale, limits = options.get(f"{side}scale"), options.get(f"{side}lim")
        for option in options.keys() & {f"{side}scale", f"{side}lim"} if side in of_names else ():
            raise InputError(Problem(option, f"the {side} axis of this figure lists names", _REMEDY))
        if scale == "log" and panels[0].get_aspect() == 1:
            raise InputError(Problem(f"{side}scale", "a map is drawn to scale", _REMEDY))
        for axes in panels:
            if scale and scale != getattr(axes, f"get_{side}scale")():
                _set_scale(axes, side, scale)
            if limits:
                _set_limits(axes, side, limits)


def _set_scale(axes: Axes, side: str, scale: str) -> None:
    if scale == "linear":
        axes.set(**{f"{side}scale": "linear"})
        return
    least, most = getattr(axes.dataLim, f"minpos{side}"), getattr(axes, f"get_{side}lim")()[1]
    if not least <= most:
        raise InputError(Problem(f"{side}scale", "no value is above zero", "Use a linear scale."))
    log_axis(getattr(axes, f"{side}axis"), least, most)
    _clip_markers(axes)


def _set_limits(axes: Axes, side: str, limits: Sequence[float | None]) -> None:
    drawn = getattr(axes, f"get_{side}lim")()
    low, high = (own if given is None else given for given, own in zip(limits, drawn, strict=True))
    if low >= high:
        cause = f"the axis would run from {low:.4g} to {high:.4g}"
        raise InputError(Problem(f"{side}lim", cause, "Give both limits, in the unit of the axis."))
    if getattr(axes, f"get_{side}scale")() == "log":
        if low <= 0:
            remedy = f"Give limits above zero, or set {side}scale to linear."
            raise InputError(Problem(f"{side}lim", f"a log scale cannot reach {low:g}", remedy))
        log_axis(getattr(axes, f"{side}axis"), low, high, margin=0)
    axes.set(**{f"{side}lim": (low, high)})
    _clip_markers(axes)


def _clip_markers(axes: Axes) -> None:
    """Hides the markers that the user's limits leave outside. Others may overhang the frame."""
    (left, right), (bottom, top) = sorted(axes.get_xlim()), sorted(axes.get_ylim())
    for line in axes.lines:
        x, y = np.asarray(line.get_xydata()).T
        if ((x < left) | (x > right) | (y < bottom) | (y > top)).any():
            line.set_clip_on(True)
