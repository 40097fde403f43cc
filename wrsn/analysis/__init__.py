"""Lifetime statistics, paired by seed and aware of censoring, and the upper bound."""

from wrsn.analysis.intervals import Estimate, geometric_mean_interval, mean_interval
from wrsn.analysis.lifetimes import median, survival
from wrsn.analysis.paired import Paired, holm, paired_difference, paired_ratio

__all__ = [
    "Estimate",
    "Paired",
    "geometric_mean_interval",
    "holm",
    "mean_interval",
    "median",
    "paired_difference",
    "paired_ratio",
    "survival",
]
