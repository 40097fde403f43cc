"""Stays that the stay LP sets, by hand. Batteries hold 1000 J, and a charger gives 5 W to a node beside it.

Two nodes that hold 600 J and drain 4 W and 3 W fall short by 2 W, and so can live for 600 s. Each then
spends 1 W of its own, and needs 60 % and 40 % of the charger's time. The least time to live is 150 s.
"""

import warnings

import pytest

from tests.worlds import by_hand, play
from wrsn.strategies.methods import by_lp as anywhere

PAIR = {"x": [10, -10], "y": [0, 0], "energy": [600, 600], "drain": [4, 3]}
# The third node lives for 1200 s with no charge at all.
TRIO = {"x": [10, -10, 0], "y": [0, 0, 10], "energy": [600] * 3, "drain": [4, 3, 0.5]}
FAST = {"chargers.transfer": "resonant", "chargers.speed": 100}


def stays(folder, nodes, strategy, changes, **keys):
    visits = play(by_hand(folder, nodes, changes), strategy, **keys).visits
    return visits.node.tolist(), (visits.left_s - visits.arrived_s).tolist()


no_cycle = pytest.mark.filterwarnings("ignore:The periodic tour found no renewable cycle")


@no_cycle
@pytest.mark.parametrize("transfer", [{}, {"chargers.transfer": "resonant"}])
def test_an_overloaded_tour_feeds_only_the_nodes_that_limit_the_life(tmp_path, transfer):
    nodes, _ = stays(tmp_path, TRIO, "periodic-tsp", {"chargers.speed": 10, **transfer})
    assert set(nodes) == {0, 1}


def test_a_cycle_is_renewable_only_if_the_driving_fits_in(tmp_path):
    # The stays take 80 % of a cycle of at most 1000 / (2 × 0.6) = 833 s. So 167 s are left for 40 m.
    nodes = {"x": [10, -10], "y": [0, 0], "energy": [1000, 1000], "drain": [2, 2]}
    with warnings.catch_warnings(action="error"):
        assert play(by_hand(tmp_path, nodes, {"chargers.speed": 1}), "periodic-tsp").summary["censored"]
    with pytest.warns(UserWarning, match="no renewable cycle"):
        play(by_hand(tmp_path, nodes, {"chargers.speed": 0.2}), "periodic-tsp")


@no_cycle
def test_the_tours_life_has_no_cliff_at_a_load_of_100_percent(tmp_path):
    def life(load):
        nodes = {"x": [10, -10], "y": [0, 0], "energy": [600, 600], "drain": [2.5 * load] * 2}
        scenario = by_hand(tmp_path, nodes, {"chargers.speed": 10, "horizon": 10**5})
        return play(scenario, "periodic-tsp").summary["lifetime_s"]

    # With no driving at all, 1200 J last 24,000 s at a shortfall of 0.05 W. Unserved, they last 238 s.
    assert 24_000 / 8 < life(1.01) < 24_000 and life(1.01) < life(0.99)


@no_cycle
@pytest.mark.parametrize("strategy", ["periodic-tsp", "lp"])
def test_a_fast_charger_comes_near_the_longest_life(tmp_path, strategy):
    scenario = by_hand(tmp_path, TRIO, {**FAST, "chargers.speed": 1000})
    assert 0.98 * 600 < play(scenario, strategy).summary["lifetime_s"] < 600


def test_a_round_is_half_the_least_time_to_live_and_begins_with_the_neediest(tmp_path):
    nodes, seconds = stays(tmp_path, TRIO, "lp", FAST)
    assert nodes[:2] == [0, 1]
    assert seconds[:2] == pytest.approx([0.6 * 75, 0.4 * 75])
    assert 2 not in nodes


def test_a_round_allows_for_refills_and_resumes_a_stay_after_them(tmp_path):
    # A trip leaves 100 J to give. Every 20 s of charging cost 0.2 s of driving, so 5 W become 5 / 1.01 W.
    own_watts = (7 - 5 / 1.01) / 2
    nodes, seconds = stays(tmp_path, PAIR, "lp", {**FAST, "chargers.capacity": 120})
    assert nodes[:4] == [0, 0, 0, 1]
    assert seconds[:3] == pytest.approx([20, 20, 75 * (4 - own_watts) / 5 - 40])


def test_a_stay_lasts_no_longer_than_its_node_takes_to_fill(tmp_path):
    # Node 0 has room for 10 J, and gains 1 W. Its share of the round would be 74 s.
    nodes, seconds = stays(tmp_path, {**PAIR, "energy": [990, 990]}, "lp", FAST)
    assert (nodes[0], seconds[0]) == (0, pytest.approx(10))


def test_stops_that_can_wait_are_taken_along_a_short_path(tmp_path):
    # Node 0 has 100 s to live. The others have 300 s or more, and by need would come as 1, 2, 3.
    nodes = {"x": [10, 40, 20, 30], "y": [0] * 4, "energy": [400, 600, 620, 640], "drain": [4, 2, 2, 2]}
    assert stays(tmp_path, nodes, "lp", FAST)[0][:4] == [0, 2, 3, 1]


def test_two_chargers_share_the_stay_at_a_node_that_one_cannot_carry(tmp_path):
    # Of 12 W, 10 W are supplied, so the node can live for 300 s.
    nodes = {"x": [10], "y": [0], "energy": [600], "drain": [12]}
    scenario = by_hand(tmp_path, nodes, {**FAST, "chargers.count": 2})
    assert play(scenario, "lp").summary["lifetime_s"] == pytest.approx(0.1 + (600 - 1.2) / 2)


def test_places_are_searched_for_again_only_when_the_drains_change(tmp_path, monkeypatch):
    searches, search = [], anywhere.best_parking
    monkeypatch.setattr(anywhere, "best_parking", lambda *a, **k: searches.append(1) or search(*a, **k))
    nodes = {"x": [10, -10], "y": [0, 0], "energy": [600, 600], "rate": [400, 300]}
    steps = {"network.traffic.steps": [{"at": 100, "factor": 1.1}], "horizon": 300}
    assert play(by_hand(tmp_path, nodes, FAST | steps), "lp").summary["censored"]
    assert len(searches) == 2


def test_the_periodic_tour_skips_a_swap_for_which_its_rest_is_too_short(tmp_path):
    # A cycle is at most 833 s, and four fifths of it are stays. The charger needs 12 kJ of its 100 kJ.
    changes = {"chargers.capacity": 1e5, "chargers.refill": "400 s", "horizon": 3000}
    scenario = by_hand(tmp_path, {"x": [5, -5], "y": [0, 0], "drain": [2, 2]}, changes)
    assert play(scenario, "periodic-tsp").summary["censored"]
