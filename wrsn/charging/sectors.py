"""A directional beam is a sector of the charging range. Headings are radians from the x axis."""

import math
from typing import Any

import numpy as np

from wrsn.arrays import Floats, Mask
from wrsn.charging.transfer.base import TOUCHING

# A node this far outside a beam's edge is on it, and the rest is rounding.
_ON_EDGE = 1e-9
# Headings whose worth differs by less than this share are equally good.
_EQUAL = 1e-9


def in_sector(dx: Floats, dy: Floats, heading: Any, angle: float) -> Mask:
    """Which offsets from a charger its beam covers, range aside. Its own position is in every beam."""
    off_axis = np.abs(wrapped(np.arctan2(dy, dx) - heading))
    return np.asarray((off_axis <= angle / 2 + _ON_EDGE) | (np.hypot(dx, dy) <= TOUCHING))


def best_heading(
    offsets: Floats, watts: Floats, worth: Floats, angle: float, power: float | None, served: int | None
) -> float:
    """The heading with the most `worth @ watts` in its beam, among those that cover the row `served`.

    `offsets` are the (k, 2) nodes in range, from the charger. Where the beam would give more than `power`,
    all its watts are scaled to fit. Of equals, straight at the node wins, then one with no node on an edge.
    """
    here = np.hypot(*offsets.T) <= TOUCHING
    if here.all():
        return 0.0
    bearings = np.arctan2(offsets[:, 1], offsets[:, 0])
    straight, leeway = 0.0, math.pi
    if served is not None and not here[served]:
        straight, leeway = bearings.item(served), angle / 2
    bearings = wrapped(bearings[~here] - straight)

    # What the beam holds changes only where a node crosses an edge.
    crossings = wrapped(np.concatenate([bearings - angle / 2, bearings + angle / 2]))
    crossings = np.unique(np.append(crossings[np.abs(crossings) < leeway], [-leeway, leeway]))
    turns = np.concatenate([[0.0], (crossings[:-1] + crossings[1:]) / 2, crossings])

    # Laid out three times round, every beam is one stretch of the sorted bearings.
    order = np.argsort(bearings)
    circle = np.concatenate([bearings[order] + lap for lap in (-math.tau, 0.0, math.tau)])
    half = angle / 2 + _ON_EDGE / 2
    first, last = np.searchsorted(circle, turns - half), np.searchsorted(circle, turns + half, side="right")

    def in_beams(values: Floats) -> Floats:
        running = np.append(0.0, np.tile(values[~here][order], 3).cumsum())
        return np.asarray(running[last] - running[first] + values[here].sum())

    good = in_beams(watts * worth)
    if power is not None:
        good *= power / np.maximum(in_beams(watts), power)
    return float(wrapped(straight + turns[(good >= good.max() * (1 - _EQUAL)).argmax()]))


def wrapped(angles: Any) -> Floats:
    """The same angles, from -π to π."""
    return np.asarray((angles + math.pi) % math.tau - math.pi)
