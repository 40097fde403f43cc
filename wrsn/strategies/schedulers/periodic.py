"""The periodic tour of Shi, Xie, Hou and Sherali (INFOCOM 2011)."""

import math
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wrsn.common.arrays import Floats, Indices, seconds_to_use
from wrsn.models.transfer import one_at_a_time
from wrsn.network.stay_lp import least_time, longest_life
from wrsn.strategies.actions import Action, Move, Refill, Until, Wait
from wrsn.strategies.fleet import FleetKeys, FleetScheduler
from wrsn.strategies.scheduler import is_home_and_full
from wrsn.strategies.schedulers.aiming import beams_from
from wrsn.strategies.schedulers.itinerary import Itinerary, Visit, refill_seconds, refill_stretch, watts_drawn
from wrsn.strategies.schedulers.tours import short_path, shortest_tour
from wrsn.strategies.stops import shortest_stay
from wrsn.strategies.view import View

# A rest that a change of drains has cut into goes on for this share of the time that is safe.
REST_SHARE = 0.9
NO_CYCLE = (
    "The periodic tour found no renewable cycle, in which each node gets what it uses: the stays and the"
    " driving took longer than the batteries last. Shi et al. have no rule for this case, so those laps"
    " followed wrsn's own, which charges only the nodes that would die first."
)


class Route(NamedTuple):
    """The k `places` of a lap in their order, and the m `nodes` that it serves."""

    places: Floats
    nodes: Indices
    own: Indices  # (m,), the place that is meant for each node
    gains: csr_array  # (m, k), the watts that each node receives from a stay at each place


@dataclass
class _Round:
    """The nodes of one charger, and how far it has got in this cycle."""

    tour: Indices
    itinerary: Itinerary = field(default_factory=Itinerary)
    next_cycle: float = 0.0
    drain: Floats = field(default_factory=lambda: np.empty(0))  # that the cycle was planned for
    shares: Floats | None = None


class PeriodicTour(FleetScheduler):
    """The charger drives the shortest tour, gives each node what it uses in a cycle, and rests at the depot.

    With `n_i` the share of time at node i, the cycle is `min_i (capacity - floor) / (drain_i (1 - n_i))`,
    or less if a node would die before its turn. It is renewable if the stays and the driving fit into it.
    A fleet always divides the field into territories.
    """

    name = "periodic-tsp"
    sentence = (
        "repeat a short closed tour that gives each node what it uses in a cycle or, where the stays and the"
        " driving fit into no such cycle, visit only the nodes that would die first, with stays that a"
        " linear program sets"
    )
    fixed_drains = True
    visits_nodes = True
    always_divides = True
    supports_mixed_fleet = supports_beams = True

    def __init__(self, keys: FleetKeys, view: View) -> None:
        super().__init__(keys, view)
        self._shortest = shortest_stay(view.capacity - view.floor, view.peak_power)
        self._headings = _headings(view) if view.is_directional else np.zeros(len(view.positions))
        self._rounds = []
        for own in self.territories(view)[0]:
            nodes = np.flatnonzero(own & view.within_trip(view.positions))
            self._rounds.append(_Round(self._in_order(view, nodes)))

    def decide(self, view: View) -> Action:
        mine = self._rounds[view.charger]
        if action := mine.itinerary.next_action(view):
            return action
        if not is_home_and_full(view) and _has_time_to_refill(view, mine.next_cycle):
            return Refill()
        if view.position != view.depot:
            return Move(view.depot)
        if view.now >= mine.next_cycle or not np.array_equal(mine.drain, view.drain):
            self._plan_cycle(view, mine)
        rest = Wait(Until(time=mine.next_cycle, death=True, traffic_change=True))
        return mine.itinerary.next_action(view) or rest

    def _plan_cycle(self, view: View, mine: _Round) -> None:
        route = self._route(view, mine)
        drain, alive = view.drain[route.nodes], view.alive[route.nodes]
        unchanged, mine.drain = np.array_equal(mine.drain, view.drain), view.drain.copy()
        if not drain.any() and alive.all():
            mine.next_cycle = view.stops.expires if view.has_stops else math.inf
            return
        if not unchanged or mine.shares is None or len(mine.shares) != len(route.places):
            mine.shares = drain / view.peak_power if view.serves_one else least_time(route.gains, drain)
        laps = Laps(view, route)
        lap = laps.with_shares(mine.shares)
        if lap.cycle == math.inf and lap.busy <= 1:  # no node limits it, as when all await revival
            lap = lap._replace(cycle=lap.driving)
        elif not lap.fits:
            warnings.warn(NO_CYCLE, stacklevel=1)
            lap = laps.for_longest_life(min(lap.busy, 1))
            self._set_out(view, mine, route, lap.shares * max(lap.cycle, self._shortest / lap.busy))
            mine.next_cycle = view.now + self._shortest  # there is no time to rest
            return
        cycle = max(lap.cycle, self._shortest)  # or time would stand still

        # If the drains changed during the rest, go on with it as long as is safe.
        if view.now < mine.next_cycle and alive.all():
            spare = REST_SHARE * laps.time_to_spare(lap.shares, cycle)
            if spare > self._shortest:
                mine.next_cycle = min(mine.next_cycle, view.now + spare)
                return

        self._set_out(view, mine, route, lap.shares * cycle)
        mine.next_cycle = view.now + cycle

    def _set_out(self, view: View, mine: _Round, route: Route, seconds: Floats) -> None:
        """Begins a lap. A dead node that can be revived gets a full battery."""
        if len(dead := np.flatnonzero(~view.alive[route.nodes])):
            missing, own = (view.capacity - view.energy)[route.nodes[dead]], route.own[dead]
            seconds[own] = 0
            np.maximum.at(seconds, own, missing / self._watts_at_own(view, route)[dead])
        stays = enumerate(seconds.tolist())
        mine.itinerary.replace(self._visit(route, row, stay) for row, stay in stays if stay > 0)

    # Where it goes. `PeriodicStops` differs in these.

    def _in_order(self, view: View, nodes: Indices) -> Indices:
        return nodes[shortest_tour(view.travel, np.vstack([view.depot, view.positions[nodes]]))[1:] - 1]

    def _route(self, view: View, mine: _Round) -> Route:
        nodes = mine.tour[view.chargeable[mine.tour]]
        places = view.positions[nodes]
        if view.serves_one or not len(nodes):
            gains = one_at_a_time(len(nodes), view.peak_power)
        else:
            gains = view.gains(places, self._headings[nodes])[nodes]
        return Route(places, nodes, np.arange(len(nodes)), gains)

    def _watts_at_own(self, view: View, route: Route) -> Floats:
        return np.full(len(route.nodes), view.peak_power)

    def _visit(self, route: Route, row: int, seconds: float) -> Visit:
        node = route.nodes.item(row)
        return Visit(node, seconds=seconds, heading=self._headings.item(node))


