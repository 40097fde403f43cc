from math import isnan

import numpy as np
import pytest
from scipy import stats

from wrsn.analysis import geometric_mean_interval, mean_interval, median, survival


def test_the_interval_of_three_values_by_hand():
    # s = 2, and t(0.975, 2) = 4.3027 in any table
    estimate = mean_interval([2, 4, 6])
    assert (estimate.mean, estimate.low, estimate.high) == pytest.approx((4, -0.9683, 8.9683), abs=1e-4)


def test_a_geometric_mean_is_the_mean_of_logarithms():
    estimate = geometric_mean_interval([2.0**2, 2.0**4, 2.0**6])
    assert (estimate.mean, estimate.low, estimate.high) == pytest.approx(
        (16, 2**-0.9683, 2**8.9683), rel=1e-4
    )


@pytest.mark.parametrize(
    ("values", "mean", "note"),
    [([5], 5, "one seed"), ([0.3, 0.1 + 0.2, 0.3], 0.3, "same value"), ([0, 0], 0, "same value")],
)
def test_no_spread_gives_a_note_instead_of_an_interval(values, mean, note):
    estimate = mean_interval(values)
    assert estimate.mean == pytest.approx(mean)
    assert note in estimate.note
    assert np.isnan([estimate.low, estimate.high, estimate.p_value]).all()


def test_nothing_to_average_is_not_a_number():
    assert isnan(mean_interval([]).mean)
    assert isnan(geometric_mean_interval([1, 0]).mean)


def test_survival_by_hand():
    times, shares = survival([3, 1, 10, 3, 10], [False, False, True, False, True])
    assert times.tolist() == [0, 1, 3, 10]
    assert shares == pytest.approx([1, 0.8, 0.4, 0.4])


def test_survival_agrees_with_scipy_when_runs_are_censored_at_different_times():
    rng = np.random.default_rng(0)
    spans, censored = rng.integers(1, 20, 60), rng.random(60) < 0.3
    reference = stats.ecdf(stats.CensoredData.right_censored(spans, censored)).sf
    times, shares = survival(spans, censored)
    assert shares == pytest.approx(reference.evaluate(times))


@pytest.mark.parametrize(
    ("spans", "expected"),
    [([1, 2, 9], (2, False)), ([1, 9, 9], (9, True)), ([1, 2, 4, 9], (3, False)), ([1, 3, 9, 9], (6, True))],
)
def test_a_median_is_a_lower_limit_once_it_touches_a_censored_run(spans, expected):
    assert median(spans, np.equal(spans, 9)) == expected
