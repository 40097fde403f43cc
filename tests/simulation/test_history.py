"""The history of a traced run, and the stories that are told from it, worked by hand.

The charger drives 100 s to `far`, fills it in 25 s at a net 4 W, and then waits. `near` dies at 500 s.
"""

import numpy as np
import pytest

from tests.worlds import CONTACT, FRIIS, Script, by_hand, far_and_near, small, traced
from wrsn import InputError, simulate
from wrsn.analysis.story import Stories
from wrsn.strategies import Charge, Move, Refill, Until, Wait


def test_energy_at_any_time(tmp_path):
    run = far_and_near(tmp_path)
    expected = [[1000, 1000], [950, 900], [940, 780], [1000, 750], [625, 0]]
    assert run.energy_at([0, 50, 110, 125, 500]) == pytest.approx(np.array(expected))
    assert run.energy_at(110).tolist() == pytest.approx([940, 780]) and run.energy_at([]).shape == (0, 2)


def test_a_full_battery_stays_full_while_it_is_charged(tmp_path):
    scenario = by_hand(tmp_path, {"x": [100], "y": [0], "drain": [1]})
    run = traced(scenario, Script([Move((100, 0)), Charge(0, Until(time=200))]))
    assert run.energy_at([120, 150, 200, 230])[:, 0].tolist() == pytest.approx([980, 1000, 1000, 970])


@pytest.mark.parametrize("times", [-1, [0, 501], [[1]], [np.nan], "1 d"])
def test_times_outside_the_run_are_refused(tmp_path, times):
    with pytest.raises(InputError, match="seconds from 0 to 500"):
        far_and_near(tmp_path).energy_at(times)


def test_it_needs_a_trace():
    with pytest.raises(InputError, match="trace=True"):
        simulate(small(), "edf").energy_at(0)


@pytest.mark.parametrize("strategy", ["fcm", "edf", "leach"])
def test_a_trace_changes_no_result(strategy):
    scenario = small({"network.battery.revive_at": "20 %", "network.traffic.scale": 3})
    assert simulate(scenario, strategy, trace=True).summary == simulate(scenario, strategy).summary


def test_the_story_of_a_node_that_was_never_charged(tmp_path):
    assert Stories(far_and_near(tmp_path)).of(1) == [
        "Node near died at 8.333 min, and was the first to die.",
        "It began with 1 kJ of usable energy, and used 1 kJ. That is 2 W on average, and no other node"
        " used more power.",
        "No charger ever sent it power.",
        "When it died, it was using 2 W. It had been asking for charge since 5 min. At that time, no living"
        " node had less than 10 % left. Until then, the charger's time was 75.0 % waiting, 20.0 % driving and"
        " 5.0 % charging.",
    ]


def test_the_story_of_a_node_that_lived(tmp_path):
    assert Stories(far_and_near(tmp_path)).of(0) == [
        "Node far lived to the end at 8.333 min, with 625 J of usable energy.",
        "It began with 1 kJ of usable energy, and used 500 J. That is 1 W on average, and 1 other node"
        " used more power.",
        "It was charged 1 time, for 5 % of its life. Chargers sent it 125 J, which is 250 mW on average.",
    ]


def test_nodes_that_use_the_same_power_are_not_ranked_by_rounding():
    stories = Stories(simulate(small({"network.drain": 0.3}), "fcm", trace=True))
    assert all("300 mW on average, and no other node" in stories.of(node)[1] for node in range(12))


def test_a_standing_charger_is_not_counted_as_idle_and_its_nodes_not_as_out_of_reach():
    fleet = [
        {"speed": 0, "depot": [30, 30], "transfer": FRIIS},
        {"transfer": CONTACT, "capacity": "unlimited"},
    ]
    run = simulate(small({"chargers": fleet, "network.traffic.scale": 20}), "kmeans-neediest", trace=True)
    told = " ".join(part for node in range(12) for part in Stories(run).of(node))
    assert "the moving charger's time" in told and "no stop" not in told and "Right beside" not in told


def test_a_charger_gains_nothing_until_its_battery_is_swapped(tmp_path):
    changes = {"chargers.capacity": 300, "chargers.refill": "50 s"}
    run = traced(
        by_hand(tmp_path, {"x": [9], "y": [0], "drain": [1]}, changes), Script([Move((100, 0)), Refill()])
    )
    times, values = run._history.tracks["chargers"].row(0)
    assert np.column_stack([times, values["energy"], values["to_energy"]])[2:].tolist() == [
        [200, 100, 100],
        [250, 300, 300],
    ]


def test_the_story_says_when_the_last_charger_left(tmp_path):
    story = Stories(far_and_near(tmp_path, {"run_until": "horizon", "horizon": 1200})).of(0)
    assert story[0] == "Node far died at 18.75 min."
    assert story[2].endswith("No charger sent it power after 2.083 min.")


def test_the_story_counts_all_whose_data_a_node_relays(tmp_path):
    chain = {"x": [10, 20, 30], "y": [0, 0, 0], "rate": [1, 1, 1]}
    stories = Stories(traced(by_hand(tmp_path, chain, {"network.radio.range": 11}), Script([])))
    assert stories.of(0)[1].endswith("it relayed the data of 2 other nodes.")
    assert stories.of(1)[1].endswith("it relayed the data of 1 other node.")
    assert "relayed" not in stories.of(2)[1]


def test_decisions_in_words_name_nodes_by_their_ids(tmp_path):
    scenario = by_hand(tmp_path, {"id": ["far"], "x": [100], "y": [0], "drain": [1]})
    actions = [
        Move((100, 0), node=0),
        Charge(0, Until(above={0: 940}, death=True)),
        Wait(Until(time=140, request=True)),
        Refill(),
    ]
    assert traced(scenario, Script(actions)).decisions.in_words.tolist() == [
        "Drive to (100.0, 0.0) m for node far. The charger arrived.",
        "Charge node far until it rises to 940 J or a node dies. A node rose to its level.",
        "Wait until 30 s have passed or a node asks. The time was up.",
        "Refill at the depot. The charger's battery became full.",
        "Wait. The network's life ended.",
    ]
