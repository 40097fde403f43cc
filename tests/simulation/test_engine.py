"""Small stories, worked by hand. Batteries hold 1000 J; the charger drives 1 m/s and gives 5 W."""

import math

import numpy as np
import pytest

from tests.worlds import Script, by_hand, play
from wrsn.errors import RunError
from wrsn.simulation import engine
from wrsn.strategies import Charge, Move, Refill, Until, Wait

ONE = {"x": [100], "y": [0], "drain": [1]}
TWO = {"x": [100, 0], "y": [0, 50], "drain": [1, 2]}
FRIIS = {"model": "friis", "alpha": 400, "beta": 10, "range": 10}  # 4 W at 0 m, 1 W at 10 m


def test_a_visit_and_its_ledger(tmp_path):
    # It arrives at 100 s to 900 J, fills at a net 4 W by 125 s, then spills 4 W for 75 s.
    script = Script([Move((100, 0)), Charge(0), Charge(0, Until(time=200))])
    run = play(by_hand(tmp_path, ONE, {"chargers.power": 8}), script)
    assert script.times == [0, 100, 125, 200]
    assert run.visits.to_numpy().tolist() == [[0, 100, 0, 100, 200, 0]]
    expected = {
        "lifetime_s": 1200,
        "censored": False,
        "first_dead_node": "0",
        "travel_m": 100,
        "transmitted_j": 800,
        "stored_j": 200,
        "overflow_j": 300,
        "lost_j": 300,
        "consumed_j": 1200,
        "energy_effectiveness": 200 / 900,
        "rest_share": 1000 / 1200,
        "uncharged_s": 1000,
    }
    assert {key: run.summary[key] for key in expected} == pytest.approx(expected)


def test_powers_are_scaled_to_fit_and_chargers_add(tmp_path):
    # 4 W and 1 W would be more than the 4 W drawn, so each charger gives 3.2 W and 0.8 W.
    nodes = {"x": [0, 10, 10.001], "y": [0, 0, 0], "drain": [0, 0, 0], "energy": [100, 100, 100]}
    changes = {"chargers.transfer": FRIIS, "chargers.power": 4, "chargers.count": 2}
    run = play(
        by_hand(tmp_path, nodes, changes),
        Script([Charge(until=Until(time=10))], [Charge(until=Until(time=20))]),
    )
    assert run.nodes.final_j.tolist() == pytest.approx([196, 124, 100])


def test_a_death_in_the_beam_gives_the_others_more(tmp_path):
    # Node 1 nets -2 W and dies at 50 s. Node 0 gets 3.2 W until then, and 4 W after.
    nodes = {"x": [0, 10], "y": [0, 0], "drain": [0, 2.8], "energy": [100, 100]}
    changes = {"chargers.transfer": FRIIS, "chargers.power": 4, "run_until": "horizon"}
    run = play(by_hand(tmp_path, nodes, changes), Script([Charge(until=Until(time=100))]))
    assert run.nodes.final_j.tolist() == pytest.approx([100 + 160 + 200, 0])
    assert run.summary["visits"] == 1


def test_contact_charges_one_of_two_nodes_in_one_place(tmp_path):
    nodes = {"x": [0, 0], "y": [0, 0], "drain": [0, 0], "energy": [100, 100]}
    run = play(by_hand(tmp_path, nodes), Script([Charge(1, Until(time=10)), Charge(0, Until(time=30))]))
    assert run.nodes.final_j.tolist() == [200, 150]
    assert run.visits.node.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("until", "time"),
    [
        (Until(time=30), 30),
        (Until(below={0: 960, 1: 900}), 40),
        (Until(request=True), 300),
        (Until(death=True), 500),
        (Until(traffic_change=True), 700),
        (Until(above={0: 10}), 0),
        (Until(time=-5), 0),
        (None, 900),
    ],
)
def test_a_drive_ends_where_its_condition_finds_it(tmp_path, until, time):
    changes = {"run_until": "horizon", "network.traffic.steps": [{"at": 700, "factor": 2}]}
    script = Script([Move((900, 0), until=until)])
    play(by_hand(tmp_path, TWO, changes), script)
    assert script.asked[1][:2] == (pytest.approx(time), pytest.approx((time, 0)))


