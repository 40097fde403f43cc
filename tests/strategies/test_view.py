"""What a scheduler can see of routes and targets."""

import pytest

from tests.worlds import by_hand, play, write_table
from wrsn.strategies import Until, Wait

# A chain from the sink, 0 - 1 - 2. Node 3 is beside both 0 and 1, and node 1 dies first, at 100 s.
CHAIN = {"x": [10, 20, 30, 15], "y": [0, 0, 0, 8], "drain": [1, 10, 1, 1]}


def before_and_after_a_death(scenario, look):
    seen = []

    class Watcher:
        def decide(self, view):
            seen.append(look(view))
            return Wait(Until(death=True))

    play(scenario.with_changes({"run_until": "horizon", "horizon": 200}), Watcher)
    return seen


def test_routes_and_neighbors_follow_the_run(tmp_path):
    def look(view):
        with pytest.raises(ValueError, match="read-only"):
            view.next_hop[0] = 0
        return view.next_hop.tolist(), view.neighbors(0).tolist(), view.covered.tolist(), view.sinks.tolist()

    assert before_and_after_a_death(by_hand(tmp_path, CHAIN, {"network.radio.range": 10}), look) == [
        ([4, 0, 1, 0], [1, 3, 4], [True] * 4, [[0, 0]]),
        ([4, -1, -1, 0], [3, 4], [True, False, False, True], [[0, 0]]),
    ]


def test_targets_and_who_senses_them(tmp_path):
    targets = {"file": write_table(tmp_path / "t.csv", {"x": [25, 15], "y": [0, 0]}), "sensing_range": 5}
    scenario = by_hand(tmp_path, CHAIN, {"network.radio.range": 10, "network.targets": targets})
    before, after = before_and_after_a_death(
        scenario,
        lambda view: (view.targets.tolist(), view.coverage.toarray().tolist(), view.covered.tolist()),
    )
    assert before == ([[25, 0], [15, 0]], [[0, 1, 1, 0], [1, 1, 0, 0]], [True, True])
    assert after == (*before[:2], [False, True])
