"""What the maps show of a field's harvest, and of its links' loss."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from wrsn.experiment.storage.arrays import Tables
from wrsn.report.plotting.canvas import Handle

# Of a run's nodes, where it has them.
COLUMNS: list[str] = ["harvest_factor", "hop_loss"]
_HALO: dict[str, Any] = {"marker": "o", "color": "#F5D547", "alpha": 0.55}
_BAND: dict[str, Any] = {"color": "#F2B8B0"}
_WIDEST_HALO = 2.8  # in diameters of a node


def draw_harvest(axes: Axes, nodes: pd.DataFrame, size: float, rasterized: bool) -> dict[str, Handle]:
    """A halo around each node, whose area is its share of the largest factor. Returns its legend entry."""
    if "harvest_factor" not in nodes or not (most := nodes["harvest_factor"].max()) > 0:
        return {}
    areas = size**2 * (1 + (_WIDEST_HALO**2 - 1) * nodes["harvest_factor"] / most)
    axes.scatter(nodes["x_m"], nodes["y_m"], areas, linewidths=0, zorder=0.7, rasterized=rasterized, **_HALO)
    return {"Harvest": Line2D([], [], ms=9, mew=0, ls="none", **_HALO)}


def worst_loss(runs: Iterable[Tables]) -> float:
    """The most that an attempt fails on any route that the maps of these runs show."""
    tables = (run.get("buffers", run["nodes"]) for run in runs)
    return max((float(table["hop_loss"].max()) for table in tables if "hop_loss" in table), default=0.0)


def draw_loss(axes: Axes, features: pd.DataFrame, size: float, worst: float) -> Handle:
    """A band under each route, as wide as a node where it has the `worst` loss. Returns such a band."""
    hops = features[features["feature"] == "node"].dropna(subset="to_x_m")
    segments = list(hops[["x_m", "y_m", "to_x_m", "to_y_m"]].to_numpy().reshape(-1, 2, 2))
    widths = size * hops["hop_loss"].to_numpy() / worst
    axes.add_collection(LineCollection(segments, linewidths=widths.tolist(), zorder=1.5, **_BAND))
    return Line2D([], [], linewidth=size, solid_capstyle="butt", **_BAND)


def caption_for(features: pd.DataFrame) -> str:
    caption = ""
    if "harvest_factor" in features:
        caption += " The area of a node's halo is in proportion to its harvest."
    if "hop_loss" in features:
        caption += " The width of the band under a route is in proportion to its loss."
    return caption
