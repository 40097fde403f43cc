"""Evening out the drain of the territories."""

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.arrays import Floats, Indices

# A territory may drain this many times the mean. Closer than that, nodes would move for next to nothing.
UNEVEN = 1.05
# A territory that drains less than this share of a charger's peak power is best left compact.
LIGHT = 0.25
# A move that gains less than this share only swaps two loads, and the gain is rounding.
_ROUNDING = 1e-12


def balanced(
    positions: Floats, drain: Floats, labels: Indices, centers: Floats, peak_power: float
) -> Indices:
    """Each node's territory, after those that drain too much have handed nodes to those that drain little.

    One node moves at a time: the one whose squared distance to its territory's center grows least. A move
    must leave the taker lighter than the giver was, so the sum of the squared loads falls, and this ends.
    """
    labels, centers, count = labels.copy(), centers.copy(), len(centers)
    mean = float(drain.sum()) / count
    limit = max(UNEVEN * mean, LIGHT * peak_power)
    while True:
        loads = np.bincount(labels, drain, count)
        givers, takers = np.flatnonzero((loads[labels] > limit) & (drain > 0)), np.flatnonzero(loads < mean)
        helps = loads[takers] + drain[givers, None] < loads[labels[givers], None] * (1 - _ROUNDING)
        if not helps.any():
            return labels
        for axis in range(2):
            moments = np.bincount(labels, drain * positions[:, axis], count)
            np.divide(moments, loads, out=centers[:, axis], where=loads > 0)
        now = ((positions[givers] - centers[labels[givers]]) ** 2).sum(axis=1)
        growth = cdist(positions[givers], centers[takers], "sqeuclidean") - now[:, None]
        giver, taker = np.unravel_index(np.where(helps, growth, np.inf).argmin(), helps.shape)
        labels[givers[giver]] = takers[taker]
