"""Data that goes from members to their heads, is shrunk there, and goes on to a sink."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.arrays import Floats, Indices, Mask
from wrsn.routing.aggregation import Aggregation, MergingRoutes
from wrsn.routing.routes import NodeCosts, Routes

Join = Literal["nearest", "nearest_or_sink", "cluster", "split"]
NO_HEAD = -1


@dataclass(frozen=True)
class HeadRoutes(Routes):
    """`next_hop` is the first hop of each node's own data, or of the largest part of it."""

    heads: Indices  # (k,)
    shares: Floats  # (k, n): of each node's data, what goes to each head. The rest goes to a sink
    to_heads: Routes  # a tree for each head, as `Router.trees_to` gives them
    to_sinks: Routes
    aggregation: Aggregation

    @property
    def head_of(self) -> Indices:
        """Each node's head, which for a head is itself, or NO_HEAD."""
        return np.where(self.shares.any(axis=0), self.heads[self.shares.argmax(axis=0)], NO_HEAD)

    def load(self, own: Floats, radio: NodeCosts) -> tuple[Floats, Floats]:
        heads, count = self.heads, len(own)
        flows = self.shares * own
        sent, relayed = (part.reshape(-1, count) for part in self.to_heads.carry(flows.ravel()))
        watts = (sent * self.to_heads.send_cost.reshape(-1, count) + relayed * radio.receive).sum(axis=0)
        traffic = sent.sum(axis=0)

        # What each node starts toward a sink: its own data if it has no head, or what it gathers as one.
        starting = np.where(self.shares.any(axis=0), 0.0, own)
        gathered, fastest = flows.sum(axis=1), flows.max(axis=1)
        if isinstance(self.to_sinks, MergingRoutes):
            largest, is_head = starting.copy(), np.zeros(count, bool)
            starting[heads], largest[heads], is_head[heads] = gathered, fastest, True
            onward, onward_watts = self.to_sinks.merge(starting, largest, is_head, radio)
        else:
            starting[heads] = self.aggregation.shrunk(gathered, fastest)
            watts[heads] += gathered * self.aggregation.cost
            onward, onward_watts = self.to_sinks.load(starting, radio)
        traffic[heads] -= starting[heads]  # which was counted as it was gathered
        return traffic + onward, watts + onward_watts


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
    next_hop = np.where(is_member, trees.next_hop[in_tree] % count, to_sinks.next_hop)
    send_cost = np.where(is_member, trees.send_cost[in_tree], to_sinks.send_cost)
    return HeadRoutes(next_hop, send_cost, heads, shares, trees, to_sinks, aggregation)
