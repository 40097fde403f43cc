"""The shortest ways around polygons. Such a way is straight between corners that can see each other."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import shapely
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path
from shapely.geometry.polygon import orient

from wrsn.common.arrays import Floats, Indices, Mask, Point
from wrsn.models.transfer import TOUCHING
from wrsn.models.travel import Travel

Polygons = tuple[tuple[Point, ...], ...]

_MOST_REMEMBERED = 500_000  # lengths, and likewise pairs of a place and a corner
_BATCH = 2000  # ways that are worked out at a time, to bound the memory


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
        ways, before = self._between_corners
        (from_start, _), (from_end, by_any_way) = self._sights([start, end])
        first = (from_start + by_any_way).argmin()
        last = (ways[first] + from_end).argmin()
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
        # Where two obstacles meet in one point, a small square there closes the way between them.
        pairs = shapely.STRtree(parts).query(parts, "touches")
        joints = shapely.buffer(shapely.intersection(*parts[pairs]), 4 * TOUCHING, cap_style="square")
        parts = shapely.get_parts(shapely.union_all([*parts, *joints]))
        return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(parts)))

    @cached_property
    def _core(self) -> Any:
        """The obstacles less a skin for rounding, so that their edges are free."""
        core = self._solid.buffer(-TOUCHING, join_style="mitre")
        shapely.prepare(core)
        return core

    @cached_property
    def _turns(self) -> Floats:
        """The corners that stick out, as (3, corners, 2): each one, and its two neighbors as seen from it."""
        turns = []
        for part in shapely.get_parts(self._solid):
            ring = np.array(orient(part).exterior.coords[:-1])
            back, ahead = np.roll(ring, 1, axis=0) - ring, np.roll(ring, -1, axis=0) - ring
            turns.append(np.stack([ring, back, ahead])[:, _cross(ahead, back) > 0])
        return np.concatenate(turns, axis=1)

    @cached_property
    def _corners(self) -> Floats:
        return np.asarray(self._turns[0])

    def _to_corners(self, places: Floats) -> Floats:
        """The (k, corners) lengths of straight lines that a shortest way can take, and else infinity.

        A way bends only around a corner, so both sides of that corner lie to one side of the line.
        """
        corners, back, ahead = self._turns
        offsets = places[:, None] - corners
        meters = np.hypot(offsets[..., 0], offsets[..., 1])
        sides = [_cross(offsets, side) / np.hypot(*side.T) for side in (back, ahead)]
        splits = (np.minimum(*sides) < -TOUCHING) & (np.maximum(*sides) > TOUCHING)
        rows, columns = np.nonzero(~splits)
        meters[splits] = np.inf
        meters[rows, columns] = self._straight(places[rows], corners[columns])
        return np.asarray(meters)

    def _straight(self, starts: Floats, ends: Floats) -> Floats:
        """The (k,) lengths of straight lines, which are infinite where an obstacle is in the way."""
        is_blocked = shapely.intersects(self._core, shapely.linestrings(np.stack([starts, ends], axis=1)))
        return np.where(is_blocked, np.inf, Travel().between(starts, ends))

    @cached_property
    def _between_corners(self) -> tuple[Floats, Indices]:
        """The lengths of the ways between all corners, and the last corner before the end of each."""
        meters = self._to_corners(self._corners)
        ways, before = shortest_path(
            csgraph_from_dense(meters, null_value=np.inf), directed=False, return_predecessors=True
        )
        return ways, before

    # What is remembered

    @cached_property
    def _known_sights(self) -> dict[Point, tuple[Floats, Floats]]:
        return {}

    @cached_property
    def _known_lengths(self) -> dict[tuple[float, ...], float]:
        return {}

    def _sights(self, places: list[Point]) -> list[tuple[Floats, Floats]]:
        """Gives each place's lengths to all corners: in a straight line, and by the shortest way."""
        known, ways = self._known_sights, self._between_corners[0]
        if len(known) * len(ways) > 10 * _MOST_REMEMBERED:
            known.clear()
        if new := [place for place in dict.fromkeys(places) if place not in known]:
            for place, straight in zip(new, self._to_corners(np.array(new, dtype=float)), strict=True):
                seen = straight < np.inf
                known[place] = straight, (straight[seen, None] + ways[seen]).min(axis=0)
        return [known[place] for place in places]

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
            blocked = np.vstack([starts[is_blocked], ends[is_blocked]]).tolist()
            sights, count = self._sights([(x, y) for x, y in blocked]), is_blocked.sum()
            from_start, from_end = [way for _, way in sights[:count]], [line for line, _ in sights[count:]]
            meters[is_blocked] = np.add(from_start, from_end).min(axis=1)
        return meters


def _cross(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])
