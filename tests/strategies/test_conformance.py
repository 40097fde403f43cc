"""What must hold for every strategy, built in or not, in every kind of world."""

import runpy
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.worlds import CONTACT, FRIIS, POLICY, RESONANT, by_hand, play, small
from wrsn import InputError
from wrsn.simulation import simulate
from wrsn.strategies import PRESETS, Charge, Move, Refill, Registry, Until, Wait, resolve

EXAMPLES = Path(__file__).parents[2] / "examples"
PLUGINS = Registry(
    runpy.run_path(EXAMPLES / "emptiest_first.py")["SCHEDULERS"],
    runpy.run_path(EXAMPLES / "strips.py")["METHODS"],
    runpy.run_path(EXAMPLES / "greedy.py")["ROUTERS"],
)
STRATEGIES = {
    **{name: {} for name in (*PRESETS, *PLUGINS.schedulers, *PLUGINS.methods)},
    "learned": {"policy": POLICY},
    "learned-stops": {"from": "fcm", "scheduler": "learned", "policy": POLICY},
    "fixed-members": {"from": "fcm", "service": "members", "recluster_every": "never"},
    "fixed-lp": {"from": "lp", "recluster_every": "never"},
    "members": {"from": "fcm", "service": "members"},
    "hard-members": {"from": "hcm", "service": "members"},
    "nearest-node": {"from": "fcm", "stop": "nearest_node"},
    "planned-fcm": {"from": "fcm", "scheduler": "planned"},
    "greedy": {"from": "edf", "routing": "greedy", "reroute_every": 500},
    "tour": {"from": "every-node", "scheduler": "tour", "tour_every": 700},
    "live": {"from": "fcm", "collect": "live", "routing": "priced", "reroute_every": 600},
    "buffered": {"from": "fcm", "stop": "neediest", "collect": "buffered", "tour_every": 300},
    "buffered-neediest": {"method": "neediest_nodes", "collect": "buffered", "tour_every": 300},
    **{name: {"round": 150} for name, keys in PRESETS.items() if "heads" in keys},
    "split-heads": {"from": "fcm", "heads": "richest", "join": "split", "round": 200},
    "leach-edf": {"from": "edf", "heads": "leach", "round": 200, "routing": "spanning_tree"},
    "cover": {"from": "kmeans", "clusters": "cover"},
    "by-index": {"from": "fcm", "clusters": "xie_beni", "features": ["position", "drain", "time_to_live"]},
}
HOT_SPOTS = {"every": 700, "duration": 500, "radius": 20, "factor": 5}
WORLDS = {
    "friis": {"chargers.power": 6},
    "contact fleet": {"chargers.transfer": CONTACT, "chargers.count": 2, "chargers.refill": 20},
    "resonant drone and fixed drains": {
        "chargers.transfer": RESONANT,
        "chargers.hover": 4,
        "chargers.capacity": 1500,
        "network.drain": {"uniform": [0.05, 0.4]},
    },
    "territories and hot spots": {
        "chargers.count": 3,
        "strategy_defaults.fleet": "territory",
        "network.traffic.hot_spots": HOT_SPOTS,
    },
    "overload and revival": {
        "network.traffic.steps": [{"at": 500, "factor": 12}, {"at": 2000, "factor": 0}],
        "network.battery.revive_at": "20 %",
        "network.routing": "energy_aware",
        "network.reroute_every": 400,
    },
    "sun and loss": {
        "network.harvest": {
            "peak": 3,
            "sunrise": 300,
            "sunset": 1300,
            "steps": 3,
            "factor": {"uniform": [0, 1]},
        },
        "network.battery.revive_at": "20 %",
        "network.radio.idle": 0.5,
        "network.radio.loss": [{"distance": 10, "loss": "0 %"}, {"distance": 30, "loss": "60 %"}],
        "network.radio.retries": 1,
    },
    "collapse": {"network.radio.idle": 4.5, "network.targets": {"count": 5, "sensing_range": 10}},
}

