"""A metric's mean and interval at each point of a sweep."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from wrsn.analysis import geometric_mean_interval
from wrsn.experiment import Results
from wrsn.experiment.results.metric_table import mean_kind
from wrsn.report.labels.names import metric_info, sustain_mean, sustain_title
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
        canvas.searches = table
        title = sustain_title(quantity, table, canvas.lettering)
        return Estimates(table[keys + _COLUMNS], info, title, f"the {sustain_mean(quantity)} over seeds")

    # Lifetimes are skewed, and the ratio of two geometric means is the paired ratio.
    geometric = metric == LIFETIME and (results.runs[metric] > 0).all()
    table = _geometric_lifetimes(results.runs, keys) if geometric else _means(results, metric, keys)
    mean = f"the {'geometric mean' if geometric else 'mean'} over {canvas.shown.seeds}"
    return Estimates(table, info, canvas.say(info.title), mean)


def _geometric_lifetimes(runs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    rows = []
    for values, group in runs.groupby(keys, sort=False, dropna=False):
        estimate, censored = geometric_mean_interval(group[LIFETIME]), group["censored"].sum()
        high = math.nan if censored else estimate.high
        rows.append([*values, estimate.mean, estimate.low, high, mean_kind(censored)])
    return pd.DataFrame(rows, columns=keys + _COLUMNS)


def _means(results: Results, metric: str, keys: list[str]) -> pd.DataFrame:
    """The means of metrics.csv, whose rows are in the order of comparison.csv."""
    table, finished = results.compare(metric), results.comparison["runs"]
    kind = table["censored_runs"].map(mean_kind)
    table["kind"] = kind.mask((table["runs"] > 0) & (table["runs"] < finished), "partial")
    table = table.loc[finished > 0, [*keys, "mean", "mean_low", "mean_high", "kind"]]
    return table.set_axis(keys + _COLUMNS, axis=1)
