"""A metric's mean and interval at each point of a sweep."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wrsn.analysis import geometric_mean_interval, mean_interval
from wrsn.report.labels.names import metric_info, sustain_mean
from wrsn.report.plotting.canvas import Canvas
from wrsn.simulation.recording.catalog import LIFETIME, MetricInfo

_COLUMNS = ["value", "low", "high", "kind"]


@dataclass(frozen=True)
class Estimates:
    """`table` has a row for each sweep point and strategy."""

    table: pd.DataFrame
    info: MetricInfo
    axis_title: str  # in the language of the figure
    kind_of_mean: str


def estimates(canvas: Canvas, metric: str) -> Estimates:
    results = canvas.shown.results
    keys, info = [*results.swept, "strategy"], metric_info(results, metric)
    if metric == "ratio":
        table = results.comparison.query("strategy != baseline")
        table = table[[*keys, "ratio", "ratio_low", "ratio_high", "ratio_kind"]]
        label = canvas.styles[results.baseline].label
        return Estimates(
            table.set_axis(keys + _COLUMNS, axis=1),
            replace(info, title=f"Lifetime relative to {label}"),
            canvas.say("Lifetime relative to {strategy}", strategy=label),
            "the geometric mean of the seed-paired ratios",
        )
    if results.sustain is not None and metric not in results.runs:
        quantity = metric.removeprefix("sustain_")
        table = results.sustain[(results.sustain["quantity"] == quantity) & ~results.sustain["is_bound"]]
        mean = f"the {sustain_mean(quantity)} over seeds"
        return Estimates(table[keys + _COLUMNS], info, canvas.say(info.title), mean)

    # Lifetimes are skewed, and the ratio of two geometric means is the paired ratio.
    geometric = metric == LIFETIME and (results.runs[metric] > 0).all()
    rows = []
    for values, runs in results.runs.groupby(keys, sort=False, dropna=False):
        known = runs[metric][np.isfinite(runs[metric])]
        estimate = geometric_mean_interval(known) if geometric else mean_interval(known)
        high, kind = estimate.high, "exact"
        if metric == LIFETIME and runs["censored"].any():
            high, kind = math.nan, "at_least"
        elif 0 < len(known) < len(runs):
            kind = "partial"
        rows.append([*values, estimate.mean, estimate.low, high, kind])
    mean = f"the {'geometric mean' if geometric else 'mean'} over {canvas.shown.seeds}"
    return Estimates(pd.DataFrame(rows, columns=keys + _COLUMNS), info, canvas.say(info.title), mean)
