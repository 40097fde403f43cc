"""The bound that counts travel, on cases worked by hand and against schedules."""

import json
import math

import numpy as np
import pytest

from tests.analysis.travel.planted import HOME, HORIZON, Rounds, planted
from tests.worlds import CONTACT, Script, by_hand, play, small
from wrsn import Charge, Move, Until
from wrsn.analysis.bound import parked_bound, terms_of, travel_workload, upper_bound
from wrsn.analysis.travel import limits
from wrsn.analysis.travel import limits as closed_form
from wrsn.experiment.execution.search import SEARCHES
from wrsn.network import deploy

LARGE = {"network.battery.capacity": 1e5}
# Two nodes a meter apart and 100 m out. Each alone seems to cost a meter's drive.
PAIR = {"x": [100, 101], "y": [0, 0], "drain": [1, 9], "energy": [200, 4000]}


def bound(scenario):
    return upper_bound(scenario, deploy(scenario, 0)).seconds


def workload(scenario):
    return travel_workload(scenario, deploy(scenario, 0), terms_of(scenario))


def assert_tight(scenario, scheduler, seconds, within=1e-5):
    assert play(scenario, scheduler).summary["first_death_s"] == pytest.approx(seconds)
    assert seconds <= bound(scenario) <= seconds * (1 + within)


def test_the_drive_out_counts(tmp_path):
    # 6 T = 1000 + 5 (T - 50). With no travel it would be 1000 s.
    scenario = by_hand(tmp_path, {"x": [50], "y": [0], "drain": [6]})
    assert_tight(scenario, Rounds([[(0, 1e4)]]), 750)
    assert parked_bound(scenario, deploy(scenario, 0)).seconds == pytest.approx(1000)


def test_the_drive_to_a_group_counts(tmp_path):
    # 10 T = 4200 + 5 (T - 101), and the near node then needs 539 J.
    scenario = by_hand(tmp_path, PAIR, LARGE)
    script = [Move((100, 0)), Charge(0, Until(time=100 + 539 / 5)), Move((101, 0)), Charge(1, Until())]
    assert_tight(scenario, Script(script), 739, within=1e-3)


