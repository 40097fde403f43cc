"""Shortest paths to the sinks, and how they are mended when nodes die."""

from dataclasses import dataclass

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask
from wrsn.models.routing.links import LinkGraph
from wrsn.models.routing.routes import NO_ROUTE, Routes

# Paths whose costs differ by less than this share are equally short, whatever the order of their sums.
_TIE = 1e-12
# A whole search is quicker than mending below this many links, and when more than this share is cut off.
FEWEST_LINKS_TO_MEND = 5000
MOST_SHARE_TO_MEND = 0.5


@dataclass(frozen=True, eq=False)
class Paths:
    """The routes of the least summed cost among the live nodes, with the search that found them."""

    graph: LinkGraph
    costs: Floats  # a row per link
    alive: Mask
    distance: Floats  # this and the next have a row per vertex, as `LinkGraph.search` gives them
    toward_sink: Indices
    routes: Routes

    @classmethod
    def search(cls, graph: LinkGraph, costs: Floats, alive: Mask) -> "Paths":
        """Finds each node's cheapest route, to whichever sink is best."""
        working = graph.among(alive, costs)
        distance, toward_sink = graph.search(working)
        chosen = _preferred(graph.sender, graph.receiver, working, distance, toward_sink)
        return cls(graph, costs, alive.copy(), distance, toward_sink, graph.routes_over(chosen))

    def renewed(self, graph: LinkGraph, costs: Floats, alive: Mask) -> "Paths":
        """The routes that `search` gives, found faster if the only change is that nodes have died."""
        if len(costs) >= FEWEST_LINKS_TO_MEND and self._differs_by_deaths(graph, costs, alive):
            cut_off = _behind(self.alive & ~alive, self.toward_sink[: graph.nodes])
            if np.count_nonzero(cut_off) <= MOST_SHARE_TO_MEND * graph.nodes:
                mended = self._mended(cut_off, alive)
                if mended._every_link_counts():
                    return mended
        return Paths.search(graph, costs, alive)

    def _differs_by_deaths(self, graph: LinkGraph, costs: Floats, alive: Mask) -> bool:
        if graph is not self.graph or (alive & ~self.alive).any():
            return False
        return costs is self.costs or np.array_equal(costs, self.costs)

    def _mended(self, cut_off: Mask, alive: Mask) -> "Paths":
        """The paths after some deaths.

        A death lengthens only the paths that led through the dead node, so only those are searched.
        """
        graph, lost = self.graph, np.flatnonzero(cut_off)
        distance, toward_sink = self.distance.copy(), self.toward_sink.copy()
        distance[lost], toward_sink[lost] = np.inf, NO_ROUTE
        orphans = lost[alive[lost]]
        if len(orphans):
            distance[orphans], toward_sink[orphans] = graph.search_from(distance, orphans, self.costs)

        # In a tie a route can differ from the search's path, so a node that is no orphan may send to one.
        next_hop, send_cost = self.routes.next_hop.copy(), self.routes.send_cost.copy()
        to_node = self.routes.routed & (next_hop < graph.nodes)
        stale = np.flatnonzero(cut_off | (to_node & cut_off.take(next_hop, mode="clip")))
        next_hop[stale], send_cost[stale] = NO_ROUTE, 0.0
        links = graph.links_from(stale)
        sender, receiver = graph.sender[links], graph.receiver[links]
        chosen = _preferred(sender, receiver, self.costs[links], distance, toward_sink)
        next_hop[sender[chosen]] = receiver[chosen]
        send_cost[sender[chosen]] = graph.send_cost[links[chosen]]
        return Paths(graph, self.costs, alive.copy(), distance, toward_sink, Routes(next_hop, send_cost))

    def _every_link_counts(self) -> bool:
        """Whether every link adds to a path's cost.

        If one does not, mending could give other routes than a new search.
        """
        farthest = self.distance[self.distance < np.inf].max()
        return bool(self.costs.min() > _TIE * farthest)


def _preferred(
    sender: Indices, receiver: Indices, costs: Floats, distance: Floats, toward_sink: Indices
) -> Indices:
    """Which of these links, in the graph's order, is each sender's first on a shortest path."""
    # Among links that cost nothing only the search's own choice is sure not to close a loop.
    here, there = distance[sender], distance[receiver]
    shortest = (there + costs <= here * (1 + _TIE)) & (there < here) & (here < np.inf)
    good = np.flatnonzero(shortest | (toward_sink[sender] == receiver))
    senders, is_first = sender[good], np.ones(len(good), bool)
    is_first[1:] = senders[1:] != senders[:-1]
    return good[is_first]


def _behind(marked: Mask, parent: Indices) -> Mask:
    """The marked nodes, and all whose chain of parents leads through one."""
    count = len(marked)
    behind = np.append(marked, False)  # the extra slot stands for the sinks and for nowhere
    ancestor = np.append(np.where((parent < 0) | (parent > count), count, parent), count)
    while ancestor.min() < count:  # each pass looks twice as far as the last
        behind |= behind[ancestor]
        ancestor = ancestor[ancestor]
    return behind[:count]
