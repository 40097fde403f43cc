"""Beams, unlike and standing chargers, fixed refills and unlimited range, each worked by hand."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.pins import recording
from tests.worlds import CONTACT, Script, by_hand, play
from wrsn import Charge, Move, Refill, RunError, Until, Wait

# 4 W at the charger, 1 W at 10 m and 0.25 W at 30 m.
FRIIS = {"model": "friis", "alpha": 400, "beta": 10, "range": 20}
BEAM = {**FRIIS, "angle": "90 deg"}
# East, north and west of the origin, and on it.
CROSS = {"x": [10, 0, -10, 0], "y": [0, 10, 0, 0], "drain": [0] * 4, "energy": [100] * 4}
UNTIL_100 = Until(time=100)


@pytest.mark.parametrize(
    ("charge", "gained"),
    [
        (Charge(1, UNTIL_100), [0, 100, 0, 400]),
        (Charge(until=UNTIL_100), [100, 0, 0, 400]),
        (Charge(0, UNTIL_100, heading=math.pi / 4), [100, 100, 0, 400]),
        (Charge(until=UNTIL_100, heading=-3 * math.pi), [0, 0, 100, 400]),
    ],
    ids=["at the node", "along x at first", "edges count", "any turn"],
)
def test_a_beam_charges_its_sector(tmp_path, charge, gained):
    run = play(by_hand(tmp_path, CROSS, {"chargers.transfer": BEAM}), Script([charge]))
    assert (run.nodes.final_j - 100).tolist() == approx(gained)
    assert run.summary["transmitted_j"] == approx(sum(gained))


def test_a_beam_keeps_its_heading_through_a_death_and_a_turn_is_a_new_visit(tmp_path):
    nodes = {**CROSS, "drain": [2, 0, 0, 0]}
    actions = [Charge(1, UNTIL_100), Charge(until=Until(time=150)), Charge(2, Until(time=160))]
    run = play(by_hand(tmp_path, nodes, {"chargers.transfer": BEAM, "run_until": "horizon"}), Script(actions))
    assert run.nodes.final_j.tolist() == approx([0, 250, 110, 740])
    assert run.visits[["left_s", "heading_rad"]].to_numpy() == approx(
        np.array([[150, math.pi / 2], [160, math.pi]])
    )


def test_only_the_nodes_in_the_beam_share_the_chargers_power(tmp_path):
    class Looks(Script):
        def decide(self, view):
            self.gains = view.gains(np.zeros((1, 2)), [math.pi]).toarray().ravel()
            return super().decide(view)

    script = Looks([Charge(2, UNTIL_100)])
    run = play(by_hand(tmp_path, CROSS, {"chargers.transfer": BEAM, "chargers.power": 4}), script)
    assert script.gains.tolist() == approx([0, 0, 0.8, 3.2])
    assert run.nodes.final_j.tolist() == approx([100, 100, 180, 420])


@pytest.mark.parametrize(
    ("changes", "action", "message"),
    [
        ({}, Charge(0, heading=math.pi), "node 0, which is outside the beam"),
        ({}, Charge(heading=math.nan), "the heading is nan"),
        ({"chargers.speed": 0}, Move((1, 1)), "charger 0 stands"),
    ],
)
def test_impossible_actions_are_named(tmp_path, changes, action, message):
    with pytest.raises(RunError, match=message):
        play(by_hand(tmp_path, CROSS, {"chargers.transfer": BEAM, **changes}), Script([action]))


def test_a_built_in_scheduler_turns_the_beam_to_the_needier_neighbor(tmp_path):
    # Node 0 asks, at the depot. Of the two that the beam cannot cover at once, the western dies sooner.
    nodes = {"x": [0, 10, -10], "y": [0] * 3, "drain": [0.5, 0.1, 0.2], "energy": [300, 500, 500]}
    run = play(by_hand(tmp_path, nodes, {"chargers.transfer": BEAM, "horizon": 200}), "edf")
    assert run.nodes.final_j.tolist() == approx([1000, 480, 660])


def test_a_beam_of_a_full_circle_gives_the_pinned_numbers(monkeypatch):
    monkeypatch.setattr(recording, "PRESETS", ["fcm", "edf"])
    found = recording.summaries("fcm_vs_kmeans", {"chargers.transfer.angle": "360°"})
    pinned = recording.read()["scenarios"]["fcm_vs_kmeans"]
    assert recording.moved({preset: pinned[preset] for preset in found}, found) == []


def test_an_unlimited_range_reaches_any_node(tmp_path):
    nodes = {"x": [30, 1990], "y": [0, 0], "drain": [0, 0], "energy": [100, 100]}
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer": {**FRIIS, "range": "unlimited"}})
    assert play(scenario, Script([Charge(until=UNTIL_100)])).nodes.final_j.tolist() == approx([125, 100.01])


def test_each_of_unlike_chargers_has_its_own_figures(tmp_path):
    truck = {"depot": [0, 0], "speed": 1, "move_cost": 3, "transfer": CONTACT}
    drones = {"count": 2, "depot": [100, 0], "speed": 10, "hover": 2, "capacity": 400, "transfer": FRIIS}
    nodes = {"x": [20, 60], "y": [0, 0], "drain": [0, 0], "energy": [100, 100]}
    script = Script([Move((20, 0)), Charge(0, UNTIL_100)], [], [Move((70, 0)), Charge(), Refill()])
    run = play(by_hand(tmp_path, nodes, {"chargers": [truck, drones]}), script)
    # The drone flies 30 m each way, and has 340 J for 1 W of charge and 2 W of hovering.
    assert run.nodes.final_j.tolist() == approx([100 + 80 * 5, 100 + 340 / 3])
    assert run.legs[["charger", "end_s", "to_x_m"]].to_numpy() == approx(
        np.array([[2, 3, 70], [0, 20, 20], [2, 6 + 340 / 3, 100]])
    )
    assert (run.summary["travel_j"], run.summary["hover_j"]) == approx((120, 680 / 3))


@pytest.mark.parametrize("strategy", ["edf", "every-node", "periodic-tsp"])
def test_a_node_goes_to_the_charger_that_can_get_to_it(tmp_path, strategy):
    short = {"speed": 1, "capacity": 3000, "move_cost": 10, "transfer": CONTACT}
    fleet = [{**short, "depot": [0, 0]}, {**short, "depot": [500, 0], "speed": 2}]
    nodes = {"x": [480, 10], "y": [0, 0], "drain": [0.1, 0.1], "energy": [200, 300]}
    run = play(by_hand(tmp_path, nodes, {"chargers": fleet, "horizon": 100}), strategy)
    assert run.visits[["charger", "node", "arrived_s"]].to_numpy().tolist() == [[0, 1, 10], [1, 0, 10]]


def test_a_node_beyond_its_own_chargers_trip_joins_another_territory(tmp_path):
    fleet = [{"depot": [0, 0], "capacity": 60, "transfer": CONTACT}, {"depot": [500, 0], "transfer": CONTACT}]
    nodes = {"x": [10, 40, 490], "y": [0] * 3, "drain": [0.01] * 3, "energy": [390] * 3}
    run = play(by_hand(tmp_path, nodes, {"chargers": fleet, "horizon": 600}), "edf", fleet="territory")
    assert run.visits.groupby("node").charger.max().tolist() == [0, 1, 1]


@pytest.mark.parametrize("strategy", ["periodic-tsp", "planned"])
def test_a_plan_counts_only_on_what_its_beams_cover(tmp_path, strategy):
    # In all directions, a stay in the middle would feed all three. Through the beam it feeds one side.
    nodes = {"x": [0, 10, -10], "y": [0] * 3, "drain": [1.6, 0.8, 0.8]}
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer": BEAM, "horizon": 4000})
    if strategy == "periodic-tsp":
        assert play(scenario, strategy).summary["censored"]
    else:
        # From the one stop, each side gets 1 W for half of the time, and so falls by 0.3 W.
        run = play(scenario, "kmeans", scheduler="planned", clusters=1)
        assert run.summary["lifetime_s"] == approx(1000 / 0.3, rel=0.01)


def test_a_standing_charger_transmits_all_the_time_and_never_runs_out(tmp_path):
    nodes = {"x": [10, 0], "y": [0, 0], "drain": [1.5, 1], "energy": [1000, 1000]}
    standing = {"speed": 0, "depot": [0, 0], "capacity": 10, "hover": 9, "transfer": FRIIS}
    summary = play(by_hand(tmp_path, nodes, {"chargers": standing}), "fcm").summary
    expected = {"lifetime_s": 2000, "transmitted_j": 10_000, "overflow_j": 6000, "hover_j": 0, "visits": 1}
    assert {name: summary[name] for name in expected} == approx(expected)


def test_a_standing_beam_gives_turns(tmp_path):
    nodes = {"x": [10, -10], "y": [0, 0], "drain": [0.25, 0.25], "energy": [100, 200]}
    standing = {"speed": 0, "depot": [0, 0], "transfer": BEAM}
    run = play(by_hand(tmp_path, nodes, {"chargers": standing, "horizon": 1200}), "kmeans")
    # Half of the other's 800 s, after which it holds 400 J, and so 1600 s.
    assert run.visits[["node", "left_s"]].to_numpy() == approx(np.array([[0, 400], [1, 1200]]))
    assert run.nodes.final_j.tolist() == approx([200, 700])


@pytest.mark.parametrize(("strategy", "places"), [("kmeans", [5, 105]), ("kmeans-weighted", [7.5, 105])])
@pytest.mark.parametrize("others", [[], [{"depot": [50, 0]}]], ids=["alone", "beside one that moves"])
def test_a_method_places_standing_chargers_that_have_no_depot(tmp_path, strategy, places, others):
    nodes = {"x": [0, 10, 100, 110], "y": [0] * 4, "drain": [0.1, 0.3, 0.1, 0.1]}
    fleet = [{"count": 2, "speed": 0, "transfer": FRIIS}, *others]
    keys = {"chargers": fleet, "horizon": 10, "strategy_defaults": {"clusters": 3, "urgency_exponent": 1}}
    visits = play(by_hand(tmp_path, nodes, keys), strategy).visits
    assert sorted(visits.x_m) == approx(places)


def test_a_fixed_refill_takes_as_long_however_little_is_missing(tmp_path):
    keys = {"chargers.capacity": 500, "chargers.refill": "1 min"}
    out = Move((5, 0))
    broken_off = [Refill(Until(time=100)), Wait(Until(time=101)), Refill(Until(time=130)), Refill()]
    script = Script([out, Refill(), Refill(), out, *broken_off])
    run = play(by_hand(tmp_path, CROSS, keys), script)
    assert script.times == [0, 5, 70, 70, 75, 100, 101, 130, 161]
    assert [asked[2] for asked in script.asked] == [500, 495, 500, 500, 495, 490, 490, 490, 500]
    assert run.summary["ledger_error_j"] == 0
