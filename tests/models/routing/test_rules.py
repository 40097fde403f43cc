import networkx as nx
import numpy as np
import pytest

from tests.worlds import by_hand, play, small
from wrsn.network import deploy


def test_drain_by_hand(tmp_path):
    # The 10 m hop is free space (1e-4 * 100 against 1e-7 * 1e4) and the 100 m hop multipath (1 against 10).
    radio = {
        "range": 100,
        "transmit": 0.01,
        "receive": 0.02,
        "free_space": 1e-4,
        "multipath": 1e-7,
        "idle": 0.5,
    }
    nodes = {"x": [10, 110, 500], "y": [0, 0, 0], "rate": [3, 2, 9]}
    network = deploy(
        by_hand(tmp_path, nodes, {"network.radio": radio, "network.allow_disconnected": True}), 0
    )
    assert network.next_hop.tolist() == [3, 0, -1]
    assert network.drain.tolist() == pytest.approx([0.5 + 5 * 0.02 + 2 * 0.02, 0.5 + 2 * 10.01, 0.5])


@pytest.mark.parametrize(
    ("rule", "hops"), [("direct", [3, 3, 3]), ("min_hop", [3, 3, 1]), ("min_energy", [3, 0, 1])]
)
def test_the_rules_differ(tmp_path, rule, hops):
    changes = {"network.routing": rule, "network.radio.range": 20, "network.radio.free_space": 1}
    assert (
        deploy(by_hand(tmp_path, {"x": [10, 20, 30], "y": [0, 0, 0]}, changes), 0).next_hop.tolist() == hops
    )


@pytest.mark.parametrize("rule", ["min_hop", "min_energy", "energy_aware"])
@pytest.mark.parametrize("side", [1, -1])
def test_ties_go_to_the_earlier_node(tmp_path, rule, side):
    nodes = {"x": [10, 10, 20], "y": [5 * side, -5 * side, 0]}
    assert (
        deploy(by_hand(tmp_path, nodes, {"network.routing": rule, "network.radio.range": 12}), 0).next_hop[2]
        == 0
    )


def test_a_range_includes_its_end_despite_rounding(tmp_path):
    nodes = {"x": [0.1, 0.2, 0.3, 0.4], "y": [0] * 4}
    assert deploy(by_hand(tmp_path, nodes, {"network.radio.range": 0.1}), 0).next_hop.tolist() == [4, 0, 1, 2]


def test_links_that_cost_nothing_make_no_loop(tmp_path):
    changes = {"network.routing": "min_energy", "network.radio.range": 10, "network.radio.free_space": 1}
    changes |= {"network.radio.transmit": 0, "network.radio.receive": 0}
    nodes = {"x": [20, 20, 20, 10], "y": [0] * 4, "rate": [1] * 4}
    assert deploy(by_hand(tmp_path, nodes, changes), 0).drain.tolist() == [100, 100, 100, 400]


def test_each_node_uses_its_nearest_sink(tmp_path):
    scenario = by_hand(tmp_path, {"x": [10, 90], "y": [0, 0]}, {"network.sink": [[0, 0], [100, 0]]})
    assert deploy(scenario, 0).next_hop.tolist() == [2, 3]


@pytest.mark.parametrize("seed", range(5))
def test_min_energy_agrees_with_networkx(seed):
    network = deploy(small({"network.nodes.count": 40, "network.radio.free_space": 1e-6}), seed)

    def cost(to, sender, link):
        return 5e-5 + max(1e-6 * link["length"] ** 2, 2e-10 * link["length"] ** 4) + 1e-4 * (to < 40)

    paths = nx.single_source_dijkstra_path(network.graph(), 40, weight=cost)
    assert network.next_hop.tolist() == [paths[node][-2] for node in range(40)]


def test_a_long_chain_carries_everything_behind_it(tmp_path):
    nodes = {"x": list(range(1, 71)), "y": [0] * 70, "rate": [1] * 70}
    behind = np.arange(69, -1, -1)
    drain = deploy(by_hand(tmp_path, nodes, {"network.radio.range": 1}), 0).drain
    assert drain == pytest.approx((behind + 1) * 0.01 + behind * 0.02)


def test_energy_aware_routes_take_turns(tmp_path):
    # Relaying costs 3 W. The fuller relay does it, and that is looked at every 100 s.
    nodes = {"x": [10, 10, 20], "y": [5, -5, 0], "rate": [0, 0, 100], "energy": [900, 1000, 1000]}
    changes = {"network.routing": "energy_aware", "network.reroute_every": 100, "network.radio.range": 12}
    run = play(by_hand(tmp_path, nodes, {**changes, "horizon": 250}))
    assert run.nodes.final_j.tolist() == pytest.approx([900 - 300, 1000 - 300 - 150, 750])


def test_a_node_behind_a_dead_relay_has_no_route(tmp_path):
    # The relay drains 3 W and dies at 100 s. From then on the far node sends nothing, and keeps its 900 J.
    nodes = {"x": [10, 20], "y": [0, 0], "rate": [0, 100], "energy": [300, 1000]}
    run = play(by_hand(tmp_path, nodes, {"network.radio.range": 10, "run_until": "horizon"}))
    assert run.summary["coverage_lost_s"] == pytest.approx(100)
    assert run.nodes.final_j.tolist() == pytest.approx([0, 900])
