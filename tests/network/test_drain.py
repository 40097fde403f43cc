"""Drain has one home: a leak that is added there reaches every run and every bound."""

import sys

import pytest

from tests.worlds import CONTACT, play, small
from wrsn.analysis.bound import Terms, upper_bound
from wrsn.network import deploy, drain

LEAK = 0.03
WORLD = {"horizon": 1500, "network.traffic.scale": 6, "chargers.transfer": CONTACT | {"received": 2}}


def outcomes(changes):
    scenario = small(WORLD | changes)
    network = deploy(scenario, 0)
    runs = [
        play(scenario, "kmeans", stop="neediest", collect="buffered", tour_every=300),
        play(scenario, "kmeans", stop="neediest", collect="live", heads="leach", round=200),
    ]
    every_bound = Terms("min_energy"), Terms(), Terms(charges=False)
    bounds = [upper_bound(scenario, network, terms).seconds for terms in every_bound]
    return [*bounds, *(run.summary["consumed_j"] for run in runs)]


def test_a_leak_in_the_drain_acts_as_more_idle_power(monkeypatch):
    plain, more_idle, node_load = outcomes({}), outcomes({"network.radio.idle": 0.02 + LEAK}), drain.node_load

    def leaking(*arguments, **keywords):
        load = node_load(*arguments, **keywords)
        return load._replace(drain=load.drain + LEAK)

    for name, module in list(sys.modules.items()):
        if name.startswith("wrsn") and getattr(module, "node_load", None) is node_load:
            monkeypatch.setattr(module, "node_load", leaking)
    leaky = outcomes({})
    assert leaky == pytest.approx(more_idle, rel=1e-6)
    assert all(one != pytest.approx(other, rel=1e-3) for one, other in zip(leaky, plain, strict=True))
