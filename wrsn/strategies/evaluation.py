"""`view.evaluate`: what a batch of plans would bring, worked out for all of them at once.

It follows the rules of the engine and of `Itinerary`, and the tests hold it to them.
"""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wrsn.common.arrays import Floats, Indices, Mask
from wrsn.errors import RunError
from wrsn.models.beams import in_sector
from wrsn.models.vehicle import CRUMB, LEAST_SECONDS, NEXT_TO_NOTHING

if TYPE_CHECKING:
    from wrsn.strategies.view import View

_TINY = 1e-200  # in place of 0 in a division. So every node has a time of death
_DEAD = -1.0  # in place of a node's reserve


class Outcomes(NamedTuple):
    """What would happen under each plan. Times are seconds since the start of the run.

    Attributes:
        arrival_s: (plans, steps), when the charger begins each step's stay, or NaN if it never does.
        energy: (plans, n), the joules in each battery at the plan's end.
        end_s: (plans,), when the plan ends.
        dead: (plans,), how many nodes are dead then, with those that are dead now.
        travel_m: (plans,), the meters driven, with those to the depot.
    """

    arrival_s: Floats
    energy: Floats
    end_s: Floats
    dead: Indices
    travel_m: Floats


def evaluate(view: "View", orders: ArrayLike, stays: ArrayLike, headings: ArrayLike | None) -> Outcomes:
    nodes, seconds, angles = _checked(view, orders, stays, headings)
    plans = _Plans(view, nodes, seconds, angles)
    while plans.go_on():
        pass
    return plans.outcomes()


def _checked(
    view: "View", orders: ArrayLike, stays: ArrayLike, headings: ArrayLike | None
) -> tuple[Indices, Floats, Floats]:
    def refusal(cause: str, remedy: str) -> RunError:
        return RunError(f"cannot evaluate these plans: {cause}. {remedy}")

    if not view.speed:
        raise refusal("this charger stands", "Evaluate plans only where view.speed is above 0.")
    if view.is_directional and headings is None:
        raise refusal("the charger has a beam", "Give `headings` too, and the same ones to each Visit.")
    try:
        nodes = np.asarray(orders)
        seconds, angles = (
            np.broadcast_to(np.asarray(given, dtype=float), nodes.shape)
            for given in (stays, 0 if headings is None else headings)
        )
    except ValueError:
        raise refusal(
            "their shapes differ", "Give (plans, steps) arrays, and fill short plans with -1."
        ) from None
    count = len(view.alive)
    if nodes.ndim != 2 or (
        nodes.size and (nodes.dtype.kind not in "iu" or nodes.min() < -1 or nodes.max() >= count)
    ):
        raise refusal(
            "these are not orders", f"Give a (plans, steps) array of whole numbers from -1 to {count - 1}."
        )
    if not (np.isfinite(seconds + angles) & (seconds >= 0)).all():
        raise refusal("a stay or a heading is not valid", "Give finite numbers, and stays of 0 s or more.")
    nodes = nodes.astype(np.intp)
    if len(far := nodes[np.append(view.alive & ~view.within_trip(view.positions), False)[nodes]]):
        raise refusal(f"a full charger cannot get to node {far[0]} and back", "See view.within_trip.")
    return nodes, seconds, angles


