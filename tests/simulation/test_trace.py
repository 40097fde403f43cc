"""What ended each action, as a scheduler and a trace tell it. Batteries hold 1000 J, and the charger drives
1 m/s for 1 J/m and gives 5 W."""

import numpy as np
import pytest

from tests.worlds import Script, by_hand, play, small, traced
from wrsn.errors import InputError, RunError
from wrsn.simulation import simulate
from wrsn.strategies import Charge, Move, Refill, Until, Wait, resolve

ONE = {"x": [100], "y": [0], "drain": [1]}
TWO = {"x": [100, 0], "y": [0, 50], "drain": [1, 2]}
THERE = Move((100, 0))
TO_THE_END = {"run_until": "horizon"}


class Listening(Script):
    def __init__(self, *per_charger):
        super().__init__(*per_charger)
        self.heard = []

    def decide(self, view):
        if view.charger == 0:
            self.heard.append((view.now, view.ended_by))
        return super().decide(view)

    def finish(self, view):
        self.heard.append((view.now, view.ended_by))


@pytest.mark.parametrize(
    ("nodes", "changes", "actions", "time", "ending"),
    [
        (ONE, {}, [THERE], 100, "arrival"),
        (ONE, {}, [Move((100, 0), until=Until(time=40))], 40, "time"),
        (ONE, {}, [Move((100, 0), until=Until(time=100))], 100, "arrival"),
        (ONE, {}, [THERE, Charge(0)], 125, "full"),
        (ONE, {}, [THERE, Charge(0, Until(above={0: 940}))], 110, "above"),
        (TWO, {}, [THERE, Charge(0, Until(above={0: 990}, below={1: 790}))], 105, "below"),
        (TWO, {}, [THERE, Charge(0, Until(above={0: 940}, below={1: 700}))], 110, "above"),
        (ONE, {}, [Wait(Until(request=True, death=True))], 600, "request"),
        (TWO, TO_THE_END, [Wait(Until(death=True))], 500, "death"),
        (TWO, TO_THE_END, [Move((900, 0), node=1)], 500, "node_death"),
        (ONE, {}, [THERE, Refill()], 200, "refill"),
        (ONE, {"chargers.capacity": 300, "chargers.refill": 10}, [THERE, Refill()], 220, "refill"),
        (ONE, {}, [THERE, Refill(Until(time=150))], 150, "time"),
        (ONE, {"chargers.capacity": 250}, [THERE, Charge(0)], 110, "low_battery"),
        (ONE, {"chargers.capacity": 250}, [THERE, Charge(0), Charge(0)], 210, "forced_refill"),
        (ONE, {"chargers.capacity": 250}, [THERE, Move((0, 100))], 200, "forced_refill"),
        (ONE, {"chargers.capacity": 250, "chargers.hover": 1}, [THERE, Wait()], 250, "forced_refill"),
        (
            {"x": [100], "y": [0], "rate": [10]},
            {"network.traffic.steps": [{"at": 70, "factor": 2}]},
            [Wait(Until(traffic_change=True))],
            70,
            "traffic_change",
        ),
        (ONE, {}, [Wait()], 1000, "lifetime"),
        (ONE, {"horizon": 300}, [Wait()], 300, "horizon"),
        (ONE, TO_THE_END, [Wait()], 10_000, "horizon"),
    ],
)
def test_what_ended_an_action(tmp_path, nodes, changes, actions, time, ending):
    script = Listening(actions)
    row = traced(by_hand(tmp_path, nodes, changes), script).decisions.iloc[len(actions) - 1]
    assert script.heard[0] == (0, None)
    assert script.heard[len(actions)] == (row.ended_s, row.ended_by) == (pytest.approx(time), ending)


def test_a_fleet_is_traced_in_the_order_of_its_decisions(tmp_path):
    script = Listening([Wait(Until(handover=True))], [Move((100, 0), node=0)])
    decisions = traced(by_hand(tmp_path, ONE, {"chargers.count": 2}), script).decisions
    assert decisions[["time_s", "charger", "ended_by"]].to_numpy().tolist() == [
        [0, 0, "handover"],
        [0, 1, "arrival"],
        [100, 1, "lifetime"],
        [100, 0, "lifetime"],
    ]


def test_a_trace_tells_when_a_move_became_a_refill(tmp_path):
    actions = [Move(np.array([100.0, 0]), np.int64(0)), Charge(0, Until(time=104.5)), Move((0, 100))]
    decisions = traced(by_hand(tmp_path, ONE, {"chargers.capacity": 250}), Script(actions)).decisions
    assert decisions.drop(columns="in_words").to_numpy().tolist() == [
        [0, 0, 0, 0, 250, "Move(to=(100, 0), node=0)", "move", 100, "arrival", 100, 0, 0],
        [100, 0, 100, 0, 150, "Charge(node=0, until=Until(time=104.5))", "charge", 104.5, "time", 0, 22.5, 0],
        [104.5, 0, 100, 0, 127.5, "Move(to=(0, 100))", "refill", 204.5, "forced_refill", 100, 0, 222.5],
        [204.5, 0, 0, 0, 250, "Wait()", "wait", 1022.5, "lifetime", 0, 0, 0],
    ]


@pytest.mark.parametrize("name", ["fcm", "njnp", "none"])
def test_a_trace_changes_nothing_and_accounts_for_everything(name):
    scenario = small({"chargers.count": 2, "chargers.capacity": 600, "network.traffic.scale": 6})
    run = simulate(scenario, resolve(scenario, name), 0, trace=True)
    assert run.summary == play(scenario, name).summary
    for column in ("travel_m", "transmitted_j"):
        assert run.decisions[column].sum() == pytest.approx(run.summary[column])
    for _, own in run.decisions.groupby("charger"):
        assert own.time_s.tolist() == [0, *own.ended_s[:-1]]


def test_a_run_without_a_trace_says_how_to_get_one():
    with pytest.raises(InputError, match="trace=True"):
        play(small()).decisions.head()


def test_a_helper_called_finish_is_left_alone(tmp_path):
    class Older(Script):
        def finish(self, node):
            raise AssertionError

    assert play(by_hand(tmp_path, ONE), Older([])).summary["lifetime_s"] == 1000


def test_a_fault_in_finish_names_the_run(tmp_path):
    class Faulty(Script):
        def finish(self, view):
            raise KeyError("table")

    with pytest.raises(RunError, match=r"'mine', seed 0, at 1000 s: KeyError: 'table' \(test_trace.py"):
        play(by_hand(tmp_path, ONE), Faulty([]))
