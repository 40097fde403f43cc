"""Chargers that collect data, in cases worked by hand. A bit costs 0.01 J to send, and 0.02 J to receive."""

import numpy as np
import pytest

from tests.worlds import Script, by_hand, play, small
from wrsn.errors import InputError
from wrsn.network import deploy
from wrsn.simulation import Engine, simulate
from wrsn.strategies import Move, Until, Wait, resolve

ONE = {"x": [100], "y": [0], "rate": [1]}
FAR = {"network.radio.range": 15, "network.allow_disconnected": True}
LEDGER = ("delivered_bit", "lost_bit", "waiting_bit", "on_board_bit")


def collect(folder, nodes, changes=None, **keys):
    """Tours of 1000 s for 3000 s, with an upload of 100 bit/s."""
    world = {"horizon": 3000, "run_until": "horizon", "network.radio.upload": 100, **(changes or {})}
    keys = {"method": "nodes", "collect": "buffered", "tour_every": 1000, **keys}
    scenario = by_hand(folder, nodes, {**world, "strategies": {"mine": keys}})
    return simulate(scenario, resolve(scenario, "mine"), 0, trace=True)


def bits(run):
    return [run.summary[name] for name in LEDGER]


def stays(run):
    return run.visits[["arrived_s", "left_s"]].to_numpy()


def test_a_charger_stays_for_the_upload_and_delivers_when_it_is_back(tmp_path):
    run = collect(tmp_path, ONE)
    assert stays(run) == pytest.approx(np.array([[100, 101], [1100, 1110], [2100, 2110]]))
    assert run.summary["made_bit"] == pytest.approx(3000)
    assert bits(run) == pytest.approx([2100, 0, 900, 0])
    # 100 bits made at 50 s on average arrive at 201 s. Then twice 1000 bits wait 500 s, and ride for 110 s.
    assert run.summary["mean_delay_s"] == pytest.approx((100 * 151 + 2000 * 610) / 2100)
    assert run.summary["max_delay_s"] == pytest.approx(1110)
    assert run.summary["delivered_share"] == pytest.approx(0.7)
    assert run.summary["consumed_j"] == pytest.approx(21)
    assert run.decisions.asked[:3].tolist() == [
        "BeginTour(stops=((100, 0)))",
        "Move(to=(100, 0))",
        "Upload(stop=0)",
    ]


def test_a_full_buffer_drops_what_is_new(tmp_path):
    run = collect(tmp_path, ONE, {"network.buffer": "50 B"})
    assert bits(run) == pytest.approx([900, 600 + 600 + 500, 400, 0])
    assert run.summary["buffer_lost_share"] == pytest.approx(1700 / 3000)
    # The 400 bits that are kept were made 800 s before the visit on average, and ride for 104 s.
    assert run.summary["mean_delay_s"] == pytest.approx((100 * 151 + 800 * 904) / 900)


def test_a_run_that_ends_in_mid_upload_has_part_on_board(tmp_path):
    run = collect(tmp_path, ONE, {"horizon": 1104})
    assert bits(run) == pytest.approx([100, 0, 604, 400])
    assert run.summary["max_delay_s"] == pytest.approx(1004)


def test_an_upload_is_relayed_to_the_stop(tmp_path):
    # The one stop is at the first node, which has by far the least time to live. The second relays 300 bits.
    nodes = {"x": [100, 110, 120], "y": [0] * 3, "rate": [1, 0, 3], "energy": [10, 1000, 1000]}
    run = collect(tmp_path, nodes, {**FAR, "horizon": 500}, method="neediest_nodes", clusters=1)
    assert run.visits.x_m.tolist() == [100]
    assert run.nodes.final_j[1:].tolist() == pytest.approx([1000 - 300 * 0.03, 1000 - 300 * 0.01])


def test_a_node_that_dies_loses_what_it_has_not_sent(tmp_path):
    # At 100 s the two send 100 and 300 bits in 4 s. The second pays 0.75 W, and its 1.5 J last for 2 s.
    nodes = {"x": [100, 100], "y": [-5, 5], "rate": [1, 3], "energy": [1000, 1.5]}
    run = collect(tmp_path, nodes, {"horizon": 300}, method="hard", clusters=1)
    assert run.summary["first_death_s"] == pytest.approx(102)
    assert bits(run) == pytest.approx([100 + 150, 150 + 2 * 3, 200, 0])
    assert run.summary["delivered_share"] == pytest.approx(250 / 1200)


def test_a_node_that_reaches_no_stop_shows_in_the_longest_delay(tmp_path):
    nodes = {"x": [100, 200], "y": [0, 0], "rate": [1, 1]}
    run = collect(tmp_path, nodes, FAR, method="hard", clusters=1)
    assert run.summary["censored"] and run.summary["consumed_j"] == 0
    assert run.summary["delivered_share"] == run.summary["covered_share"] == 0
    assert (run.summary["mean_delay_s"], run.summary["max_delay_s"]) == (None, 3000)


def test_a_drone_that_cannot_stay_leaves_the_rest_in_the_buffer(tmp_path):
    # With 200 J kept for driving, 36 J pay for 6 s of hovering at 1 W and charging at 5 W.
    drone = {"chargers.capacity": 236, "chargers.hover": 1, "horizon": 1500}
    assert bits(collect(tmp_path, ONE, drone)) == pytest.approx([100 + 600, 0, 400 + 400, 0])


