"""The periodic tour of Shi, Xie, Hou and Sherali (INFOCOM 2011)."""

import math
import warnings
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from wrsn.arrays import Floats, Indices
from wrsn.charging.stay_lp import least_time
from wrsn.charging.transfer.base import one_at_a_time
from wrsn.strategies.actions import Action, Move, Refill, Until, Wait
from wrsn.strategies.fleet.aiming import beams_from
from wrsn.strategies.schedulers.errands import is_home_and_full
from wrsn.strategies.schedulers.following.itinerary import Itinerary
from wrsn.strategies.schedulers.following.laps import Laps
from wrsn.strategies.schedulers.following.steps import Visit
from wrsn.strategies.schedulers.territories import FleetKeys, FleetScheduler
from wrsn.strategies.schedulers.tours import shortest_tour
from wrsn.strategies.stops.keeper import shortest_stay
from wrsn.strategies.view import View

# A rest that a change of drains has cut into goes on for this share of the time that is safe.
REST_SHARE = 0.9
NO_CYCLE = (
    "The periodic tour found no renewable cycle, in which each node gets what it uses: the stays and the"
    " driving took longer than the batteries last. Shi et al. have no rule for this case, so those laps"
    " followed wrsn's own, which charges only the nodes that would die first."
)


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
    drives_unlike = aims_beams = True

    def __init__(self, keys: FleetKeys, view: View) -> None:
        super().__init__(keys, view)
        self._shortest = shortest_stay(view.capacity - view.floor, view.peak_power)
        self._headings = _headings(view) if view.is_directional else np.zeros(len(view.positions))
        self._rounds = []
        for own in self.territories(view)[0]:
            nodes = np.flatnonzero(own & view.within_trip(view.positions))
            order = shortest_tour(view.travel, np.vstack([view.depot, view.positions[nodes]]))
            self._rounds.append(_Round(nodes[order[1:] - 1]))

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
        nodes = mine.tour[view.chargeable[mine.tour]]
        drain, alive = view.drain[nodes], view.alive[nodes]
        unchanged, mine.drain = np.array_equal(mine.drain, view.drain), view.drain.copy()
        if not drain.any() and alive.all():
            mine.next_cycle = math.inf
            return
        gains = self._gains(view, nodes)
        if not unchanged or mine.shares is None or len(mine.shares) != len(nodes):
            mine.shares = drain / view.peak_power if view.serves_one else least_time(gains, drain)
        laps = Laps(view, nodes, gains)
        lap = laps.with_shares(mine.shares)
        if lap.cycle == math.inf and lap.busy <= 1:  # no node limits it, as when all await revival
            lap = lap._replace(cycle=lap.driving)
        elif not lap.fits:
            warnings.warn(NO_CYCLE, stacklevel=1)
            lap = laps.for_longest_life(min(lap.busy, 1))
            self._set_out(view, mine, nodes, lap.shares * max(lap.cycle, self._shortest / lap.busy))
            mine.next_cycle = view.now + self._shortest  # there is no time to rest
            return
        cycle = max(lap.cycle, self._shortest)  # or time would stand still

        # If the drains changed during the rest, go on with it as long as is safe.
        if view.now < mine.next_cycle and alive.all():
            spare = REST_SHARE * laps.time_to_spare(lap.shares, cycle)
            if spare > self._shortest:
                mine.next_cycle = min(mine.next_cycle, view.now + spare)
                return

        self._set_out(view, mine, nodes, lap.shares * cycle)
        mine.next_cycle = view.now + cycle

    def _set_out(self, view: View, mine: _Round, nodes: Indices, seconds: Floats) -> None:
        """A dead node that can be revived gets a full battery."""
        seconds = np.where(view.alive[nodes], seconds, (view.capacity - view.energy)[nodes] / view.peak_power)
        stays = zip(nodes.tolist(), seconds.tolist(), strict=True)
        mine.itinerary.replace(
            Visit(node, seconds=stay, heading=self._headings.item(node)) for node, stay in stays if stay > 0
        )

    def _gains(self, view: View, nodes: Indices) -> csr_array:
        if view.serves_one:
            return one_at_a_time(len(nodes), view.peak_power)
        return view.gains(view.positions[nodes], self._headings[nodes])[nodes]


def _has_time_to_refill(view: View, next_cycle: float) -> bool:
    """A refill at a rate takes no longer for being made early, but one of fixed time must fit in the rest."""
    if view.refill_time is None:
        return True
    drive = view.travel.length(view.position, view.depot) / view.speed
    return view.now + drive + view.refill_time <= next_cycle


def _headings(view: View) -> Floats:
    """A cycle counts on what each stay gives. So at each node the beam keeps to one heading, at which the
    most power goes to the hungriest nodes."""
    rows, headings = beams_from(view, view.positions)
    good = view.drain @ view.gains(view.positions[rows], headings)
    best_first = np.argsort(-good, kind="stable")
    return np.asarray(headings[best_first[np.unique(rows[best_first], return_index=True)[1]]])
