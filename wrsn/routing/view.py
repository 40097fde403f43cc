"""What a routing rule may know."""

from dataclasses import dataclass, field

import numpy as np

from wrsn.arrays import Floats, Indices, Mask


@dataclass(frozen=True, eq=False, repr=False)
class RoutingView:
    """The network at one instant, read-only and in SI. Vertices 0..n-1 are the nodes and n.. the sinks."""

    now: float
    rng: np.random.Generator = field(repr=False)

    # A row per node, and per sink
    positions: Floats
    sinks: Floats
    alive: Mask
    usable: Floats  # joules above the floor
    rate: Floats  # the bit/s that the node itself produces

    # A row per link in range, sorted by sender
    sender: Indices
    receiver: Indices
    length: Floats
    send_cost: Floats  # J/bit, paid by the sender
    receive_cost: Floats  # J/bit, paid by the receiver; 0 for a sink

    def priced_costs(self, prices: Floats) -> Floats:
        """What a bit costs on each link, when a joule of each node has its price."""
        prices = np.append(prices, np.zeros(len(self.sinks)))
        return np.asarray(self.send_cost * prices[self.sender] + self.receive_cost * prices[self.receiver])
