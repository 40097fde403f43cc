"""Small scenarios for tests."""

import copy
from collections import defaultdict

import numpy as np

from wrsn.scenario import from_mapping
from wrsn.simulation import simulate
from wrsn.strategies import Charge, Itinerary, Move, Registry, Until, Visit, Wait, resolve

CONTACT = {"model": "contact", "received": 5}
FRIIS = {"model": "friis", "alpha": 900, "beta": 15, "range": 25}
RESONANT = {"model": "resonant", "power": 5, "least": 1}
# For the field of `small`: a wall, an L around the sink, and a triangle.
WALLS = [
    [[8, 10], [14, 10], [14, 50], [8, 50]],
    [[22, 20], [42, 20], [42, 42], [36, 42], [36, 26], [22, 26]],
    [[20, 40], [32, 52], [18, 56]],
]
# For the `learned` preset, which has no policy of its own.
POLICY = {"weights": {"urgency": 1, "beam_urgency": 0.3, "distance": -0.1}, "stay": "6 %"}


def changed(data, changes):
    """A copy of the mapping with dotted keys set."""
    data = copy.deepcopy(data)
    for dotted, value in changes.items():
        *parents, last = dotted.split(".")
        section = data
        for parent in parents:
            section = section.setdefault(parent, {})
        section[last] = copy.deepcopy(value)
    return data


def write_table(path, columns):
    rows = zip(*columns.values(), strict=True)
    path.write_text("\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]) + "\n")
    return str(path)


def by_hand(folder, nodes, changes=None):
    """Round numbers: 1000 J batteries with no floor, and a 1 m/s, 5 W contact charger at the origin."""
    data = {
        "horizon": 10_000,
        "seeds": 1,
        "network": {
            "sink": [0, 0],
            "nodes": {"file": write_table(folder / "nodes.csv", nodes)},
            "battery": {"capacity": 1000, "floor": 0, "initial": "100 %"},
            "radio": {
                "range": "unlimited",
                "transmit": 0.01,
                "receive": 0.02,
                "free_space": 0,
                "multipath": 0,
                "idle": 0,
            },
            "routing": "min_hop",
        },
        "chargers": {
            "depot": [0, 0],
            "speed": 1,
            "capacity": "unlimited",
            "move_cost": 1,
            "transfer": CONTACT,
        },
        "strategies": ["none"],
    }
    return from_mapping(changed(data, changes or {}))


def small(changes=None):
    """Twelve generated nodes that live for about an hour."""
    data = {
        "horizon": 6000,
        "seeds": 1,
        "run_until": "horizon",
        "network": {
            "field": [60, 60],
            "nodes": {"layout": "uniform", "count": 12},
            "battery": {"capacity": 1000, "floor": 50, "initial": {"uniform": ["30 %", "100 %"]}},
            "traffic": {"rate": {"uniform": [200, 1500]}},
            "radio": {
                "range": 30,
                "transmit": 5e-5,
                "receive": 1e-4,
                "free_space": 1e-7,
                "multipath": 2e-10,
                "idle": 0.02,
            },
            "routing": "min_energy",
        },
        "chargers": {"speed": 2, "capacity": 4000, "move_cost": 2, "transfer": FRIIS},
        "strategies": ["none"],
    }
    return from_mapping(changed(data, changes or {}))


def play(scenario, strategy="none", seed=0, **keys):
    """Run a preset, with keys of its own, or a scheduler factory."""
    registry = Registry()
    if callable(strategy):
        registry, strategy = Registry(schedulers={"mine": strategy}), "mine"
    if keys:
        scenario = scenario.with_changes({"strategies": {strategy: keys}})
    return simulate(scenario, resolve(scenario, strategy, registry), seed)


def traced(scenario, script):
    return simulate(scenario, resolve(scenario, "mine", Registry({"mine": script})), 0, trace=True)


def far_and_near(folder, changes=None):
    """A traced run. The charger drives 100 s to `far`, fills it in 25 s, and waits. `near` dies at 500 s."""
    nodes = {"id": ["far", "near"], "x": [100, 0], "y": [0, 50], "drain": [1, 2]}
    return traced(by_hand(folder, nodes, changes), Script([Move((100, 0)), Charge(0)]))


class Thrifty:
    """A scheduler that serves the neediest node for 60 s, at a power that it draws at random."""

    def __init__(self):
        self._itineraries = defaultdict(Itinerary)

    def decide(self, view):
        itinerary = self._itineraries[view.charger]
        if action := itinerary.resume(view):
            return action
        nodes = np.flatnonzero(view.alive & view.within_trip(view.positions))
        if not len(nodes):
            return Wait(Until(death=True))
        node, power = nodes[view.time_to_live[nodes].argmin()], view.rng.choice([0.3, 0.6, 1])
        return itinerary.begin(view, Visit(node, seconds=60, power=power))


class Script:
    """A scheduler factory that gives each charger its listed actions, and notes when it was asked."""

    def __init__(self, *per_charger):
        self._actions = [list(actions) for actions in per_charger]
        self.asked = []

    def __call__(self):
        return self

    def decide(self, view):
        self.asked.append((view.now, view.position, view.charger_energy, np.array(view.energy)))
        actions = self._actions[view.charger]
        return actions.pop(0) if actions else Wait()

    @property
    def times(self):
        return [asked[0] for asked in self.asked]
