"""Serving nodes from stops, in rounds whose stays the stay LP sets."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wrsn.common.arrays import Floats, Indices, Point
from wrsn.network.stay_lp import longest_life
from wrsn.strategies.actions import Action, Until
from wrsn.strategies.fleet import FleetKeys
from wrsn.strategies.scheduler import place_of
from wrsn.strategies.schedulers.aiming import beams_from
from wrsn.strategies.schedulers.itinerary import Itinerary, Visit, refill_stretch
from wrsn.strategies.schedulers.tours import short_path
from wrsn.strategies.stops import Stops
from wrsn.strategies.urgent import Urgent
from wrsn.strategies.view import View

# A round lasts this share of the least time to live, so that every node lives to see its turn.
ROUND_SHARE = 0.5
# A node with less than this many rounds to live could not safely wait until the end of the next one.
PRESSING_ROUNDS = 2.5
# A share that exceeds a whole number of chargers by less than this is the solver's rounding.
_ROUNDING = 1e-9
_NEWS = Until(death=True, traffic_change=True)


class _Stay(NamedTuple):
    place: Point
    seconds: float
    node: int  # to which the LP finds the stay worth most
    watts: float  # that it receives
    heading: float  # of the beam, if it is directional


@dataclass
class _Round:
    """What is left of the round of the chargers that serve the same nodes."""

    stays: deque[_Stay] = field(default_factory=deque)
    network: bytes = b""  # the drains and the living that it was planned for
    needless_at: Stops | None = None  # the stops for which the LP has set no stays


class Planned(Urgent):
    """Give each stop its share of a round, as the stay LP divides the time.

    The LP knows nothing of the drives between stops, so there are rounds only where they can pay for those:
    when stops reach several nodes, and cannot keep all alive. At other times this is `Urgent`.
    """

    name = "planned"
    sentence = (
        "park at {stops} in rounds of stays that a linear program sets, or by least time to live where they"
        " charge by contact or can keep every node alive"
    )
    supports_mixed_fleet = False  # the LP divides the time of chargers that can take each other's stays

    def __init__(self, keys: FleetKeys, view: View) -> None:
        super().__init__(keys, view)
        self._itineraries = [Itinerary() for _ in range(view.chargers)]
        self._rounds = {nodes.tobytes(): _Round() for nodes in self._mine}

    def decide(self, view: View) -> Action:
        return self._itineraries[view.charger].resume(view) or super().decide(view)

    def _choose(self, view: View) -> Action:
        if view.serves_one:
            return super()._choose(view)
        ours = self._rounds[self._mine[view.charger].tobytes()]
        network = view.drain.tobytes() + view.alive.tobytes()
        if network != ours.network or not (ours.stays or ours.needless_at is view.stops):
            ours.stays, ours.network = deque(self._plan_round(view)), network
            ours.needless_at = None if ours.stays else view.stops
        if not ours.stays:
            return super()._choose(view)

        place, seconds, node, watts, heading = ours.stays.popleft()
        if watts > view.drain[node]:
            until_full = (view.capacity[node] - view.energy[node]) / (watts - view.drain[node])
            seconds = min(seconds, max(float(until_full), self._shortest))
        visit = Visit(node, place=place, seconds=seconds, until=_NEWS, heading=heading)
        return self._itineraries[view.charger].begin(view, visit)

    def _plan_round(self, view: View) -> list[_Stay]:
        """Plans the stays of a round.

        There are none if the stops can keep all nodes alive, or while a node awaits revival.
        """
        places = view.stops.positions[view.within_trip(view.stops.positions)]
        headings = np.zeros(len(places))
        if view.is_directional and len(places):  # then each beam is a stop of its own
            rows, headings = beams_from(view, places)
            places = places[rows]
        if not len(places):
            return []
        gains, mine = view.gains(places, headings), self._mine[view.charger]
        nodes = np.flatnonzero(mine & view.chargeable & (gains.sum(axis=1) > 0))
        if not len(nodes) or not view.alive[nodes].all():
            return []
        chargers = int((self._mine == mine).all(axis=1).sum())
        stretch = refill_stretch(view, view.travel.lengths(view.depot, places), gains)
        usable = view.energy[nodes] - view.floor
        plan = longest_life(csr_array(gains[nodes] / stretch), view.drain[nodes], usable, chargers)
        if plan.lifetime == math.inf:
            return []

        used = np.flatnonzero(plan.shares > 0)
        places, shares, watts = places[used], plan.shares[used], gains[nodes][:, used].toarray()
        life = view.time_to_live[nodes]
        driving = len(used) * self._typical_drive / chargers
        length = max(ROUND_SHARE * float(life.min()), driving, self._shortest)
        seconds = length * shares / stretch[used]
        served = (watts * plan.prices[:, None]).argmax(axis=0)

        # A stop is as pressing as the node that it is for, and as those that get most of their charge there.
        given = watts * seconds
        need, fed = life[served], given.any(axis=1)
        np.minimum.at(need, given[fed].argmax(axis=1), life[fed])

        stays = []
        for stop in self._order(view, places, seconds, need / length).tolist():
            row, parts = served.item(stop), max(math.ceil(shares[stop] - _ROUNDING), 1)  # one for a charger
            place, heading = place_of(places, stop), headings.item(used[stop])
            stay = _Stay(place, seconds.item(stop) / parts, nodes.item(row), watts[row, stop], heading)
            stays += [stay] * parts
        return stays

    def _order(self, view: View, places: Floats, seconds: Floats, rounds_to_live: Floats) -> Indices:
        """The order of a round's stops.

        The pressing ones come first, by need. Then comes a short path through those that are worth a drive.
        """
        by_need = np.argsort(rounds_to_live, kind="stable")
        is_pressing = rounds_to_live[by_need] < PRESSING_ROUNDS
        first = by_need[is_pressing]
        others = by_need[~is_pressing & (seconds[by_need] > self._typical_drive)]
        if len(others) > 1:
            start = places[first[-1]] if len(first) else view.position
            path = short_path(view.travel, np.vstack([start, places[others]]), places[by_need[0]])
            others = others[path[1:] - 1]
        return np.concatenate([first, others])
