"""Each node's next hop, and the data that follows them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wrsn.arrays import Floats, Indices, Mask

NO_ROUTE = -1


class NodeCosts(Protocol):
    """What a node pays besides sending: W, and J/bit."""

    @property
    def idle(self) -> float: ...
    @property
    def receive(self) -> float: ...


@dataclass(frozen=True)
class Routes:
    """Each node's next hop (n + k for sink k, or NO_ROUTE) and what a bit costs to send there, in J."""

    next_hop: Indices
    send_cost: Floats

    @property
    def routed(self) -> Mask:
        return np.asarray(self.next_hop != NO_ROUTE)

    def load(self, own: Floats, radio: NodeCosts) -> tuple[Floats, Floats]:
        """Each node's traffic (own plus received, bit/s) and drain (W), when each produces `own`."""
        sent, relayed = self.carry(own)
        return sent, radio.idle + sent * self.send_cost + relayed * radio.receive

    def carry(self, own: Floats) -> tuple[Floats, Floats]:
        """The bit/s that each node sends and relays, when each produces `own`."""
        count, parent = len(own), self._parents()
        sent = np.append(own * self.routed, 0.0)
        # Sums over subtrees by pointer doubling: each pass adds twice as many generations as the last.
        ancestor = parent
        while ancestor.min() < count:
            sent += np.bincount(ancestor, sent, count + 1)
            ancestor = ancestor[ancestor]
        return sent[:count], np.bincount(parent, sent, count + 1)[:count].astype(float)

    def hops(self) -> Indices:
        """The length of each node's route, or 0 where it has none."""
        hops, ancestor = np.append(self.routed, False).astype(np.intp), self._parents()
        for _ in range(len(hops).bit_length()):
            hops, ancestor = hops + hops[ancestor], ancestor[ancestor]
        return hops[:-1]

    def ends(self) -> Indices:
        """The last node on each node's route. Where that runs into a loop, some node on the loop."""
        count = len(self.next_hop)
        ends = np.where(self.routed & (self.next_hop < count), self.next_hop, np.arange(count))
        for _ in range(count.bit_length()):
            ends = ends[ends]
        return ends

    def _parents(self) -> Indices:
        """The next hops, with one extra slot that stands for the sinks and for nowhere."""
        count = len(self.next_hop)
        return np.append(np.where(self.routed, np.minimum(self.next_hop, count), count), count)
