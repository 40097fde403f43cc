"""The LP over how often each leg is driven, and the limit that any prices on its rows prove."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wrsn.analysis.travel.cuts import (
    FAMILIES,
    Cut,
    Cuts,
    Solution,
    broken_cuts,
    sets_of,
    whole_loads,
    whole_revisits,
)
from wrsn.analysis.travel.workload import DEPOT, Places, Workload, places_of
from wrsn.common.arrays import Floats, Mask

# A leg is worth adding if the prices value it this share above its seconds. Less is the solver's rounding.
_UNDERPRICED = 1e-6


class Solved(NamedTuple):
    solution: Solution
    seconds: float  # of driving and lingering, over the legs that were offered
    proven: float  # seconds that no schedule can do with less than, over any legs
    binding: Mask  # of the cuts
    wanted: Mask  # (places, places): legs that would lower `seconds`


def solve(places: Places, cuts: Cuts, offered: Mask) -> Solved | None:
    """The least driving and lingering that meets the cuts, or None if the solver gives up.

    The variables are the count of each offered leg, then the lingering and the ends at each place.
    """
    from scipy.optimize import linprog

    count, members, rows = len(places.work), cuts.members, _rows(places, cuts)
    one, other = np.nonzero(np.triu(offered | offered.T, 1))
    drives = places.drives[one, other]
    unit = float(drives.mean())  # the solver's tolerances are absolute, so seconds are brought near 1
    at_one, at_other = members[:, one], members[:, other]
    on_legs = (at_one ^ at_other) * rows.crossing[:, None] + (at_one & at_other) * np.outer(
        rows.inside, drives
    )
    matrix = np.hstack([on_legs, members * rows.lingering[:, None] * unit, members * rows.ends[:, None]])
    # The last row says that lingering at the depot refills what the driving took.
    at_depot = np.arange(count) == DEPOT
    refills = np.concatenate([-_refill_share(places) * drives / unit, at_depot, np.zeros(count)])
    found = linprog(
        np.concatenate([drives / unit, np.ones(count), np.zeros(count)]),
        A_ub=-csr_array(np.vstack([matrix, refills])),
        b_ub=-np.append(rows.least, -places.spare_refilling / unit),
        A_eq=np.append(np.zeros(len(drives) + count), np.ones(count))[None, :],
        b_eq=[places.chargers.count],
        method="highs-ds",
        options={"presolve": False},
    )
    if not found.success:
        return None
    legs = np.zeros((count, count))
    legs[one, other], lingering, ends = np.split(found.x, [len(drives), len(drives) + count])
    prices = np.maximum(-found.ineqlin.marginals, 0)
    proven, wanted = _proof(places, members, rows, prices[:-1] * unit, float(prices[-1]))
    solution = Solution(legs + legs.T, lingering * unit, ends)
    return Solved(solution, found.fun * unit, proven, prices[:-1] > 0, wanted)


def _rows(places: Places, cuts: Cuts) -> Cut:
    sets = sets_of(places, cuts.members)
    every_family = np.array([family(places, sets) for family in FAMILIES])
    return Cut(*every_family[cuts.family, :, np.arange(len(cuts.family))].T)


def _refill_share(places: Places) -> float:
    """The seconds of refilling that a second of driving takes."""
    return places.chargers.refilling(0.0, 1.0) - places.chargers.refilling(0.0, 0.0)


def _proof(
    places: Places, members: Mask, rows: Cut, prices: Floats, refill_price: float
) -> tuple[float, Mask]:
    """The limit that the LP's rows prove at these prices.

    Any prices of 0 or more will do, so the solver need not be trusted.
    """
    inside = members.astype(float)
    crossing = (inside.T * (prices * rows.crossing)) @ (1 - inside)
    per_second = (inside.T * (prices * rows.inside)) @ inside - refill_price * _refill_share(places)
    per_second += (crossing + crossing.T) / np.where(places.drives > 0, places.drives, np.inf)
    np.fill_diagonal(per_second, 0)
    lingering = (prices * rows.lingering) @ inside
    lingering[DEPOT] += refill_price
    from_ends = places.chargers.count * float(((prices * rows.ends) @ inside).max())
    owed = float(prices @ rows.least) - refill_price * places.spare_refilling - from_ends
    return owed / float(max(1.0, per_second.max(), lingering.max())), per_second > 1 + _UNDERPRICED


# Limits on the effort. Reaching one loosens the bound, but never makes it wrong.
MOST_ROUNDS = 40
# No more cuts are looked for once two rounds have added less than this share of the chargers' time.
STALLED = 2e-4
# The LP begins with the legs from each place to the depot and to this many of its nearest.
NEAREST = 5


class SetBound:
    """The travel bound of one network. It keeps the cuts and legs that mattered, for its next trial."""

    def __init__(self, nodes: int) -> None:
        # Over the depot and all nodes, since the places differ from one call to the next.
        self._cuts = Cuts(np.zeros((0, 1 + nodes), bool), np.zeros(0, np.intp))
        self._legs = np.zeros((1 + nodes, 1 + nodes), bool)

    def shortfall(self, work: Workload, until: float) -> float:
        """The seconds that the chargers lack. If this is above 0, some node dies before `until`."""
        return self.least_overhead(work, until) - work.spare_time(until)

    def least_overhead(self, work: Workload, until: float) -> float:
        """Seconds of driving, lingering and refilling without which some node dies before `until`."""
        places = places_of(work, until)
        refilling = float(places.work.sum() - work.charging(until).sum())
        if len(places.work) == 1:
            return refilling
        known = Cuts(self._cuts.members[:, places.points], self._cuts.family)
        cuts = _first_cuts(places).joined(known.only(known.members.sum(axis=1) > 0))
        among = np.ix_(places.points, places.points)
        legs = self._legs[among] | _first_legs(places)
        proven, values, stalled = 0.0, [], False
        solved, last_program = None, None
        for round_number in range(MOST_ROUNDS):
            program = [part.tobytes() for part in (*cuts, legs)]
            if program != last_program:  # a round may have found nothing to add
                solved, last_program = solve(places, cuts, legs), program
            if solved is None:
                break
            proven = max(proven, solved.proven)
            values.append(solved.seconds)
            self._remember(places, cuts.only(solved.binding))
            self._legs[among] |= solved.solution.legs > 0
            if len(values) > 2 and values[-1] - values[-3] < STALLED * places.chargers.count * until:
                stalled = True
            wanted = solved.wanted & ~(legs | legs.T)
            if stalled and not wanted.any():
                break
            legs |= wanted
            if not stalled:
                cuts = cuts.joined(broken_cuts(places, solved.solution, shun_hungrier=round_number % 2 == 0))
        return refilling + proven

    def _remember(self, places: Places, cuts: Cuts) -> None:
        members = np.zeros((len(cuts.family), len(self._legs)), bool)
        members[:, places.points] = cuts.members
        self._cuts = Cuts(members, cuts.family)


def _first_cuts(places: Places) -> Cuts:
    count = len(places.work)
    alone = np.eye(count, dtype=bool)
    families = [FAMILIES.index(family) for family in (whole_revisits, whole_loads)]
    return Cuts(np.vstack([alone] * len(families)), np.repeat(families, count))


def _first_legs(places: Places) -> Mask:
    legs = np.argsort(np.argsort(places.drives, axis=1, kind="stable"), axis=1) <= NEAREST
    legs[:, DEPOT] = True
    return legs
