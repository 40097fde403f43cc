"""The least energy, where a joule counts as the share that it is of what its payer has left."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.routing.rule import RenewedRule
from wrsn.routing.view import RoutingView


class EnergyAware(RenewedRule):
    name = "energy_aware"
    sentence = "least energy relative to what nodes have left, renewed every {reroute_every}"
    delivers_all = True

    def link_costs(self, view: RoutingView) -> Floats:
        return view.priced_costs(1 / np.where(view.alive, view.usable, np.inf))
