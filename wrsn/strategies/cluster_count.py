"""The key `clusters`, which counts a placement's stops and a round's heads alike."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial import KDTree

from wrsn.common.arrays import Floats
from wrsn.common.model import Conflict
from wrsn.scenario import Scenario


def default_clusters(scenario: Scenario) -> int:
    return math.isqrt(scenario.network.nodes.count)


def too_many_clusters(scenario: Scenario, clusters: int) -> Iterator[Conflict]:
    nodes = scenario.network.nodes.count
    if clusters > nodes:
        cause = f"{clusters} clusters are more than the {nodes} nodes"
        yield Conflict("clusters", cause, f"Use at most {nodes}.")


# Counts are tried one by one, and from 40 on this share apart, so that large networks take few fits.
STEP = 0.05
# Past this count fits are too slow to try every step.
MANY = 100


def fewest_that_cover(covers: Callable[[int], bool], least: int, most: int, last: int) -> int:
    """A count from `least` to `most` that `covers`, where one step fewer does not. `most` must cover.

    Up to `MANY` it is the first, going up. Beyond, the search starts at the `last` answer, or 0 if none.
    """
    if last > MANY:
        return _from_guess(covers, least, most, min(max(last, least), most))
    count = least
    while count <= MANY:
        if covers(count):
            return count
        count = min(count + _step(count), most)
    return _from_guess(covers, count, most, count)


def _from_guess(covers: Callable[[int], bool], least: int, most: int, count: int) -> int:
    """Searches from a guess.

    The steps double until they have passed the answer, and then the gap is halved.
    """
    too_few, enough, stride = least - 1, most + 1, _step(count)
    while True:
        if covers(count):
            enough, count = count, count - stride
        else:
            too_few, count = count, min(count + stride, most)
        if enough <= most and enough - too_few <= _step(enough):
            return enough
        if not too_few < count < enough:
            count = (too_few + enough) // 2
        stride *= 2


def _step(count: int) -> int:
    return max(1, int(count * STEP))


def far_apart(positions: Floats, distance: float) -> int:
    """How many nodes, picked greedily, are more than `distance` from each other."""
    tree, free, count = KDTree(positions), np.ones(len(positions), bool), 0
    for node in range(len(positions)):
        if free[node]:
            free[tree.query_ball_point(positions[node], distance)] = False
            count += 1
    return count
