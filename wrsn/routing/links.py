"""Who can talk to whom. Vertices 0..n-1 are the nodes and n.. the sinks."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from wrsn.arrays import INCLUSIVE, Floats, Indices, Mask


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
