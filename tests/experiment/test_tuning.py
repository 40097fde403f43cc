"""`wrsn tune`: the same budget for all, on seeds that no scenario has, and no claim that does not hold."""

import os
import signal
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import qmc

import wrsn
from tests.worlds import write_table
from wrsn import InputError, RunError
from wrsn.report import write_report

WEIGHTS = ["feature_weights.energy", "feature_weights.traffic"]
# One node drains 1 W from 1000 J. The charger gives it 2 W for 400 s less the parameter's distance from 3 (in
# units of 40 s), so the node lives 1800 - 80 |knob - 3| seconds, and no other key matters.
KNOB = """
from wrsn import Charge, Until, Wait

class Knob:
    def __init__(self, knob=6.0, label="x"):
        if knob > 7.5:
            raise ValueError("too much")
        self.seconds = 400 - 40 * abs(knob - 3)

    def decide(self, view):
        return Charge(0, Until(time=self.seconds)) if view.now < self.seconds else Wait()

SCHEDULERS = {"knob": Knob}
"""


@pytest.fixture
def tune(tiny):
    def tune(scenario, out="tuning", **options):
        return wrsn.tune(scenario, out, **{"trials": 6, "networks": 2, "jobs": 1, "report": False, **options})

    return tune


@pytest.fixture
def knob(tiny):
    Path("knob.py").write_text(KNOB)
    network = {
        "field": [1, 1],
        "nodes": {"count": 1},
        "drain": 1,
        "battery": {"capacity": 5000, "floor": 0, "initial": 1000},
    }
    chargers = {
        "capacity": "unlimited",
        "transfer": {"model": "friis", "alpha": 2e16, "beta": 1e8, "range": 5},
    }
    keys = {"network": network, "chargers": chargers, "strategies": ["knob"], "seeds": 2}
    return keys | {"tune": {"parameters": {"knob": [0, 8]}, "threshold": "fixed"}}


def test_it_finds_the_known_best_of_the_sobol_points(knob, tune):
    found = tune(knob, trials=9, plugins=["knob.py"])
    sobol = [float(f"{8 * share:.3g}") for (share,) in qmc.Sobol(1, seed=0).random_base2(3)]
    assert found.trials["parameters.knob"].tolist() == [6, *sobol]
    ran = found.trials[found.trials.runs > 0]
    assert ran["mean"].to_numpy() == pytest.approx(1800 - 80 * abs(ran["parameters.knob"] - 3))
    best = min(sobol, key=lambda value: abs(value - 3))
    assert found.keys == {"knob": {"parameters": {"knob": best}}}
    assert found.gains.ratio[0] == pytest.approx((1800 - 80 * abs(best - 3)) / 1560)
    assert found.trials.runoff_mean.notna().sum() == 6 and found.trials.chosen.sum() == 1


def test_a_strategy_that_keeps_its_defaults_does_not_inherit_tuned_ones(knob, tune):
    Path("knob.py").write_text(KNOB.replace("(knob - 3)", '(knob - (6 if label == "y" else 3))'))
    strategies = {"parent": {"from": "knob"}, "child": {"from": "parent", "parameters": {"label": "y"}}}
    found = tune(knob | {"strategies": strategies}, plugins=["knob.py"])
    assert found.gains.trial.tolist()[1] == 0 < found.gains.trial[0]
    assert wrsn.simulate(found.scenario, "child", plugins=["knob.py"]).summary["lifetime_s"] == pytest.approx(
        1800
    )


def test_defaults_outside_a_given_range_are_not_chosen(knob, tune):
    found = tune(knob | {"tune": {"parameters.knob": [6.5, 7.4]}}, plugins=["knob.py"])
    assert 6.5 <= found.keys["knob"]["parameters"]["knob"] <= 7.4
    assert "outside the range of parameters.knob" in found.notes[-1]


def test_a_cost_is_not_lowered_by_letting_nodes_die(knob, tune):
    # The node outlives the horizon only with the knob within 2 of 3. The further from 3, the less is lost.
    knob |= {"metrics": ["lost_j"], "run_until": "horizon", "horizon": 1640}
    knob |= {"strategies": {"knob": {"parameters": {"knob": 3.0}}}, "tune": {"parameters.knob": [0, 7]}}
    knob["chargers"]["power"] = 10
    found = tune(knob, trials=12, plugins=["knob.py"])
    gaps = abs(found.trials["parameters.knob"] - 3)
    assert gaps[found.trials.chosen].item() == gaps[gaps < 2].max() < gaps.max()


def test_every_trial_fits_every_sweep_point(tiny, tune):
    found = tune(tiny(strategies=["edf"], sweep={"strategy_defaults.threshold": ["20 %", "90 %"]}))
    assert (found.trials.charge_to > 0.9).all()


