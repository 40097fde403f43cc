"""The route follower, by hand. Batteries hold 1000 J; the charger drives 1 m/s, at 1 J/m, and gives 5 W."""

import pytest

from tests.worlds import by_hand, play
from wrsn import Charge, Itinerary, Move, Refill, RunError, Until, Visit, Wait

NODES = {"x": [10, -20], "y": [0, 0], "energy": [100, 100], "drain": [0, 0]}
# A trip to node 0 leaves 200 J to give, which takes 40 s.
SMALL = {"chargers.capacity": 220}


class Following:
    def __init__(self, steps):
        self.itinerary = Itinerary(steps)

    def decide(self, view):
        return self.itinerary.next_action(view) or Wait()


def follow(folder, steps, changes=None, nodes=NODES, scheduler=Following):
    scenario = by_hand(folder, nodes, {"horizon": 1000, "run_until": "horizon", **(changes or {})})
    return play(scenario, lambda: scheduler(steps))


def stays(run):
    return [(round(visit.arrived_s, 6), round(visit.left_s, 6)) for visit in run.visits.itertuples()]


@pytest.mark.parametrize(
    "visit",
    [
        Visit(0, seconds=100),
        Visit(0, joules=500),
        Visit(0, level=600),
        Visit(0, joules=500, level=900),
        Visit(0, joules=800, level=600),
        Visit(place=(10, 0), seconds=100),
        Visit(0, until=Until(time=150)),
    ],
)
def test_a_stay_goes_on_after_each_refill(tmp_path, visit):
    run = follow(tmp_path, [visit], SMALL)
    assert stays(run) == [(10, 50), (70, 110), (130, 150)]
    assert run.nodes.final_j.tolist() == pytest.approx([600, 100])


def test_a_visit_with_no_limit_fills_the_node(tmp_path):
    assert follow(tmp_path, [Visit(0)], SMALL).nodes.final_j[0] == pytest.approx(1000)


@pytest.mark.parametrize("visit", [Visit(0, joules=200), Visit(0, level=300)])
def test_a_stay_that_ends_with_the_battery_is_not_driven_back_to(tmp_path, visit):
    run = follow(tmp_path, [visit, Visit(1, seconds=5)], SMALL)
    assert stays(run) == [(10, 50), (80, 85)]


def test_a_stay_that_begins_with_an_empty_charger_is_given_whole(tmp_path):
    run = follow(tmp_path, [Visit(0, seconds=40), Visit(0, seconds=10)], SMALL)
    assert stays(run) == [(10, 50), (70, 80)]


def test_joules_count_what_reaches_the_node(tmp_path):
    # From 15 m, 900 / (15 + 15)² is 1 W.
    friis = {"chargers.transfer": {"model": "friis", "alpha": 900, "beta": 15, "range": 20}}
    assert stays(follow(tmp_path, [Visit(0, place=(25, 0), joules=30)], friis)) == [(25, 55)]


def test_a_drive_goes_on_after_a_refill(tmp_path):
    # With 60 J left at node 0, the charger could not get to (0, 100) and home.
    run = follow(tmp_path, [Visit(0, seconds=30), Move((0, 100))], SMALL)
    assert run.legs[["to_x_m", "to_y_m", "end_s"]].to_numpy().tolist() == [
        [10, 0, 10],
        [0, 0, 50],
        [0, 100, 150],
    ]


def test_refills_and_waits_take_their_turn(tmp_path):
    # The refill of 70 J takes from 30 s to 100 s.
    steps = [Visit(0, seconds=10), Refill(), Visit(1, seconds=10), Wait(Until(time=200)), Visit(0, seconds=1)]
    run = follow(tmp_path, steps, {**SMALL, "chargers.refill": 1})
    assert stays(run) == [(10, 20), (120, 130), (230, 231)]


def test_a_wait_goes_on_after_a_drone_has_had_to_land(tmp_path):
    steps = [Move((10, 0)), Wait(Until(time=500)), Visit(1, seconds=1)]
    assert stays(follow(tmp_path, steps, {**SMALL, "chargers.hover": 1})) == [(520, 521)]


def test_a_node_that_dies_is_passed_over(tmp_path):
    # Node 0 dies at 4 s, when the charger is 24 m from node 1.
    nodes = {**NODES, "energy": [4, 100], "drain": [1, 0]}
    steps = [Visit(0), Visit(0), Visit(1, seconds=1)]
    assert stays(follow(tmp_path, steps, nodes=nodes)) == [(28, 29)]


def test_a_dead_node_is_revived_even_if_its_level_is_lower(tmp_path):
    nodes = {**NODES, "energy": [4, 100], "drain": [1, 0]}
    run = follow(tmp_path, [Visit(0, level=20)], {"network.battery.revive_at": 50}, nodes)
    assert stays(run) == [(10, 20)]


@pytest.mark.parametrize(
    ("clears", "expected"), [(False, [(10, 50), (70, 80), (110, 111)]), (True, [(10, 50), (80, 81)])]
)
def test_new_steps_follow_the_current_one_unless_that_is_cleared(tmp_path, clears, expected):
    class Replanning(Following):
        def decide(self, view):
            if view.ended_by == "low_battery":
                if clears:
                    self.itinerary.clear()
                self.itinerary.replace([Visit(1, seconds=1)])
            return super().decide(view)

    run = follow(tmp_path, [Visit(0, seconds=50), Visit(0)], SMALL, scheduler=Replanning)
    assert stays(run) == expected


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda: Visit(), "leads nowhere"),
        (lambda: Visit(0, seconds=-1), "of 0 or more"),
        (lambda: Visit(0, joules=float("nan")), "of 0 or more"),
        (lambda: Visit(place=(1, 1)), "no node to fill"),
        (lambda: Visit(place=(1, 1), joules=5), "no node to fill"),
        (lambda: Charge(0), "Give a Visit"),
        (lambda: Visit(2), "there is no node 2"),
        (lambda: Visit(0, place=(50, 0), joules=5), "out of range"),
        (lambda: Move((500, 0)), "a full charger cannot get to"),
    ],
)
def test_an_impossible_step_is_explained(tmp_path, step, message):
    with pytest.raises(RunError, match=message):
        follow(tmp_path, [step()], SMALL)
