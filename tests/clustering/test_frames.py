import numpy as np
import pandas as pd
import pytest

from wrsn.clustering import Scaling, choose_clusters, fuzzy_cmeans, fuzzy_equivalence, hard_cmeans, validity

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
    with pytest.warns(UserWarning, match="in order"):
        assert (fit.place(FRAME.add_prefix("new_")).argmax(axis=1) == fit.labels).all()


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


def test_ids_among_the_features_and_shuffled_weights_bring_a_warning():
    with pytest.warns(UserWarning, match="sensor_id.*seem to be ids"):
        fuzzy_equivalence(FRAME.assign(sensor_id=[7, 9, 8, 6]))
    with pytest.warns(UserWarning, match="weights are taken in order"):
        hard_cmeans(FRAME, 2, weights=FRAME.x[::-1])
