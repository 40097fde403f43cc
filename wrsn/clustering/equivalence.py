"""Clustering by fuzzy equivalence: standardize, measure similarity, close transitively, and cut."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import fdtri

from wrsn.clustering.indices import most_clusters
from wrsn.clustering.inputs import Floats, Labels, WeightedPoints, as_matrix, check_count, refuse_ids
from wrsn.clustering.scaling import Scaling
from wrsn.clustering.similarity import measure_named

# A similarity this little below λ, relatively, still counts: 1 − 0.1 × 6 is not quite 0.4.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A fuzzy equivalence relation on n rows, kept in O(n) numbers.

    The rows are in the order in which Prim's algorithm adds them to the maximum spanning tree. In that order,
    every class of every cut is one unbroken run, and the closure of two rows is the weakest link between
    them.

    Attributes:
        order: (n,), the rows, as the leaves of the dynamic clustering diagram.
        links: (n − 1,), the λ at which order[k] and order[k + 1] come to share a class.
    """

    order: Labels
    links: Floats

    def cut(self, level: float) -> Labels:
        """The class of each row at λ = `level`. Classes are numbered in the order of their first rows."""
        runs = np.zeros(len(self.order), np.intp)
        runs[self.order[1:]] = np.cumsum(self.links < _threshold(level))
        return _by_first_row(runs)

    def levels(self) -> dict[int, float]:
        """For each number of classes that some cut gives, from the fewest up, the highest λ that gives it."""
        links = np.sort(self.links)
        levels = np.append(links, 1.0)
        classes = 1 + links.searchsorted(levels * (1 - ROUNDING))
        return dict(zip(classes.tolist(), levels.tolist(), strict=True))

    def closure(self) -> Floats:
        """The whole (n, n) relation."""
        closure = np.eye(len(self.order))
        for place, row in enumerate(self.order[:-1]):
            later = self.order[place + 1 :]
            closure[row, later] = closure[later, row] = np.minimum.accumulate(self.links[place:])
        return closure


def spanning_order(items: NDArray[np.generic], score: Callable[..., Floats]) -> tuple[Labels, Floats, float]:
    """Prim's algorithm: the order of the items, the score that adds each, and the lowest score of any pair.

    `score(item, items)` is asked for each pair once, and nothing of size n × n is kept.
    """
    count = len(items)
    items, order, best = items.copy(), np.arange(count), np.full(count, -math.inf)
    lowest = math.inf
    for done in range(1, count):  # the items before `done` are in the tree
        scores = score(items[done - 1], items[done:])
        lowest = min(lowest, scores.min())
        chosen = done + np.maximum(best[done:], scores, out=best[done:]).argmax()
        for array in (items, order, best):
            array[done], array[chosen] = array[chosen].copy(), array[done].copy()
    return order, best[1:], float(lowest)


def transitive_closure(relation: ArrayLike) -> Floats:
    """Computes the least max-min transitive relation that contains a relation.

    It takes O(n²) time for a symmetric relation, and O(n³) for any other.

    Args:
        relation: (n, n), with values from 0 to 1.

    Returns:
        (n, n), the closure.

    Examples:
        >>> from wrsn.clustering import transitive_closure
        >>> relation = [[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]]
        >>> transitive_closure(relation)[0].tolist()
        [1.0, 0.8, 0.5]
    """
    matrix = _as_relation(relation)
    if np.abs(matrix - matrix.T).max() > 1e-14:
        closure = matrix.copy()
        for via in range(len(matrix)):
            np.maximum(closure, np.minimum(closure[:, via, None], closure[via]), out=closure)
        return closure
    order, links, _ = spanning_order(np.arange(len(matrix)), lambda row, rows: matrix[row][rows])
    closure = Hierarchy(order, links).closure()
    np.fill_diagonal(closure, matrix.max(axis=1))  # there and back, if the relation is not reflexive
    return closure


def direct_clustering(relation: ArrayLike, level: float) -> Labels:
    """Cuts a similarity relation itself at λ, and merges the sets that overlap.

    Args:
        relation: (n, n), symmetric, with values from 0 to 1.
        level: λ, from 0 to 1.

    Returns:
        (n,), each row's class, numbered in the order of their first rows. A cut of the closure gives the
        same.

    Examples:
        >>> from wrsn.clustering import direct_clustering
        >>> relation = [[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]]
        >>> direct_clustering(relation, 0.6).tolist()
        [0, 0, 1]
    """
    from scipy.sparse.csgraph import connected_components

    return _by_first_row(connected_components(_as_relation(relation) >= _threshold(level), directed=False)[1])


def _as_relation(relation: ArrayLike) -> Floats:
    matrix = as_matrix(relation, "relation")
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"a relation must be square, not of shape {matrix.shape}")
    if matrix.min() < -ROUNDING or matrix.max() > 1 + ROUNDING:
        raise ValueError(f"a relation's values must lie in [0, 1], not [{matrix.min():g}, {matrix.max():g}]")
    return matrix


