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
    """A partition of n points with p features into c clusters."""

    centers: Floats
    """(c, p), in the points' units."""
    memberships: Floats = field(repr=False)
    """(n, c). Each row sums to 1."""
    labels: Labels = field(repr=False)
    """(n,): the cluster of each point's largest membership."""
    history: Floats = field(repr=False)
    """The objective after each iteration. It never rises."""
    converged: bool
    """False if the fit stopped at `max_iterations`."""
    fuzzifier: float | None
    """None for hard c-means."""
    columns: Names = field(default=None, repr=False)
    """The names of the p features, if the points were a DataFrame."""
    rows: Any = field(default=None, repr=False)
    """The index of the n points, if they were a DataFrame."""

    @property
    def objective(self) -> float:
        """J = Σ w u^m ‖x − v‖² of these centers and memberships."""
        return float(self.history[-1])

    @property
    def iterations(self) -> int:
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
