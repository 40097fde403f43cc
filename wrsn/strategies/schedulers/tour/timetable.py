"""How long a charger stays at each stop of one tour."""

import math
from typing import NamedTuple

import numpy as np

from wrsn.arrays import Floats, Indices, Mask, Point, seconds_to_use
from wrsn.strategies.schedulers.errands import NEXT_TO_NOTHING, place_of
from wrsn.strategies.stops.keeper import LEAST_DOSE
from wrsn.strategies.view import View

# The spare time is handed out in this many parts. More would follow need more closely, and take longer.
PARTS = 12


class Call(NamedTuple):
    """A stop of a tour. The charger stays for the upload and `extra` seconds, but not past `leave_by`."""

    stop: int
    place: Point
    extra: float
    leave_by: float


class _Backlog(NamedTuple):
    """Seconds of upload at each stop: those that wait now, those that a second adds, and the most."""

    now: Floats
    growth: Floats
    most: Floats

    def at(self, call: int, seconds_from_now: float) -> float:
        return min(self.now.item(call) + self.growth.item(call) * seconds_from_now, self.most.item(call))


def timetable(
    view: View, stops: Floats, order: Indices, gains: Floats, mine: Mask, home: Point, deadline: float
) -> list[Call]:
    """Calls at `stops[order]`, and then `home` by the deadline. `gains` is (nodes, calls), in watts."""
    if not len(order):
        return []
    places = stops[order]
    meters = view.travel.legs(np.vstack([view.position, places, home]))
    drives: list[float] = (meters / view.speed).tolist()
    backlog = _backlog(view, len(stops), order)

    # Backward from the deadline: the latest at which it can leave each stop, if it then only uploads.
    latest = deadline - view.now - drives[-1]
    leave_by: list[float] = []
    for call in reversed(range(len(order))):
        leave_by.insert(0, view.now + latest)
        still_filling = (latest - backlog.now.item(call)) / (1 + backlog.growth.item(call))
        latest = max(still_filling, latest - backlog.most.item(call)) - drives[call]

    # Forward from now, with no stay but the uploads.
    elapsed, uploads = 0.0, np.zeros(len(order))
    for call in range(len(order)):
        elapsed += drives[call]
        uploads[call] = backlog.at(call, elapsed)
        elapsed += uploads.item(call)
    spare = leave_by[-1] - view.now - elapsed

    draws = view.hover + (view.charger_power or gains.sum(axis=0)) * np.ones(len(order))
    driven = float(meters.sum()) + view.travel.length(home, view.depot)
    joules = view.charger_energy - driven * view.move_cost - float(draws @ uploads)
    if view.charger_capacity < math.inf:  # with less, it would turn back to refill
        joules -= NEXT_TO_NOTHING * view.charger_capacity
    drain = view.collection.mean_drain if view.collection else view.drain
    energy = view.energy if view.serves_one else view.energy + gains @ uploads
    extra = _share_out(view, spare, joules, draws, gains * mine[:, None], energy, drain)
    return [
        Call(stop, place_of(stops, stop), extra.item(call), leave_by[call])
        for call, stop in enumerate(order.tolist())
    ]


def _backlog(view: View, stops: int, order: Indices) -> _Backlog:
    collection = view.collection
    if collection is None:
        return _Backlog(*np.zeros((3, len(order))))
    sending = collection.stop_of >= 0
    now, growth, most = (
        np.bincount(collection.stop_of[sending], bits[sending], stops)[order] / collection.upload_rate
        for bits in (collection.held, collection.rates, collection.room)
    )
    return _Backlog(now, growth, most)


def _share_out(
    view: View, seconds: float, joules: float, draws: Floats, gains: Floats, energy: Floats, drain: Floats
) -> Floats:
    """Each part of the spare time goes to the best stop of the node that then has the least time to live.

    A part ends early if that node is full, and nodes that are nearly full are passed over. Time that no node
    has room for, or that the charger has no `joules` for, is left over.
    """
    extra, part = np.zeros(len(draws)), seconds / PARTS
    if part <= 0:
        return extra
    best, power = gains.argmax(axis=1), gains.max(axis=1)
    usable = view.capacity - view.floor
    roomy = view.capacity - np.minimum(power * part, LEAST_DOSE * usable)
    servable = (power > 0) & view.chargeable
    awaits_revival = view.chargeable & ~view.alive
    while seconds > 0 and joules > 0:
        lives = np.where(awaits_revival, 0.0, seconds_to_use(energy - view.floor, drain))
        lives[~servable | (energy >= roomy)] = math.inf
        node = int(lives.argmin())
        if lives[node] == math.inf:
            break
        call = best.item(node)
        stay = min(part, (view.capacity.item(node) - energy.item(node)) / power.item(node))
        affordable = joules / draws.item(call)
        stay = min(stay, seconds, affordable)
        extra[call] += stay
        if stay >= affordable:
            break
        seconds, joules = seconds - stay, joules - stay * draws.item(call)
        watts = gains[:, call]
        if view.serves_one:
            watts = np.where(np.arange(len(watts)) == node, watts, 0.0)
        energy = np.minimum(energy + watts * stay, view.capacity)
    return extra
