"""Statistics over seeds: means with intervals, censored lifetimes, and paired comparisons."""

from dataclasses import dataclass, replace
from math import nan, sqrt
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

CONFIDENCE = 0.95
_ROUNDING = 1e-12  # values that differ by less than this share are one value


@dataclass(frozen=True)
class Estimate:
    """A mean over seeds with its 95 % confidence interval, in the unit of the values.

    Attributes:
        mean: the mean.
        low, high: the limits of the interval, or NaN where there is none.
        p_value: of Student's two-sided test that the mean is 0, or that the geometric mean is 1.
        note: why there is no interval, if there is none.
    """

    mean: float
    low: float = nan
    high: float = nan
    p_value: float = nan
    note: str = ""


def mean_interval(values: ArrayLike) -> Estimate:
    """Estimates a mean with Student's 95 % interval: mean ± t(0.975, n − 1) · s / √n.

    Args:
        values: (n,), one for each seed.

    Returns:
        The mean and its interval, in the unit of the values.

    Examples:
        >>> from wrsn.analysis import mean_interval
        >>> found = mean_interval([1, 2, 3])
        >>> found.mean, round(found.high, 2)
        (2.0, 4.48)
    """
    sample = np.asarray(values, dtype=float)
    return _student(sample, scale=float(np.abs(sample).max(initial=0)))


def geometric_mean_interval(values: ArrayLike) -> Estimate:
    """Estimates a geometric mean, by `mean_interval` on the logarithms.

    Args:
        values: (n,), one positive number for each seed.

    Returns:
        The geometric mean and its 95 % interval, in the unit of the values.

    Examples:
        >>> from wrsn.analysis import geometric_mean_interval
        >>> round(geometric_mean_interval([1, 10, 100]).mean, 6)
        10.0
    """
    sample = np.asarray(values, dtype=float)
    if (sample <= 0).any():
        return Estimate(nan, note="a value is zero")
    logs = _student(np.log(sample), scale=1)
    with np.errstate(over="ignore"):
        mean, low, high = np.exp([logs.mean, logs.low, logs.high]).tolist()
    return Estimate(mean, low, high, logs.p_value, logs.note)


def _student(sample: np.ndarray, scale: float) -> Estimate:
    from scipy.special import stdtr, stdtrit

    count = len(sample)
    if count == 0:
        return Estimate(nan, note="no seeds")
    mean = float(sample.mean())
    if count == 1:
        return Estimate(mean, note="one seed gives no interval")
    if not np.isfinite(mean):
        return Estimate(mean, note="a value is not finite")
    if np.ptp(sample) <= _ROUNDING * scale:
        return Estimate(mean, note="every seed gives the same value")
    error = float(sample.std(ddof=1)) / sqrt(count)
    margin = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * error
    return Estimate(mean, mean - margin, mean + margin, float(2 * stdtr(count - 1, -abs(mean) / error)))


