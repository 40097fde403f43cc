"""Serving nodes from stops: the most urgent node first."""

import math

import numpy as np

from wrsn.network.arrays import Floats, Mask, Point
from wrsn.strategies.actions import Action, Charge, Until
from wrsn.strategies.fleet import idle, place_of, set_out, territories
from wrsn.strategies.options import Options
from wrsn.strategies.stops import Stops, shortest_stay
from wrsn.strategies.view import View


# A second of driving counts as this many of time to live, so that of two equally urgent nodes the nearer wins.
TRAVEL_WEIGHT = 5


class Urgent:
    """Take the reachable node with the least time to live to the stop that gives it most power.

    Stay until it is full, the stops expire, or half the time to live of the next most urgent node has
    passed, but no less than the shortest stay. A node with no room for that much is passed over.
    """

    def __init__(self, options: Options, view: View) -> None:
        self._mine = territories(view, options)[1]
        least = shortest_stay(view.capacity - view.floor, view.peak_power)
        drive = float(np.hypot(*(view.positions - view.positions.mean(axis=0)).T).mean()) / view.speed
        self._shortest = min(max(least, drive), 25 * least)  # a stay should be worth the drive
        self._roomy = view.capacity - self._shortest * view.peak_power
        self._errands: dict[int, tuple[Point, int, float]] = {}
        self._stops: Stops | None = None

    def decide(self, view: View) -> Action:
        if errand := self._errands.pop(view.charger, None):
            place, node, stay = errand
            if view.position == place and view.chargeable[node]:
                return self._charge(view, node, stay)

        stops = view.stops
        if stops is not self._stops:
            self._stops = stops
            self._prepare(view, stops)
        served = self._servable & self._mine[view.charger]
        for node in view.claimed:
            served &= stops.nearest != stops.nearest[node]
        life = np.where(served, view.time_to_live, np.inf)
        wanting = np.where(view.energy <= self._roomy, life, np.inf)
        wanting += np.abs(self._places - complex(*view.position)) * (TRAVEL_WEIGHT / view.speed)
        node = int(wanting.argmin())
        if wanting[node] == math.inf:
            return self._rest(view, stops, served)

        life[node] = math.inf
        stop, stay = self._plan_stay(view, stops, node, life)
        place, stay = place_of(stops.positions, stop), max(stay, self._shortest)
        if view.position == place:
            return self._charge(view, node, stay)
        self._errands[view.charger] = place, node, stay
        return set_out(view, place, node)

    def _prepare(self, view: View, stops: Stops) -> None:
        self._places = (stops.positions[:, 0] + 1j * stops.positions[:, 1])[stops.nearest]
        self._servable = stops.reachable & view.within_trip(stops.positions)[stops.nearest]

    def _plan_stay(self, view: View, stops: Stops, node: int, others_life: Floats) -> tuple[int, float]:
        """Which stop to serve the node from, and for how many seconds at most."""
        return stops.nearest.item(node), min(
            others_life.item(others_life.argmin()) / 2, stops.expires - view.now
        )

    def _charge(self, view: View, node: int, stay: float) -> Action:
        full = {node: view.capacity.item(node)}
        return Charge(node, Until(time=view.now + stay, above=full, death=True, traffic_change=True))

    def _rest(self, view: View, stops: Stops, served: Mask) -> Action:
        """Until a node has room, with a margin so that rounding cannot leave it just short."""
        draining = served & (view.drain > 1e-200)
        level = self._roomy - 0.01 * (view.capacity - self._roomy)
        seconds = float(np.min((view.energy - level)[draining] / view.drain[draining], initial=math.inf))
        time = min(view.now + seconds, stops.expires)
        return idle(view, Until(time=time, death=True, traffic_change=True, handover=True))
