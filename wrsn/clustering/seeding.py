"""Greedy k-means++ seeding, shared by hard and fuzzy c-means."""

import math

import numpy as np

from wrsn.clustering.arrays import Floats, WeightedPoints
from wrsn.clustering.steps import squared_distances

# Up to this many points, one table of all distances is cheaper than a call for each center.
TABLE_POINTS = 160


def seed_centers(sample: WeightedPoints, clusters: int, rng: np.random.Generator) -> Floats:
    """Up to `clusters` distinct points: fewer only if there are no more.

    Each is the best of a few candidates drawn in proportion to weight × squared distance to the
    nearest center so far, where the best leaves the least sum of that product.
    """
    points, weights = sample.points, sample.weights
    trials = 2 + int(2 * math.log(clusters))
    draws = 1 - rng.random((clusters, trials))  # in (0, 1], so that a point of no weight is never drawn
    # Two neighbors often tie exactly. The first drawn must win, or rounding (and so the unit) would decide.
    handicap = 1 + 1e-10 * np.arange(trials)
    table = squared_distances(points, points) if len(points) <= TABLE_POINTS else None

    cumulative = np.add.accumulate(weights)
    chosen = [cumulative.searchsorted(draws[0, 0] * cumulative[-1])]
    nearest = squared_distances(points[chosen], points)[0]
    for draw in draws[1:]:
        cumulative = np.add.accumulate(nearest * weights)
        if not (
            total := cumulative.item(-1)
        ):  # every point with weight has a center: spread the rest over the others
            weights, cumulative = np.ones(len(points)), np.add.accumulate(nearest)
            if not (total := cumulative.item(-1)):
                break
        candidates = cumulative.searchsorted(draw * total)
        after = squared_distances(points[candidates], points) if table is None else table.take(candidates, 0)
        np.minimum(after, nearest, out=after)
        best = (after.dot(weights) * handicap).argmin()
        chosen.append(candidates[best])
        nearest = after[best].copy()
        del after  # or two of them would be alive at once
    return points.take(chosen, 0)