def test_a_network_too_large_for_the_lp_gets_the_closed_form(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_NODES", 1)
    assert bound(by_hand(tmp_path, PAIR, LARGE)) == pytest.approx((4200 - 5 * 2) / 5, rel=1e-5)


@pytest.mark.parametrize(
    "charger",
    [
        {"chargers.capacity": 1100, "chargers.refill": 11},
        {"chargers.capacity": 1100, "chargers.refill": "100 s"},
        {"chargers.capacity": 2100, "chargers.refill": 21, "chargers.power": 8, "chargers.hover": 2},
    ],
)
def test_trips_and_refills_count(tmp_path, charger):
    # A trip takes 400 s: 100 to drive, 200 to give 1000 J and 100 to refill. The 18th comes too late.
    scenario = by_hand(tmp_path, {"x": [50], "y": [0], "drain": [4], "energy": [10_000]}, LARGE | charger)
    assert_tight(scenario, Rounds([[(0, 1e4), (HOME, 0)]]), (10_000 + 17 * 1000) / 4, within=1e-3)


def test_a_small_battery_takes_many_visits(tmp_path):
    # Of 1000 s the node is charged for 180 and lasts 100 from the start. The other 720 take 8 visits of
    # 10 s, or 7 and 20 s of lingering.
    work = workload(by_hand(tmp_path, {"x": [10], "y": [0], "drain": [1], "capacity": [100]}))
    assert closed_form.least_overhead(work, 1000) == pytest.approx(80)
    # Of 980 s, 704 are left, and lingering for 4 s is cheaper than an eighth visit.
    assert closed_form.least_overhead(work, 980) == pytest.approx(74)


def test_a_hungry_node_at_the_depot_calls_the_charger_back(tmp_path):
    # The two need T - 460 s of charging, which leaves time for 9.2 legs of 50 s. Each absence lasts 300 s at
    # most. Five of them, the last with no return, have 1050 s for the far node, and 5.1 would have 1070 s.
    nodes = {"x": [0, 50], "y": [0, 0], "drain": [1, 4], "capacity": [300, 1e5], "energy": [300, 2000]}
    scenario = by_hand(tmp_path, nodes)
    assert limits.lifetime_by_closed_form(workload(scenario), math.inf) > 1e6  # it sees no reason to go back
    assert (2000 + 5 * 1050) / 4 <= bound(scenario) <= (2000 + 5 * 1070) / 4 * 1.002


@pytest.mark.parametrize("changes", [{"chargers.speed": 0.01}, {"chargers.capacity": 99}])
def test_a_node_out_of_reach_dies_on_time(tmp_path, changes):
    assert bound(by_hand(tmp_path, {"x": [50], "y": [0], "drain": [1]}, changes)) == 1000


@pytest.mark.parametrize(("drains", "seconds"), [([3, 3], 2000), ([2, 2], math.inf), ([0, 0], math.inf)])
def test_nodes_at_the_depot_cost_no_travel(tmp_path, drains, seconds):
    assert bound(by_hand(tmp_path, {"x": [0, 0], "y": [0, 0], "drain": drains})) == pytest.approx(seconds)


def test_a_harvest_is_taken_off_the_drain(tmp_path):
    scenario = by_hand(tmp_path, {"x": [50], "y": [0], "drain": [8]}, {"network.harvest": {"power": 2}})
    assert_tight(scenario, Rounds([[(0, 1e4)]]), 750)


@pytest.mark.parametrize(
    ("second", "seconds"),
    [({}, 750 / 2), ({"speed": 1000}, 1000 / 2), ({"speed": 0, "depot": [50, 0]}, 1000 / 2)],
)
def test_travel_counts_only_for_like_chargers(tmp_path, second, seconds):
    # The node lacks 2 W with both at it. One of them at least has to drive there, which costs it 250 J.
    first = {"depot": [0, 0], "speed": 1, "transfer": CONTACT}
    scenario = by_hand(tmp_path, {"x": [50], "y": [0], "drain": [12]}, {"chargers": [first, first | second]})
    assert seconds <= bound(scenario) <= 1.002 * seconds


def test_sustain_counts_travel(tmp_path):
    # These rates drain 1 W and 9 W, at which the pair lasts 739 s.
    nodes = {"x": [100, 101], "y": [0, 0], "rate": [100, 900], "energy": [200, 4000]}
    scenario = by_hand(tmp_path, nodes, LARGE | {"network.routing": "direct", "horizon": 739})
    stored = json.loads(json.dumps(SEARCHES["traffic"](scenario, terms_of(scenario), 0)))
    assert 1 <= stored["value"] <= 1.002 and not stored["capped"]
    longer = scenario.with_changes({"horizon": 800})
    assert SEARCHES["chargers"](longer, terms_of(longer), 0)["value"] == 2


@pytest.mark.parametrize("seed", range(20, 26))
def test_a_schedule_that_only_just_works_is_not_ruled_out(tmp_path, seed):
    scenario, scheduler = planted(tmp_path, seed)
    assert play(scenario, scheduler).summary["censored"]
    work = workload(scenario)
    assert closed_form.least_overhead(work, HORIZON) <= work.spare_time(HORIZON)
    assert not limits.ruled_out_by_sets(work, HORIZON)


def test_no_built_in_beats_it_where_travel_matters():
    changes = {"chargers.transfer": CONTACT, "chargers.speed": 0.5, "chargers.refill": 50}
    changes |= {"chargers.count": 2, "network.traffic.load": "110 %", "run_until": "lifetime"}
    scenario = small(changes | {"horizon": 1e5})
    network = deploy(scenario, 0)
    deaths = [play(scenario, name).summary["first_death_s"] for name in ("edf", "every-node", "lp")]
    assert (
        np.max(deaths)
        <= upper_bound(scenario, network).seconds
        < 0.8 * parked_bound(scenario, network).seconds
    )
