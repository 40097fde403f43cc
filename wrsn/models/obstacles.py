"""The shortest ways around polygons. Such a way is straight between corners that can see each other."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import shapely
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

from wrsn.common.arrays import Floats, Indices, Mask, Point
from wrsn.models.transfer import TOUCHING
from wrsn.models.travel import Travel

Polygons = tuple[tuple[Point, ...], ...]

_MOST_REMEMBERED = 500_000  # lengths, and likewise pairs of a place and a corner
_BATCH = 20_000  # ways that are worked out at a time, to bound the memory


def fault_of(polygon: tuple[Point, ...]) -> str | None:
    """Why these corners are no polygon, if they are none."""
    if len(set(polygon)) < 3:
        return "it has fewer than three corners"
    return None if shapely.Polygon(polygon).is_valid else "its sides cross, or it has no area"


@lru_cache(maxsize=4)  # the runs of an experiment share what has been worked out
def around(polygons: Polygons) -> "AroundObstacles":
    return AroundObstacles(polygons)


@dataclass(frozen=True)
class AroundObstacles(Travel):
    """A way may run along an obstacle's edge. Ground that obstacles enclose counts as part of them.

    A place inside an obstacle is measured from the nearest point of its edge.
    """

    polygons: Polygons

    def is_inside(self, places: Floats) -> Mask:
        return np.asarray(shapely.contains_xy(self._core, places[:, 0], places[:, 1]))

    def outside(self, places: Floats) -> Floats:
        if not (inside := self.is_inside(places)).any():
            return places
        moved = np.array(places, dtype=float)
        ways_out = shapely.shortest_line(shapely.points(moved[inside]), self._solid.boundary)
        moved[inside] = shapely.get_coordinates(ways_out)[1::2]
        return moved

    def path(self, start: Point, end: Point) -> list[Point]:
        if self.length(start, end) <= math.dist(start, end) * (1 + 1e-12):
            return [start, end]
        _, before = self._between_corners
        (from_start, from_end), _ = self._sights([start, end])
        totals = from_start[:, None] + self._between_corners[0] + from_end
        first, last = np.unravel_index(totals.argmin(), totals.shape)
        rows = [last]
        while rows[-1] != first:
            rows.append(before[first, rows[-1]])
        corners = [(x, y) for x, y in self._corners[rows[::-1]].tolist()]
        return [place for place, _ in itertools.groupby([start, *corners, end])]

    def length(self, start: Point, end: Point) -> float:
        return self._lengths([(start[0], start[1], end[0], end[1])])[0]

    def lengths(self, start: Point | Floats, ends: Floats) -> Floats:
        x, y = map(float, start)
        return np.array(self._lengths([(x, y, to_x, to_y) for to_x, to_y in ends.tolist()]))

    def between(self, starts: Floats, ends: Floats) -> Floats:
        return np.array(self._lengths(list(map(tuple, np.hstack([starts, ends]).tolist()))))

    def along(self, starts: Floats, ends: Floats, shares: Floats) -> Floats:
        places = np.where(shares[:, None] > 0, ends, starts)
        for row in np.flatnonzero((shares > 0) & (shares < 1)):
            way = shapely.LineString(self.path(tuple(starts[row]), tuple(ends[row])))
            places[row] = way.interpolate(shares[row], normalized=True).coords[0]
        return places

    def legs(self, places: Floats) -> Floats:
        return self.between(places[:-1], places[1:])

    def table(self, starts: Floats, ends: Floats) -> Floats:
        return np.array([self.lengths(start, ends) for start in starts]).reshape(len(starts), len(ends))

    def nearest(self, places: Floats, count: int) -> tuple[Floats, Indices]:
        meters = self.table(places, places)
        rows = np.argsort(meters - np.eye(len(places)), axis=1, kind="stable")[:, :count]
        return np.take_along_axis(meters, rows, axis=1), rows

    # The geometry

    @cached_property
    def _solid(self) -> Any:
        parts = shapely.get_parts(shapely.union_all([shapely.Polygon(one) for one in self.polygons]))
        return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(parts)))

    @cached_property
    def _core(self) -> Any:
        """The obstacles less a skin for rounding, so that their edges are free."""
        core = self._solid.buffer(-TOUCHING, join_style="mitre")
        shapely.prepare(core)
        return core

    @cached_property
    def _corners(self) -> Floats:
        return np.unique(shapely.get_coordinates(self._solid), axis=0)

    def _straight(self, starts: Floats, ends: Floats) -> Floats:
        """The (k,) lengths of straight lines, which are infinite where an obstacle is in the way."""
        is_blocked = shapely.intersects(self._core, shapely.linestrings(np.stack([starts, ends], axis=1)))
        return np.where(is_blocked, np.inf, Travel().between(starts, ends))

    @cached_property
    def _between_corners(self) -> tuple[Floats, Indices]:
        """The lengths of the ways between all corners, and the last corner before the end of each."""
        first, second = np.triu_indices(len(self._corners), 1)
        meters = np.full((len(self._corners),) * 2, np.inf)
        meters[first, second] = self._straight(self._corners[first], self._corners[second])
        ways, before = shortest_path(csgraph_from_dense(meters), directed=False, return_predecessors=True)
        return ways, before

    # What is remembered

    @cached_property
    def _known_sights(self) -> dict[Point, tuple[Floats, Floats]]:
        return {}

    @cached_property
    def _known_lengths(self) -> dict[tuple[float, ...], float]:
        return {}

    def _sights(self, places: list[Point]) -> tuple[Floats, Floats]:
        """The (k, corners) lengths from each place to each corner: in a straight line, and by any way."""
        known, corners = self._known_sights, self._corners
        if len(known) * len(corners) > 10 * _MOST_REMEMBERED:
            known.clear()
        for place in set(places) - known.keys():
            straight = self._straight(np.broadcast_to(place, corners.shape), corners)
            seen = straight < np.inf
            known[place] = straight, (straight[seen, None] + self._between_corners[0][seen]).min(axis=0)
        straight, by_any_way = np.array([known[place] for place in places]).transpose(1, 0, 2)
        return straight, by_any_way

    def _lengths(self, ways: list[tuple[float, ...]]) -> list[float]:
        """The lengths of ways that are given as (x, y, to x, to y)."""
        known = self._known_lengths
        try:
            return [known[way] for way in ways]
        except KeyError:
            if len(known) > _MOST_REMEMBERED:
                known.clear()
        # Each is worked out from its lesser end, so that the way back is exactly as long.
        new = list({min(way, way[2:] + way[:2]) for way in ways if way not in known})
        for first in range(0, len(new), _BATCH):
            batch = new[first : first + _BATCH]
            for way, meters in zip(batch, self._work_out(np.array(batch, dtype=float)).tolist(), strict=True):
                known[way] = known[way[2:] + way[:2]] = meters
        return [known[way] for way in ways]

    def _work_out(self, ways: Floats) -> Floats:
        starts, ends = self.outside(ways.reshape(-1, 2)).reshape(-1, 2, 2).transpose(1, 0, 2)
        meters = self._straight(starts, ends)
        if (is_blocked := meters == np.inf).any():
            from_start = self._sights(list(map(tuple, starts[is_blocked].tolist())))[1]
            from_end = self._sights(list(map(tuple, ends[is_blocked].tolist())))[0]
            meters[is_blocked] = (from_start + from_end).min(axis=1)
        return meters
