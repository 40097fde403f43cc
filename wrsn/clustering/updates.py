"""One iteration of c-means: first as the textbooks write it, and then in the fast form that fits use.

The fast form makes one pass over the points, in blocks that stay in the processor's cache. It takes centers
(c, p). It returns the objective under the best memberships for them, and the sums (p + 1, c) of w u^m x and
of w u^m, from which the next centers follow. A test holds the two forms equal.
"""

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.clustering.inputs import Floats, Labels, WeightedPoints

# Added to normalized squared distances, so that a point on a center needs no case of its own. It is
# lost in the rounding of any other distance, and its inverse cube is still far from overflow.
TINY = 1e-80


def textbook_update(
    points: Floats, weights: Floats, centers: Floats, fuzzifier: float | None
) -> tuple[Floats, float, Floats]:
    """One iteration of weighted fuzzy c-means or, with no fuzzifier, of hard c-means.

    Args:
        points: x, as (n, p).
        weights: w, as (n,).
        centers: v, as (c, p).
        fuzzifier: m, which is above 1.

    Returns:
        The memberships u (n, c) in these centers, the objective J of the two, and the next centers (c, p).
    """
    squared = ((points[:, None, :] - centers[None, :, :]) ** 2).sum(axis=2) + TINY  # d²_ji = ‖x_j − v_i‖²
    if fuzzifier is None:
        # u_ji is 1 for the nearest center, and 0 for the others.
        memberships = np.eye(len(centers))[squared.argmin(axis=1)]
    else:
        # u_ji = 1 / Σ_k (d²_ji / d²_jk)^(1 / (m − 1))
        memberships = 1 / ((squared[:, :, None] / squared[:, None, :]) ** (1 / (fuzzifier - 1))).sum(axis=2)
    pull = weights[:, None] * memberships ** (fuzzifier or 1)  # w_j u_ji^m
    objective = float((pull * squared).sum())  # J = Σ_j Σ_i w_j u_ji^m d²_ji
    return (
        memberships,
        objective,
        pull.T @ points / pull.sum(axis=0)[:, None],
    )  # v_i = Σ_j pull x_j / Σ_j pull


def squared_distances(rows: Floats, columns: Floats) -> Floats:
    # Differences are taken first. The faster |x|² − 2 x·v + |v|² cancels just where a center closes
    # in on a heavy point.
    distances: Floats = cdist(rows, columns, "sqeuclidean")
    return distances


def blocks(count: int, clusters: int) -> list[slice]:
    """Cuts the points into blocks with at most 256 kB of distances each.

    Unless there are very few, there are two or more.
    """
    size = max(min(32_768 // clusters, (count + 1) // 2), 4096 // clusters, 16)
    return [slice(start, start + size) for start in range(0, count, size)]


class FuzzyStep:
    # A simulation makes thousands of small fits, where each NumPy call costs more than its arithmetic.
    # So the blocks are cut once, and columns are summed by a product with ones.
    def __init__(self, sample: WeightedPoints, clusters: int, fuzzifier: float) -> None:
        self._fuzzifier = fuzzifier
        self._ones = np.ones(clusters)
        self._first, *self._rest = (
            (sample.points[block], sample.moments[:, block], sample.weights[block])
            for block in blocks(len(sample.points), clusters)
        )

    def __call__(self, centers: Floats) -> tuple[float, Floats]:
        objective, sums = self._add_up(centers, *self._first)
        for block in self._rest:
            cost, more = self._add_up(centers, *block)
            objective += cost
            sums += more
        return objective, sums

    def _add_up(
        self, centers: Floats, points: Floats, moments: Floats, weights: Floats
    ) -> tuple[float, Floats]:
        """Adds one block of points to the sums and the objective.

        With r = s/d², e = 1/(m − 1) and T = Σ r^e, u^m is r r^e / T^m and a point costs s T^(1−m).
        """
        fuzzifier = self._fuzzifier
        cells = squared_distances(centers, points)
        cells += TINY
        if fuzzifier == 2:
            np.reciprocal(cells, cells)
            costs = np.reciprocal(self._ones.dot(cells))
            np.square(cells, cells)
            return float(costs.dot(weights)), (moments * np.square(costs)).dot(cells.T)
        # Near m = 1 the powers would overflow, so there s is the nearest d², which keeps r within (0, 1].
        scale = np.minimum.reduce(cells) if fuzzifier < 1.5 else 1.0
        np.divide(scale, cells, cells)
        powers = np.log(cells)  # a logarithm and an exponential are quicker than one power
        powers *= 1 / (fuzzifier - 1)
        np.exp(powers, powers)
        totals = self._ones.dot(powers)
        cells *= powers
        del powers
        factors = totals**-fuzzifier
        return float((scale * totals * factors).dot(weights)), (moments * factors).dot(cells.T)


class HardStep:
    def __init__(self, sample: WeightedPoints) -> None:
        self._sample = sample

    def __call__(self, centers: Floats) -> tuple[float, Floats]:
        labels, distances = nearest_centers(self._sample.points, centers)
        sums: Floats = np.array(
            [np.bincount(labels, row, len(centers)) for row in self._sample.moments], float
        )
        return float(distances.dot(self._sample.weights)), sums


def nearest_centers(points: Floats, centers: Floats) -> tuple[Labels, Floats]:
    """Each point's nearest center (the first, in a tie) and its squared distance."""
    labels, distances = np.empty(len(points), np.intp), np.empty(len(points))
    for block in blocks(len(points), len(centers)):
        labels[block], distances[block] = _least(squared_distances(points[block], centers))
    return labels, distances


def assign(points: Floats, centers: Floats, fuzzifier: float | None) -> tuple[Floats, Labels]:
    """The memberships (n, c) and labels (n,) of normalized points. No fuzzifier means hard ones."""
    memberships = np.zeros((len(points), len(centers)))
    if fuzzifier is None:
        labels = nearest_centers(points, centers)[0]
        memberships[np.arange(len(points)), labels] = 1
        return memberships, labels
    labels, ones = np.empty(len(points), np.intp), np.ones(len(centers))
    for block in blocks(len(points), len(centers)):
        cells = cdist(points[block], centers, "sqeuclidean", out=memberships[block])
        labels[block], nearest = _least(cells)
        if np.count_nonzero(nearest) < len(nearest):  # a point on centers is as if infinitely far from others
            on_center = nearest == 0
            cells[on_center] = np.where(cells[on_center] == 0, 1, np.inf)
            nearest[on_center] = 1
        np.divide(nearest[:, None], cells, out=cells)
        if fuzzifier != 2:
            cells **= 1 / (fuzzifier - 1)
        cells /= cells.dot(ones)[:, None]
    return memberships, labels


def _least(cells: Floats) -> tuple[Labels, Floats]:
    columns = cells.argmin(axis=1)
    return columns, cells.take(columns + np.arange(0, cells.size, cells.shape[1]))