class PeriodicStops(PeriodicTour):
    """The periodic tour through a method's stops, as they are at the start of each cycle.

    Nodes that no stop reaches are left out.
    """

    name = "periodic-stops"
    sentence = "park at {stops} and " + PeriodicTour.sentence.replace(
        "the nodes that", "the stops of nodes that"
    )
    stops = "needed"
    needs_range = True
    visits_nodes = supports_beams = False

    def _in_order(self, view: View, nodes: Indices) -> Indices:
        return nodes

    def _route(self, view: View, mine: _Round) -> Route:
        stops, mine.shares = view.stops, None  # the stops may have moved
        is_served = stops.reachable & view.within_trip(stops.positions)[stops.nearest]
        nodes = mine.tour[is_served[mine.tour]]
        used, own = np.unique(stops.nearest[nodes], return_inverse=True)
        order = (
            short_path(view.travel, np.vstack([view.depot, stops.positions[used]]), np.array(view.depot))[1:]
            - 1
        )
        # Of its two directions, the one that comes to the neediest node sooner.
        if len(nodes) and order.tolist().index(own[view.time_to_live[nodes].argmin()]) >= len(order) / 2:
            order = order[::-1]
        places = stops.positions[used[order]]
        gains = view.gains(places)[nodes] if len(nodes) else csr_array((0, 0))
        return Route(places, nodes, np.argsort(order)[own], gains)

    def _watts_at_own(self, view: View, route: Route) -> Floats:
        return np.asarray(route.gains[np.arange(len(route.nodes)), route.own])

    def _visit(self, route: Route, row: int, seconds: float) -> Visit:
        return Visit(place=route.places[row], seconds=seconds)


def _has_time_to_refill(view: View, next_cycle: float) -> bool:
    """Whether a refill fits before the next cycle.

    One at a rate always does, since making it early costs no time.
    """
    if view.refill_time is None:
        return True
    drive = view.travel.length(view.position, view.depot) / view.speed
    return view.now + drive + view.refill_time <= next_cycle


def _headings(view: View) -> Floats:
    """The beam's heading at each node, at which the most power goes to the hungriest nodes.

    It stays the same, since a cycle counts on what each stay gives.
    """
    rows, headings = beams_from(view, view.positions)
    good = view.drain @ view.gains(view.positions[rows], headings)
    best_first = np.argsort(-good, kind="stable")
    return np.asarray(headings[best_first[np.unique(rows[best_first], return_index=True)[1]]])


# At the full cycle the bottleneck node would touch its floor.
MARGIN = 0.995
# Without a renewable cycle, a lap lasts at most this share of the life that the stay LP foresees.
LIFE_SHARE = 0.5
# The share of a lap that is left for charging is found to within this.
TOLERANCE = 0.02
# The LP may plan to use up a node's energy except for what it drains in this share of a lap, which takes it
# to its turn. But it may always plan with the second share of the energy.
HELD_BACK, LEAST_PLANNED = 0.5, 0.1
# Short laps follow the LP's plan closely. So a lap is no longer than it takes to make its driving this small
# a share of it, or than half the least time to live if that is more.
DRIVING_SHARE = 0.02


