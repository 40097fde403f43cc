"""The engine against a simulator that shares none of its physics, on random small networks."""

import bisect
import math

import numpy as np
import pytest

from tests.simulation.naive import Naive, drive
from tests.worlds import CONTACT, FRIIS, RESONANT, Thrifty, changed, play, write_table
from wrsn import simulate
from wrsn.network import deploy
from wrsn.network.sources import Traffic
from wrsn.scenario import from_mapping

HORIZON, STEP, NODES = 3000, 0.5, 8
BASE = {
    "horizon": HORIZON,
    "run_until": "horizon",
    "network": {
        "sink": [[20, 20]],
        "battery": {"capacity": 500, "floor": 25},
        "radio": {
            "range": 25,
            "transmit": 5e-5,
            "receive": 1e-4,
            "free_space": 1e-7,
            "multipath": 4e-10,
            "idle": 0.05,
        },
        "routing": "min_energy",
        "allow_disconnected": True,
    },
    "chargers": {
        "depot": [0, 0],
        "speed": 0.5,
        "capacity": 900,
        "move_cost": 3,
        "transfer": FRIIS,
        "refill": 2,
    },
    "strategy_defaults": {"clusters": 3},
}
MIXED = [
    {**BASE["chargers"], "transfer": {**FRIIS, "range": "unlimited"}, "refill": "90 s"},
    {"depot": [40, 40], "speed": 2, "capacity": 400, "power": 4, "transfer": {**FRIIS, "angle": 2}},
    {"speed": 0, "transfer": {**FRIIS, "alpha": 200}},
    {"speed": 0, "depot": [10, 30], "transfer": {**FRIIS, "alpha": 400, "angle": 1}},
]
CASES = {
    "friis": ("fcm", {"network.radio.idle": 0.4}),
    "friis scaled to fit": ("kmeans", {"chargers.power": 4}),
    "contact": ("edf", {"chargers.transfer": CONTACT}),
    "resonant": ("njnp", {"chargers.transfer": RESONANT}),
    "min_hop": ("hcm", {"network.routing": "min_hop", "network.radio.idle": 0.3}),
    "direct": ("mts", {"network.routing": "direct"}),
    "energy_aware": ("fcfs", {"network.routing": "energy_aware", "network.reroute_every": 250}),
    "priced": (
        "fcm-joint",
        {"network.routing": "priced", "network.reroute_every": 600, "network.radio.idle": 0.4},
    ),
    "fleet": ("every-node", {"chargers.count": 3, "chargers.refill": 0.3}),
    "two sinks": ("periodic-tsp", {"network.sink": [[5, 5], [35, 35]]}),
    "revival": ("inma", {"network.battery.revive_at": 150, "chargers.transfer": CONTACT}),
    "steps": ("lp", {"network.traffic.steps": [{"at": 400, "factor": 3}, {"at": 1500, "factor": 0.2}]}),
    "hot spots": (
        "fcm",
        {"network.traffic.hot_spots": {"every": 400, "duration": 300, "radius": 15, "factor": 4}},
    ),
    "targets": ("edf", {}),
    "obstacles": (
        "fcm",
        {"network.obstacles": [[[-9, 0.2], [9, -0.4], [9, -0.3], [-9, 0.3]]], "chargers.depot": [0, -3]},
    ),
    "beams, unlike and standing": ("kmeans", {"chargers": MIXED, "network.radio.idle": 1.4}),
}


def random_world(folder, seed, changes, with_targets=False):
    rng = np.random.default_rng(seed)
    places = rng.uniform(0, 40, (NODES, 2))
    places[1] = places[0] + rng.uniform(0.5, 1.5, 2)  # near enough to share a resonant charger
    nodes = {"x": places[:, 0], "y": places[:, 1], "energy": rng.uniform(150, 500, NODES)}
    rates = rng.uniform(300, 2000, NODES)
    data, sensors = changed(BASE, changes), [[node] for node in range(NODES)]
    if with_targets:
        targets = places + rng.uniform(-5, 5, places.shape)
        table = write_table(folder / "targets.csv", {"x": targets[:, 0], "y": targets[:, 1], "rate": rates})
        data["network"]["targets"] = {"file": table, "sensing_range": 10}
        sensors = [[node for node in range(NODES) if math.dist(places[node], at) <= 10] for at in targets]
    else:
        nodes["rate"] = rates
    data["network"]["nodes"] = {"file": write_table(folder / "nodes.csv", nodes)}
    return data, places.tolist(), nodes["energy"].tolist(), rates.tolist(), sensors


