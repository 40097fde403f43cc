"""What a plan must allow for the charger's own battery."""

import math

import numpy as np
from scipy.sparse import csr_array

from wrsn.arrays import Floats
from wrsn.strategies.view import View


def refill_seconds(view: View, meters: Floats) -> Floats:
    """From leaving each place, so many meters from the depot, until the charger is back there and full."""
    if view.charger_capacity == math.inf:
        return np.zeros(len(meters))
    return 2 * meters / view.speed + view.charger_capacity / view.refill_power


def refill_stretch(view: View, meters: Floats, gains: csr_array) -> Floats:
    """The factor by which refills lengthen a stay at each place. `gains` is (nodes, places) in watts."""
    to_spend = view.charger_capacity - 2 * meters * view.move_cost
    return np.asarray(1 + refill_seconds(view, meters) * watts_drawn(view, gains) / to_spend)


def watts_drawn(view: View, gains: csr_array) -> Floats:
    """What the charger draws from its battery during a stay at each place."""
    return np.asarray(view.hover + (view.charger_power or gains.sum(axis=0)))
