import json
import math
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from wrsn.clustering import (
    SIMILARITIES,
    STANDARDIZATIONS,
    Scaling,
    direct_clustering,
    fuzzy_equivalence,
    similarity_matrix,
    transitive_closure,
)

LINE = [[0], [10], [1], [4], [9.5]]


def by_squaring(relation):
    while True:
        squared = np.maximum(relation, np.minimum(relation[:, :, None], relation).max(axis=1))
        if np.array_equal(squared, relation):
            return relation
        relation = squared


@pytest.mark.parametrize(
    ("method", "varying", "constant"),
    [
        ("zscore", np.array([-2, -1, 3]) / math.sqrt(14 / 3), 0),
        ("minmax", [0, 0.2, 1], 0),
        ("mean_range", [-0.4, -0.2, 0.6], 0),
        ("max", [1 / 6, 2 / 6, 1], 1),
        ("none", [1, 2, 6], 0.1),
    ],
)
def test_standardizations_worked_by_hand(method, varying, constant):
    points = [[1, 0.1, 0], [2, 0.1, 0], [6, 0.1, 0]]
    scaling = Scaling.of(points, method)
    assert_allclose(scaling.apply(points).T, [varying, [constant] * 3, [0] * 3])
    assert_allclose(scaling.restore(scaling.apply(points)), points)


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_similarities_worked_by_hand(similarity):
    # Row differences: (3, 1, 2) between the first two, and (1, 2, 0) and (4, 3, 2) to the third.
    points = np.array([[1, 2, 2], [4, 3, 0], [0, 0, 2]])
    columns = [(9, 26 / 9), (1, 14 / 9), (4, 8 / 9)]  # squared difference, variance
    expected = {
        "cosine": 10 / 15,
        "correlation": 5 / math.sqrt(52),
        "dot": 1,
        "exponential": sum(math.exp(-0.75 * square / variance) for square, variance in columns) / 3,
        "hamming": 1 - 6 / 9,
        "hamming_reciprocal": 3 / 6,
        "hamming_exp": math.exp(-6),
        "euclidean": 1 - math.sqrt(14 / 29),
        "euclidean_reciprocal": math.sqrt(5 / 14),
        "euclidean_exp": math.exp(-math.sqrt(14)),
        "chebyshev": 1 - 3 / 4,
        "chebyshev_reciprocal": 2 / 3,
        "chebyshev_exp": math.exp(-3),
        "max_min": 3 / 9,
        "arithmetic_min": 6 / 12,
        "geometric_min": 3 / (2 + math.sqrt(6)),
    }
    assert similarity_matrix(points, similarity)[0, 1] == pytest.approx(expected[similarity])


def test_negative_products_are_mapped_into_the_unit_interval():
    points = [[1, 0], [-2, 0], [0, 1], [1, 0]]
    assert_allclose(similarity_matrix(points, "cosine")[0], [1, 0, 0.5, 1])
    assert_allclose(similarity_matrix(points, "dot")[0], [1, 0, 0.5, 0.75])


@pytest.mark.parametrize("similarity", sorted(set(SIMILARITIES) - {"dot"}))
def test_duplicates_have_similarity_one(similarity):
    relation = similarity_matrix([[0, 0, 0], [1, 5, 2], [0.1, 0.1, 0.1]] * 2, similarity)
    assert_allclose(relation.diagonal(3), 1)
    assert relation[0, 1] < 1


@pytest.mark.parametrize("similarity", SIMILARITIES)
@pytest.mark.parametrize("count", [1, 4])
def test_identical_rows_are_one_class(similarity, count):
    assert fuzzy_equivalence([[2, 2, 7]] * count, similarity=similarity).labels.tolist() == [0] * count


@pytest.mark.parametrize("similarity", SIMILARITIES)
@pytest.mark.parametrize("standardize", STANDARDIZATIONS)
def test_the_tree_the_closure_and_direct_clustering_agree(similarity, standardize):
    points = np.random.default_rng(1).integers(0, 4, (25, 3))  # many ties and duplicates
    if similarity.endswith("_min") and standardize in ("zscore", "mean_range"):
        with pytest.raises(ValueError, match="no negative values"):
            fuzzy_equivalence(points, standardize=standardize, similarity=similarity)
        return
    relation = similarity_matrix(Scaling.of(points, standardize).apply(points), similarity)
    closure = by_squaring(relation)
    hierarchy = fuzzy_equivalence(points, standardize=standardize, similarity=similarity).hierarchy
    assert_allclose(hierarchy.closure(), closure, atol=1e-12)
    for count, level in list(hierarchy.levels().items())[::3]:
        labels = hierarchy.cut(level)
        assert labels.max() + 1 == count
        assert_array_equal(labels[:, None] == labels, closure >= level * (1 - 1e-9))
        assert_array_equal(direct_clustering(relation, level), labels)


