"""Harvest and loss against the naive simulator, which counts attempts one by one."""

import pytest

from tests.simulation.naive import Naive
from tests.simulation.test_against_naive import HORIZON, NODES, STEP, random_world
from tests.worlds import play, write_table
from wrsn.scenario import from_mapping

CURVE = [{"distance": 8, "loss": "5 %"}, {"distance": 16, "loss": "20 %"}, {"distance": 24, "loss": "70 %"}]
LOSSES = {
    "one loss, unlimited retries": {"network.radio.loss": "30 %"},
    "a curve, no retry": {"network.radio.loss": CURVE, "network.radio.retries": 0},
    "fewest attempts": {
        "network.radio.loss": CURVE,
        "network.radio.retries": 2,
        "network.routing": "min_hop",
    },
    "a fixed drain": {"network.radio.loss": CURVE, "network.radio.retries": 1, "network.drain": 0.7},
    "targets": {
        "network.radio.loss": CURVE,
        "network.radio.retries": 1,
        "network.routing": "energy_aware",
        "network.reroute_every": 500,
    },
}


@pytest.mark.parametrize("case", LOSSES)
def test_loss(tmp_path, case):
    data, places, energy, rates, sensors = random_world(tmp_path, 1, LOSSES[case], case == "targets")
    run = play(from_mapping(data), "edf")
    naive = Naive(data, places, energy, lambda _: rates, sensors)
    naive.run(list(run.visits.itertuples()), int(HORIZON / STEP), STEP)
    assert run.nodes.final_j.tolist() == pytest.approx(naive.energy, abs=3)
    assert run.nodes.died_s.tolist() == pytest.approx(naive.died, abs=10 * STEP, nan_ok=True)
    assert run.summary["delivered_share"] == pytest.approx(naive.delivered / naive.offered, abs=1e-3)


@pytest.mark.parametrize("revival", [{}, {"network.battery.revive_at": 150}], ids=["death", "revival"])
def test_harvest(tmp_path, revival):
    sun = write_table(tmp_path / "sun.csv", {"time": [0, 700, 900], "power (W)": [0, 1, 4]})
    harvest = {"file": sun, "repeat_every": 1200, "factor": {"uniform": [0, 1.5]}}
    changes = {"network.harvest": harvest, "network.radio.idle": 0.4, **revival}
    data, places, energy, rates, sensors = random_world(tmp_path, 1, changes)
    run = play(from_mapping(data), "edf")
    factors = run.nodes.harvest_factor.tolist()

    def harvest_at(time):
        watts = 0 if time % 1200 < 700 else 1 if time % 1200 < 900 else 4
        return [watts * factor for factor in factors]

    naive = Naive(data, places, energy, lambda _: rates, sensors, harvest_at)
    naive.run(list(run.visits.itertuples()), int(HORIZON / STEP), STEP)
    assert run.nodes.final_j.tolist() == pytest.approx(naive.energy, abs=3)
    assert run.nodes.died_s.tolist() == pytest.approx(naive.died, abs=10 * STEP, nan_ok=True)
    assert run.summary["downtime_s"] == pytest.approx(naive.downtime, abs=20 * STEP)
    assert run.summary["harvested_j"] == pytest.approx(naive.harvested, rel=2e-3)
    assert 0 < run.nodes.died_s.count() < NODES and run.summary["harvest_spilled_j"] > 100
