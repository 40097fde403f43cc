"""Fuzzy and hard c-means. They share all but the step, so comparing them measures fuzziness alone."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wrsn.clustering.arrays import Floats, Seed, WeightedPoints, as_matrix, check_count
from wrsn.clustering.collapse import warn_of_collapse
from wrsn.clustering.fit import Fit
from wrsn.clustering.frames import aligned, column_names, refuse_ids, row_labels, rows_in_order
from wrsn.clustering.seeding import seed_centers
from wrsn.clustering.steps import TINY, FuzzyStep, HardStep, assign, nearest_centers, squared_distances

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
    """Minimize J = Σ_i Σ_j w_j u_ij^m ‖x_j − v_i‖² over centers v and memberships u, for points (n, p).

    The best of `restarts` starts is kept, 5 by default. Each is seeded by greedy k-means++, except that
    given `centers` (c, p) or `memberships` (n, c) make the first, and by default the only one. A start ends
    when an iteration lowers J by no more than `tolerance` × J. Raises ValueError for bad input, and warns
    with CollapseWarning.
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
    """K-means: `fuzzy_cmeans` with each point wholly in its nearest cluster."""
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
