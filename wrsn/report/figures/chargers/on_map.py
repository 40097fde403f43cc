"""What a map shows of standing chargers and of directional beams."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from wrsn.experiment.storage.arrays import Tables
from wrsn.report.figures.chargers.marks import BEAM, STANDING, Hardware, add_beams, outlines
from wrsn.report.plotting.canvas import Handle
from wrsn.report.plotting.field_map import COVERED, RANGE_KEY, Site, positions

FIRST_BEAMS = 10  # more would hide the network


def charger_features(site: Site, detail: Tables) -> list[pd.DataFrame]:
    """Rows for the map's data."""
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
    """Returns the legend entries."""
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
