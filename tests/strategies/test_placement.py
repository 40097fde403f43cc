import numpy as np
import pytest

from tests.worlds import Script, by_hand, play, small
from wrsn.errors import RunError
from wrsn.network import deploy
from wrsn.network.state import NetworkState
from wrsn.simulation import simulate
from wrsn.strategies import Charge, Move, Registry, Until, Wait, resolve
from wrsn.strategies.fcm import FeatureKeys, node_features
from wrsn.strategies.nodes import Nodes

ALL = ["position", "energy", "traffic"]
WIDE = {"chargers.transfer": {"model": "friis", "alpha": 500, "beta": 10, "range": 10}}


def features(tmp_path, nodes, **keys):
    return node_features(Nodes(NetworkState(deploy(by_hand(tmp_path, nodes), 0))), FeatureKeys(**keys))


def stops_seen(scenario, times, **keys):
    """The stops as a scheduler of one's own sees them at the given times."""
    seen = []

    class Watcher:
        def decide(self, view):
            seen.append(view.stops)
            return Wait(Until(time=times[len(seen)])) if len(seen) < len(times) else Wait()

    play(scenario, Watcher, **keys)
    return seen


def test_features_by_hand(tmp_path):
    # Variances are 49 and 1, so both axes are divided by 5. Traffic is constant.
    nodes = {"x": [0, 14], "y": [0, 2], "energy": [500, 1000], "rate": [0.1 + 0.2, 0.3]}
    found = features(tmp_path, nodes, features=ALL, weighting="urgency")
    assert found.points == pytest.approx(np.array([[-1.4, -0.2, -0.3, 0], [1.4, 0.2, 0.3, 0]]))
    assert found.weights == pytest.approx([1, 0.25])
    assert features(tmp_path, nodes, features=ALL, feature_weights={"energy": 2}).points[
        1, 2
    ] == pytest.approx(2)


def test_weights_stay_finite_at_the_floor_and_become_equal_with_no_drain(tmp_path):
    nodes = {"x": [0, 1], "y": [0, 0], "energy": [1e-20, 1000]}
    assert features(tmp_path, {**nodes, "drain": [1, 1]}, weighting="urgency").weights == pytest.approx(
        [1, 1e-6]
    )
    assert features(tmp_path, {**nodes, "drain": [0, 0]}, weighting="urgency").weights.tolist() == [1, 1]


@pytest.mark.parametrize(("weighting", "x"), [("none", 50), ("drain", 75), ("urgency", 90)])
@pytest.mark.parametrize("method", ["hard", "fuzzy", "equivalence"])
def test_weights_pull_the_stop(tmp_path, method, weighting, x):
    scenario = by_hand(tmp_path, {"x": [0, 100], "y": [0, 0], "drain": [1, 3]})
    (stops,) = stops_seen(scenario, [0], method=method, weighting=weighting, clusters=1)
    assert stops.positions == pytest.approx(np.array([[x, 0]]))


def test_stops_are_placed_again_by_the_clock_by_urgency_and_on_a_death(tmp_path):
    # Node 0 dies at 1000 s. A quarter of its time to live is 250 s at first, and 100 s at 600 s.
    scenario = by_hand(tmp_path, {"x": [0, 100], "y": [0, 0], "drain": [1, 0.1]}, {"run_until": "horizon"})
    seen = stops_seen(scenario, [0, 199, 600, 699, 999, 1000], method="hard", clusters=2, recluster_every=200)
    assert [(stops.placed, stops.expires) for stops in seen[:4]] == [
        (0, 200),
        (0, 200),
        (600, 700),
        (600, 700),
    ]
    assert (seen[-1].placed, seen[-1].positions.tolist()) == (1000, [[100, 0]])


@pytest.mark.parametrize("clusters", ["cover", "xie_beni", "partition_coefficient"])
@pytest.mark.parametrize("method", ["hard", "fuzzy"])
def test_three_groups_get_three_stops(tmp_path, method, clusters):
    corners = np.array([[0, 0], [100, 0], [0, 100]]).repeat(6, axis=0) + np.random.default_rng(0).normal(
        0, 1, (18, 2)
    )
    scenario = by_hand(tmp_path, {"x": corners[:, 0], "y": corners[:, 1]}, WIDE)
    (stops,) = stops_seen(scenario, [0], method=method, clusters=clusters)
    assert len(stops.positions) == 3 and stops.reachable.all()


@pytest.mark.parametrize(
    ("keys", "centers"),
    [
        ({"clusters": 3}, [1, 11, 100]),
        ({"clusters": 2}, [5, 100]),
        ({"cut": 0.5}, [5, 100]),
        ({"cut": 0}, [125 / 6]),
    ],
)
def test_equivalence_classes_become_stops(tmp_path, keys, centers):
    scenario = by_hand(tmp_path, {"x": [0, 1, 2, 10, 12, 100], "y": [0] * 6})
    (stops,) = stops_seen(scenario, [0], method="equivalence", **keys)
    assert sorted(stops.positions[:, 0]) == pytest.approx(centers)


def test_a_method_that_returns_the_wrong_shape_is_reported():
    registry = Registry(methods={"flat": lambda points, clusters, weights, rng: (points[0], weights)})
    with pytest.raises(RunError, match=r"strategy 'flat', seed 2, at 0 s: .*must be \(c, 4\) and \(12, c\)"):
        simulate(small(), resolve(small(), "flat", registry), 2)


