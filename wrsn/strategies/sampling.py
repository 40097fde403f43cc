"""The sample of a large network's nodes on which c-means is fitted, to save time."""

from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Indices

# From this many nodes on, a network is sampled by default, with at least this many nodes for each cluster.
LARGE_NETWORK, NODES_A_CLUSTER = 1000, 5
# A sample is also twice as large as the heaviest nodes that hold this share of the weight, so equal weights
# leave no node out. On five nodes a cluster, K-means would end a quarter above its usual objective.
MOST_WEIGHT = 0.9
# A fit of this many pairs of a node and a cluster is quick. So the sample of a large network is never
# smaller, which spares few clusters the error of a tiny sample.
QUICK_PAIRS = 20_000


class Sample(NamedTuple):
    """The rows that were drawn, and the weight that each then stands for."""

    rows: Indices
    weights: Floats


def draw_sample(
    points: Floats, weights: Floats, clusters: int, least: int, rng: np.random.Generator
) -> Sample | None:
    """A sample of at least `least` points.

    None if it would leave no point out, or has too few different ones.
    """
    size = max(least, 2 * _heavy_rows(weights))
    if size >= len(points):
        return None
    sample = weighted_sample(weights, size, rng)
    return sample if count_distinct(points[sample.rows]) >= clusters else None


def count_distinct(points: Floats) -> int:
    """The number of different points."""
    if np.diff(np.sort(points[:, 0])).all():  # the usual case, and far quicker to see
        return len(points)
    return len(np.unique(points, axis=0))


def _heavy_rows(weights: Floats) -> int:
    """The number of the heaviest points that it takes to hold most of the weight."""
    held = np.cumsum(np.sort(weights)[::-1])
    return int(held.searchsorted(MOST_WEIGHT * held[-1])) + 1


def weighted_sample(weights: Floats, size: int, rng: np.random.Generator) -> Sample:
    """Draws `size` of the rows, of which there must be more.

    A row's priority is its weight over a uniform draw, and the highest are taken. One that is lighter than
    the best priority left out counts as that heavy, so any weighted sum over the sample is on average that
    over all rows. Heavy rows are always taken, as they are.
    """
    priorities = weights / (1 - rng.random(len(weights)))
    ranked = np.argpartition(-priorities, size)
    rows = np.sort(ranked[:size])
    return Sample(rows, np.maximum(weights[rows], priorities[ranked[size]]))
