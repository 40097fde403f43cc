"""Travel has one home: with other ways between places, every strategy drives those and still gets home."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.strategies.test_conformance import PLUGINS, STRATEGIES, check, watched
from tests.worlds import Script, by_hand, play, small
from wrsn import Move, Until
from wrsn.models.travel import Travel
from wrsn.scenario import Scenario
from wrsn.simulation import simulate
from wrsn.strategies import resolve


class CityBlocks(Travel):
    """First along x, and then along y."""

    def path(self, start, end):
        return list(dict.fromkeys([start, (end[0], start[1]), end])) if start != end else [start, end]

    def length(self, start, end):
        return abs(end[0] - start[0]) + abs(end[1] - start[1])

    def lengths(self, start, ends):
        return np.abs(ends - start).sum(axis=1)

    def legs(self, places):
        return np.abs(np.diff(places, axis=0)).sum(axis=1)

    def table(self, starts, ends):
        return cdist(starts, ends, "cityblock")


@pytest.fixture
def city(monkeypatch):
    monkeypatch.setattr(Scenario, "travel_of", lambda scenario, kind: CityBlocks())


def test_the_open_field_is_crossed_in_straight_lines():
    travel, places = Travel(), np.array([[0.0, 0], [3, 4], [3, 0]])
    assert travel.lengths((0, 0), places).tolist() == [0, 5, 3]
    assert travel.legs(places).tolist() == [5, 4]
    assert travel.table(places[:2], places).tolist() == [[0, 5, 3], [5, 0, 4]]
    assert [part.tolist() for part in travel.nearest(places, 2)] == [
        [[0, 3], [0, 4], [0, 3]],
        [[0, 2], [1, 2], [2, 0]],
    ]


def test_a_drive_follows_the_corners_of_its_way(tmp_path, city):
    scenario = by_hand(tmp_path, {"x": [30], "y": [40], "rate": [1]})
    run = play(scenario, Script([Move((30, 40), until=Until(time=50))]))
    assert run.legs.to_numpy().tolist() == [[0, 0, 30, 0, 0, 30, 0], [0, 30, 50, 30, 0, 30, 20]]
    assert run.summary["travel_m"] == 50


@pytest.mark.parametrize("name", ["fcm", "lp", "members", "inma", "periodic-tsp", "planner", "buffered"])
def test_strategies_keep_the_laws_on_other_ways(name, city):
    scenario = small({"horizon": 1500, "chargers.capacity": 900, "strategies": {name: STRATEGIES[name]}})
    strategy = resolve(scenario, name, PLUGINS)
    object.__setattr__(strategy, "scheduler", watched(strategy.scheduler))
    run = simulate(scenario, strategy, 1)
    check(run, scenario)
    legs = run.legs
    assert len(legs) and ((legs.from_x_m == legs.to_x_m) | (legs.from_y_m == legs.to_y_m)).all()
