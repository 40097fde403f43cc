"""Cluster heads with chargers that collect, by hand.

Node 0 is head, and makes 4 bit/s. Its member makes 6 bit/s. A bit costs 0.01 J to send, 0.02 J to receive and
0.005 J to merge, and the head keeps half of what it gathers.
"""

import pytest

import wrsn
from tests.worlds import Script, by_hand

PAIR = {"x": [100, 110], "y": [0, 0], "rate": [4, 6]}
WORLD = {"horizon": 1000, "network.aggregation": {"output": "50 %", "cost": 0.005}}
# The stop is midway between the nodes, 105 s from the sink, and charges neither.
TOUR = {"from": "kmeans", "clusters": 1, "collect": "buffered", "tour_every": 1000}


class FirstNode:
    def elect(self, view):
        return [0]


class InTurn:
    def elect(self, view):
        return [view.round % 2]


def run(folder, keys, changes=None, rule=FirstNode):
    strategies = {"strategies": {"mine": {"heads": "fixed", **keys}}}
    scenario = by_hand(folder, PAIR, WORLD | {"network.radio.upload": 105} | (changes or {}) | strategies)
    return wrsn.simulate(scenario, "mine", heads={"fixed": rule}, schedulers={"parked": Script([])})


def used(run):
    return (run.nodes.initial_j - run.nodes.final_j).tolist()


def test_a_head_sends_to_a_parked_charger_that_is_nearer_than_the_sink(tmp_path):
    changes = {"chargers.depot": [90, 0], "network.radio.free_space": 1e-5, "network.radio.upload": None}
    live = run(tmp_path, {"from": "parked", "collect": "live"}, changes)
    # Both hops are 10 m long, and so cost 0.011 J/bit.
    assert used(live) == pytest.approx([1000 * (6 * 0.02 + 10 * 0.005 + 5 * 0.011), 1000 * 6 * 0.011])


def test_shrunk_data_waits_in_the_head_and_counts_as_it_was_sensed(tmp_path):
    buffered = run(tmp_path, TOUR)
    # After 105 s the head holds 525 bits. Their upload takes 5 s, so they are at the sink at 215 s.
    assert used(buffered) == pytest.approx([1000 * (6 * 0.02 + 10 * 0.005) + 525 * 0.01, 1000 * 6 * 0.01])
    summary = buffered.summary
    assert [summary[f"{where}_bit"] for where in ("made", "delivered", "waiting")] == pytest.approx(
        [10_000, 1050, 8950]
    )
    assert summary["mean_delay_s"] == pytest.approx(215 - 105 / 2)
    assert buffered.arrays["buffers"]["fullest_bit"].tolist() == pytest.approx([5 * 895, 0])


def test_a_full_head_drops_the_data_of_its_whole_cluster(tmp_path):
    summary = run(tmp_path, TOUR, {"network.buffer": 1000}).summary
    # It is emptied at 105 s, and full again 200 s later.
    assert summary["lost_bit"] == pytest.approx(10 * (1000 - 305))


def test_a_former_head_keeps_what_it_gathered_until_the_charger_comes(tmp_path):
    in_turn = run(tmp_path, TOUR | {"round": 100}, {"horizon": 300}, InTurn)
    # At 105 s node 0 hands over the 500 bits of round 0, and node 1 the 25 bits of round 1 so far.
    as_head = [6 * 0.02 + 10 * 0.005, 4 * 0.02 + 10 * 0.005]
    first, second = 200 * as_head[0] + 100 * 4 * 0.01 + 5, 100 * as_head[1] + 200 * 6 * 0.01 + 0.25
    assert used(in_turn) == pytest.approx([first, second])
    assert in_turn.summary["delivered_bit"] == pytest.approx(1050)


def test_what_a_member_loses_on_the_way_to_its_head_is_lost_at_once(tmp_path):
    summary = run(tmp_path, TOUR, {"network.radio.loss": "50 %", "network.radio.retries": 0}).summary
    # The head gathers 7 bit/s, and its own link drops half of the 735 bits that it uploads.
    assert (summary["delivered_bit"], summary["lost_bit"]) == pytest.approx((367.5, 3 * 1000 + 367.5))


def test_the_upload_must_carry_only_what_the_heads_keep(tmp_path):
    assert run(tmp_path, TOUR, {"network.radio.upload": 6}).summary["ended_s"] == 1000
    with pytest.raises(wrsn.InputError, match=r"5 bit/s, and chargers can collect 4"):
        run(tmp_path, TOUR, {"network.radio.upload": 4})
