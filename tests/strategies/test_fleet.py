"""Territories of even drain, and trips that allow for a refill. Chargers give 5 W and drive 1 m/s."""

import numpy as np
import pytest

from tests.worlds import by_hand, play
from wrsn.strategies.fleet import balanced

LINE = np.array([[0.0, 0], [10, 0], [20, 0], [100, 0]])


@pytest.mark.parametrize(
    ("drain", "expected"),
    [
        ([1, 1, 1, 1], [0, 0, 1, 1]),  # 3 W and 1 W become 2 W each, by the node nearest the border
        ([0.41, 0.41, 0.41, 0.41], [0, 0, 0, 1]),  # 1.23 W is under a quarter of 5 W
        ([0.42, 0.42, 0.42, 0.42], [0, 0, 1, 1]),
        ([1, 1, 0.09, 1.91], [0, 0, 0, 1]),  # 2.09 W is within 5 % of the mean
        ([1, 1, 0.11, 1.89], [0, 0, 1, 1]),
        ([0.5, 0.5, 3, 2], [1, 1, 0, 1]),  # the nearest node would only make the other one too heavy
        ([0, 0, 4, 0], [0, 0, 0, 1]),  # one node cannot be divided
    ],
)
def test_a_heavy_territory_hands_over_its_nearest_nodes(drain, expected):
    labels = balanced(LINE, np.array(drain, float), np.array([0, 0, 0, 1]), LINE[[1, 3]], 5)
    assert labels.tolist() == expected


@pytest.mark.parametrize("strategy", ["every-node", "edf", "periodic-tsp"])
def test_two_chargers_divide_a_group_that_one_cannot_carry(tmp_path, strategy):
    # By position alone, one charger would get 6 W and the other 0.1 W.
    nodes = {"x": [-1, 1, 40], "y": [0] * 3, "drain": [3, 3, 0.1]}
    keys = {} if strategy == "periodic-tsp" else {"fleet": "territory"}
    scenario = by_hand(tmp_path, nodes, {"chargers.count": 2, "chargers.speed": 10, "horizon": 3000})
    run = play(scenario, strategy, restarts=20, **keys)
    chargers = run.visits.groupby("node").charger.unique()
    assert sorted([*chargers[0], *chargers[1]]) == [0, 1]
    assert run.summary["censored"]


@pytest.mark.parametrize(("capacity", "first"), [(5000, 0), (1000, 1)])
def test_a_trip_gives_way_to_a_node_that_a_refill_would_keep_waiting(tmp_path, capacity, first):
    # Node 0 asks, and takes 700 J. Node 1 has 500 s to live, and would be reached at 170 s. But 1000 J
    # are too few for both, and a refill of 500 s comes between.
    nodes = {"x": [10, -10], "y": [0, 0], "energy": [300, 500], "drain": [1e-6, 1]}
    scenario = by_hand(tmp_path, nodes, {"chargers.capacity": capacity, "chargers.refill": 2, "horizon": 300})
    assert play(scenario, "kmeans-members", clusters=2).visits.node[0] == first


def test_a_trip_gives_way_when_the_second_neediest_would_be_late(tmp_path):
    # After node 0, node 1 would be reached in good time at 170 s. But it takes 127.5 s to charge, and node 2
    # would be reached at 517.5 s, with 600 s to live.
    nodes = {"x": [10, -10, -230], "y": [0] * 3, "energy": [300, 510, 600], "drain": [1e-6, 1, 1]}
    assert play(by_hand(tmp_path, nodes, {"horizon": 300}), "kmeans-members", clusters=3).visits.node[0] == 1
