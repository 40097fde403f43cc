"""A minimum spanning tree on energy-aware costs. It suits relays that aggregate, since each sends little."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from wrsn.routing.graph import LinkGraph
from wrsn.routing.routes import Routes
from wrsn.routing.rules.energy_aware import EnergyAware
from wrsn.routing.view import RoutingView


class SpanningTree(EnergyAware):
    name = "spanning_tree"
    sentence = (
        "a minimum spanning tree on energy relative to what nodes have left, renewed every {reroute_every}"
    )

    def route(self, view: RoutingView, graph: LinkGraph) -> Routes:
        nodes, vertices = graph.nodes, graph.vertices
        up = view.is_up
        links = np.flatnonzero((view.sender < view.receiver) & up[view.sender] & up[view.receiver])
        low, high = view.sender[links], view.receiver[links]

        # A link between nodes may come to be used either way, so it costs the mean of the two.
        price = np.append(1 / np.where(view.alive, view.usable, np.inf), np.zeros(vertices - nodes))
        mean_price = np.where(high < nodes, (price[low] + price[high]) / 2, price[low])
        costs = (view.send_cost[links] + view.receive_cost[links]) * mean_price

        # Any sink will do, so the sinks are joined first. Ranks give the tree that the costs give, but are
        # never 0, which SciPy takes for no link, and never tie.
        others = np.arange(nodes + 1, vertices)
        order = np.argsort(costs, kind="stable")
        ends = np.append(np.full_like(others, nodes), low[order]), np.append(others, high[order])
        ranks = np.arange(1.0, len(ends[0]) + 1)
        matrix = csr_array((ranks, [end.astype(np.int32) for end in ends]), shape=(vertices, vertices))
        parent = breadth_first_order(minimum_spanning_tree(matrix), nodes, directed=False)[1]
        return graph.routes_over(np.flatnonzero(parent[view.sender] == view.receiver))
