"""Validity indices, and choosing the number of clusters by one of them."""

import math
import warnings
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from scipy.special import entr

from wrsn.clustering.cmeans import (
    FUZZIFIER,
    MAX_ITERATIONS,
    RESTARTS,
    SEED,
    TOLERANCE,
    Fit,
    fuzzy_cmeans,
    hard_cmeans,
)
from wrsn.clustering.collapse import CollapseWarning
from wrsn.clustering.inputs import (
    Seed,
    WeightedPoints,
    aligned,
    as_matrix,
    as_weights,
    check_count,
    check_option,
    column_names,
    refuse_ids,
    row_labels,
    row_order,
    rows_in_order,
)
from wrsn.clustering.updates import blocks, squared_distances

INDICES = ("partition_coefficient", "fuzzy_entropy", "xie_beni", "variation_separation")
USUAL_INDEX = "xie_beni"
# Every count up to the most is fitted, so ⌊√n⌋ alone would keep the user of a long table waiting.
_MOST_FITTED = 20


@dataclass(frozen=True)
class Validity:
    """How good one partition is. With weights, each point counts as often as its weight says.

    Attributes:
        partition_coefficient: Σ u² / n, from 1/c to 1. Larger is better.
        fuzzy_entropy: −Σ u ln u / n, from 0 to ln c. Smaller is better.
        xie_beni: Σ u^m ‖x − v‖² / (n min ‖v_i − v_k‖²), infinite when two centers coincide. Smaller is
            better.
        variation: √((c+1)/(c−1)) Σ_i (1/n_i) Σ_j u_ij (1 − exp(−β ‖x_j − v_i‖²)), with 1/β the total
            variance.
        separation: 1 − the largest second-largest membership, from 0.5 to 1.
    """

    partition_coefficient: float
    fuzzy_entropy: float
    xie_beni: float
    variation: float
    separation: float


@dataclass(frozen=True)
class Choice:
    """The number of clusters that a validity index prefers.

    Attributes:
        fit: the fit with that number.
        index: the name of the index.
        scores: its value for each number of clusters that was tried.
    """

    fit: Fit
    index: str
    scores: dict[int, float]

    @property
    def clusters(self) -> int:
        """The number of clusters that was chosen."""
        return len(self.fit.centers)


def validity(points: ArrayLike, fit: Fit, weights: ArrayLike | None = None) -> Validity:
    """Computes the validity indices of a fit.

    Args:
        points: (n, p), the points that were clustered.
        fit: their fit, with two clusters or more.
        weights: (n,), the weights that it was made with, if any.

    Returns:
        The indices.

    Examples:
        >>> from wrsn.clustering import hard_cmeans, validity
        >>> points = [[0], [2], [10], [12]]
        >>> round(validity(points, hard_cmeans(points, 2)).xie_beni, 6)  # 4 / (4 × 10²)
        0.01
    """
    data = as_matrix(aligned(points, fit.columns, "points"), "points")
    clusters, features = fit.centers.shape
    if data.shape != (len(fit.labels), features):
        raise ValueError(
            f"the fit was made for points of shape {len(fit.labels), features}, not {data.shape}"
        )
    check_count(clusters, "the number of clusters", least=2)
    order = row_order(row_labels(points), fit.rows, "points")
    weights = as_weights(rows_in_order(weights, points, "weights"), len(data))
    sample = WeightedPoints.of(data[order], weights[order])
    centers, shares = sample.normalize(fit.centers), sample.weights / sample.weights.sum()
    variance = float(shares @ np.square(sample.points - shares @ sample.points).sum(axis=1))

    squares = entropy = cost = overlap = 0.0
    spreads = np.zeros(clusters)
    for block in blocks(len(data), clusters):
        memberships, share = fit.memberships[block], shares[block]
        distances = squared_distances(sample.points[block], centers)
        squares += (share @ np.square(memberships)).sum()
        entropy += (share @ entr(memberships)).sum()
        cost += (share @ (memberships ** (fit.fuzzifier or 1) * distances)).sum()
        spreads -= share @ (memberships * np.expm1(-distances / (variance or 1)))
        overlap = np.partition(memberships[share > 0], -2, axis=1)[:, -2].max(initial=overlap)

    sizes = np.bincount(fit.labels, shares, clusters)
    gap = float(pdist(centers, "sqeuclidean").min())
    return Validity(
        partition_coefficient=float(squares),
        fuzzy_entropy=float(entropy),
        xie_beni=float(cost) / gap if gap else math.inf,
        variation=math.sqrt((clusters + 1) / (clusters - 1))
        * float(np.sum(spreads[sizes > 0] / sizes[sizes > 0])),
        separation=1 - float(overlap),
    )


