"""Lifetime statistics, paired by seed and aware of censoring, and the upper bound."""

from wrsn.analysis.statistics import (
    Estimate,
    Paired,
    geometric_mean_interval,
    holm,
    mean_interval,
    median,
    paired_difference,
    paired_ratio,
    survival,
)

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
