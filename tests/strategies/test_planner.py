"""The planner. Compiled code is plain Python when called from here, so its parts are worked by hand."""

import math
from itertools import permutations

import numpy as np
import pytest

from tests.worlds import CONTACT, by_hand, play, small
from wrsn import InputError
from wrsn.strategies import resolve
from wrsn.strategies.planner import compiling, moves, records, scheduler, timeline
from wrsn.strategies.planner.problem import workload
from wrsn.strategies.planner.records import REFILL, REST, Terms

TERMS = Terms(window=1000.0, end=math.inf, spare=1000.0, margin=0.0, lateness=1.0, low=0.0, step=0.0)


def rows(kind, count, **columns):
    made = np.zeros(count, kind).view(np.recarray)
    for name, values in columns.items():
        made[name] = values
    return made


def two_nodes(**charger):
    """At 100 m and 300 m on a line from the depot, each draining 1 W, with 400 s and 900 s to live."""
    nodes = rows(records.NODE, 2, drain=1, usable=1000, life=[400, 900], late_weight=1)
    keys = {"speed": 2, "move_cost": 1, "power": 5, "draw": 5, "capacity": 1e4, "energy": 1e4} | charger
    x = np.array([100.0, 300, 0, 0])
    return nodes, rows(records.CHARGER, 1, depot=2, place=3, **keys), abs(x[:, None] - x)


def played(steps, terms=TERMS, **charger):
    nodes, fleet, meters = two_nodes(**charger)
    plan = records.empty_plan(1)
    plan.steps[0, : len(steps)] = [(target, portion, False, 0, 0) for target, portion in steps]
    plan.lengths[0] = len(steps)
    scratch = nodes.copy()
    result = timeline.play(plan, terms, meters, nodes, scratch, fleet, fleet.copy())
    assert scratch.tolist() == nodes.tolist()
    return result, plan.steps[0, : plan.lengths[0]]


def test_steps_are_timed_by_hand():
    # Node 0 holds 350 J at 50 s, and fills at 4 W. Node 1 holds 587.5 J at 312.5 s, and gets a 70 % charge.
    (cost, lateness, latest), steps = played([(0, 0), (1, 1)])
    assert steps.start.tolist() == [0, 212.5]
    assert steps.seconds.tolist() == pytest.approx([650 / 4, 0.7 * 412.5 / 4])
    assert (cost, lateness, latest) == (150, 0, -1)


def test_a_node_that_is_passed_over_is_late_until_the_window_ends():
    (cost, lateness, latest), _ = played([(1, 0)])
    assert lateness == pytest.approx(600 * 1000 / (400 + 30))
    assert (cost - lateness, latest) == (pytest.approx(150), 0)


def test_a_stay_is_cut_to_reach_the_next_node_in_time():
    # Node 1 is reached at 150 s and would take 62.5 s to fill. Node 0 is 100 s on, and late from 280 s.
    (_, lateness, _), steps = played([(1, 0), (0, 0)], TERMS._replace(margin=120.0))
    assert steps.seconds[0] == 30
    assert lateness == pytest.approx(70 * 1000 / (1050 + 30))  # node 1 alone, now late from 930 s


def test_no_node_gets_more_than_it_needs_to_reach_the_end():
    _, steps = played([(0, 0), (1, 0)], TERMS._replace(end=800.0))
    assert steps.seconds.tolist() == [400 / 5, 0]


def test_a_charger_that_would_arrive_empty_refills_first():
    # After node 0 it has 1400 - 100 - 812.5 J, short of the 500 J for node 1 and home. It is back at 262.5 s,
    # refills 1012.5 J at 10 W, and is at node 1 after 150 s more.
    _, steps = played([(0, 0), (1, 0)], capacity=1400, energy=1400, refill_pace=0.1)
    assert steps.refills_first.tolist() == [False, True]
    assert steps.seconds[1] == pytest.approx((1000 - (900 - 513.75)) / 4)


def test_rest_is_free_only_while_there_is_time_to_spare():
    steps = [(REST, 0), (0, 0), (1, 0)]
    busy = 150 + (1000 - 225) / 4 + (1000 - (900 - 468.75)) / 4
    assert played(steps)[0][0] == 150
    assert played(steps, TERMS._replace(spare=100.0))[0][0] == pytest.approx(150 + 1000 - busy - 100)


def test_the_end_and_the_spare_time_by_hand():
    # 8 W of drain on a 5 W charger: 8 (T - 600) = 5 T.
    fleet = rows(records.CHARGER, 1, power=5, draw=5)
    nodes = rows(records.NODE, 2, drain=4, usable=4000, life=600)
    assert workload(nodes, fleet, np.zeros(2), 10, 100) == (pytest.approx(1600), 0)
    # With drives of 100 s: 1.6 (T - 600) + 200 (0.001 (T - 600) + 0.5) = T.
    assert workload(nodes, fleet, np.full(2, 100.0), 10, 100).end == pytest.approx(1225)
    # Nothing is due within the window, and after it time gathers faster than work.
    nodes.drain = 1
    assert workload(nodes, fleet, np.zeros(2), 100, 100) == (math.inf, pytest.approx(100))


def test_moves_stay_within_their_arrays():
    """Compiled code checks no index, but plain Python does."""
    rng, places = np.random.default_rng(0), np.arange(7.0)
    fleet, plan = rows(records.CHARGER, 2, depot=[3, 4], place=[5, 6]), records.empty_plan(2)
    near, seen = np.tile([0, 1, 2], (7, 1)), set()
    for length in (0, 2, records.MOST_STEPS):
        for _ in range(80):
            plan.lengths[:] = length
            moves.change(plan, abs(places[:, None] - places), near, fleet, -1, True, rng)
            assert 0 <= plan.lengths.min() <= plan.lengths.max() <= records.MOST_STEPS
            assert abs(plan.lengths.sum() - 2 * length) <= 1
            seen.update(plan.steps.target.flat)
    assert seen == {0, 1, 2, REFILL, REST}


