"""What a charger does that cannot move."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.model import KeysInResults
from wrsn.strategies.actions import Action, Charge, Until, Wait
from wrsn.strategies.methods.clustered import Clustered
from wrsn.strategies.scheduler import PlacementClass, Scheduler
from wrsn.strategies.stops import shortest_stay
from wrsn.strategies.view import View

# A node gets a turn once it has used this share of its usable battery.
ROOM = 0.05
# A turn lasts this share of the time to live of the next most urgent node at most.
TURN_SHARE = 0.5


class Standing(Scheduler):
    """Transmit all the time. Where a beam or a contact cannot serve all in range at once, they take turns:
    the least time to live first, until it is full or half the time to live of the next has passed."""

    name = "standing"
    sentence = "stand at their depots"
    fixed_drains = True
    supports_beams = True

    def __init__(self, keys: Any, view: View) -> None:
        super().__init__(keys, view)
        usable = view.capacity - view.floor
        self._has_room_below = view.capacity - ROOM * usable
        self._shortest = shortest_stay(usable, view.peak_power)
        self._watts: dict[int, Floats] = {}  # by charger

    def decide(self, view: View) -> Action:
        if not (view.is_directional or view.serves_one):
            return Charge()
        if view.charger not in self._watts:
            self._watts[view.charger] = view.gains(np.array([view.position])).toarray().ravel()
        nodes = np.flatnonzero((self._watts[view.charger] > 0) & view.chargeable)
        life, alive = view.time_to_live[nodes], view.alive[nodes]
        wanting = np.flatnonzero((view.energy[nodes] <= self._has_room_below[nodes]) | ~alive)
        if not len(wanting):
            levels = dict(zip(nodes.tolist(), self._has_room_below[nodes].tolist(), strict=True))
            return Wait(Until(below=levels, death=True))
        row = wanting[life[wanting].argmin()]
        node = nodes.item(row)
        life[row] = math.inf
        turn = max(TURN_SHARE * float(life.min(where=alive, initial=math.inf)), self._shortest)
        full = {node: view.capacity.item(node)}
        return Charge(node, Until(time=view.now + turn, above=full, death=True, traffic_change=True))


class StandingAtCenters(Standing):
    """As `Standing`, for chargers that stand where the strategy's method puts them. Each has a cluster."""

    name = "standing-at-centers"
    stops = "optional"

    @classmethod
    def used_keys(
        cls, given: Mapping[str, Any], placement: PlacementClass = None, fleet: bool = False
    ) -> set[str]:
        return super().used_keys({**given, "clusters": 1}, placement) - {"clusters", "recluster_every"}

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        assert placement is not None and issubclass(placement, Clustered)
        return f"without a depot stand at {placement.describe_stop(keys)} their clusters"
