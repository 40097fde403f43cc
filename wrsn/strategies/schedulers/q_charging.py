"""Q-charging, after the code in lavanquan/WRSN_Simulation. docs/strategies.md gives our exact rule."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from wrsn.arrays import NEGLIGIBLE, Floats, Indices
from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action, Until
from wrsn.strategies.schedulers.base import Scheduler
from wrsn.strategies.schedulers.errands import idle, place_of
from wrsn.strategies.schedulers.following.itinerary import Itinerary
from wrsn.strategies.schedulers.following.steps import Visit
from wrsn.strategies.schedulers.requests import RequestKeys
from wrsn.strategies.stops.keeper import shortest_stay
from wrsn.strategies.view import View
from wrsn.values.model import Conflict
from wrsn.values.quantities import Share

LEARNING_RATE, DISCOUNT = 0.5, 0.5
# A node within this share of its capacity of the safe level is on it, and the rest is rounding.
_ROUNDING = 1e-9
_NEWS = Until(request=True, handover=True, death=True)


class QCharging(Scheduler):
    """The table has a row for each stop and one for the depot, and the chargers of a kind share it."""

    name = "q-charging"
    sentence = "park at {stops} and choose among them by Q-charging whenever nodes ask"
    fixed_drains = True
    stops = "needed"
    drives_unlike = aims_beams = True

    class Keys(RequestKeys):
        safety_margin: Share = Field(default=0.3, title="Safe level above the threshold")

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._safe = view.capacity * min(keys.threshold + keys.safety_margin, 1.0)
        self._shortest = shortest_stay(view.capacity - view.floor, view.peak_power)
        self._itineraries = [Itinerary() for _ in range(view.chargers)]
        self._last_stop: dict[int, int] = {}
        self._taken: dict[int, int] = {}  # charger -> the stop of its present visit
        self._places: Floats | None = None
        self._next_hop: Indices | None = None

    def work_with(self, first: Self) -> None:
        self._taken = first._taken

    def decide(self, view: View) -> Action:
        itinerary = self._itineraries[view.charger]
        # A charger that runs low chooses afresh, which gives longer lifetimes than finishing the stay.
        if view.ended_by == "low_battery":
            itinerary.clear()
        if action := itinerary.resume(view):
            return action
        self._taken.pop(view.charger, None)
        if not view.requests:
            return idle(view, _NEWS)
        self._prepare(view)
        asking, power = np.array(list(view.requests)), self._power(view)
        free = self._within_trip.copy()
        free[[stop for stop in self._taken.values() if stop < len(free)]] = False
        if not power[free][:, asking].any():
            return idle(view, _NEWS)

        places = view.stops.positions
        drives = np.hypot(*(places - view.position).T) / view.speed
        on_arrival = view.energy - drives[:, None] * view.drain
        # Without a minimum, a node at the safe level keeps the charger darting between two stops.
        stays = np.maximum(self._stays(view, on_arrival, power - view.drain), self._shortest)
        afterward = on_arrival[:, asking] + (power - view.drain)[:, asking] * stays[:, None]
        rewards = self._rewards(view, asking, power[:, asking], afterward)

        here = self._last_stop.get(view.charger, len(places))
        future = self.table[: len(places)].max(axis=1)
        self.table[here] += LEARNING_RATE * (rewards + DISCOUNT * future - self.table[here])
        others = free & (np.arange(len(places)) != here)
        stop = int(np.where(others if others.any() else free, self.table[here], -np.inf).argmax())

        self._last_stop[view.charger] = self._taken[view.charger] = stop
        # Naming a node claims it, so that those who wait hear when the stop is free again.
        reached = asking[power[stop, asking] > 0] if not view.serves_one else np.flatnonzero(power[stop])
        node = int(reached[power[stop, reached].argmax()]) if len(reached) else None
        return itinerary.begin(view, Visit(node, place=place_of(places, stop), seconds=stays.item(stop)))

    def _prepare(self, view: View) -> None:
        """Stops that are placed again are new states, so the table starts from zeros."""
        places = view.stops.positions
        if places is not self._places:
            if self._places is not None:  # another kind may have taken one of the first stops
                self._taken.clear()
            self._places, self._within_trip = places, view.within_trip(places)
            self._gains = view.gains(places).toarray().T
            self.table = np.zeros((len(places) + 1, len(places)))
            self._last_stop.clear()
        if self._next_hop is None or not np.array_equal(self._next_hop, view.next_hop):
            self._next_hop, self._paths = view.next_hop.copy(), target_paths(view)

    def _power(self, view: View) -> Floats:
        """(stops, nodes) watts. A charger that serves one node takes the emptiest in range."""
        power: Floats = self._gains * view.chargeable
        if view.serves_one:
            charge = (view.energy - view.floor) / (view.capacity - view.floor)
            emptiest = np.where(power > 0, charge, np.inf).argmin(axis=1)
            power *= np.arange(power.shape[1]) == emptiest[:, None]
        return power

    def _stays(self, view: View, on_arrival: Floats, gain: Floats) -> Floats:
        """At each stop, the first crossing of the safe level that leaves the fewest below it, or else 0."""
        missing = self._safe - on_arrival
        missing[np.abs(missing) <= _ROUNDING * view.capacity] = 0
        rising, falling = (missing > 0) & (gain > NEGLIGIBLE), (missing < 0) & (gain < -NEGLIGIBLE)
        times = np.divide(missing, gain, out=np.full_like(gain, math.inf), where=rising | falling)
        order = np.argsort(times, axis=1, kind="stable")
        times, rising, falling = (np.take_along_axis(one, order, axis=1) for one in (times, rising, falling))
        # At its own crossing, a falling node is on the level and not yet below it.
        more_below = falling.cumsum(axis=1) - falling - rising.cumsum(axis=1)
        best = np.where(rising | falling, more_below, np.inf).argmin(axis=1)
        stays = times[np.arange(len(times)), best]
        return np.where(stays < math.inf, stays, 0.0)

    def _rewards(self, view: View, asking: Indices, power: Floats, afterward: Floats) -> Floats:
        """`power` and the energy `afterward` are (stops, requesters)."""
        # A node that awaits revival drains nothing, and has no usable energy.
        usable = view.energy[asking] - view.floor
        need = np.divide(view.drain[asking], usable, out=np.zeros(len(asking)), where=usable > 0)
        through = self._paths[:, asking]
        cut_off = (through @ (afterward <= view.floor).T) > 0
        monitored = (view.covered[:, None] & ~cut_off).mean(axis=0)
        received = power.sum(axis=1)
        weighted = np.divide(power @ through.mean(axis=0), received, out=0 * received, where=received > 0)
        terms = (power @ need, monitored, weighted)
        return np.asarray(sum(term / (term.sum() or 1.0) for term in terms))

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        return keys.threshold_conflicts(scenario)


def target_paths(view: View) -> csr_array:
    """(targets, nodes): 1 along each target's path, which starts at its first sensor with a route."""
    next_hop, count = view.next_hop, len(view.alive)
    targets, sensors = view.coverage.nonzero()
    routed = next_hop[sensors] >= 0
    targets, firsts = np.unique(targets[routed], return_index=True)
    nodes = sensors[routed][firsts]
    rows, columns = [targets], [nodes]
    while len(nodes):
        relayed = next_hop[nodes] < count
        targets, nodes = targets[relayed], next_hop[nodes[relayed]]
        rows.append(targets)
        columns.append(nodes)
    pairs = np.concatenate(rows), np.concatenate(columns)
    return csr_array((np.ones(len(pairs[0])), pairs), shape=(len(view.targets), count))
