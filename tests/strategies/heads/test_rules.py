"""Who is elected, and whom the others join."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import wrsn
from tests.worlds import FRIIS, by_hand, play, small
from wrsn.strategies.built_in import HEAD_RULES
from wrsn.strategies.heads.rules import Clusters, ElectionView

MERGE = {"network.aggregation": {"output": "max"}}


def elections(name, initial, rounds=1, positions=None, clusters_of=None, **keys):
    rule, rng = HEAD_RULES[name](HEAD_RULES[name].Keys(**keys)), np.random.default_rng(0)
    initial, alive = np.array(initial, float), np.ones(len(initial), bool)
    rest = positions, None, alive, alive, initial, initial, None, clusters_of
    return [rule.elect(ElectionView(0, index, rng, rng.random(len(alive)), *rest)) for index in range(rounds)]


def test_under_leach_each_node_is_head_once_an_epoch_and_every_round_has_its_share():
    held = [elected.heads for elected in elections("leach", [1] * 1000, 10, clusters=200)]
    for epoch in (held[:5], held[5:]):
        assert sorted(np.concatenate(epoch)) == list(range(1000))
    assert [len(heads) for heads in held] == pytest.approx([200] * 10, abs=40)  # three standard deviations


@pytest.mark.parametrize(("clusters", "epoch"), [(270, 4), (300, 3)])
def test_leachs_epoch_is_the_nearest_whole_number_of_rounds(clusters, epoch):
    # 1 / p is 3.7 and 3.3. No node is head twice within an epoch, and some are again right after it.
    held = [elected.heads for elected in elections("leach", [1] * 1000, epoch + 1, clusters=clusters)]
    within = np.concatenate(held[:epoch])
    assert len(set(within)) == len(within) and set(within) & set(held[epoch])


def test_under_sep_a_node_with_four_times_the_energy_is_head_four_times_as_often():
    # With p = 0.1 and a mean of 1.6 J, the epochs are 16 and 4 rounds.
    held = elections("sep", [4] * 4 + [1] * 16, 32, clusters=2)
    assert np.bincount(np.concatenate([elected.heads for elected in held])).tolist() == [8] * 4 + [2] * 16


@pytest.mark.parametrize("seed", range(5))
def test_leach_c_comes_near_the_best_of_all_choices_among_the_richer_nodes(seed):
    rng = np.random.default_rng(seed)
    positions, energy = rng.uniform(0, 100, (24, 2)), rng.uniform(1, 2, 24)
    richer, squared = np.flatnonzero(energy >= energy.mean()), cdist(positions, positions) ** 2
    best = min(squared[list(heads)].min(axis=0).sum() for heads in combinations(richer, 3))
    (elected,) = elections("leach_c", energy, positions=positions, clusters=3)
    assert len(elected.heads) == 3 and set(elected.heads) <= set(richer)
    assert squared[elected.heads].min(axis=0).sum() <= 1.02 * best


MEMBERSHIPS = np.array([[1, 0], [0.8, 0.2], [0.6, 0.4], [0.1, 0.9]])


@pytest.mark.parametrize(
    ("join", "to_first"), [("cluster", [1, 1, 1, 0]), ("split", [1, 1, 0.6, 0])], ids=["cluster", "split"]
)
def test_richest_and_the_ways_to_join_it(join, to_first):
    clusters = Clusters(MEMBERSHIPS, np.zeros((4, 2), bool))
    (elected,) = elections("richest", [5, 9, 7, 1], clusters_of=clusters, join=join)
    assert elected.heads.tolist() == [1, 3]
    assert elected.wishes.tolist() == [pytest.approx(to_first), pytest.approx(1 - np.array(to_first))]


def test_split_data_is_paid_for_at_each_head(tmp_path):
    def method(points, clusters, weights, rng):
        return points[[1, 3]], MEMBERSHIPS

    nodes = {"x": [10, 20, 30, 40], "y": [0] * 4, "rate": [10] * 4, "energy": [500, 900, 700, 100]}
    strategies = {"mine": {"from": "kmeans-heads", "method": "own", "clusters": 2, "join": "split"}}
    scenario = by_hand(tmp_path, nodes, {**MERGE, "strategies": strategies})
    drains = wrsn.simulate(scenario, "mine", methods={"own": method}).nodes.initial_drain_w
    assert drains.tolist() == pytest.approx([0.1, 0.1 + 16 * 0.02, 0.1, 0.1 + 4 * 0.02])


@pytest.mark.parametrize(("preset", "head"), [("kmeans-heads", 3), ("kmeans", 1)])
def test_with_a_charger_the_head_is_the_richest_that_it_reaches(tmp_path, preset, head):
    # The center is at 35 m, and the range of 25 m takes in nodes 1 and 2.
    nodes = {"x": [0, 20, 30, 90], "y": [0] * 4, "rate": [1] * 4, "energy": [800, 600, 500, 900]}
    scenario = by_hand(tmp_path, nodes, {**MERGE, "chargers.transfer": FRIIS, "horizon": 10})
    assert set(play(scenario, preset, heads="richest", clusters=1).nodes["head"]) == {head}


@pytest.mark.parametrize("preset", ["kmeans-heads", "leach-c"])
def test_a_node_that_is_cut_off_takes_no_head_away(tmp_path, preset):
    # Node 2 sends nothing, so it would stay the richest for good.
    nodes = {"x": [10, 20, 90], "y": [0] * 3, "rate": [1] * 3, "energy": [500, 600, 1000]}
    changes = {**MERGE, "network.radio.range": 11, "network.allow_disconnected": True, "horizon": 10}
    assert play(by_hand(tmp_path, nodes, changes), preset, clusters=1).nodes["head"].tolist() == [1, 1, -1]


@pytest.mark.parametrize("keys", [{"from": "leach-c"}, {"from": "fcm-heads", "join": "split"}])
def test_elections_go_on_when_all_that_live_are_cut_off(tmp_path, keys):
    # Node 0 is head and pays 0.02 + 0.01 W.
    nodes = {"x": [10, 20], "y": [0, 0], "rate": [1, 1], "energy": [0.3, 0.2]}
    mine = {"mine": {**keys, "clusters": 1, "round": 15}}
    changes = {**MERGE, "network.radio.range": 11, "horizon": 40, "run_until": "horizon", "strategies": mine}
    summary = wrsn.simulate(by_hand(tmp_path, nodes, changes), "mine").summary
    assert (summary["deaths"], summary["first_death_s"]) == (1, pytest.approx(10))


def test_heads_take_turns_by_the_round_and_urgency_sees_the_mean_drain(tmp_path):
    # A head pays 0.3 W and a member 0.1 W.
    seen = {}

    class Watch:
        def decide(self, view):
            seen[view.now] = view.drain.tolist(), (view.energy / view.time_to_live).tolist()
            return wrsn.Wait(wrsn.Until(time=view.now + 100))

    nodes = {"x": [10, 20], "y": [0, 0], "rate": [10, 10], "energy": [1000, 990]}
    keys = {"heads": "richest", "method": "hard", "clusters": 1, "round": 100}
    play(by_hand(tmp_path, nodes, {**MERGE, "horizon": 150}), Watch, **keys, **{"from": "mine"})
    assert seen[0] == (pytest.approx([0.3, 0.1]), pytest.approx([0.3, 0.1]))
    assert seen[100] == (pytest.approx([0.1, 0.3]), pytest.approx([0.2, 0.2]))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"from": "none", "heads": "richest"}, "richest needs clusters"),
        ({"from": "every-node", "heads": "richest"}, "richest needs clusters"),
        ({"from": "leach", "join": "split"}, "needs a head for each cluster"),
        ({"from": "none", "heads": "leech"}, "Did you mean 'leach'"),
        ({"from": "leach", "clusters": 13}, "more than the 12 nodes"),
        ({"from": "leach", "round": 1e-9}, "limit of .* events"),
        ({"from": "fcm", "round": 5}, "round has no effect"),
        ({"from": "fcm", "aggregate": "relays", "collect": "buffered"}, "cannot merge buffered data"),
    ],
)
def test_what_cannot_work_is_refused(keys, message):
    with pytest.raises(wrsn.InputError, match=message):
        wrsn.simulate(small({"strategies": {"mine": keys}}), "mine")


@pytest.mark.parametrize(
    "keys", [{"from": "kmeans-heads", "clusters": 1}, {"from": "none", "aggregate": "relays"}]
)
@pytest.mark.parametrize(("changes", "sent"), [({}, 20), ({"network.aggregation.output": "100 %"}, 30)])
def test_one_packet_is_sent_on_by_default(tmp_path, keys, changes, sent):
    chain = {"x": [10, 20], "y": [0, 0], "rate": [20, 10], "energy": [1000, 900]}
    scenario = by_hand(tmp_path, chain, {"network.radio.range": 12, "strategies": {"it": keys}, **changes})
    drains = wrsn.simulate(scenario, "it").nodes.initial_drain_w
    assert drains.tolist() == pytest.approx([10 * 0.02 + sent * 0.01, 10 * 0.01])


def test_neither_heads_nor_merging_relays_get_a_bound(tmp_path):
    strategies = {"leach": {}, "tree": {"from": "none", "routing": "spanning_tree", "aggregate": "relays"}}
    scenario = small({**MERGE, "horizon": 10, "bound": True, "strategies": strategies})
    results = wrsn.run(scenario, tmp_path, jobs=1, report=False)
    assert results.runs.bound_s.isna().all() and any("No upper bound" in note for note in results.notes)


def test_leach_c_finds_the_middle_of_each_group_among_more_nodes_than_it_swaps():
    square = np.array([(x, y) for x in range(-7, 8) for y in range(-7, 8)], float)
    middles = np.array([[0, 0], [100, 0], [0, 100], [100, 100]])
    positions = np.random.default_rng(0).permutation(np.vstack([square + middle for middle in middles]))
    (elected,) = elections("leach_c", [1] * 900, positions=positions, clusters=4)
    assert sorted(positions[elected.heads].tolist()) == sorted(middles.tolist())


def test_leach_c_gives_a_remote_node_its_own_head_in_a_large_network():
    positions = np.random.default_rng(0).uniform(0, 100, (900, 2))
    positions[[101, 502]] = [3000, 0], [0, 3000]
    (elected,) = elections("leach_c", [1] * 900, positions=positions, clusters=5)
    assert {101, 502} <= set(elected.heads)
