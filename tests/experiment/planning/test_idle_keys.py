"""A key that decided nothing is in no table and cannot be swept. The simulator itself is the judge."""

import numpy as np
import pytest

from tests.worlds import CONTACT, FRIIS, POLICY, small
from wrsn.common.declarations import declarations
from wrsn.errors import InputError
from wrsn.experiment.planning.idle_keys import idle_keys
from wrsn.experiment.planning.plan import make_plan
from wrsn.scenario import Scenario
from wrsn.scenario.parsing.document import is_within
from wrsn.scenario.sections.network import READING_KEYS
from wrsn.simulation import simulate
from wrsn.strategies import PRESETS, resolve

# Another value for every key that can decide a run. Rates change by a power of two, which rounds nothing.
OTHER = {
    "horizon": 2500,
    "lifetime": {"dead": "30 %"},
    "run_until": "lifetime",
    "network.field": [50, 70],
    "network.sink": [12, 20],
    "network.nodes.count": 11,
    "network.nodes.layout": "ring",
    "network.targets": {"count": 5, "sensing_range": 15},
    "network.obstacles": [[[34, 2], [58, 2], [58, 40], [34, 40]]],
    "network.battery.capacity": 1200,
    "network.battery.floor": 70,
    "network.battery.initial": "60 %",
    "network.battery.revive_at": "20 %",
    "network.battery.advanced": {"share": "50 %", "factor": 2},
    "network.traffic.rate": 2048,
    "network.traffic.load": "150 %",
    "network.traffic.scale": 2,
    "network.traffic.steps": [{"at": 170, "factor": 3}],
    "network.traffic.hot_spots": {"every": 300, "duration": 200, "radius": 25, "factor": 5},
    "network.radio.range": 21,
    "network.radio.transmit": 3e-4,
    "network.radio.receive": 0,
    "network.radio.free_space": 1e-5,
    "network.radio.multipath": 1e-7,
    "network.radio.idle": 0.05,
    "network.radio.sleep": 0.01,
    "network.radio.loss": [{"distance": 5, "loss": "5 %"}, {"distance": 25, "loss": "80 %"}],
    "network.radio.retries": 1,
    "network.radio.upload": 1e5,
    "network.buffer": 2e4,
    "network.drain": 0.7,
    "network.harvest": {"power": 0.05},
    "network.aggregation": {"output": "60 %", "cost": 1e-5},
    "network.allow_disconnected": True,
    "network.routing": "min_hop",
    "chargers.count": 2,
    "chargers.depot": [3, 4],
    "chargers.speed": 1,
    "chargers.capacity": 700,
    "chargers.move_cost": 3,
    "chargers.hover": 0.5,
    "chargers.power": 9,
    "chargers.refill": "90 s",
    "chargers.transfer": FRIIS | {"alpha": 700},
}
# These are resolved into other keys, or left out of the scenario's identity, where they do not apply.
RESOLVED = [
    *("network.battery.voltage", "network.round", "network.reroute_every", "network.price_exponent"),
    *(f"network.nodes.{key}" for key in ("groups", "spread", "width", "file", *READING_KEYS)),
]
OF_THE_CAMPAIGN = [
    *("name", "seeds", "bound", "strategy_defaults", "strategies", "baseline", "sweep", "metrics", "report"),
    *("tune", "tuned"),
]

