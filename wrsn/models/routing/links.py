"""Who can talk to whom, and what a bit costs on each link.

Vertices 0..n-1 are the nodes, and n.. the sinks.
"""

import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from wrsn.common.arrays import INCLUSIVE, Floats, Indices, Mask, read_only
from wrsn.models.routing.loss import LinkLoss
from wrsn.models.routing.routes import NO_ROUTE, Routes


@dataclass(frozen=True)
class Links:
    """Directed links from a node to a node or a sink."""

    sender: Indices
    receiver: Indices
    length: Floats


def links_in_range(positions: Floats, sinks: Floats, reach: float) -> Links:
    vertices = np.vstack([positions, sinks])
    low, high = KDTree(vertices).query_pairs(reach * INCLUSIVE, output_type="ndarray").T
    sender, receiver = np.concatenate([low, high]), np.concatenate([high, low])
    from_node = sender < len(positions)
    return _measured(vertices, sender[from_node], receiver[from_node])


def links_to_sinks(positions: Floats, sinks: Floats) -> Links:
    """A link from every node to every sink, however far."""
    sender, sink = np.divmod(np.arange(len(positions) * len(sinks)), len(sinks))
    return _measured(np.vstack([positions, sinks]), sender, sink + len(positions))


def _measured(vertices: Floats, sender: Indices, receiver: Indices) -> Links:
    x, y = vertices.T
    return Links(sender, receiver, np.hypot(x[sender] - x[receiver], y[sender] - y[receiver]))


