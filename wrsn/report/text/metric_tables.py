"""Any metrics as tables for a paper: their means side by side, and each one's paired differences."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wrsn.common.scales import Scale
from wrsn.experiment.results.caveats import ends_differ
from wrsn.experiment.results.comparison import estimate_text, mean_kind
from wrsn.experiment.results.metric_verdict import SIGNIFICANT
from wrsn.report.plotting.strategy_styles import StrategyStyle
from wrsn.report.selection import Selection
from wrsn.report.text.markup import PaperTable
from wrsn.report.text.tables import NOTHING, Columns, paired_columns, paper_table, with_interval

_METRICS_IN_A_TABLE = 4  # more do not fit across a page
_ARROWS = {"lower": " ↓", "higher": " ↑", None: ""}
_DIRECTIONS = {"lower": "Lower is better.", "higher": "Higher is better.", None: "A win is a higher value."}
_UNEQUAL_ENDS = "The runs ended at different times, so these values do not rank the strategies."
_MARKS = {
    "↑": "↑: higher is better.",
    "↓": "↓: lower is better.",
    "‡": "‡: the runs ended at different times, so these values do not rank the strategies.",
}
_DIGITS, _MOST_DECIMALS = 3, 6


def metric_tables(
    shown: Selection, styles: Mapping[str, StrategyStyle], metrics: Sequence[str]
) -> list[PaperTable]:
    """`metrics`, with `metrics-2` and so on if there are many, and then `metric-COLUMN` for each."""
    tables = []
    for part, start in enumerate(range(0, len(metrics), _METRICS_IN_A_TABLE), 1):
        name = "metrics" if part == 1 else f"metrics-{part}"
        tables.append(_overview(name, shown, styles, metrics[start : start + _METRICS_IN_A_TABLE]))
    return tables + [_differences(shown, styles, metric) for metric in metrics]


class _Numbers:
    """Writes the values of one metric in one unit, and with the same decimals, so that they line up."""

    def __init__(self, shown: Selection, metric: str) -> None:
        self.info = shown.results.about(metric)
        self.ends_differ = ends_differ(self.info, shown.among(shown.results.runs), list(shown.results.swept))
        self.rows = shown.among(shown.results.compare(metric)).reset_index(drop=True)
        self.scale: Scale = shown.lettering.scale(self.rows["mean"], self.info.unit)
        sizes = self.rows["mean"].abs() / self.scale.size
        typical = sizes[sizes > 0].median()
        self._decimals = 0
        if not math.isnan(typical):
            self._decimals = max(_DIGITS - 1 - math.floor(math.log10(typical)), 0)

    def text(self, value: float) -> str:
        if math.isnan(value):
            return NOTHING
        value /= self.scale.size
        if self._decimals > _MOST_DECIMALS:
            return f"{value:.{_DIGITS}g}".replace("-", "−")
        return f"{value:z.{self._decimals}f}".replace("-", "−")


def _overview(
    name: str, shown: Selection, styles: Mapping[str, StrategyStyle], metrics: Sequence[str]
) -> PaperTable:
    say, finished = shown.lettering.say, shown.among(shown.results.comparison).reset_index(drop=True)
    columns: Columns = {say("Strategy"): lambda row: styles[row.strategy].label}
    for metric in metrics:
        numbers = _Numbers(shown, metric)
        heading = numbers.scale.title(say(numbers.info.title))
        heading += "‡" if numbers.ends_differ else _ARROWS[numbers.info.better]
        columns[f"{heading} ({metric})" if heading in columns else heading] = partial(_mean, numbers)

    cells = "".join(cell(row) for cell in list(columns.values())[1:] for _, row in finished.iterrows())
    caption = [say("Means over {seeds}.", seeds=shown.seeds_in(finished["runs"], say))]
    if "±" in cells:
        caption.append(say("±: half of the 95 % confidence interval."))
    caption += [say(meaning) for mark, meaning in _MARKS.items() if any(mark in title for title in columns)]
    if "*" in cells:
        test = "*: differs from {baseline} in a paired test with Holm's correction (p < 0.05)."
        caption.append(say(test, baseline=styles[shown.baseline].label))
    if "†" in cells:
        caption.append(say("†: some runs have no value, and are left out."))
    if "≥" in cells:
        caption.append(say("≥: a lower limit, because some runs ended before the event."))
    return paper_table(name, caption, shown, finished, columns)


def _mean(numbers: _Numbers, finished: Any) -> str:
    """The cell for a row of comparison.csv, whose rows are in the same order as each metric's."""
    row = numbers.rows.loc[finished.name]
    text = numbers.text(row["mean"])
    if row["censored_runs"]:
        text = f"≥ {text}"
    elif not math.isnan(row["mean_high"]):
        text += f" ± {numbers.text(row['mean_high'] - row['mean'])}"
    if row["p_holm"] < SIGNIFICANT:
        text += "*"
    if 0 < row["runs"] < finished["runs"]:
        text += "†"
    return text


def _differences(shown: Selection, styles: Mapping[str, StrategyStyle], metric: str) -> PaperTable:
    say, numbers = shown.lettering.say, _Numbers(shown, metric)
    rows: pd.DataFrame = numbers.rows

    def mean(row: Any) -> str:
        return estimate_text(
            numbers.text, row["mean"], row.mean_low, row.mean_high, mean_kind(row.censored_runs)
        )

    def difference(row: Any) -> str:
        if row.strategy == row.baseline:
            return say("baseline")
        if row.difference_kind == "undecided":
            return say("undecided")
        return estimate_text(
            numbers.text, row.difference, row.difference_low, row.difference_high, row.difference_kind
        )

    title = numbers.scale.title(say(numbers.info.title))
    seeds = shown.seeds_in(rows["runs"][rows["runs"] > 0], say)
    caption = [say("{title} ({seeds}).", title=title, seeds=seeds)]
    columns: Columns = {say("Strategy"): lambda row: styles[row.strategy].label}
    if rows["runs"].nunique() > 1:
        columns[say("Runs")] = lambda row: str(row.runs)
    if rows["censored_runs"].any():
        columns[say("Censored")] = lambda row: str(row.censored_runs)
        caption.append(say("A censored run ended before the event, which makes a figure one-sided (≥, ≤)."))
    columns[with_interval(shown, "Mean", rows[["mean_low", "mean_high"]])] = mean
    if np.any(rows["strategy"] != rows["baseline"]):
        columns[with_interval(shown, "Difference", rows[["difference_low", "difference_high"]])] = difference
        meaning = "Difference: the mean of the seed-paired differences from {baseline}."
        caption += [
            say(_UNEQUAL_ENDS if numbers.ends_differ else _DIRECTIONS[numbers.info.better]),
            say(meaning, baseline=styles[shown.baseline].label),
        ]
    tests, explanation = paired_columns(shown, rows)
    if numbers.ends_differ:
        tests.pop(say("Wins–losses"), None)
    return paper_table(f"metric-{metric}", caption + explanation, shown, rows, columns | tests)
