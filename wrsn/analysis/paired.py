"""One strategy against another on the same seeds.

Every function takes four arrays with an entry per seed: the strategy's lifetimes and which of them
are censored, then the same for the baseline. A censored lifetime holds the horizon.
"""

from dataclasses import dataclass, replace
from math import nan
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from wrsn.analysis.intervals import Estimate, geometric_mean_interval, mean_interval

Kind = Literal["exact", "at_least", "at_most", "undecided"]


@dataclass(frozen=True)
class Paired:
    """The geometric mean of the paired ratios. What censoring leaves unknown is NaN."""

    ratio: float
    low: float
    high: float
    kind: Kind
    wins: int
    losses: int
    p_value: float
    test: str
    """ "t" on the log ratios, "sign" on wins and losses when a run is censored, or empty."""
    note: str


def paired_ratio(
    lifetimes: ArrayLike, censored: ArrayLike, base_lifetimes: ArrayLike, base_censored: ArrayLike
) -> Paired:
    """exp(mean(ln(lifetime / base lifetime))), with Student's 95 % interval on the logarithms."""
    ours, base = np.asarray(lifetimes, dtype=float), np.asarray(base_lifetimes, dtype=float)
    kind = _kind(censored, base_censored)
    # Two schedules that leave the same node to die differ only by rounding.
    differ = ~np.isclose(ours, base, rtol=1e-9, atol=0)
    wins, losses = int(np.sum(differ & (ours > base))), int(np.sum(differ & (ours < base)))
    if (ours > 0).all() and (base > 0).all():
        seen = geometric_mean_interval(np.where(differ, ours / base, 1.0))
    else:
        seen = Estimate(nan, note="a lifetime of zero has no ratio")

    p_value, test = seen.p_value, "t"
    if np.isnan(p_value):
        test = ""
    elif kind != "exact":
        p_value, test = _sign_test(wins, losses), "sign"
    held = _what_holds(seen, kind)
    return Paired(held.mean, held.low, held.high, kind, wins, losses, p_value, test, held.note)


def paired_difference(
    lifetimes: ArrayLike, censored: ArrayLike, base_lifetimes: ArrayLike, base_censored: ArrayLike
) -> Estimate:
    """mean(lifetime - base lifetime), keeping under censoring the same limits as the ratio."""
    ours, base = np.asarray(lifetimes, dtype=float), np.asarray(base_lifetimes, dtype=float)
    seen = mean_interval(np.where(np.isclose(ours, base, rtol=1e-9, atol=0), 0.0, ours - base))
    return _what_holds(seen, _kind(censored, base_censored))


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm's step-down correction of a family of tests. A NaN is no test and stays NaN."""
    raw = np.asarray(p_values, dtype=float)
    tests = np.count_nonzero(~np.isnan(raw))
    order = np.argsort(raw)[:tests]
    adjusted = np.full(len(raw), nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(raw[order] * np.arange(tests, 0, -1)))
    return adjusted


def _kind(censored: ArrayLike, base_censored: ArrayLike) -> Kind:
    if np.any(censored):
        return "undecided" if np.any(base_censored) else "at_least"
    return "at_most" if np.any(base_censored) else "exact"


def _what_holds(seen: Estimate, kind: Kind) -> Estimate:
    """The horizon shortens a censored lifetime, so only the limit on that side stays true."""
    match kind:
        case "exact":
            return seen
        case "at_least":
            return replace(seen, high=nan, p_value=nan)
        case "at_most":
            return replace(seen, low=nan, p_value=nan)
        case "undecided":
            return Estimate(nan, note="both outlive the horizon in some runs")


def _sign_test(wins: int, losses: int) -> float:
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
