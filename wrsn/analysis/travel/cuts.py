"""What every schedule must do for a set of places, as linear inequalities. docs/bounds.md proves each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wrsn.analysis.travel.workload import DEPOT, Places, rounded_up
from wrsn.common.arrays import Floats, Indices, Mask

# Rounding up by nearly a whole visit would give a row too steep for the solver.
_LEAST_FRACTION = 0.01


class Sets(NamedTuple):
    """What the cuts need to know about some sets of places, in arrays of one shape."""

    has_depot: Mask
    work: Floats  # seconds, over its places
    hungriest: Indices  # a place in it
    way_home: Floats  # seconds from the depot to its nearest place


class Cut(NamedTuple):
    """An inequality for each set: the weights of four sums over it, which must come to `least` or more."""

    crossing: Floats  # legs with one end in the set
    inside: Floats  # seconds of the legs with both
    lingering: Floats  # seconds at its places, beyond their work
    ends: Floats  # chargers whose last stay is in it
    least: Floats


def sets_of(places: Places, members: Mask) -> Sets:
    """Describes the sets of places that the (sets, places) mask `members` gives."""
    hungriest = np.where(members, places.hunger, -1).argmax(axis=1)
    way_home = np.where(members, places.drives[DEPOT], np.inf).min(axis=1)
    return Sets(members[:, DEPOT], members @ places.work, hungriest, way_home)


def revisits(places: Places, sets: Sets) -> Cut:
    """The cut on how often chargers return to a set: its hungriest node lasts at most one battery alone."""
    absences, pace = _absences(places, sets)
    return _on_visits(places, sets, pace, pace, absences)


def whole_revisits(places: Places, sets: Sets) -> Cut:
    """As `revisits`, but visits come in whole numbers. The last can be saved only by staying longer."""
    absences, pace = _absences(places, sets)
    whole = rounded_up(absences)
    steeper = pace / np.maximum(absences - (whole - 1), _LEAST_FRACTION)
    least = np.where(absences - (whole - 1) < _LEAST_FRACTION, whole - 1, whole)
    return _on_visits(places, sets, steeper, steeper, least)


def loads(places: Places, sets: Sets) -> Cut:
    """The cut on a set's energy: a visit brings at most one charger's battery, less the driving there."""
    chargers = places.chargers
    per_second = ~sets.has_depot / chargers.charging_in_a_trip(sets.way_home)
    driving = per_second * chargers.driving_draw / chargers.charging_draw
    return _on_visits(places, sets, -driving, np.zeros_like(driving), sets.work * per_second)


def whole_loads(places: Places, sets: Sets) -> Cut:
    """As `loads`, but visits come in whole numbers, and there is at least one."""
    trips = np.maximum(rounded_up(sets.work / places.chargers.charging_in_a_trip(sets.way_home)), 1)
    none = np.zeros_like(trips)
    return _on_visits(places, sets, none, none, np.where(sets.has_depot, 0.0, trips))


def arrivals(places: Places, sets: Sets) -> Cut:
    """The cut on where chargers end: to end across the set's border from the depot, one must cross it."""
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


# In visits. A cut that is broken by less is not worth a row.
_BROKEN = 0.01


class Solution(NamedTuple):
    legs: Floats  # (places, places), symmetric: how often each is driven, either way
    lingering: Floats  # seconds at each place
    ends: Floats  # chargers whose last stay is at each


class Cuts(NamedTuple):
    members: Mask  # (cuts, places)
    family: Indices

    def joined(self, other: "Cuts") -> "Cuts":
        """These cuts and the others together, each cut once."""
        both = np.vstack([np.column_stack(cuts) for cuts in (self, other)]).astype(np.uint8)
        once = sorted({row.tobytes(): index for index, row in enumerate(both)}.values())
        return Cuts(both[once, :-1].astype(bool), both[once, -1].astype(np.intp))

    def only(self, kept: Mask) -> "Cuts":
        return Cuts(self.members[kept], self.family[kept])


def broken_cuts(places: Places, solution: Solution, shun_hungrier: bool) -> Cuts:
    """The cuts that a solution breaks.

    A set is grown from each place, and taken where it breaks one the most.
    """
    order, crossing, inside = _grow(places, solution, shun_hungrier)
    lingering, ends = solution.lingering[order].cumsum(axis=1), solution.ends[order].cumsum(axis=1)
    by_hunger = np.argsort(places.hunger)
    sets = Sets(
        has_depot=np.logical_or.accumulate(order == DEPOT, axis=1),
        work=places.work[order].cumsum(axis=1),
        hungriest=by_hunger[np.maximum.accumulate(np.argsort(by_hunger)[order], axis=1)],
        way_home=np.minimum.accumulate(places.drives[DEPOT][order], axis=1),
    )
    cuts = [family(places, sets) for family in FAMILIES]
    short = np.array(
        [
            cut.least
            - cut.crossing * crossing
            - cut.inside * inside
            - cut.lingering * lingering
            - cut.ends * ends
            for cut in cuts
        ]
    )
    worst = short.max(axis=0)
    stage, seeds = worst.argmax(axis=1), np.arange(len(order))
    found = Cuts(np.argsort(order, axis=1) <= stage[:, None], short[:, seeds, stage].argmax(axis=0))
    return found.only(worst[seeds, stage] > _BROKEN)


def _grow(places: Places, solution: Solution, shun_hungrier: bool) -> tuple[Indices, Floats, Floats]:
    """For each seed and stage: the place that joins, the legs that then cross, and the seconds inside.

    The next to join is the one that adds the fewest crossings, of those that a leg leads to.
    """
    legs, count = solution.legs, len(places.work)
    seconds, degree, seeds = legs * places.drives, legs.sum(axis=1), np.arange(count)
    last = 4 * degree.max() + 1  # more than any two gains differ by
    handicap = np.tile(degree, (count, 1))
    if shun_hungrier:  # so that the set stays about its seed
        handicap += last * ((places.hunger > places.hunger[:, None]) | (seeds == DEPOT))
    order = np.empty((count, count), np.intp)
    crossing, inside = np.empty((count, count)), np.empty((count, count))
    legs_to, seconds_to, joining = np.zeros_like(legs), np.zeros_like(legs), seeds
    for stage in range(count):
        order[:, stage] = joining
        crossing[:, stage] = degree[joining] - 2 * legs_to[seeds, joining]
        inside[:, stage] = seconds_to[seeds, joining]
        legs_to += legs[joining]
        seconds_to += seconds[joining]
        handicap[seeds, joining] = np.inf
        joining = (2 * legs_to - handicap + 2 * last * (legs_to > 0)).argmax(axis=1)
    return order, crossing.cumsum(axis=1), inside.cumsum(axis=1)
