"""Cases worked by hand. Batteries hold 1000 J and ask at 400 J; the charger drives 1 m/s and gives 5 W."""

import pytest

from tests.worlds import by_hand, play

FRIIS = {"model": "friis", "alpha": 500, "beta": 10, "range": 10}  # 5 W at 0 m, 1.25 W at 10 m


def order(run):
    return run.visits.node.tolist()


@pytest.mark.parametrize(("rule", "first"), [("fcfs", 0), ("njnp", 1), ("inma", 2), ("edf", 3), ("mts", 4)])
def test_five_rules_pick_five_different_nodes(tmp_path, rule, first):
    # All five ask at 0 s, in the order of their rows.
    # node            0     1     2     3     4
    # distance      100    10    40   300    20
    # time to live 4000  9000  8000   430  2000
    # ranks         4,3   1,5   3,4   5,1   2,2    so MTS takes node 4
    # Node 3 is reached in time after node 2 (40 + 122 + 260 = 422 s), but not after node 1
    # (10 + 129 + 310 s), 0 or 4. Serving 3 itself loses no one either, but takes longer.
    nodes = {
        "x": [0, -10, 40, 300, 0],
        "y": [100, 0, 0, 0, -20],
        "energy": [400, 360, 400, 43, 200],
        "drain": [0.1, 0.04, 0.05, 0.1, 0.1],
    }
    assert order(play(by_hand(tmp_path, nodes), rule))[0] == first


def test_fcfs_goes_by_the_time_of_asking_not_the_row(tmp_path):
    # While node 0 is served, node 2 asks at 50 s and the nearer, hungrier node 1 at 100 s.
    nodes = {"x": [10, 11, 90], "y": [0] * 3, "energy": [400, 450, 405], "drain": [0, 0.5, 0.1]}
    assert order(play(by_hand(tmp_path, nodes), "fcfs"))[:3] == [0, 2, 1]


def test_njnp_turns_on_the_way_but_finishes_a_charge(tmp_path):
    # At 50 s node 1 asks, 30 m off the road. Node 2 asks at 100 s, a meter from the charge in progress.
    nodes = {"x": [200, 50, 51], "y": [0, 30, 30], "energy": [400, 405, 410], "drain": [0.1] * 3}
    scenario = by_hand(tmp_path, nodes, {"horizon": 1000})
    run = play(scenario, "njnp")
    assert order(run) == [1, 2, 0]
    assert run.visits.iloc[0][["arrived_s", "left_s"]].tolist() == pytest.approx([80, 80 + 603 / 4.9])
    assert order(play(scenario, "edf")) == [0, 1, 2]


def test_partial_charging_and_thresholds(tmp_path):
    # It asks at 300 s, is charged from 700 J to 800 J in 25 s, and asks again 100 s later.
    scenario = by_hand(tmp_path, {"x": [0], "y": [0], "drain": [1]}, {"horizon": 500})
    visits = play(scenario, "edf", threshold="70 %", charge_to="80 %").visits
    assert [*visits.arrived_s, *visits.left_s] == pytest.approx([300, 425, 325, 450])


def test_a_neighbor_charged_over_the_threshold_needs_no_visit(tmp_path):
    nodes = {"x": [0, 10], "y": [0, 0], "energy": [300, 390], "drain": [0, 0]}
    run = play(by_hand(tmp_path, nodes, {"chargers.transfer": FRIIS}), "fcfs")
    assert order(run) == [0]
    assert run.nodes.final_j.tolist() == pytest.approx([1000, 390 + 140 * 1.25])
    assert run.summary["requests_served"] == 2


def test_periodic_tour(tmp_path):
    # Node 0 takes a fifth of the time, so the cycle is 0.995 * 1000 / (1 * 0.8) = 1243.75 s.
    nodes = {"x": [10, 0, 10], "y": [10, 10, 0], "drain": [1, 0.5, 0.25]}
    run = play(by_hand(tmp_path, nodes, {"horizon": 8 * 1243.75}), "periodic-tsp")
    assert order(run) in ([1, 0, 2] * 8, [2, 0, 1] * 8)
    stays = (run.visits.left_s - run.visits.arrived_s).groupby(run.visits.node).mean()
    assert stays.tolist() == pytest.approx([248.75, 124.375, 62.1875])
    assert run.summary["rest_share"] == pytest.approx(1 - 0.35 - 40 / 1243.75)
    assert run.summary["censored"]


