"""`view.evaluate`, by hand and against the engine."""

import numpy as np
import pytest

from tests.worlds import CONTACT, FRIIS, RESONANT, WALLS, by_hand, play, small
from wrsn import Charge, Itinerary, RunError, Visit, Wait


def evaluated(scenario, *arguments):
    found = []

    class Asking:
        def decide(self, view):
            found.append(view.evaluate(*arguments))
            return Wait()

    play(scenario, Asking)
    return found[0]


def test_by_hand(tmp_path):
    # Plan 0: at node 0 from 100 s to 110 s, where it gains 40 J. Node 1 dies at 200 s, 90 m into the next
    # drive. Plan 1: at node 1 from 50 s, with 750 J left, and 5 W only make up for its drain.
    scenario = by_hand(tmp_path, {"x": [100, -50], "y": [0, 0], "drain": [1, 5]})
    then = evaluated(scenario, [[0, 1], [1, -1]], [[10, 10], [30, 0]])
    assert then.arrival_s == pytest.approx(np.array([[100, np.nan], [50, np.nan]]), nan_ok=True)
    assert then.energy == pytest.approx(np.array([[850, 0], [920, 750]]))
    assert (then.end_s.tolist(), then.dead.tolist(), then.travel_m.tolist()) == ([200, 80], [1, 0], [190, 50])


@pytest.mark.parametrize(
    ("refill", "end", "meters"), [("instant", 315, 300), ("20 s", 335, 300), (25, 325, 300)]
)
def test_a_stay_goes_on_after_a_refill(tmp_path, refill, end, meters):
    # 250 J leave 50 J, or 10 s, at 100 m from the depot.
    changes = {"chargers.capacity": 250, "chargers.refill": refill}
    then = evaluated(by_hand(tmp_path, {"x": [100], "y": [0], "drain": [1]}, changes), [[0]], 15)
    assert (then.end_s[0], then.travel_m[0], then.energy[0, 0]) == pytest.approx((end, meters, 1075 - end))


CHARGERS = [
    {"transfer": CONTACT},
    {"transfer": CONTACT, "capacity": "unlimited"},
    {"transfer": CONTACT, "power": 7, "hover": 1, "refill": "40 s"},
    {"transfer": CONTACT, "refill": "never"},
    {"transfer": FRIIS, "refill": 30},
    {"transfer": FRIIS, "power": 5, "hover": 0.5},
    {"transfer": FRIIS, "capacity": "unlimited"},
    {"transfer": {**FRIIS, "angle": "100 deg"}, "power": 4},
    {"transfer": RESONANT},
]


class Follower:
    """Follows a first plan, so that some nodes are dead and the charger is away. Then it tries the second."""

    def __init__(self, orders, stays, headings, followed):
        self.plans, self.followed, self.itinerary = (orders, stays, headings), followed, Itinerary()
        self.foreseen = self.seen = None
        self.arrivals = {}
        self.follow(0, steps=3)

    def follow(self, plan, steps=None):
        columns = (values[plan, :steps].tolist() for values in self.plans)
        self.itinerary.replace(Visit(n, seconds=s, heading=h) for n, s, h in zip(*columns, strict=True))

    def decide(self, view):
        if view.ended_by == "forced_refill" and not self.seen and self.arrivals.get(self.step) == self.asked:
            del self.arrivals[self.step]
        if action := self.itinerary.next_action(view):
            self.step, self.asked = 19 - len(self.itinerary.upcoming), view.now
            if self.foreseen and isinstance(action, Charge):
                self.arrivals.setdefault(self.step, view.now)
            return action
        if self.foreseen is None:
            before = view.energy.copy()
            self.foreseen, self.start = view.evaluate(*self.plans), view.now
            assert (view.energy == before).all()
            self.follow(self.followed)
            return self.decide(view)
        self.seen = self.seen or (view.now, view.energy.copy(), (~view.alive).sum())
        return Wait()


@pytest.mark.parametrize("charger", CHARGERS)
@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_the_engine(charger, seed):
    rng = np.random.default_rng(seed)
    world = {"network.drain": {"lognormal": {"mean": 0.9, "sigma": 1.5}}, "horizon": 1e5}
    world["network.obstacles"] = WALLS if seed % 2 else None
    scenario = small({**world, "chargers": {"speed": 1, "capacity": 900, "move_cost": 2, **charger}})
    stays = rng.uniform(0, 50 if charger.get("refill") != "never" else 8, (5, 20)) * (
        rng.random((5, 20)) < 0.9
    )
    plans = rng.integers(12, size=(5, 20)), stays, rng.uniform(-3, 3, (5, 20))
    follower = Follower(*plans, followed=1 + seed % 4)
    run = play(scenario, lambda: follower, seed)
    then = [values[follower.followed] for values in follower.foreseen]
    arrivals, energy, end, dead, meters = then
    legs = run.legs.query(f"{follower.start} <= start_s < {follower.seen[0] if follower.seen else 1e9}")
    assert meters == pytest.approx(
        np.hypot(legs.to_x_m - legs.from_x_m, legs.to_y_m - legs.from_y_m).sum(), rel=1e-9
    )
    if follower.seen is None:  # the charger has gone home for good, or all nodes have died
        assert end == pytest.approx(max(legs.end_s.max(), run.visits.left_s.max()), rel=1e-9)
    else:
        assert end == pytest.approx(follower.seen[0], rel=1e-9) and dead == follower.seen[2]
        assert energy == pytest.approx(follower.seen[1], rel=1e-9)
    reached = {step: time for step, time in enumerate(arrivals) if not np.isnan(time)}
    assert reached == pytest.approx(follower.arrivals, rel=1e-9)


@pytest.mark.parametrize(
    ("arguments", "changes", "words"),
    [
        (([0, 1], 5), {}, "not orders"),
        (([[0.0]], 5), {}, "not orders"),
        (([[2]], 5), {}, "from -1 to 1"),
        (([[0, 1], [0]], 5), {}, "shapes differ"),
        (([[0, 1]], [1, 2, 3]), {}, "shapes differ"),
        (([[0]], np.inf), {}, "finite numbers"),
        (([[0]], -1), {}, "0 s or more"),
        (([[0]], 5), {"chargers.capacity": 150}, "cannot get to node 0"),
        (([[0]], 5), {"chargers.transfer": {**FRIIS, "angle": 1}}, "Give `headings`"),
    ],
)
def test_bad_plans_are_refused(tmp_path, arguments, changes, words):
    with pytest.raises(RunError, match=words):
        evaluated(by_hand(tmp_path, {"x": [100, 50], "y": [0, 0], "drain": [1, 1]}, changes), *arguments)


@pytest.mark.parametrize("shape", [(0, 3), (2, 0)])
def test_no_plans_and_no_steps(shape):
    assert evaluated(small(), np.zeros(shape, int), 1).end_s.tolist() == [0] * shape[0]
