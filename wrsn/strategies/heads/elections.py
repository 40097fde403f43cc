"""The heads of one run: when they are elected, and the routes that lead through them."""

import math

import numpy as np

from wrsn.arrays import Floats, read_only
from wrsn.network.state import NetworkState
from wrsn.random_streams import Purpose, stream
from wrsn.routing.head_routes import by_way_of, joined
from wrsn.routing.routes import Routes
from wrsn.strategies.heads.clusters import ChargersClusters, OwnClusters
from wrsn.strategies.heads.rule import Elected, ElectionView, HeadRule

# Drains are averaged over about this many turns of all nodes at being head.
TURNS_AVERAGED = 2


class Elections:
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
                clusters=self._clusters.current() if self._clusters else None,
            )
            self._elected = self._rule.elect(view)
        self._rounds += 1
        self._terms += len(self._elected.heads)
        self.next_change = math.inf if state.extinct else self._rounds * self._rule.keys.round

    def routes(self, to_sinks: Routes) -> Routes:
        """Through the heads that still have a way to a sink. One that has lost it is head no more."""
        state, (heads, wishes) = self._state, self._elected
        staying = to_sinks.routed[heads]
        self._elected = heads, wishes = Elected(heads[staying], None if wishes is None else wishes[staying])
        if not len(heads):
            return to_sinks
        network = state.network
        trees = state.router.trees_to(heads, state.alive, network.scenario.network.radio.range)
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
