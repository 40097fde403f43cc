"""Losses, ties, and the line between a small difference and rounding."""

from math import isnan

import pytest

from wrsn.analysis import mean_interval, paired_difference, paired_ratio

UNCENSORED = [False] * 3


@pytest.mark.parametrize("sign", [1, -1])
def test_the_p_value_is_the_same_for_a_loss_as_for_a_gain(sign):
    # t² = 12, and with two degrees of freedom p = 1 - √(t² / (2 + t²)).
    assert mean_interval([2 * sign, 4 * sign, 6 * sign]).p_value == pytest.approx(1 - (12 / 14) ** 0.5)


def test_a_small_spread_still_gives_an_interval():
    # s = 2, and t(0.975, 2) = 4.3027
    estimate = mean_interval([1e9 + 2, 1e9 + 4, 1e9 + 6])
    assert estimate.high - estimate.mean == pytest.approx(4.9683, abs=1e-4)


def test_a_second_in_a_year_is_a_win_and_a_microsecond_is_not():
    base = [3e7] * 3
    assert paired_ratio([3e7 + 1, 3e7 + 1e-6, 3e7], UNCENSORED, base, UNCENSORED).wins == 1
    assert paired_difference([3e7 + 3, 3e7, 3e7], UNCENSORED, base, UNCENSORED).mean == 1
    assert paired_difference([3e7 + 1e-6] * 3, UNCENSORED, base, UNCENSORED).mean == 0


@pytest.mark.parametrize(
    ("lifetimes", "p_value"), [([1, 2, 3, 9], 2 * 5 / 16), ([1, 2, 7, 9], 1), ([1, 6, 7, 9], 2 * 5 / 16)]
)
def test_the_sign_test_is_two_sided_and_at_most_1(lifetimes, p_value):
    paired = paired_ratio(lifetimes, [False, False, False, True], [5] * 4, [False] * 4)
    assert (paired.test, paired.p_value) == ("sign", pytest.approx(p_value))


def test_a_censored_difference_has_no_t_test():
    cut, whole = ([4, 6, 9], [False, False, True]), ([1, 2, 3], UNCENSORED)
    assert isnan(paired_difference(*cut, *whole).p_value)
    assert isnan(paired_difference(*whole, *cut).p_value)
