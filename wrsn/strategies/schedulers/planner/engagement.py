"""What a charger has set out to do, and so where and when its next plan starts."""

import math
from typing import NamedTuple

from wrsn.arrays import Point
from wrsn.strategies.schedulers.errands import draw_of, place_of
from wrsn.strategies.view import View


class Engagement(NamedTuple):
    place: Point
    ends: float
    energy: float  # on board by then
    node: int | None = None
    stay: float = 0.0  # seconds of charging it


def resting(view: View, seconds: float = 0.0) -> Engagement:
    return Engagement(view.position, view.now + seconds, view.charger_energy)


def charging(view: View, node: int, stay: float) -> Engagement:
    place = place_of(view.positions, node)
    arrival, energy = _on_arrival(view, place)
    return Engagement(place, arrival + stay, energy - stay * draw_of(view), node, stay)


def refilling(view: View, share: float) -> Engagement:
    """`share` of what is missing, if the refill goes at a rate."""
    arrival, energy = _on_arrival(view, view.depot)
    if view.refill_power == math.inf or view.refill_time is not None:
        return Engagement(view.depot, arrival + (view.refill_time or 0.0), view.charger_capacity)
    joules = share * (view.charger_capacity - energy)
    return Engagement(view.depot, arrival + joules / view.refill_power, energy + joules)


def _on_arrival(view: View, place: Point) -> tuple[float, float]:
    meters = view.travel.length(view.position, place)
    return view.now + meters / view.speed, view.charger_energy - meters * view.move_cost
