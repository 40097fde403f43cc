"""One rule a test, worked by hand. Batteries hold 1000 J; the charger drives 1 m/s and gives 5 W."""

import numpy as np
import pytest

from tests.worlds import Script, by_hand, play
from wrsn.errors import RunError
from wrsn.strategies import Charge, Move, Refill, Until, Wait

ONE = {"x": [100], "y": [0], "drain": [1]}
FRIIS = {"chargers.transfer": {"model": "friis", "alpha": 400, "beta": 10, "range": 10}}  # 4 W to 1 W
TO_HORIZON = {"run_until": "horizon"}


def readings(scenario, actions, read):
    """What `read` makes of the view at each decision."""
    seen = []

    class Reader(Script):
        def decide(self, view):
            seen.append(read(view))
            return super().decide(view)

    play(scenario, Reader(actions))
    return seen


def test_a_place_is_impossible_once_the_way_back_is_too_long(tmp_path):
    scenario = by_hand(tmp_path, ONE, {"chargers.capacity": 900})
    assert play(scenario, Script([Move((450, 0))])).summary["travel_m"] == 450
    with pytest.raises(RunError, match="cannot get to"):
        play(scenario, Script([Move((451, 0))]))


def test_a_trip_leaves_a_thousandth_of_the_battery_to_work_with(tmp_path):
    scenario, places = by_hand(tmp_path, ONE, {"chargers.capacity": 1000}), np.array([[499.4, 0], [499.6, 0]])
    assert readings(scenario, [], lambda view: view.within_trip(places).tolist()) == [[True, False]]


def test_a_drive_ends_when_its_node_dies(tmp_path):
    nodes = {"x": [900, 0], "y": [0, 0], "drain": [2, 0]}
    script = Script([Move((900, 0), node=0)])
    play(by_hand(tmp_path, nodes, TO_HORIZON), script)
    assert script.asked[1][:2] == (500, (500, 0))


def test_a_drone_shares_its_spare_energy_between_hovering_and_charging(tmp_path):
    # 700 J are spare, and last 100 s at 2 W + 5 W.
    script = Script([Move((100, 0)), Charge(until=Until())])
    play(by_hand(tmp_path, ONE, {"chargers.capacity": 900, "chargers.hover": 2}), script)
    assert script.times[2] == 200


def test_a_step_that_changes_no_rate_is_no_news(tmp_path):
    steps = {"network.traffic.steps": [{"at": 10, "factor": 1}, {"at": 20, "factor": 2}]}
    script = Script([Wait(Until(traffic_change=True))])
    play(by_hand(tmp_path, {"x": [1], "y": [0], "rate": [10]}, steps), script)
    assert script.times == [0, 20]


@pytest.mark.parametrize(("revival", "asking"), [({}, []), ({"network.battery.revive_at": "80 %"}, [0])])
def test_a_dead_node_goes_on_asking_only_if_it_can_revive(tmp_path, revival, asking):
    # Node 0 dies at 100 s. By 250 s it can hold 600 J, which is over the threshold and short of revival.
    nodes = {"x": [0, 50], "y": [0, 0], "energy": [100, 1000], "drain": [1, 0]}
    scenario = by_hand(tmp_path, nodes, {**FRIIS, **TO_HORIZON, **revival})
    actions = [Wait(Until(time=100)), Charge(until=Until(time=250))]
    assert readings(scenario, actions, lambda view: list(view.requests)) == [[0], asking, asking]


def test_a_wait_ends_with_the_first_of_two_visits(tmp_path):
    nodes = {"x": [0], "y": [0], "energy": [300], "drain": [0]}
    script = Script(*([Wait(Until(time=start)), Charge(until=Until(time=100))] for start in (20, 10)))
    assert play(by_hand(tmp_path, nodes, {**FRIIS, "chargers.count": 2}), script).summary["mean_wait_s"] == 10


def test_a_node_that_asks_during_its_visit_has_no_wait(tmp_path):
    # It drains 2 W and gets 1 W, so it asks at 10 s. From 20 s on it gains.
    nodes = {"x": [10], "y": [0], "energy": [410], "rate": [200]}
    changes = {**FRIIS, "network.traffic.steps": [{"at": 20, "factor": 0.1}], "horizon": 200}
    summary = play(by_hand(tmp_path, nodes, changes), Script([Charge(until=Until(time=100))])).summary
    assert (summary["requests_served"], summary["mean_wait_s"]) == (1, 0)


def test_energy_below_the_floor_counts_for_nothing(tmp_path):
    # At the horizon 100 J and 300 J are usable.
    nodes = {"x": [1, 2], "y": [0, 0], "energy": [300, 400], "drain": [1, 0]}
    summary = play(by_hand(tmp_path, nodes, {"network.battery.floor": 100, "horizon": 100})).summary
    assert (summary["uncharged_s"], summary["fairness"]) == pytest.approx((200, 400**2 / (2 * 100_000)))


def test_the_rest_share_is_of_the_whole_fleet_and_includes_refilling(tmp_path):
    # One of two chargers drives for 200 s, and then refills for 20 s.
    changes = {"chargers.count": 2, "chargers.capacity": 500, "chargers.refill": 10, "horizon": 500}
    run = play(by_hand(tmp_path, ONE, changes), Script([Move((100, 0)), Refill()], []))
    assert run.summary["rest_share"] == pytest.approx(1 - 200 / 1000)


def test_delivery_is_weighed_by_the_traffic_of_the_time(tmp_path):
    # Node 0 dies at 100 s, and the rates triple at 200 s.
    nodes = {"x": [1, 2], "y": [0, 0], "rate": [1, 1], "drain": [10, 0]}
    changes = {**TO_HORIZON, "network.traffic.steps": [{"at": 200, "factor": 3}], "horizon": 300}
    summary = play(by_hand(tmp_path, nodes, changes)).summary
    assert summary["delivered_share"] == pytest.approx((200 + 100 + 300) / (200 + 200 + 600))


def test_a_node_that_was_never_connected_is_no_loss_of_coverage(tmp_path):
    nodes = {"x": [5, 50], "y": [0, 0], "drain": [1, 2]}
    changes = {"network.radio.range": 10, "network.allow_disconnected": True, "lifetime": "coverage_lost"}
    assert play(by_hand(tmp_path, nodes, changes)).summary["lifetime_s"] == 1000


def test_a_share_of_dead_nodes_is_not_rounded_up_to_one_more(tmp_path):
    # 28 % of 25 nodes are 7, though 0.28 * 25 is a little more in floating point.
    nodes = {"x": range(25), "y": [0] * 25, "energy": range(10, 260, 10), "drain": [1] * 25}
    run = play(by_hand(tmp_path, nodes, {"lifetime": {"dead": "28 %"}}))
    assert run.summary["lifetime_s"] == pytest.approx(70)
