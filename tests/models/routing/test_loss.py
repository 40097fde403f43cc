"""Lossy links, by hand. An attempt costs the sender 0.01 J a bit, and the receiver 0.02 J."""

import pytest

import wrsn
from tests.worlds import by_hand, play, small
from wrsn.analysis.bound import Terms, terms_of, upper_bound
from wrsn.errors import InputError
from wrsn.models.routing.rules import ROUTING_RULES
from wrsn.network import deploy
from wrsn.network.collection import Buffered
from wrsn.network.state import NetworkState

LINE = {"x": [10, 20, 30], "y": [0, 0, 0], "rate": [16, 16, 16]}
HALF = {"network.radio.loss": "50 %", "network.radio.range": 11}
ONE_RETRY = {**HALF, "network.radio.retries": 1}  # 1.5 attempts, and three quarters get across
CURVE = [{"distance": 10, "loss": "0 %"}, {"distance": 20, "loss": "90 %"}]


def drains(run):
    return pytest.approx(run.nodes.initial_drain_w.tolist())


def test_unlimited_retries_cost_energy_and_lose_nothing(tmp_path):
    run = play(by_hand(tmp_path, LINE, {**HALF, "horizon": 10}))
    assert drains(run) == [2 * (0.48 + 0.64), 2 * (0.32 + 0.32), 2 * 0.16]
    assert run.summary["delivered_share"] == 1


def test_what_is_dropped_is_neither_relayed_nor_delivered(tmp_path):
    # The nodes send 37, 28 and 16 bit/s.
    run = play(by_hand(tmp_path, LINE, {**ONE_RETRY, "horizon": 10}))
    assert drains(run) == [1.5 * (0.37 + 0.56), 1.5 * (0.28 + 0.32), 1.5 * 0.16]
    assert run.summary["delivered_share"] == pytest.approx(37 * 0.75 / 48)
    assert run.summary["covered_share"] == 1


def test_a_curve_is_straight_between_its_points_and_level_beyond(tmp_path):
    nodes = {"x": [5, 15, 40], "y": [0, 0, 0], "rate": [1, 1, 1]}
    run = play(by_hand(tmp_path, nodes, {"network.radio.loss": CURVE, "network.routing": "direct"}))
    assert run.nodes.hop_loss.tolist() == pytest.approx([0, 0.45, 0.9])
    assert drains(run) == [0.01, 0.01 / 0.55, 0.1]


@pytest.mark.parametrize("retries", ["unlimited", 0])
@pytest.mark.parametrize("rule", [name for name in ROUTING_RULES if name != "direct"])
def test_every_rule_goes_around_a_bad_link(tmp_path, rule, retries):
    # Straight to the sink costs 0.01 J with no loss and 0.1 J with it. By way of the first it is 0.04 J.
    nodes, changes = (
        {"x": [10, 20], "y": [0, 0], "rate": [1, 1]},
        {"network.routing": rule, "network.radio.range": 25},
    )
    assert deploy(by_hand(tmp_path, nodes, changes), 0).next_hop.tolist() == [2, 2]
    changes |= {"network.radio.loss": CURVE, "network.radio.retries": retries}
    assert deploy(by_hand(tmp_path, nodes, changes), 0).next_hop.tolist() == [2, 0]


def run_with(folder, changes, **keys):
    class Farthest:
        def elect(self, view):
            return [2]

    world = {"network.aggregation": {"output": "50 %", "cost": 0.001}, "horizon": 10, **changes}
    scenario = by_hand(folder, LINE, {**world, "strategies": {"mine": {"from": "none", **keys}}})
    return wrsn.simulate(scenario, "mine", heads={"farthest": Farthest})


def test_both_legs_of_a_head_pay_and_lose(tmp_path):
    # Outward 16 and 28 bit/s are sent, and the head gathers 37. Back go 18.5, 13.875 and 10.40625.
    run = run_with(tmp_path, ONE_RETRY, heads="farthest", round=100)
    assert drains(run) == [
        1.5 * (0.16 + 0.1040625 + 0.02 * 13.875),
        1.5 * (0.28 + 0.13875 + 0.02 * (16 + 18.5)),
        1.5 * (0.185 + 0.02 * 28) + 0.037,
    ]
    assert run.summary["delivered_share"] == pytest.approx(37 / 48 * 0.75**3)
    assert run.summary["data_lost_share"] == pytest.approx(1 - 37 / 48 * 0.75**3)


