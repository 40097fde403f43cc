"""The stay LP with the routes free too: each link carries whatever flow lets the first death come last."""

import math

import numpy as np
from scipy.sparse import coo_array, csr_array, hstack, vstack

from wrsn.common.arrays import Floats
from wrsn.models.routing.links import LinkGraph
from wrsn.models.routing.rules import MinEnergy
from wrsn.network.deployment import Network
from wrsn.network.drain import drain_with_no_traffic
from wrsn.network.stay_lp import LEAST_RESERVE, Demand, FixedDemand, Stays

# Past this many links the interior-point method is quicker than the simplex method, and grows more slowly.
_MOST_FOR_SIMPLEX = 3000


class RoutedDemand:
    """What the nodes must drain if the routes are free to choose.

    Each node with a path to a sink produces its `rates`, in bit/s, and every node pays its `idle` watts.

    A `harvest` is the watts that each gains all the while. Lossy links cost their attempts, and drop nothing.
    """

    def __init__(self, graph: LinkGraph, rates: Floats, idle: Floats, harvest: Floats | None = None) -> None:
        self._graph, self._idle = graph, idle
        self._harvest = np.zeros(graph.nodes) if harvest is None else harvest
        self._connected = np.isfinite(graph.search(np.ones(len(graph.sender)))[0][: graph.nodes])
        self._rates = rates * self._connected

    def least_cost(self, prices: Floats) -> float:
        return self._least_drained(prices) - float(prices @ self._harvest)

    def _least_drained(self, prices: Floats) -> float:
        """The least priced drain that any routes give.

        However it is split or rerouted, a bit costs at least its shortest path at these prices.
        """
        graph, by_vertex = self._graph, np.append(prices, np.zeros(self._graph.vertices - len(prices)))
        costs = graph.send_cost * by_vertex[graph.sender] + graph.receive_cost * by_vertex[graph.receiver]
        paths = graph.search(costs)[0][: graph.nodes]
        return float(self._idle @ prices + self._rates[self._connected] @ paths[self._connected])

    def longest_life(self, gains: csr_array, usable: Floats, chargers: int) -> Stays:
        """As `stay_lp.longest_life`, where each node sends what it receives plus its own rate."""
        from scipy.optimize import linprog

        nodes, stops = gains.shape
        # The solver's tolerances are absolute, so watts, joules and bits are all brought near 1.
        watts = self._least_drained(np.ones(nodes)) / nodes
        if not watts:
            return Stays(np.zeros(stops), math.inf, np.zeros(nodes))
        joules, bits = float(usable.max()), float(self._rates.mean()) or 1.0
        reserve = np.maximum(usable / joules, LEAST_RESERVE)
        graph, links = self._graph, len(self._graph.sender)
        radio = self._by_node(graph.send_cost, graph.receive_cost) * (bits / watts)
        balance = self._by_node(np.ones(links), -np.ones(links))

        # The variables are 1 / T, the share of time at each stop, and the flow on each link.
        needs = hstack([csr_array(-reserve[:, None]), gains * (-1 / watts), radio])
        budget = csr_array(np.concatenate([[0.0], np.ones(stops), np.zeros(links)])[None, :])
        solution = linprog(
            np.append(1.0, np.zeros(stops + links)),
            A_ub=vstack([needs, budget]),
            b_ub=np.append((self._harvest - self._idle) / watts, chargers),
            A_eq=hstack([csr_array((nodes, 1 + stops)), balance]),
            b_eq=self._rates / bits,
            method="highs-ds" if links <= _MOST_FOR_SIMPLEX else "highs-ipm",
        )
        if not solution.success:
            raise ArithmeticError(f"the flow LP was not solved: {solution.message}")
        pace = solution.x[0] * watts / joules
        prices = np.maximum(-solution.ineqlin.marginals[:nodes], 0)
        return Stays(solution.x[1 : 1 + stops], 1 / pace if pace > 0 else math.inf, prices)

    def _by_node(self, at_sender: Floats, at_receiver: Floats) -> csr_array:
        """(nodes, links), with a value at each end of each link. Sinks have no row."""
        graph, links = self._graph, np.arange(len(self._graph.sender))
        places = np.append(graph.sender, graph.receiver), np.append(links, links)
        matrix = coo_array((np.append(at_sender, at_receiver), places), shape=(graph.vertices, len(links)))
        return csr_array(matrix.tocsr()[: graph.nodes])


def demand_of(
    network: Network, drain: Floats, harvest: Floats, reroutes: bool, most_links: int
) -> Demand | None:
    """What a bound may assume that the nodes drain.

    That is `drain`, net of the `harvest`, unless other routes can change it. Then it is whatever any routes
    give, or None if there are more than `most_links` links.
    """
    if not reroutes or network.hardware.fixed is not None:
        return FixedDemand(drain)
    graph = network.link_graph(MinEnergy)
    if len(graph.sender) > most_links:
        return None
    idle = drain_with_no_traffic(len(network.ids), network.hardware)
    return RoutedDemand(graph, network.own_rates, idle, harvest)