BEAM = {**FRIIS, "angle": "70 deg"}
DRONE = {"depot": [40, 0], "speed": 6, "hover": 2, "capacity": 900, "refill": "40 s", "transfer": BEAM}
POST = {"speed": 0, "depot": [10, 30], "transfer": BEAM}
CLUSTERING = {"kmeans", "fcm", "equivalence", "strips", "split-heads", "live", "leach"}
DRIVING = {*CLUSTERING, "edf", "periodic-tsp", "members", "joint", "q-charging", "learned", "planner"}
# The chargers, and strategies that they must not refuse.
HARDWARE = {
    "beam": ({**DRONE, "transfer": {**BEAM, "range": "unlimited"}, "power": 5}, {*DRIVING, "lp", "buffered"}),
    "mixed": ([{"speed": 1, "transfer": CONTACT}, DRONE, POST], DRIVING),
    "standing": ([{"count": 2, "speed": 0, "transfer": FRIIS}, POST], CLUSTERING),
}


def check(run, scenario):
    summary, nodes, chargers = run.summary, run.nodes, scenario.fleet.each
    moved = nodes.initial_j.sum() + summary["transmitted_j"] + summary["travel_j"] + summary["hover_j"]
    assert summary["ledger_error_j"] <= 1e-9 * moved
    balance = nodes.initial_j.sum() + summary["stored_j"] + summary["harvested_j"] - summary["consumed_j"]
    assert nodes.final_j.sum() == pytest.approx(balance, abs=1e-9 * moved)
    if summary["made_bit"] is not None:
        bits = [summary[f"{where}_bit"] for where in ("delivered", "lost", "waiting", "on_board")]
        assert min(bits) >= 0 and sum(bits) == pytest.approx(summary["made_bit"], rel=1e-9)
    assert 0 <= (summary["delivered_share"] or 0) <= 1 + 1e-9
    assert (nodes.final_j <= nodes.capacity_j).all()
    assert run.timeline.least_j.min() >= scenario.network.battery.floor

    legs = run.legs.assign(meters=lambda leg: np.hypot(leg.to_x_m - leg.from_x_m, leg.to_y_m - leg.from_y_m))
    for charger, own in legs.groupby("charger"):
        driven = (own.end_s - own.start_s).to_numpy() * chargers[charger].speed
        assert own.meters.to_numpy() == pytest.approx(driven, abs=1e-6)
        ends = own[["to_x_m", "to_y_m"]].to_numpy()
        assert (
            own[["from_x_m", "from_y_m"]].to_numpy() == np.vstack([chargers[charger].depot, ends[:-1]])
        ).all()
    for _, own in run.visits.groupby("charger"):
        assert (own.arrived_s < own.left_s).all() and (
            own.left_s.to_numpy()[:-1] <= own.arrived_s.to_numpy()[1:]
        ).all()


def watched(factory):
    """Wraps a strategy's scheduler, to check the charger's battery and read the view at every decision."""

    class Checked:
        def __init__(self, view):
            self.scheduler = factory(view)
            self.finish = self.scheduler.finish

        def decide(self, view):
            assert view.spare_at(view.position) >= -1e-9 * view.charger_capacity
            assert view.charger_energy <= view.charger_capacity
            for name in dir(view):
                with suppress(ValueError):  # not every strategy has stops
                    getattr(view, name)
            view.gains(view.positions)
            return self.scheduler.decide(view)

    return Checked


def has_heads(name):
    return resolve(small({"strategies": {name: STRATEGIES[name]}}), name, PLUGINS).aggregates


def pairs():
    """Every strategy in every world. The quick tests have each strategy in two of them."""
    for row, name in enumerate(STRATEGIES):
        for column, world in enumerate(WORLDS):
            is_quick = (row + column) % len(WORLDS) in (0, 4)
            if has_heads(name) and "network.drain" in WORLDS[world]:  # which is refused
                continue
            yield pytest.param(name, world, marks=() if is_quick else pytest.mark.thorough)


