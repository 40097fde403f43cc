"""What the maps and the replay show of beams, standing chargers, harvest, lossy links and buffers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from wrsn.common.language import Locale
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.plotting.canvas import Handle
from wrsn.report.plotting.field_map import COVERED, RANGE_KEY, Site, positions

STANDING: dict[str, Any] = {
    "marker": "P",
    "ms": 6,
    "mfc": "#009E73",
    "mec": "black",
    "mew": 0.5,
    "ls": "none",
}
BEAM: dict[str, Any] = {"facecolor": "#009E73", "edgecolor": "none", "alpha": 0.18}
ASLEEP: dict[str, Any] = {"marker": "o", "mfc": "white", "mew": 0, "ls": "none"}  # drawn on top of the node
ASLEEP_KEY: dict[str, Any] = ASLEEP | {"ms": 4, "mec": "0.35", "mew": 0.9}
_ARC_POINTS = 73  # five degrees apart on a whole circle, which looks round


@dataclass(frozen=True)
class Hardware:
    """A row for each charger of a run: its depot, whether it stands there, its range and its beam's width."""

    depots: NDArray[np.float64]
    stands: NDArray[np.bool_]
    ranges: NDArray[np.float64]
    angles: NDArray[np.float64]

    @classmethod
    def of(cls, site: Site, detail: Tables) -> "Hardware":
        if table := detail.get("chargers"):
            return cls(
                positions(table, "depot_"), table["speed_m_s"] == 0, table["range_m"], table["angle_rad"]
            )
        alike = np.ones(detail["frames"]["charger_x_m"].shape[1])
        return cls(
            site.depots[:1].repeat(len(alike), axis=0), alike == 0, site.range * alike, math.tau * alike
        )

    def beams_in(self, site: Site, frames: dict[str, NDArray[Any]], frame: int) -> list[NDArray[np.float64]]:
        """The outlines of the beams that are on in a frame."""
        on = frames["transmitting"][frame]
        places = np.column_stack([frames["charger_x_m"][frame], frames["charger_y_m"][frame]])
        headings = frames["heading_rad"][frame] if "heading_rad" in frames else np.zeros(len(on))
        return outlines(site, places[on], self.ranges[on], self.angles[on], headings[on])


def add_beams(axes: Axes, **style: Any) -> PolyCollection:
    """Adds an empty collection of beams to the Axes, to be filled from `outlines`."""
    beams = PolyCollection([], **style)
    axes.add_collection(beams, autolim=False)
    return beams


def outlines(site: Site, places: Any, ranges: Any, angles: Any, headings: Any) -> list[NDArray[np.float64]]:
    """Each beam as a polygon, true to scale. One with no limit goes past the edge of the view."""
    across = float(np.hypot(*np.ptp(site.box(), axis=0)))
    polygons = []
    for place, reach, angle, heading in zip(places, ranges, angles, headings, strict=True):
        turns = heading + np.linspace(-angle / 2, angle / 2, _ARC_POINTS)
        arc = place + min(reach, across) * np.column_stack([np.cos(turns), np.sin(turns)])
        polygons.append(np.vstack([place, arc]) if angle < math.tau else arc)
    return polygons


FIRST_BEAMS = 10  # more would hide the network


def charger_features(site: Site, detail: Tables) -> list[pd.DataFrame]:
    """The chargers and their beams, as rows of the map's data."""
    hardware, visits = Hardware.of(site, detail), detail["visits"]
    x, y = hardware.depots[hardware.stands].T
    ranges = hardware.ranges[hardware.stands]
    parts = [pd.DataFrame({"feature": "standing", "x_m": x, "y_m": y, "range_m": ranges})]
    if "heading_rad" in visits:
        first = np.flatnonzero(~np.isnan(visits["heading_rad"]))[:FIRST_BEAMS]
        (x, y), chargers = positions(visits)[first].T, visits["charger"][first]
        shapes = {"range_m": hardware.ranges[chargers], "angle_rad": hardware.angles[chargers]}
        headings = visits["heading_rad"][first]
        parts.append(pd.DataFrame({"feature": "beam", "x_m": x, "y_m": y, **shapes, "heading_rad": headings}))
    return parts


def draw_chargers(axes: Axes, site: Site, features: pd.DataFrame) -> dict[str, Handle]:
    """Draws the standing chargers and the beams, and returns their legend entries."""
    entries: dict[str, Handle] = {}
    standing, beams = (features[features["feature"] == kind] for kind in ("standing", "beam"))
    if len(standing):
        axes.plot(standing["x_m"], standing["y_m"], **STANDING, zorder=6.5)
        entries["Standing charger"] = Line2D([], [], **STANDING)
        ranged = standing[standing["range_m"].between(0, math.inf, inclusive="neither")]
        if len(ranged):
            circles = _outlines(site, ranged.assign(angle_rad=math.tau, heading_rad=0.0))
            add_beams(axes, fc=COVERED, ec="none", zorder=0.5).set_verts(circles)
            add_beams(axes, fc="none", ec="0.6", lw=0.35, zorder=0.9).set_verts(circles)
            entries["Charging range"] = Line2D([], [], **RANGE_KEY)
    if len(beams):
        add_beams(axes, **BEAM, zorder=1.5).set_verts(_outlines(site, beams))
        entries["First beams"] = Patch(**BEAM)
    return entries


def charger_caption(data: pd.DataFrame) -> str:
    if (data["feature"] == "beam").any():
        return f" The green sectors are the first {FIRST_BEAMS} beams, or all if there were fewer."
    return ""


def _outlines(site: Site, rows: pd.DataFrame) -> list[np.ndarray]:
    places = rows[["x_m", "y_m"]].to_numpy()
    return outlines(site, places, rows["range_m"], rows["angle_rad"], rows["heading_rad"])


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


_SQUARE: dict[str, Any] = {"marker": "s", "color": "#B8A2D6", "alpha": 0.6}
_WIDEST = 3.2  # the largest square, in diameters of a node


def most_buffered(runs: Iterable[Tables]) -> float:
    """The most bits that any node held in these runs."""
    return max((float(run["buffers"]["fullest_bit"].max()) for run in runs if "buffers" in run), default=0.0)


class BufferMarks:
    """Squares that show how full each buffer got. Panels with the same `most` bits can be compared."""

    def __init__(self, axes: Axes, nodes: NDArray[np.float64], node_size: float, most: float) -> None:
        self._side, self._most = _WIDEST * node_size, most
        self.squares = axes.scatter(nodes[:, 0], nodes[:, 1], 0, linewidths=0, zorder=0.8, **_SQUARE)

    def show(self, bits: NDArray[Any]) -> None:
        self.squares.set_sizes(self._side**2 * bits.astype(float) / (self._most or 1.0))

    def entry(self, locale: Locale) -> tuple[Line2D, str]:
        """A square half as wide as the largest, with what it stands for."""
        bits = self._most / 4
        amount = locale.scale(bits, "bit").text(bits)
        handle = Line2D([], [], ms=self._side / 2, mew=0, ls="none", **_SQUARE)
        return handle, locale.say("Buffer, {amount}", amount=amount)
