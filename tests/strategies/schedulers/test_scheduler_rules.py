"""One rule a test, worked by hand, and each limit from both sides.

Batteries hold 1000 J and ask at 400 J; the charger drives 1 m/s, at 1 J/m, and gives 5 W.
"""

import pytest

from tests.worlds import by_hand, play


def visits(folder, nodes, strategy, changes=None, **keys):
    nodes = {"y": [0] * len(nodes["x"]), **nodes}
    return play(by_hand(folder, nodes, {"horizon": 1000, **(changes or {})}), strategy, **keys).visits


@pytest.mark.parametrize(("capacity", "trips"), [(1210, 1), (1230, 0)])
def test_an_idle_charger_goes_for_a_slow_refill_when_under_half_full(tmp_path, capacity, trips):
    # The errand takes 610 J.
    nodes = {"x": [10], "y": [0], "energy": [400], "drain": [0]}
    scenario = by_hand(tmp_path, nodes, {"chargers.capacity": capacity, "chargers.refill": 1})
    assert play(scenario, "edf").summary["depot_trips"] == trips


def test_an_idle_drone_flies_home_at_once(tmp_path):
    nodes = {"x": [10], "y": [0], "energy": [400], "drain": [0]}
    summary = play(by_hand(tmp_path, nodes, {"chargers.hover": 1}), "edf").summary
    assert (summary["hover_j"], summary["travel_m"]) == (120, 20)


@pytest.mark.parametrize(("chargers", "load"), [(1, 0.2), (2, 0.1)])
def test_urgent_lets_a_node_use_a_quarter_of_its_battery_less_the_load(tmp_path, chargers, load):
    found = visits(tmp_path, {"x": [0], "drain": [1]}, "every-node", {"chargers.count": chargers})
    assert found.arrived_s[0] == pytest.approx(250 * (1 - load) * 1.01)  # a rest has a margin of 1 %


def test_urgent_leaves_a_node_that_is_full(tmp_path):
    found = visits(tmp_path, {"x": [0], "energy": [700], "drain": [0.1]}, "every-node")
    assert found.left_s[0] == pytest.approx(300 / 4.9)


def test_a_node_that_awaits_revival_shortens_no_other_stay(tmp_path):
    # Both are dead from 0.1 s. Node 0 is reached at 10 s, revives after 2 s, and nets 4 W until it is full.
    nodes = {"x": [10, 50], "energy": [0.1, 0.1], "drain": [1, 1]}
    found = visits(tmp_path, nodes, "every-node", {"network.battery.revive_at": 10, "run_until": "horizon"})
    assert found.left_s[0] == pytest.approx(12 + 990 / 4)


@pytest.mark.parametrize(("other_lives", "node"), [(260, 1), (270, 0)])
def test_a_second_charger_judges_a_claimed_node_by_what_it_still_loses(tmp_path, other_lives, node):
    # Under the first charger node 0 loses 3 W, and so lasts 267 s.
    nodes = {"x": [10, -10], "energy": [800, other_lives], "drain": [8, 1]}
    found = visits(tmp_path, nodes, "every-node", {"chargers.count": 2, "horizon": 15})
    assert found.node.tolist() == [0, node]


@pytest.mark.parametrize(("fleet", "chargers_used"), [("pooled", 2), ("territory", 1)])
def test_urgent_keeps_to_its_territory(tmp_path, fleet, chargers_used):
    nodes = {"x": [-100, -101, 100, 101], "energy": [300, 300, 1000, 1000], "drain": [0.001] * 4}
    found = visits(tmp_path, nodes, "every-node", {"chargers.count": 2}, fleet=fleet)
    assert (set(found.node), found.charger.nunique()) == ({0, 1}, chargers_used)


@pytest.mark.parametrize(("last_drain", "partner"), [(0.01, 0), (0.0001, 2)])
def test_territories_are_weighted_by_drain(tmp_path, last_drain, partner):
    # Pairing nodes 0 and 1 costs 800 m². Pairing 1 and 2 costs 1800 m², or 36 m² if node 2 weighs 1 %.
    nodes = {"x": [0, 40, 100], "energy": [400] * 3, "drain": [0.01, 0.01, last_drain]}
    found = visits(tmp_path, nodes, "edf", {"chargers.count": 2}, fleet="territory", restarts=10)
    charger = dict(zip(found.node, found.charger, strict=True))
    assert charger[1] == charger[partner] != charger[2 - partner]


