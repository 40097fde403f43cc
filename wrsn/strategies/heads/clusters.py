"""Where a rule for heads gets its clusters: from the chargers' stops, or from a placement of its own."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.arrays import Floats, Indices, Mask
from wrsn.network.state import NetworkState
from wrsn.strategies.heads.rule import Clusters
from wrsn.strategies.stops.keeper import StopKeeper
from wrsn.strategies.stops.placement import Placement

# Clusters that are due within this share of their period are due now. The rest is the clock's rounding.
_ROUNDING = 1e-6


class ChargersClusters:
    """Those that the chargers serve. `parks` says whether they park at the stops."""

    def __init__(self, state: NetworkState, keeper: StopKeeper, parks: bool) -> None:
        self._state, self._keeper = state, keeper
        # By contact only the node at a stop is in range, and that is often the neediest.
        self._favors_range = parks and not state.transfer.serves_one

    def current(self) -> Clusters:
        self._keeper.refresh()
        stops, state = self._keeper.latest, self._state
        assert stops is not None
        memberships = _for_all_nodes(stops.memberships, stops.nodes, len(state.alive))
        in_range = cdist(state.network.positions, stops.positions) <= state.transfer.reach
        return Clusters(memberships, in_range & self._favors_range)


class OwnClusters:
    """Made anew at the first election after `recluster_every`, or after a death."""

    _clusters: Clusters

    def __init__(self, state: NetworkState, placement: Placement) -> None:
        self._state, self._placement = state, placement
        self._due, self._turnover = 0.0, 0

    def current(self) -> Clusters:
        state, every = self._state, self._placement.keys.recluster_every
        if state.now >= self._due or (state.turnover != self._turnover and every < math.inf):
            self._due, self._turnover = state.now + every * (1 - _ROUNDING), state.turnover
            placed = self._placement.place()
            memberships = _for_all_nodes(placed.memberships, state.chargeable, len(state.alive))
            self._clusters = Clusters(memberships, np.zeros(memberships.shape, bool))
        return self._clusters


def _for_all_nodes(memberships: Floats | None, clustered: Indices | Mask, count: int) -> Floats:
    assert memberships is not None
    whole = np.zeros((count, memberships.shape[1]))
    whole[clustered] = memberships
    return whole
