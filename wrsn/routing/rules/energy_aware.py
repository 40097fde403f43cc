"""The least energy, where a joule counts as the share that it is of what its payer has left."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.routing.rule import RoutingRule
from wrsn.routing.view import RoutingView
from wrsn.values.quantities import Duration, Section


class EnergyAware(RoutingRule):
    name = "energy_aware"
    sentence = "least energy relative to what nodes have left, renewed every {reroute_every}"

    class Keys(Section):
        reroute_every: Duration = 3600.0

    keys: Keys

    def link_costs(self, view: RoutingView) -> Floats:
        return view.priced_costs(1 / np.where(view.alive, view.usable, np.inf))

    def lasts(self, least_time_to_live: float) -> float:
        return self.keys.reroute_every

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"reroute_every": keys.reroute_every}
