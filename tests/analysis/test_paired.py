from math import isnan, nan

import numpy as np
import pytest
from scipy import stats

from wrsn.analysis import holm, paired_difference, paired_ratio


def cut(ours, base, horizon=np.inf):
    ours, base = np.asarray(ours, float), np.asarray(base, float)
    return np.minimum(ours, horizon), ours > horizon, np.minimum(base, horizon), base > horizon


def trials(seeds, count=2000):
    """Networks that differ widely, on which one strategy lives 1.5 times as long as another."""
    rng = np.random.default_rng(seeds)
    network = rng.lognormal(0, 0.5, (count, seeds))
    noise = rng.lognormal(0, 0.2, (2, count, seeds))
    return zip(1.5 * network * noise[0], network * noise[1], strict=True)


def test_a_ratio_by_hand():
    paired = paired_ratio(*cut([10, 40, 120], [10, 20, 30]))  # ratios 1, 2, 4: log2 has mean 1 and s = 1
    assert (paired.ratio, paired.low, paired.high) == pytest.approx((2, 2**-1.4841, 2**3.4841), rel=1e-4)
    assert (paired.kind, paired.wins, paired.losses, paired.test) == ("exact", 2, 0, "t")


def test_the_test_and_the_difference_agree_with_scipy():
    ours, base = next(trials(12))
    assert paired_ratio(*cut(ours, base)).p_value == pytest.approx(
        stats.ttest_rel(np.log(ours), np.log(base)).pvalue
    )
    difference = paired_difference(*cut(ours, base))
    assert (difference.low, difference.high) == pytest.approx(
        stats.ttest_rel(ours, base).confidence_interval()
    )


@pytest.mark.parametrize("seeds", [3, 30])
def test_the_interval_covers_a_known_ratio_in_95_of_100_trials(seeds):
    found = [paired_ratio(*cut(ours, base)) for ours, base in trials(seeds)]
    # Three standard errors of 2000 trials are 0.015.
    assert np.mean([paired.low <= 1.5 <= paired.high for paired in found]) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("horizon", [2.0, 3.0, 5.0])
@pytest.mark.thorough
def test_the_one_sided_limit_holds_at_least_as_often(horizon):
    found = [paired_ratio(*cut(ours, base, horizon)) for ours, base in trials(10)]
    lower_limits = np.array([paired.low for paired in found if paired.kind == "at_least"])
    assert len(lower_limits) > 200
    assert np.mean(lower_limits <= 1.5) >= 0.95


def test_censoring_keeps_only_the_limit_that_holds():
    longer, shorter = [20, 30, 500, 45], [10, 20, 30, 50]
    above, below = paired_ratio(*cut(longer, shorter, 100)), paired_ratio(*cut(shorter, longer, 100))
    assert (above.kind, below.kind) == ("at_least", "at_most")
    assert above.ratio == pytest.approx((2 * 1.5 * 100 / 30 * 0.9) ** 0.25)
    assert below.high == pytest.approx(1 / above.low)
    assert isnan(above.high) and isnan(below.low)
    assert (above.test, above.p_value) == ("sign", pytest.approx(2 * 5 / 16))

    difference = paired_difference(*cut(longer, shorter, 100))
    assert difference.mean == (10 + 10 + 70 - 5) / 4
    assert difference.low < difference.mean and isnan(difference.high)


def test_two_censored_lifetimes_are_not_a_tie():
    pairs = cut([200, 300, 400], [500, 500, 500], 100)
    paired = paired_ratio(*pairs)
    assert (paired.kind, paired.wins, paired.losses, paired.test) == ("undecided", 0, 0, "")
    assert np.isnan(
        [paired.ratio, paired.low, paired.high, paired.p_value, paired_difference(*pairs).mean]
    ).all()


def test_an_undecided_ratio_still_counts_the_decided_pairs():
    paired = paired_ratio(*cut([200] * 7, [200, 10, 20, 30, 40, 50, 60], 100))
    assert (paired.kind, paired.wins, paired.p_value) == ("undecided", 6, pytest.approx(2 / 2**6))


def test_a_run_that_ended_first_neither_wins_nor_loses():
    # Ours all end at 10 s, before the event. The other's comes earlier on six seeds, and later on six.
    paired = paired_ratio([10] * 12, [True] * 12, [1, 2, 3, 4, 5, 6, *range(11, 17)], [False] * 12)
    assert (paired.kind, paired.wins, paired.losses, paired.p_value) == ("at_least", 6, 0, 1)


def test_copies_of_one_run_are_no_evidence():
    paired = paired_ratio(*cut([200] * 30, [50] * 30, 100))
    assert (paired.ratio, paired.note) == (pytest.approx(2), "every seed gives the same value")
    assert isnan(paired.low) and isnan(paired.p_value)


def test_rounding_is_neither_a_win_nor_significant():
    base = np.array([1e6, 2e6, 3e6])
    paired = paired_ratio(*cut(base * (1 + np.array([1e-11, 2e-11, 1.5e-11])), base))
    assert (paired.ratio, paired.wins, paired.test) == (1, 0, "")


def test_a_lifetime_of_zero_has_no_ratio():
    paired = paired_ratio(*cut([5, 5], [0, 4]))
    assert isnan(paired.ratio) and paired.wins == 2


def test_holm_by_hand():
    # In order: 4 × 0.005, 3 × 0.01, 2 × 0.03, and 0.04 raised to its predecessor
    assert holm([0.01, nan, 0.04, 0.03, 0.005]) == pytest.approx([0.03, nan, 0.06, 0.06, 0.02], nan_ok=True)
    assert holm([0.9, 0.6]).tolist() == [1, 1]
