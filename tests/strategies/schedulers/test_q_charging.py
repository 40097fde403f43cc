"""Q-charging, worked by hand. Batteries hold 1000 J, nodes ask at 400 J and are safe at 700 J."""

import numpy as np
import pytest

from tests.worlds import by_hand, play, small, write_table
from wrsn.network import deploy
from wrsn.simulation import Engine
from wrsn.strategies import Charge, Move, Refill, Wait, resolve
from wrsn.strategies.schedulers.q_charging import target_paths

# 4 W at 0 m, 1 W at 10 m. A stop stands at each node.
FRIIS = {"model": "friis", "alpha": 400, "beta": 10, "range": 10}


def start(tmp_path, nodes, changes=None):
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer": FRIIS, **(changes or {})})
    strategy = resolve(scenario, "q-charging")
    engine = Engine(deploy(scenario, 0), strategy)
    return engine, strategy.scheduler(engine.views[0])


def first_actions(engine, scheduler, count):
    actions = []
    for view in engine.decisions():
        actions.append(scheduler.decide(view))
        if len(actions) == count:
            break
        engine.act(actions[-1])
    return actions


def test_nothing_is_decided_while_nobody_asks(tmp_path):
    engine, scheduler = start(tmp_path, {"x": [20], "y": [0], "drain": [1]})
    wait, move, charge = first_actions(engine, scheduler, 3)
    # It asks at 600 s and is reached at 620 s with 380 J. The 320 J to the safe level come at a net 3 W.
    assert (type(wait), move) == (Wait, Move((20, 0), 0))
    assert charge.until.time == pytest.approx(620 + 320 / 3)


def test_the_rewards_and_the_first_row_of_the_table(tmp_path):
    # Both ask, and each sends straight to the sink. Stop 0: 320 J to go at 3 W, so it ends at 126.7 s.
    # Stop 1: 600 J at 2 W, so it ends at 350 s, and node 0 has 50 J left. But node 1 is empty at 100 s.
    nodes = {"x": [20, 50], "y": [0, 0], "drain": [1, 2], "energy": [400, 200]}
    engine, scheduler = start(tmp_path, nodes)
    (move,) = first_actions(engine, scheduler, 1)
    need, monitored, weighted = [0.2, 0.8], [1 / 3, 2 / 3], [0.5, 0.5]  # the first is 4/400 against 8/200
    rewards = [sum(terms) for terms in zip(need, monitored, weighted, strict=True)]
    assert scheduler.table[2] == pytest.approx([reward / 2 for reward in rewards])
    assert move == Move((50, 0), 1)


def test_need_is_drain_over_usable_energy(tmp_path):
    # Above a floor of 100 J the needs are 4/300 and 8/100, as 1 to 6. A stay at either stop empties the other
    # node, and each node carries one path, so the other two terms are shared evenly.
    nodes = {"x": [20, 50], "y": [0, 0], "drain": [1, 2], "energy": [400, 200]}
    engine, scheduler = start(tmp_path, nodes, {"network.battery.floor": 100})
    first_actions(engine, scheduler, 1)
    assert scheduler.table[2] == pytest.approx([(1 / 7 + 1) / 2, (6 / 7 + 1) / 2])


def test_by_contact_it_takes_the_node_with_the_least_share_of_its_usable_energy(tmp_path):
    # Above the floor of 100 J, node 0 holds 200 of 900 J and node 1 holds 50 of 300 J.
    nodes = {"x": [5, 5], "y": [0, 0], "drain": [1, 1], "energy": [300, 150], "capacity": [1000, 400]}
    engine, scheduler = start(tmp_path, nodes, {"network.battery.floor": 100, "chargers.transfer": "contact"})
    assert first_actions(engine, scheduler, 1) == [Move((5, 0), 1)]


def test_its_stops_reach_every_node_unless_it_has_clusters_of_its_own():
    scenario = small({"strategy_defaults.clusters": 1, "horizon": 1})
    assert play(scenario, "q-charging").summary["reach_share"] == 1
    assert play(scenario, "q-charging", clusters=1).summary["reach_share"] < 1


