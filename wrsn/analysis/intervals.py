"""Means over seeds with Student's 95 % interval."""

from dataclasses import dataclass
from math import nan, sqrt

import numpy as np
from numpy.typing import ArrayLike

CONFIDENCE = 0.95
_ROUNDING = 1e-12  # values that differ by less than this share are one value


@dataclass(frozen=True)
class Estimate:
    """A mean and its interval. Where there is no interval the limits are NaN and `note` says why."""

    mean: float
    low: float = nan
    high: float = nan
    p_value: float = nan
    """Student's two-sided test that the mean is 0, or that the geometric mean is 1."""
    note: str = ""


def mean_interval(values: ArrayLike) -> Estimate:
    """mean ± t(0.975, n - 1) · s / √n over a value per seed."""
    sample = np.asarray(values, dtype=float)
    return _student(sample, scale=float(np.abs(sample).max(initial=0)))


def geometric_mean_interval(values: ArrayLike) -> Estimate:
    """The interval of `mean_interval` on the logarithms, taken back."""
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
