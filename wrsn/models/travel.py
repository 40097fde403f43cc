"""The ways that chargers drive. Runs, schedulers and bounds all get the length of a drive from here."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from wrsn.common.arrays import Floats, Indices, Mask, Point


@dataclass(frozen=True)  # equal ones share the tours that have been found
class Travel:
    """The shortest ways between places, which on an open field are straight lines. Lengths are in meters."""

    def is_inside(self, places: Floats) -> Mask:
        """Which of the (k, 2) places are inside an obstacle."""
        return np.zeros(len(places), bool)

    def outside(self, places: Floats) -> Floats:
        """The (k, 2) places, with those inside an obstacle moved to its nearest edge."""
        return places

    def path(self, start: Point, end: Point) -> list[Point]:
        """The corners of the way, from `start` to `end`. It is straight between two corners."""
        return [start, end]

    def length(self, start: Point, end: Point) -> float:
        """The length of one way."""
        return math.dist(start, end)

    def lengths(self, start: Point | Floats, ends: Floats) -> Floats:
        """The (k,) lengths from one place to each of the (k, 2) `ends`."""
        meters: Floats = np.hypot(ends[:, 0] - start[0], ends[:, 1] - start[1])
        return meters

    def between(self, starts: Floats, ends: Floats) -> Floats:
        """The (k,) lengths from each of the (k, 2) `starts` to its own of the (k, 2) `ends`."""
        offsets = ends - starts
        meters: Floats = np.hypot(offsets[:, 0], offsets[:, 1])
        return meters

    def along(self, starts: Floats, ends: Floats, shares: Floats) -> Floats:
        """The (k, 2) places that are reached after these (k,) shares of those ways."""
        places: Floats = starts + (ends - starts) * shares[:, None]
        return places

    def legs(self, places: Floats) -> Floats:
        """The (k - 1,) lengths from each of the (k, 2) places to the next."""
        meters: Floats = np.hypot(*np.diff(places, axis=0).T)
        return meters

    def table(self, starts: Floats, ends: Floats) -> Floats:
        """The (j, k) lengths from each of the (j, 2) `starts` to each of the (k, 2) `ends`."""
        meters: Floats = cdist(starts, ends)
        return meters

    def nearest(self, places: Floats, count: int) -> tuple[Floats, Indices]:
        """For each of the (k, 2) places, the (k, count) lengths to the nearest places, and their rows.

        The nearest comes first, and that is the place itself.
        """
        meters, rows = KDTree(places).query(places, list(range(1, count + 1)))
        return meters, rows
