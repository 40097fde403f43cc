"""Whether the fleet can keep up, from an estimate of the work that keeping every node alive takes."""

import math
from typing import NamedTuple

import numpy as np

from wrsn.arrays import Floats
from wrsn.strategies.schedulers.planner.records import Records

# The estimate is made at this many times, evenly spaced in the logarithm,
_TIMES = 64
# up to this many times as long as the network would last on full batteries.
_FARTHEST = 200.0
# A node that needs anything needs a visit, which is charged as this share of a drive on top of the rest.
_FIRST_VISIT = 0.5
# A fleet rests only if it could do this many times the work.
_CAUTION = 1.15


class Workload(NamedTuple):
    end: float  # the first time by which the work cannot be done, or infinity
    spare: float  # the seconds of all chargers together that are not needed


def workload(nodes: Records, fleet: Records, drives: Floats, soonest: float, window: float) -> Workload:
    """To live until T, node i needs `drain (T - life)` joules. They take their time of charging and of
    refilling, and a drive of `drives[i]` seconds for each full battery.

    The end is never put before `soonest`, and the time to spare is what is left from `window` on.
    """
    farthest = _FARTHEST * max(float(nodes.usable.sum() / nodes.drain.sum()), window)
    times = np.geomspace(soonest, farthest, _TIMES)
    joules = np.maximum(times[:, None] - nodes.life, 0) * nodes.drain
    driving = (joules / nodes.usable + _FIRST_VISIT * (joules > 0)) @ drives
    needed = joules.sum(axis=1)
    charging = needed / fleet.power.mean()
    refilling = needed * (fleet.worth * fleet.draw / fleet.power).mean()
    supply = np.maximum(times[:, None] - fleet.free, 0).sum(axis=1)

    on_board = (fleet.energy * fleet.worth).sum()
    slack = supply - charging - driving - np.maximum(refilling - on_board, 0)
    if slack.min() >= 0:
        left = supply - _CAUTION * (charging + driving + refilling)
        return Workload(math.inf, max(float(left[times >= window].min()), 0.0))
    short = int((slack < 0).argmax())
    if short == 0:
        return Workload(soonest, 0.0)
    share = slack[short - 1] / (slack[short - 1] - slack[short])
    return Workload(float(times[short - 1] + share * (times[short] - times[short - 1])), 0.0)
