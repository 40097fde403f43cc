"""The collapse of fuzzy c-means onto the grand mean."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from wrsn.clustering.inputs import Floats, WeightedPoints, as_matrix, refuse_ids, rows_in_order

# A fit that lowers the grand mean's objective by less than this share has found no structure.
LEAST_GAIN = 1e-3


class CollapseWarning(UserWarning):
    """A fuzzy fit is no better than every center on the grand mean, where all memberships are 1/c."""


def critical_fuzzifier(points: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Computes the fuzzifier above which FCM's centers are drawn to the mean of all points.

    It is 1 / (1 − 2L). L is the largest eigenvalue of the weighted mean of z zᵀ, where z is a point less that
    mean, scaled to length 1.

    Args:
        points: (n, p).
        weights: (n,), how much each point counts. By default all count alike.

    Returns:
        The fuzzifier, or infinity if the mean never draws the centers.

    Examples:
        For the corners of a cube, L is 1/3.

        >>> from itertools import product
        >>> from wrsn.clustering import critical_fuzzifier
        >>> round(critical_fuzzifier(list(product([0, 1], repeat=3))), 6)
        3.0
    """
    data = as_matrix(points, "points")
    refuse_ids(points)
    return _critical(WeightedPoints.of(data, rows_in_order(weights, points, "weights")))


def warn_of_collapse(sample: WeightedPoints, objective: float, clusters: int, fuzzifier: float) -> None:
    centered = _centered(sample)
    at_mean = float(sample.weights.dot(centered * centered).sum()) * float(clusters) ** (1 - fuzzifier)
    if clusters == 1 or at_mean == 0 or objective < (1 - LEAST_GAIN) * at_mean:
        return
    critical = _critical(sample)
    lower = 1 + (min(critical, fuzzifier) - 1) / 2
    limit = f" The grand mean attracts the centers above {critical:.3g}." if critical < math.inf else ""
    warnings.warn(
        f"With fuzzifier {fuzzifier:g} the fit is no better than every center on the grand mean, so its "
        f"clusters say nothing.{limit} Use a lower fuzzifier, such as {lower:.3g}.",
        CollapseWarning,
        stacklevel=4,
    )


def _centered(sample: WeightedPoints) -> Floats:
    sums = sample.moments.sum(axis=1)
    centered: Floats = sample.points - sums[:-1] / sums[-1]
    return centered


def _critical(sample: WeightedPoints) -> float:
    centered = _centered(sample)
    squares = np.einsum("ij,ij->i", centered, centered)
    away = squares > 0
    weights = sample.weights[away]
    if not weights.any():
        return math.inf
    scatter = (centered[away].T * (weights / squares[away])) @ centered[away] / weights.sum()
    top = float(np.linalg.eigvalsh(scatter)[-1])
    return 1 / (1 - 2 * top) if top < 0.5 else math.inf
