"""Where chargers may stop, and when that is thought over."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from wrsn.network.arrays import Floats, Indices, Mask
from wrsn.network.state import NetworkState

# The shortest stay delivers this share of a usable battery at peak power. Without a minimum, time would
# stop advancing when two times to live meet.
LEAST_DOSE = 0.01
# Stops are looked at again once this share of the least time to live has passed.
PATIENCE = 0.25
# Need has not shifted while the most urgent node has a stop that gives it this share of the peak power.
WELL_SERVED = 0.9


class Placement(NamedTuple):
    """(c, 2) stops and, if they are cluster centers, the (k, c) memberships of the k chargeable nodes."""

    positions: Floats
    memberships: Floats | None = None


@dataclass(frozen=True, eq=False)
class Stops:
    """One placement of stops. `nearest`, `power` and `reachable` have a row per node."""

    positions: Floats
    nodes: Indices  # the rows of `memberships`
    memberships: Floats | None
    nearest: Indices  # the stop that gives the node most power
    power: Floats  # watts that it receives there
    reachable: Mask
    placed: float
    expires: float


def shortest_stay(usable_capacity: Floats, peak_power: float) -> float:
    return LEAST_DOSE * float(usable_capacity.min()) / peak_power


class StopKeeper:
    """Places stops before a decision: the first, one after a death or revival, and one after they expire.

    Whether the scheduler looks at them makes no difference.

    With `thrifty`, stops that expire before `every` has passed are kept while need has not shifted.
    """

    def __init__(
        self, place: Callable[[], Placement], state: NetworkState, every: float, thrifty: bool
    ) -> None:
        self._place, self._state, self._every, self._thrifty = place, state, every, thrifty
        self._shortest = shortest_stay(state.network.capacity - state.network.floor, state.transfer.peak)
        self._turnover = 0
        self.latest: Stops | None = None
        self.first: Stops | None = None
        self.reach_shares: list[float] = []

    def refresh(self) -> None:
        state, stops = self._state, self.latest
        if stops is not None and state.turnover == self._turnover:
            if state.now < stops.expires:
                return
            if self._thrifty and state.now < stops.placed + self._every and self._still_good(stops):
                self.latest = replace(stops, expires=self._expiry(stops.placed))
                return
        self.latest = stops = self._renew()
        self.first, self._turnover = self.first or stops, state.turnover

    def _still_good(self, stops: Stops) -> bool:
        return stops.power.item(self._lives().argmin()) >= WELL_SERVED * self._state.transfer.peak

    def _expiry(self, placed: float) -> float:
        lives = self._lives()
        patience = max(PATIENCE * lives.item(lives.argmin()), self._shortest)
        return min(placed + self._every, self._state.now + patience)

    def _lives(self) -> Floats:
        """Times to live. A node that awaits revival gets no worse, so it brings no hurry."""
        state = self._state
        return np.where(state.alive, state.time_to_live(), np.inf) if state.dead else state.time_to_live()

    def _renew(self) -> Stops:
        state = self._state
        positions, memberships = self._place()
        distance, nearest = KDTree(positions).query(state.network.positions)
        power = state.transfer.power(distance) * state.chargeable
        nodes, reachable = state.chargeable.nonzero()[0], power > 0
        self.reach_shares.append(int(np.count_nonzero(reachable)) / len(nodes))

        for array in (positions, nodes, memberships, nearest, power, reachable):
            if array is not None:
                array.flags.writeable = False
        return Stops(
            positions, nodes, memberships, nearest, power, reachable, state.now, self._expiry(state.now)
        )
