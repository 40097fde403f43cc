"""Serving nodes from stops: the most urgent node first."""

import math
from collections import Counter

import numpy as np

from wrsn.network.arrays import Floats, Mask, Point
from wrsn.strategies.actions import Action, Charge, Until
from wrsn.strategies.fleet import idle, place_of, set_out, territories
from wrsn.strategies.options import Options
from wrsn.strategies.stops import Stops, shortest_stay
from wrsn.strategies.view import View

# A second of driving counts as this many of time to live: of two equally urgent nodes, the nearer wins.
TRAVEL_WEIGHT = 5
# A fleet with time to spare lets nodes use up to this share of their batteries before it comes.
LEISURE = 0.25


class Urgent:
    """Take the reachable node with the least time to live to the stop that gives it most power.

    Stay until it is full, the stops expire, or half the time to live of the next most urgent node has
    passed, but no less than the shortest stay. A node with little room is passed over.
    """

    def __init__(self, options: Options, view: View) -> None:
        self._mine = territories(view, options)[1]
        least = shortest_stay(view.capacity - view.floor, view.peak_power)
        drive = float(np.hypot(*(view.positions - view.positions.mean(axis=0)).T).mean()) / view.speed
        self._shortest = min(max(least, drive), 25 * least)  # a stay should be worth the drive
        self._errands: dict[int, tuple[Point, int, float]] = {}
        self._stops: Stops | None = None
        self._drain = b""

    def decide(self, view: View) -> Action:
        if errand := self._errands.pop(view.charger, None):
            place, node, stay = errand
            if view.position == place and view.chargeable[node]:
                return self._charge(view, node, stay)
        self._end_errand(view)

        stops = view.stops
        if stops is not self._stops or view.drain.tobytes() != self._drain:
            self._stops, self._drain = stops, view.drain.tobytes()
            self._prepare(view, stops)
        served = self._servable & self._mine[view.charger]
        life = np.where(served, view.time_to_live, np.inf)
        if view.chargers > 1:
            self._leave_to_others(view, stops, served, life)
        wanting = np.where((view.energy <= self._roomy) | ~view.alive, life, np.inf)
        wanting += np.abs(self._places - complex(*view.position)) * (TRAVEL_WEIGHT / view.speed)
        node = int(wanting.argmin())
        if wanting[node] == math.inf:
            return self._rest(view, stops, served)

        life[node] = math.inf
        life[~view.alive] = math.inf  # a node that awaits revival gets no worse, so it shortens no stay
        stop, stay = self._plan_stay(view, stops, node, life)
        place, stay = place_of(stops.positions, stop), max(stay, self._shortest)
        if view.position == place:
            return self._charge(view, node, stay)
        self._errands[view.charger] = place, node, stay
        return set_out(view, place, node)

    def _end_errand(self, view: View) -> None:
        """Called before each fresh choice."""

    def _prepare(self, view: View, stops: Stops) -> None:
        self._places = (stops.positions[:, 0] + 1j * stops.positions[:, 1])[stops.nearest]
        self._servable = servable = stops.reachable & view.within_trip(stops.positions)[stops.nearest]
        # The share of the fleet's time that serving each node on its own would take.
        load = float((view.drain[servable] / stops.power[servable]).sum()) / view.chargers
        room = np.maximum(
            LEISURE * (1 - load) * (view.capacity - view.floor), self._shortest * view.peak_power
        )
        self._roomy = view.capacity - room

    def _leave_to_others(self, view: View, stops: Stops, served: Mask, life: Floats) -> None:
        """Drop the nodes whose stop is taken, but for one that is losing energy even so."""
        claims = Counter(view.claimed)
        taken = np.zeros(len(stops.positions), bool)
        taken[stops.nearest[list(claims)]] = True
        elsewhere = taken[stops.nearest]
        for node, chargers in claims.items():
            if (deficit := view.drain[node] - chargers * stops.power[node]) > 0:
                life[node] *= view.drain[node] / deficit
                elsewhere[node] = False
        served &= ~elsewhere
        life[elsewhere] = math.inf

    def _plan_stay(self, view: View, stops: Stops, node: int, others_life: Floats) -> tuple[int, float]:
        """Which stop to serve the node from, and for how many seconds at most."""
        return stops.nearest.item(node), min(
            others_life.item(others_life.argmin()) / 2, stops.expires - view.now
        )

    def _charge(self, view: View, node: int, stay: float) -> Action:
        if not view.alive[node]:  # the stay counts from its revival
            self._errands[view.charger] = view.position, node, stay
            return Charge(node, Until(death=True))
        full = {node: view.capacity.item(node)}
        return Charge(node, Until(time=view.now + stay, above=full, death=True, traffic_change=True))

    def _rest(self, view: View, stops: Stops, served: Mask) -> Action:
        """Until a node has room, with a margin so that rounding cannot leave it just short."""
        draining = served & (view.drain > 1e-200)
        level = self._roomy - 0.01 * (view.capacity - self._roomy)
        seconds = float(np.min((view.energy - level)[draining] / view.drain[draining], initial=math.inf))
        time = min(view.now + seconds, stops.expires)
        return idle(view, Until(time=time, death=True, traffic_change=True, handover=True))
