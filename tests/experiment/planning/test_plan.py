"""Sweeps, the bound and resolved.yaml."""

from pathlib import Path

import numpy as np
import pytest

import wrsn
from wrsn.analysis import bound
from wrsn.experiment.execution import tasks
from wrsn.experiment.planning.plan import make_plan


def test_a_sweep_runs_every_combination_with_its_keys_in_si(tiny, run):
    sweep = {
        "network.battery.capacity": ["1 kJ", "2 kJ"],
        "strategy_defaults.recluster_every": ["1 h", "1 d"],
    }
    results = run(tiny(seeds=1, strategies=["fcm"], sweep=sweep))
    assert results.swept == {"network.battery.capacity": "J", "strategy_defaults.recluster_every": "s"}
    assert list(results.runs.columns[:3]) == list(results.comparison.columns[:3]) == [*sweep, "strategy"]
    points = results.runs[list(sweep)].to_numpy().tolist()
    assert points == [[1000, 3600], [1000, 86400], [2000, 3600], [2000, 86400]]
    for point, stored in zip(points, results.runs.stored_j, strict=True):
        assert (
            stored == wrsn.simulate(tiny(dict(zip(sweep, point, strict=True))), "fcm", 0).summary["stored_j"]
        )


def test_names_and_whole_sections_can_be_swept(tiny, run):
    transfers = [{"model": "contact", "received": "5 W"}, {"model": "resonant"}]
    sweep = {"network.routing": ["direct"], "chargers.transfer": transfers}
    runs = run(tiny(seeds=1, strategies=["edf"], sweep=sweep)).runs
    assert runs["network.routing"].tolist() == ["direct", "direct"]
    assert "contact" in runs["chargers.transfer"][0] and "resonant" in runs["chargers.transfer"][1]


def test_a_run_that_sweep_points_share_is_done_once(tiny, run, simulated):
    results = run(tiny(seeds=1, strategies=["none", "fcm"], sweep={"strategy_defaults.clusters": [2, 3]}))
    assert results.runs.strategy.tolist() == ["none", "fcm", "none", "fcm"]
    assert simulated == [("none", 0), ("fcm", 0), ("fcm", 0)]


@pytest.mark.parametrize(
    ("sweep", "complaint"),
    [
        ({"strategy_defaults.fuzzifier": [1.5, 2], "chargers.count": [1, 2]}, "fuzzifier.*changes no run"),
        ({"horizon": ["1 d", "24 h"]}, "twice"),
        ({"strategy_defaults.clusters": [2, 500]}, "500"),
    ],
)
def test_a_bad_sweep_is_refused_before_the_first_run(tiny, run, simulated, sweep, complaint):
    with pytest.raises(wrsn.InputError, match=complaint):
        run(tiny(strategies=["kmeans"], sweep=sweep))
    assert not simulated


@pytest.mark.parametrize(
    "sweep",
    [
        {},
        {"strategy_defaults.clusters": [2, 3]},
        {"strategies.sharp.fuzzifier": [1.2, 1.8]},
        {"strategy_defaults.feature_weights.energy": [0.1, 2]},
        {"network.nodes.count": [4, 9]},
    ],
)
@pytest.mark.thorough
def test_resolved_yaml_runs_again_to_the_same_numbers(tiny, run, simulated, sweep):
    strategies = {
        "kmeans": {},
        "sharp": {"from": "fcm", "fuzzifier": 1.5},
        "own": {"from": "hcm", "clusters": 1},
    }
    defaults = {} if "network.nodes.count" in sweep else {"clusters": 2}
    run(tiny(seeds=1, horizon="2 d", strategies=strategies, strategy_defaults=defaults, sweep=sweep))
    first, count = Path("out/runs.csv").read_bytes(), len(simulated)
    run("out/resolved.yaml")
    assert (Path("out/runs.csv").read_bytes(), len(simulated)) == (first, count)


def test_the_bound_is_computed_once_a_network(tiny, run, monkeypatch):
    calls, real = [], bound.upper_bound
    monkeypatch.setattr(tasks, "upper_bound", lambda *given: calls.append(real(*given)) or calls[-1])
    sweep = {"strategy_defaults.clusters": [2, 3]}
    assert "bound_s" not in run(tiny(seeds=2, sweep=sweep)).runs
    runs = run(tiny(seeds=2, sweep=sweep, bound=True)).runs
    assert runs.bound_s.tolist() == [found.seconds for found in calls] * 6
    assert len(calls) == 2


def test_the_share_of_the_bound_by_hand(tiny, run):
    # 1900 J last 1900 s at 1 W, and 3800 s with 0.5 W coming in; 2 W could keep the node alive forever.
    Path("one.csv").write_text("x,y,drain,energy\n0,0,1,2000\n")
    changes = {"network.nodes": {"file": "one.csv"}, "chargers.transfer": {"model": "contact", "received": 1}}
    sweep = {"chargers.transfer.received": [0.5, 2]}
    results = run(tiny(changes, seeds=1, horizon=19_000, bound=True, strategies=["none"], sweep=sweep))
    assert results.runs.bound_s.tolist() == pytest.approx([3800, np.inf], rel=1e-4)
    assert results.comparison.bound_share.tolist() == pytest.approx([0.5, 0.1], rel=1e-4)


def test_where_the_bound_fails_it_is_empty_and_a_note_says_why(tiny, run):
    scenario = tiny(
        {"network.traffic.steps": [{"at": 5, "factor": 2}]}, seeds=2, bound=True, strategies=["none"]
    )
    results = run(scenario)
    assert results.runs.bound_s.isna().all() and results.comparison.bound_share.isna().all()
    assert any(
        note.startswith("No upper bound for 2 networks") and "traffic" in note for note in results.notes
    )


def test_an_ignored_key_is_warned_of_unless_some_sweep_point_uses_it(tiny, run):
    own = {"fcm": {"scheduler": "planned", "service": "members"}}
    with pytest.warns(UserWarning, match="scheduler planned is not used"):
        run(tiny(strategies=own, seeds=1))
    with pytest.warns(UserWarning, match="scheduler planned is not used"):
        wrsn.simulate(tiny(strategies=own))
    swept = tiny(strategies=own, sweep={"strategies.fcm.service": ["members", "center"]})
    assert make_plan(swept).warnings == []
