"""The periodic tour of Shi, Xie, Hou and Sherali (INFOCOM 2011)."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from wrsn.arrays import Floats, Indices
from wrsn.charging.stay_lp import least_time
from wrsn.charging.transfer.base import one_at_a_time
from wrsn.strategies.actions import Action, Refill, Until, Wait
from wrsn.strategies.schedulers.errands import is_home_and_full
from wrsn.strategies.schedulers.following.itinerary import Itinerary
from wrsn.strategies.schedulers.following.steps import Visit
from wrsn.strategies.schedulers.territories import FleetKeys, FleetScheduler
from wrsn.strategies.schedulers.tours import shortest_tour
from wrsn.strategies.stops.keeper import shortest_stay
from wrsn.strategies.view import View

# At the full cycle the bottleneck node would touch its floor.
MARGIN = 0.995
# Under a load that no cycle can carry, this many cycles fit into the least time to live.
OVERLOAD_CYCLES = 4
# A rest that a change of drains has cut into goes on for this share of the time that is safe.
REST_SHARE = 0.9


@dataclass
class _Round:
    """One charger's tour, and how far it has got in this cycle."""

    tour: Indices
    itinerary: Itinerary = field(default_factory=Itinerary)
    next_cycle: float = 0.0
    drain: Floats = field(default_factory=lambda: np.empty(0))  # that the cycle was planned for
    shares: Floats | None = None


class PeriodicTour(FleetScheduler):
    """Drive the shortest tour, give each node what it uses in a cycle, and rest at the depot.

    With `n_i` the share of time at node i, the cycle is `min_i (capacity - floor) / (drain_i (1 - n_i))`,
    or less if a node would die before its turn. A fleet always divides the field into territories.
    """

    name = "periodic-tsp"
    sentence = "repeat a short closed tour that gives each node what it uses in a cycle"
    fixed_drains = True
    visits_nodes = True
    always_divides = True

    def __init__(self, keys: FleetKeys, view: View) -> None:
        super().__init__(keys, view)
        self._shortest = shortest_stay(view.capacity - view.floor, view.peak_power)
        self._rounds = []
        for own in self.territories(view)[0]:
            nodes = np.flatnonzero(own & view.within_trip(view.positions))
            order = shortest_tour(np.vstack([view.depot, view.positions[nodes]]))
            self._rounds.append(_Round(nodes[order[1:] - 1]))

    def decide(self, view: View) -> Action:
        mine = self._rounds[view.charger]
        if action := mine.itinerary.next_action(view):
            return action
        if not is_home_and_full(view):
            return Refill()
        if view.now >= mine.next_cycle or not np.array_equal(mine.drain, view.drain):
            self._plan_cycle(view, mine)
        rest = Wait(Until(time=mine.next_cycle, death=True, traffic_change=True))
        return mine.itinerary.next_action(view) or rest

    def _plan_cycle(self, view: View, mine: _Round) -> None:
        nodes = mine.tour[view.chargeable[mine.tour]]
        drain, alive = view.drain[nodes], view.alive[nodes]
        unchanged, mine.drain = np.array_equal(mine.drain, view.drain), view.drain.copy()
        if not drain.any() and alive.all():
            mine.next_cycle = math.inf
            return
        gains = self._gains(view, nodes)
        if not unchanged or mine.shares is None or len(mine.shares) != len(nodes):
            mine.shares = drain / view.peak_power if view.serves_one else least_time(gains, drain)
        shares = mine.shares

        path = np.vstack([view.depot, view.positions[nodes], view.depot])
        driven = np.cumsum(np.hypot(*np.diff(path, axis=0).T)) / view.speed
        # A node's turn is the stay that gives it most, which may be a neighbor's.
        turn = np.asarray((gains * shares).argmax(axis=1)).ravel()
        detour, stretch = self._refills(view, nodes, gains)
        spent_before = (np.cumsum(shares * stretch) - shares * stretch)[turn]
        usable = view.capacity[nodes] - view.floor
        slack = view.time_to_live[nodes] - driven[turn] - detour
        late = (drain > 0) & (slack > 0)
        # Cycles a second: enough that no full battery runs out, and that no node dies before its first turn.
        pace = max(np.max(drain * (1 - shares) / usable), np.max(spent_before[late] / slack[late], initial=0))
        load = float((shares * stretch).sum())
        if load > 1:
            # No cycle can give every node what it uses. All get the same part of it, and get it often.
            shares = shares / load
            pace = OVERLOAD_CYCLES / max(view.time_to_live[nodes].min(), self._shortest)
        # A cycle is never shorter than its driving, nor so short that time stands still.
        cycle = max(MARGIN / pace if pace > 0 else 0.0, driven[-1], self._shortest)

        # If the drains changed during the rest, go on with it as long as is safe.
        if view.now < mine.next_cycle and alive.all():
            spare = REST_SHARE * np.min((slack - spent_before * cycle)[drain > 0])
            if spare > self._shortest:
                mine.next_cycle = min(mine.next_cycle, view.now + spare)
                return

        # A dead node that can be revived gets a full battery.
        seconds = np.where(alive, shares * cycle, (view.capacity - view.energy)[nodes] / view.peak_power)
        stays = zip(nodes.tolist(), seconds.tolist(), strict=True)
        mine.itinerary.replace(Visit(node, seconds=stay) for node, stay in stays if stay > 0)
        mine.next_cycle = view.now + cycle

    @staticmethod
    def _refills(view: View, nodes: Indices, gains: csr_array) -> tuple[float, Floats]:
        """The most seconds that a refill can take, and the factor by which refills stretch each stay."""
        if view.charger_capacity == math.inf:
            return 0.0, np.ones(len(nodes))
        meters = 2 * float(np.hypot(*(view.positions[nodes] - view.depot).T).max())
        detour = meters / view.speed + view.charger_capacity / view.refill_power
        watts = view.hover + (view.charger_power or gains.sum(axis=0)) * np.ones(len(nodes))
        return detour, 1 + detour * watts / (view.charger_capacity - meters * view.move_cost)

    @staticmethod
    def _gains(view: View, nodes: Indices) -> csr_array:
        if view.serves_one:
            return one_at_a_time(len(nodes), view.peak_power)
        return view.gains(view.positions[nodes])[nodes]
