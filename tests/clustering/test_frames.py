import numpy as np
import pandas as pd
import pytest

from wrsn.clustering import (
    Scaling,
    choose_clusters,
    critical_fuzzifier,
    fuzzy_cmeans,
    fuzzy_equivalence,
    hard_cmeans,
    validity,
)

# Swapping x and y takes each pair of points to the other pair.
FRAME = pd.DataFrame({"x": [0.0, 1, 10, 11], "y": [10.0, 10, 0, 0]})


@pytest.mark.parametrize(
    "fit", [hard_cmeans(FRAME, 2), fuzzy_cmeans(FRAME, 2), choose_clusters(FRAME, "xie_beni").fit]
)
def test_columns_are_found_by_name(fit):
    shuffled = FRAME[["y", "x"]].assign(note="text")
    assert (fit.place(shuffled).argmax(axis=1) == fit.labels).all()
    assert (fit.place(FRAME[["y", "x"]].to_numpy()).argmax(axis=1) != fit.labels).all()
    assert validity(shuffled, fit).xie_beni == pytest.approx(0.25 / 200, rel=0.01)
    with pytest.raises(ValueError, match=r"must have the columns \['x', 'y'\]"):
        fit.place(FRAME.rename(columns={"y": "z"}))
    with pytest.raises(ValueError, match="pass an array to take them in order"):
        fit.place(FRAME.add_prefix("new_"))


def test_starting_centers_are_found_by_name():
    assert hard_cmeans(FRAME, 2, centers=FRAME.loc[[0, 2], ["y", "x"]]).labels.tolist() == [0, 0, 1, 1]


def test_a_scaling_knows_its_columns():
    scaling = Scaling.of(FRAME, "minmax")
    assert scaling.apply(pd.DataFrame({"y": [5], "x": [11]})).tolist() == [[1, 0.5]]
    assert scaling.restore(pd.DataFrame({"y": [0.5], "x": [1]})).tolist() == [[11, 5]]
    for use in (scaling.apply, scaling.restore):
        with pytest.raises(ValueError, match="must have 2 columns"):
            use([[1], [2]])


def test_missing_values_are_refused_in_every_form():
    with pytest.raises(ValueError, match=r"points\[1, 0\].*missing"):
        fuzzy_cmeans(np.ma.masked_equal([[1, 2], [-9999, 3], [4, 5]], -9999), 2)
    with pytest.raises(ValueError, match=r"weights\[3\]"):
        hard_cmeans(FRAME, 2, weights=np.ma.masked_equal([1, 1, 1, 99], 99))
    with pytest.raises(ValueError, match=r"points\[2, 'y'\]"):
        fuzzy_equivalence(FRAME.assign(y=[1, 2, None, 4]))
    assert hard_cmeans(np.ma.array(FRAME.to_numpy()), 1).centers.tolist() == [[5.5, 5]]


@pytest.mark.parametrize("ids", [[7, 9, 8, 6], [7.0, 9.0, 8.0, 6.0]])
@pytest.mark.parametrize(
    "use",
    [fuzzy_equivalence, choose_clusters, critical_fuzzifier, Scaling.of, lambda frame: hard_cmeans(frame, 2)],
)
def test_ids_among_the_features_are_refused(use, ids):
    with pytest.raises(ValueError, match=r"sensor_id.*seem to be ids"):
        use(FRAME.assign(sensor_id=ids))
    use(FRAME.assign(sensor_id=ids).to_numpy())
    use(FRAME.assign(index=[0.5, 1, 2, 3]))


def test_weights_and_memberships_follow_their_index():
    weights = pd.Series([3, 1, 1, 4])[::-1]
    centers = [[0.25, 10], [10.8, 0]]
    start = pd.DataFrame([[1, 0], [1, 0], [0, 1], [0, 1]])[::-1]
    assert hard_cmeans(FRAME, 2, weights, memberships=start).centers == pytest.approx(np.array(centers))
    chosen = choose_clusters(FRAME, hard=True, weights=weights).fit
    assert np.sort(chosen.centers[:, 0]) == pytest.approx([0.25, 10.8])
    # The weighted squares are 3/16 + 9/16 + 0.64 + 0.16, and the weights sum to 9.
    for points in (FRAME, FRAME[::-1], FRAME.loc[[2, 0, 3, 1]]):
        assert validity(points, chosen, weights).xie_beni == pytest.approx(1.55 / 9 / (10.55**2 + 100))
    assert hard_cmeans(FRAME[2:], 1, weights).centers[0] == pytest.approx([10.8, 0])


@pytest.mark.parametrize("index", [[1, 2, 3, 4], [0, 0, 1, 2], list("abcd")])
def test_weights_with_other_labels_are_refused(index):
    with pytest.raises(ValueError, match=r"weights\.to_numpy"):
        fuzzy_cmeans(FRAME, 2, weights=pd.Series([3, 1, 1, 4], index))
