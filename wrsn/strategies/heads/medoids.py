"""LEACH-C's search: the candidates to which the nodes have the least summed squared distance."""

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.common.arrays import Floats, Indices

# Swaps are tried among this many candidates.
_FEWEST_TRIED, _TRIED_PER_HEAD = 200, 20
# A swap that gains less than this share gains only by rounding.
_ROUNDING = 1e-12


def well_spread(candidates: Floats, nodes: Floats, count: int) -> Indices:
    """Picks rows of `candidates` so that the nodes' squared distances to the nearest one have a small sum.

    Among many candidates, swaps are tried for a selection only. Then each head moves to the candidate
    nearest to its members' center, which is the best for those members, until that gains no more.
    """
    tried = max(_FEWEST_TRIED, _TRIED_PER_HEAD * count)
    if len(candidates) <= tried:
        return np.array(_medoids(cdist(candidates, nodes, "sqeuclidean"), count))
    rows = _far_apart(candidates, tried)
    heads = rows[_medoids(cdist(candidates[rows], nodes, "sqeuclidean"), count)]
    squared = cdist(candidates[heads], nodes, "sqeuclidean")
    while True:
        members = np.eye(count)[squared.argmin(axis=0)].T
        centers = members @ nodes / np.maximum(members.sum(axis=1, keepdims=True), 1)
        moved = cdist(centers, candidates, "sqeuclidean").argmin(axis=1)
        after = cdist(candidates[moved], nodes, "sqeuclidean")
        if len(set(moved)) < count or after.min(axis=0).sum() >= squared.min(axis=0).sum():
            return heads
        heads, squared = moved, after


def _far_apart(places: Floats, count: int) -> Indices:
    """Picks rows of places, each as far as possible from those before it. So no remote place is left out."""
    x, y = np.ascontiguousarray(places.T)
    rows, gaps = [0], np.full(len(places), np.inf)
    while len(rows) < count:
        gaps = np.minimum(gaps, (x - x[rows[-1]]) ** 2 + (y - y[rows[-1]]) ** 2)
        gaps[rows[-1]] = -1
        rows.append(int(gaps.argmax()))
    return np.array(rows)


def _medoids(costs: Floats, count: int) -> list[int]:
    """Picks rows of a table of costs so that each column's least cost, summed, is small.

    It is greedy at first, and then swaps.
    """
    chosen: list[int] = []
    best = np.full(costs.shape[1], np.inf)
    for _ in range(count):
        totals = np.minimum(costs, best).sum(axis=1)
        totals[chosen] = np.inf
        chosen.append(int(totals.argmin()))
        best = np.minimum(best, costs[chosen[-1]])

    while count > 1:
        best, second = np.partition(costs[chosen], 1, axis=0)[:2]
        served_by = np.eye(count)[costs[chosen].argmin(axis=0)]
        # With a new row added, and then what its own columns lose when each old row goes.
        added = np.minimum(costs, best)
        totals = added.sum(axis=1)[:, None] + (np.minimum(costs, second) - added) @ served_by
        new, old = np.unravel_index(totals.argmin(), totals.shape)
        if totals[new, old] >= best.sum() * (1 - _ROUNDING):
            break
        chosen[old] = int(new)
    return chosen
