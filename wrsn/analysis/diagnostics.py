"""The weak points of a network at time 0, found without simulating it."""

import math
from dataclasses import dataclass

import numpy as np

from wrsn.common.arrays import Floats, Indices
from wrsn.models.beams import best_heading, in_sector
from wrsn.models.transfer import Transfer
from wrsn.network.deployment import Network
from wrsn.scenario.sections.chargers import ChargersSection

# With more links than this the search for cut vertices would take minutes and gigabytes.
MAX_SEARCHED_LINKS = 4_000_000
# A charger's best place is looked for among this many of the nodes' own.
_MOST_PLACES = 1000


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What `wrsn check` says about one network. Nodes are given by their row."""

    hops: Indices
    """(n,): the length of each node's route, 0 for a node that has none."""
    cut_vertices: dict[int, int] | None
    """How many others lose every path to a sink with each such node, worst first. None if not searched."""
    lifetimes: Floats
    """(n,): seconds until each node dies with its harvest and no charger, if its drain stays as it starts."""
    demand: float
    """The watts that all nodes drain."""
    supply: float
    """The watts that one charger delivers, to all nodes in its range, from the best node's place, or
    from its depot if it stands there. Of unlike chargers, this and `peak` are means."""
    peak: float
    """The most watts that one charger can deliver to one node."""


def diagnose(network: Network) -> Diagnosis:
    fleet = network.scenario.fleet
    searched = len(network.links.sender) <= MAX_SEARCHED_LINKS
    return Diagnosis(
        network.routes.hops(),
        _cut_vertices(network) if searched else None,
        network.lifetimes(network.drain),
        float(network.drain.sum()),
        sum(kind.count * _supply(network, kind) for kind in fleet.kinds) / fleet.count,
        fleet.peak_power / fleet.count,
    )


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


def _supply(network: Network, kind: ChargersSection) -> float:
    positions, transfer = network.positions, kind.transfer_model()
    places = positions[:: math.ceil(len(positions) / _MOST_PLACES)]
    if kind.stands and not kind.is_placed:
        places = np.array([kind.depot])
    elif transfer.serves_one:
        return transfer.peak
    best = max(_delivered(positions, place, transfer) for place in places)
    return best if kind.power is None else min(best, kind.power)


def _delivered(positions: Floats, place: Floats, transfer: Transfer) -> float:
    """The watts that a charger at `place` gives to these nodes, with a beam at its best heading."""
    offsets = positions - place
    watts = transfer.power(np.hypot(*offsets.T), place, positions)
    if transfer.serves_one:
        return float(watts.max())
    if transfer.is_directional:
        offsets, watts = offsets[watts > 0], watts[watts > 0]
        heading = best_heading(offsets, watts, np.ones(len(watts)), transfer.angle, None, None)
        watts = watts[in_sector(offsets[:, 0], offsets[:, 1], heading, transfer.angle)]
    return float(watts.sum())


def out_of_reach(network: Network) -> Indices:
    """The nodes that no charger can ever give anything, as far as its depot and battery tell."""
    reached = np.zeros(len(network.ids), bool)
    for kind in network.scenario.fleet.kinds:
        if kind.is_placed or not (kind.stands or kind.move_cost):
            return np.empty(0, np.intp)
        trip = 0.0 if kind.stands else kind.capacity / kind.move_cost / 2
        meters = network.scenario.travel_of(kind).lengths(kind.depot, network.positions)
        if kind.stands or kind.transfer_model().range:  # power passes through obstacles
            meters = np.hypot(*(network.positions - kind.depot).T)
        reached |= meters <= trip + kind.transfer_model().reach
    return np.flatnonzero(~reached)