def test_deaths_come_before_decisions(tmp_path):
    seen = []

    class Watcher:
        def decide(self, view):
            seen.append((view.now, view.alive.tolist()))
            return Wait(Until(time=500 if view.now < 500 else math.inf))

    play(by_hand(tmp_path, TWO, {"run_until": "horizon"}), Watcher)
    assert seen == [(0, [True, True]), (500, [True, False])]


def test_a_level_is_hit_exactly_late_in_a_run(tmp_path):
    script = Script(
        [Wait(Until(time=3e7)), Charge(0, Until(above={0: 999.9})), Wait(Until(below={0: 999.89}))]
    )
    play(by_hand(tmp_path, {"x": [0], "y": [0], "drain": [1e-5 / 3]}, {"horizon": 4e7}), script)
    assert [asked[3][0] for asked in script.asked[2:]] == [999.9, 999.89]


def test_twins_die_together(tmp_path):
    nodes = {"x": [1, 2], "y": [0, 0], "drain": [0.1 + 0.2, 0.3]}
    assert play(by_hand(tmp_path, nodes)).summary["dead_nodes"] == 2


@pytest.mark.parametrize(("horizon", "censored"), [(999, True), (1000, False)])
def test_a_death_exactly_at_the_horizon_counts(tmp_path, horizon, censored):
    summary = play(by_hand(tmp_path, ONE, {"horizon": horizon})).summary
    assert (summary["lifetime_s"], summary["censored"], summary["first_death_s"] is None) == (
        horizon,
        censored,
        censored,
    )


def test_the_charger_keeps_enough_to_get_home(tmp_path):
    # Of 450 J, 200 J are for driving, so it transmits for 50 s. The refill takes 45 s.
    script = Script([Move((100, 0)), Charge(until=Until()), Charge(until=Until())])
    run = play(by_hand(tmp_path, ONE, {"chargers.capacity": 450, "chargers.refill": 10}), script)
    assert [asked[:3] for asked in script.asked[1:]] == [
        (100, (100, 0), 350),
        (150, (100, 0), 100),
        (295, (0, 0), 450),
    ]
    assert run.summary["depot_trips"] == 1


def test_a_drive_that_would_strand_it_becomes_a_refill(tmp_path):
    script = Script([Move((100, 0)), Move((-100, 0))])
    play(by_hand(tmp_path, ONE, {"chargers.capacity": 350}), script)
    assert script.asked[2][:3] == (200, (0, 0), 350)


def test_a_refill_can_be_cut_short(tmp_path):
    script = Script([Move((100, 0)), Refill(Until(time=205))])
    play(by_hand(tmp_path, ONE, {"chargers.capacity": 450, "chargers.refill": 10}), script)
    assert script.asked[2][:3] == (205, (0, 0), 300)


def test_a_waiting_drone_flies_home_in_time_and_lands(tmp_path):
    script = Script([Move((100, 0)), Wait()])
    run = play(by_hand(tmp_path, ONE, {"chargers.capacity": 500, "chargers.hover": 2}), script)
    assert script.asked[2][:3] == (100 + 150 + 100, (0, 0), 500)
    assert run.summary["hover_j"] == 300


def test_revival(tmp_path):
    # Dead at 100 s, charged from 150 s, back at 200 J at 190 s, 240 J at 200 s, and dead again at 440 s.
    changes = {"network.battery.revive_at": "20 %", "run_until": "horizon", "horizon": 500}
    script = Script([Wait(Until(time=150)), Charge(0, Until(time=200))])
    run = play(by_hand(tmp_path, {"x": [0], "y": [0], "drain": [1], "energy": [100]}, changes), script)
    assert run.nodes.died_s.tolist() == [100]
    assert run.summary["downtime_s"] == pytest.approx(90 + 60)


