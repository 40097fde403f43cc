"""The LP over how often each leg is driven, and the limit that any prices on its rows prove."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wrsn.analysis.travel.cuts import FAMILIES, Cut, sets_of
from wrsn.analysis.travel.places import DEPOT, Places
from wrsn.analysis.travel.separation import Cuts, Solution
from wrsn.arrays import Floats, Mask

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
    """Sums the rows at these prices. It holds for any that are not negative, so the solver is not trusted."""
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
