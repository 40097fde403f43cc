"""A panel of the same field for each of several strategies, and the nodes, stops and clusters on it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.markers import MarkerStyle
from numpy.typing import NDArray
from scipy.spatial import Delaunay, QhullError

from wrsn.common.arrays import Floats, Indices
from wrsn.report.plotting.canvas import Canvas, Handle, mark_key
from wrsn.report.plotting.field_map import Site

MANY_NODES = 3000  # above this, a vector file gets too heavy for a paper, and nodes are drawn as pixels
CLUSTER_COLORS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#882255", "#999933", "#332288", "#D55E00",
    "#666666",
)  # fmt: skip


class FieldPanels:
    """`count` panels of one site, true to scale, with room for `title_lines` above each.

    Attributes:
        axes: the panels.
        node_size: the diameter of a node, in points.
    """

    def __init__(self, canvas: Canvas, site: Site, count: int, title_lines: int = 1) -> None:
        width = "single" if count == 1 else "double"
        inches, zoom = canvas.inches(width), canvas.zoom
        columns = 2 if count == 4 else min(count, 3)
        if inches < 5 or site.aspect() < 0.4:
            columns = 1
        side = min((inches - 0.5) / columns - 0.08, 4.5 / site.aspect())
        height = math.ceil(count / columns) * (side * site.aspect() + 0.18 * title_lines * zoom) + 0.33 * zoom
        self.axes = canvas.panels(count, height, columns=columns, width=width, sharex=True, sharey=True)
        self.node_size = site.node_size(side)
        self._canvas, self._letters = canvas, round(16.5 * side / zoom)
        for index, axes in enumerate(self.axes):
            if index >= count - columns or canvas.given:
                axes.set_xlabel(site.scale().title("x"))
            if index % columns == 0:
                axes.set_ylabel(site.scale().title("y"))

    def set_title(self, axes: Axes, title: str, below: str = "") -> None:
        """Titles a panel. Where there are several, it gets a letter."""
        if len(self.axes) > 1:
            title = f"({chr(ord('a') + self.axes.index(axes) % 26)}) {title}"
        lines = [self._canvas.wrap(title, self._letters, 1), self._canvas.wrap(below, self._letters, 2)]
        axes.set_title("\n".join(filter(None, lines)), fontsize="medium")


def draw_nodes(axes: Axes, nodes: Floats, size: float, colors: Any, membership: Floats) -> dict[str, Handle]:
    """Draws circles, each with a dot as wide as its `membership`. Returns their legend entries."""
    dots = partial(axes.scatter, nodes[:, 0], nodes[:, 1], zorder=4, rasterized=len(nodes) > MANY_NODES)
    dots(size**2, "white", edgecolors=colors, linewidths=size / 10)
    dots((size * membership) ** 2, colors, linewidths=0)
    if not (membership < 1).any():
        return {"Node": mark_key("o", size=1.1)}
    half = mark_key("o", "white", 1.3), mark_key("o", size=0.65, mew=0)
    return {"Node, membership 1": mark_key("o", size=1.3), "Node, membership 0.5": half}


def draw_stops(axes: Axes, stops: Floats, node_size: float, colors: Any) -> Handle:
    """Draws diamonds, and returns one for the legend. They are open, since a stop often sits on a node."""
    frame: dict[str, Any] = {"marker": MarkerStyle("D", joinstyle="miter"), "lw": 0.4 + node_size / 7}
    axes.scatter(stops[:, 0], stops[:, 1], max(node_size + 2, 4) ** 2, "none", ec=colors, zorder=5, **frame)
    return mark_key("D", "white", 1.2, mew=1, mec=colors if isinstance(colors, str) else "0.2")


def cluster_colors(centers: Floats, nodes: Floats, labels: Indices) -> NDArray[Any]:
    """A color (c, 4) for each cluster, which differs from its neighbors'. A label of -1 is no cluster."""
    return np.asarray(to_rgba_array(CLUSTER_COLORS)[color_numbers(centers, nodes, labels)])


def color_numbers(centers: Floats, nodes: Floats, labels: Indices) -> Indices:
    """The place in `CLUSTER_COLORS` of each cluster's color.

    Colors must repeat. Of those that no neighbor has, a cluster takes the one whose nearest user is farthest.
    """
    places = np.vstack([centers, nodes[labels >= 0]])
    neighbors = _neighbors(places, np.append(np.arange(len(centers)), labels[labels >= 0]), len(centers))
    nearest = np.full((len(centers), len(CLUSTER_COLORS)), np.inf)
    chosen = np.full(len(centers), -1)
    for cluster in sorted(range(len(centers)), key=lambda cluster: -len(neighbors[cluster])):
        taken = [chosen[other] for other in neighbors[cluster] if chosen[other] >= 0]
        clashes = np.bincount(taken, minlength=len(CLUSTER_COLORS))
        chosen[cluster] = color = np.lexsort([-nearest[cluster], clashes])[0]
        nearest[:, color] = np.minimum(nearest[:, color], np.hypot(*(centers - centers[cluster]).T))
    return chosen


def _neighbors(places: Floats, owners: Indices, count: int) -> Sequence[set[int]]:
    """For each cluster, the others that have a place next to one of its own, in a Delaunay triangulation."""
    neighbors: list[set[int]] = [set() for _ in range(count)]
    with suppress(QhullError, ValueError):  # too few places have no triangles, and then colors suffice
        for corners in np.unique(owners[Delaunay(places, qhull_options="QJ").simplices], axis=0).tolist():
            for first, second in combinations(set(corners), 2):
                neighbors[first].add(second)
                neighbors[second].add(first)
    return neighbors
