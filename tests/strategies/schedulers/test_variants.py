"""The rules that papers vary. Batteries hold 1000 J, and the charger drives 1 m/s for 1 J/m and gives 5 W."""

import numpy as np
import pytest

import wrsn
from tests.worlds import by_hand, play
from wrsn import InputError, RunError

TO_THE_END = {"run_until": "horizon", "horizon": 1500}


def stays(run):
    return run.visits[["node", "arrived_s", "left_s"]].to_numpy()


@pytest.mark.parametrize(("first", "arrival"), [(False, 380), (True, 400)])
def test_refill_first(tmp_path, first, arrival):
    # Both ask at 200 s. Node 0 takes 610 J / 4 W = 152.5 s and 762.5 J, and then too little is left for node
    # 1.
    nodes = {"x": [10, 37.5], "y": [0, 0], "drain": [1, 1], "energy": [600, 600]}
    run = play(by_hand(tmp_path, nodes, {"chargers.capacity": 1200}), "fcfs", refill_first=first)
    assert stays(run)[0].tolist() == [0, 210, 362.5] and stays(run)[1, :2].tolist() == [1, arrival + 10]


@pytest.mark.parametrize(("skips", "arrival"), [(False, 110), (True, 10)])
def test_skip_doomed(tmp_path, skips, arrival):
    # Node 0 dies at 50 s, halfway through the drive to it.
    nodes = {"x": [100, -10], "y": [0, 0], "drain": [1, 1], "energy": [50, 300]}
    assert stays(play(by_hand(tmp_path, nodes, TO_THE_END), "edf", skip_doomed=skips))[0, :2].tolist() == [
        1,
        arrival,
    ]


def test_a_node_that_was_passed_over_is_revived(tmp_path):
    nodes = {"x": [100], "y": [0], "drain": [1], "energy": [50]}
    scenario = by_hand(tmp_path, nodes, TO_THE_END | {"network.battery.revive_at": "10 %"})
    assert stays(play(scenario, "edf", skip_doomed=True))[0, 1] == 150


@pytest.mark.parametrize("strategy", ["edf", "every-node", "periodic-tsp", "triage", "lp", "q-charging"])
def test_with_no_refill_a_charger_spends_one_battery_and_goes_home(tmp_path, strategy):
    changes = {"chargers.capacity": 700, "chargers.refill": "never", "horizon": 1400}
    run = play(by_hand(tmp_path, {"x": [100], "y": [0], "drain": [1]}, changes), strategy)
    spent = run.summary["travel_j"] + run.summary["transmitted_j"]
    assert 400 <= spent <= 700 + 1e-9
    assert run.summary["lifetime_s"] == pytest.approx(min(1000 + run.summary["stored_j"], 1400))


def test_the_planner_refuses_a_charger_with_no_refill(tmp_path):
    with pytest.raises(InputError, match="refill: never"):
        play(
            by_hand(tmp_path, {"x": [9], "y": [0]}, {"chargers.capacity": 700, "chargers.refill": "never"}),
            "planner",
        )


def with_level(tmp_path, keys, function):
    nodes = {"x": [10, -10], "y": [0, 0], "drain": [1, 2]}
    scenario = by_hand(tmp_path, nodes, {"strategies": {"mine": keys}, "horizon": 1000})
    return wrsn.simulate(scenario, "mine", level_rules={"own": function})


def test_each_node_asks_at_its_own_level(tmp_path):
    # Each asks with 100 s to live: node 1 at 400 s, and node 0 at 900 s.
    run = with_level(tmp_path, {"from": "edf", "ask_level": "own"}, lambda view: 100 * view.drain)
    assert stays(run)[:2, :2].tolist() == [[1, 410], [0, 920]] and run.summary["requests"] == 2


def test_a_level_is_kept_below_what_a_node_is_charged_to(tmp_path):
    # Node 1 falls to 29.9 % at 350.5 s.
    run = with_level(tmp_path, {"from": "edf", "ask_level": "own", "charge_to": "30 %"}, lambda view: 5000)
    assert stays(run)[0, :2].tolist() == pytest.approx([1, 360.5])


def test_q_charging_asks_for_its_safe_level_at_each_choice(tmp_path):
    # Node 1 asks at 300 s, so the level is 600 J. It has 380 J on arrival, and gains 3 W.
    run = with_level(tmp_path, {"from": "q-charging", "safe_level": "own"}, lambda view: 2 * view.now)
    assert stays(run)[0].tolist() == pytest.approx([1, 310, 310 + 220 / 3])


@pytest.mark.parametrize(
    ("keys", "function", "error", "words"),
    [
        ({"ask_level": "onw"}, len, InputError, "Did you mean 'own'"),
        ({"ask_level": "own", "threshold": "50 %"}, len, InputError, "threshold has no effect"),
        ({"ask_level": "own"}, lambda view: [1, 2, 3], RunError, "one number, or 2"),
        ({"ask_level": "own"}, lambda view: 0, RunError, "no level above the floor"),
    ],
)
def test_bad_levels_are_refused(tmp_path, keys, function, error, words):
    with pytest.raises(error, match=words):
        with_level(tmp_path, {"from": "edf", **keys}, function)


def test_the_periodic_tour_over_stops(tmp_path):
    # Each pair has its center 5 m from both, where they get 900 / 20² = 2.25 W and need a share of 0.1 or
    # 0.2.
    nodes = {"x": [100, 100, -100, -100], "y": [5, -5, 5, -5], "drain": [0.225, 0.225, 0.45, 0.45]}
    friis = {"model": "friis", "alpha": 900, "beta": 15, "range": 25}
    keys = {"from": "kmeans", "scheduler": "periodic-tsp", "clusters": 2}
    scenario = by_hand(
        tmp_path, nodes, {"chargers.transfer": friis, "strategies": {"mine": keys}, "horizon": 50_000}
    )
    run = wrsn.simulate(scenario, "mine")
    assert run.summary["censored"] and set(zip(run.visits.x_m, run.visits.y_m, strict=True)) == {
        (100, 0),
        (-100, 0),
    }
    seconds = (run.visits.left_s - run.visits.arrived_s)[:2].groupby(run.visits.x_m).sum()
    assert seconds[-100] / seconds[100] == pytest.approx(2)
    with pytest.raises(InputError, match="serve one at a time"):
        wrsn.simulate(scenario.with_changes({"chargers.transfer": "contact"}), "mine")


def test_a_tour_of_a_circle_goes_round_it():
    angles = np.append(0, np.random.default_rng(0).permutation(11) + 1)
    places = np.column_stack([np.cos(angles * np.pi / 6), np.sin(angles * np.pi / 6)])
    assert angles[wrsn.tour(places)].tolist() in (list(range(12)), [0, *range(11, 0, -1)])
    with pytest.raises(InputError, match="not places"):
        wrsn.tour([1, 2])
