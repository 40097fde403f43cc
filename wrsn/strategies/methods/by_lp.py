"""Stops where a linear program would park, with fixed routes or with free ones."""

import math

import numpy as np

from wrsn.common.arrays import Floats, distinct_places
from wrsn.common.model import KeysInResults
from wrsn.models.routing.prices import Anchor
from wrsn.network.flow_lp import demand_of
from wrsn.network.parking import best_parking
from wrsn.network.stay_lp import Demand, FixedDemand
from wrsn.strategies.methods.at_nodes import EveryNode
from wrsn.strategies.stops import Placed

# Places are added until the LP over them is within this share of the best possible.
_GAP = 0.002


class Anywhere(EveryNode):
    """Stops wherever the stay LP would park."""

    name = "anywhere"
    sentence = "points that a linear program chooses"
    keeps_good_stops = (
        False  # there is always a stop at the most urgent node, which says nothing of the others
    )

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


# Places are added until the LP over them is within this share of the best possible.
GAP = 0.002
# The LP is solved again when the least usable energy has fallen to this share of what it was.
RENEW_AT = 0.5
# A node that the LP leaves with energy to spare is worth this share of the dearest, so that it is not wasted.
LEAST_WORTH = 0.01
# Past this many links an LP takes longer than the rest of the run.
MOST_LINKS = 20_000


class FlowLp(EveryNode):
    """Stops where the LP with free routes would park.

    After the first death, and in a large network, its last places are kept.
    """

    name = "flow_lp"
    sentence = "the nodes and the points that a linear program over all routings chooses"
    keeps_good_stops = (
        False  # there is always a stop at the most urgent node, which says nothing of the others
    )

    _placed: Placed | None = None
    _least = math.inf

    def place(self) -> Placed:
        state, network = self._state, self._state.network
        usable = state.batteries.energy - network.floor
        placed = self._placed or super().place()
        if state.turnover:
            placed = Placed(placed.positions)
        elif usable.min() <= RENEW_AT * self._least and (demand := self._demand()):
            self._least = float(usable.min())
            placed = self._solve(demand, usable, placed.positions)
        self._placed = placed
        return placed

    def _demand(self) -> Demand | None:
        state, network = self._state, self._state.network
        harvest = network.harvest.guaranteed if network.harvest else np.zeros(len(network.ids))
        return demand_of(network, state.demand.copy(), harvest, state.router.is_renewed, MOST_LINKS)

    def _solve(self, demand: Demand, usable: Floats, known: Floats) -> Placed:
        network, transfer = self._state.network, self._state.transfer
        chargers = network.scenario.fleet.moving_count
        plan = best_parking(network.positions, demand, usable, transfer, chargers, GAP, start=known)
        places = distinct_places(plan.places)
        if plan.lifetime == math.inf:  # then no joule is worth anything, and energy alone sets the prices
            return Placed(places)
        worth = np.maximum(plan.prices / plan.prices.max(), LEAST_WORTH)
        return Placed(places, anchor=Anchor(worth, usable))

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        return [
            "Where the linear program over all routings chooses the stops, each price is multiplied by the"
            " node's dual value in it, and energies count as shares of those at which it was solved. It is"
            " solved again whenever the least usable energy has halved, until the first death"
        ]
