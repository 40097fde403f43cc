import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from tests.worlds import by_hand, small, write_table
from wrsn.errors import InputError
from wrsn.network import deploy, deployment


def positions(nodes, field=(100, 60)):
    scenario = small({"network.nodes": nodes, "network.field": list(field), "network.routing": "direct"})
    return deploy(scenario, 0).positions


@pytest.mark.parametrize("layout", ["uniform", "clustered", "grid", "corridor", "ring"])
def test_layouts_stay_in_the_field(layout):
    points = positions({"layout": layout, "count": 203})
    assert points.shape == (203, 2)
    assert (points >= 0).all() and (points <= (100, 60)).all()
    assert pdist(points).min() > 0


def test_a_grid_by_hand():
    expected = [[10, 10], [30, 10], [50, 10], [10, 30], [30, 30], [50, 30]]
    assert positions({"layout": "grid", "count": 6}, (60, 40)).tolist() == expected


def test_a_corridor_runs_along_the_longer_side():
    points = positions({"layout": "corridor", "count": 500, "width": 10}, (60, 100))
    assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx([25, 0, 35, 100], abs=1)


def test_a_ring_is_uniform_by_area():
    radius = np.hypot(*(positions({"layout": "ring", "count": 4000, "width": 20}) - (50, 30)).T)
    assert [radius.min(), np.median(radius), radius.max()] == pytest.approx([10, 500**0.5, 30], abs=0.5)


def test_clustered_nodes_have_the_given_spread():
    points = positions({"layout": "clustered", "count": 2000, "groups": 2, "spread": 3}, (1e4, 1e4))
    assert [*points[::2].std(axis=0), *points[1::2].std(axis=0)] == pytest.approx([3] * 4, rel=0.1)


def test_layouts_are_redrawn_until_connected():
    scenario = small({"network.radio.range": 20})
    first_draws = scenario.with_changes({"network.allow_disconnected": True})
    assert any((deploy(first_draws, seed).next_hop < 0).any() for seed in range(10))
    assert all((deploy(scenario, seed).next_hop >= 0).all() for seed in range(10))


def test_a_hopeless_layout_is_refused():
    with pytest.raises(InputError, match=r"network.radio.range.*layouts drawn for seed 4.*Raise the range"):
        deploy(small({"network.radio.range": 1}), 4)


def test_a_disconnected_file_names_the_nodes_and_the_range_that_connects_them(tmp_path):
    nodes = {"id": ["a", "b", "c", "d"], "x": [10, 30, 35, 67.501], "y": [0] * 4}
    with pytest.raises(InputError, match=r"nodes b, c, d cannot reach a sink.* to 32.51 m"):
        deploy(by_hand(tmp_path, nodes, {"network.radio.range": 10}), 0)


def test_too_many_links_are_refused(monkeypatch):
    monkeypatch.setattr(deployment, "MAX_LINKS", 100)
    with pytest.raises(InputError, match="132 links, and the limit is 100"):
        deploy(small({"network.radio.range": "unlimited"}), 0)


def test_changing_one_source_of_randomness_leaves_the_others():
    plain, other = deploy(small(), 1), deploy(small({"network.traffic.rate": 5}), 1)
    assert (plain.positions == other.positions).all() and (plain.initial == other.initial).all()
    assert (plain.positions != deploy(small(), 2).positions).all()


def test_generated_targets_are_uniform_over_the_sensed_area(tmp_path):
    # Three nodes in one place must attract no more targets than a lone one.
    nodes = {"x": [0, 0, 0, 100], "y": [0] * 4}
    network = deploy(by_hand(tmp_path, nodes, {"network.targets": {"count": 2000, "sensing_range": 5}}), 0)
    assert cdist(network.sources.positions, network.positions).min(axis=1).max() <= 5
    assert (network.sources.positions[:, 0] > 50).mean() == pytest.approx(0.5, abs=0.04)


def test_targets_are_uniform_where_many_nodes_sense_each(tmp_path):
    # The nodes' discs make one of 100 m, near enough. A quarter lies within 50 m, and half to the east.
    nodes = {"x": np.linspace(-0.5, 0.5, 30), "y": [0] * 30}
    network = deploy(by_hand(tmp_path, nodes, {"network.targets": {"count": 3000, "sensing_range": 100}}), 0)
    x, y = network.sources.positions.T
    assert [(np.hypot(x, y) < 50).mean(), (x > 0).mean()] == pytest.approx([0.25, 0.5], abs=0.03)
    pairs = np.argwhere(cdist(network.positions, network.sources.positions) <= 100)
    assert np.array_equal(np.c_[network.sources.reporter, network.sources.reported], pairs)


def test_a_target_that_no_node_senses_is_refused(tmp_path):
    targets = write_table(tmp_path / "targets.csv", {"id": ["gate"], "x": [17], "y": [0]})
    scenario = by_hand(
        tmp_path, {"x": [10], "y": [0]}, {"network.targets": {"file": targets, "sensing_range": 5}}
    )
    with pytest.raises(InputError, match=r"target gate.*to 7 m"):
        deploy(scenario, 0)


@pytest.mark.parametrize("from_file", [False, True])
def test_too_many_pairs_of_a_target_and_a_node_are_refused_before_they_are_listed(tmp_path, from_file):
    # Each of the 3,000 nodes senses nearly every target.
    targets, pairs = {"count": 1_000_000}, r"(2,9\d\d|3,000),\d{3},\d{3}"
    if from_file:
        targets = {"file": write_table(tmp_path / "targets.csv", {"x": range(7000), "y": [0] * 7000})}
        pairs = "21,000,000"
    changes = {"network.targets": targets | {"sensing_range": 1e5}, "network.routing": "direct"}
    with pytest.raises(InputError, match=f"network.targets: there are about {pairs} pairs.*20,000,000"):
        deploy(small({"network.nodes.count": 3000, **changes}), 0)


def test_many_targets_that_few_nodes_sense_are_within_the_limit():
    changes = {"network.targets": {"count": 8000, "sensing_range": 1}, "network.routing": "direct"}
    assert len(deploy(small({"network.nodes.count": 3000, **changes}), 0).rates) == 8000


def test_too_many_pairs_of_a_node_and_a_sink_are_refused():
    changes = {"network.nodes.count": 100_000, "network.sink": [[x, 0] for x in range(401)]}
    with pytest.raises(InputError, match=r"network\.sink: there are 40,100,000 pairs"):
        deploy(small(changes), 0)
