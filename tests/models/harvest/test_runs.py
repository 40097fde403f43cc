"""Runs with a harvest, worked by hand. Batteries hold 1000 J, and a contact charger gives 5 W."""

import math

import pytest

from tests.worlds import Script, by_hand, play, small, write_table
from wrsn.analysis.bound import Terms, upper_bound
from wrsn.network import deploy
from wrsn.strategies import Charge, Until, Wait

HOUR, DAY = 3600, 86_400


def one_node(folder, harvest, changes=None, drain=1, energy=1000):
    nodes = {"x": [0], "y": [0], "drain": [drain], "energy": [energy]}
    return by_hand(folder, nodes, {"network.harvest": harvest, **(changes or {})})


def trace(folder, times, watts, **keys):
    file = write_table(folder / "sun.csv", {"time": times, "power": watts})
    return {
        "file": file,
        "columns": {"time (s)": "time", "power (W)": "power"},
        "repeat_every": "never",
        **keys,
    }


def test_a_constant_harvest_slows_the_fall(tmp_path):
    summary = play(one_node(tmp_path, {"power": 0.75})).summary
    assert summary["lifetime_s"] == summary["uncharged_s"] == 4000
    assert (summary["harvested_j"], summary["harvest_spilled_j"], summary["consumed_j"]) == (3000, 0, 4000)


def test_a_full_battery_spills_and_a_dead_node_gets_nothing(tmp_path):
    # It gains 2 W and is full at 200 s, spills until 500 s, and lasts 1000 s in the dark.
    sun = trace(tmp_path, [0, 500, 2000], [3, 0, 3])
    run = play(one_node(tmp_path, sun, {"run_until": "horizon"}, energy=600))
    assert run.summary["first_death_s"] == run.summary["uncharged_s"] == 1500
    assert (run.summary["harvested_j"], run.summary["harvest_spilled_j"]) == (900, 600)
    assert run.nodes.final_j[0] == run.summary["ledger_error_j"] == 0


@pytest.mark.parametrize(("power", "harvested", "overflow"), [(3, 100, 500), (0.25, 25, 425)])
def test_a_full_battery_turns_the_charger_away_first(tmp_path, power, harvested, overflow):
    summary = play(
        one_node(tmp_path, {"power": power}, {"horizon": 100}), Script([Charge(0, Until())])
    ).summary
    assert summary["harvested_j"] == pytest.approx(harvested)
    assert (summary["overflow_j"], summary["stored_j"]) == pytest.approx((overflow, 500 - overflow))


def test_the_steps_of_a_day_have_the_waves_mean(tmp_path):
    # Over its thirds, half a sine wave has the means 3/2π, 3/π and 3/2π of its peak.
    sun = {"peak": math.pi / 1000, "sunrise": "6 h", "sunset": "18 h", "steps": 3}
    script = Script([Wait(Until(time=hours * HOUR)) for hours in (6, 10, 14, 18, 30, 34)])
    play(one_node(tmp_path, sun, {"horizon": "2 d"}, drain=0, energy=100), script)
    energies = [asked[3][0] for asked in script.asked]
    assert energies == pytest.approx([100, 100, 121.6, 164.8, 186.4, 186.4, 208])


def test_a_node_that_loses_a_little_each_period_dies_in_a_later_night(tmp_path):
    # Each 200 s it loses 100 J and then gains 90 J. The 91st night starts with 95 J.
    sun = trace(tmp_path, [0, 100], [0, 1.9], repeat_every=200)
    summary = play(one_node(tmp_path, sun, {"horizon": DAY}, energy=995)).summary
    assert summary["lifetime_s"] == pytest.approx(90 * 200 + 95)
    assert summary["uncharged_s"] == pytest.approx(90 * 200 + 95)


def test_a_node_that_gains_over_each_period_never_dies(tmp_path):
    summary = play(one_node(tmp_path, trace(tmp_path, [0, 900], [0, 11], repeat_every=1000))).summary
    assert summary["censored"] and summary["uncharged_s"] is None


def test_the_sun_revives_a_node(tmp_path):
    # Dead at 100 s. From 300 s it gains 2 W, is back at 400 s, and then gains 1 W.
    changes = {"network.battery.revive_at": 200, "run_until": "horizon", "horizon": 500}
    run = play(one_node(tmp_path, trace(tmp_path, [0, 300], [0, 2]), changes, energy=100))
    assert (run.summary["downtime_s"], run.summary["dead_nodes"], run.nodes.final_j[0]) == (300, 0, 300)


