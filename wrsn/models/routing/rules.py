"""The routing rules: what a rule may know, what it must give, and the built-in ones."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from wrsn.common.arrays import Floats, Indices, Mask, read_only
from wrsn.common.model import KeysInResults, Model, by_name
from wrsn.common.quantities import Duration, Section
from wrsn.models.routing import prices
from wrsn.models.routing.links import LinkGraph
from wrsn.models.routing.paths import Paths
from wrsn.models.routing.prices import Anchor
from wrsn.models.routing.routes import Routes


@dataclass(frozen=True, eq=False, repr=False)
class RoutingView:
    """The network at one instant, read-only and in SI. Vertices 0..n-1 are the nodes and n.. the sinks."""

    now: float
    rng: np.random.Generator

    # A row per node, and per sink
    positions: Floats
    sinks: Floats
    alive: Mask
    usable: Floats  # joules above the floor
    rate: Floats  # the bit/s that the node itself produces
    anchor: Anchor | None  # of the prices, if the strategy sets one
    column: Callable[[str], Floats]  # of the node file, by its name

    # A row per link in range, sorted by sender
    sender: Indices
    receiver: Indices
    length: Floats
    attempts: Floats  # for each bit that gets across; the costs include them
    send_cost: Floats  # J/bit, paid by the sender
    receive_cost: Floats  # J/bit, paid by the receiver; 0 for a sink

    @cached_property
    def places(self) -> Floats:
        """The position of every vertex."""
        return read_only(np.vstack([self.positions, self.sinks]))

    @property
    def is_up(self) -> Mask:
        """For every vertex, whether it is a live node or a sink."""
        return np.append(self.alive, np.ones(len(self.sinks), bool))

    def neighbors(self, node: int) -> Indices:
        """The live nodes and the sinks within a node's range."""
        first, last = np.searchsorted(self.sender, [node, node + 1])
        vertices = self.receiver[first:last]
        is_sink = vertices >= len(self.alive)
        return vertices[is_sink | self.alive[np.where(is_sink, 0, vertices)]]

    def priced_costs(self, prices: Floats) -> Floats:
        """What a bit costs on each link, when a joule of each node has its price."""
        prices = np.append(prices, np.zeros(len(self.sinks)))
        return np.asarray(self.send_cost * prices[self.sender] + self.receive_cost * prices[self.receiver])


class RoutingRule(Model, ABC):
    """The base of the routing rules.

    Its `sentence` completes "Data flows to a sink along routes of ...". Routes are built at the start, when a
    node dies or is revived, and after the time that `lasts` gives.
    """

    # Whether every node with a path to a sink always sends all its data along one. Routes that do, however
    # they change, get the bound over all routings.
    delivers_all: ClassVar[bool] = False
    ignores_range: ClassVar[bool] = False  # whether every node sends straight to a sink, however far
    shortest_first: ClassVar[bool] = False  # whether the shorter link wins a tie
    fixed_costs: ClassVar[bool] = False  # whether a link's cost never changes, and so is asked for once

    _paths: Paths | None = None  # the latest, which after a death need only be mended

    @abstractmethod
    def link_costs(self, view: RoutingView) -> Floats:
        """A cost for each link. Data takes the path with the least sum, and no dead node is on it."""

    def route(self, view: RoutingView, graph: LinkGraph) -> Routes:
        last = self._paths
        if last is None:
            self._paths = Paths.search(graph, self.link_costs(view), view.alive)
        else:
            costs = last.costs if self.fixed_costs and last.graph is graph else self.link_costs(view)
            self._paths = last.renewed(graph, costs, view.alive)
        return self._paths.routes

    def costs_in_force(self, view: RoutingView) -> Floats:
        """The link costs that go with the routes that were last built, from this view."""
        return self.link_costs(view)

    def lasts(self, least_time_to_live: float) -> float:
        """Seconds until the routes that were just built are built again."""
        return math.inf

    @classmethod
    def sends_direct(cls, radio_range: float) -> bool:
        """Whether every node sends straight to a sink, so that no links between nodes need be built."""
        return cls.ignores_range


