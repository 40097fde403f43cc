"""What every built-in scheduler does about its charger's own battery."""

import math

from wrsn.arrays import Floats, Point
from wrsn.strategies.actions import Action, Move, Refill, Until, Wait
from wrsn.strategies.view import View

# A drive is not worth it if the charger would arrive with less than this share of what a full one would.
NEXT_TO_NOTHING = 0.02
# An idle charger with less than this share of its battery uses the time for a slow refill.
RUNNING_LOW = 0.5


def place_of(places: Floats, row: int) -> Point:
    return places.item(row, 0), places.item(row, 1)


def draw_of(view: View) -> float:
    """Watts from a charger's battery while it charges one node."""
    return view.hover + (view.charger_power or view.peak_power)


def set_out(view: View, place: Point, node: int | None, until: Until | None = None) -> Action:
    """Drive to `place`, or first to the depot if the charger would arrive with next to nothing."""
    if_full = view.charger_capacity - 2 * view.travel.length(view.depot, place) * view.move_cost
    if if_full >= 0 and view.spare_at(place) < NEXT_TO_NOTHING * if_full:  # no refill helps beyond a trip
        return Refill()
    return Move(place, node, until)


def idle(view: View, until: Until) -> Action:
    """Wait here. But a drone waits on the ground at the depot, and a slow refill is best done while idle."""
    if view.refill_power < math.inf and view.charger_energy < RUNNING_LOW * view.charger_capacity:
        return Refill(until)
    if view.hover and not is_home_and_full(view):
        return Refill(until)
    return Wait(until)


def is_home_and_full(view: View) -> bool:
    return view.position == view.depot and view.charger_energy >= view.charger_capacity