def _threshold(level: float) -> float:
    if not 0 <= level <= 1:
        raise ValueError(f"level must be from 0 to 1, not {level}")
    return level * (1 - ROUNDING)


def _by_first_row(labels: Labels) -> Labels:
    first_rows = np.unique(labels, return_index=True)[1]
    return first_rows.argsort().argsort()[labels]


USUAL_SIMILARITY = "euclidean"


@dataclass(frozen=True)
class Cut:
    """One λ-cut, judged on the standardized data.

    Attributes:
        level: λ, from 0 to 1.
        clusters: the number r of classes.
        f_statistic: [between-class squares / (r − 1)] / [within-class squares / (n − r)].
        f_critical: the upper 5 % point of F(r − 1, n − r). It is no test: classes cut from noise pass it too.
    """

    level: float
    clusters: int
    f_statistic: float
    f_critical: float


@dataclass(frozen=True, eq=False)
class Equivalence:
    """The r classes of n points at one λ, and the hierarchy that gives the classes at any other.

    Attributes:
        level: λ, from 0 to 1.
        labels: (n,), each point's class. Classes are numbered in the order of their first rows.
        centers: (r, p), the classes' means in the points' own units.
        hierarchy: the whole relation.
        cuts: those among which the F statistic chose. Empty if `level` or `clusters` was given.
    """

    level: float
    labels: Labels = field(repr=False)
    centers: Floats
    hierarchy: Hierarchy = field(repr=False)
    cuts: tuple[Cut, ...] = field(repr=False)

    @property
    def clusters(self) -> int:
        """The number of classes."""
        return len(self.centers)


def fuzzy_equivalence(
    points: ArrayLike,
    *,
    standardize: str | None = None,
    similarity: str = USUAL_SIMILARITY,
    level: float | None = None,
    clusters: int | None = None,
    most: int | None = None,
) -> Equivalence:
    """Clusters points by cutting a fuzzy equivalence relation, in O(n²) time and O(n) memory.

    Give at most one of `level`, `clusters` and `most`. Where ties leave no fitting cut, as on a regular grid,
    all points form one class.

    Args:
        points: (n, p), as an array or a DataFrame.
        standardize: one of `STANDARDIZATIONS`. By default zscore, or minmax for a closeness similarity.
        similarity: one of `SIMILARITIES`.
        level: cut at this λ, from 0 to 1.
        clusters: take the cut with the most classes that are not more than this.
        most: take the cut with the largest F statistic, of those with 2 to `most` classes. This is the
            default, with ⌊√n⌋.

    Returns:
        The classes, and the hierarchy of all cuts.

    Examples:
        >>> from wrsn.clustering import fuzzy_equivalence
        >>> fuzzy_equivalence([[0], [1], [10], [11]], clusters=2).labels.tolist()
        [0, 0, 1, 1]
    """
    if sum(choice is not None for choice in (level, clusters, most)) > 1:
        raise ValueError("give only one of level, clusters and most")
    if clusters is not None:
        check_count(clusters, "clusters")
    data = as_matrix(points, "points")
    refuse_ids(points)
    most = min(most_clusters(most, len(data)), len(data) - 1)
    measure = measure_named(similarity)
    scaled = Scaling.of(
        data, usual_standardization(similarity) if standardize is None else standardize
    ).apply(data)
    order, scores, lowest = spanning_order(measure.prepare(scaled), measure.score)
    hierarchy = Hierarchy(order, measure.finish(scores, lowest) if len(scores) else scores)

    levels = hierarchy.levels()
    cuts: tuple[Cut, ...] = ()
    if clusters is not None:
        level = levels[max(count for count in levels if count <= clusters)]
    elif level is None:
        rows = WeightedPoints.of(scaled).points
        cuts = tuple(_judge(rows, hierarchy, at) for count, at in levels.items() if 2 <= count <= most)
        level = max(cuts, key=lambda cut: cut.f_statistic).level if cuts else levels[1]
    labels = hierarchy.cut(level)
    return Equivalence(level, labels, _means(data, labels), hierarchy, cuts)


def usual_standardization(similarity: str = USUAL_SIMILARITY) -> str:
    """The default is z-scores, but the closeness similarities take no negative values."""
    return "minmax" if similarity.endswith("_min") else "zscore"


def _means(points: Floats, labels: Labels) -> Floats:
    return (
        np.column_stack([np.bincount(labels, column) for column in points.T]) / np.bincount(labels)[:, None]
    )


def _judge(points: Floats, hierarchy: Hierarchy, level: float) -> Cut:
    labels = hierarchy.cut(level)
    means = _means(points, labels)
    count, classes = len(points), len(means)
    between = float(np.square(means[labels] - points.mean(axis=0)).sum()) / (classes - 1)
    within = float(np.square(points - means[labels]).sum()) / (count - classes)
    critical = float(fdtri(classes - 1, count - classes, 0.95))
    return Cut(level, classes, between / within if within else math.inf, critical)
