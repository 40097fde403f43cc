"""One rule of placing stops a test, worked by hand. Batteries hold 1000 J, and the peak power is 5 W."""

import numpy as np
import pytest

from tests.worlds import Script, by_hand, play
from wrsn.network import deploy
from wrsn.network.state import NetworkState
from wrsn.strategies import Until, Wait
from wrsn.strategies.fcm import FeatureKeys, node_features
from wrsn.strategies.nodes import Nodes

WIDE = {"chargers.transfer": {"model": "friis", "alpha": 500, "beta": 10, "range": 10}}


def on_a_line(folder, nodes, changes=None):
    return by_hand(folder, {"y": [0] * len(nodes["x"]), **nodes}, changes)


def stops_at(time, scenario, **keys):
    """The stops at a second decision. The first is at 0 s."""
    seen = []

    class Watcher(Script):
        def decide(self, view):
            seen.append(view.stops)
            return super().decide(view)

    play(scenario, Watcher([Wait(Until(time=time))]), **keys)
    return seen[1]


def features(scenario, **keys):
    return node_features(Nodes(NetworkState(deploy(scenario, 0))), FeatureKeys(**keys))


def test_urgency_counts_energy_above_the_floor(tmp_path):
    nodes = {"x": [0, 1], "energy": [200, 300], "drain": [1, 1]}
    scenario = on_a_line(tmp_path, nodes, {"network.battery.floor": 100})
    assert features(scenario, weighting="urgency").weights == pytest.approx([1, 0.25])


@pytest.mark.parametrize(
    ("feature", "odd_node", "side"), [("traffic", 2, 1), ("drain", 0, 1), ("time_to_live", 0, -1)]
)
def test_each_feature_reads_its_own_quantity(tmp_path, feature, odd_node, side):
    # Nodes 1 and 2 both outlive the horizon, which makes them alike. One odd value in three scores √2.
    drains = [1, 0.01, 0.01 if feature == "drain" else 0]
    scenario = on_a_line(tmp_path, {"x": [1, 2, 3], "rate": [10, 10, 50], "drain": drains})
    scores = features(scenario, features=["position", feature], feature_weights=1).points[:, 2]
    assert scores[odd_node] == pytest.approx(side * 2**0.5)


def test_a_node_that_awaits_revival_keeps_its_weight(tmp_path):
    changes = {"run_until": "horizon", "network.battery.revive_at": "50 %"}
    scenario = on_a_line(tmp_path, {"x": [0, 100], "drain": [3, 1]}, changes)
    stops = stops_at(400, scenario, method="hard", weighting="drain", clusters=1)
    assert (stops.placed, stops.positions[0, 0]) == pytest.approx((400, 25))


def test_stops_last_at_least_as_long_as_a_hundredth_of_a_battery_takes(tmp_path):
    # A quarter of the time to live would be 1 s.
    scenario = on_a_line(tmp_path, {"x": [0], "energy": [4], "drain": [1]})
    assert stops_at(0, scenario, method="nodes").expires == pytest.approx(10 / 5)


def test_stops_that_are_kept_still_end_by_the_clock(tmp_path):
    # They expire at 250 s. Looked at again at 300 s, a quarter of the time to live would keep them to 475 s.
    scenario = on_a_line(tmp_path, {"x": [0], "drain": [1]})
    stops = stops_at(300, scenario, method="nodes", recluster_every=400)
    assert (stops.placed, stops.expires) == (0, 400)


def test_the_dead_are_no_part_of_the_reach_share(tmp_path):
    scenario = on_a_line(tmp_path, {"x": [900, 0], "drain": [10, 0]}, {"run_until": "horizon"})
    summary = play(scenario, "every-node").summary
    assert (summary["dead_nodes"], summary["reach_share"]) == (1, 1)


@pytest.mark.parametrize(("x", "count"), [(19, 1), (21, 2)])
def test_one_stop_covers_two_nodes_up_to_twice_the_range_apart(tmp_path, x, count):
    scenario = on_a_line(tmp_path, {"x": [0, x]}, WIDE)
    assert len(stops_at(0, scenario, method="hard", clusters="cover").positions) == count


@pytest.mark.parametrize("fuzzifier", [2, 3])
def test_memberships_follow_the_fuzzifier(tmp_path, fuzzifier):
    x = np.array([0, 10, 40, 90, 100])
    stops = stops_at(0, on_a_line(tmp_path, {"x": x}), method="fuzzy", clusters=2, fuzzifier=fuzzifier)
    pull = np.abs(x[:, None] - stops.positions[:, 0]) ** (-2 / (fuzzifier - 1))
    assert stops.memberships == pytest.approx(pull / pull.sum(axis=1, keepdims=True))