FIXED = {"network.drain": {"uniform": [0.1, 0.6]}}
TO_FIRST_DEATH = {"run_until": "lifetime"}
WORLDS = {
    "plain": {},
    "to the first death": TO_FIRST_DEATH | {"chargers.capacity": "unlimited", "network.traffic.scale": 4},
    "direct": {"network.routing": "direct"},
    "grid": {"network.nodes.layout": "grid", "network.traffic.load": "200 %"},
    "fixed drains": FIXED | {"network.traffic.rate": 512},
    "fixed drains, to the first death": FIXED | TO_FIRST_DEATH,
    "fixed drains, direct": FIXED | {"network.routing": "direct", "chargers.depot": [9, 9]},
    "fixed drains, renewed routes": FIXED | {"network.routing": "energy_aware", "network.reroute_every": 150},
    "fixed drains, loss": FIXED | {"network.radio.loss": "20 %", "network.radio.retries": 0},
    "fixed drains, fewest hops": FIXED | {"network.routing": "min_hop", "network.radio.loss": "20 %"},
    "harvest, contact": {"network.harvest.power": 0.1, "chargers.transfer": CONTACT},
}
STRATEGIES = {name: {"from": name} for name in PRESETS} | {
    "buffered": {"from": "fcm", "collect": "buffered", "tour_every": 500},
    "live": {"from": "kmeans", "collect": "live"},
    "direct": {"from": "edf", "routing": "direct"},
    "tree": {"from": "none", "routing": "spanning_tree", "aggregate": "relays"},
}


def world(name, strategy, changes=None):
    defaults = {"policy": POLICY, "round": 400, "search_moves": 50}
    keys = {"horizon": 3000, "strategy_defaults": defaults, "strategies": {"it": STRATEGIES[strategy]}}
    return small(keys | {"network.radio.range": 35} | WORLDS[name] | (changes or {}))


def outcome(scenario):
    """The run's row in runs.csv, and when each node died."""
    run = simulate(scenario, resolve(scenario, "it"), 0)
    return {**run.summary, **dict(enumerate(np.nan_to_num(run.nodes.died_s, nan=-1))), "ledger_error_j": 0}


def differences(scenario, other):
    """The parts of the outcome that differ by more than rounding."""
    first, second = outcome(scenario), outcome(other)
    rounded = {
        key: pytest.approx(value, rel=1e-9) for key, value in first.items() if isinstance(value, float)
    }
    return [key for key, value in (first | rounded).items() if second.get(key) != value]


def said_to_be_idle(scenario):
    idle = idle_keys(scenario, resolve(scenario, "it"))
    assert all(any(is_within(key, one) for key in OTHER) for one in idle)
    return [key for key in OTHER if any(is_within(key, one) for one in idle)]


def test_every_key_of_the_scenario_is_covered():
    known = [*OTHER, *RESOLVED, *OF_THE_CAMPAIGN]
    keys = [declared.key for declared in declarations(Scenario)]
    assert [key for key in keys if not any(is_within(key, one) or is_within(one, key) for one in known)] == []


QUICK = {("plain", "none"), ("direct", "leach"), ("fixed drains", "edf")}


@pytest.mark.parametrize(
    ("name", "strategy"),
    [
        pytest.param(name, strategy, marks=() if (name, strategy) in QUICK else pytest.mark.thorough)
        for name in WORLDS
        for strategy, keys in STRATEGIES.items()
        if "network.drain" not in WORLDS[name] or not {"heads", "aggregate"} & {*keys, *PRESETS[keys["from"]]}
    ],
)
def test_idle_keys_do_not_change_the_run(name, strategy):
    scenario = world(name, strategy)
    idle = said_to_be_idle(scenario)
    # Loss and retries are each idle only while the other stays as it is.
    changes = {
        key: OTHER[key] for key in idle if key != "network.radio.retries" or "network.radio.loss" not in idle
    }
    assert differences(scenario, scenario.at_sweep_point(changes)) == []


