"""The max-min transitive closure of a fuzzy relation, and its λ-cuts."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wrsn.clustering.arrays import Floats, Labels, as_matrix

# A similarity this little below λ, relatively, still counts: 1 − 0.1 × 6 is not quite 0.4.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A fuzzy equivalence relation on n rows, in O(n) numbers.

    In the order in which Prim's algorithm adds rows to the maximum spanning tree, every class of every
    cut is one unbroken run, and the closure of two rows is the weakest link between them.
    """

    order: Labels
    """(n,): the rows, as the leaves of the dynamic clustering diagram."""
    links: Floats
    """(n − 1,): the λ at which order[k] and order[k + 1] come to share a class."""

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
    """The least max-min transitive relation that contains an (n, n) relation with values in [0, 1].

    It takes O(n²) time for a symmetric relation, and O(n³) for any other.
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
    """Cut a similarity relation itself at λ = `level` and merge the sets that overlap.

    The classes are those of the closure's cut, numbered in the order of their first rows.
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
