"""Obstacles. Batteries hold 1000 J, and the charger drives 1 m/s for 1 J/m."""

import itertools

import networkx as nx
import numpy as np
import pytest

import wrsn
from tests.worlds import FRIIS, WALLS, Script, by_hand, play, small, traced
from wrsn import Charge, InputError, Move, RunError, Until
from wrsn.cli import main
from wrsn.models.obstacles import around

# From the depot to node 0 the way is 50 m to (30, 40), 40 m along the edge, and 50 m down: 140 m.
BLOCK = {"network.obstacles": [[[30, 40], [70, 40], [70, -50], [30, -50]]]}
ONE = {"x": [100], "y": [0], "drain": [1]}


def are_inside(points, polygon):
    """By counting the sides that a ray crosses. A point within 1 mm of a side is outside."""
    x, y = np.asarray(points).T
    inside, near = np.zeros(len(x), bool), np.zeros(len(x), bool)
    for (ax, ay), (bx, by) in itertools.pairwise([*polygon, polygon[0]]):
        inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / ((by - ay) or 1))
        along = (((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2)).clip(0, 1)
        near |= np.hypot(x - ax - along * (bx - ax), y - ay - along * (by - ay)) < 1e-3
    return inside & ~near


def is_free(start, end, polygons, points=3000):
    return not any(are_inside(np.linspace(start, end, points), polygon).any() for polygon in polygons)


def assert_no_leg_crosses(run, polygons):
    for leg in run.legs.itertuples():
        assert is_free((leg.from_x_m, leg.from_y_m), (leg.to_x_m, leg.to_y_m), polygons, 200)


def test_a_drive_goes_around(tmp_path):
    run = traced(by_hand(tmp_path, ONE, BLOCK), Script([Move((100, 0)), Charge(0)]))
    assert run.legs[["end_s", "to_x_m", "to_y_m"]].to_numpy().tolist() == [
        [50, 30, 40],
        [90, 70, 40],
        [140, 100, 0],
    ]
    assert run.summary["travel_j"] == 140 and run.visits.left_s[0] == 175
    times, charger = run._history.tracks["chargers"].row(0)
    assert times[:4].tolist() == [0, 50, 90, 140] and charger["x"][:4].tolist() == [0, 30, 70, 100]


def test_a_drone_flies_over(tmp_path):
    run = play(by_hand(tmp_path, ONE, BLOCK | {"chargers.hover": 1e-9}), Script([Move((100, 0))]))
    assert run.summary["travel_m"] == 100


def test_the_reserve_is_for_the_way_around(tmp_path):
    # Of 300 J, 20 J are left to charge with: 4 s.
    run = play(
        by_hand(tmp_path, ONE, BLOCK | {"chargers.capacity": 300}), Script([Move((100, 0)), Charge(0)])
    )
    assert run.visits.left_s[0] == pytest.approx(144)


def test_a_drive_that_is_cut_short_ends_on_the_way(tmp_path):
    script = Script([Move((100, 0), until=Until(time=70))])
    assert play(by_hand(tmp_path, ONE, BLOCK), script).summary["travel_m"] == pytest.approx(70)
    assert script.asked[1][1] == pytest.approx((50, 40))


def test_lengths_agree_with_a_search_among_the_corners():
    rng = np.random.default_rng(0)
    travel = around(tuple(tuple(map(tuple, polygon)) for polygon in WALLS))
    places = travel.outside(rng.uniform(0, 60, (12, 2)))
    points = [*map(tuple, places.tolist()), *(tuple(corner) for polygon in WALLS for corner in polygon)]
    graph = nx.Graph()
    for a, b in itertools.combinations(points, 2):
        if is_free(a, b, WALLS):
            graph.add_edge(a, b, weight=np.hypot(a[0] - b[0], a[1] - b[1]))
    expected = [[nx.dijkstra_path_length(graph, a, b) for b in points[:12]] for a in points[:12]]
    table = travel.table(places, places)
    assert table == pytest.approx(np.array(expected)) and (table == table.T).all()
    assert travel.legs(places) == pytest.approx(np.diagonal(expected, 1))
    assert travel.nearest(places, 3)[0] == pytest.approx(np.sort(expected)[:, :3])


def test_a_stop_inside_moves_to_the_edge(tmp_path):
    # The center of the two nodes is at (55, 0).
    nodes = {"x": [20, 90], "y": [0, 0], "drain": [1, 1]}
    run = play(by_hand(tmp_path, nodes, BLOCK | {"chargers.transfer": FRIIS}), "kmeans", clusters=1)
    assert run.visits[["x_m", "y_m"]].to_numpy()[0].tolist() == [70, 0]


@pytest.mark.parametrize("layout", ["uniform", "clustered", "grid", "ring", "corridor"])
def test_generated_nodes_avoid_them(layout):
    nodes = play(small({"network.obstacles": WALLS, "network.nodes": {"layout": layout, "count": 80}})).nodes
    assert not any(are_inside(nodes[["x_m", "y_m"]], polygon).any() for polygon in WALLS)


FENCE = [[[x - 1, y - 1], [u + 1, y - 1], [u + 1, v + 1], [x - 1, v + 1]] for x, y, u, v in
         [(90, -9, 110, -9), (90, 9, 110, 9), (90, -9, 90, 9), (110, -9, 110, 9)]]  # fmt: skip


@pytest.mark.parametrize(
    ("obstacles", "words"),
    [
        (FENCE, "cover or enclose node 0"),
        ([[[-1, -1], [1, -1], [0, 1]]], r"the sink at \(0, 0\) m and the depot"),
        ([[[0, 5], [9, 9], [9, 5], [0, 9]]], "obstacle 1 is no polygon: its sides cross"),
        ([[[0, 5], [9, 9]]], "fewer than three corners"),
        ([[0, 5], [9, 9], [9, 5]], "these are not polygons"),
    ],
)
def test_what_is_refused_before_any_run(tmp_path, obstacles, words):
    with pytest.raises(InputError, match=words):
        wrsn.run(
            by_hand(tmp_path, ONE, {"network.obstacles": obstacles, "strategies": ["edf"]}), tmp_path / "out"
        )


def test_a_move_into_one_fails(tmp_path):
    with pytest.raises(RunError, match="inside an obstacle"):
        play(by_hand(tmp_path, ONE, BLOCK), Script([Move((50, 0))]))


def test_a_transfer_model_can_ask_for_both_positions(tmp_path):
    def weakened(distance, charger_at, node_at, loss):
        return np.where((charger_at[:, 0] > 5) != (node_at[:, 0] > 5), 4 * loss, 4.0)

    transfer = {"model": "wall", "range": 20, "parameters": {"loss": 0.25}}
    nodes = {"x": [-10, 10], "y": [0, 0], "drain": [0, 0], "energy": [100, 100]}
    scenario, gains = by_hand(tmp_path, nodes, {"chargers.transfer": transfer, "horizon": 50}), []

    class Parked:
        def decide(self, view):
            gains.append(view.gains(np.array([[0, 0], [9, 0]])).toarray().tolist())
            return Charge()

    assert wrsn.simulate(scenario, Parked, transfers={"wall": weakened}).nodes.final_j.tolist() == [300, 150]
    assert gains[0] == [[4, 1], [1, 4]]


def test_the_report_and_the_check_know_them_and_the_bound_holds(tmp_path, capsys):
    nodes = {"x": [100, 0], "y": [0, 0], "drain": [3, 3]}
    changes = BLOCK | {"bound": True, "strategies": ["edf", "periodic-tsp", "planner"], "baseline": "edf"}
    results = wrsn.run(by_hand(tmp_path, nodes, changes), tmp_path / "out", jobs=1)
    assert (results.runs.first_death_s <= results.runs.bound_s).all()
    assert "The field has 1 obstacle, which" in (tmp_path / "out/tables/methods.md").read_text("utf-8")
    assert len(wrsn.report.maps(results, strategies=["edf"]).data.query("feature == 'obstacle'")) == 4
    with pytest.raises(SystemExit):
        main(["check", str(tmp_path / "out/resolved.yaml")])
    assert "a drive between two nodes 40 % longer" in capsys.readouterr().out


def test_no_way_leads_between_obstacles_that_meet_in_a_corner():
    ways = around((((0, 0), (10, 0), (10, 10), (0, 10)), ((10, 10), (20, 10), (20, 20), (10, 20))))
    # From the middle of one free square around three sides' ends to the middle of the other.
    assert ways.length((5, 15), (15, 5)) == pytest.approx(2 * 50**0.5 + 20)


def test_ground_that_touching_corners_enclose_is_inside():
    cells = [(10, 0), (0, 10), (20, 10), (10, 20)]
    ways = around(tuple(((x, y), (x + 10, y), (x + 10, y + 10), (x, y + 10)) for x, y in cells))
    assert ways.is_inside(np.array([[15.0, 15], [5, 5]])).tolist() == [True, False]


def test_a_wall_at_the_origin_does_not_lower_the_peak_and_no_place_raises_it(tmp_path):
    def weak_near_origin(distance, node_at):
        return np.where(np.hypot(*node_at.T) < 5, 1.0, 4.0)

    def strong_near_origin(distance, node_at):
        return 5 - weak_near_origin(distance, node_at)

    class Parked:
        def decide(self, view):
            peaks.append(view.peak_power)
            return Charge()

    nodes, peaks = {"x": [1], "y": [0], "drain": [0], "energy": [100]}, []
    scenario = by_hand(tmp_path, nodes, {"chargers.transfer": {"model": "wall", "range": 20}, "horizon": 50})
    assert wrsn.simulate(scenario, Parked, transfers={"wall": weak_near_origin}).nodes.final_j[0] == 150
    assert peaks[0] == 4
    with pytest.raises(RunError, match="only weaken"):
        wrsn.simulate(scenario, Parked, transfers={"wall": strong_near_origin})
