import pytest

from tests.worlds import Script, by_hand, play, write_table
from wrsn import Charge, Move, Until
from wrsn.simulation.recording.catalog import BUILT_IN_METRICS

# A relay with no data of its own feeds the sink for node 1. Nodes 2 and 3 send directly.
NODES = {
    "x": [10, 20, 0, -10],
    "y": [0, 0, 10, 0],
    "rate": [0, 100, 200, 50],
    "energy": [600, 1000, 200, 1000],
}
RANGE = {"network.radio.range": 10}


def test_lifetime_definitions(tmp_path):
    # Node 2 dies first but has no data. The relay, dead at 200 s, cuts off node 1.
    nodes = {**NODES, "rate": [0, 100, 0, 50], "drain": [3, 1, 2, 0.5]}
    lifetimes = [
        play(by_hand(tmp_path, nodes, {**RANGE, "lifetime": definition})).summary["lifetime_s"]
        for definition in ("first_death", "coverage_lost", {"dead": "75 %"}, {"dead": "76 %"})
    ]
    assert lifetimes == pytest.approx([100, 200, 1000, 2000])


def test_network_metrics(tmp_path):
    # Node 2 (2 W) dies at 100 s and the relay (3 W) at 200 s, which silences node 1 with 800 J left.
    summary = play(by_hand(tmp_path, NODES, {**RANGE, "run_until": "horizon", "horizon": 400})).summary
    expected = {
        "first_death_s": 100,
        "first_dead_node": "2",
        "coverage_lost_s": 100,
        "half_dead_s": 200,
        "dead_nodes": 2,
        "alive_share": 0.5,
        "downtime_s": 300 + 200,
        "delivered_share": (200 * 100 + 100 * 200 + 50 * 400) / (350 * 400),
        "fairness": (800 + 800) ** 2 / (4 * 2 * 800**2),
        "ended_s": 400,
        "visits": 0,
        "requests": None,
        "reach_share": None,
        "rest_share": None,
    }
    assert {key: summary[key] for key in expected} == pytest.approx(expected)


def test_live_nodes_that_are_cut_off_lose_their_data(tmp_path):
    # Node 2 makes 200 bit/s until 100 s. From 200 s node 1 is alive, and its 100 bit/s go nowhere.
    run = play(by_hand(tmp_path, NODES, {**RANGE, "run_until": "horizon", "horizon": 400}))
    assert run.summary["data_lost_share"] == pytest.approx(100 * 200 / (200 * 100 + 150 * 400))
    assert (run.summary["alive_share"], run.summary["connected_share"]) == (0.5, 0.25)
    counts = run.timeline.query("time_s not in (100, 200)")[["alive", "connected"]].drop_duplicates()
    assert counts.to_numpy().tolist() == [[4, 4], [3, 3], [2, 1]]


def test_the_least_energy_is_that_of_a_live_node(tmp_path):
    nodes = {"x": [10, 20], "y": [0, 0], "drain": [1, 1], "energy": [100, 300]}
    run = play(by_hand(tmp_path, nodes, {"run_until": "horizon", "horizon": 512}))
    least = run.timeline.set_index("time_s").least_j
    assert least[[96, 100, 104, 300]].tolist() == pytest.approx([4, 0, 196, 0])
    assert least[304:].isna().all()


@pytest.mark.parametrize(("horizon", "last"), [(200, None), (400, 300)])
def test_the_last_death_is_that_of_the_last_node(tmp_path, horizon, last):
    nodes = {"x": [10, 20], "y": [0, 0], "drain": [1, 1], "energy": [100, 300]}
    run = play(by_hand(tmp_path, nodes, {"run_until": "horizon", "horizon": horizon}))
    assert run.summary["last_death_s"] == last


def test_a_target_is_covered_while_any_of_its_sensors_is_connected(tmp_path):
    targets = write_table(tmp_path / "targets.csv", {"x": [5], "y": [0], "rate": [100]})
    nodes = {"x": [4, 6, 50], "y": [0, 0, 0], "energy": [100, 300, 10]}
    changes = {"network.targets": {"file": targets, "sensing_range": 1}, "lifetime": "coverage_lost"}
    run = play(by_hand(tmp_path, nodes, changes))
    assert run.nodes.initial_drain_w.tolist() == [1, 1, 0]
    assert (run.summary["first_death_s"], run.summary["lifetime_s"]) == pytest.approx((100, 300))


def test_requests_and_waits(tmp_path):
    # Node 0 asks at 100 s and is reached at 200 s. Node 1 asks at 300 s, while node 0 is charged until
    # 375 s, and is reached at 425 s. Node 2 asks at 490 s and is still waiting at the end.
    nodes = {"x": [100, 150, 900], "y": [0, 0, 0], "drain": [1, 1, 1], "energy": [500, 700, 890]}
    summary = play(by_hand(tmp_path, nodes, {"horizon": 500}), "fcfs").summary
    assert (summary["requests"], summary["requests_served"]) == (3, 2)
    assert summary["mean_wait_s"] == pytest.approx((100 + 125) / 2)


