from functools import partial

import numpy as np
import pytest

import wrsn
from wrsn.scenario import from_mapping


@pytest.fixture
def scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    network = {"field": [30, 30], "nodes": {"layout": "uniform", "count": 4}}
    return from_mapping({"horizon": "1 h", "network": network})


class Errand:
    def __init__(self, meters=3):
        self.meters = meters

    def decide(self, view):
        if view.now == 0:
            return wrsn.Move((view.depot[0] + self.meters, view.depot[1]))
        return wrsn.Wait()


def test_every_public_name_resolves():
    assert [getattr(wrsn, name).__name__ for name in wrsn.__all__] == wrsn.__all__
    assert not hasattr(wrsn, "simulat")


@pytest.mark.parametrize(("factory", "meters"), [(Errand, 3), (partial(Errand, meters=7), 7)])
def test_simulate_takes_a_factory_and_writes_nothing(scenario, tmp_path, factory, meters):
    summary = wrsn.simulate(scenario, factory, seed=np.int64(1)).summary
    assert (summary["strategy"], summary["travel_m"]) == ("Errand", pytest.approx(meters))
    assert not list(tmp_path.iterdir())


def test_simulate_uses_a_scheduler_object_itself(scenario):
    class Counting(Errand):
        runs = 0

        def finish(self, view):
            self.runs += 1

    scheduler = Counting(meters=5)
    summaries = [wrsn.simulate(scenario, scheduler, seed).summary for seed in range(2)]
    assert (scheduler.runs, summaries[1]["strategy"], summaries[1]["travel_m"]) == (2, "Counting", 5)


def test_a_factory_that_makes_no_scheduler_is_told_so(scenario):
    with pytest.raises(wrsn.RunError, match="made None, which has no method decide"):
        wrsn.simulate(scenario, lambda: None)


def test_a_mapping_is_a_scenario_whose_paths_start_here(scenario, tmp_path):
    (tmp_path / "nodes.csv").write_text("x,y,drain\n0,0,2\n")
    keys = {"network": {"nodes": {"file": "nodes.csv"}, "battery": {"capacity": "1 kJ", "floor": 0}}}
    assert wrsn.simulate(keys, "none").summary["lifetime_s"] == 500
    assert wrsn.load(keys, {"network.battery.floor": "10 J"}).network.battery.floor == 10
    assert keys["network"]["battery"]["floor"] == 0
    with pytest.raises(wrsn.InputError, match="Did you mean 'horizon'"):
        wrsn.load({**keys, "horizn": 5})
    with pytest.raises(wrsn.InputError, match="a list cannot be loaded"):
        wrsn.load([keys])


@pytest.mark.parametrize("use", [wrsn.simulate, wrsn.run, lambda built: built.with_changes({"seeds": 2})])
def test_a_scenario_that_was_built_directly_is_pointed_to_load(scenario, use):
    with pytest.raises(wrsn.InputError, match=r"built directly.*wrsn.load"):
        use(wrsn.Scenario(network={"nodes": {"count": 4}}))


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        ("simulate", {"seed": -1}, "seed"),
        ("simulate", {"strategy": "fmc"}, "fcm"),
        ("simulate", {"strategy": 3}, "3 is not a strategy"),
        ("run", {"jobs": 0}, "jobs"),
        ("run", {"executor": "tcp://somewhere"}, "not an executor"),
        ("sustain", {"find": "charger"}, "Did you mean 'chargers'"),
    ],
)
def test_bad_arguments_are_named(scenario, function, arguments, complaint):
    with pytest.raises(wrsn.InputError, match=complaint):
        getattr(wrsn, function)(scenario, **arguments)