def test_relays_that_aggregate_pay_and_lose(tmp_path):
    # The second gathers 28 bit/s and sends 14. The first gathers 26.5 and sends 13.25.
    run = run_with(tmp_path, ONE_RETRY, aggregate="relays")
    assert drains(run) == [1.5 * (0.1325 + 0.28) + 0.0265, 1.5 * (0.14 + 0.32) + 0.028, 1.5 * 0.16]
    assert run.summary["delivered_share"] == pytest.approx(37 * 0.75 / 48)


def test_an_upload_pays_and_loses(tmp_path):
    # Three tours take 2100 bits from the node.
    keys = {"method": "nodes", "collect": "buffered", "tour_every": 1000}
    world = {**ONE_RETRY, "horizon": 3000, "network.radio.range": 100, "network.radio.upload": 100}
    scenario = by_hand(tmp_path, {"x": [100], "y": [0], "rate": [1]}, {**world, "strategies": {"mine": keys}})
    summary = wrsn.simulate(scenario, "mine").summary
    assert (summary["delivered_bit"], summary["lost_bit"]) == pytest.approx((1575, 525))
    assert (summary["consumed_j"], summary["buffer_lost_share"]) == pytest.approx((31.5, 0))
    assert summary["data_lost_share"] == pytest.approx(525 / 3000)


def test_a_death_in_mid_upload_changes_the_share_that_arrives(tmp_path):
    # Half of 1000 bits take two hops, and the other half three. Each hop drops half.
    nodes = {"x": [20, 10, 14, 6], "y": [0, 0, 8, 8], "rate": [100, 0, 0, 0]}
    network = deploy(
        by_hand(tmp_path, nodes, {**HALF, "network.radio.retries": 0, "network.radio.upload": 100}), 0
    )
    state = NetworkState(network, collection=Buffered)
    state.begin_tour(network.sinks)
    state.advance_to(10.0, to_alarm=False)
    state.begin_upload(0, (0, 0), 0)
    state.advance_to(15.0, to_alarm=False)
    state.kill_and_revive([1], [])
    state.advance_to(20.0, to_alarm=False)
    state.apply_changes()
    assert (state.buffered.deliveries.bits, state.buffered.lost_on_links) == (500 / 4 + 500 / 8, 812.5)


def test_the_bound_counts_attempts_and_is_withheld_where_routes_could_drop_data(tmp_path):
    free, fixed = Terms(charges=False), Terms("min_hop", charges=False)
    patient, dropping = by_hand(tmp_path, LINE, HALF), by_hand(tmp_path, LINE, ONE_RETRY)
    assert upper_bound(patient, deploy(patient, 0), free).seconds == pytest.approx(1000 / 2.24)
    assert upper_bound(dropping, deploy(dropping, 0), fixed).seconds == pytest.approx(1000 / 1.395)
    assert upper_bound(dropping, deploy(dropping, 0), free).seconds is None
    assert "limited retries" in terms_of(dropping.with_changes({"network.routing": "priced"})).obstacle


def test_the_load_includes_the_attempts():
    network = deploy(
        small({"network.radio.loss": "30 %", "network.radio.retries": 1, "network.traffic.load": "50 %"}), 0
    )
    assert network.drain.sum() == pytest.approx(0.5 * 900 / 15**2)


def test_no_loss_changes_no_number():
    assert (
        play(small({"network.radio.loss": "0 %", "network.radio.retries": 0}), "fcm").summary
        == play(small(), "fcm").summary
    )


@pytest.mark.parametrize("loss", ["12.5 %", CURVE])
def test_the_resolved_keys_load_again(loss):
    scenario = small({"network.radio.loss": loss, "network.radio.retries": "unlimited"})
    assert scenario.resolved()["network"]["radio"]["loss"] == loss
    assert wrsn.load(scenario.resolved()).identity() == scenario.identity()


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("loss", 0.2, "radio.loss: .*with its sign"),
        ("loss", "100 %", "radio.loss: nothing would ever get across"),
        ("loss", [[10, "5 %"]], "neither a share nor a curve"),
        ("loss", CURVE[::-1], "distances do not increase"),
        ("loss", [{"distanse": 5, "loss": "5 %"}], "radio.loss.0.distanse.*Did you mean.*distance"),
        ("retries", -1, "radio.retries: -1 is out of range"),
        ("retries", "many", "Or write unlimited"),
    ],
)
def test_faulty_keys_are_refused(key, value, words):
    with pytest.raises(InputError, match=words):
        small({f"network.radio.{key}": value})
