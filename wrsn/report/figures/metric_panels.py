"""What the curves and the bars of a metric share: its means, the panels, the y axis and the caption."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Transform, offset_copy

from wrsn.analysis import geometric_mean_interval
from wrsn.common.arrays import Floats
from wrsn.common.wording import in_sentence
from wrsn.errors import NothingToDraw
from wrsn.experiment import Results
from wrsn.experiment.results.caveats import ends_differ
from wrsn.experiment.results.key_words import key_name
from wrsn.experiment.results.tables import search_mean
from wrsn.report.labels.names import metric_info, sustain_title
from wrsn.report.plotting.axes import log_axis, spans_decades
from wrsn.report.plotting.canvas import Canvas, Handle, mark_key
from wrsn.report.plotting.plot import Plot
from wrsn.report.selection import rows_at
from wrsn.simulation.recording.catalog import LIFETIME, MetricInfo

_COLUMNS = ["value", "low", "high", "kind"]


@dataclass(frozen=True)
class Estimates:
    """A metric's means with their intervals. `table` has a row for each sweep point and strategy."""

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
        title = sustain_title(quantity, table, canvas.locale)
        return Estimates(table[keys + _COLUMNS], info, title, f"the {search_mean(quantity)} over seeds")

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


MOST_PANELS = 12
_NARROWEST_PANEL = 1.7  # inches
_CARETS = {"at_least": (10, 2.8), "at_most": (11, -2.8)}  # matplotlib's marker, and its rise in points


