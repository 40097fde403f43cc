import numpy as np
import pytest

from tests.worlds import by_hand, play
from wrsn.analysis.bound import Terms, upper_bound
from wrsn.errors import InputError
from wrsn.models.routing.prices import Anchor, prices
from wrsn.models.routing.rules import PricedRoutes
from wrsn.network import deploy
from wrsn.scenario import load

ALIVE = np.array([True, True, True, False])
USABLE = np.array([100.0, 200, 400, 0])


def test_prices_by_hand():
    assert prices(USABLE, ALIVE, 4).tolist() == [1, 1 / 16, 1 / 256, 1]


def test_anchored_prices_follow_the_share_that_is_left():
    # The nodes have a half, all and a quarter of what they had.
    anchor = Anchor(np.array([1, 0.5, 0.1, 1]), np.array([200.0, 200, 1600, 5]))
    assert prices(USABLE, ALIVE, 2, anchor)[:3].tolist() == [1 / 4, 0.5 / 16, 0.1]


@pytest.mark.parametrize(("exponent", "hop"), [(1, 3), (4, 1)])
def test_a_larger_exponent_takes_a_longer_way_round(tmp_path, exponent, hop):
    # Node 0 reaches the sink through node 3, with 600 J, or through nodes 1 and 2, with 1000 J each. Every
    # relay pays the same for a bit, so the detour costs 2 * 0.6 ** exponent of the short way.
    nodes = {"x": [20, 15, 5, 10], "y": [0, 9, 9, -3], "energy": [1000, 1000, 1000, 600], "rate": [1] * 4}
    scenario = by_hand(tmp_path, nodes, {"network.radio.range": 10.5})
    assert play(scenario, routing="priced", price_exponent=exponent).nodes.next_hop[0] == hop


@pytest.mark.parametrize(("least", "lasts"), [(1e9, 3600), (8 * 3600, 3600), (8 * 1000, 900), (1, 300)])
def test_routes_are_renewed_sooner_as_the_end_nears(least, lasts):
    assert PricedRoutes(PricedRoutes.Keys()).lasts(least) == lasts


def test_a_strategy_has_its_own_routes_on_the_same_network(tmp_path):
    # One relay that carries the far node's data pays 0.4 W, and two that take turns 0.25 W each.
    nodes = {"x": [10, 0, 10], "y": [0, 10, 10], "rate": [10] * 3}
    scenario = by_hand(tmp_path, nodes, {"network.radio.range": 11})
    assert play(scenario).summary["lifetime_s"] == pytest.approx(2500)
    assert play(scenario, routing="priced", reroute_every=100).summary["lifetime_s"] == pytest.approx(4000)


def test_with_no_charger_it_comes_within_two_percent_of_the_best_routing(reference):
    scenario = load(reference / "networks/rerouting.yaml", {"run_until": "lifetime"})
    best = upper_bound(scenario, deploy(scenario, 0), Terms(charges=False)).seconds
    assert best == pytest.approx(9187.83, abs=0.005)
    assert 0.98 * best <= play(scenario, routing="priced", reroute_every=60).summary["lifetime_s"] <= best


@pytest.mark.parametrize(("name", "seconds"), [("hanoi1000n50", 4046.884), ("sonla1000n50", 2798.217)])
def test_where_one_node_must_carry_the_load_no_routing_helps(reference, name, seconds):
    scenario = load(reference / f"networks/{name}.yaml")
    assert upper_bound(scenario, deploy(scenario, 0), Terms(charges=False)).seconds == pytest.approx(seconds)


def test_a_network_that_only_direct_routes_connect_is_bad_input_for_a_strategy_that_relays(tmp_path):
    changes = {"network.routing": "direct", "network.radio.range": 11}
    scenario = by_hand(tmp_path, {"x": [10, 50], "y": [0, 0], "rate": [1, 1]}, changes)
    with pytest.raises(InputError, match=r"a strategy relays.*Raise the range to 40 m"):
        play(scenario, "joint")
