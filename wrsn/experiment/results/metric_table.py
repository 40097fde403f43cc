"""The rows of metrics.csv: each strategy against the baseline on any metric, seed by seed."""

from math import nan
from typing import Any

import numpy as np

from wrsn.analysis import holm, mean_interval
from wrsn.analysis.paired import Contrast, contrast
from wrsn.experiment.results.sample import Sample, baseline_of
from wrsn.simulation.recording.catalog import MetricInfo


def compare_on(column: str, info: MetricInfo, samples: list[Sample]) -> list[dict[str, Any]]:
    """A row for each strategy of one sweep point. Their tests are one family for Holm's correction."""
    baseline = baseline_of(samples)
    rows = [_row(column, info, sample, baseline) for sample in samples]
    for row, adjusted in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row["p_holm"] = adjusted
    return rows


def wins_and_losses(paired: Contrast, info: MetricInfo) -> tuple[int, int]:
    """The seeds on which a strategy did better and worse. Where neither way is better, higher wins."""
    if info.better == "lower":
        return paired.below, paired.above
    return paired.above, paired.below


def _row(column: str, info: MetricInfo, sample: Sample, baseline: Sample) -> dict[str, Any]:
    pairs = sample.against(baseline)
    own, paired = mean_interval(sample.values), contrast(*pairs)
    wins, losses = wins_and_losses(paired, info)
    return {
        **sample.point.values,
        "metric": column,
        "strategy": sample.entry.name,
        "baseline": baseline.entry.name,
        "runs": len(sample.seeds),
        "mean": own.mean,
        "mean_low": own.low,
        "mean_high": nan if sample.censored.any() else own.high,
        "difference": paired.difference.mean,
        "difference_low": paired.difference.low,
        "difference_high": paired.difference.high,
        "wins": wins,
        "losses": losses,
        "p_value": nan if sample is baseline else paired.p_value,
        "p_holm": nan,
        "pairs": len(pairs[0]),
        "censored_runs": int(np.sum(sample.censored)),
        "difference_kind": paired.kind,
        "test": paired.test or None,
        "note": "the baseline" if sample is baseline else paired.difference.note or None,
    }
