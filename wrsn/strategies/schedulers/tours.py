"""Short tours. The same places always give the same tour."""

from functools import lru_cache
from importlib.util import find_spec

import numpy as np

from wrsn.arrays import Floats, Indices

# PyVRP repeats exactly only under an iteration limit, and needs a full matrix of distances.
MOST_PLACES = 2000


def has_pyvrp() -> bool:
    """PyVRP has no build for some platforms. There, tours come from 2-opt alone."""
    return find_spec("pyvrp") is not None


def shortest_tour(places: Floats) -> Indices:
    """The order of a closed tour through (k, 2) places that starts at the first."""
    return np.array(_solve(np.ascontiguousarray(places, dtype=float).tobytes()), dtype=np.intp)


def short_path(places: Floats, toward: Floats) -> Indices:
    """From the first place through all others, and on `toward` a last point that is not in the answer.

    Nearest neighbor and then 2-opt: quick, and a few percent long.
    """
    points = places[:, 0] + 1j * places[:, 1]
    order = np.arange(len(points))
    for step in range(1, len(order) - 1):
        nearest = step + int(np.abs(points[order[step:]] - points[order[step - 1]]).argmin())
        order[[step, nearest]] = order[[nearest, step]]

    path, improved = np.append(points[order], complex(*toward)), True
    while improved:
        improved = False
        for first in range(1, len(order) - 1):
            # Reversing first..last trades the edge into `first` and the edge out of `last` for two others.
            before, lasts, afters = path[first - 1], path[first + 1 : -1], path[first + 2 :]
            onward = np.abs(lasts - afters) - np.abs(path[first] - afters)
            savings = abs(before - path[first]) - np.abs(before - lasts) + onward
            best = int(savings.argmax())
            if savings[best] > 1e-6:
                span = slice(first, first + best + 2)
                path[span], order[span], improved = path[span][::-1], order[span][::-1], True
    return order


@lru_cache(maxsize=64)  # a file's network has the same tour for every seed
def _solve(packed: bytes) -> tuple[int, ...]:
    places = np.frombuffer(packed).reshape(-1, 2)
    start = short_path(places, places[0]).tolist()
    if not 4 < len(places) <= MOST_PLACES or not has_pyvrp():
        return tuple(start)

    import pyvrp
    from scipy.spatial.distance import cdist

    meters = cdist(places, places)
    whole = np.rint(meters * (1e6 / max(meters.max(), 1e-9))).astype(np.int64)  # it takes only integers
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
