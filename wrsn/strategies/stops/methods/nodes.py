"""A stop at each node."""

from wrsn.arrays import distinct_places
from wrsn.strategies.stops.placement import Placed, Placement


class EveryNode(Placement):
    name = "nodes"
    sentence = "the nodes themselves"
    fixed_drains = True

    def place(self) -> Placed:
        return Placed(distinct_places(self._state.network.positions[self._state.chargeable]))