class _Plans:
    """All plans, each at its own time. Time counts from now, and node n is a dead one that stands for none.

    A node's *reserve* is the usable energy that it would need now in order to run as it does under the plan.
    So at time t it has `reserve - drain * t`, and only charging changes a reserve.
    """

    def __init__(self, view: "View", nodes: Indices, stays: Floats, headings: Floats) -> None:
        (plans, steps), count = nodes.shape, len(view.alive)
        self._view, self._steps = view, steps
        # Each plan ends in a step for no node, at which it stays when it is over.
        self._nodes, self._stays, self._headings = (
            np.column_stack([values, np.full(plans, last)]).ravel()
            for values, last in ((nodes % (count + 1), count), (stays, 0.0), (headings, 0.0))
        )
        self._step = np.arange(plans) * (steps + 1)
        self._last = self._step + steps
        self._arrivals = np.full(len(self._nodes), np.inf)

        self._places = np.vstack([view.positions, view.depot])
        self._drain = np.append(np.maximum(view.drain, _TINY), 1)
        self._room = np.append(view.capacity - view.floor, 0)
        self._reserves = np.tile(
            np.append(np.where(view.alive, view.energy - view.floor, _DEAD), _DEAD), plans
        )
        self._first_node = np.arange(plans) * (count + 1)
        self._is_shared = view.charging_range > 0 and not view.serves_one
        if self._is_shared:
            self._neighbors, self._watts = _in_range(view, np.unique(self._nodes))

        self._way_home = view.travel.lengths(view.depot, self._places) * view.move_cost
        self._is_limited = view.charger_capacity < math.inf
        self._worth_a_drive = np.zeros(count + 1)
        if self._is_limited and view.refill_power:
            self._worth_a_drive = NEXT_TO_NOTHING * (view.charger_capacity - 2 * self._way_home)
        self._time, self._driven = np.zeros(plans), np.zeros(plans)
        self._here = np.tile(view.position, (plans, 1))
        self._battery = np.full(plans, view.charger_energy)

    def go_on(self) -> bool:
        """Takes each plan through one drive and one unbroken stay, and says whether any has more to do."""
        view, step = self._view, self._step
        node = self._nodes[step]
        own, drain, place = self._first_node + node, self._drain[node], self._places.take(node, axis=0)
        dies = self._reserves[own] / drain
        meters = view.travel.between(self._here, place)
        if self._is_limited:
            spare = self._battery - meters * view.move_cost - self._way_home[node]
            is_low = spare < np.where(meters, self._worth_a_drive[node], CRUMB * view.charger_capacity)
            if len(low := (is_low & (dies > self._time)).nonzero()[0]):
                self._refill(low)
                meters[low] = view.travel.between(self._here[low], place[low])
                if not view.refill_power:  # these plans end at the depot
                    dies[low], step[low] = -math.inf, self._last[low]

        arrives = self._drive(place, meters, dies)
        self._arrivals[step] = np.minimum(self._arrivals[step], np.where(arrives, self._time, np.inf))
        wanted = self._stays[step] * arrives
        charge = self._charge_all_in_range if self._is_shared else self._charge_one
        self._stays[step] = left = wanted - charge(node, own, wanted)
        self._step = np.minimum(step + ((left < LEAST_SECONDS) | (self._reserves[own] < 0)), self._last)
        return bool((self._step < self._last).any())

    def _refill(self, plans: Indices) -> None:
        view = self._view
        meters = view.travel.lengths(view.depot, self._here[plans])
        missing = view.charger_capacity - self._battery[plans] + meters * view.move_cost
        seconds = (view.refill_time or missing / view.refill_power) if view.refill_power else 0
        self._time[plans] += meters / view.speed + seconds
        self._driven[plans] += meters
        self._here[plans], self._battery[plans] = view.depot, view.charger_capacity

    def _drive(self, place: Floats, meters: Floats, dies: Floats) -> Mask:
        """Drives until the charger arrives or its node dies, and says where it has arrived."""
        view = self._view
        most = np.maximum(dies - self._time, 0) * view.speed
        arrives = meters < most
        if not arrives.all():
            share = np.minimum(most, meters) / np.maximum(meters, _TINY)
            place = np.where(arrives[:, None], place, view.travel.along(self._here, place, share))
            meters = np.minimum(meters, most)
        self._here = place
        self._time += meters / view.speed
        self._driven += meters
        self._battery -= meters * view.move_cost
        return arrives

    def _stay(self, node: Indices, seconds: Floats, draw: Floats | float) -> Floats:
        """Lets so many seconds pass, or as many as the charger's battery allows, and gives those."""
        if self._is_limited:
            spare = np.maximum(self._battery - self._way_home[node], 0)
            seconds = np.minimum(seconds, spare / draw)
            self._battery -= seconds * draw
        self._time += seconds
        return seconds

    def _charge_one(self, node: Indices, own: Indices, wanted: Floats) -> Floats:
        view, drain, reserve = self._view, self._drain[node], self._reserves[own]
        watts = view.peak_power
        lasts = np.maximum(reserve - drain * self._time, 0) / np.maximum(drain - watts, _TINY)
        seconds = self._stay(node, np.minimum(wanted, lasts), view.hover + (view.charger_power or watts))
        reserve = np.minimum(reserve + watts * seconds, self._room[node] + drain * self._time)
        self._reserves[own] = np.where(seconds < lasts, reserve, _DEAD)
        return seconds

    def _charge_all_in_range(self, node: Indices, own: Indices, wanted: Floats) -> Floats:
        """The stay breaks off at a death in range, since that can change what the others get."""
        view, neighbors = self._view, self._neighbors[node]
        rows, drain = self._first_node[:, None] + neighbors, self._drain[neighbors]
        reserve = self._reserves[rows]
        usable = reserve - drain * self._time[:, None]
        watts = self._watts[node] * (usable > 0)
        if view.is_directional:
            dx, dy = (self._places[neighbors] - self._places[node, None]).transpose(2, 0, 1)
            watts *= in_sector(dx, dy, self._headings[self._step, None], view.beam_angle)
        draw = watts.sum(axis=1)
        if power := view.charger_power:
            watts *= (power / np.maximum(draw, power))[:, None]
        lasts = np.where(watts > 0, usable / np.maximum(drain - watts, _TINY), np.inf)
        draw = view.hover + (power or np.maximum(draw, _TINY))
        seconds = self._stay(node, np.minimum(wanted, lasts.min(axis=1)), draw)
        full = self._room[neighbors] + drain * self._time[:, None]
        reserve = np.minimum(reserve + watts * seconds[:, None], full)
        self._reserves[rows] = np.where(seconds[:, None] < lasts, reserve, _DEAD)
        return seconds

    def outcomes(self) -> Outcomes:
        view, plans = self._view, len(self._time)
        reserves = self._reserves.reshape(plans, len(self._drain))[:, :-1]
        usable = np.maximum(reserves - view.drain * self._time[:, None], 0)
        arrivals = self._arrivals.reshape(plans, self._steps + 1)[:, :-1]
        dead = (usable <= CRUMB * view.capacity).sum(axis=1)
        arrivals = np.where(arrivals < np.inf, view.now + arrivals, np.nan)
        return Outcomes(arrivals, view.floor + usable, view.now + self._time, dead, self._driven)


def _in_range(view: "View", nodes: Indices) -> tuple[Indices, Floats]:
    """Gives the nodes in range of a stay at each of these nodes, and their watts. Rows are padded with n."""
    count = len(view.alive)
    nodes = nodes[nodes < count]
    pairs = view._transfer.gains(view.positions, view.positions[nodes]).T.tocsr()
    sizes = np.diff(pairs.indptr)
    shape = count + 1, sizes.max(initial=1)
    neighbors, watts = np.full(shape, count), np.zeros(shape)
    cells = np.repeat(nodes, sizes), np.arange(pairs.nnz) - np.repeat(pairs.indptr[:-1], sizes)
    neighbors[cells], watts[cells] = pairs.indices, pairs.data
    return neighbors, watts