def test_the_sun_closes_a_request_and_the_night_opens_another(tmp_path):
    # It asks at 500 J after 100 s, has 400 J at 200 s and 700 J at 500 s, and asks again at 700 s.
    seen = []

    class Watcher:
        def decide(self, view):
            seen.append((view.now, dict(view.requests)))
            return Wait(Until(time=450 if view.now < 450 else math.inf, request=True))

    scenario = one_node(tmp_path, trace(tmp_path, [0, 200, 500], [0, 2, 0]), energy=600)
    summary = play(scenario, Watcher, threshold="50 %").summary
    assert seen == [(0, {}), (100, {0: 100}), (450, {}), (700, {0: 700})]
    assert (summary["requests"], summary["requests_served"]) == (2, 0)


@pytest.mark.parametrize(("night", "drain", "life"), [(0, 1, 100), (0.5, 0.5, 200), (2, 0, math.inf)])
def test_the_view_counts_only_on_the_darkest_hour(tmp_path, night, drain, life):
    seen = []

    class Watcher:
        def decide(self, view):
            seen.append((view.harvest[0], view.drain[0], view.time_to_live[0]))
            return Wait()

    play(one_node(tmp_path, trace(tmp_path, [0, 10], [3, night]), energy=100), Watcher)
    assert seen == [(3, drain, life)]


@pytest.mark.parametrize("strategy", ["edf", "every-node"])
def test_a_node_that_is_gaining_at_dusk_is_served_first(tmp_path, strategy):
    # The first gains for 5 s more and then lasts 65 s. Filling the second would take over 160 s.
    nodes = {"x": [10, -10], "y": [0, 0], "drain": [1, 1], "energy": [60, 350], "sun": [1, 0]}
    sun = trace(tmp_path, [0, 5], [2, 0], factor={"column": "sun"})
    run = play(by_hand(tmp_path, nodes, {"network.harvest": sun, "horizon": 2000}), strategy)
    assert run.visits.node[0] == 0 and run.summary["censored"]


def test_the_bound_counts_the_mean_harvest_and_its_lead(tmp_path):
    # The mean is 1 W, and the harvest is at most 100 J ahead of it: 8 T <= 1000 + (T + 100) + 5 T.
    scenario = one_node(tmp_path, trace(tmp_path, [0, 100], [2, 0], repeat_every=200), drain=8)
    assert upper_bound(scenario, deploy(scenario, 0)).seconds == pytest.approx(550)
    # At 500 s, the end of its third day, it has 1000 + 600 + 2500 - 4000 J. Then it loses 3 W.
    assert play(scenario, Script([Charge(0, Until())])).summary["lifetime_s"] == pytest.approx(500 + 100 / 3)


def test_the_bound_over_all_routings_counts_the_harvest(tmp_path):
    # Sending costs 1 W.
    scenario = by_hand(tmp_path, {"x": [5], "y": [0], "rate": [100]}, {"network.harvest": {"power": 0.75}})
    assert upper_bound(scenario, deploy(scenario, 0), Terms(charges=False)).seconds == pytest.approx(4000)


def test_a_harvest_of_nothing_changes_no_number():
    assert play(small({"network.harvest": {"peak": 0}}), "fcm").summary == pytest.approx(
        play(small(), "fcm").summary
    )


def test_drains_and_factors_have_streams_of_their_own():
    spread = {"uniform": [1, 2]}
    plain = deploy(small(), 3)
    drawn = deploy(small({"network.drain": spread, "network.harvest": {"power": 1, "factor": spread}}), 3)
    for name in ("positions", "initial", "rates"):
        assert (getattr(drawn, name) == getattr(plain, name)).all()
    values = [*drawn.drain, *drawn.harvest.factors]
    assert len(set(values)) == 24 and 1 <= min(values) < max(values) <= 2


def test_a_fixed_drain_stands_in_for_the_radio():
    scenario = small({"network.drain": "500 mW", "network.battery.initial": 550})
    assert play(scenario).nodes.died_s.tolist() == [1000] * 12
    assert upper_bound(scenario, deploy(scenario, 0), Terms(charges=False)).seconds == pytest.approx(1000)
