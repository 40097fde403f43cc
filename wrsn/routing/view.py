"""What a routing rule may know."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wrsn.arrays import Floats, Indices, Mask, read_only
from wrsn.routing.prices import Anchor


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
