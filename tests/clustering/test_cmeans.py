import json
import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from wrsn.clustering import CollapseWarning, critical_fuzzifier, fuzzy_cmeans, hard_cmeans
from wrsn.clustering.updates import textbook_update

both = pytest.mark.parametrize("cmeans", [fuzzy_cmeans, hard_cmeans])
seeds = pytest.mark.parametrize("seed", range(4))
LINE = np.array([[0.0], [2.0], [10.0], [12.0]])


def field(seed, count=60, features=2):
    return np.random.default_rng(seed).random((count, features))


def textbook_memberships(points, centers, fuzzifier):
    distances = np.linalg.norm(points[:, None] - centers, axis=2)
    return 1 / ((distances[:, :, None] / distances[:, None, :]) ** (2 / (fuzzifier - 1))).sum(axis=2)


def test_hard_fit_worked_by_hand():
    fit = hard_cmeans(LINE, 2, weights=[3, 1, 1, 1], centers=[[0], [2]])
    assert_allclose(fit.centers, [[0.5], [11]])
    assert fit.memberships.tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]
    assert_allclose(fit.history, [4 + 4 + 16, 5, 5])  # the first iteration moves the centers to 0 and 8
    assert (fit.iterations, fit.converged) == (3, True)


def test_one_fuzzy_iteration_worked_by_hand():
    # The middle point is 1 and 2 from the centers, so its memberships are 0.8 and 0.2.
    fit = fuzzy_cmeans([[0], [1], [3]], 2, centers=[[0], [3]], max_iterations=1)
    assert_allclose(fit.centers, [[0.64 / 1.64], [3.04 / 1.04]])
    assert (fit.iterations, fit.converged) == (1, False)


@pytest.mark.parametrize("fuzzifier", [1.3, 1.7, 2, 3])
@pytest.mark.parametrize("count", [40, 9000])
def test_an_iteration_follows_the_equations_across_blocks(fuzzifier, count):
    points, start, weights = field(0, count), field(1, 9), field(2, count)[:, 0]
    pull = weights[:, None] * textbook_memberships(points, start, fuzzifier) ** fuzzifier
    centers = pull.T @ points / pull.sum(axis=0)[:, None]
    memberships = textbook_memberships(points, centers, fuzzifier)
    costs = memberships**fuzzifier * np.square(points[:, None] - centers).sum(axis=2)
    fit = fuzzy_cmeans(points, 9, fuzzifier, weights, centers=start, max_iterations=1)
    assert_allclose(fit.centers, centers, rtol=1e-9)
    assert_allclose(fit.memberships, memberships, rtol=1e-7)
    assert fit.objective == pytest.approx(weights @ costs.sum(axis=1), rel=1e-9)


@pytest.fixture(scope="module")
def iris():
    from sklearn.datasets import load_iris

    return load_iris().data


def test_iris_matches_the_reference_fits(reference, iris):
    for case in json.loads((reference / "clustering/iris.json").read_text())["fuzzy_cmeans"]:
        fit = fuzzy_cmeans(iris, case["clusters"], case["fuzzifier"], restarts=8, tolerance=0)
        assert fit.objective == pytest.approx(case["objective"], rel=1e-10)
        assert_allclose(sorted(fit.centers.tolist()), sorted(case["centers"]), atol=1e-5)
        assert np.square(fit.memberships).sum() / 150 == pytest.approx(case["partition_coefficient"])


@pytest.mark.parametrize(("clusters", "fuzzifier"), [(2, 2), (3, 1.5), (3, 2), (4, 3)])
def test_iris_matches_scikit_fuzzy_from_the_same_memberships(iris, clusters, fuzzifier):
    from skfuzzy import cmeans

    start = np.random.default_rng(0).dirichlet(np.ones(clusters), 150)
    centers, memberships, _, _, history, _, _ = cmeans(iris.T, clusters, fuzzifier, 1e-10, 999, init=start.T)
    fit = fuzzy_cmeans(iris, clusters, fuzzifier, memberships=start, tolerance=0)
    assert_allclose(fit.centers, centers, atol=1e-5)
    assert_allclose(fit.memberships, memberships.T, atol=1e-5)
    assert fit.objective == pytest.approx(history[-1], rel=1e-10)


@seeds
def test_hard_matches_scikit_learn_from_the_same_centers(seed):
    from sklearn.cluster import KMeans

    points, weights = field(seed, 300), field(9, 300)[:, 0]
    theirs = KMeans(7, init=points[:7], n_init=1, tol=0).fit(points, sample_weight=weights)
    fit = hard_cmeans(points, 7, weights, centers=points[:7], tolerance=0)
    assert_array_equal(fit.labels, theirs.labels_)
    assert fit.objective == pytest.approx(theirs.inertia_)


@both
@seeds
def test_a_fit_is_consistent_under_very_skewed_weights(cmeans, seed):
    points, weights = field(seed, 100), np.random.default_rng(seed).lognormal(0, 12, 100)
    fit = cmeans(points, 20, weights=weights)
    costs = fit.memberships**2 * np.square(points[:, None] - fit.centers).sum(axis=2)
    assert fit.objective == pytest.approx(weights @ costs.sum(axis=1), rel=1e-9)
    assert_allclose(fit.memberships.sum(axis=1), 1)
    assert_array_equal(fit.labels, fit.memberships.argmax(axis=1))
    assert_allclose(fit.place(points), fit.memberships, atol=1e-12)


