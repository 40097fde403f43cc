"""The heads of one run: their clusters, when they are elected, and the routes through them."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.common.arrays import Floats, Indices, Mask, read_only
from wrsn.common.random_streams import Purpose, stream
from wrsn.models.routing.aggregation import by_way_of, joined
from wrsn.models.routing.routes import Routes
from wrsn.network.state import NetworkState
from wrsn.strategies.heads.rules import Clusters, Elected, ElectionView, HeadRule
from wrsn.strategies.stops import Placement, StopKeeper

# Clusters that are due within this share of their period are due now. The rest is the clock's rounding.
_ROUNDING = 1e-6


class ChargersClusters:
    """The clusters that the chargers serve, used for heads too.

    `parks` says whether they park at the stops.
    """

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
    """Clusters for the heads alone.

    They are made anew at the first election after `recluster_every` or a death.
    """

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


# Drains are averaged over about this many turns of all nodes at being head.
TURNS_AVERAGED = 2


class Elections:
    """The heads of one run: when they are elected, and the routes that lead through them."""

    def __init__(
        self, rule: HeadRule, state: NetworkState, clusters: ChargersClusters | OwnClusters | None
    ) -> None:
        self._rule, self._state, self._clusters = rule, state, clusters
        network = state.network
        self._aggregation = network.scenario.network.aggregation
        self._draws, self._rng = stream(network.seed, Purpose.ELECTIONS), stream(network.seed, Purpose.HEADS)
        self._initial = read_only(network.initial - network.floor)
        self._elected = Elected(np.empty(0, np.intp))
        self._usual_drain = np.zeros(len(network.ids))
        self._rounds = self._averaged = self._terms = 0  # held; counted in the average; heads in all of them
        self.next_change = 0.0

    def hold(self) -> None:
        state, network = self._state, self._state.network
        draws = self._draws.random(len(state.alive))
        if state.alive.any():
            view = ElectionView(
                now=state.now,
                round=self._rounds,
                rng=self._rng,
                draws=read_only(draws),
                positions=read_only(network.positions),
                sinks=state.router.sinks,
                alive=read_only(state.alive),
                connected=read_only(state.alive & state.routes.routed),
                usable=read_only(state.batteries.energy - network.floor),
                initial=self._initial,
                column=network.column,
                clusters=self._clusters.current() if self._clusters else None,
            )
            self._elected = self._rule.elect(view)
        self._rounds += 1
        self._terms += len(self._elected.heads)
        self.next_change = math.inf if state.extinct else self._rounds * self._rule.keys.round

    def routes(self, to_sinks: Routes) -> Routes:
        """The routes through the heads. A head that has lost its way to a sink is a head no more."""
        state, (heads, wishes) = self._state, self._elected
        staying = to_sinks.routed[heads]
        self._elected = heads, wishes = Elected(heads[staying], None if wishes is None else wishes[staying])
        if not len(heads):
            return to_sinks
        network = state.network
        trees = state.router.trees_to(heads, state.working, network.scenario.network.radio.range)
        shares = joined(self._rule.keys.join, heads, trees, network.positions, state.router.sinks, wishes)
        return by_way_of(heads, shares, trees, to_sinks, self._aggregation)

    def usual_drain(self, drain: Floats) -> Floats:
        """The mean of the drains at the start of recent rounds. `drain` is the present one."""
        alive = self._state.alive
        if self._averaged < self._rounds:
            self._averaged = self._rounds
            rounds_a_turn = len(alive) * self._rounds / max(self._terms, 1)
            weight = 1 / min(self._rounds, TURNS_AVERAGED * rounds_a_turn)
            self._usual_drain += weight * (drain - self._usual_drain) * alive
        return np.asarray(self._usual_drain * alive)