def count_links(positions: Floats, reach: float, most: int) -> int:
    """The number of directed links between nodes, without building them. Counting stops past `most`."""
    tree, links = KDTree(positions, balanced_tree=False), 0
    batch = max(1, most // len(positions))  # so that no batch goes far past `most`
    for start in range(0, len(positions), batch):
        in_reach = tree.query_ball_point(positions[start : start + batch], reach, return_length=True)
        links += int(in_reach.sum()) - len(in_reach)
        if links > most:
            break
    return links


def _components(links: Links, size: int) -> Indices:
    graph = coo_array((np.ones(len(links.sender), bool), (links.sender, links.receiver)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


def reaches_a_sink(links: Links, nodes: int, sinks: int) -> Mask:
    component = _components(links, nodes + sinks)
    return np.isin(component[:nodes], component[nodes:])


def connecting_range(positions: Floats, sinks: Floats, links: Links) -> float:
    """The least range at which every node has a path to a sink, given links that fall short."""
    vertices = np.vstack([positions, sinks])
    component = _components(links, len(vertices))
    joined = np.isin(component, component[len(positions) :])
    needed = 0.0
    while not joined.all():
        gaps = KDTree(vertices[joined]).query(vertices[~joined])[0]
        needed = max(needed, float(gaps.min()))
        joined |= np.isin(component, component[~joined][gaps <= needed])
    return needed


# Lengths are compared to this many decimals of a meter, so that a grid's equal lengths are equal.
_DECIMALS = 9


class RadioCosts(Protocol):
    """The first-order radio model: J/bit, J/bit, J/bit/m² and J/bit/m⁴."""

    @property
    def transmit(self) -> float: ...
    @property
    def receive(self) -> float: ...
    @property
    def free_space(self) -> float: ...
    @property
    def multipath(self) -> float: ...
    def link_loss(self) -> LinkLoss | None: ...


class LinkGraph:
    """The links of a network and their costs.

    It never changes, so runs can share it. Arrays have a row per link.

    Links are sorted by sender, and each sender's in order of preference: sinks, then earlier nodes. With
    `shortest_first`, length comes before that. Costs are for a bit that gets across, retries included.
    """

    def __init__(self, links: Links, radio: RadioCosts, nodes: int, sinks: int, shortest_first: bool) -> None:
        self.nodes, self.vertices = nodes, nodes + sinks
        keys: list[Floats | Indices] = [
            (links.sender * 2 + (links.receiver < nodes)) * self.vertices + links.receiver
        ]
        if shortest_first:
            keys += [links.length.round(_DECIMALS), links.sender]
        order = np.lexsort(keys)
        self.sender, self.receiver = read_only(links.sender[order]), read_only(links.receiver[order])
        self.length = read_only(links.length[order])

        self._radio, self.loss = radio, radio.link_loss()
        self.attempts: Floats = np.broadcast_to(self._attempts(self.length), self.length.shape)
        self.send_cost: Floats = read_only(self.cost_to_send(self.length**2))
        self.receive_cost: Floats = read_only(
            np.where(self.receiver < nodes, radio.receive * self._attempts(self.length), 0.0)
        )  # sinks pay nothing

        self._firsts = np.searchsorted(self.sender, np.arange(nodes + 1))
        # The search starts at the sinks and follows the links backward.
        self._backward = np.argsort(self.receiver, kind="stable")
        self._starts = np.searchsorted(self.receiver[self._backward], np.arange(self.vertices + 1))

    def cost_to_send(self, squared: Floats) -> Floats:
        """J/bit over distances whose squares are given."""
        radio = self._radio
        once: Floats = radio.transmit + np.maximum(radio.free_space * squared, radio.multipath * squared**2)
        return once * self._attempts(np.sqrt(squared)) if self.loss else once

    def _attempts(self, length: Floats) -> Floats | float:
        return 1 / (1 - self.loss.at(length)) if self.loss else 1.0

    def links_from(self, senders: Indices) -> Indices:
        """The links of these nodes, in order."""
        return _ranges(self._firsts, senders)

    def connected(self, alive: Mask) -> Mask:
        """Which nodes have a path of live nodes to a sink."""
        is_up = np.append(alive, np.ones(self.vertices - self.nodes, bool))
        kept = is_up[self.sender] & is_up[self.receiver]
        links = Links(self.sender[kept], self.receiver[kept], self.length[kept])
        return reaches_a_sink(links, self.nodes, self.vertices - self.nodes)

    def routes_over(self, chosen: Indices) -> Routes:
        """The routes that these links make, of which each node sends over one at most."""
        next_hop, send_cost = np.full(self.nodes, NO_ROUTE, np.intp), np.zeros(self.nodes)
        next_hop[self.sender[chosen]] = self.receiver[chosen]
        send_cost[self.sender[chosen]] = self.send_cost[chosen]
        return Routes(next_hop, send_cost)

    def search(self, costs: Floats) -> tuple[Floats, Indices]:
        """For each vertex, the least summed cost to a sink, and a next hop on such a path."""
        sinks = np.arange(self.nodes, self.vertices)
        distance, toward_sink, _ = dijkstra(
            self._matrix(costs), indices=sinks, min_only=True, return_predecessors=True
        )
        return distance, toward_sink

    def search_from(self, known: Floats, nodes: Indices, costs: Floats) -> tuple[Floats, Indices]:
        """As `search` for these sorted nodes. `known` has the others' distances, and is infinite for them."""
        # Each node's best way over a single link to a vertex that is known.
        leaving = self.links_from(nodes)
        sums = known[self.receiver[leaving]] + costs[leaving]
        finite = np.flatnonzero(sums < np.inf)
        leaving, sums = leaving[finite], sums[finite]
        direct, exits = np.full(self.vertices, np.inf), np.full(self.vertices, NO_ROUTE, np.intp)
        np.minimum.at(direct, self.sender[leaving], sums)
        best = leaving[sums == direct[self.sender[leaving]]]
        exits[self.sender[best]] = self.receiver[best]
        entries = np.flatnonzero(direct < np.inf)

        # The search starts at an extra vertex with those ways as its links, and goes on only from `nodes`.
        start, entering = self.vertices, self._backward[_ranges(self._starts, nodes)]
        lengths = costs[entering]
        if lengths.max(initial=0) == np.inf:
            entering, lengths = entering[lengths < np.inf], lengths[lengths < np.inf]
        counts = np.append(np.bincount(self.receiver[entering], minlength=start), len(entries))
        structure = np.append(self.sender[entering], entries), np.append(0, np.cumsum(counts))
        matrix = csr_array(
            (np.append(lengths, direct[entries]), *(part.astype(np.int32) for part in structure)),
            shape=(start + 1, start + 1),
        )
        distance, previous = dijkstra(matrix, indices=start, return_predecessors=True)
        return distance[nodes], np.where(previous[nodes] == start, exits[nodes], previous[nodes])

    def next_hops_to(self, goals: Indices, costs: Floats, alive: Mask) -> Indices:
        """(goals, nodes): each node's next hop on a cheapest path to each goal, or below 0 if it has none."""
        onward = dijkstra(self._matrix(self.among(alive, costs)), indices=goals, return_predecessors=True)[1]
        return np.asarray(onward[:, : self.nodes], dtype=np.intp)

    def among(self, alive: Mask, costs: Floats) -> Floats:
        """The links' costs, with infinity on the links of dead nodes."""
        if alive.all():
            return costs
        up = np.append(alive, np.ones(self.vertices - self.nodes, bool))
        return np.where(up[self.sender] & up[self.receiver], costs, np.inf)

    def _matrix(self, costs: Floats) -> csr_array:
        """The links as a sparse matrix, from receiver to sender, for a search that starts at the sinks."""
        # Links of infinite cost are left out, since SciPy's search crosses them before version 1.16.
        working = costs[self._backward] < np.inf
        if not working.all():
            return self._backward_matrix(costs, working)
        matrix = copy.copy(self._all_backward)  # making one takes longer than searching a small one
        matrix.data = costs[self._backward]
        return matrix

    @cached_property
    def _all_backward(self) -> csr_array:
        return self._backward_matrix(self.length, np.ones(len(self.length), bool))

    def _backward_matrix(self, costs: Floats, working: Mask) -> csr_array:
        links = self._backward[working]
        starts = np.append(0, np.cumsum(working))[self._starts]
        structure = self.sender[links].astype(np.int32), starts.astype(np.int32)
        return csr_array((costs[links], *structure), shape=(self.vertices, self.vertices))


def _ranges(starts: Indices, rows: Indices) -> Indices:
    """The numbers from `starts[row]` up to `starts[row + 1]`, for one row after another."""
    counts = starts[rows + 1] - starts[rows]
    shifts = starts[rows] - (np.cumsum(counts) - counts)
    return np.asarray(np.repeat(shifts, counts) + np.arange(counts.sum()))