@both
@seeds
def test_the_objective_falls_at_each_iteration_until_the_tolerance(cmeans, seed):
    history = cmeans(field(seed, 400), 9, seed=seed, tolerance=1e-4).history
    gains = -np.diff(history) / history[1:]
    assert gains[:-1].min() > 1e-4 >= gains[-1] >= 0


@both
@seeds
def test_an_integer_weight_equals_repeating_the_point(cmeans, seed):
    points, weights = field(seed), np.random.default_rng(seed).integers(0, 9, 60)
    weighted = cmeans(points, 8, weights=weights, seed=seed)
    repeated = cmeans(points.repeat(weights, axis=0), 8, seed=seed)
    assert_allclose(weighted.centers, repeated.centers)
    assert_allclose(weighted.history, repeated.history)


@both
@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e-140, 0), (1e140, 0), (3, 1e7), (1e-3, -5e3)])
def test_scale_and_offset_change_nothing(cmeans, scale, offset):
    for seed in range(5):
        plain = cmeans(field(seed), 20, restarts=2)
        moved = cmeans(field(seed) * scale + offset, 20, restarts=2)
        assert_allclose(moved.memberships, plain.memberships, atol=1e-5)
        assert moved.objective == pytest.approx(plain.objective * scale**2, rel=1e-6, abs=0)


@both
def test_twenty_blobs_are_recovered(cmeans):
    middles = 20.0 * np.indices((4, 5)).reshape(2, -1).T
    points = middles.repeat(25, axis=0) + np.random.default_rng(0).normal(size=(500, 2))
    fits = [cmeans(points, 20, seed=seed) for seed in range(30)]
    assert sum(np.all(np.bincount(fit.labels) == 25) for fit in fits) >= 29


@both
def test_seeding_follows_the_weights(cmeans):
    points, weights = field(0, 200), np.ones(200)
    weights[:5] = 1e9
    fit = cmeans(points, 5, weights=weights, max_iterations=1)
    assert_allclose(sorted(fit.centers.tolist()), sorted(points[:5].tolist()), atol=1e-6)


@both
def test_restarts_keep_the_best_and_a_given_start_is_one_of_them(cmeans):
    rng = np.random.default_rng(3)
    singles = [cmeans(field(0), 12, seed=rng, restarts=1).objective for _ in range(6)]
    assert cmeans(field(0), 12, seed=3, restarts=6).objective == min(singles) < max(singles)
    corners, poor = [[0, 0], [0, 1], [9, 0], [9, 1]], [[4.5, 0], [4.5, 1]]
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        assert cmeans(corners, 2, centers=poor).objective > 40
    assert cmeans(corners, 2, centers=poor, restarts=2).objective <= 1


def test_a_fuzzifier_near_one_on_a_kilometer_field_is_close_to_kmeans():
    points = 1000 * field(0, 100)
    fuzzy, hard = fuzzy_cmeans(points, 6, 1.01), hard_cmeans(points, 6)
    assert_allclose(fuzzy.memberships.sum(axis=1), 1)
    assert fuzzy.objective == pytest.approx(hard.objective, rel=0.01)


@pytest.mark.parametrize("fuzzifier", [1.01, 1.5, 2, 4])
def test_a_point_on_coincident_centers_is_shared_equally(fuzzifier):
    fit = fuzzy_cmeans([[0], [0], [5]], 3, fuzzifier, centers=[[0], [0], [5]])
    assert fit.memberships.tolist() == [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]]