def test_partial_charges_save_two_nodes_that_full_ones_lose(tmp_path):
    # Filling either takes over 250 s, and the other has 100 s to live.
    scenario = by_hand(
        tmp_path, {"x": [5, -5], "y": [0, 0], "drain": [1.5, 1.5], "energy": [150, 150]}, {"horizon": 1500}
    )
    assert play(scenario, "edf").summary["lifetime_s"] == pytest.approx(100)
    assert play(scenario, "planner").summary["censored"]


def test_it_finds_an_order_that_saves_everyone(tmp_path):
    x, lives = np.array([100, -30, 200, -60]), np.array([330, 340, 430, 350])
    orders = [
        order
        for order in map(list, permutations(range(4)))
        if (np.cumsum(abs(np.diff(x[order], prepend=0))) < lives[order]).all()
    ]
    assert orders == [[1, 3, 0, 2], [3, 1, 0, 2]]  # and earliest deadline first is not among them
    nodes = {"x": x, "y": [0] * 4, "drain": [0.01] * 4, "energy": lives * 0.01}
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer.received": 200, "horizon": 1000})
    assert play(scenario, "planner").summary["censored"]


def test_it_refills_ahead_of_need(tmp_path):
    # The node needs 11 kJ. A refill from empty takes 400 s, and it lives 333 s on a full battery.
    changes = {"chargers.capacity": 8000, "chargers.refill": 20, "chargers.transfer.received": 20}
    scenario = by_hand(tmp_path, {"x": [5], "y": [0], "drain": [3]}, changes | {"horizon": 4000})
    assert play(scenario, "planner").summary["censored"]


def test_it_rests_until_the_node_runs_low(tmp_path):
    scenario = by_hand(tmp_path, {"x": [50], "y": [0], "drain": [0.05]}, {"horizon": 25_000})
    run = play(scenario, "planner")
    assert run.summary["censored"] and run.summary["travel_m"] == 50
    assert 15_000 < run.visits.arrived_s.min() < 20_000


def test_the_horizon_changes_no_decision():
    changes = {"chargers.transfer": CONTACT, "network.traffic.scale": 4}
    short, long = (play(small({**changes, "horizon": end}), "planner").visits for end in (1500, 3000))
    assert len(short) > 3
    assert short.iloc[:-1].equals(long.iloc[: len(short) - 1])


def test_it_answers_a_jump_in_traffic(tmp_path):
    # At rest, with 90,000 s in hand, until the node is left with 990 s.
    changes = {"network.traffic.steps": [{"at": 1000, "factor": 100}], "horizon": 5000}
    scenario = by_hand(tmp_path, {"x": [300], "y": [0], "rate": [1]}, changes)
    assert play(scenario, "none").summary["lifetime_s"] == pytest.approx(1990)
    assert play(scenario, "planner").summary["censored"]


def test_a_jump_in_traffic_during_a_drive_is_answered_on_arrival(tmp_path):
    # The charger is at node 0 at 300 s, and would stay 200 s or more. Node 1 now drains 3.1 W until 419 s.
    nodes = {"x": [300, 310], "y": [0, 0], "rate": [0, 1], "energy": [33, 1000], "capacity": [5000, 1000]}
    changes = {"network.traffic.steps": [{"at": 100, "factor": 300}], "network.radio.idle": 0.1}
    scenario = by_hand(tmp_path, nodes, changes | {"horizon": 800})
    assert play(scenario, "planner").summary["censored"]


def test_a_node_that_fills_in_a_moment_is_served(tmp_path):
    # Node 0 takes 0.4 s to fill and lives 200 s, while a typical visit takes over 1,300 s.
    nodes = {"x": [5, -50, 0], "y": [0, 0, 50], "drain": [0.01, 0.1, 0.05], "capacity": [2, 1e4, 1e4]}
    assert play(by_hand(tmp_path, nodes, {"horizon": 1000}), "planner").summary["censored"]


def test_a_frugal_node_gets_the_little_that_it_needs_to_reach_the_end(tmp_path):
    # Node 2 has 1,000 s, and 0.1 J more would double that. The others cannot be kept alive for good.
    nodes = {"x": [5, -5, 0], "y": [0, 0, 5], "drain": [2.7, 2.7, 1e-4], "energy": [1000, 1000, 0.1]}
    assert play(by_hand(tmp_path, nodes, {"horizon": 1500}), "planner").summary["censored"]


def test_no_live_node_is_lost_to_a_revival(tmp_path):
    # Node 0 dies at once, and takes 300 s of charging to revive. Node 1 lives 200 s on a full battery.
    nodes = {"x": [10, -10], "y": [0, 0], "drain": [0.1, 1], "energy": [0.1, 200], "capacity": [3000, 200]}
    changes = {"network.battery.revive_at": "50 %", "run_until": "horizon", "horizon": 1500}
    run = play(by_hand(tmp_path, nodes, changes), "planner")
    assert run.summary["deaths"] == 1
    assert run.timeline.alive.iloc[-1] == 2


def test_it_compiles_where_no_folder_can_hold_a_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert compiling.entry_point(lambda number: number + 1)(2) == 3


def test_without_numba_it_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr(scheduler, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"needs Numba(.|\n)*wrsn\[planner\]"):
        resolve(small({"strategies": ["planner"]}), "planner")
