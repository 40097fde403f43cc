"""Running only what is missing, and never mixing in what is stale."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import wrsn
from wrsn.experiment.planning import plan


def stored_runs(folder="out"):
    with closing(sqlite3.connect(f"{folder}/results.sqlite")) as db:
        return db.execute("SELECT count(*) FROM results WHERE kind = 'run'").fetchone()[0]


def test_each_row_is_the_summary_of_that_run(tiny, run):
    scenario = tiny(seeds=[7, 2])
    results = run(scenario)
    with Path("out/runs.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    order = [(name, seed) for name in ("none", "kmeans", "fcm") for seed in (7, 2)]
    for row, (name, seed) in zip(rows, order, strict=True):
        summary = wrsn.simulate(scenario, name, seed).summary
        assert list(row) == list(summary)
        assert row.pop("censored").lower() == "false"
        for column, text in row.items():
            value = summary[column]
            assert (text if isinstance(value, str) else float(text) if text else None) == value
    pd.testing.assert_frame_equal(wrsn.open_results("out").runs, results.runs)


def test_running_again_does_only_what_is_missing(tiny, run, simulated):
    run(tiny(seeds=1, strategies=["none", "fcm"]))
    assert simulated == [("none", 0), ("fcm", 0)]
    run(tiny(seeds=1, strategies=["none", "fcm"], name="renamed", baseline="none"))
    run(tiny(seeds=2, strategies=["none", "fcm"]))
    run(tiny(seeds=2))
    assert simulated[2:] == [("none", 1), ("fcm", 1), ("kmeans", 0), ("kmeans", 1)]

    run(tiny(seeds=2), "fresh")
    for name in ("runs.csv", "comparison.csv"):
        assert Path("out", name).read_bytes() == Path("fresh", name).read_bytes()


def test_an_edit_keeps_stale_runs_out_of_the_outputs_but_in_the_store(tiny, run, simulated):
    run(tiny(seeds=1))
    before = Path("out/runs.csv").read_bytes()
    edited = run(tiny({"network.traffic.scale": 2}, seeds=1))
    assert (len(edited.runs), len(simulated), stored_runs()) == (3, 6, 6)
    assert Path("out/runs.csv").read_bytes() != before

    run(tiny(seeds=1))
    assert (Path("out/runs.csv").read_bytes(), len(simulated)) == (before, 6)


def test_an_option_reruns_only_the_strategies_that_use_it(tiny, run, simulated):
    run(tiny(seeds=1))
    run(tiny({"strategy_defaults.fuzzifier": 1.6}, seeds=1))
    assert simulated[3:] == [("fcm", 0)]


def test_a_renamed_strategy_keeps_its_runs(tiny, run, simulated):
    run(tiny(seeds=1, strategies=["fcm"]))
    renamed = run(tiny(seeds=1, strategies={"ours": {"from": "fcm"}, "fcm": {}}))
    assert (renamed.runs.strategy.tolist(), len(simulated)) == (["ours", "fcm"], 1)


def test_a_node_file_counts_by_its_contents(tiny, run, simulated):
    def run_with(name, text):
        Path(name).write_text(text)
        return run(tiny({"network.nodes": {"file": name}}, seeds=1, strategies=["none"]))

    run_with("a.csv", "x,y\n0,0\n10,0\n")
    run_with("b.csv", "x,y\r\n0,0\r\n10.0,0\r\n")
    assert len(simulated) == 1
    run_with("a.csv", "x,y\n0,0\n11,0\n")
    assert len(simulated) == 2


def test_a_plugin_counts_by_its_source(tiny, run, simulated):
    def run_both():
        run(tiny(seeds=1, strategies=["none", "parked"]), plugins=["plugin.py"])

    run_both()
    run_both()
    Path("plugin.py").write_text(Path("plugin.py").read_text() + "# edited\n")
    run_both()
    assert simulated == [("none", 0), ("parked", 0), ("parked", 0)]


def test_a_new_model_reruns_everything(tiny, run, simulated, monkeypatch):
    run(tiny(seeds=1))
    monkeypatch.setattr(plan, "MODEL_VERSION", plan.MODEL_VERSION + 1)
    with pytest.warns(UserWarning, match=r"runs of version \d+ \(3\) are stale.*stay in the store") as said:
        run(tiny(seeds=1))
    assert (len(simulated), stored_runs(), len(said)) == (6, 6, 1)


def test_parameters_that_are_alike_only_as_json_do_not_share_runs(tiny, run, simulated):
    class Idle:
        def __init__(self, limit):
            pass

        def decide(self, view):
            return wrsn.Wait()

    limits = [float("inf"), float("-inf"), None, {1: 2}, {"1": 2}, None]
    strategies = {f"s{n}": {"from": "idle", "parameters": {"limit": limit}} for n, limit in enumerate(limits)}
    run(tiny(seeds=1, strategies=strategies), schedulers={"idle": Idle})
    assert len(simulated) == 5


def test_a_failure_is_shown_once_recorded_and_tried_again(tiny, run, simulated, monkeypatch):
    scenario = tiny(strategies=["parked", "none"])
    monkeypatch.setenv("WRSN_TEST_RAISE", "yes")
    with pytest.warns(UserWarning) as shown, pytest.raises(wrsn.RunError, match="3 runs failed") as failure:
        run(scenario, plugins=["plugin.py"])
    assert len(shown) == 1
    assert all(
        part in str(shown[0].message) for part in ("parked", "seed 0", "out of ideas", "plugin.py, line 16")
    )
    assert str(failure.value).count("out of ideas") == 1

    partial = wrsn.open_results("out")
    assert (partial.runs.strategy.tolist(), len(partial.failures)) == (["none"] * 3, 3)
    assert "3 of 6 runs are missing (3 failed)" in partial.notes[0]
    assert pd.read_csv("out/comparison.csv").runs.tolist() == [0, 3]

    monkeypatch.delenv("WRSN_TEST_RAISE")
    assert run(scenario, plugins=["plugin.py"]).failures == []
    assert simulated[6:] == [("parked", 0), ("parked", 1), ("parked", 2)]


def test_a_warning_is_shown_once_and_stays_with_the_results(tiny, run):
    class Uneasy:
        def decide(self, view):
            import warnings

            warnings.warn(f"only {view.energy.min():.1f} J left", stacklevel=1)
            return wrsn.Wait()

    with pytest.warns(UserWarning, match="J left") as shown:
        run(tiny(strategies=["uneasy"]), schedulers={"uneasy": Uneasy})
    assert len(shown) == 1
    assert [note[:28] for note in wrsn.open_results("out").notes if "J left" in note] == [
        "Warning in 3 runs of uneasy:"
    ]


@pytest.mark.thorough
def test_a_network_that_cannot_be_deployed_stops_everything_before_it_starts(tiny, run, simulated):
    disconnected = tiny(sweep={"network.radio.range": ["45 m", "1 m"]})
    with pytest.raises(wrsn.InputError, match="connected"):
        run(disconnected)
    assert not simulated and not Path("out").exists()

    run(tiny(seeds=1))
    with pytest.raises(wrsn.InputError, match="connected"):
        run(disconnected)
    assert len(simulated) == len(wrsn.open_results("out").runs) == 3


@pytest.mark.parametrize(
    ("name", "folder"), [("my study", "my-study"), ("../../x", "x"), ("..", "unnamed"), ("/a:b", "a-b")]
)
def test_a_name_never_steers_the_default_folder(tiny, run, name, folder):
    assert run(tiny(name=name, seeds=1, strategies=["none"]), None).folder == Path("results", folder)
