"""Clustering by fuzzy equivalence: standardize, measure similarity, close transitively, and cut."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtri

from wrsn.clustering.arrays import Floats, Labels, WeightedPoints, as_matrix, check_count
from wrsn.clustering.frames import refuse_ids
from wrsn.clustering.hierarchy import Hierarchy, spanning_order
from wrsn.clustering.indices import most_clusters
from wrsn.clustering.scaling import Scaling
from wrsn.clustering.similarity import measure_named

USUAL_SIMILARITY = "euclidean"


@dataclass(frozen=True)
class Cut:
    """One λ-cut, judged on the standardized data."""

    level: float
    clusters: int
    f_statistic: float
    """[between-class squares / (r − 1)] / [within-class squares / (n − r)] for r classes."""
    f_critical: float
    """The upper 5 % point of F(r − 1, n − r). It is no test: classes cut from noise pass it too."""


@dataclass(frozen=True, eq=False)
class Equivalence:
    """The classes of n points at one λ, and the hierarchy that gives those at any other."""

    level: float
    labels: Labels = field(repr=False)
    """(n,), numbered in the order of each class's first row."""
    centers: Floats
    """(r, p): the class means, in the points' own units."""
    hierarchy: Hierarchy = field(repr=False)
    cuts: tuple[Cut, ...] = field(repr=False)
    """The cuts among which the F statistic chose. Empty if `level` or `clusters` was given."""

    @property
    def clusters(self) -> int:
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
    """Cluster points (n, p) in O(n²) time and O(n) memory. Give at most one of the last three.

    The cut is at λ = `level`; or it is the one with the most classes not above `clusters`; or else it
    has the largest F statistic among those with 2 to `most` classes (⌊√n⌋ by default). Where ties
    leave no such cut, as on a regular grid, all points form one class. By default `standardize` is zscore,
    or minmax for a closeness similarity.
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
