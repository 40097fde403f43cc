"""Drains under cluster heads, by hand. A bit costs 0.01 J to send, 0.02 J to receive and 0.005 J to merge."""

import pytest

import wrsn
from tests.worlds import by_hand, play, small

LINE = {"x": [10, 20, 30, 40], "y": [0] * 4, "rate": [1, 2, 3, 4]}
MERGE = {"network.aggregation": {"output": "10 %", "cost": 0.005}}


def run(folder, heads, nodes=LINE, changes=None, **keys):
    class Fixed:
        def elect(self, view):
            return [head for head in heads if view.alive[head]]

    strategies = {"mine": {"from": "none", "heads": "fixed", "round": 1e6, **keys}}
    scenario = by_hand(folder, nodes, {**MERGE, "strategies": strategies, **(changes or {})})
    return wrsn.simulate(scenario, "mine", heads={"fixed": Fixed})


def drains(*arguments, **keys):
    return pytest.approx(run(*arguments, **keys).nodes.initial_drain_w.tolist())


@pytest.mark.parametrize(("output", "sent"), [("10 %", 1), ("max", 4)])
def test_a_head_receives_merges_and_sends(tmp_path, output, sent):
    head = 8 * 0.02 + 10 * 0.005 + sent * 0.01
    assert drains(tmp_path, [1], changes={"network.aggregation.output": output}) == [0.01, head, 0.03, 0.04]


def test_with_no_head_all_send_to_the_sink_and_nothing_is_merged(tmp_path):
    assert drains(tmp_path, []) == [0.01, 0.02, 0.03, 0.04]


def test_a_node_that_is_nearer_the_sink_may_send_there(tmp_path):
    assert run(tmp_path, [2]).nodes["head"].tolist() == [2, 2, 2, 2]
    assert run(tmp_path, [2], join="nearest_or_sink").nodes["head"].tolist() == [-1, 2, 2, 2]


def test_with_a_limited_range_both_legs_are_relayed(tmp_path):
    # Toward head 2, node 0 goes by way of 1. The head's 1 bit/s then comes back through both.
    expected = [0.01 + 0.03, 3 * 0.01 + 0.02 + 0.03, 7 * 0.02 + 10 * 0.005 + 0.01, 0.04]
    assert drains(tmp_path, [2], changes={"network.radio.range": 11}) == expected


def test_with_an_unlimited_range_both_legs_are_one_hop_unless_the_strategy_routes(tmp_path):
    changes = {"network.routing": "min_energy", "network.radio.free_space": 1}
    assert run(tmp_path, [2], changes=changes).nodes.next_hop.tolist() == [2, 2, 4, 2]
    # The head sends back through nodes 1 and 0, so those show their hops toward the sink.
    assert run(tmp_path, [2], changes=changes, routing="min_energy").nodes.next_hop.tolist() == [4, 0, 1, 2]


def test_the_members_of_a_dead_head_join_another_at_once(tmp_path):
    # Head 3 gathers 3 + 4 bit/s, and pays 0.06 + 0.035 + 0.007 W. Head 0 pays 0.04 + 0.015 + 0.003 W for
    # 1 + 2 bit/s, and then 0.1 + 0.03 + 0.006 W.
    nodes = LINE | {"energy": [1000, 1000, 1000, 102]}
    died = run(tmp_path, [0, 3], nodes, {"run_until": "horizon"}).nodes.died_s
    assert died[[3, 0]].tolist() == pytest.approx([1000, 1000 + (1000 - 58) / 0.136])


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        # Node 3 is a leaf, and sends its 4 bit/s as they are. The others gather 7, 2.7 and 1.27.
        ("10 %", [0.27 * 0.02 + 1.27 * 0.006, 0.7 * 0.02 + 2.7 * 0.006, 4 * 0.02 + 7 * 0.006, 0.04]),
        ("max", [0.12 + 5 * 0.005, 0.12 + 6 * 0.005, 0.12 + 7 * 0.005, 0.04]),
    ],
)
def test_relays_that_aggregate(tmp_path, output, expected):
    strategies = {"tree": {"from": "none", "routing": "spanning_tree", "aggregate": "relays"}}
    changes = {**MERGE, "network.aggregation.output": output, "network.radio.range": 11}
    scenario = by_hand(tmp_path, LINE, changes | {"strategies": strategies})
    assert wrsn.simulate(scenario, "tree").nodes.initial_drain_w.tolist() == pytest.approx(expected)


def test_a_head_among_such_relays_merges_once(tmp_path):
    # Heads 0 and 3 gather 3 and 7 bit/s. The 0.7 that leave 3 become 0.07 in node 2 and 0.007 in node 1.
    expected = [
        2.007 * 0.02 + 3.007 * 0.006,
        0.02 + 0.07 * 0.026,
        0.03 + 0.7 * 0.026,
        3 * 0.02 + 7 * 0.006,
    ]
    assert drains(tmp_path, [0, 3], changes={"network.radio.range": 11}, aggregate="relays") == expected


@pytest.mark.parametrize(
    ("answer", "message"),
    [([7], "Give rows from 0 to 3"), ([0.5], "Give rows from 0 to 3"), (None, "gave None")],
)
def test_a_plug_in_with_a_bad_answer(tmp_path, answer, message):
    rule = type("Rule", (), {"elect": lambda self, view: answer})
    scenario = by_hand(tmp_path, LINE, {**MERGE, "strategies": {"mine": {"from": "none", "heads": "own"}}})
    with pytest.raises(wrsn.RunError, match=f"strategy 'mine', seed 0, at 0 s: .*{message}"):
        wrsn.simulate(scenario, "mine", heads={"own": rule})


def test_following_the_next_hops_ends_where_a_head_sends_back_through_its_member(tmp_path):
    # Node 1 is head. Node 0 sends to it, and relays what it sends to the sink, which is vertex 2.
    chain = {"x": [20, 40], "y": [0, 0], "rate": [10, 10], "energy": [500, 1000]}
    changes = {"network.radio.range": 25, "network.aggregation": {"output": "max"}}
    nodes = play(by_hand(tmp_path, chain, changes), "kmeans-heads", clusters=1).nodes
    assert nodes["head"].tolist() == [1, 1]
    assert nodes.next_hop.tolist() == [2, 0]
    # Node 0 sends 10 bit/s twice at 0.01 J/bit, and receives them once at 0.02 J/bit.
    assert nodes.initial_drain_w.tolist() == pytest.approx([0.4, 0.3])


def test_a_head_that_drains_more_than_its_harvest_is_served_although_its_mean_drain_is_less():
    changes = {"network.harvest": {"power": 0.3}, "network.aggregation": {"output": "10 %"}}
    for seed in range(3):
        run = play(small(changes | {"horizon": 3000}), "fcm", seed, heads="leach", round=100)
        assert run.summary["ended_s"] == 3000 and run.summary["visits"] > 0
