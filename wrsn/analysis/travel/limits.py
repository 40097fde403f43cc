"""The earliest time, or the least traffic, that the travel bound rules out.

Whatever is returned was itself shown to be impossible, so a search that stops early is still right.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from wrsn.analysis.travel.leg_lp import SetBound
from wrsn.analysis.travel.workload import MARGIN, Workload, rounded_up

# A round of the LP costs the cube of the nodes. Past this many, the closed form stands alone.
MOST_NODES = 300
# Times are tried up to these multiples of the first death with no charger, by the closed form and the LP.
_FURTHEST, _FURTHEST_FOR_LP = 2.0**30, 2.0**10
# The searches end within these shares of the limit. The closed form is cheap, and the LP is not.
_PRECISION, _PRECISION_FOR_LP = 1e-6, 1e-3
_MOST_LP_TRIALS = 12
# A shortfall below this share of the chargers' time is no more than what one more round of cuts would add.
_SLIGHT = 1e-4
# The first trial is this share of the start, which gives the secant its second point.
_FIRST_STEP = 0.96


def lifetime_by_closed_form(work: Workload, ceiling: float) -> float:
    """A time of first death that the closed form proves, or `ceiling` if it finds none before that."""
    low = float(work.first_life.min())
    high = min(ceiling, first_out_of_reach(work))
    furthest = low * _FURTHEST
    while high > low * (1 + _PRECISION) and low < furthest:
        trial = min(2 * low, (low + high) / 2)
        if least_overhead(work, trial) > work.spare_time(trial):
            high = trial
        else:
            low = trial
    return high


def lifetime_by_travel_lp(work: Workload, ceiling: float, latest: float = math.inf) -> float:
    """As `lifetime_by_closed_form`, by the LP. It tries no time beyond `latest`."""
    uncharged = float(work.first_life.min())
    if len(work.drain) > MOST_NODES or ceiling <= uncharged:
        return ceiling
    bound, start = SetBound(len(work.drain)), min(ceiling, latest, uncharged * _FURTHEST_FOR_LP)
    return min(ceiling, _descend(bound, lambda until: (work, until), uncharged, start))


def ruled_out_by_sets(work: Workload, until: float) -> bool:
    return len(work.drain) <= MOST_NODES and SetBound(len(work.drain)).shortfall(work, until) > 0


def traffic_by_travel_lp(
    work_at: Callable[[float], Workload], until: float, low: float, high: float
) -> float:
    """A factor between `low` and `high` at which some node dies before `until`, or infinity."""
    nodes = len(work_at(high).drain)
    if nodes > MOST_NODES:
        return math.inf
    return _descend(SetBound(nodes), lambda factor: (work_at(factor), until), low, high)


def _descend(
    bound: SetBound, case: Callable[[float], tuple[Workload, float]], low: float, high: float
) -> float:
    """The least value found whose `case` has a shortfall above 0, or infinity if that of `high` has none.

    The secant goes through such values only. Where there is time to spare the LP fills it with lingering,
    so the shortfall stays near 0 and says nothing of how far the limit is.
    """
    at_high = bound.shortfall(*case(high))
    if at_high <= 0:
        return math.inf
    guess = high * _FIRST_STEP
    for _ in range(_MOST_LP_TRIALS):
        # Just above the guess, since only a trial on that side is of use.
        trial = guess * (1 + _PRECISION_FOR_LP / 2) if guess > low else math.sqrt(low * high)
        if high - max(trial, low) < _PRECISION_FOR_LP * high / 2:
            break
        work, until = case(trial)
        found = bound.shortfall(work, until)
        if found <= 0:
            low, guess = trial, trial + (high - trial) / 4
            continue
        if found < _SLIGHT * work.chargers.count * until:
            return trial
        slope = (at_high - found) / (high - trial)
        high, at_high = trial, found
        guess = high - found / slope if slope > 0 else low
    return high


def first_out_of_reach(work: Workload) -> float:
    """When the first node dies that no charger can get to in time, or get back from."""
    too_late = work.way_home * (1 - MARGIN) > work.first_life
    too_far = 2 * work.chargers.driving_draw * work.way_home * (1 - MARGIN) > work.chargers.battery
    return float(work.first_life.min(where=too_late | too_far, initial=math.inf))


def least_overhead(work: Workload, until: float) -> float:
    """Seconds of driving, lingering and refilling without which some node dies before `until`."""
    chargers, needy = work.chargers, work.needy(until)
    if not needy.any():
        return 0.0
    positions, charging, full_life = work.positions[needy], work.charging(until)[needy], work.full_life[needy]
    nearest = KDTree(np.vstack([positions, chargers.depot])).query(positions, k=[2])[0]
    approach = chargers.drive(nearest[:, 0])

    fewest = np.maximum(rounded_up(charging / chargers.charging_in_a_trip(work.way_home[needy])), 1)
    # With fewer visits than this, chargers have to linger at a full node.
    without_lingering = (until - work.first_life[needy] - charging) / full_life
    # The cost is convex in the number of visits, and bends only there.
    choices = np.maximum([fewest, np.floor(without_lingering), np.ceil(without_lingering)], fewest)
    costs = choices * approach + np.maximum(without_lingering - choices, 0) * full_life
    refilling = chargers.refilling(float(charging.sum()), float(fewest @ approach))
    return float(costs.min(axis=0).sum()) + max(refilling, 0.0)