@pytest.mark.parametrize(("name", "world"), list(pairs()))
def test_conformance(name, world):
    scenario = small({**WORLDS[world], "horizon": 2400, "strategies": {name: STRATEGIES[name]}})
    strategy = resolve(scenario, name, PLUGINS)
    run = simulate(scenario, strategy, 1)
    check(run, scenario)
    # A center reaches a node by contact or resonance only by luck. Any other stop is at a node.
    at_centers = "features" in strategy.options and strategy.options.get("stop") == "center"
    saves_none = (name, world) == ("triage", "collapse")  # no node can be brought to the horizon
    if not (saves_none or (at_centers and "chargers.transfer" in WORLDS[world])):
        assert (run.summary["visits"] > 0) == strategy.charges

    # Reading the whole view at each decision is slow, so each strategy is watched in every third world.
    if (list(STRATEGIES).index(name) + list(WORLDS).index(world)) % 3:
        return
    object.__setattr__(strategy, "scheduler", watched(strategy.scheduler))
    again = simulate(scenario, strategy, 1)
    assert again.summary == run.summary
    for table, columns in run.arrays.items():
        assert all(column.tobytes() == again.arrays[table][key].tobytes() for key, column in columns.items())


@pytest.mark.parametrize("hardware", HARDWARE)
def test_every_strategy_runs_on_other_hardware_or_is_refused_by_name(hardware):
    chargers, must_run = HARDWARE[hardware]
    battery = {"capacity": 1000, "floor": 50, "initial": {"uniform": ["6 %", "60 %"]}, "revive_at": "20 %"}
    changes = {"chargers": chargers, "network.battery": battery, "network.nodes.count": 8, "horizon": 300}
    scenario = small({**changes, "network.field": [40, 40], "strategies": STRATEGIES})
    for name in STRATEGIES:
        if name in PLUGINS.schedulers and hardware != "beam":  # the example would drive one that stands
            continue
        try:
            strategy = resolve(scenario, name, PLUGINS)
        except InputError as error:
            assert f"'{name}'" in str(error) and name not in must_run
            continue
        run = simulate(scenario, strategy, 1)
        check(run, scenario)
        if name != "triage":  # which gives nothing to a node that lives to the horizon anyway
            assert (run.summary["stored_j"] > 0) == strategy.charges, name


@pytest.mark.parametrize(
    "nodes",
    [
        {"x": [5], "y": [5], "rate": [50]},
        {"x": [0, 0, 0], "y": [0, 0, 0], "rate": [50, 50, 50]},
        {"x": [0, 9, 9, 30], "y": [0, 0, 0, 4], "rate": [0, 0, 0, 0], "energy": [1000, 200, 200, 700]},
    ],
    ids=["one node", "coincident on the sink", "no traffic"],
)
@pytest.mark.parametrize("chargers", [1, 2])
@pytest.mark.thorough
def test_degenerate_networks(tmp_path, nodes, chargers):
    changes = {"horizon": 2500, "chargers.count": chargers, "strategy_defaults.fleet": "territory"}
    scenario = by_hand(tmp_path, nodes, {**changes, "strategies": STRATEGIES})
    for name in STRATEGIES:
        summary = simulate(scenario, resolve(scenario, name, PLUGINS), 0).summary
        assert summary["censored"] == (resolve(scenario, name, PLUGINS).charges or not any(nodes["rate"])), (
            name
        )


class Reckless:
    """Does anything that is possible, with no thought for its own battery."""

    def decide(self, view):
        assert view.spare_at(view.position) >= -1e-9 * view.charger_capacity
        rng = view.rng
        node, level = rng.integers(len(view.energy)), rng.uniform(0, 1100)
        ends = [{"above": {node: level}}, {"below": {node: level}}, {"death": True}, {"request": True}]
        until = Until(time=view.now + rng.exponential(300), **ends[rng.integers(4)])
        actions = [Move(view.positions[node], until=until), Charge(until=until), Wait(until), Refill(until)]
        return actions[rng.choice(4, p=[0.4, 0.4, 0.15, 0.05])]


@given(st.integers(0, 10**6), st.sampled_from(list(WORLDS)), st.integers(500, 3000), st.integers(0, 5))
def test_the_engine_keeps_its_laws_whatever_a_scheduler_asks(seed, world, capacity, hover):
    scenario = small({**WORLDS[world], "chargers.capacity": capacity, "chargers.hover": hover})
    check(play(scenario, Reckless, seed), scenario)
