"""Changes to a scenario that no strategy may notice."""

import pytest

from tests.strategies.test_conformance import PLUGINS, STRATEGIES
from tests.worlds import CONTACT, FRIIS, small
from wrsn.simulation import simulate
from wrsn.strategies import resolve

# Some nodes die and come back, and the charger has to refill in mid-errand.
BUSY = {
    "horizon": 1400,
    "network.traffic.scale": 4,
    "network.battery.revive_at": "10 %",
    "chargers.capacity": 1500,
    "strategies": STRATEGIES,
}


def summary(name, changes):
    scenario = small(BUSY | changes)
    found = simulate(scenario, resolve(scenario, name, PLUGINS), 2).summary
    return {
        key: value for key, value in found.items() if type(value) in (int, float) and key != "ledger_error_j"
    }


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.thorough
def test_events_that_change_nothing_change_no_metric(name):
    idle_events = {
        "network.traffic.steps": [{"at": time, "factor": 1} for time in range(70, 1400, 130)],
        "network.traffic.hot_spots": {"every": 200, "duration": 100, "radius": 20, "factor": 1},
    }
    eventful, plain = summary(name, idle_events), summary(name, {})
    for one in (eventful, plain):  # this is left empty where the traffic may change
        one.pop("uncharged_s", None)
    assert eventful == pytest.approx(plain, rel=1e-6)


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.thorough
def test_a_fleet_gives_the_same_run_however_it_is_written(name):
    truck = {"speed": 2, "capacity": 1500, "move_cost": 2, "transfer": FRIIS}
    in_sections = summary(name, {"chargers": [truck, truck | {"count": 2}]})
    assert in_sections == summary(name, {"chargers": truck | {"count": 3}})


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.thorough
def test_the_horizon_does_not_change_the_past(name):
    def past(horizon):
        # Triage plans for the horizon, unless it has a deadline of its own.
        scenario = small(BUSY | {"horizon": horizon, "strategy_defaults.deadline": 700})
        run = simulate(scenario, resolve(scenario, name, PLUGINS), 2)
        deaths = run.nodes.died_s.dropna()
        return run.visits.query("left_s < 700").to_numpy().tolist(), deaths[deaths < 700].to_dict()

    assert past(700) == past(1400)


def in_units_of(joule, transfer):
    """`small`, with every energy and power multiplied by `joule`."""
    radio = {"transmit": 5e-5, "receive": 1e-4, "free_space": 1e-7, "multipath": 2e-10, "idle": 0.02}
    strength = "alpha" if "alpha" in transfer else "received"
    return {
        **{f"network.radio.{key}": value * joule for key, value in radio.items()},
        "network.battery.capacity": 1000 * joule,
        "network.battery.floor": 50 * joule,
        "network.routing": "energy_aware",
        "network.reroute_every": 600,
        "chargers.capacity": 1500 * joule,
        "chargers.move_cost": 2 * joule,
        "chargers.transfer": transfer | {strength: transfer[strength] * joule},
    }


# One of each kind that reaches nodes by contact.
BY_CONTACT = [
    "every-node",
    "lp",
    "joint",
    "members",
    "kmeans-neediest",
    "edf",
    "inma",
    "periodic-tsp",
    "learned",
]


@pytest.mark.parametrize(
    ("name", "model"),
    [*((name, "friis") for name in STRATEGIES), *((name, "contact") for name in BY_CONTACT)],
)
@pytest.mark.thorough
def test_scaling_every_energy_and_power_changes_no_time(name, model):
    transfer = {"friis": FRIIS, "contact": CONTACT}[model]
    joule = 2.0**-40  # a power of two rounds nothing, so only an absolute constant can show
    plain, scaled = summary(name, in_units_of(1, transfer)), summary(name, in_units_of(joule, transfer))
    scaled |= {key: value / joule for key, value in scaled.items() if key.endswith("_j")}
    assert scaled == pytest.approx(plain, rel=1e-9)