def test_a_strategy_with_its_own_ask_level_is_tuned_without_a_threshold(tiny, tune):
    rules = {"half": lambda view: view.capacity / 2}
    found = tune(tiny(strategies={"edf": {"ask_level": "half"}}), trials=2, networks=1, level_rules=rules)
    assert list(found.ranges["edf"]) == ["charge_to"]


def test_figures_stay_while_the_trials_are_the_same(tiny, tune):
    figure = Path("tuning/figures/tuning-edf.pdf")
    for trials, report, exists in ((2, True, True), (2, False, True), (3, False, False)):
        tune(tiny(strategies=["edf"]), trials=trials, report=report)
        assert figure.exists() == exists


def test_lower_is_better_for_some_metrics(knob, tune):
    found = tune(
        knob | {"metrics": ["downtime_s"], "run_until": "horizon", "horizon": 3000}, plugins=["knob.py"]
    )
    best = found.keys["knob"]["parameters"]["knob"]
    assert abs(best - 3) == abs(found.trials["parameters.knob"] - 3).min()
    assert found.gains.difference[0] == pytest.approx(80 * abs(best - 3) - 240)


def test_a_trial_that_fails_is_not_chosen_and_defaults_that_fail_are_an_error(knob, tune):
    with pytest.warns(UserWarning, match="too much"):
        found = tune(knob | {"tune": {"parameters.knob": [8.0, 2.0, 7.0]}}, plugins=["knob.py"])
        assert found.keys["knob"]["parameters"] == {"knob": 2.0} and "failed" in found.notes[-1]
        with pytest.raises(RunError, match="with its defaults it failed"):
            tune(knob | {"strategies": {"knob": {"parameters": {"knob": 8}}}}, plugins=["knob.py"])


def test_all_get_the_same_trials_on_seeds_that_no_scenario_can_list(tiny, tune, simulated):
    found = tune(tiny(strategies=["none", "kmeans", "fcm", "edf"]), trials=8)
    assert found.trials.groupby("strategy").size().to_dict() == {"edf": 8, "fcm": 8, "kmeans": 8}
    seeds = {name: {seed for trial, seed in simulated if trial == name} for name, _ in simulated}
    assert seeds["kmeans, trial 0"] == seeds["edf, trial 0"] and len(seeds["fcm, trial 0"]) == 2 + 8
    with pytest.raises(InputError, match="not seeds"):
        tiny(seeds=[min(seed for _, seed in simulated)])
    edf = found.trials.query("strategy == 'edf'")
    assert edf[["threshold", "charge_to"]].iloc[0].tolist() == [0.4, 1]
    assert (edf.charge_to > edf.threshold).all() and edf.threshold.between(0.1, 0.95).all()


def test_it_repeats_exactly_and_more_trials_cost_only_the_new_runs(tiny, tune, simulated):
    scenario = tiny(strategies=["edf"])
    first = tune(scenario, "a").files()
    assert tune(scenario, "b", jobs=2).files() == first
    simulated.clear()
    assert tune(scenario, "a").files() == first and not simulated
    tune(scenario, "a", trials=7)
    assert {name for name, _ in simulated} == {"edf, trial 6"}


@pytest.mark.parametrize(
    ("changes", "keys"),
    [
        ({}, [*WEIGHTS, "fuzzifier"]),
        ({"strategies.fcm": {"fuzzifier": 3, "feature_weights": {"energy": 1}}}, WEIGHTS[1:]),
        (
            {"strategies.fcm.fuzzifier": 3, "tune": {"fuzzifier": [2, 3], "feature_weights": "fixed"}},
            ["fuzzifier"],
        ),
        (
            {"sweep": {"strategy_defaults.feature_weights": [1, 2]}, "tune": {"clusters": [1, 4]}},
            ["clusters", "fuzzifier"],
        ),
    ],
)
def test_which_keys_are_tuned(tiny, tune, changes, keys):
    found = tune(tiny({"strategies": ["fcm"], **changes}), trials=2, networks=1)
    assert set(found.ranges["fcm"]) == {*keys, "urgency_exponent", "recluster_every"}


