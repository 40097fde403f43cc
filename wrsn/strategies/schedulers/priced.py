"""Serving nodes from stops: the stop whose power is worth most at the nodes' prices."""

import numpy as np
from scipy.sparse import csr_array

from wrsn.arrays import Floats
from wrsn.routing import prices
from wrsn.strategies.actions import Action
from wrsn.strategies.schedulers.errands import place_of
from wrsn.strategies.schedulers.from_stops import Errand, FromStops
from wrsn.strategies.schedulers.territories import FleetKeys
from wrsn.strategies.stops.keeper import Stops
from wrsn.strategies.view import View
from wrsn.values.model import KeysInResults

# A stay brings this share of the least usable energy, at peak power, so that prices move little during it.
DOSE = 0.05
# It also lasts this many typical drives, and this share of the shortest stay of `urgent`.
DRIVES, LEAST = 4, 0.1


class PricedStops(FromStops):
    name = "priced"
    sentence = "park at {stops} and go where their power is worth most at the nodes' prices"
    follows_traffic = False  # prices follow energy, which no change of traffic makes jump

    class Keys(prices.PriceKeys, FleetKeys):
        pass

    keys: Keys

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._stops: Floats | None = None
        self._giving: dict[int, Floats] = {}  # charger -> the joules that its errand brings each node

    def _choose(self, view: View) -> Action:
        stops = view.stops
        self._prepare(view, stops)
        self._giving.pop(view.charger, None)
        served = self._in_reach & view.chargeable & self._mine[view.charger]
        roomy = self._roomy_levels(view, served, stops.power)
        energy = view.energy + sum(self._giving.values(), 0.0)
        wanting = served & ((energy <= roomy) | ~view.alive)
        if not wanting.any():
            return self._rest(view, served & (view.energy > roomy), roomy)

        usable = energy - view.floor
        price = prices.prices(usable, view.alive & wanting, self.keys.price_exponent) * wanting
        dose = DOSE * float(usable[wanting].min()) / view.peak_power
        stay = max(dose, DRIVES * self._typical_drive, LEAST * self._shortest)
        drives = np.hypot(*(stops.positions - view.position).T) / view.speed
        stop = int(((self._gains @ price) / (stay + drives)).argmax())

        row = slice(*self._gains.indptr[stop : stop + 2])
        nodes, watts = self._gains.indices[row], self._gains.data[row]
        node = int(nodes[(watts * price[nodes]).argmax()])
        self._giving[view.charger] = giving = np.zeros(len(usable))
        giving[nodes] = watts * stay
        return self._begin(view, Errand(place_of(stops.positions, stop), node, stay))

    def _prepare(self, view: View, stops: Stops) -> None:
        if stops.positions is not self._stops:
            self._stops = stops.positions
            self._gains = csr_array((view.gains(stops.positions) * view.within_trip(stops.positions)).T)
            self._in_reach = self._gains.sum(axis=0) > 0

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        return [prices.DEFINITION]
