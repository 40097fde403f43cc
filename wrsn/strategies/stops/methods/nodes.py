"""A stop at each node."""

import numpy as np

from wrsn.strategies.stops.placement import Placed, Placement


class EveryNode(Placement):
    name = "nodes"
    sentence = "the nodes themselves"
    fixed_drains = True

    def place(self) -> Placed:
        return Placed(np.unique(self._state.network.positions[self._state.chargeable], axis=0))
