"""The stay LP over every point of the plane, solved by adding the points that are worth adding.

The LP's prices y say what a watt is worth at each node, so a place s is worth `W(s) = sum_i y_i g_i(s)`.
Weighing the nodes' constraints by y and summing gives, for any y >= 0 and any schedule of M chargers,

    T <= y·usable / (y·drain - M max_s W(s)).

Where routes are free, y·drain is the least that any routing gives it.
The maximum is bounded from above by splitting the plane into cells, so the ceiling is proven, not sampled.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from wrsn.common.arrays import Floats, distinct_places
from wrsn.models.transfer import Transfer, one_at_a_time
from wrsn.network.stay_lp import Demand

# Limits on the search. Reaching one loosens the ceiling, but never makes it wrong.
MOST_ROUNDS, MOST_SPLITS, MOST_CELLS = 40, 18, 50_000
# A cell is split while it may hold a place this much further above `known` than the best found so far.
_PROMISE = 0.3
# A place must be better by this share to be worth adding; less is the LP's own rounding.
_BETTER = 1e-9
_QUARTERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


class Parking(NamedTuple):
    places: Floats  # (k, 2)
    shares: Floats  # of one charger's time, at each
    lifetime: float  # that the LP reaches with these places
    ceiling: float  # that no places at all can beat
    prices: Floats  # what a watt more is worth at each node, on no particular scale


def best_parking(
    positions: Floats,
    demand: Demand,
    usable: Floats,
    transfer: Transfer,
    chargers: int,
    gap: float,
    start: Floats | None = None,
) -> Parking:
    """Add places, beginning with the nodes' own and `start`, until the ceiling is within `gap` (a share)."""
    if transfer.serves_one or not chargers:  # then the nodes' own places are as good as any
        shares, lifetime, prices = demand.longest_life(
            one_at_a_time(len(positions), transfer.peak), usable, chargers
        )
        ceiling = _ceiling(prices, demand, usable, chargers * transfer.peak * float(prices.max()))
        return Parking(positions, shares, lifetime, max(ceiling, lifetime), prices)

    places, ceiling = positions if start is None else np.vstack([positions, start]), math.inf
    for round_number in range(1, MOST_ROUNDS + 1):
        gains = transfer.gains(positions, places)
        shares, lifetime, prices = demand.longest_life(gains, usable, chargers)
        if lifetime == math.inf:
            break
        priced, owed = prices > 0, demand.least_cost(prices)
        known = float((prices @ gains).max())
        slack = gap / 2 * (owed - chargers * known) / chargers
        better, most = _search(positions[priced], prices[priced], transfer, known, slack)
        ceiling = min(ceiling, _ceiling(prices, demand, usable, chargers * most))
        if ceiling <= lifetime * (1 + gap) or not len(better) or round_number == MOST_ROUNDS:
            break
        places = np.vstack([places, better])
    return Parking(places, shares, lifetime, max(ceiling, lifetime), prices)


def _ceiling(prices: Floats, demand: Demand, usable: Floats, most_worth: float) -> float:
    deficit = demand.least_cost(prices) - most_worth
    return float(prices @ usable) / deficit if deficit > 0 else math.inf


def _search(
    nodes: Floats, prices: Floats, transfer: Transfer, known: float, slack: float
) -> tuple[Floats, float]:
    """Searches the plane.

    Gives the best place near each node that is worth more than `known`, and a worth that no place exceeds.
    """
    # Power fades, so no place is better than the best among the nodes, however far the range goes.
    tree, side = KDTree(nodes), transfer.reach
    if side == math.inf:
        side = float(np.ptp(nodes, axis=0).max()) or 1.0
    around = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    cells = (distinct_places((nodes // side + around[:, None]).reshape(-1, 2)) + 0.5) * side
    places, worths = [], []
    ceiling = known
    for split in range(MOST_SPLITS + 1):
        corner = side / math.sqrt(2)
        pairs = KDTree(cells).sparse_distance_matrix(tree, transfer.reach + corner, output_type="ndarray")
        cell, price, distance = pairs["i"], prices[pairs["j"]], pairs["v"]
        at_center = np.bincount(cell, price * transfer.power(distance), len(cells))
        # No point of a cell is nearer to a node than its center is, less the way to its corner.
        at_best = np.bincount(cell, price * transfer.power(np.maximum(distance - corner, 0)), len(cells))
        good = at_center > known * (1 + _BETTER)
        places.append(cells[good])
        worths.append(at_center[good])

        # While far better places are still turning up, there is no need to know the best exactly.
        best = float(at_center.max())
        ceiling = max(ceiling, best)
        unsettled = at_best > max(ceiling, known + slack, (1 + _PROMISE) * best - _PROMISE * known)
        if split == MOST_SPLITS or 4 * np.count_nonzero(unsettled) > MOST_CELLS:
            unsettled[:] = False
        ceiling = float(at_best.max(where=~unsettled, initial=ceiling))
        if not unsettled.any():
            break
        side /= 2
        cells = (cells[unsettled, None] + _QUARTERS * side / 2).reshape(-1, 2)

    found = np.vstack(places)[np.argsort(-np.concatenate(worths), kind="stable")]
    return found[np.unique(tree.query(found)[1], return_index=True)[1]], ceiling
