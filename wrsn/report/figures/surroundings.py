"""What the maps show of a field's harvest."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from wrsn.report.plotting.canvas import Handle

# Of a run's nodes, where it has them.
COLUMNS: list[str] = ["harvest_factor"]
_HALO: dict[str, Any] = {"marker": "o", "color": "#F5D547", "alpha": 0.55}
_WIDEST_HALO = 2.8  # in diameters of a node


def draw_harvest(axes: Axes, nodes: pd.DataFrame, size: float, rasterized: bool) -> dict[str, Handle]:
    """A halo around each node, whose area is its share of the largest factor. Returns its legend entry."""
    if "harvest_factor" not in nodes or not (most := nodes["harvest_factor"].max()) > 0:
        return {}
    areas = size**2 * (1 + (_WIDEST_HALO**2 - 1) * nodes["harvest_factor"] / most)
    axes.scatter(nodes["x_m"], nodes["y_m"], areas, linewidths=0, zorder=0.7, rasterized=rasterized, **_HALO)
    return {"Harvest": Line2D([], [], ms=9, mew=0, ls="none", **_HALO)}


def caption_for(features: pd.DataFrame) -> str:
    if "harvest_factor" in features:
        return " The area of a node's halo is in proportion to its harvest."
    return ""
