"""The routes of one run, and when they are built again."""

import math

import numpy as np

from wrsn.arrays import Floats, Mask, read_only
from wrsn.routing.graph import LinkGraph
from wrsn.routing.prices import Anchor
from wrsn.routing.routes import Routes
from wrsn.routing.rule import RoutingRule
from wrsn.routing.view import RoutingView


class Router:
    def __init__(
        self, rule: RoutingRule, graph: LinkGraph, positions: Floats, sinks: Floats, rng: np.random.Generator
    ) -> None:
        self._rule, self._graph, self._rng = rule, graph, rng
        self._positions, self._sinks = read_only(positions), read_only(sinks)
        self._anchor: Anchor | None = None
        self.next_change = 0.0

    @property
    def is_renewed(self) -> bool:
        """Whether the clock rebuilds the routes too, and not only a death."""
        return self.next_change < math.inf

    def anchor_prices(self, anchor: Anchor | None) -> None:
        """From the next routes on."""
        self._anchor = anchor

    def route(self, now: float, alive: Mask, usable: Floats, rate: Floats) -> Routes:
        """Routes among the live nodes, which hold `usable` joules and produce `rate` bit/s."""
        graph = self._graph
        view = RoutingView(
            now=now,
            rng=self._rng,
            positions=self._positions,
            sinks=self._sinks,
            alive=read_only(alive),
            usable=read_only(usable),
            rate=read_only(rate),
            anchor=self._anchor,
            sender=graph.sender,
            receiver=graph.receiver,
            length=graph.length,
            send_cost=graph.send_cost,
            receive_cost=graph.receive_cost,
        )
        return self._rule.route(view, graph)

    def wind(self, least_time_to_live: float) -> None:
        """Set `next_change`, once the routes that were due are built. A death does not move it."""
        self.next_change += self._rule.lasts(least_time_to_live)
