"""Q-charging, after the code in lavanquan/WRSN_Simulation. docs/strategies.md gives our exact rule."""

from collections.abc import Iterator
from typing import Annotated, Self

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from wrsn.common.arrays import NEGLIGIBLE, Floats, Indices, seconds_to_use
from wrsn.common.model import Conflict, KeysInResults
from wrsn.common.quantities import Share, Tunable
from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action, Until
from wrsn.strategies.levels import level_by
from wrsn.strategies.scheduler import PlacementClass, RequestKeys, Scheduler, idle, place_of
from wrsn.strategies.schedulers.itinerary import Itinerary, Visit
from wrsn.strategies.stops import shortest_stay
from wrsn.strategies.view import View

LEARNING_RATE, DISCOUNT = 0.5, 0.5
# A node within this share of its capacity of the safe level is on it, and the rest is rounding.
_ROUNDING = 1e-9
# Stops are judged in blocks of about this many pairs of a stop and a target or node, to bound the memory.
_BLOCK = 1_000_000
_NEWS = Until(request=True, handover=True, death=True)


class QCharging(Scheduler):
    """The Q-learning scheduler.

    The table has a row for each stop and one for the depot, and the chargers of a kind share it.

    By default there is a stop at every node. So nothing here has an entry for every stop and node, and the
    table holds only the rows that have been updated.
    """

    name = "q-charging"
    sentence = "park at {stops} and choose among them by Q-charging whenever nodes ask"
    fixed_drains = True
    stops = "needed"
    supports_mixed_fleet = supports_beams = True

    class Keys(RequestKeys):
        safety_margin: Annotated[Share, Tunable(0.02, 0.8)] = Field(
            default=0.3,
            title="Safe level above the threshold",
            description="The safe level of `q-charging` is this share of the capacity above `threshold`.",
        )
        safe_level: str | None = Field(
            default=None,
            description="This function of a plug-in gives each node's safe level, in place of"
            " `safety_margin`.",
        )

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        asks_at = view.thresholds / view.capacity if keys.ask_level else keys.threshold
        self._safe = view.capacity * np.minimum(asks_at + keys.safety_margin, 1.0)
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
        if code := self.own_levels.get("safe_level"):
            self._safe = level_by("safe_level", code, view)
        asking, power = np.array(list(view.requests)), self._power(view)
        free = self._within_trip.copy()
        free[[stop for stop in self._taken.values() if stop < len(free)]] = False
        to_asking = power[:, asking]
        if not to_asking.sum(axis=1)[free].any():
            return idle(view, _NEWS)

        places = view.stops.positions
        drives = view.travel.lengths(view.position, places) / view.speed
        # Without a minimum, a node at the safe level keeps the charger darting between two stops.
        stays = np.maximum(self._stays(view, drives, power), self._shortest)
        rewards = self._rewards(view, asking, to_asking, drives, stays)

        here = self._last_stop.get(view.charger, len(places))
        future = np.zeros(len(places) + 1)
        future[list(self.table)] = [row.max() for row in self.table.values()]
        values = self.table.setdefault(here, np.zeros(len(places)))
        values += LEARNING_RATE * (rewards + DISCOUNT * future[:-1] - values)
        others = free & (np.arange(len(places)) != here)
        stop = int(np.where(others if others.any() else free, values, -np.inf).argmax())

        self._last_stop[view.charger] = self._taken[view.charger] = stop
        # Naming a node claims it, so that those who wait hear when the stop is free again.
        watts = power[[stop]].toarray().ravel()
        reached = np.flatnonzero(watts) if view.serves_one else asking[watts[asking] > 0]
        node = int(reached[watts[reached].argmax()]) if len(reached) else None
        return itinerary.begin(view, Visit(node, place=place_of(places, stop), seconds=stays.item(stop)))

    def _prepare(self, view: View) -> None:
        """Starts the table from zeros whenever the stops are placed again, since they are then new states."""
        places = view.stops.positions
        if places is not self._places:
            if self._places is not None:  # another kind may have taken one of the first stops
                self._taken.clear()
            self._places, self._within_trip = places, view.within_trip(places)
            self._gains = view.gains(places).T.tocoo()
            self.table: dict[int, Floats] = {}
            self._last_stop.clear()
        if self._next_hop is None or not np.array_equal(self._next_hop, view.next_hop):
            self._next_hop, self._paths = view.next_hop.copy(), target_paths(view)

    def _power(self, view: View) -> csr_array:
        """The (stops, nodes) watts received. A charger that serves one node takes the emptiest in range."""
        gains = self._gains
        pairs = np.flatnonzero(view.chargeable[gains.col] & (gains.data > 0))
        if view.serves_one:
            charge = (view.energy - view.floor) / (view.capacity - view.floor)
            pairs = pairs[_least_of_each(gains.row[pairs], charge[gains.col[pairs]])]
        return csr_array((gains.data[pairs], (gains.row[pairs], gains.col[pairs])), shape=gains.shape)

    def _stays(self, view: View, drives: Floats, power: csr_array) -> Floats:
        """At each stop, the first crossing of the safe level that leaves the fewest below it, or else 0."""
        stops, nodes, watts = self._pairs_that_matter(view, drives, power)
        missing = self._safe[nodes] - view.energy[nodes] + drives[stops] * view.drain[nodes]
        gain = watts - view.drain[nodes]
        is_off_level = np.abs(missing) > _ROUNDING * view.capacity[nodes]
        crosses = is_off_level & (np.abs(gain) > NEGLIGIBLE) & ((missing > 0) == (gain > 0))
        stops, times, falls = stops[crosses], missing[crosses] / gain[crosses], gain[crosses] < 0
        order = np.lexsort([times, stops])
        stops, times, falls = stops[order], times[order], falls[order]
        # At its own crossing, a falling node is on the level and not yet below it. The sums run on from
        # stop to stop, which adds the same to all the counts of one stop.
        more_below = falls.cumsum() - falls - (~falls).cumsum()
        best = _least_of_each(stops, more_below)
        stays = np.zeros(len(drives))
        stays[stops[best]] = times[best]
        return stays

    def _pairs_that_matter(
        self, view: View, drives: Floats, power: csr_array
    ) -> tuple[Indices, Indices, Floats]:
        """The stop, node and watts of each pair whose crossing of the safe level can decide a stay.

        A stop that reaches k nodes lifts at most k, so the best stay ends before k + 1 others have fallen.
        Those are among the next 2k + 1 nodes that would fall if none were charged.
        """
        count, reached = len(view.alive), power.tocoo()
        falls_at = seconds_to_use(view.energy - self._safe - _ROUNDING * view.capacity, view.drain)
        by_fall = np.argsort(falls_at, kind="stable")
        ahead = np.arange(min(2 * np.diff(power.indptr).max() + 1, count))
        ranks = np.minimum(falls_at[by_fall].searchsorted(drives, side="right")[:, None] + ahead, count - 1)
        # A pair is numbered as its place in a (stops, nodes) table.
        charged = reached.row.astype(np.intp) * count + reached.col
        pairs = np.union1d(charged, np.arange(len(drives))[:, None] * count + by_fall[ranks])
        watts = np.zeros(len(pairs))
        watts[pairs.searchsorted(charged)] = reached.data
        return pairs // count, pairs % count, watts

    def _rewards(
        self, view: View, asking: Indices, power: csr_array, drives: Floats, stays: Floats
    ) -> Floats:
        """The reward of each stop. `power` is (stops, requesters), in watts."""
        # A node that awaits revival drains nothing, and has no usable energy.
        usable, drain = view.energy[asking] - view.floor, view.drain[asking]
        need = np.divide(drain, usable, out=np.zeros(len(asking)), where=usable > 0)
        through = self._paths[:, asking]
        monitored, size = np.empty(len(stays)), max(_BLOCK // max(through.shape), 1)
        for start in range(0, len(stays), size):
            block = slice(start, start + size)
            on_arrival = usable - drives[block, None] * drain
            afterward = on_arrival + (power[block].toarray() - drain) * stays[block, None]
            cut_off = (through @ (afterward <= 0).T) > 0
            monitored[block] = (view.covered[:, None] & ~cut_off).mean(axis=0)
        received = power.sum(axis=1)
        weighted = np.divide(power @ through.mean(axis=0), received, out=0 * received, where=received > 0)
        terms = (power @ need, monitored, weighted)
        return np.asarray(sum(term / (term.sum() or 1.0) for term in terms))

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text, level = super().describe(keys, placement), keys.value("safe_level")
        return f"{text}, with the safe level that the function {level} gives" if level else text

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        return keys.threshold_conflicts(scenario)


def _least_of_each(groups: Indices, values: Floats | Indices) -> Indices:
    """The position of the least value in each group, and of the first among equals."""
    order = np.lexsort([values, groups])
    return order[np.unique(groups[order], return_index=True)[1]]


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