def choose_clusters(
    points: ArrayLike,
    index: str = USUAL_INDEX,
    *,
    hard: bool = False,
    fuzzifier: float = FUZZIFIER,
    weights: ArrayLike | None = None,
    most: int | None = None,
    seed: Seed = SEED,
    restarts: int = RESTARTS,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Choice:
    """Fits each number of clusters from 2 up, and keeps the best by a validity index.

    Args:
        points: (n, p), as an array or a DataFrame.
        index: one of `INDICES`. In a tie, the fewest clusters win.
        hard: whether to use hard c-means in place of fuzzy.
        most: the most clusters to try. By default ⌊√n⌋, but 20 at most. It is never more than there are
            distinct points.
        fuzzifier, weights, seed, restarts, tolerance, max_iterations: as for `fuzzy_cmeans`.

    Returns:
        The best fit, and the score of every number.

    Examples:
        >>> from wrsn.clustering import choose_clusters
        >>> choose_clusters([[0], [1], [10], [11], [20], [21]], most=4).clusters
        3
    """
    check_option(index, "index", INDICES)
    if hard and index in ("partition_coefficient", "fuzzy_entropy"):
        raise ValueError(f"{index} is the same for every hard partition, so it cannot choose among them")
    data = as_matrix(points, "points")
    refuse_ids(points)
    weights = rows_in_order(weights, points, "weights")
    most = min(most_fitted(most, len(data)), len(np.unique(data, axis=0)))
    if most < 2:
        raise ValueError("choosing the number of clusters takes at least two distinct points")

    def attempt(clusters: int) -> Fit:
        if hard:
            return hard_cmeans(data, clusters, weights, seed, restarts, tolerance, max_iterations)
        return fuzzy_cmeans(data, clusters, fuzzifier, weights, seed, restarts, tolerance, max_iterations)

    measured: dict[int, Validity] = {}
    best: tuple[float, Fit, list[warnings.WarningMessage]] | None = None
    for clusters in range(2, most + 1):
        with warnings.catch_warnings(record=True) as caught:  # only the chosen fit's collapse matters
            warnings.simplefilter("always", CollapseWarning)
            fit = attempt(clusters)
        measured[clusters] = validity(data, fit, weights)
        rank = _score(measured[clusters], index) * (-1 if index == "partition_coefficient" else 1)
        if best is None or rank < best[0]:
            best = rank, fit, caught
    assert best is not None
    for warning in best[2]:
        warnings.warn(warning.message, stacklevel=2)

    scale = 1.0
    if index == "variation_separation":  # dividing each part by its largest value leaves the order as it is
        variation = max(each.variation for each in measured.values())
        scale = max(each.separation for each in measured.values()) / (variation or 1)
    scores = {clusters: _score(each, index) * scale for clusters, each in measured.items()}
    return Choice(replace(best[1], columns=column_names(points), rows=row_labels(points)), index, scores)


def most_clusters(most: int | None, count: int) -> int:
    """The largest number of clusters to try for `count` points."""
    if most is None:
        return max(math.isqrt(count), 2)
    check_count(most, "most", least=2)
    return most


def most_fitted(most: int | None, count: int) -> int:
    """The largest number of clusters that `choose_clusters` tries for `count` points."""
    return min(most_clusters(most, count), most or _MOST_FITTED)


def _score(measured: Validity, index: str) -> float:
    if index == "variation_separation":
        return measured.variation / measured.separation
    return float(getattr(measured, index))