class Lap(NamedTuple):
    shares: Floats  # of the cycle, at each node
    driving: float  # seconds, with the refills that the driving needs
    busy: float  # the share of the cycle that the stays and their refills take
    cycle: float  # the most seconds with which no node dies; 0 if the driving alone is too long for one

    @property
    def fits(self) -> bool:
        """Whether the cycle has time for the stays and the driving."""
        return self.busy * self.cycle + self.driving <= self.cycle


class Laps:
    """The laps that a charger could drive now, from its depot along a route."""

    def __init__(self, view: View, route: Route) -> None:
        self._view, (self._places, nodes, self._own, gains) = view, route
        self._nodes, self._gains = nodes, gains
        self._drain, self._alive, self._life = view.drain[nodes], view.alive[nodes], view.time_to_live[nodes]
        meters = view.travel.lengths(view.depot, self._places)
        # A node that dies even if the charger drives straight to it has no say in a lap.
        self._savable = self._alive & (self._life > meters[self._own] / view.speed)
        # A refill is allowed the time that it would take from the farthest node.
        self._farthest = np.full(len(meters), meters.max())
        self._detour = refill_seconds(view, self._farthest).item(0)
        self._stretch = refill_stretch(view, self._farthest, gains)

    def with_shares(self, shares: Floats) -> Lap:
        """The longest lap with these shares of time. It passes by a live node that has none."""
        view = self._view
        driven, driving = self._driven(shares)
        turn = self._turns(shares)
        before = _sum_before(shares * self._stretch)[turn]
        slack = self._life - driven[turn]
        # No node may die before its turn. A refill delays it only in a cycle that is long enough to need one.
        spare = view.charger_energy - (driven * view.speed + self._farthest) * view.move_cost
        without_refill = seconds_to_use(spare, _sum_before(shares * watts_drawn(view, self._gains)))[turn]
        in_time = np.maximum(
            seconds_to_use(slack - self._detour, before),
            np.minimum(seconds_to_use(slack, before), without_refill),
        )
        in_time[slack <= 0] = 0
        # Nor may a full battery run out between two turns.
        lasts = seconds_to_use(view.capacity[self._nodes] - view.floor, self._drain * (1 - shares[self._own]))
        served = self._savable & (self._drain > 0) & (self._gains @ shares > 0)
        cycle = MARGIN * float(np.minimum(in_time, lasts).min(where=served, initial=math.inf))
        if view.charger_capacity < math.inf and view.refill_power:
            driving *= 1 + view.speed * view.move_cost / view.refill_power
        return Lap(shares, driving, float(shares @ self._stretch), cycle)

    def time_to_spare(self, shares: Floats, cycle: float) -> float:
        """The seconds for which this lap can be put off before a node would be reached too late."""
        arrivals = self._driven(shares)[0] + _sum_before(shares * self._stretch) * cycle
        return float((self._life - self._detour - arrivals[self._turns(shares)])[self._drain > 0].min())

    def for_longest_life(self, most: float) -> Lap:
        """The lap for where no cycle is renewable. At most the share `most` of it goes to charging.

        With less time for charging the LP foresees a shorter life. Fewer nodes then need a charge, and the
        drive is shorter. Bisection finds the most time for charging that leaves enough for that drive.
        """
        usable = self._view.energy[self._nodes] - self._view.floor
        lap = self._by_lp(usable, most)
        if lap.cycle < math.inf:
            usable = np.maximum(usable - HELD_BACK * lap.cycle * self._drain, LEAST_PLANNED * usable)
        least = min(1 - lap.driving / lap.cycle, most) if lap.cycle > lap.driving else 0.0
        best = None
        while most - least > TOLERANCE:
            middle = (least + most) / 2
            lap = self._by_lp(usable, middle)
            if lap.fits:
                least, best = middle, lap
            else:
                most = middle
        return best or (self._by_lp(usable, least) if least else lap)

    def _by_lp(self, usable: Floats, charging: float) -> Lap:
        """A lap that charges for this share of its time, with stays that put off the first death most."""
        rows = np.flatnonzero(self._savable if self._savable.any() else self._alive)
        gains = csr_array(self._gains[rows] / self._stretch)
        plan = longest_life(gains, self._drain[rows], usable[rows], charging)
        lap = self.with_shares(plan.shares / self._stretch)
        long_enough = max(lap.driving / DRIVING_SHARE, 0.5 * self._life[rows].min())
        return lap._replace(cycle=min(lap.cycle, LIFE_SHARE * plan.lifetime, long_enough))

    def _turns(self, shares: Floats) -> Indices:
        """For each node, the stay that gives it most, which may be a neighbor's."""
        return np.asarray((self._gains * shares).argmax(axis=1)).ravel()

    def _driven(self, shares: Floats) -> tuple[Floats, float]:
        """The seconds of driving up to each place that is visited, and those of the whole lap."""
        view, visited = self._view, shares > 0
        visited[self._own[~self._alive]] = True
        path = np.vstack([view.depot, self._places[visited], view.depot])
        seconds = np.cumsum(view.travel.legs(path)) / view.speed
        driven = np.zeros(len(shares))
        driven[visited] = seconds[:-1]
        return driven, float(seconds[-1])


def _sum_before(values: Floats) -> Floats:
    return np.append(0.0, np.cumsum(values)[:-1])
