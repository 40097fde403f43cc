"""The periodic tour of Shi, Xie, Hou and Sherali (INFOCOM 2011)."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from wrsn.arrays import Floats, Indices
from wrsn.charging.stay_lp import least_time, longest_life
from wrsn.charging.transfer.base import one_at_a_time
from wrsn.strategies.actions import Action, Move, Refill, Until, Wait
from wrsn.strategies.fleet.aiming import beams_from
from wrsn.strategies.schedulers.errands import is_home_and_full
from wrsn.strategies.schedulers.following.itinerary import Itinerary
from wrsn.strategies.schedulers.following.refills import refill_seconds, refill_stretch
from wrsn.strategies.schedulers.following.steps import Visit
from wrsn.strategies.schedulers.territories import FleetKeys, FleetScheduler
from wrsn.strategies.schedulers.tours import shortest_tour
from wrsn.strategies.stops.keeper import shortest_stay
from wrsn.strategies.view import View

# At the full cycle the bottleneck node would touch its floor.
MARGIN = 0.995
# Under a load that no cycle can carry, a cycle lasts this share of the least time to live.
OVERLOAD_SHARE = 0.5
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
    sentence = (
        "repeat a short closed tour that gives each node what it uses in a cycle or, where no cycle can, the"
        " stays that put off the first death longest"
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
            order = shortest_tour(np.vstack([view.depot, view.positions[nodes]]))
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
        shares = mine.shares

        # A refill is allowed the time that it would take from the farthest node.
        farthest = np.full(len(nodes), np.hypot(*(view.positions[nodes] - view.depot).T).max())
        detour, stretch = refill_seconds(view, farthest), refill_stretch(view, farthest, gains)
        if (shares * stretch).sum() > 1:
            shares, seconds = self._overloaded_cycle(view, nodes, gains, stretch)
            self._set_out(view, mine, nodes, shares * seconds)
            mine.next_cycle = view.now + self._shortest  # there is no time to rest
            return

        driven = _driven(view, nodes)
        # A node's turn is the stay that gives it most, which may be a neighbor's.
        turn = np.asarray((gains * shares).argmax(axis=1)).ravel()
        spent_before = (np.cumsum(shares * stretch) - shares * stretch)[turn]
        usable = view.capacity[nodes] - view.floor
        slack = view.time_to_live[nodes] - driven[turn] - detour
        late = (drain > 0) & (slack > 0)
        # Cycles a second: enough that no full battery runs out, and that no node dies before its first turn.
        pace = max(np.max(drain * (1 - shares) / usable), np.max(spent_before[late] / slack[late], initial=0))
        # A cycle is never shorter than its driving, nor so short that time stands still.
        cycle = max(MARGIN / pace if pace > 0 else 0.0, driven[-1], self._shortest)

        # If the drains changed during the rest, go on with it as long as is safe.
        if view.now < mine.next_cycle and alive.all():
            spare = REST_SHARE * np.min((slack - spent_before * cycle)[drain > 0])
            if spare > self._shortest:
                mine.next_cycle = min(mine.next_cycle, view.now + spare)
                return

        self._set_out(view, mine, nodes, shares * cycle)
        mine.next_cycle = view.now + cycle

    def _overloaded_cycle(
        self, view: View, nodes: Indices, gains: csr_array, stretch: Floats
    ) -> tuple[Floats, float]:
        """The shares of time with which the first death comes last, and the seconds to divide by them.

        A node that would outlive the others anyway gets none, and is left out of the drive.
        """
        live = np.flatnonzero(view.alive[nodes])
        drain, usable = view.drain[nodes[live]], view.energy[nodes[live]] - view.floor
        shares = longest_life(csr_array(gains[live] / stretch), drain, usable, 1).shares / stretch
        driving = float(_driven(view, nodes[shares > 0])[-1])
        cycle = OVERLOAD_SHARE * float(view.time_to_live[nodes[live]].min())
        return shares, max(cycle - driving, driving, self._shortest)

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
    return view.now + math.dist(view.position, view.depot) / view.speed + view.refill_time <= next_cycle


def _headings(view: View) -> Floats:
    """A cycle counts on what each stay gives. So at each node the beam keeps to one heading, at which the
    most power goes to the hungriest nodes."""
    rows, headings = beams_from(view, view.positions)
    good = view.drain @ view.gains(view.positions[rows], headings)
    best_first = np.argsort(-good, kind="stable")
    return np.asarray(headings[best_first[np.unique(rows[best_first], return_index=True)[1]]])


def _driven(view: View, nodes: Indices) -> Floats:
    """Seconds of driving from the depot to each node in turn, and last to the depot again."""
    path = np.vstack([view.depot, view.positions[nodes], view.depot])
    return np.asarray(np.cumsum(np.hypot(*np.diff(path, axis=0).T)) / view.speed)
