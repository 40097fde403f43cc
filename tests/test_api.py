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


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        ("simulate", {"seed": -1}, "seed"),
        ("simulate", {"strategy": "fmc"}, "fcm"),
        ("run", {"jobs": 0}, "jobs"),
        ("run", {"executor": "tcp://somewhere"}, "not an executor"),
        ("sustain", {"find": "charger"}, "Did you mean 'chargers'"),
    ],
)
def test_bad_arguments_are_named(scenario, function, arguments, complaint):
    with pytest.raises(wrsn.InputError, match=complaint):
        getattr(wrsn, function)(scenario, **arguments)
