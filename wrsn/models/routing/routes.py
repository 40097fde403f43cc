"""Each node's next hop, and the data that follows them."""

from dataclasses import dataclass, field

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask
from wrsn.models.routing.loss import LossyHops

NO_ROUTE = -1
NO_HEAD = -1


@dataclass(frozen=True)
class Routes:
    """Each node's next hop (n + k for sink k, or NO_ROUTE) and what it costs to get a bit there, in J."""

    next_hop: Indices
    send_cost: Floats
    lossy: LossyHops | None = field(default=None, kw_only=True)

    @staticmethod
    def nowhere(nodes: int) -> "Routes":
        """The routes of a network in which no node can send."""
        return Routes(np.full(nodes, NO_ROUTE), np.zeros(nodes))

    @property
    def routed(self) -> Mask:
        """Which nodes have a way to a sink."""
        return np.asarray(self.next_hop != NO_ROUTE)

    @property
    def head_of(self) -> Indices:
        """Each node's cluster head, which for a head is itself, or NO_HEAD."""
        return np.full(len(self.next_hop), NO_HEAD)

    def load(self, own: Floats, receive: float, uploads: Floats | None = None) -> tuple[Floats, Floats]:
        """Each node's traffic (own plus received, bit/s) and the watts that its radio pays for that.

        Each produces `own` bit/s, and pays `receive` J/bit. With `uploads`, the `outgoing` data waits in
        buffers, and those bit/s go toward a sink in its place.
        """
        sent, across, heard = self.carry(own if uploads is None else uploads)
        return sent, across * self.send_cost + heard * receive

    def outgoing(self, own: Floats) -> tuple[Floats, Floats]:
        """The bit/s that start toward a sink at each node, and the sensed bit/s that they stand for."""
        return own, own

    def carry(self, own: Floats) -> tuple[Floats, Floats, Floats]:
        """When each node produces `own`: the bit/s that it sends, gets across, and hears in all attempts."""
        if self.lossy:
            return self._carry_with_losses(own, self.lossy)
        count, parent = len(own), self._parents()
        sent = np.append(own * self.routed, 0.0)
        # Sums over subtrees by pointer doubling: each pass adds twice as many generations as the last.
        ancestor = parent
        while ancestor.min() < count:
            sent += np.bincount(ancestor, sent, count + 1)
            ancestor = ancestor[ancestor]
        return sent[:count], sent[:count], np.bincount(parent, sent, count + 1)[:count].astype(float)

    def _carry_with_losses(self, own: Floats, lossy: LossyHops) -> tuple[Floats, Floats, Floats]:
        count, parent = len(own), self._parents()
        sent, ancestor, share = np.append(own * self.routed, 0.0), parent, np.append(lossy.through, 1.0)
        while ancestor.min() < count:  # `share` is what gets from each node to its `ancestor`
            sent += np.bincount(ancestor, sent * share, count + 1)
            share, ancestor = share * share[ancestor], ancestor[ancestor]
        across = sent[:count] * lossy.through
        heard = np.bincount(parent[:count], across / (1 - lossy.loss), count + 1)[:count].astype(float)
        return sent[:count], across, heard

    def arriving(self) -> Floats:
        """The share of each node's own data that gets to the end of its route."""
        if not self.lossy:
            return self.routed.astype(float)
        share, ancestor = np.append(self.lossy.through * self.routed, 1.0), self._parents()
        while ancestor.min() < len(self.next_hop):
            share, ancestor = share * share[ancestor], ancestor[ancestor]
        return share[:-1]

    def hops(self) -> Indices:
        """The length of each node's route, or 0 where it has none."""
        hops, ancestor = np.append(self.routed, False).astype(np.intp), self._parents()
        for _ in range(len(hops).bit_length()):
            hops, ancestor = hops + hops[ancestor], ancestor[ancestor]
        return hops[:-1]

    def ends(self) -> Indices:
        """The last node on each node's route. Where that runs into a loop, some node on the loop."""
        return _ends(self.next_hop)

    def _parents(self) -> Indices:
        """The next hops, with one extra slot that stands for the sinks and for nowhere."""
        count = len(self.next_hop)
        return np.append(np.where(self.routed, np.minimum(self.next_hop, count), count), count)


def on_loops(next_hop: Indices) -> Indices:
    """The nodes to which following `next_hop` leads back. A node may be listed more than once."""
    ends = _ends(next_hop)
    hops = next_hop[ends]
    return np.asarray(ends[(hops != NO_ROUTE) & (hops < len(ends))])


def _ends(next_hop: Indices) -> Indices:
    count = len(next_hop)
    ends = np.where((next_hop != NO_ROUTE) & (next_hop < count), next_hop, np.arange(count))
    for _ in range(count.bit_length()):
        ends = ends[ends]
    return ends
