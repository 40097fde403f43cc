"""Short tours. The same places always give the same tour."""

from functools import lru_cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wrsn.common.arrays import Floats, Indices
from wrsn.errors import InputError, Problem
from wrsn.models.travel import Travel

# PyVRP repeats exactly only under an iteration limit, and needs a full matrix of distances.
MOST_PLACES = 2000


def has_pyvrp() -> bool:
    """Whether PyVRP is installed.

    Some platforms have no build of it, and there tours come from 2-opt alone.
    """
    return find_spec("pyvrp") is not None


def tour(places: ArrayLike, travel: Travel | None = None) -> Indices:
    """Finds a short closed tour. It is the one that `periodic-tsp` drives, and always the same.

    Args:
        places: (k, 2), in meters. The tour starts at the first, such as the depot.
        travel: a view's `travel`. By default drives are straight lines.

    Returns:
        The (k,) rows of `places` in the order of the tour, starting with 0.

    Examples:
        >>> import wrsn
        >>> wrsn.tour([(0, 0), (9, 9), (9, 0), (0, 9)]).tolist()
        [0, 2, 1, 3]
    """
    points = np.asarray(places, dtype=float)
    if points.shape[1:] != (2,) or not len(points) or not np.isfinite(points).all():
        raise InputError(Problem("places", "these are not places", "Give a (k, 2) array of finite meters."))
    return shortest_tour(travel or Travel(), points)


def shortest_tour(travel: Travel, places: Floats) -> Indices:
    """The order of a closed tour through (k, 2) places that starts at the first."""
    return np.array(_solve(travel, np.ascontiguousarray(places, dtype=float).tobytes()), dtype=np.intp)


def short_path(travel: Travel, places: Floats, toward: Floats) -> Indices:
    """The order of a path from the first of (k, 2) places through all others, which then heads `toward` a
    last point.

    It comes from nearest neighbor and then 2-opt, which is quick and a few percent long.
    """
    count, points = len(places), np.vstack([places, toward])
    table = travel.table(points, points) if count <= MOST_PLACES else None

    def meters(start: int, ends: Indices) -> Floats:
        return travel.lengths(points[start], points[ends]) if table is None else table[start].take(ends)

    order = np.arange(count + 1)
    for step in range(1, count - 1):
        nearest = step + int(meters(order.item(step - 1), order[step:-1]).argmin())
        order[[step, nearest]] = order[[nearest, step]]

    legs, improved = travel.legs(points[order]), True
    while improved:
        improved = False
        for first in range(1, count - 1):
            # Reversing first..last trades the leg into `first` and the leg out of `last` for two others.
            lasts, afters = order[first + 1 : -1], order[first + 2 :]
            onward = legs[first + 1 :] - meters(order.item(first), afters)
            savings = legs.item(first - 1) - meters(order.item(first - 1), lasts) + onward
            best = int(savings.argmax())
            if savings[best] > 1e-6:
                span = slice(first, first + best + 2)
                order[span], improved = order[span][::-1], True
                legs = travel.legs(points[order])
    return order[:-1]


@lru_cache(maxsize=64)  # a file's network has the same tour for every seed
def _solve(travel: Travel, packed: bytes) -> tuple[int, ...]:
    places = np.frombuffer(packed).reshape(-1, 2)
    start = short_path(travel, places, places[0]).tolist()
    if not 4 < len(places) <= MOST_PLACES or not has_pyvrp():
        return tuple(start)

    import pyvrp

    meters = travel.table(places, places)
    whole: Any = np.rint(meters * (1e6 / max(meters.max(), 1e-9))).astype(np.int64)  # it takes only integers
    data = pyvrp.ProblemData(
        [pyvrp.Location(x, y) for x, y in places.tolist()],
        [pyvrp.Client(place) for place in range(1, len(places))],
        [pyvrp.Depot(0)],
        [pyvrp.VehicleType()],
        [whole],
        [np.zeros_like(whole)],
    )
    result = pyvrp.solve(
        data,
        pyvrp.stop.MaxIterations(min(20 * len(places), 1000, 400_000 // len(places))),
        collect_stats=False,
        initial_solution=pyvrp.Solution(data, [[place - 1 for place in start[1:]]]),
    )
    return (0, *(activity.idx + 1 for activity in result.best.routes()[0] if activity.is_client()))
