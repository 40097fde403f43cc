"""Stops wherever the stay LP would park."""

import numpy as np

from wrsn.arrays import Floats, distinct_places
from wrsn.charging.parking import best_parking
from wrsn.charging.stay_lp import FixedDemand
from wrsn.strategies.stops.methods.nodes import EveryNode
from wrsn.strategies.stops.placement import Placed
from wrsn.values.model import KeysInResults

# Places are added until the LP over them is within this share of the best possible.
_GAP = 0.002


class Anywhere(EveryNode):
    name = "anywhere"
    sentence = "points that a linear program chooses"
    thrifty = False  # there is always a stop at the most urgent node, which says nothing of the others

    _last_used: Floats | None = None
    _found: Placed | None = None
    _found_for = b""

    def place(self) -> Placed:
        state = self._state
        if state.transfer.serves_one:
            return super().place()
        # While the LP's plan is followed, the places that were best for these drains stay the best.
        drains = state.demand.tobytes() + state.chargeable.tobytes()
        if self._found is None or drains != self._found_for:
            self._found, self._found_for = self._search(), drains
        return self._found

    def _search(self) -> Placed:
        state, nodes = self._state, self._state.chargeable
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
        return Placed(distinct_places(np.vstack([plan.places, positions])))

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        renewal = cls.describe_renewal(keys)
        if keys.value("recluster_every") != "never":
            renewal += " if the drains have changed"
        return f"{cls.sentence}, {renewal},"
