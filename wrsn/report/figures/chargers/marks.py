"""The shapes of beams, and the mark of a charger that stands."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

from wrsn.experiment.storage.arrays import Tables
from wrsn.report.plotting.field_map import Site, positions

STANDING: dict[str, Any] = {
    "marker": "P",
    "ms": 6,
    "mfc": "#009E73",
    "mec": "black",
    "mew": 0.5,
    "ls": "none",
}
BEAM: dict[str, Any] = {"facecolor": "#009E73", "edgecolor": "none", "alpha": 0.18}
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
        """The outlines of those that are on in a frame."""
        on = frames["transmitting"][frame]
        places = np.column_stack([frames["charger_x_m"][frame], frames["charger_y_m"][frame]])
        headings = frames["heading_rad"][frame] if "heading_rad" in frames else np.zeros(len(on))
        return outlines(site, places[on], self.ranges[on], self.angles[on], headings[on])


def add_beams(axes: Axes, **style: Any) -> PolyCollection:
    """An empty collection, for `outlines`."""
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
