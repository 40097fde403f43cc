"""What ships in scenarios/, examples/ and study/ works as it is."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

import wrsn
from study.experiments import KINDS, PLUGINS, with_tuned
from wrsn.experiment.planning.plan import make_plan
from wrsn.experiment.plugins.discovery import load_plugins

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("path", sorted(ROOT.glob("scenarios/*.yaml")), ids=lambda path: path.stem)
def test_each_scenario_is_valid_and_gets_no_warning(path):
    assert make_plan(wrsn.load(path)).warnings == []


@pytest.mark.parametrize("name", ["drone", "fcm_vs_kmeans", "fleet", "hot_spots", "sparse"])
def test_charging_matters_in_the_scenarios_that_compare_ways_to_charge(name):
    path = ROOT / f"scenarios/{name}.yaml"
    alone = wrsn.simulate(path, "none").summary["lifetime_s"]
    assert wrsn.simulate(wrsn.load(path, {"horizon": 2 * alone}), "fcm").summary["censored"]


def test_the_example_plugins_run_from_their_scenario(tmp_path):
    scenario = wrsn.load(ROOT / "examples/plugins.yaml", {"seeds": 1})
    plugins = [ROOT / "examples/emptiest_first.py", ROOT / "examples/strips.py"]
    runs = wrsn.run(scenario, tmp_path, jobs=1, plugins=plugins, report=False).runs
    assert runs.strategy.tolist() == ["edf", "emptiest-first", "strips", "fcm"]
    assert (runs.lifetime_s > runs.uncharged_s).all()


def test_the_example_of_routing_is_valid():
    plan = make_plan(wrsn.load(ROOT / "examples/routing.yaml"), load_plugins(ROOT / "examples/greedy.py"))
    assert [strategy.options.get("routing") for strategy in plan.strategies[0]] == [None, "greedy", "priced"]


def test_joint_has_the_networks_of_the_main_scenario():
    joint, main = (wrsn.load(ROOT / f"scenarios/{name}.yaml") for name in ("joint", "fcm_vs_kmeans"))
    assert joint.identity() == main.identity()


def test_every_experiment_of_the_study_is_valid():
    plan = YAML(typ="safe").load(ROOT / "study/experiments.yaml")
    for kind in KINDS:
        for changes in plan[kind].values():
            to_tune = changes.pop("tuning", {}).get("strategies", [])
            scenario = wrsn.load(ROOT / f"scenarios/{changes.pop('scenario')}.yaml", changes)
            assert set(to_tune) <= set(scenario.strategies)
            scenario = with_tuned(scenario, {name: {} for name in to_tune})
            seeds = make_plan(scenario, load_plugins(PLUGINS)).manifest.seeds
            assert seeds in [list(range(count)) for count in (10, 20, 30)]


def test_adding_a_strategy_changes_no_others_rows(tmp_path):
    def rows(strategies):
        scenario = wrsn.load(ROOT / "scenarios/hot_spots.yaml", {"seeds": 2, "strategies": strategies})
        folder = wrsn.run(scenario, tmp_path / str(len(strategies)), jobs=1, report=False).folder
        return (folder / "runs.csv").read_text().splitlines()

    few, more = rows(["kmeans", "fcm"]), rows(["hcm", "fcm", "edf", "kmeans"])
    assert len(few) == 5 and set(few) < set(more)


def test_the_schedulers_from_papers_run_and_save_nodes():
    scenario = wrsn.load(ROOT / "examples/papers.yaml")
    plugins = [ROOT / "examples/genetic_tour.py", ROOT / "examples/fuzzy_priority.py"]
    none, *others = (
        wrsn.simulate(scenario, name, plugins=plugins).summary["dead_nodes"]
        for name in ("none", "genetic-tour", "fuzzy-priority")
    )
    assert max(others) < 0.75 * none