def test_a_charger_with_nothing_left_to_give_still_waits_for_the_upload(tmp_path):
    run = collect(tmp_path, ONE, {"chargers.capacity": 230, "horizon": 1500})
    assert stays(run)[1] == pytest.approx([1100, 1106])
    assert run.legs.start_s.iloc[-1] == pytest.approx(1110)
    assert bits(run) == pytest.approx([1100, 0, 400, 0])


def test_data_is_delivered_at_the_sink_and_not_at_the_depot(tmp_path):
    run = collect(tmp_path, ONE, {"network.sink": [100, 300], "horizon": 900})
    assert run.summary["mean_delay_s"] == pytest.approx(101 + 300 - 50)


def test_the_spare_time_goes_to_the_neediest_and_the_tour_ends_on_time(tmp_path):
    # Driving takes 400 s. Neither node fills up in the other 600 s, and the far one stays the emptier.
    nodes = {"x": [100, 200], "y": [0, 0], "rate": [0, 0], "energy": [9000, 1000]}
    world = {"network.battery.capacity": 20_000, "network.radio.idle": 0.01, "horizon": 1000}
    run = collect(tmp_path, nodes, world)
    assert run.visits[["x_m", "arrived_s", "left_s"]].to_numpy() == pytest.approx(np.array([[200, 200, 800]]))
    assert run.legs.end_s.max() == pytest.approx(1000)


def test_a_tour_that_cannot_meet_its_deadline_only_uploads(tmp_path):
    run = collect(tmp_path, {**ONE, "energy": [100]}, {"horizon": 500}, tour_every=150)
    assert stays(run) == pytest.approx(np.array([[100, 101], [301, 303.01]]))


@pytest.mark.parametrize("chargers", [1, 3])
@pytest.mark.parametrize("routing", ["min_energy", "energy_aware"])
def test_tours_on_time_deliver_everything_within_two_periods(chargers, routing):
    world = {"network.radio.upload": 50_000, "chargers.count": chargers, "network.battery.capacity": 5000}
    scenario = small({**world, "network.routing": routing, "network.reroute_every": 170})
    run = play(scenario, "fcm", collect="buffered", tour_every=500)
    assert run.summary["censored"] and run.summary["lost_bit"] == 0
    assert 500 < run.summary["max_delay_s"] <= 1000 + 1e-6
    assert 250 < run.summary["mean_delay_s"] < 750


def test_reading_the_metrics_in_mid_run_changes_nothing():
    keys = {"from": "fcm", "collect": "buffered", "tour_every": 500}
    scenario = small({"network.buffer": 300_000, "network.radio.upload": 50_000, "strategies": {"a": keys}})
    strategy = resolve(scenario, "a")
    engine = Engine(deploy(scenario, 0), strategy)
    scheduler = strategy.scheduler(engine.views[0])
    for view in engine.decisions():
        summary = engine.summary()
        assert sum(summary[name] for name in LEDGER) == pytest.approx(summary["made_bit"], rel=1e-12)
        engine.act(scheduler.decide(view))
    assert engine.result().summary == simulate(scenario, strategy, 0).summary


def test_more_traffic_than_the_upload_can_take_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"radio.upload.*make 101 bit/s, and chargers can collect 100"):
        collect(tmp_path, {**ONE, "rate": [101]})
    assert collect(tmp_path, {**ONE, "rate": [101]}, {"chargers.count": 2}).summary["delivered_bit"] > 0


def test_a_parked_charger_is_a_sink_and_a_driving_one_is_not(tmp_path):
    # Parked from 100 s to 300 s, it is one hop from the first node, which relays 3 bit/s for the second.
    nodes = {"x": [110, 120], "y": [0, 0], "rate": [1, 3]}
    script = Script([Move((100, 0)), Wait(Until(time=300)), Move((0, 0))])
    run = play(by_hand(tmp_path, nodes, {**FAR, "horizon": 1000}), script, collect="live")
    assert (1000 - run.nodes.final_j).tolist() == pytest.approx([200 * (0.04 + 0.06), 200 * 0.03])
    assert run.summary["delivered_share"] == pytest.approx(0.2)
    assert run.summary["mean_delay_s"] == run.summary["buffer_lost_share"] == 0


def test_coverage_is_lost_when_the_charger_that_kept_it_leaves(tmp_path):
    # The relay drains 1 W, and dies at 50 s. The charger is beside the other node until 300 s.
    nodes = {"x": [10, 20], "y": [0, 0], "rate": [0, 1], "drain": [1, 0], "energy": [50, 1000]}
    script = Script([Move((20, 0)), Wait(Until(time=300)), Move((0, 0))])
    scenario = by_hand(tmp_path, nodes, {"network.radio.range": 15, "lifetime": "coverage_lost"})
    summary = play(scenario, script, collect="live").summary
    assert (summary["first_death_s"], summary["lifetime_s"], summary["ended_s"]) == (50, 300, 300)


def test_stops_are_placed_again_before_the_relay_that_they_make_runs_out(tmp_path):
    # The emptier end gets the one stop, so the middle node relays 20 bit/s for 0.6 W, and has 1667 s to live.
    nodes = {"x": [10, 20, 30], "y": [0] * 3, "rate": [1, 0, 20], "energy": [20, 1000, 1000]}
    world = {**FAR, "horizon": 700, "network.radio.upload": 1000}
    run = collect(tmp_path, nodes, world, method="neediest_nodes", clusters=1, tour_every=100)
    assert run.visits.groupby("x_m").arrived_s.min().to_dict() == pytest.approx({10: 10, 20: 520})
