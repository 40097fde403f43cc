"""Collection against a simulator that counts packets and shares none of the engine's physics."""

import pytest

from tests.simulation.naive_collection import NaiveBuffered, NaiveLive
from tests.simulation.test_against_naive import HORIZON, STEP, random_world, rates_over_time
from tests.worlds import play
from wrsn.network import deploy
from wrsn.scenario import from_mapping
from wrsn.simulation import Engine
from wrsn.strategies import resolve
from wrsn.strategies.actions import BeginTour, Upload

BUFFERED = {
    "network.radio.upload": 40_000,
    "chargers.refill": 20,
    "chargers.capacity": 3000,
    "strategy_defaults.tour_every": 400,
    "strategies": {"fcm": {"collect": "buffered"}},
}
CASES = {
    "unlimited buffers": {},
    "small buffers and steps": {
        "network.buffer": 200_000,
        "network.traffic.steps": [{"at": 700, "factor": 2}, {"at": 1900, "factor": 0.3}],
    },
    "deaths in mid-upload": {"network.radio.transmit": 5e-4, "chargers.power": 4},
    "a fleet, and revival": {
        "chargers.count": 2,
        "chargers.power": 4,
        "network.radio.transmit": 5e-4,
        "network.battery.revive_at": 150,
    },
    "a drone that has to leave": {"chargers.hover": 6, "chargers.capacity": 700, "chargers.move_cost": 1},
    "targets": {},
    "lossy links": {
        "network.radio.transmit": 2e-4,
        "network.radio.loss": [{"distance": 0, "loss": "10 %"}, {"distance": 25, "loss": "70 %"}],
        "network.radio.retries": 1,
        "chargers.power": 4,
    },
}


def watch(scenario, seed):
    """A run, with the tours and the calls at stops that its scheduler asked for."""
    strategy, tours, calls = resolve(scenario, "fcm"), [], []
    engine = Engine(deploy(scenario, seed), strategy)
    scheduler = strategy.scheduler(engine.views[0])
    for view in engine.decisions():
        action = scheduler.decide(view)
        if isinstance(action, BeginTour):
            tours.append((view.now, action.stops.tolist()))
        elif isinstance(action, Upload):
            calls.append((view.now, view.charger, list(view.position)))
        engine.act(action)
    return engine.result(), tours, calls


@pytest.mark.parametrize("case", CASES)
def test_buffered_collection_gives_the_same_energy_delay_and_loss(tmp_path, case):
    world = random_world(tmp_path, 0, BUFFERED | CASES[case], case == "targets")
    data, places, energy, rates, sensors = world
    run, tours, calls = watch(from_mapping(data), 0)
    naive = NaiveBuffered(data, places, energy, rates_over_time(data, rates, 0), sensors)
    visits, legs = list(run.visits.itertuples()), list(run.legs.itertuples())
    naive.replay(visits, legs, tours, calls, int(HORIZON / STEP), STEP)

    summary = run.summary
    assert run.nodes.final_j.tolist() == pytest.approx(naive.energy, abs=3)
    assert run.nodes.died_s.tolist() == pytest.approx(naive.died, abs=10 * STEP, nan_ok=True)
    assert summary["made_bit"] == pytest.approx(naive.made, rel=3e-3)
    assert summary["delivered_bit"] == pytest.approx(naive.arrived, rel=5e-3)
    assert summary["buffer_lost_share"] == pytest.approx(naive.lost / naive.made, abs=6e-3)
    assert summary["mean_delay_s"] == pytest.approx(naive.waited / naive.arrived, rel=1e-2)
    assert summary["max_delay_s"] == pytest.approx(naive.longest_delay(HORIZON), abs=10 * STEP)
    assert naive.lost or case in ("unlimited buffers", "a drone that has to leave", "targets")


@pytest.mark.parametrize(("strategy", "chargers"), [("fcm", 1), ("edf", 2)])
def test_live_collection_gives_the_same_energies(tmp_path, strategy, chargers):
    changes = {"chargers.count": chargers, "network.radio.idle": 0.2, "network.radio.range": 14}
    data, places, energy, rates, sensors = random_world(tmp_path, 0, changes)
    run, static = (play(from_mapping(data), strategy, collect=how) for how in ("live", "none"))
    naive = NaiveLive(data, places, energy, rates_over_time(data, rates, 0), sensors)
    naive.follow(list(run.legs.itertuples())).run(list(run.visits.itertuples()), int(HORIZON / STEP), STEP)

    assert run.nodes.final_j.tolist() == pytest.approx(naive.energy, abs=3)
    assert run.nodes.died_s.tolist() == pytest.approx(naive.died, abs=10 * STEP, nan_ok=True)
    assert run.summary["delivered_share"] == pytest.approx(naive.delivered / naive.offered, abs=2e-3)
    assert run.summary["delivered_share"] > static.summary["delivered_share"] + 0.01
