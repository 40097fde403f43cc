"""Chargers as sinks: what all collection shares, and the live kind, in which no data waits."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from wrsn.common.arrays import Floats, Point
from wrsn.common.model import Model
from wrsn.errors import Problem
from wrsn.models.routing.links import LinkGraph, Links, links_in_range
from wrsn.models.routing.router import Router
from wrsn.models.vehicle import Vehicle
from wrsn.network.deployment import Network


class Collection(Model, ABC):
    """The part of a run's state that leads data to the chargers.

    Its `sentence` is a whole clause, and its `definitions` get the keys of the network.
    """

    def __init__(self, network: Network, router: Router) -> None:
        super().__init__(self.Keys())
        self._network, self._router = network, router

    @abstractmethod
    def follow(self, vehicles: Sequence[Vehicle], now: float) -> bool:
        """Take note of where the chargers are, and say whether the routes must be built again."""

    @classmethod
    def problem_with(cls, network: Network, has_heads: bool) -> Problem | None:
        """Why this network's data cannot be collected in this way, if it cannot."""
        return None

    def _send_to(self, sinks: Floats) -> None:
        """Make the next routes lead to these places."""
        network, rule = self._network, self._router.rule
        radio, count = network.scenario.network.radio, len(network.ids)
        if rule.sends_direct(radio.range):
            meters, nearest = KDTree(sinks).query(network.positions)
            links = Links(np.arange(count), count + nearest, meters)
        else:
            links = links_in_range(network.positions, sinks, radio.range)
        self._router.aim_at(sinks, LinkGraph(links, radio, count, len(sinks), rule.shortest_first))


class Live(Collection):
    """Collection in which parked chargers are sinks, numbered after the fixed ones.

    Routes are built again whenever a charger parks or leaves.
    """

    name = "live"
    sentence = "a parked charger is one more sink, and what reaches it counts as delivered at once"

    _parked: Sequence[Point] = ()

    def follow(self, vehicles: Sequence[Vehicle], now: float) -> bool:
        parked = tuple(vehicle.position for vehicle in vehicles if vehicle.activity != "driving")
        if parked == self._parked:
            return False
        self._parked, network = parked, self._network
        if parked:
            self._send_to(np.vstack([network.sinks, parked]))
        else:
            self._router.aim_at(network.sinks, network.link_graph(type(self._router.rule)))
        return True
