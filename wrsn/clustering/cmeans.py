"""Fuzzy and hard c-means. They share all but the update, so comparing them measures fuzziness alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wrsn.clustering.collapse import warn_of_collapse
from wrsn.clustering.inputs import (
    Floats,
    Labels,
    Names,
    Seed,
    WeightedPoints,
    aligned,
    as_matrix,
    check_count,
    column_names,
    refuse_ids,
    row_labels,
    rows_in_order,
)
from wrsn.clustering.updates import TINY, FuzzyStep, HardStep, assign, nearest_centers, squared_distances


@dataclass(frozen=True, eq=False)
class Fit:
    """A partition of n points with p features into c clusters.

    Attributes:
        centers: (c, p), in the points' units.
        memberships: (n, c). Each row sums to 1.
        labels: (n,), the cluster of each point's largest membership.
        history: the objective after each iteration. It never rises.
        converged: False if the fit stopped at `max_iterations`.
        fuzzifier: the exponent m, or None for hard c-means.
        columns: the names of the p features, if the points were a DataFrame.
        rows: the index of the n points, if they were a DataFrame.
    """

    centers: Floats
    memberships: Floats = field(repr=False)
    labels: Labels = field(repr=False)
    history: Floats = field(repr=False)
    converged: bool
    fuzzifier: float | None
    columns: Names = field(default=None, repr=False)
    rows: Any = field(default=None, repr=False)

    @property
    def objective(self) -> float:
        """J = Σ w u^m ‖x − v‖² of these centers and memberships."""
        return float(self.history[-1])

    @property
    def iterations(self) -> int:
        """How many iterations the kept start took."""
        return len(self.history)

    def place(self, points: ArrayLike) -> Floats:
        """The memberships (k, c) of k new points. The centers stay where they are."""
        new = as_matrix(aligned(points, self.columns, "points"), "points")
        clusters, features = self.centers.shape
        if new.shape[1] != features:
            raise ValueError(f"points must have {features} columns, as the centers do, not {new.shape[1]}")
        both = WeightedPoints.of(np.vstack([self.centers, new])).points
        return assign(both[clusters:], both[:clusters], self.fuzzifier)[0]


# The defaults of every function here, and of `wrsn cluster`.
FUZZIFIER = 2.0
SEED = 0
RESTARTS = 5
TOLERANCE = 1e-6
MAX_ITERATIONS = 1000


def fuzzy_cmeans(
    points: ArrayLike,
    clusters: int,
    fuzzifier: float = FUZZIFIER,
    weights: ArrayLike | None = None,
    seed: Seed = SEED,
    restarts: int | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    *,
    centers: ArrayLike | None = None,
    memberships: ArrayLike | None = None,
) -> Fit:
    """Clusters points by fuzzy c-means (FCM).

    It minimizes J = Σ_i Σ_j w_j u_ij^m ‖x_j − v_i‖² over the centers v and the memberships u.

    Args:
        points: (n, p), as an array or a DataFrame. They are not scaled: see `Scaling`.
        clusters: the number c of clusters.
        fuzzifier: the exponent m, above 1. A larger one makes the clusters fuzzier.
        weights: (n,), how much each point counts. By default all count alike.
        seed: a number or a NumPy generator, which decides the starts.
        restarts: how many starts to try, each from greedy k-means++. The best is kept. By default 5, or 1 if
            `centers` or `memberships` are given.
        tolerance: a start ends when an iteration lowers J by no more than this share.
        max_iterations: the most iterations of each start.
        centers: (c, p), to make the first start from.
        memberships: (n, c), likewise.

    Returns:
        The fit with the lowest J.

    Raises:
        ValueError: if an argument is bad.

    Warns:
        CollapseWarning: if all centers end at the mean of the points.

    Examples:
        >>> from wrsn.clustering import fuzzy_cmeans
        >>> fit = fuzzy_cmeans([[0], [1], [10], [11]], 2)
        >>> sorted(fit.centers.round(1).ravel().tolist())
        [0.5, 10.5]
    """
    if not 1 < fuzzifier < math.inf:
        raise ValueError(f"the fuzzifier must be finite and above 1, not {fuzzifier}")
    return _fit(
        points, clusters, fuzzifier, weights, seed, restarts, tolerance, max_iterations, centers, memberships
    )


def hard_cmeans(
    points: ArrayLike,
    clusters: int,
    weights: ArrayLike | None = None,
    seed: Seed = SEED,
    restarts: int | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    *,
    centers: ArrayLike | None = None,
    memberships: ArrayLike | None = None,
) -> Fit:
    """Clusters points by hard c-means (K-means), in which each point is wholly in its nearest cluster.

    Args:
        points: (n, p), as an array or a DataFrame.
        clusters: the number c of clusters.
        weights, seed, restarts, tolerance, max_iterations, centers, memberships: as for `fuzzy_cmeans`.

    Returns:
        The fit with the lowest J = Σ_j w_j ‖x_j − v‖². Its memberships are 0 or 1.

    Examples:
        >>> from wrsn.clustering import hard_cmeans
        >>> hard_cmeans([[0], [4]], 1, weights=[3, 1]).centers.tolist()
        [[1.0]]
    """
    return _fit(
        points, clusters, None, weights, seed, restarts, tolerance, max_iterations, centers, memberships
    )


class _Descent(NamedTuple):
    centers: Floats
    history: list[float]
    converged: bool


def _fit(
    points: ArrayLike,
    clusters: int,
    fuzzifier: float | None,
    weights: ArrayLike | None,
    seed: Seed,
    restarts: int | None,
    tolerance: float,
    max_iterations: int,
    centers: ArrayLike | None,
    memberships: ArrayLike | None,
) -> Fit:
    data, names = as_matrix(points, "points"), column_names(points)
    refuse_ids(points)
    if centers is not None:
        centers = aligned(centers, names, "centers")
    check_count(clusters, "clusters")
    if restarts is not None:
        check_count(restarts, "restarts")
    check_count(max_iterations, "max_iterations")
    if not 0 <= tolerance < math.inf:
        raise ValueError(f"tolerance must be finite and not negative, not {tolerance}")
    if clusters > len(data):
        raise ValueError(f"there are more clusters ({clusters}) than points ({len(data)})")
    sample = WeightedPoints.of(data, rows_in_order(weights, points, "weights"))
    step = HardStep(sample) if fuzzifier is None else FuzzyStep(sample, clusters, fuzzifier)

    rng = np.random.default_rng(seed)
    memberships = rows_in_order(memberships, points, "memberships")
    if restarts is None:
        restarts = RESTARTS if centers is None and memberships is None else 1
    starts = _given_start(sample, clusters, fuzzifier, centers, memberships)
    starts += [_seeded_start(data, sample, clusters, rng) for _ in range(restarts - len(starts))]
    descents = [_descend(sample, start, step, tolerance, max_iterations) for start in starts]
    # Starts that reach one optimum differ in the order of their clusters. Rounding must not pick among them.
    least = min(descent.history[-1] for descent in descents)
    best = next(descent for descent in descents if descent.history[-1] <= least * (1 + 1e-10))

    if fuzzifier is not None:
        warn_of_collapse(sample, least, clusters, fuzzifier)
    unit = sample.scale * sample.scale * sample.weight_scale
    history = np.array([value * unit if value else 0.0 for value in best.history])
    found, normalized = sample.restore(best.centers), sample.points
    del sample, step  # frees the moments before the memberships take their room
    shares, labels = assign(normalized, best.centers, fuzzifier)
    return Fit(found, shares, labels, history, best.converged, fuzzifier, names, row_labels(points))


def _seeded_start(data: Floats, sample: WeightedPoints, clusters: int, rng: np.random.Generator) -> Floats:
    start = seed_centers(sample, clusters, rng)
    if len(start) == clusters:
        return start
    if (distinct := len(np.unique(data, axis=0))) < clusters:
        raise ValueError(f"there are more clusters ({clusters}) than distinct points ({distinct})")
    return np.resize(start, (clusters, data.shape[1]))  # some points differ by rounding alone


def _given_start(
    sample: WeightedPoints,
    clusters: int,
    fuzzifier: float | None,
    centers: ArrayLike | None,
    shares: ArrayLike | None,
) -> list[Floats]:
    count, features = sample.points.shape
    if centers is not None and shares is not None:
        raise ValueError("give centers or memberships as the start, not both")
    if centers is not None:
        return [sample.normalize(_shaped(centers, "centers", (clusters, features)))]
    if shares is None:
        return []
    memberships = _shaped(shares, "memberships", (count, clusters))
    totals = memberships.sum(axis=1, keepdims=True)
    if memberships.min() < 0 or totals.min() == 0:
        raise ValueError("memberships must not be negative, and each point needs a positive one")
    powers = memberships / totals
    powers **= fuzzifier or 1
    sums = sample.moments @ powers
    return [_next_centers(sample, np.zeros((clusters, features)), sums)]


def _shaped(values: ArrayLike, name: str, shape: tuple[int, int]) -> Floats:
    matrix = as_matrix(values, name)
    if matrix.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {matrix.shape}")
    return matrix


def _descend(
    sample: WeightedPoints,
    centers: Floats,
    step: Callable[[Floats], tuple[float, Floats]],
    tolerance: float,
    max_iterations: int,
) -> _Descent:
    objective, sums = step(centers)
    history: list[float] = []
    noise = 4 * TINY * len(sample.points)  # above what TINY leaves of J when every point is on a center
    if objective <= noise:
        return _Descent(centers, [0.0], True)
    for _ in range(max_iterations):
        moved = _next_centers(sample, centers, sums)
        lowered, sums = step(moved)
        gain = objective - lowered
        if gain >= 0:  # only rounding can raise J
            centers, objective = moved, lowered
        if objective <= noise:
            return _Descent(centers, [*history, 0.0], True)
        history.append(objective)
        if gain <= tolerance * objective and (gain <= 0 or sums[-1].all()):  # never end on an empty cluster
            return _Descent(centers, history, True)
    return _Descent(centers, history, False)


def _next_centers(sample: WeightedPoints, centers: Floats, sums: Floats) -> Floats:
    """The weighted means. An empty cluster moves to the point that costs most, which can only lower J."""
    masses = sums[-1]
    if np.count_nonzero(masses) == len(masses):
        means: Floats = sums[:-1] / masses
        return means.T.copy()
    filled = masses > 0
    moved = centers.copy()
    moved[filled] = (sums[:-1, filled] / masses[filled]).T
    nearest = nearest_centers(sample.points, moved[filled] if filled.any() else centers)[1]
    for empty in np.flatnonzero(~filled):
        costs = nearest * sample.weights
        if costs.any():
            moved[empty] = sample.points[costs.argmax()]
            nearest = np.minimum(nearest, squared_distances(moved[empty, None], sample.points)[0])
    return moved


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