def test_revival_is_idle_with_no_source_of_energy_even_when_all_nodes_die():
    scenario = world("fixed drains", "none", {"horizon": 20_000})
    assert "network.battery.revive_at" in said_to_be_idle(scenario) and outcome(scenario)["dead_nodes"] == 12
    assert differences(scenario, scenario.at_sweep_point({"network.battery.revive_at": "20 %"})) == []


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "strategy"),
    [
        ("plain", "none"),
        ("plain", "edf"),
        ("direct", "leach"),
        ("direct", "buffered"),
        ("fixed drains", "none"),
    ],
)
def test_all_other_keys_change_the_run(name, strategy):
    # Nodes die and the charger refills, at a range at which the rules give different routes.
    weak = {
        "chargers.capacity": 600,
        "network.battery.initial": {"uniform": ["10 %", "40 %"]},
        "network.radio.idle": 0.6,
    }
    base = world(name, strategy, weak | {"network.radio.range": 30})
    idle, unchanged = said_to_be_idle(base), []
    for key in OTHER.keys() - idle:
        try:
            if not differences(base, base.at_sweep_point({key: OTHER[key]})):
                unchanged.append(key)
        except InputError:  # a load or heads with fixed drains
            assert key in ("network.traffic.load", "network.drain")
    assert unchanged == []


@pytest.mark.parametrize(
    ("changes", "key", "values", "needs"),
    [
        ({}, "network.radio.retries", [0, 3], "network.radio.loss"),
        ({}, "network.radio.retries", [3], "network.radio.loss"),
        ({}, "network.aggregation.output", ["10 %", "90 %"], "heads"),
        ({}, "network.buffer", ["1 MB", "8 MB"], "collect: buffered"),
        ({}, "network.radio.upload", [1e6, 2e6], "collect: buffered"),
        ({}, "network.radio", [{"retries": 0}, {"retries": 1}], ""),
        ({}, "network.round", [1, 2], "in rounds"),
        (FIXED, "network.radio.transmit", [1e-5, 1e-4], "not fixed"),
        (FIXED, "network.radio.loss", ["0 %", "20 %"], "not fixed"),
        (FIXED, "network.routing", ["min_hop", "min_energy"], "not fixed"),
        (FIXED, "strategy_defaults.routing", ["min_hop", "min_energy"], ""),
        (TO_FIRST_DEATH, "network.battery.revive_at", ["10 %", "20 %"], "after the first death"),
        ({"strategies": ["none"]}, "chargers.speed", [1, 2], "a strategy that charges"),
        ({"strategies": ["none"], "network.traffic.load": "80 %"}, "chargers.count", [1, 2], "charges"),
        ({"chargers.capacity": "unlimited"}, "chargers.refill", [1, 2], "limited capacity"),
        ({"network.routing": "direct"}, "network.radio.range", [30, 60], "relay"),
        ({"strategy_defaults.routing": "min_hop"}, "network.routing", ["min_hop", "min_energy"], "its own"),
        ({}, "network.traffic", [{"rate": rate, "load": "80 %"} for rate in (100, 200)], ""),
    ],
)
def test_a_sweep_of_an_idle_key_is_refused(changes, key, values, needs):
    with pytest.raises(InputError, match=f"sweeping {key} changes no run.*{needs}"):
        make_plan(small({"strategies": ["none", "edf"], "sweep": {key: values}, **changes}))


@pytest.mark.parametrize(
    ("changes", "sweep"),
    [
        ({}, {"network.radio.retries": [0, 3], "network.radio.loss": ["0 %", "20 %"]}),
        ({"strategies": ["none", "leach"]}, {"network.aggregation.output": ["10 %", "90 %"]}),
        ({"strategies": ["leach"]}, {"network.round": [100, 200]}),
        ({"bound": True}, {"chargers.speed": [1, 2]}),
        (FIXED | {"strategies": ["fcm"]}, {"network.radio.transmit": [1e-5, 1e-4]}),  # traffic is a feature
        (FIXED, {"network.routing": ["min_hop", "direct"]}),
        ({}, {"network.radio.range": [30, 40], "network.routing": ["direct", "min_hop"]}),
    ],
)
def test_a_key_that_some_run_uses_can_be_swept(changes, sweep):
    assert len(make_plan(small(changes | {"sweep": sweep})).scenarios) == 2 ** len(sweep)
