"""The comparison, the metrics and the sustain search as tables for a paper."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from wrsn.common.wording import printed_width
from wrsn.experiment.results.caveats import ends_differ
from wrsn.experiment.results.data_cost import collects
from wrsn.experiment.results.tables import Columns, Table, TableWriter, aligned_numbers
from wrsn.experiment.results.verdict import SIGNIFICANT
from wrsn.report.plotting.strategy_styles import StrategyStyle, bound_style
from wrsn.report.selection import Selection, rows_at
from wrsn.report.text.markup import Bold, PaperTable

_METRICS_IN_A_TABLE = 4  # more do not fit across a page
_CHARACTERS_ACROSS_A_PAGE = 125
_ARROWS = {"lower": " ↓", "higher": " ↑", None: ""}
_MARKS = {
    "↑": "↑: higher is better.",
    "↓": "↓: lower is better.",
    "‡": "‡: the runs ended at different times, so these values do not rank the strategies.",
}


class PaperTables:
    """The tables of the strategies that are `shown`, under the labels of their `styles`."""

    def __init__(self, shown: Selection, styles: Mapping[str, StrategyStyle]) -> None:
        self._shown, self._styles, self._results = shown, styles, shown.results
        self._writer = TableWriter(
            self._results.manifest, shown.locale, self._label, styles[shown.baseline].label
        )

    def lifetimes(self) -> list[PaperTable]:
        """`comparison`, and then a table for each quantity that `wrsn sustain` searched."""
        shown, searched = self._shown, self._results.sustain
        tables = [self._writer.lifetimes(shown.among(self._results.comparison))]
        if searched is not None:
            is_shown = searched["strategy"].isin(shown.strategies) | searched["is_bound"]
            by_quantity = rows_at(searched[is_shown], shown.fixed).groupby("quantity", sort=False)
            tables += [self._writer.search(str(find), rows) for find, rows in by_quantity]
        return list(map(self._for_paper, tables))

    def metrics(self, metrics: Sequence[str]) -> list[PaperTable]:
        """Tables of the metrics side by side, named metrics, metrics-2 and so on, and then one for each."""
        tables = []
        for part, start in enumerate(range(0, len(metrics), _METRICS_IN_A_TABLE), 1):
            name = "metrics" if part == 1 else f"metrics-{part}"
            tables.append(self._side_by_side(name, metrics[start : start + _METRICS_IN_A_TABLE]))
        for metric in metrics:
            info = self._results.about(metric)
            tables.append(self._writer.metric(metric, info, self._rows(metric), self._ends_differ(metric)))
        return list(map(self._for_paper, tables))

    def wide(self, metrics: Sequence[str]) -> list[PaperTable]:
        """In a sweep, a table of its points by the strategies for each metric. The first is named wide."""
        if len(self._results.points) < 2:
            return []
        names = ["wide", *(f"wide-{metric}" for metric in metrics[1:])]
        return [table for pair in zip(names, metrics, strict=True) for table in self._wide(*pair)]

    def _wide(self, name: str, metric: str) -> Iterator[PaperTable]:
        """One metric's wide table. Strategies that do not fit across a page go on in another."""
        shown, table, say = self._shown, self._results.wide_table(metric), self._shown.locale.say
        cells, merit = table.cells(shown.locale)[shown.strategies], table.merit[shown.strategies]
        rows = []
        for row, point in enumerate(self._results.points):
            if shown.fixed.items() <= point.values.items():
                texts, best = cells.loc[row].tolist(), merit.loc[row].dropna()
                if table.ranks and len(best) > 1:
                    texts = [Bold(text) if text == cells.loc[row, best.idxmax()] else text for text in texts]
                rows.append(([shown.text(*pair) for pair in point.values.items()], texts))
        caption = [say("{title}.", title=table.title(shown.locale))]
        if any(isinstance(text, Bold) for _, texts in rows for text in texts):
            caption.append(say("Bold: the best mean in its row, whose lead need not be significant."))
        if any("≥" in text for _, texts in rows for text in texts):
            caption.append(say("≥: a lower limit, because some runs ended before the event."))
        if collects(self._results.points):
            caption.append(say("Chargers collect data here, so read this with the delay and the loss."))
        keys = [shown.title(key) for key in self._results.swept]
        labels = [self._styles[strategy].label for strategy in shown.strategies]
        for part, columns in enumerate(_columns_that_fit(keys, labels), 1):
            yield PaperTable(
                name if part == 1 else f"{name}-{part}",
                " ".join(caption).replace("。 ", "。"),
                [*keys, *labels[columns]],
                [[[*values, *texts[columns]] for values, texts in rows]],
                "l" * len(keys) + "r" * len(labels[columns]),
            )

    def _side_by_side(self, name: str, metrics: Sequence[str]) -> Table:
        """The means of several metrics, in a column each."""
        locale, say = self._shown.locale, self._shown.locale.say
        finished = self._shown.among(self._results.comparison).reset_index(drop=True)
        columns: Columns = {say("Strategy"): self._label}
        for metric in metrics:
            info, rows = self._results.about(metric), self._rows(metric)
            scale = locale.scale(rows["mean"], info.unit)
            heading = scale.title(say(info.title)) + (
                "‡" if self._ends_differ(metric) else _ARROWS[info.better]
            )
            cell = partial(_mean, rows, aligned_numbers(rows["mean"], scale))
            columns[f"{heading} ({metric})" if heading in columns else heading] = cell

        cells = "".join(cell(row) for cell in list(columns.values())[1:] for _, row in finished.iterrows())
        caption = [say("Means over {seeds}.", seeds=locale.seeds(finished["runs"]))]
        if "±" in cells:
            caption.append(say("±: half of the 95 % confidence interval."))
        caption += [say(text) for mark, text in _MARKS.items() if any(mark in title for title in columns)]
        if "*" in cells:
            test = "*: differs from {baseline} in a paired test with Holm's correction (p < 0.05)."
            caption.append(say(test, baseline=self._writer.baseline))
        if "†" in cells:
            caption.append(say("†: some runs have no value, and are left out."))
        if "≥" in cells:
            caption.append(say("≥: a lower limit, because some runs ended before the event."))
        return Table(name, caption, finished, columns)

    def _rows(self, metric: str) -> pd.DataFrame:
        return self._shown.among(self._results.compare(metric)).reset_index(drop=True)

    def _ends_differ(self, metric: str) -> bool:
        results = self._results
        return ends_differ(results.about(metric), self._shown.among(results.runs), list(results.swept))

    def _label(self, row: Any) -> str:
        if row.get("is_bound"):
            return bound_style(row.strategy, row.quantity, self._shown.locale).label
        return self._styles[row.strategy].label

    def _for_paper(self, table: Table) -> PaperTable:
        """The table with its swept keys in front, and a group of rows for each sweep point."""
        shown, swept, groups = self._shown, list(self._results.swept), []
        order = {strategy: index for index, strategy in enumerate(shown.strategies)}
        for point, cells in table.by_point(swept):
            names = sorted(cells, key=lambda name: order.get(name, len(order)))
            lines = [[*("" for _ in swept), *cells[name]] for name in names]
            lines[0][: len(swept)] = [shown.text(key, value) for key, value in point.items()]
            groups.append(lines)
        align = "l" * (len(swept) + 1) + "r" * (len(table.columns) - 1)
        caption = " ".join(table.caption).replace("。 ", "。")
        return PaperTable(table.name, caption, [*map(shown.title, swept), *table.columns], groups, align)


def _columns_that_fit(keys: list[str], labels: list[str]) -> Iterator[slice]:
    """Runs of strategies that fit across a page, beside the columns of the swept keys."""
    start, used = 0, 0
    for column, label in enumerate(labels):
        width = min(max(printed_width(label), 6), 20) + 2
        if used and used + width + sum(printed_width(key) + 2 for key in keys) > _CHARACTERS_ACROSS_A_PAGE:
            yield slice(start, column)
            start, used = column, 0
        used += width
    yield slice(start, None)


def _mean(rows: pd.DataFrame, write: Callable[[float], str], finished: Any) -> str:
    """A metric's cell for a row of comparison.csv, whose rows are in the same order as the metric's."""
    row = rows.loc[finished.name]
    text = write(row["mean"])
    if row["censored_runs"]:
        text = f"≥ {text}"
    elif not math.isnan(row["mean_high"]):
        text += f" ± {write(row['mean_high'] - row['mean'])}"
    if row["p_holm"] < SIGNIFICANT:
        text += "*"
    if 0 < row["runs"] < finished["runs"]:
        text += "†"
    return text
