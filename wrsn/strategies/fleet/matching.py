"""Which of unlike chargers gets which territory."""

import numpy as np

from wrsn.arrays import Mask
from wrsn.strategies.view import View


def matched_to_chargers(view: View, own: Mask, shared: Mask) -> tuple[Mask, Mask]:
    """The territories, both (chargers, n), dealt out so that nodes are nearest to their charger's depot.

    A node that its own charger cannot get to goes to the one with the nearest depot among those that can.
    """
    if all(other.kind == view.kind for other in view.fleet):
        return own, shared
    from scipy.optimize import linear_sum_assignment

    meters = np.array([other.travel.lengths(other.depot, view.positions) for other in view.fleet])
    dealt = linear_sum_assignment(meters @ own.T)[1]
    own, shared = own[dealt], shared[dealt]
    can = np.array([other.within_trip(view.positions) for other in view.fleet])
    stranded = np.flatnonzero(can.any(axis=0) & ~(own & can).any(axis=0))
    own[:, stranded] = False
    own[np.where(can, meters, np.inf).argmin(axis=0)[stranded], stranded] = True
    return own, shared | own
