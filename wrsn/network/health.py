"""The weak points of a network at time 0, found without simulating it."""

from dataclasses import dataclass

import numpy as np

from wrsn.network.arrays import Floats, Indices
from wrsn.network.deployment import Network
from wrsn.network.transfer import Transfer

# With more links than this the search for cut vertices would take minutes and gigabytes.
MAX_SEARCHED_LINKS = 4_000_000
_MOST_PLACES = 1000


@dataclass(frozen=True, eq=False)
class Health:
    """Nodes are given by their row."""

    hops: Indices
    """(n,): the length of each node's route, 0 for a node that has none."""
    cut_vertices: dict[int, int] | None
    """How many others lose every path to a sink with each such node, worst first. None if not searched."""
    lifetimes: Floats
    """(n,): seconds until each node dies with no charger, if its drain stays as it starts."""
    demand: float
    """The watts that all nodes drain."""
    supply: float
    """The watts that one charger delivers, to all nodes in its range, from the best node's place."""
    peak: float
    """The most watts that one charger can deliver to one node."""


def examine(network: Network) -> Health:
    usable, drain = network.initial - network.floor, network.drain
    lifetimes = np.divide(usable, drain, out=np.full(len(drain), np.inf), where=drain > 0)
    transfer = Transfer(network.scenario)
    searched = len(network.links.sender) <= MAX_SEARCHED_LINKS
    return Health(
        _hops(network.next_hop),
        _cut_vertices(network) if searched else None,
        lifetimes,
        float(drain.sum()),
        _supply(network, transfer),
        transfer.peak,
    )


def _hops(next_hop: Indices) -> Indices:
    """By pointer jumping: each round doubles the stretch of route that a node has counted."""
    count = len(next_hop)
    hops = np.append(next_hop >= 0, False).astype(np.intp)
    ahead = np.append(np.where(next_hop < 0, count, np.minimum(next_hop, count)), count)
    for _ in range(count.bit_length()):
        hops, ahead = hops + hops[ahead], ahead[ahead]
    return hops[:count]


def _cut_vertices(network: Network) -> dict[int, int]:
    import networkx

    # Any sink will do, so they count as one vertex.
    sink, links = len(network.ids), network.links
    graph = networkx.Graph()
    graph.add_node(sink)
    once = links.sender < links.receiver
    ends = links.sender[once].tolist(), np.minimum(links.receiver[once], sink).tolist()
    graph.add_edges_from(zip(*ends, strict=True))
    depth = networkx.single_source_shortest_path_length(graph, sink)
    blocks = (block for block in networkx.biconnected_components(graph) if next(iter(block)) in depth)
    # A block hangs on its vertex nearest to the sink. The deepest go first, to be counted in those above.
    hanging = [(min(block, key=depth.get), block) for block in blocks]
    behind: dict[int, int] = {}
    for top, block in sorted(hanging, key=lambda pair: -depth[pair[0]]):
        behind[top] = behind.get(top, 0) + sum(1 + behind.get(node, 0) for node in block if node != top)
    behind.pop(sink, None)
    return dict(sorted(behind.items(), key=lambda pair: (-pair[1], pair[0])))


def _supply(network: Network, transfer: Transfer) -> float:
    if transfer.contact:
        return transfer.peak
    positions, power = network.positions, network.scenario.chargers.power
    places = positions[:: -(-len(positions) // _MOST_PLACES)]
    best = max(float(transfer.power(np.hypot(*(positions - place).T)).sum()) for place in places)
    return best if power is None else min(best, power)