def rates_over_time(data, rates, seed):
    traffic = data["network"].get("traffic", {})
    times, values = [0], [rates]
    for step in traffic.get("steps", []):
        times.append(step["at"])
        values.append([rate * step["factor"] for rate in rates])
    if "hot_spots" in traffic:  # random input rather than physics, so both simulators get the same draws
        scenario = from_mapping(data)
        drawn = Traffic(scenario, deploy(scenario, seed).sources, seed)
        while drawn.next_change < HORIZON:
            times.append(drawn.next_change)
            drawn.advance_to(drawn.next_change)
            values.append(drawn.rates.tolist())
    return lambda time: values[bisect.bisect(times, time) - 1]


def check_against_naive(run, seed, data, places, energy, rates, sensors, asleep_at=None):
    naive = Naive(data, places, energy, rates_over_time(data, rates, seed), sensors)
    naive.asleep_at = asleep_at
    naive.run(list(run.visits.itertuples()), int(HORIZON / STEP), STEP)

    # Each death is up to a step late, and that delay is handed on to the nodes that take over its load.
    assert run.nodes.final_j.tolist() == pytest.approx(naive.energy, abs=3)
    assert run.nodes.died_s.tolist() == pytest.approx(naive.died, abs=10 * STEP, nan_ok=True)
    assert run.summary["transmitted_j"] == pytest.approx(naive.transmitted, rel=5e-3)
    assert run.summary["downtime_s"] == pytest.approx(naive.downtime, abs=20 * STEP)
    assert run.summary["delivered_share"] == pytest.approx(naive.delivered / naive.offered, abs=2e-3)
    assert run.summary["stored_j"] > 100


@pytest.mark.parametrize("case", CASES)
def test_replaying_the_visits_gives_the_same_energies_and_deaths(tmp_path, case):
    strategy, changes = CASES[case]
    deaths = survivors = 0
    for seed in range(3):
        world = random_world(tmp_path, seed, changes, case == "targets")
        run = play(from_mapping(world[0]), strategy, seed)
        check_against_naive(run, seed, *world)
        deaths += run.nodes.died_s.count()
        survivors += NODES - run.summary["dead_nodes"]
    assert deaths and survivors


@pytest.mark.parametrize("changes", [{}, {"chargers.power": 4}])
def test_a_charger_that_chooses_its_power(tmp_path, changes):
    world = random_world(tmp_path, 0, {**changes, "network.radio.idle": 0.4})
    run = play(from_mapping(world[0]), Thrifty)
    check_against_naive(run, 0, *world)
    assert run.nodes.died_s.count() and run.visits.power_share.nunique() > 2


@pytest.mark.parametrize("seed", range(2))
def test_nodes_that_sleep_in_turns(tmp_path, seed):
    class InTurns:
        def choose(self, view):
            return np.arange(NODES) % 3 != view.now // 200 % 3

    changes = {"network.radio.idle": 0.4, "network.radio.sleep": 0.1, "strategy_defaults.awake_every": 200}
    world = random_world(tmp_path, seed, changes | {"strategy_defaults.awake": "turns"}, with_targets=True)
    run = simulate(from_mapping(world[0]), "fcm", seed, sleep={"turns": InTurns})
    check_against_naive(run, seed, *world, lambda time: set(range(int(time // 200 % 3), NODES, 3)))
    assert run.nodes.died_s.count()


def test_a_plug_in_transfer_model_is_cut_off_aimed_and_capped_as_a_built_in_one(tmp_path):
    def bell(distance, watts, width):
        return watts * np.exp(-np.square(distance / width))

    transfer = {"model": "bell", "range": 18, "angle": 3, "parameters": {"watts": 3, "width": 20}}
    changes = {"chargers.transfer": transfer, "chargers.power": 4, "network.radio.idle": 0.4}
    world = random_world(tmp_path, 0, changes)
    run = simulate(from_mapping(world[0]), "fcm", transfers={"bell": bell})
    check_against_naive(run, 0, *world)
    assert run.nodes.died_s.count()


@pytest.mark.parametrize(("strategy", "refill"), [("edf", 10), ("fcm", 10), ("fcm", "70 s")])
def test_a_drone_with_timed_refills_uses_all_it_can_spare_and_no_more(tmp_path, strategy, refill):
    drone = {"chargers.hover": 3, "chargers.power": 6, "chargers.refill": refill, "chargers.speed": 1}
    data = random_world(tmp_path, 0, drone)[0]
    run = play(from_mapping(data), strategy)
    least, hovered = drive(
        data["chargers"], list(run.legs.itertuples()), list(run.visits.itertuples()), 15_000, 0.2
    )
    assert least == pytest.approx(0, abs=5)
    assert run.summary["hover_j"] == pytest.approx(hovered, rel=5e-3)
