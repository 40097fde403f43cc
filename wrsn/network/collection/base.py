"""What the ways of collecting share: routes that lead to places other than the network's sinks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from scipy.spatial import KDTree

from wrsn.arrays import Floats
from wrsn.charging.vehicle import Vehicle
from wrsn.errors import Problem
from wrsn.network.deployment import Network
from wrsn.network.state import NetworkState
from wrsn.routing.graph import LinkGraph
from wrsn.routing.links import Links, links_in_range
from wrsn.routing.rule import RoutingRule
from wrsn.values.model import Model


class CollectingState(NetworkState, ABC):
    """A network whose drains depend on where the chargers are."""

    @abstractmethod
    def follow(self, vehicles: Sequence[Vehicle]) -> None:
        """Take note of where the chargers stand, at the start and whenever some have begun an action."""


class Collection(Model):
    """Its `sentence` is a whole clause, and its `definitions` get the keys of the network."""

    state: ClassVar[type[CollectingState]]

    @classmethod
    def problem_with(cls, network: Network) -> Problem | None:
        """Why this network's data cannot be collected in this way, if it cannot."""
        return None


def graph_toward(sinks: Floats, network: Network, rule: RoutingRule) -> LinkGraph:
    """The network's links, had it these sinks."""
    radio, count = network.scenario.network.radio, len(network.ids)
    if rule.sends_direct(radio.range):
        meters, nearest = KDTree(sinks).query(network.positions)
        links = Links(np.arange(count), count + nearest, meters)
    else:
        links = links_in_range(network.positions, sinks, radio.range)
    return LinkGraph(links, radio, count, len(sinks), rule.shortest_first)
