"""The ground that a run is drawn on, shared by the maps and the replay."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from wrsn.common.language import Locale
from wrsn.common.scales import Scale
from wrsn.experiment.storage.arrays import Tables

SINK: dict[str, Any] = {"marker": "^", "ms": 6, "mfc": "black", "mec": "white", "mew": 0.5, "ls": "none"}
TARGET: dict[str, Any] = {"marker": "+", "ms": 4.5, "color": "black", "mew": 0.7, "ls": "none"}
DEPOT: dict[str, Any] = {"marker": "s", "ms": 8, "mfc": "none", "mec": "black", "mew": 0.7, "ls": "none"}
OBSTACLE: dict[str, Any] = {"fc": "#D9D2C5", "ec": "#8A8170", "lw": 0.5}
_OBSTACLE_KEY: dict[str, Any] = {"marker": "s", "ms": 8, "mfc": "#D9D2C5", "mec": "#8A8170", "ls": "none"}
COVERED = "#EDF1F5"
RANGE_KEY: dict[str, Any] = {"marker": "o", "ms": 9, "ls": "", "mfc": COVERED, "mec": "0.6", "mew": 0.4}


@dataclass(frozen=True)
class Site:
    """The nodes, sinks, depots and targets (rows, 2) and the charging range, in meters."""

    nodes: NDArray[np.float64]
    sinks: NDArray[np.float64]
    depots: NDArray[np.float64]
    range: float
    targets: NDArray[np.float64]
    locale: Locale
    obstacles: tuple[NDArray[np.float64], ...] = ()  # the corners of each

    @classmethod
    def of(cls, detail: Tables, locale: Locale) -> "Site":
        """The site of a stored run."""
        site = detail["site"]
        depots = positions(site, "depot_")[~np.isnan(site["depot_x_m"])]
        nodes, sinks, targets = (positions(detail[table]) for table in ("nodes", "sinks", "targets"))
        obstacles = []
        if corners := detail.get("obstacles"):
            obstacles = np.split(positions(corners), np.flatnonzero(np.diff(corners["obstacle"])) + 1)
        return cls(nodes, sinks, depots, float(site["range_m"][0]), targets, locale, tuple(obstacles))

    @property
    def circle(self) -> float:
        """The radius at which to draw the range: 0 if it has no limit."""
        return self.range if self.range < np.inf else 0.0

    def box(self) -> NDArray[np.float64]:
        """The lower left and upper right corners of the view, which is never a sliver."""
        points = np.vstack([self.nodes, self.sinks, self.targets, self.depots])
        middle, sides = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)
        longest = sides.max() or max(2 * self.circle, 10)
        half = np.maximum(sides, longest * np.array([0.4, 0.06])) / 2 + 0.05 * longest
        return np.array([middle - half, middle + half])

    def aspect(self) -> float:
        """The view's height over its width."""
        width, height = np.ptp(self.box(), axis=0)
        return float(height / width)

    def scale(self) -> Scale:
        """The unit of the axes."""
        return self.locale.scale(self.box(), "m")

    def node_size(self, inches: float) -> float:
        """A diameter in points that keeps neighbors apart on a panel `inches` wide."""
        return float(np.clip(0.22 * 72 * inches * np.sqrt(self.aspect() / len(self.nodes)), 0.6, 6))

    def draw(self, ax: Axes, depots: bool = True) -> list[tuple[Artist, str]]:
        """Frame the view and mark the targets, the sinks and the depots. Returns their legend entries."""
        (left, bottom), (right, top) = self.box()
        ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        ax.spines[:].set_visible(True)
        size = self.scale().size
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
            axis.set_major_formatter(lambda value, _: f"{value / size + 0:.9g}".replace("-", "−"))
        entries: list[tuple[Artist, str]] = []
        if self.obstacles:
            ax.add_collection(PolyCollection(self.obstacles, zorder=0.8, **OBSTACLE), autolim=False)
            entries.append((Line2D([], [], **_OBSTACLE_KEY), "Obstacle"))
        if len(self.targets):
            ax.plot(*self.targets.T, **TARGET, zorder=4.5)
            entries.append((Line2D([], [], **TARGET), "Target"))
        ax.plot(*self.sinks.T, **SINK, zorder=6)
        entries.append((Line2D([], [], **SINK), "Sink"))
        if depots and len(self.depots):
            ax.plot(*self.depots.T, **DEPOT, zorder=6)
            entries.append((Line2D([], [], **DEPOT), "Depot"))
        return entries

    def ranges(self, ax: Axes, centers: NDArray[np.float64], **style: Any) -> EllipseCollection:
        """Add circles of the charging range, true to scale."""
        circles = EllipseCollection(
            2 * self.range,
            2 * self.range,
            0,
            units="xy",
            offsets=centers,
            offset_transform=ax.transData,
            **style,
        )
        ax.add_collection(circles, autolim=False)
        return circles


def positions(table: dict[str, NDArray[Any]], prefix: str = "") -> NDArray[np.float64]:
    """A table's x_m and y_m columns as (rows, 2)."""
    return np.column_stack([table[f"{prefix}x_m"], table[f"{prefix}y_m"]]).astype(float)
