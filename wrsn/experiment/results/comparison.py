"""The rows of comparison.csv: each strategy against the baseline, seed by seed."""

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
from wrsn.experiment.results.data_cost import data_cost
from wrsn.experiment.results.sample import Sample, baseline_of


def compare(samples: list[Sample], with_data_cost: bool = False) -> list[dict[str, Any]]:
    """A row for each strategy of one sweep point. Their tests are one family for Holm's correction."""
    baseline = baseline_of(samples)
    rows = [_row(sample, baseline) for sample in samples]
    for row, adjusted in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row["p_holm"] = adjusted
    if with_data_cost:
        return [row | data_cost(sample) for row, sample in zip(rows, samples, strict=True)]
    return rows


def _row(sample: Sample, baseline: Sample) -> dict[str, Any]:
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
