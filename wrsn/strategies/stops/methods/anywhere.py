"""Stops wherever the stay LP would park."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.charging.parking import best_parking
from wrsn.charging.stay_lp import FixedDemand
from wrsn.strategies.stops.methods.nodes import EveryNode
from wrsn.strategies.stops.placement import Placed
from wrsn.values.model import KeysInResults

# Places are added until the LP over them is within this share of the best possible.
_GAP = 0.01


class Anywhere(EveryNode):
    name = "anywhere"
    sentence = "points that a linear program chooses"
    thrifty = False  # there is always a stop at the most urgent node, which says nothing of the others

    _last_used: Floats | None = None

    def place(self) -> Placed:
        state, nodes = self._state, self._state.chargeable
        if state.transfer.serves_one:
            return super().place()
        network = state.network
        positions, usable = network.positions[nodes], state.batteries.energy[nodes] - network.floor
        chargers = network.scenario.fleet.moving_count
        plan = best_parking(
            positions,
            FixedDemand(state.demand[nodes]),
            usable,
            state.transfer,
            chargers,
            _GAP,
            start=self._last_used,
        )
        self._last_used = plan.places[plan.shares > 0]
        # The nodes' own positions serve when the plan leaves time over.
        return Placed(np.unique(np.vstack([plan.places, positions]), axis=0))

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        return f"{cls.sentence}, {cls.describe_renewal(keys)},"
