"""One pass of c-means over the points, in blocks that stay in the processor's cache.

A step takes centers (c, p) and returns the objective under the best memberships for them, and the
sums (c, p + 1) of w u^m x and of w u^m, from which the next centers follow.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.clustering.arrays import Floats, Labels, Sample

BLOCK_CELLS = 32_768
# Added to normalized squared distances, so that a point on a center needs no case of its own. It is
# lost in the rounding of any other distance, and its inverse square is still far from overflow.
TINY = 1e-100


def squared_distances(rows: Floats, columns: Floats) -> Floats:
    # Differences are taken first. The faster |x|² − 2 x·v + |v|² cancels just where a center closes
    # in on a heavy point.
    distances: Floats = cdist(rows, columns, "sqeuclidean")
    return distances


def blocks(count: int, clusters: int) -> Iterator[slice]:
    size = max(BLOCK_CELLS // clusters, 16)
    return (slice(start, start + size) for start in range(0, count, size))


def fuzzy_step(sample: Sample, centers: Floats, fuzzifier: float) -> tuple[float, Floats]:
    objective, sums = 0.0, np.zeros((len(centers), len(sample.moments)))
    for block in blocks(len(sample.points), len(centers)):
        moments = sample.moments[:, block]
        cells = squared_distances(centers, sample.points[block])
        cells += TINY
        if fuzzifier == 2:  # u = (1/d²) / Σ(1/d²) needs no powers, and the point's cost is 1 / Σ(1/d²)
            np.reciprocal(cells, out=cells)
            cost = np.reciprocal(np.add.reduce(cells))
            factor = cost * cost
            cells *= cells
        else:  # with r = nearest d² / d² in (0, 1], no power overflows: u = r^e / Σ r^e, u^m = r r^e / (Σ r^e)^m
            nearest = np.minimum.reduce(cells)
            np.divide(nearest, cells, out=cells)
            powers = cells ** (1 / (fuzzifier - 1))
            total = np.add.reduce(powers)
            factor = total**-fuzzifier
            cost = nearest * total * factor
            cells *= powers
        objective += cost.dot(moments[-1])
        sums += cells.dot((moments * factor).T)
    return float(objective), sums


def hard_step(sample: Sample, centers: Floats) -> tuple[float, Floats]:
    labels, distances = nearest_centers(sample.points, centers)
    sums = np.array([np.bincount(labels, row, len(centers)) for row in sample.moments])
    return float(distances.dot(sample.weights)), sums.T


def nearest_centers(points: Floats, centers: Floats) -> tuple[Labels, Floats]:
    """Each point's nearest center (the first, in a tie) and its squared distance."""
    labels, distances = np.empty(len(points), np.intp), np.empty(len(points))
    for block in blocks(len(points), len(centers)):
        cells = squared_distances(points[block], centers)
        found = labels[block] = cells.argmin(axis=1)
        distances[block] = cells[np.arange(len(found)), found]
    return labels, distances


def assign(points: Floats, centers: Floats, fuzzifier: float | None) -> tuple[Floats, Labels]:
    """The memberships (n, c) and labels (n,) of normalized points. No fuzzifier means hard ones."""
    labels, nearest = nearest_centers(points, centers)
    memberships = np.zeros((len(points), len(centers)))
    if fuzzifier is None:
        memberships[np.arange(len(points)), labels] = 1
        return memberships, labels
    for block in blocks(len(points), len(centers)):
        cells = cdist(points[block], centers, "sqeuclidean", out=memberships[block])
        on_center = cells == 0
        cells[on_center] = 1
        np.divide(nearest[block, None], cells, out=cells)
        cells[on_center] = 1  # the rest of such a row is 0 / d²
        if fuzzifier != 2:
            cells **= 1 / (fuzzifier - 1)
        cells /= cells.sum(axis=1, keepdims=True)
    return memberships, labels
