"""Serving nodes from stops: the most urgent node first."""

import math
from collections import Counter

import numpy as np

from wrsn.arrays import Floats, Mask
from wrsn.strategies.actions import Action
from wrsn.strategies.schedulers.errands import place_of
from wrsn.strategies.schedulers.from_stops import Errand, FromStops
from wrsn.strategies.schedulers.territories import FleetKeys
from wrsn.strategies.stops.keeper import Stops
from wrsn.strategies.view import View

# A second of driving counts as this many of time to live: of two equally urgent nodes, the nearer wins.
TRAVEL_WEIGHT = 5
# A stay lasts this share of the time to live of the next most urgent node at most.
STAY_SHARE = 0.5


class Urgent(FromStops):
    """Take the reachable node with the least time to live to the stop that gives it most power.

    Stay until it is full, the stops expire, or half the time to live of the next most urgent node has
    passed, but no less than the shortest stay. A node with little room is passed over.
    """

    name = "urgent"
    sentence = "park at {stops} and serve the least time to live first"
    drives_unlike = aims_beams = True

    def __init__(self, keys: FleetKeys, view: View) -> None:
        super().__init__(keys, view)
        self._prepared_for: tuple[Stops, bytes] | None = None

    def _choose(self, view: View) -> Action:
        stops = view.stops
        if self._prepared_for != (stops, view.drain.tobytes()):
            self._prepared_for = stops, view.drain.tobytes()
            self._prepare(view, stops)
        served = self._servable & self._mine[view.charger]
        life = np.where(served, view.time_to_live, np.inf)
        if view.chargers > 1:
            self._leave_to_others(view, stops, served, life)
        wanting = np.where((view.energy <= self._roomy) | ~view.alive, life, np.inf)
        wanting += view.travel.lengths(view.position, self._places) * (TRAVEL_WEIGHT / view.speed)
        node = int(wanting.argmin())
        if wanting[node] == math.inf:
            return self._rest(view, served, self._roomy)

        life[node] = math.inf
        life[~view.alive] = math.inf  # a node that awaits revival gets no worse, so it shortens no stay
        stop, stay = self._plan_stay(view, stops, node, life)
        return self._begin(view, Errand(place_of(stops.positions, stop), node, max(stay, self._shortest)))

    def _prepare(self, view: View, stops: Stops) -> None:
        """Work out all that holds until the stops or the drains change."""
        self._places = stops.positions[stops.nearest]
        self._servable = stops.reachable & view.within_trip(stops.positions)[stops.nearest]
        self._roomy = self._roomy_levels(view, self._servable, stops.power)

    def _leave_to_others(self, view: View, stops: Stops, served: Mask, life: Floats) -> None:
        """Drop the nodes whose stop is taken, but for one that is losing energy even so."""
        claims = Counter(view.claimed)
        taken = np.zeros(len(stops.positions), bool)
        taken[stops.nearest[list(claims)]] = True
        elsewhere = taken[stops.nearest]
        for node, chargers in claims.items():
            deficit = view.drain[node] - chargers * stops.power[node]
            if deficit > 0:
                life[node] *= view.drain[node] / deficit
                elsewhere[node] = False
        served &= ~elsewhere
        life[elsewhere] = math.inf

    def _plan_stay(self, view: View, stops: Stops, node: int, others_life: Floats) -> tuple[int, float]:
        """Which stop to serve the node from, and for how many seconds at most."""
        stay = min(STAY_SHARE * float(others_life.min()), stops.expires - view.now)
        return stops.nearest.item(node), stay