def test_reach_share_counts_nodes_near_a_stop(tmp_path):
    nodes = {"x": [0, 95, 105, 200], "y": [0, 0, 0, 0], "drain": [1, 1, 1, 1]}
    changes = {"chargers.transfer": {"model": "friis", "alpha": 400, "beta": 10, "range": 10}}
    assert play(by_hand(tmp_path, nodes, changes), "kmeans", clusters=1).summary["reach_share"] == 0.5


@pytest.mark.parametrize("steps", [[], [{"at": 70, "factor": 1}], [{"at": 70, "factor": 2}]])
def test_a_neighbors_wait_ends_when_the_visit_begins(tmp_path, steps):
    # Both ask at 0 s. The charger is at node 0 at 20 s, and has lifted node 1 over the threshold by 100 s.
    nodes = {"x": [20, 30], "y": [0, 0], "energy": [300, 300], "drain": [0, 0]}
    transfer = {"model": "friis", "alpha": 500, "beta": 10, "range": 10}
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer": transfer, "network.traffic.steps": steps})
    summary = play(scenario, "fcfs").summary
    assert (summary["requests_served"], summary["mean_wait_s"]) == (2, 20)


def test_deaths_count_a_revived_node_each_time(tmp_path):
    # Node 0 dies at 10 s. From 20 s it gains 5 W, revives at 22 s with 10 J, and has 22 J at 25 s.
    # Left alone it dies again at 47 s. Node 1 dies at 30 s, and node 2 never does.
    nodes = {"x": [20, 50, 60], "y": [0, 0, 0], "drain": [1, 1, 1], "energy": [10, 30, 1000]}
    scenario = by_hand(
        tmp_path, nodes, {"network.battery.revive_at": 10, "run_until": "horizon", "horizon": 99}
    )
    summary = play(scenario, Script([Move((20, 0)), Charge(0, Until(time=25))])).summary
    expected = {"deaths": 3, "dead_nodes": 2, "last_death_s": None, "never_died_share": 1 / 3}
    assert {key: summary[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("steps", [[], [{"at": 300, "factor": 2}]])
def test_the_wait_to_the_end_of_a_charge(tmp_path, steps):
    # Node 0 asks at 100 s and is full at 375 s. Node 1 asks at 300 s and is still being charged at 500 s.
    nodes = {"x": [100, 150], "y": [0, 0], "drain": [1, 1], "energy": [500, 700]}
    scenario = by_hand(tmp_path, nodes, {"horizon": 500, "network.traffic.steps": steps})
    assert play(scenario, "fcfs").summary["mean_wait_to_end_s"] == pytest.approx((275 + 200) / 2)


def test_a_neighbor_waits_to_the_end_of_the_same_visit(tmp_path):
    # Both ask at 0 s. From 20 s node 0 gains 500 / 10^2 = 5 W, and is full 140 s later.
    nodes = {"x": [20, 30], "y": [0, 0], "energy": [300, 300], "drain": [0, 0]}
    transfer = {"model": "friis", "alpha": 500, "beta": 10, "range": 10}
    summary = play(by_hand(tmp_path, nodes, {"chargers.transfer": transfer}), "fcfs").summary
    assert summary["mean_wait_to_end_s"] == pytest.approx(160)


def test_covered_targets_over_time(tmp_path):
    # Each target has one sensor. The first dies at 100 s of 400 s.
    targets = write_table(tmp_path / "targets.csv", {"x": [5, 50], "y": [0, 0], "rate": [100, 100]})
    changes = {
        "network.targets": {"file": targets, "sensing_range": 1},
        "run_until": "horizon",
        "horizon": 400,
    }
    run = play(by_hand(tmp_path, {"x": [4, 50], "y": [0, 0], "energy": [100, 1000]}, changes))
    assert run.summary["covered_share"] == pytest.approx((100 + 0.5 * 300) / 400)
    assert set(run.timeline.query("time_s < 99").covered_share) == {1}
    assert set(run.timeline.query("time_s > 101").covered_share) == {0.5}
    assert run.arrays["targets"]["x_m"].tolist() == [5, 50]


def test_every_number_of_a_summary_has_its_line_in_the_catalog(tmp_path):
    summary = play(by_hand(tmp_path, NODES)).summary
    assert set(summary) - set(BUILT_IN_METRICS) == {"strategy", "seed", "censored", "first_dead_node"}
    assert set(BUILT_IN_METRICS) <= set(summary)
