"""Serving nodes from stops: the stop whose power is worth most at the nodes' prices."""

from typing import Self

import numpy as np

from wrsn.common.arrays import Floats, Mask
from wrsn.common.model import KeysInResults
from wrsn.models.routing import prices
from wrsn.strategies.actions import Action
from wrsn.strategies.fleet import FleetKeys
from wrsn.strategies.scheduler import place_of
from wrsn.strategies.stops import Stops
from wrsn.strategies.urgent import FromStops, PlannedStay
from wrsn.strategies.view import View

# A stay brings this share of the least usable energy, at peak power, so that prices move little during it.
DOSE = 0.15
# It also lasts this many typical drives, and this share of the shortest stay of `urgent`.
DRIVES, LEAST = 4, 0.1


class PricedStops(FromStops):
    name = "priced"
    sentence = "park at {stops} and go where their power is worth most at the nodes' prices"
    follows_traffic = False  # prices follow energy, which no change of traffic makes jump
    supports_mixed_fleet = supports_beams = True

    class Keys(prices.PriceKeys, FleetKeys):
        pass

    keys: Keys

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._prepared_for: Mask | None = None
        self._giving: dict[int, Floats] = {}  # charger -> the joules that its planned stay brings each node

    def work_with(self, first: Self) -> None:
        self._giving = first._giving

    def _choose(self, view: View) -> Action:
        stops = view.stops
        self._prepare(view, stops)
        self._giving.pop(view.charger, None)
        served = self._in_reach & view.chargeable & self._mine[view.charger]
        has_room_below = self._levels_with_room(view, served, stops.power)
        energy = view.energy + sum(self._giving.values(), 0.0)
        wanting = served & ((energy <= has_room_below) | ~view.alive)
        if not wanting.any():
            return self._rest(view, served & (view.energy > has_room_below), has_room_below)

        usable = energy - view.floor
        price = prices.prices(usable, view.alive & wanting, self.keys.price_exponent, stops.anchor)
        price *= wanting
        dose = DOSE * float(usable[wanting].min()) / view.peak_power
        stay = max(dose, DRIVES * self._typical_drive, LEAST * self._shortest)
        drives = view.travel.lengths(view.position, stops.positions) / view.speed
        worth = np.bincount(self._stop, self._watts * price[self._node], len(drives))
        stop = int((worth / (stay + drives)).argmax())

        here = self._stop == stop
        nodes, watts = self._node[here], self._watts[here]
        node = int(nodes[(watts * price[nodes]).argmax()])
        self._giving[view.charger] = giving = np.zeros(len(usable))
        giving[nodes] = watts * stay
        return self._begin(view, PlannedStay(place_of(stops.positions, stop), node, stay))

    def _prepare(self, view: View, stops: Stops) -> None:
        """List each node and stop that can charge it, with the watts."""
        if stops.reachable is self._prepared_for:  # which is new with each placement and each death
            return
        self._prepared_for = stops.reachable
        gains = view.gains(stops.positions).tocoo()
        works = (gains.data > 0) & view.within_trip(stops.positions)[gains.col]
        self._node, self._stop, self._watts = gains.row[works], gains.col[works], gains.data[works]
        self._in_reach = np.bincount(self._node, minlength=len(view.positions)) > 0

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        return [prices.DEFINITION]
