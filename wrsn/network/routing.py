"""Routes to the sinks, and the drain that they cause."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from wrsn.network.arrays import Floats, Indices, Mask
from wrsn.network.links import Links
from wrsn.scenario import Scenario

NO_ROUTE = -1


@dataclass(frozen=True)
class Routes:
    """Each node's next hop (n + k for sink k, or NO_ROUTE) and what a bit costs to send there, in J."""

    next_hop: Indices
    send_cost: Floats

    def carry(self, own: Floats) -> tuple[Floats, Floats]:
        """The bit/s that each node sends and relays, when each produces `own`."""
        count = len(own)
        routed = self.next_hop != NO_ROUTE
        # One extra slot stands for the sinks and for nowhere.
        parent = np.append(np.where(routed, np.minimum(self.next_hop, count), count), count)
        sent = np.append(own * routed, 0.0)
        # Sums over subtrees by pointer doubling: each pass adds twice as many generations as the last.
        ancestor = parent
        while ancestor.min() < count:
            sent += np.bincount(ancestor, sent, count + 1)
            ancestor = ancestor[ancestor]
        return sent[:count], np.bincount(parent, sent, count + 1)[:count].astype(float)


class Router:
    """Every rule is a shortest path to the nearest sink: they differ in link cost and in breaking ties."""

    def __init__(self, scenario: Scenario, links: Links, nodes: int, sinks: int) -> None:
        radio = scenario.network.radio
        self._rule = scenario.network.routing
        self._nodes, self._size = nodes, nodes + sinks

        # Each sender's links in order of preference: sinks, then earlier nodes. Hop counts tie all the
        # time, so those rules look at length first, rounded so that a grid's equal lengths are equal.
        keys: list[Floats | Indices] = [
            (links.sender * 2 + (links.receiver < nodes)) * self._size + links.receiver
        ]
        if self._rule in ("min_hop", "direct"):
            keys += [links.length.round(9), links.sender]
        order = np.lexsort(keys)
        self._sender, self._receiver = links.sender[order], links.receiver[order]

        squared = links.length[order] ** 2
        self._send = radio.transmit + np.maximum(radio.free_space * squared, radio.multipath * squared**2)
        self._receive = radio.receive * (self._receiver < nodes)

        # The search starts at the sinks and follows the links backward.
        self._backward = np.argsort(self._receiver, kind="stable")
        self._starts = np.searchsorted(self._receiver[self._backward], np.arange(self._size + 1))

    def route(self, alive: Mask, usable: Floats) -> Routes:
        """Routes among the live nodes, which hold `usable` joules above the floor."""
        sender, receiver = self._sender, self._receiver
        up = np.append(alive, np.ones(self._size - self._nodes, bool))
        cost = np.where(up[sender] & up[receiver], self._costs(usable), np.inf)
        sinks = np.arange(self._nodes, self._size)
        distance, toward_sink, _ = dijkstra(
            self._backward_graph(cost), indices=sinks, min_only=True, return_predecessors=True
        )

        # Any link on a shortest path will do, and a sender's first is the preferred one. Among links
        # that cost nothing only the search's own choice is sure not to close a loop.
        here, there = distance[sender], distance[receiver]
        shortest = (there + cost <= here * (1 + 1e-12)) & (there < here) & (here < np.inf)
        usable_links = np.flatnonzero(shortest | (toward_sink[sender] == receiver))
        chosen = usable_links[np.diff(sender[usable_links], prepend=-1) > 0]

        next_hop, send_cost = np.full(self._nodes, NO_ROUTE, np.intp), np.zeros(self._nodes)
        next_hop[sender[chosen]] = receiver[chosen]
        send_cost[sender[chosen]] = self._send[chosen]
        return Routes(next_hop, send_cost)

    def _backward_graph(self, cost: Floats) -> csr_array:
        """Without the links of infinite cost, which SciPy's search crosses before version 1.16."""
        working = cost[self._backward] < np.inf
        links = self._backward[working]
        starts = np.append(0, np.cumsum(working))[self._starts]
        structure = self._sender[links].astype(np.int32), starts.astype(np.int32)
        return csr_array((cost[links], *structure), shape=(self._size, self._size))

    def _costs(self, usable: Floats) -> Floats:
        match self._rule:
            case "min_energy":
                return np.asarray(self._send + self._receive)
            case "energy_aware":
                # A joule counts as the share that it is of what its payer has left.
                left = np.append(np.where(usable > 0, usable, 1.0), np.ones(self._size - self._nodes))
                return np.asarray(self._send / left[self._sender] + self._receive / left[self._receiver])
            case _:
                return np.ones(len(self._sender))
