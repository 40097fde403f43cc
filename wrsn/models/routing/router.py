"""The routes of one run, and when they are built again."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask, read_only
from wrsn.models.routing.aggregation import Aggregation, MergingRoutes
from wrsn.models.routing.links import LinkGraph
from wrsn.models.routing.prices import Anchor
from wrsn.models.routing.routes import NO_ROUTE, Routes
from wrsn.models.routing.rules import RoutingRule, RoutingView


class Router:
    def __init__(
        self,
        rule: RoutingRule,
        graph: LinkGraph,
        positions: Floats,
        sinks: Floats,
        rng: np.random.Generator,
        column: Callable[[str], Floats],
        aggregation: Aggregation | None = None,
    ) -> None:
        """With an `aggregation`, every relay shrinks what it gathers."""
        self._rule, self._graph, self._rng, self._aggregation = rule, graph, rng, aggregation
        self._positions, self._sinks = read_only(positions), read_only(sinks)
        self._column = column
        self._anchor: Anchor | None = None
        self.next_change = 0.0

    @property
    def is_renewed(self) -> bool:
        """Whether the clock rebuilds the routes too, and not only a death."""
        return self.next_change < math.inf

    @property
    def rule(self) -> RoutingRule:
        return self._rule

    @property
    def sinks(self) -> Floats:
        """The places to which data goes now."""
        return self._sinks

    def aim_at(self, sinks: Floats, graph: LinkGraph) -> None:
        """Sends data to these sinks, over the links of this graph, from the next routes on."""
        self._sinks, self._graph = read_only(sinks), graph

    def anchor_prices(self, anchor: Anchor | None) -> None:
        """Makes the prices follow this anchor, from the next routes on."""
        self._anchor = anchor

    def route(self, now: float, alive: Mask, usable: Floats, rate: Floats) -> Routes:
        """Routes among the live nodes, which hold `usable` joules and produce `rate` bit/s."""
        graph = self._graph
        self._view = RoutingView(
            now=now,
            rng=self._rng,
            positions=self._positions,
            sinks=self._sinks,
            alive=read_only(alive),
            usable=read_only(usable),
            rate=read_only(rate),
            anchor=self._anchor,
            column=self._column,
            sender=graph.sender,
            receiver=graph.receiver,
            length=graph.length,
            attempts=graph.attempts,
            send_cost=graph.send_cost,
            receive_cost=graph.receive_cost,
        )
        routes = self._rule.route(self._view, graph)
        if graph.loss:
            lengths = np.hypot(*(self._view.places[routes.next_hop] - self._positions).T)
            routes = replace(routes, lossy=graph.loss.hops(lengths, routes.routed))
        if self._aggregation is None:
            return routes
        return MergingRoutes(routes.next_hop, routes.send_cost, self._aggregation, lossy=routes.lossy)

    def trees_to(self, heads: Indices, alive: Mask, radio_range: float) -> Routes:
        """The ways to each head, as the routes of one copy of the network for each, in which it is the last.

        Node i of copy h is the row `h * n + i`. Paths are the cheapest by the costs of the latest routes.
        """
        count, rows = len(alive), np.arange(len(heads))
        if self._rule.sends_direct(radio_range):
            onward = np.where(alive, heads[:, None], NO_ROUTE)
        else:
            onward = self._graph.next_hops_to(heads, self._rule.costs_in_force(self._view), alive)
        x, y = self._positions.T
        ahead = np.maximum(onward, 0)
        squared = (x - x[ahead]) ** 2 + (y - y[ahead]) ** 2
        send_cost = self._graph.cost_to_send(squared)
        next_hop = np.where(onward < 0, NO_ROUTE, onward + count * rows[:, None])
        next_hop[rows, heads], send_cost[rows, heads] = next_hop.size, 0.0
        lossy = None
        if self._graph.loss:
            sending = (next_hop != NO_ROUTE) & (next_hop < next_hop.size)
            lossy = self._graph.loss.hops(np.sqrt(squared).ravel(), sending.ravel())
        return Routes(next_hop.ravel(), send_cost.ravel(), lossy=lossy)

    def schedule_next_change(self, least_time_to_live: float) -> None:
        """Set `next_change`, once the routes that were due are built. A death does not move it."""
        self.next_change += self._rule.lasts(least_time_to_live)
