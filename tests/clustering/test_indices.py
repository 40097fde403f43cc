import json
import math
from dataclasses import astuple

import numpy as np
import pytest

from wrsn.clustering import INDICES, CollapseWarning, Fit, choose_clusters, fuzzy_cmeans, validity

BLOBS = np.array([[0, 0], [9, 0], [0, 9], [9, 9]]).repeat(15, axis=0) + np.random.default_rng(0).random(
    (60, 2)
)


def test_indices_worked_by_hand():
    memberships = np.array([[1, 0], [0.8, 0.2], [0, 1]])
    fit = Fit(np.array([[0.0], [3.0]]), memberships, np.array([0, 0, 1]), np.zeros(1), True, 2.0)
    beta = 9 / 14
    assert astuple(validity([[0], [1], [3]], fit)) == pytest.approx(
        (
            2.68 / 3,
            -(0.8 * math.log(0.8) + 0.2 * math.log(0.2)) / 3,
            (0.64 + 0.04 * 4) / (3 * 9),
            math.sqrt(3) * (0.8 * (1 - math.exp(-beta)) / 2 + 0.2 * (1 - math.exp(-4 * beta))),
            0.8,
        )
    )


def test_points_on_centers_have_no_entropy():
    points = [[0], [4], [4]]
    assert astuple(validity(points, fuzzy_cmeans(points, 2))) == pytest.approx((1, 0, 0, 0, 1))


def test_coincident_centers_and_an_empty_cluster():
    points = [[0], [0], [4]]
    found = validity(points, fuzzy_cmeans(points, 3, centers=points))
    assert (found.xie_beni, found.variation, found.separation) == (math.inf, 0, 0.5)


def test_an_integer_weight_equals_repeating_the_point():
    weights = np.arange(60) % 4
    repeated = BLOBS.repeat(weights, axis=0)
    weighted = validity(BLOBS, fuzzy_cmeans(BLOBS, 4, weights=weights), weights)
    assert astuple(weighted) == pytest.approx(astuple(validity(repeated, fuzzy_cmeans(repeated, 4))))


def test_iris_matches_the_reference(reference):
    from sklearn.datasets import load_iris

    iris = load_iris().data
    cases = json.loads((reference / "clustering/iris.json").read_text())["validity_at_fuzzifier_2"]
    found = [
        validity(iris, fuzzy_cmeans(iris, c["clusters"], centers=c["centers"], tolerance=0)) for c in cases
    ]
    for ours, case in zip(found, cases, strict=True):
        assert vars(ours) == pytest.approx({name: case[name] for name in vars(ours)}, rel=1e-6)
    choices = [choose_clusters(iris, index, restarts=2) for index in INDICES]
    assert [choice.clusters for choice in choices] == [2, 2, 2, 3]
    variation, separation = (
        max(getattr(each, part) for each in found) for part in ("variation", "separation")
    )
    scores = [(each.variation / variation) / (each.separation / separation) for each in found]
    assert scores == pytest.approx([case["variation_separation"] for case in cases], rel=1e-6)


@pytest.mark.parametrize("index", INDICES)
def test_each_index_finds_four_blobs(index):
    choice = choose_clusters(BLOBS, index)
    assert (choice.clusters, list(choice.scores)) == (4, [2, 3, 4, 5, 6, 7])
    assert np.bincount(choice.fit.labels).tolist() == [15] * 4


def test_variation_and_separation_are_divided_by_their_largest():
    two, three = (validity(BLOBS, fuzzy_cmeans(BLOBS, clusters)) for clusters in (2, 3))
    variation, separation = max(two.variation, three.variation), max(two.separation, three.separation)
    score = choose_clusters(BLOBS, "variation_separation", most=3).scores[2]
    assert score == pytest.approx((two.variation / variation) / (two.separation / separation))


def test_hard_partitions_and_few_distinct_points():
    assert choose_clusters(BLOBS, "xie_beni", hard=True).clusters == 4
    assert list(choose_clusters([[0], [1], [5]] * 9, "xie_beni").scores) == [2, 3]


def test_a_collapsed_choice_warns_once():
    with pytest.warns(CollapseWarning) as caught:
        choose_clusters(np.random.default_rng(0).random((200, 9)), "partition_coefficient", most=4)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"index": "xie"}, "one of"),
        ({"index": "fuzzy_entropy", "hard": True}, "every hard partition"),
        ({"most": 1}, "most"),
        ({"points": [[1], [1]]}, "two distinct"),
    ],
)
def test_bad_input(change, cause):
    with pytest.raises(ValueError, match=cause):
        choose_clusters(**{"points": BLOBS, "index": "xie_beni", **change})
