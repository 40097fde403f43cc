import itertools
import sys

import numpy as np
import pytest

from wrsn.models.travel import Travel
from wrsn.readers import read_table
from wrsn.strategies.schedulers import tours

needs_pyvrp = pytest.mark.skipif(not tours.has_pyvrp(), reason="PyVRP has no build for this platform")


def edges(places, order, closed=True):
    path = places[[*order, order[0]] if closed else list(order)]
    return np.hypot(*np.diff(path, axis=0).T)


@needs_pyvrp
@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 8])
def test_small_tours_are_as_short_as_any_permutation(count):
    places = np.random.default_rng(count).random((count, 2))
    order = tours.shortest_tour(Travel(), places)
    best = min(edges(places, (0, *rest)).sum() for rest in itertools.permutations(range(1, count)))
    assert order[0] == 0 and sorted(order) == list(range(count))
    assert edges(places, order).sum() == pytest.approx(best, rel=1e-5)


def test_a_tour_repeats_exactly():
    places = np.random.default_rng(0).random((25, 2))
    first = tours.shortest_tour(Travel(), places)
    tours._solve.cache_clear()
    assert (tours.shortest_tour(Travel(), places) == first).all()


def test_without_pyvrp_a_tour_still_goes_around_a_circle(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyvrp", None)
    angles = np.random.default_rng(0).permutation(12) * np.pi / 6
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    assert edges(places, tours.shortest_tour(Travel(), places)).sum() == pytest.approx(
        12 * 2 * np.sin(np.pi / 12)
    )


def test_a_path_undoes_a_greedy_first_step():
    # Nearest neighbor goes 0, 1, -1.1, 5, for 9.2 m. The best goes left first.
    places = np.array([[0, 0], [1, 0], [-1.1, 0], [5, 0]])
    assert edges(places, tours.short_path(Travel(), places, (5, 0)), closed=False).sum() == pytest.approx(7.2)


@needs_pyvrp
@pytest.mark.parametrize(
    ("name", "optimum", "allowed"),
    [
        ("eil51", 426, 1),
        ("berlin52", 7542, 1),
        ("st70", 675, 1),
        ("kroA100", 21282, 1),
        ("pr1002", 259045, 5),
    ],
)
@pytest.mark.thorough
def test_tsplib(reference, name, optimum, allowed):
    table = read_table(reference / f"tours/{name}.tsp")
    places = np.column_stack([table.numbers("x"), table.numbers("y")])
    order = tours.shortest_tour(Travel(), places)
    assert sorted(order) == list(range(len(places)))
    assert np.floor(edges(places, order) + 0.5).sum() <= optimum * (1 + allowed / 100)
