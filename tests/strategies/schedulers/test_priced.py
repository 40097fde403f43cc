"""The scheduler and the placement that follow prices."""

import pytest

from tests.worlds import FRIIS, by_hand, play, small
from wrsn.analysis.bound import Terms, upper_bound
from wrsn.network import deploy

AT_NODES = {"from": "joint", "method": "nodes"}


def first_visit(scenario, **keys):
    return play(scenario, "joint", **keys).visits.iloc[0]


@pytest.mark.parametrize(("speed", "x"), [(1000, 400), (1, 10)])
def test_the_emptier_node_is_worth_a_drive_only_if_that_is_short(tmp_path, speed, x):
    # The near node's price is (400 / 420) ** 4 = 0.82. At 1 m/s a stay is four typical drives of 195 s, so
    # the two are worth 0.82 / (780 + 10) and 1 / (780 + 400).
    nodes = {"x": [10, 400], "y": [0, 0], "drain": [0.01] * 2, "energy": [420, 400]}
    assert first_visit(by_hand(tmp_path, nodes, {"chargers.speed": speed}), **AT_NODES).x_m == x


def test_a_stay_brings_a_set_share_of_the_least_energy(tmp_path):
    nodes = {"x": [1, 2], "y": [0, 0], "drain": [0.01] * 2, "energy": [400, 410]}
    visit = first_visit(by_hand(tmp_path, nodes), **AT_NODES)
    assert visit.left_s - visit.arrived_s == pytest.approx(0.15 * 400 / 5)


def test_two_nodes_in_one_beam_outweigh_an_emptier_one(tmp_path):
    nodes = {"x": [-50, 50, 51], "y": [0] * 3, "drain": [0.01] * 3, "energy": [400, 420, 440]}
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer": FRIIS})
    assert first_visit(scenario, **AT_NODES).x_m == 50


def test_a_second_charger_counts_what_the_first_will_bring(tmp_path):
    nodes = {"x": [1, -1], "y": [0, 0], "drain": [0.01] * 2, "energy": [400, 420]}
    visits = play(by_hand(tmp_path, nodes, {"chargers.count": 2}), "joint", **AT_NODES).visits
    assert visits.node[:2].tolist() == [0, 1]


def test_joint_parks_between_nodes_where_that_pays(tmp_path):
    # At 9 m both get 1000 / 109² = 0.084 W. Taking turns at the nodes would give each 0.05 W.
    transfer = {"model": "friis", "alpha": 1000, "beta": 100, "range": 10}
    nodes = {"x": [0, 18], "y": [0, 0], "drain": [0.2, 0.2]}
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer": transfer, "chargers.speed": 100})
    assert play(scenario, "joint").summary["lifetime_s"] == pytest.approx(1000 / (0.2 - 0.0842), rel=0.01)


@pytest.mark.parametrize("seed", [0, 1])
def test_joint_comes_near_the_bound_over_all_routings(seed):
    changes = {"network.traffic.scale": 12, "chargers.speed": 1000, "chargers.capacity": "unlimited"}
    scenario = small(changes | {"run_until": "lifetime"})
    best = upper_bound(scenario, deploy(scenario, seed), Terms()).seconds
    assert (
        0.93 * best <= play(scenario, "joint", seed, reroute_every=best / 100).summary["lifetime_s"] <= best
    )
