"""The least cost, where each joule costs the price of the node that pays it."""

import math

from wrsn.arrays import Floats
from wrsn.routing import prices
from wrsn.routing.rule import RenewedRule
from wrsn.routing.view import RoutingView
from wrsn.values.model import KeysInResults

# Routes last this share of the least time to live at most, since one node may be carrying everything.
PATIENCE = 1 / 8
# That time is rounded down to whole parts of `reroute_every`, one at least, so that time never stands still.
PARTS = 12


class PricedRoutes(RenewedRule):
    name = "priced"
    sentence = "least priced energy, renewed at least every {reroute_every}"
    delivers_all = True

    class Keys(prices.PriceKeys, RenewedRule.Keys):
        pass

    keys: Keys

    def link_costs(self, view: RoutingView) -> Floats:
        return view.priced_costs(
            prices.prices(view.usable, view.alive, self.keys.price_exponent, view.anchor)
        )

    def lasts(self, least_time_to_live: float) -> float:
        every = self.keys.reroute_every
        if PATIENCE * least_time_to_live >= every:
            return every
        part = every / PARTS
        return part * max(1, math.floor(PATIENCE * least_time_to_live / part))

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        return [prices.DEFINITION]