def test_ranges_in_units_whole_numbers_and_choices(tiny, tune):
    ranges = {"clusters": [1, 3], "recluster_every": ["1 h", "2 h"], "stop": ["center", "neediest"]}
    trials = tune(tiny(strategies=["kmeans"], tune=ranges), trials=9, networks=1, report=True).trials[1:]
    assert set(trials.clusters) == {1, 2, 3} and set(trials.stop) == {"center", "neediest"}
    assert trials.recluster_every.between(3600, 7200).all()
    assert pd.read_csv("tuning/figures/tuning-kmeans.csv").trial.tolist() == list(range(9))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"tune": {"fuzifier": [1.5, 3]}}, "Did you mean 'fuzzifier'"),
        ({"tune": {"fuzzifier": [3, 1.5]}}, "the lower one first"),
        ({"tune": {"fuzzifier": [0.5, 3]}}, "tune.fuzzifier"),
        ({"tune": {"fuzzifier": 3}}, "is not a range"),
        ({"tune": {"feature_weights": {"range": [0, 1], "scale": "log"}}}, "limits above 0"),
        ({"tune": {"clusters": [500, 900]}}, "refuses nearly all"),
        ({"tune": {"clusters": [1, 4]}, "sweep": {"strategy_defaults.clusters": [1, 2]}}, "swept and tuned"),
        ({"strategies": ["none"]}, "no strategy has a key to tune"),
        ({"metrics": ["travel_m"]}, "letting the network die"),
    ],
)
def test_bad_input_is_refused_before_any_run(tiny, tune, changes, words):
    with pytest.raises(InputError, match=words):
        tune(tiny(changes))
    assert not Path("tuning").exists()


def methods(results, folder):
    return (
        write_report(results, folder, figures=["lifetime"], formats=[]).parent / "tables/methods.md"
    ).read_text("utf-8")


def test_tuned_yaml_runs_anywhere_and_its_methods_stay_true(tiny, tune, run, tmp_path):
    nodes = write_table(tmp_path / "nodes.csv", {"x": [0, 20, 40, 20], "y": [0, 10, 0, 30]})
    strategies = {"none": {}, "mine": {"from": "fcm"}, "more": {"from": "mine", "weighting": "none"}}
    found = tune(tiny({"network.nodes": {"file": nodes}}, strategies=strategies))
    Path("tuning").rename("elsewhere")
    Path(nodes).unlink()
    results = run("elsewhere/tuned.yaml", "elsewhere")
    for entry in results.points[0].entries[1:]:
        row = found.trials.query("chosen and strategy == @entry.name").iloc[0]
        assert (entry.options["fuzzifier"], entry.options["recluster_every"]) == (
            row.fuzzifier,
            row.recluster_every,
        )
    text = methods(results, "a")
    assert "mine and more for lifetime. Each had 6 trials on 2 networks" in text and "differ from" not in text
    assert "run-off on 8 further networks. These networks have the layouts that we report on" in text
    with pytest.raises(InputError, match="tuned already"):
        tune("elsewhere/tuned.yaml", "again")
    edited = wrsn.load("elsewhere/tuned.yaml", {"strategies.more.fuzzifier": 1.23, "strategies.edf": {}})
    assert (
        "For more, some parameters or settings here differ from those of the tuning. We did not tune EDF"
        in methods(run(edited), "b")
    )


def test_an_edited_tuned_yaml_is_not_replaced(tiny, tune):
    tune(tiny(strategies=["edf"]))
    Path("tuning/tuned.yaml").write_text("mine")
    with pytest.raises(InputError, match="was edited"):
        tune(tiny(strategies=["edf"]))
    assert Path("tuning/tuned.yaml").read_text() == "mine"


def test_censored_trials_keep_the_defaults(tiny, tune, run):
    found = tune(tiny(strategies=["edf"], horizon="10 min"))
    assert (
        found.keys == {"edf": {"threshold": "40 %", "charge_to": "100 %"}} and found.gains.ratio.isna().all()
    )
    assert "reached the horizon first" in found.notes[0] and "tuned" not in methods(run(found.scenario), "a")


@pytest.mark.parametrize("files", [1, 2])
def test_no_gain_is_claimed_on_the_networks_that_are_reported(knob, tune, run, tmp_path, files):
    paths = [write_table(tmp_path / f"{x}.csv", {"x": [x], "y": [0]}) for x in range(files)]
    del knob["network"]["field"]
    knob["network"]["nodes"] = {"file": paths if files > 1 else paths[0]}
    found = tune(knob, plugins=["knob.py"])
    assert (
        found.gains.trial[0] > 0
        and found.gains.ratio.isna().all()
        and "No gain is claimed" in found.notes[-1]
    )
    assert "the very networks" in methods(run(found.scenario, plugins=["knob.py"]), "a")


@pytest.mark.thorough
def test_the_command_resumes_after_a_kill(tiny, tune, start, eventually):
    command = "wrsn tune tiny.yaml --trials 30 --networks 3 --jobs 1 --out killed --no-report".split()  # noqa: SIM905
    process, store = start(*command), Path("killed/trials.sqlite")
    eventually(lambda: store.exists() and store.stat().st_size > 80_000)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    printed, progress = start(*command).communicate()
    assert "of them stored already" in progress and "Next: wrsn run killed/tuned.yaml" in printed
    whole = tune(tiny(), "whole", trials=30, networks=3).files()
    assert {name: Path("killed", name).read_bytes() for name in whole} == whole