@pytest.mark.parametrize("changes", [{}, {"chargers.capacity": 700}])
def test_the_periodic_tour_keeps_half_empty_nodes_alive_even_with_refills(tmp_path, changes):
    nodes = {"x": [10, 0, 10], "y": [10, 10, 0], "drain": [1, 0.5, 0.25], "energy": [150, 60, 60]}
    assert play(by_hand(tmp_path, nodes, changes), "periodic-tsp").summary["censored"]


def test_urgent_stays_until_another_node_is_more_urgent(tmp_path):
    # No node has to ask. Node 1 has 200 s left, and node 0 has 290 s.
    nodes = {"x": [5, 0], "y": [0, 0], "energy": [580, 600], "drain": [2, 3]}
    # The charger thinks again after a quarter of the least time to live. At 50 s node 1 has 233 s left
    # and node 0 has 240 s, so it stays for another 58 s, and by then node 0 is the more urgent.
    visit = play(by_hand(tmp_path, nodes), "every-node").visits.iloc[0]
    assert (visit.node, visit.arrived_s) == (1, 0)
    assert visit.left_s == pytest.approx(50 + (600 + 2 * 50) / 3 / 4)


def test_members_take_along_those_that_are_low_or_would_ask_before_the_next_trip(tmp_path):
    # Node 1 asks, and will again 60,000 s after its charge. Node 0 is low, node 2 would ask in 50,000 s and
    # node 3 only in 500,000 s. Node 4 is low, but in the other cluster.
    nodes = {
        "x": [100, 110, 120, 130, -100, -110],
        "y": [0] * 6,
        "energy": [480, 400, 800, 900, 480, 900],
        "drain": [0.001, 0.01, 0.008, 0.001, 0.001, 0.001],
    }
    assert sorted(order(play(by_hand(tmp_path, nodes), "kmeans", service="members", clusters=2))) == [0, 1, 2]


@pytest.mark.parametrize("strategy", ["every-node", "lp"])
def test_chargers_gather_at_a_node_that_one_cannot_keep_alive(tmp_path, strategy):
    nodes = {"x": [10, -10], "y": [0, 0], "drain": [8, 0.1]}
    assert play(by_hand(tmp_path, nodes, {"chargers.count": 3, "horizon": 1000}), strategy).summary[
        "censored"
    ]


@pytest.mark.parametrize(("method", "trips_with_it"), [("fcm-position", 2), ("kmeans", 1)])
def test_a_boundary_node_joins_either_trip_only_under_fcm(tmp_path, method, trips_with_it):
    joined = 0
    for caller in (0, 3):
        energy = [400 if node == caller else 900 for node in range(6)] + [450]
        nodes = {
            "x": [-99, -100, -101, 99, 100, 101, 2],
            "y": [0] * 7,
            "energy": energy,
            "drain": [0.001] * 7,
        }
        joined += 6 in order(
            play(by_hand(tmp_path, nodes), method, service="members", clusters=2, restarts=5)
        )
    assert joined == trips_with_it


def test_a_trip_gives_way_to_a_node_that_would_die(tmp_path):
    # Node 3 asks at 10 s with 400 s to live. The trip through 0, 1 and 2 would take until 470 s.
    nodes = {"x": [50, 51, 52, -50], "y": [0] * 4, "energy": [300, 300, 300, 410], "drain": [0.001] * 3 + [1]}
    run = play(by_hand(tmp_path, nodes, {"horizon": 1000}), "kmeans", service="members", clusters=2)
    assert order(run)[:2] == [0, 3]
    assert run.summary["censored"]