class RenewedRule(RoutingRule):
    """A rule that follows the batteries, so its routes are also built again by the clock."""

    class Keys(Section):
        reroute_every: Duration = Field(
            default=3600.0,
            description="Routes that depend on the nodes' energy are rebuilt with this period. A"
            " strategy that does not set this key takes the network's.",
        )

    def lasts(self, least_time_to_live: float) -> float:
        return float(self.keys.reroute_every)

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"reroute_every": keys.reroute_every}


class MinHop(RoutingRule):
    """Routes of the fewest hops, by way of the nearest neighbor that is one hop closer.

    Over a lossy link each attempt counts as a hop.
    """

    name = "min_hop"
    sentence = "fewest hops"
    fixed_drains = fixed_costs = True
    shortest_first = True

    def link_costs(self, view: RoutingView) -> Floats:
        return np.array(view.attempts)

    @classmethod
    def sends_direct(cls, radio_range: float) -> bool:
        return cls.ignores_range or radio_range == math.inf


class Direct(MinHop):
    """Routes straight to the nearest sink, whatever the range."""

    name = "direct"
    sentence = "one hop"
    ignores_range = True


class MinEnergy(RoutingRule):
    """Routes of the least energy for a bit, summed over all nodes that send and receive it."""

    name = "min_energy"
    sentence = "least energy"
    fixed_drains = fixed_costs = True

    def link_costs(self, view: RoutingView) -> Floats:
        return np.asarray(view.send_cost + view.receive_cost)


class EnergyAware(RenewedRule):
    """Routes of the least energy, where each joule is divided by what the node that pays it has left."""

    name = "energy_aware"
    sentence = "least energy relative to what nodes have left, renewed every {reroute_every}"
    delivers_all = True

    def link_costs(self, view: RoutingView) -> Floats:
        return view.priced_costs(1 / np.where(view.alive, view.usable, np.inf))


# Routes last this share of the least time to live at most, since one node may be carrying everything.
PATIENCE = 1 / 8
# That time is rounded down to whole parts of `reroute_every`, one at least, so that time never stands still.
PARTS = 12


class PricedRoutes(RenewedRule):
    """Routes of the least cost, where each joule costs the price of the node that pays it."""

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


class SpanningTree(EnergyAware):
    """A minimum spanning tree on energy-aware costs.

    It suits relays that aggregate, since each sends little.
    """

    name = "spanning_tree"
    sentence = (
        "a minimum spanning tree on energy relative to what nodes have left, renewed every {reroute_every}"
    )

    def route(self, view: RoutingView, graph: LinkGraph) -> Routes:
        nodes, vertices = graph.nodes, graph.vertices
        up = view.is_up
        links = np.flatnonzero((view.sender < view.receiver) & up[view.sender] & up[view.receiver])
        low, high = view.sender[links], view.receiver[links]

        # A link between nodes may come to be used either way, so it costs the mean of the two.
        price = np.append(1 / np.where(view.alive, view.usable, np.inf), np.zeros(vertices - nodes))
        mean_price = np.where(high < nodes, (price[low] + price[high]) / 2, price[low])
        costs = (view.send_cost[links] + view.receive_cost[links]) * mean_price

        # Any sink will do, so the sinks are joined first. Ranks give the tree that the costs give, but are
        # never 0, which SciPy takes for no link, and never tie.
        others = np.arange(nodes + 1, vertices)
        order = np.argsort(costs, kind="stable")
        ends = np.append(np.full_like(others, nodes), low[order]), np.append(others, high[order])
        ranks = np.arange(1.0, len(ends[0]) + 1)
        matrix = csr_array((ranks, [end.astype(np.int32) for end in ends]), shape=(vertices, vertices))
        parent = breadth_first_order(minimum_spanning_tree(matrix), nodes, directed=False)[1]
        return graph.routes_over(np.flatnonzero(parent[view.sender] == view.receiver))


ROUTING_RULES: dict[str, type[RoutingRule]] = by_name(
    MinHop, MinEnergy, Direct, EnergyAware, PricedRoutes, SpanningTree
)
