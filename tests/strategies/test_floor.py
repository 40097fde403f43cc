"""Energy below the floor is of no use, so no strategy may act on it."""

import pytest

from tests.strategies.test_conformance import PLUGINS, STRATEGIES
from tests.worlds import CONTACT, FRIIS, by_hand, play, small
from wrsn.simulation import simulate
from wrsn.strategies import resolve

# The keys that are shares of capacity, as joules above the floor.
LEVELS = {"threshold": 400, "join_below": 500, "charge_to": 900}
USABLE = 1000


def run_above(floor, name, changes):
    """The visits and the deaths, where every level of the batteries is `floor` joules higher."""
    capacity = floor + USABLE
    shares = {key: f"{100 * (floor + joules) / capacity} %" for key, joules in LEVELS.items()}
    battery = {"capacity": capacity, "floor": floor, "initial": {"uniform": [floor + 50, floor + 700]}}
    scenario = small(
        {
            "horizon": 500,
            "network.traffic.scale": 6,
            "network.battery": battery | {"revive_at": floor + 100},
            "chargers.capacity": 1500,
            "strategy_defaults": shares | {"safety_margin": f"{100 * 300 / capacity} %", "search_moves": 200},
            "strategies": {name: STRATEGIES[name]},
            **changes,
        }
    )
    run = simulate(scenario, resolve(scenario, name, PLUGINS), 2)
    return [*run.visits.arrived_s, *run.visits.left_s, *run.nodes.died_s.fillna(-1), run.summary["travel_m"]]


@pytest.mark.parametrize("transfer", [FRIIS, CONTACT], ids=["friis", "contact"])
@pytest.mark.parametrize(
    "name", [name for name in STRATEGIES if name != "planner"]
)  # rounding steers its search
def test_raising_the_floor_with_every_other_level_gives_the_same_run(name, transfer):
    changes = {"chargers.transfer": transfer}
    assert run_above(9000, name, changes) == pytest.approx(run_above(0, name, changes), rel=1e-6)


def test_the_planner_counts_a_nodes_life_down_to_the_floor(tmp_path):
    # Node 0 has 60 J above the floor and so 120 s to live, and the drive to it takes 100 s. Down to 0 J it
    # would have 1120 s, and node 1 would be the more urgent.
    nodes = {"x": [100, -50], "y": [0, 0], "energy": [560, 990], "drain": [0.5, 1]}
    scenario = by_hand(tmp_path, nodes, {"network.battery.floor": 500, "horizon": 400})
    run = play(scenario, "planner", search_moves=200)
    assert (run.visits.node[0], run.visits.arrived_s[0]) == (0, pytest.approx(100))
    assert run.summary["censored"]
