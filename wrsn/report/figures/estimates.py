"""A metric's mean and interval at each point of a sweep."""

import math

import numpy as np
import pandas as pd

from wrsn.analysis import geometric_mean_interval, mean_interval
from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment import Results
from wrsn.report.labels.names import metric_name, sustain_mean
from wrsn.report.plotting.canvas import Canvas


def _metrics(results: Results) -> list[str]:
    """All that can be drawn against a swept key."""
    numeric = results.runs.select_dtypes("number").columns.drop(["seed", *results.swept], errors="ignore")
    searched = [] if results.sustain is None else results.sustain["quantity"].unique()
    return [*numeric, "ratio", *(f"sustain_{quantity}" for quantity in searched)]


def estimates(canvas: Canvas, metric: str) -> tuple[pd.DataFrame, str, str, str]:
    """A row for each point and strategy, the metric's title and unit, and what kind of mean a value is."""
    results = canvas.shown.results
    keys, columns = [*results.swept, "strategy"], ["value", "low", "high", "kind"]
    if metric not in _metrics(results):
        raise InputError(Problem("metric", f"'{metric}' is not a metric", suggest(metric, _metrics(results))))
    if metric == "ratio":
        table = results.comparison.query("strategy != baseline")
        table = table[[*keys, "ratio", "ratio_low", "ratio_high", "ratio_kind"]].set_axis(
            keys + columns, axis=1
        )
        title = f"Lifetime relative to {canvas.styles[results.baseline].label}"
        return table, title, "", "the geometric mean of the seed-paired ratios"
    if results.sustain is not None and (quantity := metric.removeprefix("sustain_")) != metric:
        table = results.sustain[(results.sustain["quantity"] == quantity) & ~results.sustain["is_bound"]]
        return table[keys + columns], *metric_name(metric), f"the {sustain_mean(quantity)} over seeds"

    # Lifetimes are skewed, and the ratio of two geometric means is the paired ratio.
    geometric = metric == "lifetime_s" and (results.runs[metric] > 0).all()
    rows = []
    for values, runs in results.runs.groupby(keys, sort=False, dropna=False):
        known = runs[metric][np.isfinite(runs[metric])]
        estimate = (geometric_mean_interval if geometric else mean_interval)(known)
        censored = metric == "lifetime_s" and runs["censored"].any()
        kind = "at_least" if censored else "partial" if 0 < len(known) < len(runs) else "exact"
        rows.append([*values, estimate.mean, estimate.low, math.nan if censored else estimate.high, kind])
    what = f"the {'geometric ' * int(geometric)}mean over {canvas.shown.seeds}"
    return pd.DataFrame(rows, columns=keys + columns), *metric_name(metric), what