def test_the_view_shows_the_other_chargers_and_cannot_be_changed(tmp_path):
    seen = []

    class Watcher:
        def decide(self, view):
            if view.charger == 0:
                return Move((100, 0), node=0) if view.now == 0 else Wait()
            seen.append((view.now, view.others, view.claimed))
            with pytest.raises(ValueError, match="read-only"):
                view.energy[0] = 0
            with pytest.raises(AttributeError):
                view.speed = 9
            return Wait(Until(time=40) if view.now == 0 else Until(handover=True))

    play(by_hand(tmp_path, ONE, {"chargers.count": 2}), Watcher)
    assert seen[1:] == [
        (40, [(0, "driving", (40, 0), (100, 0), 0)], [0]),
        (100, [(0, "waiting", (100, 0), (100, 0), None)], []),
    ]


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        (None, "returned None"),
        (Move((math.nan, 0)), "cannot move to"),
        (Move("here"), "cannot move to"),
        (Move((5000, 0)), "cannot get to"),
        (Charge(0), "out of range"),
        (Charge(1), "dead"),
        (Charge(2), "no node 2"),
        (Charge(-1), "no node -1"),
        (Charge(0.5), "no node 0.5"),
        (Wait(60), "Give an Until"),
        (Wait(Until(time=math.nan)), "NaN"),
        (Wait(Until(below={0: math.nan})), "NaN"),
    ],
)
def test_an_impossible_action_is_reported(tmp_path, action, complaint):
    scenario = by_hand(tmp_path, TWO, {"chargers.capacity": 900, "run_until": "horizon"})
    with pytest.raises(RunError, match=f"strategy 'mine', seed 3, at 600 s: .*{complaint}"):
        play(scenario, Script([Wait(Until(time=600)), action]), seed=3)


def test_an_exception_is_reported_with_its_line(tmp_path):
    class Broken:
        def decide(self, view):
            return Wait(Until(time=7)) if view.now == 0 else np.zeros(2)[5]

    with pytest.raises(RunError, match=r"seed 0, at 7 s: IndexError: .*test_engine.py, line \d+, in decide"):
        play(by_hand(tmp_path, ONE), Broken)


@pytest.mark.parametrize("step", [0, 1e-10])
def test_a_scheduler_that_never_advances_time_is_stopped(tmp_path, step):
    class Stuck:
        def decide(self, view):
            return Wait(Until(time=view.now + step))

    with pytest.raises(RunError, match="does not advance time"):
        play(by_hand(tmp_path, ONE), Stuck)


def test_the_limit_on_events_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "MAX_EVENTS", 5)
    with pytest.raises(RunError, match="limit of 5 events"):
        play(by_hand(tmp_path, ONE), Script([Wait(Until(time=time)) for time in range(1, 9)]))


@pytest.mark.parametrize("horizon", [300, 1e6])
def test_the_timeline_is_even_bounded_and_on_the_line(tmp_path, horizon):
    script = Script([Move((100, 0)), Charge(0, Until(time=5000))])
    timeline = play(by_hand(tmp_path, ONE, {"horizon": horizon}), script).timeline
    assert 48 <= len(timeline) <= 129
    assert np.diff(timeline.time_s[:-1]) == pytest.approx(timeline.time_s[1])
    line = np.interp(timeline.time_s, [0, 100, 125, 5000, 6000], [1000, 900, 1000, 1000, 0])
    assert timeline.mean_j.tolist() == pytest.approx(line)


def test_a_drone_hovers_while_it_charges_at_the_depot(tmp_path):
    script = Script([Charge(until=Until(time=50))])
    run = play(by_hand(tmp_path, {"x": [0], "y": [0], "drain": [1]}, {"chargers.hover": 2}), script)
    assert run.summary["hover_j"] == 100
