"""What every schedule must do for a set of places, as linear inequalities. docs/bounds.md proves each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wrsn.analysis.travel.places import DEPOT, Places
from wrsn.analysis.travel.workload import rounded_up
from wrsn.arrays import Floats, Indices, Mask

# Rounding up by nearly a whole visit would give a row too steep for the solver.
_LEAST_FRACTION = 0.01


class Sets(NamedTuple):
    """All that the cuts need to know of some sets, in arrays of one shape."""

    has_depot: Mask
    work: Floats  # seconds, over its places
    hungriest: Indices  # a place in it
    way_home: Floats  # seconds from the depot to its nearest place


class Cut(NamedTuple):
    """The weights of four sums over each set, which together come to `least` or more."""

    crossing: Floats  # legs with one end in the set
    inside: Floats  # seconds of the legs with both
    lingering: Floats  # seconds at its places, beyond their work
    ends: Floats  # chargers whose last stay is in it
    least: Floats


def sets_of(places: Places, members: Mask) -> Sets:
    """`members` is (sets, places)."""
    hungriest = np.where(members, places.hunger, -1).argmax(axis=1)
    way_home = np.where(members, places.drives[DEPOT], np.inf).min(axis=1)
    return Sets(members[:, DEPOT], members @ places.work, hungriest, way_home)


def revisits(places: Places, sets: Sets) -> Cut:
    """While no charger is in the set, its hungriest node lasts one battery at most."""
    absences, pace = _absences(places, sets)
    return _on_visits(places, sets, pace, pace, absences)


def whole_revisits(places: Places, sets: Sets) -> Cut:
    """The same, where visits come in whole numbers: the last can be saved only by lingering in its place."""
    absences, pace = _absences(places, sets)
    whole = rounded_up(absences)
    steeper = pace / np.maximum(absences - (whole - 1), _LEAST_FRACTION)
    least = np.where(absences - (whole - 1) < _LEAST_FRACTION, whole - 1, whole)
    return _on_visits(places, sets, steeper, steeper, least)


def loads(places: Places, sets: Sets) -> Cut:
    """A visit brings one charger's battery at most, which also pays for the driving within the set."""
    chargers = places.chargers
    per_second = ~sets.has_depot / chargers.charging_in_a_trip(sets.way_home)
    driving = per_second * chargers.driving_draw / chargers.charging_draw
    return _on_visits(places, sets, -driving, np.zeros_like(driving), sets.work * per_second)


def whole_loads(places: Places, sets: Sets) -> Cut:
    """Those visits come in whole numbers, and there is one at least."""
    trips = np.maximum(rounded_up(sets.work / places.chargers.charging_in_a_trip(sets.way_home)), 1)
    none = np.zeros_like(trips)
    return _on_visits(places, sets, none, none, np.where(sets.has_depot, 0.0, trips))


def arrivals(places: Places, sets: Sets) -> Cut:
    """A charger that ends on the other side of the set's border from the depot has crossed it."""
    none = np.zeros_like(sets.work)
    ends, least = np.where(sets.has_depot, 1.0, -1.0), np.where(sets.has_depot, places.chargers.count, 0.0)
    return Cut(none + 1, none, none, ends, least)


FAMILIES: tuple[Callable[[Places, Sets], Cut], ...] = (revisits, whole_revisits, loads, whole_loads, arrivals)


def _absences(places: Places, sets: Sets) -> tuple[Floats, Floats]:
    """How many full lives of the hungriest node the set is left alone for, and that life's inverse."""
    pace = 1 / places.full_life[sets.hungriest]
    at_first = np.where(sets.has_depot, 0.0, places.first_life[sets.hungriest])
    return (places.until - at_first - sets.work) * pace, pace


def _on_visits(places: Places, sets: Sets, inside: Floats, lingering: Floats, least: Floats) -> Cut:
    """Adds the number of visits: the legs into the set, or if it has the depot, those out of it."""
    ends = np.where(sets.has_depot, -0.5, 0.5)
    starts = np.where(sets.has_depot, places.chargers.count / 2, 0.0)
    return Cut(np.full_like(least, 0.5), inside, lingering, ends, least - starts)