class MetricPanels:
    """A metric across one swept key, or none, with a panel for each value of the other keys."""

    def __init__(self, canvas: Canvas, metric: str, across: str | None) -> None:
        self._canvas, self._metric, self._across = canvas, metric, across
        shown = canvas.shown
        self._fixed = {key: value for key, value in shown.fixed.items() if key != across}
        others = [key for key in shown.results.swept if key != across and key not in self._fixed]
        # Keys that would make too many panels stay at their first value.
        while math.prod(len(shown.values(key)) for key in others) > MOST_PANELS:
            key = others.pop()
            self._fixed[key] = shown.point[key]
        self.points = [
            dict(zip(others, values, strict=True)) for values in product(*map(shown.values, others))
        ]

        self._found = estimates(canvas, metric)
        table = self._found.table
        self.data = rows_at(table[table["strategy"].isin(shown.strategies)], self._fixed)
        valued = set(self.data.dropna(subset="value")["strategy"])
        if not valued:
            raise NothingToDraw(f"no run has a value for {metric}", "Choose another metric.")
        self.names = [name for name in shown.strategies if name in valued]
        self._scale = canvas.scale(self.data["value"], self._found.info.unit)
        self._with_intervals = canvas.options.get("errors") != "none"

        width = canvas.for_curves() if len(self.points) <= 2 else "double"
        # As few rows as fit, filled evenly.
        rows = math.ceil(len(self.points) / max(1, int(canvas.inches(width) / _NARROWEST_PANEL)))
        columns = math.ceil(len(self.points) / rows)
        height = canvas.zoom * (0.45 + rows * (1.65 if rows == 1 else 1.4))
        self.axes = canvas.panels(
            len(self.points), height, columns=columns, width=width, sharex=True, sharey=True
        )
        self.inches = canvas.inches(width) / columns

    def rows(self, point: dict[str, Any], name: str) -> pd.DataFrame:
        """The estimates of one strategy in one panel."""
        return rows_at(self.data, {**point, "strategy": name})

    def heights(self, rows: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
        """Values and limits in the unit of the axis. A limit that is not known stands at its value."""
        value, low, high = (
            rows[column].fillna(rows["value"]).to_numpy(float) / self._scale.size
            for column in ("value", "low", "high")
        )
        return value, low, high

    def mark_one_sided(self, axes: Axes, x: Floats, rows: pd.DataFrame, color: str, where: Transform) -> None:
        """Draws a caret beside each value that rests on censored runs, pointing toward the true value."""
        y = self.heights(rows)[0]
        for kind, (caret, rise) in _CARETS.items():
            these = (rows["kind"] == kind).to_numpy()
            beside = offset_copy(where, self._canvas.figure, y=rise, units="points")
            look: dict[str, Any] = {"marker": caret, "ms": 3, "ls": "", "color": color, "zorder": 3}
            axes.plot(x[these], y[these], transform=beside, clip_on=False, in_layout=False, **look)

    def finish(self, x_title: str, legend: list[tuple[Handle, str]], *, from_zero: bool = False) -> Plot:
        """Sets up what is around the drawn values. With `from_zero`, only the user asks for a log scale."""
        canvas, shown, kinds = self._canvas, self._canvas.shown, set(self.data["kind"])
        values = self.data["value"].dropna()
        # The wide intervals of two or three seeds would flatten the curves on a linear scale.
        tops = pd.concat([values, self.data["high"].dropna()]) if self._with_intervals else values
        is_wide = spans_decades(values) or (spans_decades(tops) and self.data["low"].min() > 0)
        suits_log = not from_zero and (self._metric == "ratio" or is_wide)
        logarithmic = canvas.is_logarithmic("y", suits_log, values)
        horizon_is_swept = "horizon" in shown.results.swept and "horizon" not in self._fixed
        with_horizon = self._metric == LIFETIME and "at_least" in kinds and not horizon_is_swept
        for axes, point in zip(self.axes, self.points, strict=True):
            self._y_axis(axes, logarithmic)
            if with_horizon:
                axes.axhline(shown.horizon / self._scale.size, color="0.55", lw=0.5, dashes=(3, 2), zorder=1)
            if point:
                text = canvas.where(point)
                axes.set_title(canvas.wrap(text[0].upper() + text[1:], round(14 * self.inches)))
        if self._fixed and x_title:
            x_title = canvas.say("{title}; at {point}", title=x_title, point=canvas.where(self._fixed))
        elif self._fixed:
            x_title = canvas.say("At {point}", point=canvas.where(self._fixed))
        canvas.titles(x_title, self._scale.title(self._found.axis_title))

        if kinds & set(_CARETS):
            legend = [*legend, (mark_key("o", "white"), canvas.say("Censored"))]
        elif "partial" in kinds:
            legend = [*legend, (mark_key("o", "white"), canvas.say("Missing in some runs"))]
        canvas.legend(legend, length=1.5 if from_zero else 2.4)
        nothing = "all its values are the same" if values.nunique() == 1 and len(values) > 1 else ""
        caption = self._caption(logarithmic, with_horizon)
        return canvas.finish(self.data, caption, one_point=False, says_nothing=nothing)

    def _y_axis(self, axes: Axes, logarithmic: bool) -> None:
        """Sets up the y axis, with the same limits for all panels."""
        values, low, high = self.heights(self.data.dropna(subset="value"))
        ends = np.concatenate([values, low, high]) if self._with_intervals else values
        axes.grid(axis="y")
        if self._metric == "ratio":
            axes.axhline(1, color="0.3", linewidth=0.6, zorder=1.5)
        if logarithmic:
            ends = ends[ends > 0]
            if self._metric == "ratio":
                ends = np.append(ends, 1)
            log_axis(axes.yaxis, ends.min(), ends.max())
            return
        top = max(ends.max(), 0)
        if self._found.info.unit == "%" and self.data["value"].max() <= 1:
            top = min(top, 1 / self._scale.size)
        bottom = ends.min() if values.min() < 0 else 0
        axes.set_ylim(1.08 * bottom, 1.08 * top if top > bottom else 1)

    def _caption(self, logarithmic: bool, with_horizon: bool) -> str:
        shown, kinds, found = self._canvas.shown, set(self.data["kind"]), self._found
        across = f"against {in_sentence(key_name(self._across))}" if self._across else "by strategy"
        parts = [f"{found.info.title} {across}: {found.kind_of_mean}"]
        if self._with_intervals and self.data[["low", "high"]].notna().any(axis=None):
            parts.append("with its 95 % confidence interval")
        if logarithmic:
            parts.append("on a log scale")
        sentences = [f"{', '.join(parts)}."]
        if kinds & set(_CARETS):
            cause = (
                "runs that ended before the event" if found.info.event else "runs that outlived the horizon"
            )
            if self._canvas.searches is not None:
                cause = "searches that stopped at their largest value"
            sentences.append(f"A hollow marker rests on {cause}, and the true value lies toward its arrow.")
        elif "partial" in kinds:
            sentences.append("A hollow marker is the mean of only those runs in which there is a value.")
        if with_horizon:
            sentences.append("The dashed line is the horizon.")
        if "undecided" in kinds:
            sentences.append("No ratio is drawn where both strategies have runs that outlived the horizon.")
        if found.info.total and shown.results.scenario["run_until"] != "horizon":
            sentences.append("This is a total over each run, so it grows with the lifetime.")
        elif ends_differ(found.info, shown.results.runs, list(shown.results.swept)):
            sentences.append("This is read where each run ended, and they ended at different times.")
        if self._fixed:
            sentences.append(f"Drawn at {shown.where(self._fixed)}.")
        return " ".join(sentences)


def mean_kind(censored_runs: int) -> str:
    """Whether a mean is "exact", or only a lower limit."""
    return "at_least" if censored_runs else "exact"
