"""Every plug-in can read a column of the node file, and an edit of that column gives new runs."""

import numpy as np
import pytest

import wrsn
from tests.worlds import by_hand


class Scheduler:
    def decide(self, view):
        return wrsn.Wait() if view.position[0] else wrsn.Move((view.column("mark")[0], 0))


class Router:
    def link_costs(self, view):
        return np.where(view.length > 15, view.column("mark")[view.sender], 2.0)


class Heads:
    def elect(self, view):
        return [int(view.column("mark")[0] > 5)]


class Sleep:
    def choose(self, view):
        return view.column("mark") > 5


CASES = {
    "sleep": ({"from": "none", "awake": "own"}, Sleep, "consumed_j"),
    "schedulers": ({"scheduler": "own"}, Scheduler, "travel_m"),
    "routers": ({"from": "none", "routing": "own"}, Router, "consumed_j"),
    "heads": ({"from": "none", "heads": "own"}, Heads, "consumed_j"),
    "level_rules": ({"from": "edf", "ask_level": "own"}, lambda view: 110 * view.column("mark"), "requests"),
    "metrics": ({"from": "none"}, lambda run: run.column("mark")[0], "own"),
}


@pytest.mark.parametrize("kind", CASES)
def test_an_edited_column_gives_other_results(tmp_path, kind):
    keys, code, metric = CASES[kind]
    found = []
    for mark in (1, 9):
        nodes = {"x": [10, 20], "y": [0, 0], "rate": [1, 2], "mark": [mark, mark]}
        scenario = by_hand(tmp_path, nodes, {"strategies": {"mine": keys}})
        found.append(
            wrsn.run(scenario, tmp_path / "out", jobs=1, report=False, **{kind: {"own": code}}).runs[metric][
                0
            ]
        )
    assert found[0] != found[1]