@pytest.mark.parametrize("seed", range(12))
def test_the_closure_of_any_relation_equals_repeated_squaring(seed):
    relation = np.random.default_rng(seed).random((1 + 3 * seed,) * 2).round(2)
    for each in (relation, np.minimum(relation, relation.T)):
        assert_array_equal(transitive_closure(each), by_squaring(each))


def test_cuts_worked_by_hand():
    # The gaps are 1, 3, 5.5 and 0.5, of a span of 10.
    found = fuzzy_equivalence(LINE, level=0.7)
    assert (found.labels.tolist(), found.clusters) == ([0, 1, 0, 0, 1], 2)
    assert_allclose(found.centers, [[5 / 3], [9.75]])
    assert found.hierarchy.levels() == pytest.approx({1: 0.45, 2: 0.7, 3: 0.9, 4: 0.95, 5: 1})
    assert fuzzy_equivalence(LINE, clusters=3).labels.tolist() == [0, 1, 0, 2, 1]
    assert fuzzy_equivalence(LINE, clusters=9).labels.tolist() == [0, 1, 2, 3, 4]


def test_a_cut_allows_for_rounding():
    almost = 1 - 0.1 * 6
    assert almost < 0.4
    assert direct_clustering([[1, almost], [almost, 1]], 0.4).tolist() == [0, 0]
    assert direct_clustering([[1, 0.3999], [0.3999, 1]], 0.4).tolist() == [0, 1]


def test_a_regular_grid_has_no_cut_between_one_class_and_all():
    grid = 0.1 * np.indices((5, 5)).reshape(2, -1).T
    assert list(fuzzy_equivalence(grid).hierarchy.levels()) == [1, 25]
    assert fuzzy_equivalence(grid).clusters == fuzzy_equivalence(grid, clusters=24).clusters == 1


def test_the_f_statistic_is_calinski_harabasz_and_finds_the_blobs():
    from sklearn.metrics import calinski_harabasz_score

    points = np.eye(3).repeat(20, axis=0) * [1, 50, 9] + np.random.default_rng(0).random((60, 3)) * 0.2
    found = fuzzy_equivalence(points)
    assert (found.clusters, [cut.clusters for cut in found.cuts]) == (3, [2, 3, 4, 5, 6, 7])
    for cut in found.cuts:
        expected = calinski_harabasz_score(points / points.std(axis=0), found.hierarchy.cut(cut.level))
        assert cut.f_statistic == pytest.approx(expected)
    assert found.cuts[1].f_critical == pytest.approx(
        57 / 2 * (0.05 ** (-2 / 57) - 1)
    )  # closed form for F(2, k)


def test_no_square_matrix_is_built():
    points = np.random.default_rng(0).random((2000, 4))
    tracemalloc.start()
    try:
        fuzzy_equivalence(points)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2000 * 2000 / 4  # a 32nd of one


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fuzzy_equivalence(LINE, level=1.5), "from 0 to 1"),
        (lambda: fuzzy_equivalence(LINE, level=0.5, clusters=2), "only one"),
        (lambda: fuzzy_equivalence(LINE, clusters=0), "at least 1"),
        (lambda: fuzzy_equivalence(LINE, similarity="near"), "one of"),
        (lambda: fuzzy_equivalence(LINE, standardize="z"), "one of"),
        (lambda: fuzzy_equivalence(LINE, similarity="correlation"), "three or more"),
        (lambda: transitive_closure([[1, 0.5]]), "square"),
        (lambda: transitive_closure([[0, 7], [7, 0]]), r"\[0, 1\]"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_five_regions_match_the_reference(reference):
    case = json.loads((reference / "clustering/five_regions.json").read_text())
    data = case["data"]
    for name, expected in case["standardized"].items():
        assert_allclose(Scaling.of(data, name.removesuffix("_ddof0")).apply(data), expected, atol=1e-12)
    for name, expected in case["similarity_of_max_standardized"].items():
        name = name.replace("cityblock", "hamming").removesuffix("_linear_c=1/dmax").removesuffix("_M=dmin")
        assert_allclose(
            similarity_matrix(case["standardized"]["max"], name), expected, atol=1e-12, err_msg=name
        )

    worked = case["max_min"]
    assert_allclose(transitive_closure(worked["R"]), worked["closure"])
    found = fuzzy_equivalence(data, standardize="max", similarity="max_min", most=4)
    assert_allclose(sorted(found.hierarchy.links), sorted(link for _, _, link in worked["max_spanning_tree"]))
    for partition in worked["partitions"]:
        labels = found.hierarchy.cut(partition["lambda"])
        assert [(np.flatnonzero(labels == k) + 1).tolist() for k in np.unique(labels)] == partition["classes"]
    for cut, partition in zip(found.cuts, worked["partitions"][3:0:-1], strict=True):
        expected = partition["lambda"], partition["F_standardised"], partition["F_crit_0.05"]
        assert (cut.level, cut.f_statistic, cut.f_critical) == pytest.approx(expected)
    assert found.clusters == 4
