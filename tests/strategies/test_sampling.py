import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.strategies.test_placement import stops_seen
from tests.worlds import by_hand, play, small
from wrsn.errors import InputError
from wrsn.report.labels.stored_keys import StoredKeys
from wrsn.report.text import strategy_descriptions
from wrsn.strategies import fcm, resolve
from wrsn.strategies.sampling import weighted_sample

WEIGHTS = {"equal": np.ones(20), "skewed": np.r_[1000, 500, np.linspace(1, 3, 17), 0]}


@pytest.fixture
def fitted(monkeypatch):
    """How many points each fit gets."""
    sizes, cmeans = [], fcm.cmeans
    monkeypatch.setattr(fcm, "cmeans", lambda *given: sizes.append(len(given[0])) or cmeans(*given))
    return sizes


@pytest.mark.parametrize("weights", WEIGHTS.values(), ids=WEIGHTS)
def test_each_row_counts_on_average_for_its_own_weight(weights):
    rng, total = np.random.default_rng(0), np.zeros(20)
    for _ in range(3000):
        rows, stands_for = weighted_sample(weights, 10, rng)
        total[rows] += stands_for
    assert total / 3000 == pytest.approx(weights, rel=0.1)


def test_heavy_rows_are_taken_as_they_are():
    rows, stands_for = weighted_sample(WEIGHTS["skewed"], 10, np.random.default_rng(0))
    assert len(set(rows)) == 10
    assert (rows[:2].tolist(), stands_for[:2].tolist()) == ([0, 1], [1000, 500])


@pytest.mark.parametrize("preset", ["kmeans", "hcm", "fcm", "kmeans-heads"])
def test_only_large_networks_are_sampled_by_default(preset):
    def sample(nodes, **keys):
        scenario = small({"network.nodes.count": nodes, "strategies": {preset: keys}})
        return resolve(scenario, preset).options["sample"]

    assert [sample(999), sample(1000), sample(1000, sample="all")] == ["all", 5, "all"]


@pytest.mark.parametrize(
    ("preset", "nodes", "is_said"), [("fcm", 999, False), ("fcm", 1000, True), ("kmeans", 1000, False)]
)
def test_the_methods_paragraph_tells_of_a_sample(preset, nodes, is_said):
    options = StoredKeys([resolve(small({"network.nodes.count": nodes}), preset).options])
    assert ("on a sample" in strategy_descriptions.placement(options)) == is_said
    assert ("5 nodes a cluster" in " ".join(strategy_descriptions.definitions(options))) == is_said


@pytest.mark.parametrize("sample", [1, 2.5, "none", False])
def test_a_bad_size_is_refused(sample):
    with pytest.raises(InputError, match="at least 2, or all"):
        resolve(small({"strategies": {"fcm": {"sample": sample}}}), "fcm")


@pytest.mark.parametrize("method", ["hard", "fuzzy"])
@pytest.mark.parametrize(
    ("weighting", "sample", "sizes"),
    [("drain", 5, [10]), ("none", 5, [40]), ("drain", "all", [40]), ("drain", 20, [40])],
)
def test_centers_and_memberships_are_those_of_all_nodes(tmp_path, fitted, method, weighting, sample, sizes):
    # Two rows of nodes, 1 km apart. The first node of each has nearly all the drain.
    nodes = {"x": np.tile(np.arange(20), 2), "y": np.repeat([0, 1000], 20), "rate": ([10] + [1e-4] * 19) * 2}
    keys = {"method": method, "clusters": 2, "weighting": weighting, "sample": sample}
    (stops,) = stops_seen(by_hand(tmp_path, nodes, {"horizon": 1}), [0], **keys)
    assert fitted == sizes
    x = 9.5 if weighting == "none" else 0
    assert sorted(stops.positions.tolist(), key=lambda stop: stop[1]) == [
        pytest.approx([x, 0], abs=0.01),
        pytest.approx([x, 1000], abs=0.01),
    ]
    nearest = cdist(np.c_[nodes["x"], nodes["y"]], stops.positions).argmin(axis=1)
    assert stops.memberships.argmax(axis=1).tolist() == nearest.tolist()


def test_a_sample_is_twice_the_nodes_that_hold_most_of_the_weight(tmp_path, fitted):
    # Of a weight of 830, the heaviest seven nodes hold 700 and eight hold 800.
    nodes = {"x": np.arange(38), "y": [0] * 38, "rate": [100] * 8 + [1] * 30}
    stops_seen(
        by_hand(tmp_path, nodes, {"horizon": 1}), [0], method="hard", clusters=2, weighting="drain", sample=2
    )
    assert fitted == [16]


@pytest.mark.parametrize("preset", ["kmeans", "fcm-position"])
def test_an_unweighted_method_runs_just_as_without_sampling(preset):
    sampled, whole = (play(small({"horizon": 2000}), preset, clusters=2, sample=size) for size in (2, "all"))
    assert sampled.summary == whole.summary
    assert sampled.summary["visits"] > 0


def test_a_sample_with_fewer_places_than_clusters_is_not_used(tmp_path, fitted):
    nodes = {"x": [0] * 38 + [50, 100], "y": [0] * 40, "rate": [10] * 10 + [1e-3] * 28 + [1e-9] * 2}
    keys = {"method": "hard", "clusters": 3, "weighting": "drain", "sample": 2}
    (stops,) = stops_seen(by_hand(tmp_path, nodes, {"horizon": 1}), [0], **keys)
    assert fitted == [40]
    assert sorted(stops.positions[:, 0]) == pytest.approx([0, 50, 100])


def test_a_thousand_nodes_in_five_clusters_are_all_fitted():
    scenario = small({"network.nodes.count": 1000, "network.field": [300, 300], "horizon": 3})
    sampled, whole = (play(scenario, "fcm", clusters=5, sample=sample) for sample in (5, "all"))
    assert len(whole.legs) and sampled.legs.equals(whole.legs)