@pytest.mark.parametrize("strategy", ["edf", "njnp", "every-node"])
def test_pooled_chargers_do_not_chase_the_same_node(tmp_path, strategy):
    nodes = {"x": [100, -100], "y": [0, 0], "energy": [300, 400], "drain": [0.1, 0.1]}
    run = play(by_hand(tmp_path, nodes, {"chargers.count": 3, "horizon": 150}), strategy)
    assert run.visits[["charger", "node"]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert run.summary["travel_m"] == 200


@pytest.mark.parametrize(("method", "chargers_used"), [("hard", 1), ("fuzzy", 2)])
def test_only_fuzzy_territories_let_a_free_charger_help(tmp_path, method, chargers_used):
    # Two nodes ask, both just on the east side of the border.
    nodes = {
        "x": [-100] * 5 + [100] * 5 + [5, 6],
        "y": [0] * 12,
        "energy": [900] * 10 + [300] * 2,
        "drain": [0.001] * 12,
    }
    run = play(
        by_hand(tmp_path, nodes, {"chargers.count": 2}), "edf", fleet="territory", method=method, restarts=5
    )
    assert sorted(order(run)) == [10, 11]
    assert run.visits.charger.nunique() == chargers_used


@pytest.mark.parametrize("strategy", ["edf", "every-node", "periodic-tsp", "lp"])
def test_a_node_too_far_for_a_round_trip_is_left_alone(tmp_path, strategy):
    nodes = {"x": [10, 600], "y": [0, 0], "drain": [0.5, 0.5]}
    run = play(by_hand(tmp_path, nodes, {"chargers.capacity": 1000, "run_until": "horizon"}), strategy)
    assert run.nodes.died_s.fillna(-1).tolist() == pytest.approx([-1, 2000])


@pytest.mark.parametrize(
    ("strategy", "keys"),
    [
        ("every-node", {}),
        ("periodic-tsp", {}),
        ("edf", {"charge_to": "50 %"}),
        ("kmeans", {"service": "members", "charge_to": "50 %"}),
    ],
)
def test_a_dead_node_is_charged_until_it_revives(tmp_path, strategy, keys):
    # It dies at 10 s, is reached at 40 s, and takes 190 s to get to 950 J.
    nodes = {"x": [40], "y": [0], "energy": [1], "drain": [0.1]}
    changes = {"network.battery.revive_at": "95 %", "run_until": "horizon", "horizon": 1000}
    summary = play(by_hand(tmp_path, nodes, changes), strategy, **keys).summary
    assert summary["dead_nodes"] == 0
    assert summary["downtime_s"] == pytest.approx(220, abs=0 if strategy != "periodic-tsp" else 90)


def test_the_periodic_tour_allows_for_a_shared_power_limit(tmp_path):
    # Four nodes in one place share 5 W, so each gets a quarter of what it would alone.
    nodes = {"x": [10] * 4, "y": [0] * 4, "drain": [0.5] * 4}
    run = play(by_hand(tmp_path, nodes, {"chargers.transfer": FRIIS, "chargers.power": 5}), "periodic-tsp")
    assert run.summary["censored"]
    assert run.summary["rest_share"] == pytest.approx(0.6, abs=0.1)


def test_the_periodic_tour_rests_through_small_changes_of_traffic_but_not_large_ones(tmp_path):
    def starts(factor):
        steps = {"network.traffic.steps": [{"at": 500, "factor": factor}], "horizon": 2000}
        run = play(by_hand(tmp_path, {"x": [10], "y": [0], "rate": [10]}, steps), "periodic-tsp")
        assert run.summary["censored"]
        return run.visits.arrived_s.tolist()

    assert starts(1.01) == [10]
    assert len(starts(20)) > 1


@pytest.mark.parametrize(("refill", "trips"), [("instant", 0), (1, 1)])
def test_an_idle_charger_uses_the_time_for_a_slow_refill(tmp_path, refill, trips):
    nodes = {"x": [10], "y": [0], "energy": [400], "drain": [0]}
    scenario = by_hand(tmp_path, nodes, {"chargers.capacity": 1000, "chargers.refill": refill})
    assert play(scenario, "edf").summary["depot_trips"] == trips


@pytest.mark.parametrize("strategy", ["fcfs", "edf", "njnp", "inma", "mts", "kmeans-members"])
def test_a_revived_node_is_charged_to_its_target(tmp_path, strategy):
    # Both are dead from 10 s. The first to be reached revives at 10 J after 2 s, and nets 4.9 W from there.
    nodes = {"x": [40, 50], "y": [0, 0], "energy": [1, 1], "drain": [0.1, 0.1]}
    changes = {"network.battery.revive_at": 10, "run_until": "horizon", "horizon": 600}
    visits = play(by_hand(tmp_path, nodes, changes), strategy).visits
    assert (visits.left_s - visits.arrived_s).tolist() == pytest.approx([2 + 990 / 4.9] * 2)


def test_urgent_gives_a_revived_node_its_stay(tmp_path):
    # Both are dead from 0.1 s. The shortest stay is a typical drive of 20 s, after the 2 s to revive.
    nodes = {"x": [10, 50], "y": [0, 0], "energy": [0.1, 0.1], "drain": [1, 1]}
    changes = {"network.battery.revive_at": 10, "run_until": "horizon", "horizon": 33}
    visit = play(by_hand(tmp_path, nodes, changes), "every-node").visits.iloc[0]
    assert (visit.node, visit.arrived_s) == (0, 10)
    assert visit.left_s >= 10 + 2 + 20


def test_a_refill_drops_no_member_from_the_trip(tmp_path):
    # After nodes 0 and 1 the charger has some 16 J to spare, and refills.
    nodes = {"x": [10, 11, 12, 13], "y": [0] * 4, "energy": [400, 450, 450, 450], "drain": [0.001] * 4}
    run = play(by_hand(tmp_path, nodes, {"chargers.capacity": 1190}), "kmeans-members", clusters=1)
    assert sorted(order(run)) == [0, 1, 2, 3]


def test_a_member_whose_charge_a_refill_cut_short_gets_the_rest(tmp_path):
    # Of 800 J, node 1 gets 800 - 600 - 22 = 178 J before the charger must go home.
    nodes = {"x": [10, 11], "y": [0, 0], "energy": [400, 450], "drain": [1e-9, 1e-9]}
    run = play(by_hand(tmp_path, nodes, {"chargers.capacity": 800}), "kmeans-members", clusters=1)
    assert run.nodes.final_j.tolist() == pytest.approx([1000, 1000])


def test_a_member_that_outruns_the_charger_does_not_hold_the_trip(tmp_path):
    nodes = {"x": [1, 2], "y": [0, 0], "energy": [100, 450], "drain": [9, 0.001]}
    changes = {"network.battery.revive_at": "10 %", "run_until": "horizon", "horizon": 1000}
    run = play(by_hand(tmp_path, nodes, changes), "kmeans-members", clusters=1)
    assert run.nodes.final_j[1] > 990


@pytest.mark.parametrize(("far_lives", "first"), [(849, 1), (851, 0)])
def test_urgent_counts_a_second_of_driving_as_five(tmp_path, far_lives, first):
    # Node 0 counts as 1000 + 5 * 10 s, and node 1 as its time to live + 5 * 40 s.
    nodes = {"x": [10, -40], "y": [0, 0], "energy": [500, far_lives / 2], "drain": [0.5, 0.5]}
    assert order(play(by_hand(tmp_path, nodes, {"horizon": 100}), "every-node"))[0] == first


def test_urgent_leaves_after_half_of_the_next_time_to_live(tmp_path):
    # The stops last until 250 s. From 1 s on, node 1 has 199.92 J and drains 0.8 W.
    nodes = {"x": [0, 1], "y": [0, 0], "energy": [100, 200], "rate": [10, 8]}
    changes = {"network.traffic.steps": [{"at": 1, "factor": 10}], "horizon": 300}
    assert play(by_hand(tmp_path, nodes, changes), "every-node").visits.left_s[0] == pytest.approx(
        1 + 249.9 / 2
    )


def test_mts_prefers_a_first_place_to_two_second_places(tmp_path):
    # The ranks are (2, 2), (1, 3) and (3, 1). All sum to 4, and log 4 is less than log 5.
    nodes = {"x": [20, 10, 30], "y": [0] * 3, "energy": [300, 400, 200], "drain": [0.01] * 3}
    assert order(play(by_hand(tmp_path, nodes, {"horizon": 100}), "mts"))[0] == 1


@pytest.mark.parametrize("capacity", ["unlimited", 700])
def test_the_lp_parks_between_two_nodes_where_that_serves_both_best(tmp_path, capacity):
    # Midway each gets 5 (1 - 0.0377 * 1.5 - 0.0958 * 1.5²) = 3.6395 W, and so lives 1000 / 0.3605 s.
    # From the nodes themselves, which are out of each other's range, they would live 1000 / 1.5 s.
    nodes = {"x": [-1.5, 1.5], "y": [0, 0], "drain": [4, 4]}
    changes = {"chargers.transfer": "resonant", "chargers.speed": 100, "chargers.capacity": capacity}
    lifetime = play(by_hand(tmp_path, nodes, changes), "lp").summary["lifetime_s"]
    assert 0.9 * 2774 < lifetime < 2774


@pytest.mark.parametrize("drains", [[2e-8, 1e-8], [1, 1e-9]])
def test_the_periodic_tour_feeds_drains_below_the_solvers_tolerance(tmp_path, drains):
    # Node 1 would die a tenth of the way to the horizon.
    horizon = 10_000 / drains[0]
    nodes = {"x": [10, -10], "y": [0, 0], "drain": drains, "energy": [1000, drains[1] * horizon / 10]}
    run = play(
        by_hand(tmp_path, nodes, {"chargers.transfer": "resonant", "horizon": horizon}), "periodic-tsp"
    )
    assert run.summary["censored"]
