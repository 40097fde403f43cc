"""Routes that are mended after deaths, against a search of the whole network."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.worlds import play, small
from wrsn.models.routing import paths
from wrsn.models.routing.links import LinkGraph, links_in_range
from wrsn.models.routing.paths import Paths

RADIO = SimpleNamespace(transmit=0.1, receive=0.1, free_space=0.3, multipath=0.0, link_loss=lambda: None)
# On a grid, all of these tie: exactly, up to rounding, or because links are free or closed.
COSTS = {
    "hops": lambda graph, rng: np.ones(len(graph.sender)),
    "energy": lambda graph, rng: graph.send_cost + graph.receive_cost,
    "tenths": lambda graph, rng: rng.choice([0.1, 0.2, 0.3, np.inf], len(graph.sender)),
    "some free": lambda graph, rng: rng.choice([0.0, 1e-20, 1.0], len(graph.sender)),
}


@pytest.fixture(autouse=True)
def always_mend(monkeypatch):
    monkeypatch.setattr(paths, "FEWEST_LINKS_TO_MEND", 0)
    monkeypatch.setattr(paths, "MOST_SHARE_TO_MEND", 1)


@pytest.fixture
def whole_searches(monkeypatch):
    calls, search = [], LinkGraph.search
    monkeypatch.setattr(LinkGraph, "search", lambda *given: calls.append(given) or search(*given))
    return calls


def grid(rng, jitter=0.0, shortest_first=False):
    places = rng.permutation(np.argwhere(np.ones((7, 7)))) + jitter * rng.random((49, 2))
    return LinkGraph(links_in_range(places[:47], places[47:], 1.5), RADIO, 47, 2, shortest_first)


def assert_same(mended, whole):
    assert mended.routes.next_hop.tolist() == whole.routes.next_hop.tolist()
    assert mended.routes.send_cost.tolist() == whole.routes.send_cost.tolist()
    assert mended.distance.tolist() == whole.distance.tolist()


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize(("seed", "jitter"), [(0, 0), (1, 0), (2, 0), (3, 0.4)])
def test_mending_gives_the_routes_of_a_whole_search(kind, seed, jitter):
    rng = np.random.default_rng(seed)
    graph = grid(rng, jitter, shortest_first=seed == 1)
    costs, alive = COSTS[kind](graph, rng), np.ones(47, bool)
    latest = Paths.search(graph, costs, alive)
    while alive.any():
        alive[rng.choice(np.flatnonzero(alive), rng.integers(1, 4))] = False
        latest = latest.renewed(graph, costs, alive)
        assert_same(latest, Paths.search(graph, costs, alive))


def test_a_revival_other_costs_or_other_links_bring_a_whole_search():
    rng = np.random.default_rng(0)
    graph, everyone = grid(rng), np.ones(47, bool)
    costs = COSTS["energy"](graph, rng)
    some = rng.random(47) < 0.7
    before = Paths.search(graph, costs, some)
    for change in (graph, costs, everyone), (graph, rng.random(len(costs)), some):
        assert_same(before.renewed(*change), Paths.search(*change))
    moved = LinkGraph(SimpleNamespace(**vars(graph) | {"length": graph.length * 2}), RADIO, 47, 2, False)
    assert_same(before.renewed(moved, costs, some), Paths.search(moved, costs, some))


def test_a_run_searches_the_whole_network_once_and_ends_the_same(monkeypatch, whole_searches):
    scenario = small({"run_until": "horizon", "network.traffic.scale": 50})
    mended = play(scenario).summary
    assert mended["dead_nodes"] > 5
    assert len(whole_searches) == 1
    monkeypatch.setattr(paths, "FEWEST_LINKS_TO_MEND", np.inf)
    assert play(scenario).summary == mended
    assert len(whole_searches) > 5


@pytest.mark.parametrize(
    ("changes", "keys"),
    [
        ({"network.battery.revive_at": "10 %"}, {}),
        ({"network.radio.loss": [{"distance": 5, "loss": "0 %"}, {"distance": 20, "loss": "60 %"}]}, {}),
        ({"network.sink": [[0, 0], [60, 60], [30, 30]], "network.routing": "min_hop"}, {}),
        ({}, {"collect": "live"}),
    ],
    ids=["revival", "loss", "three sinks", "a charger as a sink"],
)
def test_mending_changes_no_result(changes, keys, monkeypatch, whole_searches):
    field = {"network.nodes.count": 40, "network.radio.range": 20, "network.traffic.scale": 2}
    scenario = small(field | {"horizon": 3000} | changes)
    mended = play(scenario, "kmeans", **keys).summary
    with_mending = len(whole_searches)
    whole_searches.clear()
    monkeypatch.setattr(paths, "FEWEST_LINKS_TO_MEND", np.inf)
    assert play(scenario, "kmeans", **keys).summary == mended
    assert len(whole_searches) > with_mending