@pytest.mark.parametrize(("lives", "first"), [(360, 1), (365, 0)])
def test_a_trip_gives_way_to_a_node_that_it_would_reach_late(tmp_path, lives, first):
    # After node 0, which asks, node 1 is reached at 290 s. That is 80 % of 362.5 s.
    nodes = {"x": [50, -50], "energy": [300, 500], "drain": [1e-6, 500 / lives]}
    assert visits(tmp_path, nodes, "kmeans-members", clusters=2).node[0] == first


def test_a_trip_does_not_give_way_to_a_node_that_is_less_urgent(tmp_path):
    # Node 1 has 320 s to live, and would be reached at 337.5 s. But node 0 has only 300 s.
    nodes = {"x": [50, -50], "energy": [300, 320], "drain": [1, 1]}
    assert visits(tmp_path, nodes, "kmeans-members", clusters=2).node[0] == 0


@pytest.mark.parametrize(("energy", "trip"), [(935, [0, 1]), (945, [0])])
def test_a_trip_passes_over_a_member_that_is_topped_up(tmp_path, energy, trip):
    # Node 1 will be the next to ask. A tenth of the way from full to asking is 940 J.
    nodes = {"x": [10, 11], "energy": [400, energy], "drain": [0.001, 0.002]}
    assert sorted(visits(tmp_path, nodes, "kmeans-members", clusters=1).node) == trip


@pytest.mark.parametrize(("next_y", "trip"), [(200, [1, 0]), (-200, [0, 1])])
def test_a_trip_ends_toward_the_next_request(tmp_path, next_y, trip):
    nodes = {"x": [10] * 3, "y": [10, -10, next_y], "energy": [400, 400, 410], "drain": [0.001] * 3}
    assert visits(tmp_path, nodes, "kmeans-members", clusters=2, restarts=5).node.tolist() == trip


def test_the_members_of_a_trip_are_left_to_its_charger(tmp_path):
    nodes = {"x": [10, 11], "energy": [400, 400], "drain": [0.001] * 2}
    found = visits(tmp_path, nodes, "kmeans-members", {"chargers.count": 2}, clusters=1)
    assert found.charger.tolist() == [0, 0]


@pytest.mark.parametrize(("x", "first"), [(154, 1), (156, 0)])
def test_inma_allows_for_the_drain_on_the_way_and_during_the_charge(tmp_path, x, first):
    # Neither choice loses a node. Node 0 is done after 100 + 700 / 4 = 275 s, and node 1 after x + 120 s.
    nodes = {"x": [100, x], "energy": [400, 400], "drain": [1, 0]}
    assert visits(tmp_path, nodes, "inma").node[0] == first


def test_inma_does_not_count_the_node_that_it_saves_as_lost(tmp_path):
    # Node 0 has 50 s to live, which is less than either charge takes. Node 1 would be done sooner.
    nodes = {"x": [10, 20], "energy": [50, 400], "drain": [1, 0]}
    assert visits(tmp_path, nodes, "inma").node[0] == 0


def test_mts_gives_equal_distances_the_better_rank(tmp_path):
    # The ranks are (1, 2), (1, 3) and (3, 1). With (2, 2) and (2, 3) the last would win.
    nodes = {"x": [10, -10, 20], "energy": [300, 400, 200], "drain": [0.01] * 3}
    assert visits(tmp_path, nodes, "mts").node[0] == 0


def test_the_periodic_cycle_counts_energy_above_the_floor(tmp_path):
    changes = {"network.battery.floor": 200, "horizon": 1500}
    found = visits(tmp_path, {"x": [10], "drain": [1]}, "periodic-tsp", changes)
    assert found.arrived_s.tolist() == pytest.approx([10, 10 + 0.995 * 800 / 0.8])


def test_a_rest_that_traffic_cuts_into_goes_on_for_nine_tenths_of_the_safe_time(tmp_path):
    # The first stay is 2 % of the cycle, and leaves the node full. From 500 s on it drains 2 W, not 0.1 W.
    left = 10 + 0.02 * 0.995 * 1000 / (0.1 * 0.98)
    safe = (1000 - 0.1 * (500 - left)) / 2 - 10
    changes = {"network.traffic.steps": [{"at": 500, "factor": 20}]}
    found = visits(tmp_path, {"x": [10], "rate": [10]}, "periodic-tsp", changes)
    assert found.arrived_s.tolist() == pytest.approx([10, 500 + 0.9 * safe + 10])
