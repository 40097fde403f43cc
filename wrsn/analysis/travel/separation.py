"""Finds sets whose cuts a solution of the LP breaks. One that is missed only leaves the bound looser."""

from typing import NamedTuple

import numpy as np

from wrsn.analysis.travel.cuts import FAMILIES, Sets
from wrsn.analysis.travel.places import DEPOT, Places
from wrsn.arrays import Floats, Indices, Mask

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
        """Both, each cut once."""
        both = np.vstack([np.column_stack(cuts) for cuts in (self, other)]).astype(np.uint8)
        once = sorted({row.tobytes(): index for index, row in enumerate(both)}.values())
        return Cuts(both[once, :-1].astype(bool), both[once, -1].astype(np.intp))

    def only(self, kept: Mask) -> "Cuts":
        return Cuts(self.members[kept], self.family[kept])


def broken_cuts(places: Places, solution: Solution, shun_hungrier: bool) -> Cuts:
    """Grows a set from each place, and takes the stage at which it breaks a cut the most."""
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
