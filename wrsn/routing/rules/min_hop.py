"""The fewest hops, by way of the nearest neighbor that is one hop closer.

Over a lossy link each attempt counts as a hop.
"""

import math

import numpy as np

from wrsn.arrays import Floats
from wrsn.routing.rule import RoutingRule
from wrsn.routing.view import RoutingView


class MinHop(RoutingRule):
    name = "min_hop"
    sentence = "fewest hops"
    fixed_drains = fixed_costs = True
    shortest_first = True

    def link_costs(self, view: RoutingView) -> Floats:
        return np.array(view.attempts)

    @classmethod
    def sends_direct(cls, radio_range: float) -> bool:
        return cls.ignores_range or radio_range == math.inf
