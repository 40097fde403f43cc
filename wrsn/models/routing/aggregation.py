"""How nodes shrink the data that they gather, and the routes through heads or through relays that do so."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema
from scipy.spatial.distance import cdist

from wrsn.common.arrays import Floats, Indices, Mask
from wrsn.common.quantities import Measured, Section, ShownIn, as_percent, read_share
from wrsn.models.routing.loss import LossyHops
from wrsn.models.routing.routes import NO_HEAD, Routes, on_loops


def _output(value: Any) -> float | str:
    if value == "max":
        return "max"
    try:
        return read_share(value)
    except ValueError as error:
        raise ValueError(f"{error} Or write max.") from None


class Aggregation(Section):
    """How much a node shrinks the data that it gathers.

    By default it sends one packet for all, as in LEACH.
    """

    output: Annotated[
        float | Literal["max"],
        PlainValidator(_output),
        PlainSerializer(lambda output: output if output == "max" else as_percent(output)),
        WithJsonSchema({"type": "string", "examples": ["10 %", "max"]}),
        ShownIn("%"),
    ] = Field(
        default="max",
        title="Output of aggregation",
        description="A node sends on this share of the data that it gathers. With `max` it sends at the rate"
        " of its fastest input, which is LEACH's one packet.",
    )
    cost: Annotated[float, Measured("energy per bit")] = Field(
        default=0.0,
        title="Cost of aggregation",
        description="A node uses this energy for each bit that it gathers.",
    )

    def shrunk(self, gathered: Any, fastest: Any) -> Any:
        """The bit/s that leave a node which gathers so many in all, and so many from its fastest input."""
        return fastest if self.output == "max" else self.output * gathered


@dataclass(frozen=True)
class MergingRoutes(Routes):
    """Routes on which every node that receives data shrinks it, together with its own."""

    aggregation: Aggregation

    def load(self, own: Floats, receive: float, uploads: Floats | None = None) -> tuple[Floats, Floats]:
        assert uploads is None, "relays cannot merge data that waits in buffers"
        return self.merge(own, own, np.zeros(len(own), bool), receive)

    def merge(self, own: Floats, fastest: Floats, always: Mask, receive: float) -> tuple[Floats, Floats]:
        """As `load`, where `own` came in streams of up to `fastest`, and some nodes `always` shrink."""
        count, next_hop = len(own), self.next_hop.tolist()
        gathered, largest, merges = (own * self.routed).tolist(), fastest.tolist(), always.tolist()
        through = self.lossy.through.tolist() if self.lossy else [1.0] * count
        across = [0.0] * count
        for node in np.argsort(-self.hops())[: np.count_nonzero(self.routed)].tolist():
            out = self.aggregation.shrunk(gathered[node], largest[node]) if merges[node] else gathered[node]
            out *= through[node]
            across[node], parent = out, next_hop[node]
            if parent < count and out > 0:
                gathered[parent] += out
                largest[parent] = max(largest[parent], out)
                merges[parent] = True
        traffic = np.array(gathered)
        heard = traffic - own * self.routed
        if self.lossy:
            heard = np.bincount(self._parents()[:count], across / (1 - self.lossy.loss), count + 1)[:count]
        merging = traffic * merges * self.aggregation.cost
        return traffic, across * self.send_cost + heard * receive + merging


Join = Literal["nearest", "nearest_or_sink", "cluster", "split"]


@dataclass(frozen=True)
class HeadRoutes(Routes):
    """Routes by way of cluster heads.

    `next_hop` is the first hop of each node's own data, or of the largest part of it.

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
        """The share of each node's data that reaches a sink.

        Where a head's link loses a share, all its members do.
        """
        onward = self.to_sinks.arriving()
        at_heads = self.shares * self.to_heads.arriving().reshape(self.shares.shape)
        return np.where(self.shares.any(axis=0), onward[self.heads] @ at_heads, onward)


def joined(
    join: Join, heads: Indices, trees: Routes, positions: Floats, sinks: Floats, wishes: Floats | None
) -> Floats:
    """The share of each node's data that goes to each head.

    `wishes` are the shares that clusters ask for, and may sum to less than 1. Data with no head that it can
    reach goes to the nearest head that it can.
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
