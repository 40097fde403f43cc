"""The distribution of one strategy's lifetimes. A censored lifetime holds the horizon."""

import numpy as np
from numpy.typing import ArrayLike


def survival(lifetimes: ArrayLike, censored: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The Kaplan-Meier curve as (times, shares): from each time on, that share of networks is alive.

    It starts at (0, 1) and ends at the longest lifetime seen, above zero if that one is censored.
    """
    spans = np.asarray(lifetimes, dtype=float)
    times, group, ended = np.unique(spans, return_inverse=True, return_counts=True)
    died = np.bincount(group, weights=~np.asarray(censored, dtype=bool), minlength=len(times))
    at_risk = len(spans) - np.cumsum(ended) + ended
    return np.append(0.0, times), np.append(1.0, np.cumprod(1 - died / at_risk))


def median(lifetimes: ArrayLike, censored: ArrayLike) -> tuple[float, bool]:
    """The median lifetime under one horizon, and whether it is only a lower limit."""
    spans = np.asarray(lifetimes, dtype=float)
    if len(spans) == 0:
        return np.nan, False
    # Censored runs are the longest, so they reach the middle once they are half of all.
    return float(np.median(spans)), bool(2 * np.count_nonzero(censored) >= len(spans))
