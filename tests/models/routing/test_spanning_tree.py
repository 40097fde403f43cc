import networkx as nx
import pytest

from tests.worlds import by_hand, play, small
from wrsn.network import deploy


@pytest.mark.parametrize("seed", range(3))
def test_it_is_the_tree_that_networkx_finds(seed):
    scenario = small({"network.routing": "spanning_tree", "network.sink": [[5, 5], [50, 50]]})
    network = deploy(scenario, seed)
    usable, graph = network.initial - 50, network.graph()
    for low, high, link in graph.edges(data=True):
        send = 5e-5 + max(1e-7 * link["length"] ** 2, 2e-10 * link["length"] ** 4)
        if high < 12:
            link["weight"] = (send + 1e-4) * (1 / usable[low] + 1 / usable[high]) / 2
        else:
            link["weight"] = send / usable[low]
    graph.add_edge(12, 13, weight=0)
    expected = set(map(frozenset, nx.minimum_spanning_tree(graph).edges)) - {frozenset([12, 13])}
    assert set(map(frozenset, enumerate(network.next_hop.tolist()))) == expected


def test_a_node_behind_a_dead_relay_is_left_out(tmp_path):
    nodes = {"x": [10, 20, 30], "y": [0] * 3, "rate": [1] * 3, "energy": [1000, 40, 1000]}
    changes = {"network.radio.range": 11, "network.routing": "spanning_tree", "run_until": "horizon"}
    assert play(by_hand(tmp_path, nodes, changes)).nodes.final_j.tolist() == pytest.approx([840, 0, 990])
