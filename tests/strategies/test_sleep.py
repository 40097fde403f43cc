"""Sleeping nodes.

Batteries hold 1000 J, a bit costs 0.01 J to send and 0.02 J to receive, and idling is free.
"""

import networkx as nx
import numpy as np
import pytest

import wrsn
from tests.worlds import by_hand, play, small, write_table
from wrsn import InputError, RunError
from wrsn.cli import main


def twins(tmp_path, changes=None, energy=(1000, 950)):
    """Two nodes beside the sink sense one target of 100 bit/s, so each pays 1 W while it is awake."""
    targets = {
        "file": write_table(tmp_path / "t.csv", {"x": [10], "y": [0], "rate": [100]}),
        "sensing_range": 5,
    }
    keys = {"network.targets": targets, "lifetime": "coverage_lost", "strategy_defaults.awake_every": 100}
    return by_hand(tmp_path, {"x": [10, 10], "y": [1, -1], "energy": list(energy)}, keys | (changes or {}))


def test_twins_take_turns_and_no_data_is_lost(tmp_path):
    # The fuller one works for 100 s at a time. Node 0 ends its tenth turn at 1900 s, and node 1 has 50 J
    # left.
    run = wrsn.simulate(twins(tmp_path, {"strategy_defaults.awake": "cover"}), "none", trace=True)
    assert run.energy_at([100, 200, 250]).tolist() == [[900, 950], [900, 850], [850, 850]]
    assert run.nodes.died_s.tolist() == pytest.approx([1900, 1950])
    summary = run.summary
    assert (summary["lifetime_s"], summary["delivered_share"], summary["data_lost_share"]) == pytest.approx(
        (1950, 1, 0)
    )
    assert run.timeline.connected[0] == 2 and summary["uncharged_s"] == pytest.approx(1900)
    assert play(twins(tmp_path)).summary["lifetime_s"] == 1000


def test_a_sleeper_pays_and_is_woken_by_a_death(tmp_path):
    # Node 1 has 450 J left when node 0 dies at 1000 s.
    changes = {"network.radio.sleep": 0.5, "strategy_defaults.awake_every": 5000}
    assert play(twins(tmp_path, changes), awake="cover").nodes.died_s.tolist() == pytest.approx([1000, 1450])


def test_a_sleeper_can_be_charged(tmp_path):
    scenario = twins(tmp_path, {"horizon": 50, "chargers.speed": 1e9}, energy=(1000, 100))
    assert play(scenario, "edf", awake="cover").nodes.final_j.tolist() == pytest.approx([950, 350])


@pytest.mark.parametrize("seed", range(12))
def test_cover_is_enough_and_can_spare_none_and_prefers_the_fullest(seed):
    changes = {"network.nodes.count": 30, "network.radio.range": 18, "horizon": 1}
    run = play(
        small(changes | {"network.targets": {"count": 6, "sensing_range": 12}}), "none", seed, awake="cover"
    )
    targets, places = (
        np.column_stack([run.arrays[name]["x_m"], run.arrays[name]["y_m"]]) for name in ("targets", "nodes")
    )

    def hears_all(nodes):
        joined = nx.node_connected_component(run.graph.subgraph([*nodes, 30]), 30) - {30}
        return all(any(np.hypot(*(places[node] - target)) <= 12 for node in joined) for target in targets)

    awake, energy = set(np.flatnonzero(~run.arrays["frames"]["asleep"][0])), run.nodes.initial_j
    assert hears_all(awake) and not any(hears_all(awake - {node}) for node in awake)
    assert not hears_all(np.flatnonzero(energy > energy[list(awake)].min()))


def test_a_rule_that_leaves_a_target_unheard_ends_coverage(tmp_path):
    class Lazy:
        def __init__(self, until):
            self.until = until

        def choose(self, view):
            return [0] if view.now < self.until else []

    keys = {"from": "none", "awake": "lazy", "parameters": {"until": 250}}
    run = wrsn.simulate(twins(tmp_path, {"strategies": {"mine": keys}}), "mine", sleep={"lazy": Lazy})
    assert (run.summary["lifetime_s"], run.summary["dead_nodes"]) == (300, 0)


def test_what_is_refused(tmp_path):
    class Wrong:
        def choose(self, view):
            return [7]

    with pytest.raises(InputError, match=r"Add network\.targets"):
        play(small(), awake="cover")
    with pytest.raises(InputError, match="Did you mean 'cover'"):
        play(twins(tmp_path), awake="covre")
    with pytest.raises(InputError, match="awake: cover"):
        wrsn.run(twins(tmp_path, {"sweep": {"network.radio.sleep": [0, 1]}}), tmp_path / "out")
    with pytest.raises(RunError, match="rows from 0 to 1"):
        wrsn.simulate(twins(tmp_path, {"strategy_defaults.awake": "own"}), "none", sleep={"own": Wrong})


def test_the_report_and_the_check_know_it_and_the_bound_is_withheld(tmp_path, capsys):
    changes = {
        "network.radio.sleep": "2 mW",
        "bound": True,
        "strategies": {"none": {}, "s": {"from": "none", "awake": "cover"}},
    }
    results = wrsn.run(twins(tmp_path, changes), tmp_path / "out", jobs=1)
    assert results.runs.bound_s.isna().tolist() == [False, True]
    methods = (tmp_path / "out/tables/methods.md").read_text("utf-8")
    assert "neither senses nor relays, and uses 2 mW" in methods and "made every 100 s" in methods
    assert wrsn.report.maps(results).data.query("feature == 'sleeper'").id.tolist() == ["1"]
    with pytest.raises(SystemExit):
        main(["check", str(tmp_path / "out/resolved.yaml")])
    assert "Under s, 1 of 2 nodes are awake at the start" in capsys.readouterr().out


def test_ones_and_zeros_are_not_taken_for_rows():
    class Flags:
        def choose(self, view):
            return (view.usable > np.median(view.usable)).astype(int)

    with pytest.raises(RunError, match="Give True or False"):
        wrsn.simulate(small({"strategy_defaults.awake": "own"}), "none", sleep={"own": Flags})
