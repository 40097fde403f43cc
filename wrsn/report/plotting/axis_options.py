"""The user's own labels, scales and limits, put on a figure that is already drawn."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from wrsn.errors import InputError, Problem
from wrsn.report.plotting.ticks import log_axis

_REMEDY = "Leave it out, or give it to other figures alone with --figure or per_figure."


def set_labels(panels: Sequence[Axes], labels: Mapping[str, str]) -> None:
    """`labels`, by "x" or "y", take the place of the figure's own."""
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
    """`of_names` holds "x" or "y" if that axis lists names, which have neither a scale nor limits."""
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
    """Markers may overhang the frame, but not where the user's axis leaves them outside."""
    (left, right), (bottom, top) = sorted(axes.get_xlim()), sorted(axes.get_ylim())
    for line in axes.lines:
        x, y = np.asarray(line.get_xydata()).T
        if ((x < left) | (x > right) | (y < bottom) | (y > top)).any():
            line.set_clip_on(True)
