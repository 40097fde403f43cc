"""Confidence intervals around curves: as bands, or as bars where bands would pile up."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

_MOST_OVERLAPPING = 2  # bands that can still be told apart, in gray too


def errors_as(options: Mapping[str, Any], intervals: pd.DataFrame, place: list[str]) -> str:
    """ "bars", "bands" or "none". `intervals` has `strategy`, `low`, `high`, and the columns of `place`."""
    if (wanted := options.get("errors", "auto")) != "auto":
        return str(wanted)
    known = intervals.dropna(subset=["low", "high"]).sort_values("low")
    if known["strategy"].nunique() <= _MOST_OVERLAPPING:
        return "bands"
    for _, here in known.groupby(place, sort=False, dropna=False):
        if (here["low"].to_numpy()[1:] < here["high"].to_numpy()[:-1]).any():
            return "bars"
    return "bands"


def error_bars(axes: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, **more: Any) -> None:
    """Capped bars from `low` to `high`, where those differ."""
    x, low, high = np.asarray(x), np.asarray(low), np.asarray(high)
    drawn = low < high
    axes.vlines(x[drawn], low[drawn], high[drawn], color=color, linewidth=0.5, zorder=1.8, **more)
    ends = np.tile(x[drawn], 2), np.append(low[drawn], high[drawn])
    axes.plot(*ends, color=color, linestyle="none", marker="_", markersize=3.5, mew=0.5, zorder=1.8, **more)
