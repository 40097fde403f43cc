"""The rows of comparison.csv and metrics.csv: each strategy against the baseline, seed by seed."""

from math import nan
from typing import Any

import numpy as np

from wrsn.analysis import (
    geometric_mean_interval,
    holm,
    mean_interval,
    median,
    paired_difference,
    paired_ratio,
)
from wrsn.analysis.statistics import contrast
from wrsn.experiment.results.data_cost import data_cost
from wrsn.experiment.results.sample import Sample, baseline_of
from wrsn.simulation.recording.catalog import MetricInfo


def compare(samples: list[Sample], with_data_cost: bool = False) -> list[dict[str, Any]]:
    """The rows of comparison.csv for one sweep point. Their tests are one family for Holm's correction."""
    baseline = baseline_of(samples)
    rows = [_lifetime_row(sample, baseline) for sample in samples]
    for row, adjusted in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row["p_holm"] = adjusted
    if with_data_cost:
        return [row | data_cost(sample) for row, sample in zip(rows, samples, strict=True)]
    return rows


def _lifetime_row(sample: Sample, baseline: Sample) -> dict[str, Any]:
    pairs = sample.against(baseline)
    paired, difference = paired_ratio(*pairs), paired_difference(*pairs)
    middle, middle_censored = median(sample.values, sample.censored)
    restricted = mean_interval(sample.values)
    reach = sample.columns["reach_share"]
    reach = reach[~np.isnan(reach)]
    return {
        **sample.point.values,
        "strategy": sample.entry.name,
        "baseline": baseline.entry.name,
        "runs": len(sample.seeds),
        "censored_runs": int(sample.censored.sum()),
        "median_lifetime_s": middle,
        "median_censored": middle_censored,
        "ratio": paired.ratio,
        "ratio_low": paired.low,
        "ratio_high": paired.high,
        "ratio_kind": paired.kind,
        "wins": paired.wins,
        "losses": paired.losses,
        "pairs": len(pairs[0]),
        "difference_s": difference.mean,
        "difference_low_s": difference.low,
        "difference_high_s": difference.high,
        "test": paired.test or None,
        "p_value": paired.p_value,
        "p_holm": nan,
        "restricted_mean_s": restricted.mean,
        "restricted_mean_low_s": np.maximum(restricted.low, 0),
        "restricted_mean_high_s": np.minimum(restricted.high, sample.point.horizon),
        "reach_share": reach.mean() if len(reach) else nan,
        "bound_share": _bound_share(sample),
        "note": "the baseline" if sample is baseline else paired.note or None,
    }


def _bound_share(sample: Sample) -> float:
    shares = sample.columns["bound_share"]
    return geometric_mean_interval(shares[~np.isnan(shares)]).mean


def compare_on(column: str, info: MetricInfo, samples: list[Sample]) -> list[dict[str, Any]]:
    """The rows of metrics.csv for one metric at one sweep point.

    Their p-values are Holm-corrected together.
    """
    baseline = baseline_of(samples)
    rows = [_metric_row(column, info, sample, baseline) for sample in samples]
    for row, adjusted in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row["p_holm"] = adjusted
    return rows


def _wins_and_losses(info: MetricInfo, sample: Sample, baseline: Sample) -> tuple[int, int]:
    """The seeds on which a strategy did better and worse. Where neither way is better, higher wins."""
    pairs = sample.against(baseline)
    # A network that dies early would otherwise win on distance driven, and on every other total.
    alike = sample.ended_with(baseline) if info.depends_on_end else slice(None)
    paired = contrast(*(values[alike] for values in pairs))
    return (paired.below, paired.above) if info.better == "lower" else (paired.above, paired.below)


def _metric_row(column: str, info: MetricInfo, sample: Sample, baseline: Sample) -> dict[str, Any]:
    pairs = sample.against(baseline)
    own, paired = mean_interval(sample.values), contrast(*pairs)
    wins, losses = _wins_and_losses(info, sample, baseline)
    note = paired.difference.note
    if info.event and paired.kind == "undecided":
        note = "some runs of both ended before the event"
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
        "note": "the baseline" if sample is baseline else note or None,
    }