def survival(lifetimes: ArrayLike, censored: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Computes the Kaplan-Meier curve of the networks' lifetimes.

    Args:
        lifetimes: (n,), one for each seed, in any unit of time.
        censored: (n,), whether each network was still alive at the horizon. Its lifetime is then the horizon.

    Returns:
        Times, and the share of networks that is alive from each time on. The curve starts at (0, 1). It ends
        at the longest lifetime, and is above zero there if that one is censored.

    Examples:
        >>> from wrsn.analysis import survival
        >>> times, shares = survival([3, 5], [False, True])
        >>> times.tolist(), shares.tolist()
        ([0.0, 3.0, 5.0], [1.0, 0.5, 0.5])
    """
    spans = np.asarray(lifetimes, dtype=float)
    times, group, ended = np.unique(spans, return_inverse=True, return_counts=True)
    died = np.bincount(group, weights=~np.asarray(censored, dtype=bool), minlength=len(times))
    at_risk = len(spans) - np.cumsum(ended) + ended
    return np.append(0.0, times), np.append(1.0, np.cumprod(1 - died / at_risk))


def median(lifetimes: ArrayLike, censored: ArrayLike) -> tuple[float, bool]:
    """Computes the median lifetime of runs that have the same horizon.

    Args:
        lifetimes: (n,), one for each seed, in any unit of time.
        censored: (n,), whether each network was still alive at the horizon. Its lifetime is then the horizon.

    Returns:
        The median, and whether it is only a lower limit because half or more of the runs are censored.

    Examples:
        >>> from wrsn.analysis import median
        >>> median([3, 9, 9], [False, True, True])
        (9.0, True)
    """
    spans = np.asarray(lifetimes, dtype=float)
    if len(spans) == 0:
        return np.nan, False
    # Censored runs are the longest, so they reach the middle once they are half of all.
    return float(np.median(spans)), bool(2 * np.count_nonzero(censored) >= len(spans))


Kind = Literal["exact", "at_least", "at_most", "undecided"]

_SAME_VALUE = 1e-9  # two schedules that leave the same node to die differ by less, through rounding alone


@dataclass(frozen=True)
class Paired:
    """One strategy's lifetime as a multiple of a baseline's. What censoring leaves unknown is NaN.

    Attributes:
        ratio: the geometric mean of the ratios on each seed.
        low, high: the limits of its 95 % confidence interval.
        kind: "exact", or under censoring "at_least", "at_most" or "undecided".
        wins, losses: the numbers of seeds on which the strategy lived longer, and shorter.
        p_value: of the two-sided test that the ratio is 1.
        test: "t" on the logarithms of the ratios, "sign" on wins and losses if a run is censored, or empty.
        note: why a number is missing, if one is.
    """

    ratio: float
    low: float
    high: float
    kind: Kind
    wins: int
    losses: int
    p_value: float
    test: str
    note: str


@dataclass(frozen=True)
class Contrast:
    """The mean paired difference, its test, and the seeds on which the value is above and below the other."""

    difference: Estimate
    kind: Kind
    above: int
    below: int
    p_value: float
    test: str


class _Order(NamedTuple):
    """The numbers of pairs in which the first value is above the second, below it, or either."""

    above: int
    below: int
    unknown: int


def paired_ratio(
    lifetimes: ArrayLike, censored: ArrayLike, base_lifetimes: ArrayLike, base_censored: ArrayLike
) -> Paired:
    """Compares a strategy with a baseline seed by seed, as exp(mean(ln(lifetime / base lifetime))).

    Args:
        lifetimes: (n,), one for each seed, in any unit of time.
        censored: (n,), whether each network was still alive at the horizon. Its lifetime is then the horizon.
        base_lifetimes, base_censored: the same for the baseline, on the same seeds.

    Returns:
        The ratio, with Student's 95 % interval on the logarithms. Under censoring, only the limit that still
        holds is given.

    Examples:
        >>> from wrsn.analysis import paired_ratio
        >>> found = paired_ratio([2, 8], [False, False], [1, 1], [False, False])
        >>> round(found.ratio, 6), found.wins
        (4.0, 2)
    """
    ours, base = np.asarray(lifetimes, dtype=float), np.asarray(base_lifetimes, dtype=float)
    kind = _kind(censored, base_censored)
    differ = _differ(ours, base)
    order = _order(ours, censored, base, base_censored)
    if (ours > 0).all() and (base > 0).all():
        seen = geometric_mean_interval(np.where(differ, ours / base, 1.0))
    else:
        seen = Estimate(nan, note="a lifetime of zero has no ratio")

    p_value, test = _test(seen, kind, order)
    held = _what_holds(seen, kind)
    return Paired(held.mean, held.low, held.high, kind, order.above, order.below, p_value, test, held.note)


def paired_difference(
    lifetimes: ArrayLike, censored: ArrayLike, base_lifetimes: ArrayLike, base_censored: ArrayLike
) -> Estimate:
    """Compares a strategy with a baseline seed by seed, as mean(lifetime − base lifetime).

    Args:
        lifetimes: (n,), one for each seed, in any unit of time.
        censored: (n,), whether each network was still alive at the horizon. Its lifetime is then the horizon.
        base_lifetimes, base_censored: the same for the baseline, on the same seeds.

    Returns:
        The difference and its 95 % interval, in the lifetimes' unit. Under censoring, only the limit that
        still holds is given.

    Examples:
        >>> from wrsn.analysis import paired_difference
        >>> paired_difference([2, 8], [False, False], [1, 1], [False, False]).mean
        4.0
    """
    return contrast(lifetimes, censored, base_lifetimes, base_censored).difference


def contrast(
    values: ArrayLike, censored: ArrayLike, base_values: ArrayLike, base_censored: ArrayLike
) -> Contrast:
    """mean(value - base value) of any metric, with Student's interval and test on the differences."""
    ours, base = np.asarray(values, dtype=float), np.asarray(base_values, dtype=float)
    kind = _kind(censored, base_censored)
    order = _order(ours, censored, base, base_censored)
    seen = mean_interval(np.where(_differ(ours, base), ours - base, 0.0))
    return Contrast(_what_holds(seen, kind), kind, order.above, order.below, *_test(seen, kind, order))


def holm(p_values: ArrayLike) -> np.ndarray:
    """Corrects p-values for the number of tests, by Holm's step-down method.

    Args:
        p_values: (k,), one for each test. A NaN counts as no test.

    Returns:
        (k,), the corrected p-values in the same order. A NaN stays NaN.

    Examples:
        >>> from wrsn.analysis import holm
        >>> holm([0.04, 0.01]).tolist()
        [0.04, 0.02]
    """
    raw = np.asarray(p_values, dtype=float)
    tests = np.count_nonzero(~np.isnan(raw))
    order = np.argsort(raw)[:tests]
    adjusted = np.full(len(raw), nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(raw[order] * np.arange(tests, 0, -1)))
    return adjusted


def _differ(ours: np.ndarray, base: np.ndarray) -> np.ndarray:
    return np.asarray(~np.isclose(ours, base, rtol=_SAME_VALUE, atol=0))


def _order(ours: np.ndarray, censored: ArrayLike, base: np.ndarray, base_censored: ArrayLike) -> _Order:
    """Counts the pairs by which value is larger. That is known only if the smaller one is not censored."""
    differ = _differ(ours, base)
    above = int(np.sum(differ & (ours > base) & ~np.asarray(base_censored, dtype=bool)))
    below = int(np.sum(differ & (ours < base) & ~np.asarray(censored, dtype=bool)))
    return _Order(above, below, int(differ.sum()) - above - below)


def _test(seen: Estimate, kind: Kind, order: _Order) -> tuple[float, str]:
    """The p-value and the name of its test.

    Student's test needs every value, so censored runs get the sign test.
    """
    if np.isnan(seen.p_value):
        return nan, ""
    if kind == "exact":
        return seen.p_value, "t"
    return _sign_test(order), "sign"


def _kind(censored: ArrayLike, base_censored: ArrayLike) -> Kind:
    if np.any(censored):
        return "undecided" if np.any(base_censored) else "at_least"
    return "at_most" if np.any(base_censored) else "exact"


def _what_holds(seen: Estimate, kind: Kind) -> Estimate:
    """The estimate with only the limits that stay true although the horizon cut some runs short."""
    match kind:
        case "exact":
            return seen
        case "at_least":
            return replace(seen, high=nan, p_value=nan)
        case "at_most":
            return replace(seen, low=nan, p_value=nan)
        case "undecided":
            return Estimate(nan, note="both outlive the horizon in some runs")


def _sign_test(order: _Order) -> float:
    """The p-value of the two-sided sign test.

    Unknown pairs count against the leader. Leaving them out would favor the runs that end first.
    """
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(order.above, order.below) + order.unknown, sum(order), 0.5)))
