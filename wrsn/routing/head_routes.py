"""Data that goes from members to their heads, is shrunk there, and goes on to a sink."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.arrays import Floats, Indices, Mask
from wrsn.routing.aggregation import Aggregation, MergingRoutes
from wrsn.routing.loss import LossyHops
from wrsn.routing.routes import NO_HEAD, Routes, on_loops

Join = Literal["nearest", "nearest_or_sink", "cluster", "split"]


@dataclass(frozen=True)
class HeadRoutes(Routes):
    """`next_hop` is the first hop of each node's own data, or of the largest part of it.

    A node can send its own data one way and relay other data back. Where those first hops would form a loop,
    the nodes on it show their hop toward a sink, so that following `next_hop` always ends.
    """

    heads: Indices  # (k,)
    shares: Floats  # (k, n): of each node's data, what goes to each head. The rest goes to a sink
    to_heads: Routes  # a tree for each head, as `Router.trees_to` gives them
    to_sinks: Routes
    aggregation: Aggregation

    @property
    def head_of(self) -> Indices:
        return np.where(self.shares.any(axis=0), self.heads[self.shares.argmax(axis=0)], NO_HEAD)

    def load(self, own: Floats, receive: float, uploads: Floats | None = None) -> tuple[Floats, Floats]:
        heads, count = self.heads, len(own)
        flows = self.shares * own
        sent, across, heard = (part.reshape(-1, count) for part in self.to_heads.carry(flows.ravel()))
        watts = (across * self.to_heads.send_cost.reshape(-1, count) + heard * receive).sum(axis=0)
        traffic = sent.sum(axis=0)

        starting, fastest = self._gathered(own)
        if isinstance(self.to_sinks, MergingRoutes):
            is_head = np.zeros(count, bool)
            is_head[heads] = True
            onward, onward_watts = self.to_sinks.merge(starting, fastest, is_head, receive)
        else:
            watts[heads] += starting[heads] * self.aggregation.cost
            starting[heads] = self.aggregation.shrunk(starting[heads], fastest[heads])
            onward, onward_watts = self.to_sinks.load(starting, receive, uploads)
        traffic[heads] -= starting[heads]  # which was counted as it was gathered
        return traffic + onward, watts + onward_watts

    def outgoing(self, own: Floats) -> tuple[Floats, Floats]:
        sensed, fastest = self._gathered(own)
        shrunk = sensed.copy()
        shrunk[self.heads] = self.aggregation.shrunk(sensed[self.heads], fastest[self.heads])
        return shrunk, sensed

    def _gathered(self, own: Floats) -> tuple[Floats, Floats]:
        """The bit/s that each node has for a sink, in all and from its fastest input.

        A head has what it gathers, a member has nothing, and a node with no head has its own data.
        """
        flows = self.shares * own
        if self.to_heads.lossy:
            flows = flows * self.to_heads.arriving().reshape(flows.shape)
        in_all = np.where(self.shares.any(axis=0), 0.0, own)
        fastest = in_all.copy()
        in_all[self.heads], fastest[self.heads] = flows.sum(axis=1), flows.max(axis=1)
        return in_all, fastest

    def arriving(self) -> Floats:
        """To lose a share of what a head sends is to lose that share of all that it gathered."""
        onward = self.to_sinks.arriving()
        at_heads = self.shares * self.to_heads.arriving().reshape(self.shares.shape)
        return np.where(self.shares.any(axis=0), onward[self.heads] @ at_heads, onward)


def joined(
    join: Join, heads: Indices, trees: Routes, positions: Floats, sinks: Floats, wishes: Floats | None
) -> Floats:
    """The `shares` of `HeadRoutes`. `wishes` are those that clusters ask for, and may sum to less than 1.

    What has no head that it can reach goes to the nearest that it can.
    """
    reaches: Mask = trees.routed.reshape(len(heads), -1)
    meters = np.where(reaches, cdist(positions[heads], positions), np.inf)
    nearest, to_nearest = meters.argmin(axis=0), meters.min(axis=0)
    has_head = to_nearest < np.inf
    if join == "nearest_or_sink":
        has_head &= to_nearest <= cdist(sinks, positions).min(axis=0)

    shares = np.zeros(meters.shape) if wishes is None else wishes * reaches
    shares[nearest, np.arange(len(positions))] += np.maximum(1 - shares.sum(axis=0), 0) * has_head
    shares[:, heads] = np.eye(len(heads))
    return shares


def by_way_of(
    heads: Indices, shares: Floats, trees: Routes, to_sinks: Routes, aggregation: Aggregation
) -> HeadRoutes:
    count = shares.shape[1]
    in_tree = shares.argmax(axis=0) * count + np.arange(count)
    is_member = np.asarray(shares.any(axis=0))
    is_member[heads] = False
    to_head = trees.next_hop[in_tree] % count
    while len(looping := on_loops(next_hop := np.where(is_member, to_head, to_sinks.next_hop))):
        is_member[looping] = False
    send_cost = np.where(is_member, trees.send_cost[in_tree], to_sinks.send_cost)
    lossy = None
    if trees.lossy and to_sinks.lossy:
        pairs = zip(trees.lossy, to_sinks.lossy, strict=True)
        lossy = LossyHops(*(np.where(is_member, in_trees[in_tree], onward) for in_trees, onward in pairs))
    return HeadRoutes(next_hop, send_cost, heads, shares, trees, to_sinks, aggregation, lossy=lossy)