def test_a_scheduler_with_no_method_has_no_stops():
    with pytest.raises(RunError, match="has no stops"):
        stops_seen(small(), [0])


def test_a_node_that_awaits_revival_does_not_hurry_reclustering(tmp_path):
    changes = {"run_until": "horizon", "network.battery.revive_at": "50 %"}
    scenario = by_hand(tmp_path, {"x": [0, 100], "y": [0, 0], "drain": [10, 0.1]}, changes)
    assert stops_seen(scenario, [0, 200], method="hard", clusters=1)[1].expires == pytest.approx(
        200 + 9800 / 4
    )


@pytest.mark.parametrize(("meters", "placed"), [(0.5, 0), (0.6, 300)])
def test_expired_stops_stay_while_the_most_urgent_node_is_well_served(tmp_path, meters, placed):
    # The stop gives 500 / 10.5² = 90.7 % of the peak power, or 500 / 10.6² = 89 %. It expires at 250 s.
    scenario = by_hand(tmp_path, {"x": [-meters, meters], "y": [0, 0], "drain": [1, 1]}, WIDE)
    assert stops_seen(scenario, [0, 300], method="hard", clusters=1)[1].placed == placed


@pytest.mark.parametrize(
    ("stop", "places"), [("center", [3, 102]), ("nearest_node", [2, 100]), ("neediest", [7, 104])]
)
def test_where_a_cluster_is_served_from(tmp_path, stop, places):
    # Node 2 has the least time to live in the west, though node 0 has less energy and node 1 more drain.
    nodes = {
        "x": [0, 2, 7, 100, 104],
        "y": [0] * 5,
        "energy": [100, 1000, 200, 900, 800],
        "drain": [1, 5, 4, 0, 0],
    }
    (stops,) = stops_seen(by_hand(tmp_path, nodes), [0], method="hard", clusters=2, restarts=5, stop=stop)
    assert sorted(stops.positions[:, 0]) == pytest.approx(places)


def test_a_method_cannot_change_the_scenario_or_the_next_run():
    seen = []

    def forgetful(points, clusters, weights, rng, memory):
        memory.append(1)
        seen.append(len(memory))
        return points[:1], np.ones((len(points), 1))

    scenario = small({"strategies": {"forgetful": {"parameters": {"memory": []}}}, "horizon": 1})
    strategy = resolve(scenario, "forgetful", Registry(methods={"forgetful": forgetful}))
    for _ in range(2):
        simulate(scenario, strategy, 0)
    assert seen == [1, 1]
    assert scenario.strategies["forgetful"]["parameters"] == {"memory": []}


def test_a_stop_that_moves_by_a_rounding_error_is_the_same_visit(tmp_path):
    script = Script([Charge(until=Until(time=1e4)), Move((1e-13, 0)), Charge(until=Until(time=2e4))])
    scenario = by_hand(tmp_path, {"x": [0], "y": [0], "drain": [0]}, {"horizon": 3e4})
    assert play(scenario, script).visits[["arrived_s", "left_s"]].to_numpy().tolist() == [[0, 2e4]]


def test_stops_that_are_never_renewed_keep_their_places_and_numbers(tmp_path):
    # Node 0 dies at 100 s, which would otherwise take its stop away.
    nodes = {"x": [0, 50, 100], "y": [0, 0, 0], "drain": [10, 0.001, 0.002]}
    scenario = by_hand(tmp_path, nodes, {**WIDE, "run_until": "horizon", "horizon": "3 d"})
    keys = {"method": "hard", "clusters": 3, "weighting": "urgency", "recluster_every": "never"}
    first, *later = stops_seen(scenario, [0, 50, 150, 200_000], **keys)
    assert np.sort(first.positions[:, 0]) == pytest.approx([0, 50, 100])
    assert all((stops.positions == first.positions).all() and stops.placed == 0 for stops in later)
    assert [stops.reachable.tolist() for stops in later] == [[1, 1, 1], [0, 1, 1], [0, 1, 1]]


def stop_of_method(tmp_path, method, **keys):
    nodes = {"x": [30, 50], "y": [0, 0], "drain": [1, 1]}
    strategies = {"watched": {"method": "mine", "scheduler": "script", "clusters": 1, **keys}}
    scenario = by_hand(tmp_path, nodes, {**WIDE, "network.sink": [4, 3], "strategies": strategies})
    strategy = resolve(scenario, "watched", Registry({"script": Script([])}, {"mine": method}))
    stops = simulate(scenario, strategy, 0).arrays["stops"]
    return stops["x_m"][0], stops["y_m"][0]


def test_a_method_can_ask_for_meters_the_range_and_the_sinks(tmp_path):
    def beyond(points, clusters, weights, rng, positions, charging_range, *, sinks, **others):
        return [(positions[1, 0] + charging_range, sinks[0, 1])], np.ones((2, 1))

    assert stop_of_method(tmp_path, beyond, features=ALL) == (60, 3)


def test_a_methods_own_parameter_or_default_of_such_a_name_stays_its_own(tmp_path):
    def older(points, clusters, weights, rng, sinks, charging_range=2):
        assert (sinks, charging_range) == ("mine", 2)
        return points[:1], np.ones((2, 1))

    assert stop_of_method(tmp_path, older, parameters={"sinks": "mine"}) == pytest.approx((30, 0))
