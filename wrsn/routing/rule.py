"""What every routing rule does."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

from wrsn.arrays import Floats
from wrsn.routing.graph import LinkGraph
from wrsn.routing.paths import Paths
from wrsn.routing.routes import Routes
from wrsn.routing.view import RoutingView
from wrsn.values.model import Model
from wrsn.values.quantities import Duration, Section


class RoutingRule(Model, ABC):
    """Its `sentence` completes "Data flows to a sink along routes of ...".

    Routes are built at the start, when a node dies or is revived, and when they have `lasted`.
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
        reroute_every: Duration = 3600.0

    def lasts(self, least_time_to_live: float) -> float:
        return float(self.keys.reroute_every)

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"reroute_every": keys.reroute_every}
