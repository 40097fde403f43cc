"""Every strategy is judged on the same sources, from time 0."""

from tests.worlds import FRIIS, by_hand, play

# Node 1 reaches the sink by way of node 0. The center of the two is 10 m from each.
CHAIN = {"x": [20, 40], "y": [0, 0], "rate": [10, 10]}
COVERAGE = {"lifetime": "coverage_lost", "chargers.transfer": FRIIS}


def test_a_stop_that_no_node_can_send_to_loses_coverage_at_once(tmp_path):
    # The one stop is at the origin, 25 m from the nearest nodes.
    opposite = {"x": [-25, 25, -40, 40], "y": [0] * 4, "rate": [10] * 4}
    at_the_ends = {"network.sink": [[-45, 0], [45, 0]], "network.radio.range": 19}
    scenario = by_hand(tmp_path, opposite, COVERAGE | at_the_ends)
    buffered = play(scenario, "kmeans", clusters=1, collect="buffered").summary
    assert (buffered["coverage_lost_s"], buffered["lifetime_s"], buffered["censored"]) == (0, 0, False)
    # An outer node sends 20 bit/s at 0.01 J/bit and receives 10 bit/s at 0.02 J/bit.
    assert play(scenario).summary["coverage_lost_s"] == 1000 / 0.4


def test_a_tour_that_can_reach_no_stop_covers_nothing(tmp_path):
    scenario = by_hand(tmp_path, CHAIN, COVERAGE | {"chargers.capacity": 50, "run_until": "horizon"})
    summary = play(scenario, "kmeans", clusters=1, collect="buffered").summary
    assert (summary["coverage_lost_s"], summary["covered_share"], summary["delivered_share"]) == (0, 0, 0)


def test_a_source_that_the_network_cuts_off_counts_for_no_strategy(tmp_path):
    # The far node would die first, after 1000 J / 1 W, where its strategy lets it send.
    nodes = {"x": [10, 500], "y": [0, 0], "rate": [20, 100]}
    cut_off = {"network.radio.range": 25, "network.allow_disconnected": True}
    scenario = by_hand(tmp_path, nodes, COVERAGE | cut_off)
    for routing in ("min_hop", "direct"):
        assert play(scenario, routing=routing).summary["coverage_lost_s"] == 1000 / 0.2


def test_a_network_that_reaches_no_sink_has_no_coverage(tmp_path):
    cut_off = {"network.radio.range": 5, "network.allow_disconnected": True}
    assert play(by_hand(tmp_path, CHAIN, COVERAGE | cut_off)).summary["coverage_lost_s"] == 0
