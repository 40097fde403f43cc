"""The travel bound node by node: each visit begins with a drive from the nearest other place at least."""

import math

import numpy as np
from scipy.spatial import KDTree

from wrsn.analysis.travel.workload import MARGIN, Workload, rounded_up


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