@pytest.mark.parametrize("seed", range(3))
def test_each_stay_is_the_best_of_all_crossings(tmp_path, seed):
    rng = np.random.default_rng(seed)
    x, drain, energy = rng.uniform(0, 150, 40), rng.uniform(0.05, 0.5, 40), rng.uniform(500, 1000, 40)
    engine, scheduler = start(tmp_path, {"x": x, "y": 0 * x, "drain": drain, "energy": energy})
    view = next(engine.decisions())
    scheduler._prepare(view)
    stops, expected = view.stops.positions[:, 0], []
    for stop in stops:
        meters = abs(x - stop)
        gain = np.where(meters <= 10, 400 / (meters + 10) ** 2, 0) - drain
        missing = 700 - (energy - stop * drain)
        times = sorted(time for time in missing / gain if time > 0)
        expected.append(min(times, key=lambda time: sum(gain * time < missing - 1e-6)))
    assert scheduler._stays(view, stops, scheduler._power(view)) == pytest.approx(expected)


def test_a_later_update_counts_the_best_of_each_stops_row(tmp_path):
    nodes = {"x": [20, 50], "y": [0, 0], "drain": [1, 2], "energy": [400, 200]}
    engine, scheduler = start(tmp_path, nodes)
    decisions = engine.decisions()
    for view in (next(decisions) for _ in range(2)):
        engine.act(scheduler.decide(view))
    scheduler.table |= {0: np.array([0.0, 8]), 1: np.array([2.0, 4])}
    # At 350 s only node 0 asks, with 50 J. Its stop gets all of two terms. The targets' term is shared,
    # since no node crosses the level at stop 1, and the shortest stay there empties nobody.
    assert scheduler.decide(next(decisions)) == Move((20, 0), 0)
    assert scheduler.table[1] == pytest.approx([1 + (2.5 + 4) / 2, 2 + (0.5 + 2) / 2])


@pytest.mark.parametrize(
    ("far_energy", "far_drain", "stay"),
    [
        (1000, 0.1, 400),  # both near nodes are safe after 400 s
        (750, 0.25, 100),  # the far one is below from 200 s on, so staying for the second gains nothing
    ],
)
def test_the_stay_is_the_first_that_leaves_the_fewest_below(tmp_path, far_energy, far_drain, stay):
    # From the depot's stop, node 0 gains 3 W and is safe at 100 s, and node 1 gains 0.5 W.
    nodes = {"x": [0, 10, 90], "y": [0] * 3, "drain": [1, 0.5, far_drain], "energy": [400, 500, far_energy]}
    engine, scheduler = start(tmp_path, nodes)
    (charge,) = first_actions(engine, scheduler, 1)
    assert (type(charge), charge.until.time) == (Charge, pytest.approx(stay))


def test_a_charger_that_runs_low_chooses_afresh(tmp_path):
    # Its 300 J, less 100 J of driving, last 50 s of a stay of 300 s.
    nodes = {"x": [20, 50], "y": [0, 0], "drain": [1, 2], "energy": [400, 200]}
    engine, scheduler = start(tmp_path, nodes, {"chargers.capacity": 300})
    actions = first_actions(engine, scheduler, 4)
    assert (actions[0], actions[2:]) == (Move((50, 0), 1), [Refill(), Move((20, 0), 0)])


def test_a_targets_path_starts_at_its_first_sensor(tmp_path):
    targets = {"file": write_table(tmp_path / "t.csv", {"x": [25, 10], "y": [0, 0]}), "sensing_range": 5}
    chain = {"x": [10, 20, 30], "y": [0, 0, 0], "drain": [1, 1, 1]}
    engine, _ = start(tmp_path, chain, {"network.radio.range": 10, "network.targets": targets})
    assert target_paths(engine.views[0]).toarray().tolist() == [[1, 1, 0], [1, 0, 0]]


def test_two_chargers_do_not_take_one_stop(tmp_path):
    nodes = {"x": [20, 50], "y": [0, 0], "drain": [1, 2], "energy": [400, 200]}
    engine, scheduler = start(tmp_path, nodes, {"chargers.count": 3})
    first, second, third = first_actions(engine, scheduler, 3)
    assert (first.to, second.to, type(third)) == ((50, 0), (20, 0), Wait)
