"""MTS: the least `Ps + Pt + log10(Ps Pt + 1)`, with ranks by distance and by time to live."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.strategies.schedulers.on_demand.base import OnDemand, distances
from wrsn.strategies.view import View


class MixedPriority(OnDemand):
    name = "mts"
    sentence = "serve requests by a mix of ranks in distance and time to live"

    def pick(self, view: View, asking: list[int]) -> int:
        space, time = _ranks(distances(view, asking)), _ranks(view.time_to_live[asking])
        return asking[(space + time + np.log10(space * time + 1)).argmin()]


def _ranks(values: Floats) -> Floats:
    """From 1, with equal values sharing the better rank."""
    return np.asarray(np.searchsorted(np.sort(values), values) + 1, dtype=float)
