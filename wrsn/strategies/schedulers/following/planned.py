"""Serving nodes from stops, with the time at each set by the stay LP."""

import math

import numpy as np
from scipy.sparse import csr_array

from wrsn.arrays import Floats
from wrsn.charging.stay_lp import longest_life
from wrsn.strategies.actions import Action
from wrsn.strategies.schedulers.from_stops import Errand
from wrsn.strategies.schedulers.territories import FleetKeys
from wrsn.strategies.schedulers.urgent import Urgent
from wrsn.strategies.stops.keeper import Stops
from wrsn.strategies.view import View

# A stay that is short by less than this share was used up, and the rest is the clock's rounding.
_ROUNDING = 1e-9


class Planned(Urgent):
    """As `Urgent`, but the LP gives each stop a quota of the time until the stops expire, and a node is
    served from the best stop that has some left.

    The LP knows nothing of travel, so quotas are set only where they can pay for theirs: when stops reach
    several nodes, and cannot keep all alive.
    """

    name = "planned"
    sentence = f"{Urgent.sentence}, for stays that a linear program sets"

    def __init__(self, keys: FleetKeys, view: View) -> None:
        super().__init__(keys, view)
        self._granted: dict[
            int, tuple[int, float]
        ] = {}  # charger -> stop, and the seconds taken off its quota
        self._quota: Floats | None = None
        self._began: dict[int, float] = {}

    def _prepare(self, view: View, stops: Stops) -> None:
        super()._prepare(view, stops)
        self._quota = None
        self._granted.clear()
        if view.serves_one:
            return
        self._gains = csr_array(view.gains(stops.positions) * view.within_trip(stops.positions))
        nodes = np.flatnonzero(self._servable & view.alive)
        plan = longest_life(
            self._gains[nodes], view.drain[nodes], view.energy[nodes] - view.floor, view.chargers
        )
        if plan.lifetime < math.inf:
            self._quota = plan.shares * (stops.expires - view.now)

    def _plan_stay(self, view: View, stops: Stops, node: int, others_life: Floats) -> tuple[int, float]:
        nearest, stay = super()._plan_stay(view, stops, node, others_life)
        if self._quota is None:
            return nearest, stay
        row = slice(*self._gains.indptr[node : node + 2])
        choices, watts = self._gains.indices[row], self._gains.data[row]
        worth = watts * (self._quota[choices] > 0)
        if not worth.any():
            return nearest, min(stay, self._shortest)
        stop = int(choices[worth.argmax()])
        stay = min(stay, self._quota[stop])
        self._granted[view.charger] = stop, max(stay, self._shortest)
        self._quota[stop] -= max(stay, self._shortest)
        return stop, stay

    def _charge(self, view: View, errand: Errand) -> Action:
        self._began.setdefault(view.charger, view.now)
        return super()._charge(view, errand)

    def _choose(self, view: View) -> Action:
        """Time that a refill or a full battery kept the charger from using goes back to the stop."""
        stayed = view.now - self._began.pop(view.charger, view.now)
        if self._quota is not None and view.charger in self._granted:
            stop, granted = self._granted.pop(view.charger)
            if stayed < granted * (1 - _ROUNDING):
                self._quota[stop] += granted - stayed
        return super()._choose(view)
