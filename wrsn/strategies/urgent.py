"""The scheduler of `kmeans`, `hcm` and `fcm`: drive to the stop of the most urgent node and charge there."""

import math
from abc import abstractmethod
from collections import Counter
from typing import Any, ClassVar, NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Mask, Point, seconds_to_use
from wrsn.strategies.actions import Action, Charge, Until
from wrsn.strategies.fleet import FleetKeys, FleetScheduler
from wrsn.strategies.scheduler import idle, place_of, set_out
from wrsn.strategies.stops import Stops, shortest_stay
from wrsn.strategies.view import View

# A stay should be worth the drive, but the drive lengthens the shortest stay by this factor at most.
MOST_STAY_FACTOR = 25
# A fleet with time to spare lets nodes use up to this share of their batteries before it comes.
MOST_DISCHARGE = 0.25
# A rest lasts until a node has this share more room than it needs, so that rounding cannot leave it short.
REST_MARGIN = 0.01


class PlannedStay(NamedTuple):
    """A stay of `stay` seconds at a stop. It ends early when `node` is full, or when any node dies."""

    place: Point
    node: int
    stay: float


class FromStops(FleetScheduler):
    fixed_drains = True
    stops = "needed"
    follows_traffic: ClassVar[bool] = True  # whether a change of rates or routes ends a stay too

    def __init__(self, keys: Any, view: View) -> None:
        super().__init__(keys, view)
        self._mine = self.territories(view)[1]
        least = shortest_stay(view.capacity - view.floor, view.peak_power)
        from_centroid = view.travel.lengths(view.positions.mean(axis=0), view.positions)
        self._typical_drive = float(from_centroid.mean()) / view.speed
        self._shortest = min(max(least, self._typical_drive), MOST_STAY_FACTOR * least)
        self._planned: dict[int, PlannedStay] = {}

    @abstractmethod
    def _choose(self, view: View) -> Action:
        """The first action toward a new stay, or a rest."""

    def decide(self, view: View) -> Action:
        planned = self._planned.pop(view.charger, None)
        if planned and view.position == planned.place and view.chargeable[planned.node]:
            return self._charge(view, planned)
        return self._choose(view)

    def _begin(self, view: View, planned: PlannedStay) -> Action:
        if view.position == planned.place:
            return self._charge(view, planned)
        self._planned[view.charger] = planned
        return set_out(view, planned.place, planned.node)

    def _charge(self, view: View, planned: PlannedStay) -> Action:
        node = planned.node
        if not view.alive[node]:  # the stay counts from its revival
            self._planned[view.charger] = planned
            return Charge(node, Until(death=True))
        full = {node: view.capacity.item(node)}
        return Charge(
            node,
            Until(time=view.now + planned.stay, above=full, death=True, traffic_change=self.follows_traffic),
        )

    def _levels_with_room(self, view: View, servable: Mask, power: Floats) -> Floats:
        """The energy at or below which each node is worth a visit, when it can get `power` watts."""
        # The share of the fleet's time that serving each node on its own would take.
        load = float((view.drain[servable] / power[servable]).sum()) / view.chargers
        leisurely = MOST_DISCHARGE * (1 - load) * (view.capacity - view.floor)
        return np.asarray(view.capacity - np.maximum(leisurely, self._shortest * view.peak_power))

    def _rest(self, view: View, served: Mask, has_room_below: Floats) -> Action:
        """The action of resting until some node has room for a charge."""
        level = has_room_below - REST_MARGIN * (view.capacity - has_room_below)
        seconds = float(seconds_to_use(view.energy - level, view.drain * served).min())
        time = min(view.now + seconds, view.stops.expires)
        return idle(view, Until(time=time, death=True, traffic_change=True, handover=True))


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
    supports_mixed_fleet = supports_beams = True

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
        wanting = np.where((view.energy <= self._has_room_below) | ~view.alive, life, np.inf)
        wanting += view.travel.lengths(view.position, self._places) * (TRAVEL_WEIGHT / view.speed)
        node = int(wanting.argmin())
        if wanting[node] == math.inf:
            return self._rest(view, served, self._has_room_below)

        life[node] = math.inf
        life[~view.alive] = math.inf  # a node that awaits revival gets no worse, so it shortens no stay
        stay = max(min(STAY_SHARE * float(life.min()), stops.expires - view.now), self._shortest)
        return self._begin(view, PlannedStay(place_of(stops.positions, stops.nearest.item(node)), node, stay))

    def _prepare(self, view: View, stops: Stops) -> None:
        """Work out all that holds until the stops or the drains change."""
        self._places = stops.positions[stops.nearest]
        self._servable = stops.reachable & view.within_trip(stops.positions)[stops.nearest]
        self._has_room_below = self._levels_with_room(view, self._servable, stops.power)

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