@both
def test_as_many_clusters_as_distinct_points(cmeans):
    points = field(0, 7).repeat(3, axis=0)
    fit = cmeans(points, 7, weights=np.arange(21) // 6)  # two of the places have no weight
    assert_allclose(fit.centers[fit.labels], points)
    assert (fit.objective, fit.memberships.max(axis=1).min()) == (0, 1)


@both
def test_one_cluster_one_point_and_no_weight(cmeans):
    assert_allclose(cmeans(LINE, 1, weights=[1, 0, 0, 3]).centers, [[9]])
    assert_allclose(cmeans(LINE, 1, weights=np.zeros(4)).centers, [[6]])
    alone = cmeans([[3, 4]], 1)
    assert (alone.centers.tolist(), alone.memberships.tolist(), alone.objective) == ([[3, 4]], [[1]], 0)


def test_empty_clusters_move_to_the_costliest_points():
    fit = hard_cmeans(LINE, 3, weights=[1, 1, 5, 5], centers=[[1], [500], [600]], tolerance=0.9)
    assert np.bincount(fit.labels, minlength=3).min() > 0
    assert fuzzy_cmeans(LINE, 2, 1.01, centers=[[1], [1e6]]).objective == pytest.approx(4)
    assert hard_cmeans(LINE, 2, memberships=[[1, 0]] * 4).objective == pytest.approx(4)


def test_new_points_are_placed_by_the_fit():
    start = {"points": [[0], [3]], "clusters": 2, "centers": [[0], [3]]}
    assert_allclose(fuzzy_cmeans(**start).place([[1], [3]]), [[0.8, 0.2], [0, 1]])
    assert hard_cmeans(**start).place([[1], [2]]).tolist() == [[1, 0], [0, 1]]
    with pytest.raises(ValueError, match="1 columns"):
        hard_cmeans(**start).place([[1, 2]])


@both
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"points": [[0], [np.nan]]}, r"points\[1, 0\] is nan"),
        ({"points": [0, 1, 2]}, "shape"),
        ({"points": [["a"], ["b"]]}, "numbers"),
        ({"points": [[1], [1], [1]]}, r"than distinct points \(1\)"),
        ({"clusters": 5}, r"more clusters \(5\) than points \(4\)"),
        ({"clusters": 0}, "clusters"),
        ({"clusters": 2.5}, "whole number"),
        ({"weights": [1, 1, -1, 1]}, r"weights\[2\]"),
        ({"weights": [1, np.nan, 1, 1]}, r"weights\[1\]"),
        ({"weights": [1]}, "one for each point"),
        ({"restarts": 0}, "restarts"),
        ({"tolerance": np.nan}, "tolerance"),
        ({"max_iterations": 0}, "max_iterations"),
        ({"centers": [[1]]}, r"shape \(2, 1\)"),
        ({"memberships": np.zeros((4, 2))}, "positive"),
        ({"centers": [[1], [2]], "memberships": np.ones((4, 2))}, "not both"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cmeans, change, cause):
    with pytest.raises(ValueError, match=cause):
        cmeans(**{"points": LINE, "clusters": 2, **change})


@pytest.mark.parametrize("fuzzifier", [1, 0.5, np.nan, np.inf])
def test_the_fuzzifier_must_exceed_one(fuzzifier):
    with pytest.raises(ValueError, match="fuzzifier"):
        fuzzy_cmeans(LINE, 2, fuzzifier)


@pytest.mark.filterwarnings("error")
def test_collapse_names_a_fuzzifier_that_works():
    points = field(0, 1000, 5)
    with pytest.warns(CollapseWarning, match="lower fuzzifier") as caught:
        fuzzy_cmeans(points, 4)
    assert caught[0].filename == __file__
    advised = float(str(caught[0].message).split()[-1].rstrip("."))
    assert fuzzy_cmeans(points, 4, advised).memberships.max(axis=1).mean() > 0.5


@pytest.mark.filterwarnings("error")
def test_clear_clusters_above_the_critical_fuzzifier_bring_no_warning():
    points = np.eye(8).repeat(10, axis=0) + 0.01 * field(0, 80, 8)
    assert critical_fuzzifier(points) < 2
    assert fuzzy_cmeans(points, 8).memberships.max(axis=1).min() > 0.99


def test_the_critical_fuzzifier_of_a_cross():
    cross = np.vstack([np.eye(5), -np.eye(5), np.zeros(5)])  # L = 1/5
    assert critical_fuzzifier(cross) == pytest.approx(5 / 3)
    assert critical_fuzzifier(cross, [2, 1, 1, 1, 1] * 2 + [1]) == pytest.approx(3)  # L = 1/3
    assert critical_fuzzifier(LINE) == critical_fuzzifier([[1, 2]]) == np.inf


@both
def test_a_seeded_fit_repeats_and_leaves_the_global_generator_alone(cmeans):
    before = repr(np.random.get_state())  # noqa: NPY002
    assert_array_equal(cmeans(field(0), 5, seed=7).centers, cmeans(field(0), 5, seed=7).centers)
    assert repr(np.random.get_state()) == before  # noqa: NPY002


@pytest.mark.parametrize("fuzzifier", [1.7, 2])
def test_memory_stays_under_twice_the_memberships(fuzzifier):
    points = field(0, 200_000, 3)
    tracemalloc.start()
    try:
        fit = fuzzy_cmeans(points, 10, fuzzifier, max_iterations=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * fit.memberships.nbytes


@pytest.mark.parametrize("fuzzifier", [None, 1.2, 2, 3])
def test_the_fast_form_takes_the_steps_of_the_textbook(fuzzifier):
    rng = np.random.default_rng(4)
    points, weights = rng.normal(size=(3000, 3)) * [1, 2, 0.3] + 7, rng.lognormal(size=3000)
    centers, history = points[:6] + 0.01, []
    start = {"weights": weights, "centers": centers, "max_iterations": 3, "tolerance": 0}
    fit = (
        hard_cmeans(points, 6, **start) if fuzzifier is None else fuzzy_cmeans(points, 6, fuzzifier, **start)
    )
    for _ in range(3):
        centers = textbook_update(points, weights, centers, fuzzifier)[2]
        memberships, objective, _ = textbook_update(points, weights, centers, fuzzifier)
        history.append(objective)
    assert fit.centers == pytest.approx(centers) and fit.history == pytest.approx(history)
    assert fit.memberships == pytest.approx(memberships)
