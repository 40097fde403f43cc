"""The least energy for a bit, summed over all that send and receive it."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.routing.rule import RoutingRule
from wrsn.routing.view import RoutingView


class MinEnergy(RoutingRule):
    name = "min_energy"
    sentence = "least energy"
    fixed_drains = fixed_costs = True

    def link_costs(self, view: RoutingView) -> Floats:
        return np.asarray(view.send_cost + view.receive_cost)
