"""Fuzzy similarity between rows.

Several measures divide by an extreme over all pairs. So each is split into a score that needs only
the two rows, and a rising map from scores to [0, 1]. A spanning tree can then be grown on the scores,
a row at a time, with no n × n matrix.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from wrsn.clustering.inputs import Floats, as_matrix, binary_scale, check_option
from wrsn.clustering.scaling import Scaling


def _signed(scores: Floats, lowest: float) -> Floats:
    """The scores as a relation, which has no negative values.

    If a score is negative, [−1, 1] is mapped onto [0, 1].
    """
    return np.clip((1 + scores) / 2 if lowest < -1e-12 else scores, 0, 1)


@dataclass(frozen=True)
class Measure:
    score: Callable[[Floats, Floats], Floats]
    """Of one prepared row (p,) with each of several (k, p)."""
    finish: Callable[[Floats, float], Floats] = _signed
    """Takes the scores of all pairs, or of a maximum spanning tree, and the lowest score of all pairs."""
    prepare: Callable[[Floats], Floats] = np.asarray


# The correlation family.


def _product(row: Floats, rows: Floats) -> Floats:
    return rows @ row


def _directions(rows: Floats) -> Floats:
    """The rows scaled to length 1.

    Rows of zeros get a direction of their own, at right angles to all others.
    """
    rows = rows / binary_scale(rows)
    rows = np.column_stack([rows, ~rows.any(axis=1)])
    directions: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return directions


def _deviations(rows: Floats) -> Floats:
    if rows.shape[1] < 3:
        raise ValueError("the correlation similarity needs three or more columns; with fewer it is always 1")
    rows = rows - rows[:, :1]  # makes a constant row exactly zero
    return _directions(rows - rows.mean(axis=1, keepdims=True))


def _over_largest(scores: Floats, lowest: float) -> Floats:
    largest = max(scores.max(), -lowest) or 1.0
    return _signed(scores / largest, lowest / largest)


def _bell(row: Floats, rows: Floats) -> Floats:
    scores: Floats = np.exp(-0.75 * np.square(rows - row)).mean(axis=1)
    return scores


# The distance family. Scores are negated distances.


def _nearness(metric: str, row: Floats, rows: Floats) -> Floats:
    scores: Floats = -cdist(row[None], rows, metric)[0]
    return scores


def _linear(scores: Floats, lowest: float) -> Floats:
    return 1 - scores / (lowest or 1)


def _reciprocal(scores: Floats, lowest: float) -> Floats:
    apart = scores < 0
    similarities: Floats = np.divide(
        scores[apart].max(initial=lowest), scores, np.ones_like(scores), where=apart
    )
    return similarities


def _decay(scores: Floats, lowest: float) -> Floats:
    return np.exp(scores)


# The closeness family.


def _not_negative(rows: Floats) -> Floats:
    if rows.min() < 0:
        raise ValueError("a closeness similarity takes no negative values; standardize by minmax")
    return rows / binary_scale(rows)


def _overlap(whole: Callable[[Floats, Floats], Floats], row: Floats, rows: Floats) -> Floats:
    ones = np.ones(len(row))
    shared, total = np.minimum(row, rows) @ ones, whole(row, rows) @ ones
    scores: Floats = np.divide(shared, total, out=np.zeros(len(rows)), where=total > 0)
    if not row.any():
        scores[~rows.any(axis=1)] = 1
    return scores


MEASURES = {
    "cosine": Measure(_product, prepare=_directions),
    "correlation": Measure(lambda row, rows: np.abs(rows @ row), prepare=_deviations),
    "dot": Measure(_product, _over_largest, lambda rows: rows / binary_scale(rows)),
    "exponential": Measure(_bell, prepare=lambda rows: Scaling.of(rows).apply(rows)),
    **{
        name + suffix: Measure(partial(_nearness, metric), finish)
        for name, metric in {
            "hamming": "cityblock",
            "euclidean": "euclidean",
            "chebyshev": "chebyshev",
        }.items()
        for suffix, finish in {"": _linear, "_reciprocal": _reciprocal, "_exp": _decay}.items()
    },
    "max_min": Measure(partial(_overlap, np.maximum), prepare=_not_negative),
    "arithmetic_min": Measure(partial(_overlap, lambda x, y: (x + y) / 2), prepare=_not_negative),
    "geometric_min": Measure(partial(_overlap, lambda x, y: np.sqrt(x * y)), prepare=_not_negative),
}
SIMILARITIES = tuple(MEASURES)


def measure_named(similarity: str) -> Measure:
    check_option(similarity, "similarity", SIMILARITIES)
    return MEASURES[similarity]


def similarity_matrix(points: ArrayLike, similarity: str = "euclidean") -> Floats:
    """Computes how alike each pair of points is.

    Args:
        points: (n, p). They are not scaled.
        similarity: one of `SIMILARITIES`. docs/clustering.md has their formulas.

    Returns:
        (n, n), symmetric, with values from 0 to 1 and with 1 on the diagonal.

    Examples:
        >>> from wrsn.clustering import similarity_matrix
        >>> similarity_matrix([[0], [1], [4]])[0].tolist()
        [1.0, 0.75, 0.0]
    """
    measure = measure_named(similarity)
    rows = measure.prepare(as_matrix(points, "points"))
    relation = np.eye(len(rows))
    if len(rows) > 1:
        scores = np.concatenate([measure.score(rows[row], rows[:row]) for row in range(1, len(rows))])
        below = np.tri(len(rows), k=-1, dtype=bool)
        relation[below] = relation.T[below] = measure.finish(scores, float(scores.min()))
    return relation
