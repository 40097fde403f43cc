"""The tables of a comparison as text. The terminal, a notebook and a paper all show these same cells."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from wrsn.common.language import ENGLISH, Locale
from wrsn.common.scales import PERCENT, ROUNDS, Scale, at_least, number, quantity, ratio_text, rounded
from wrsn.experiment.results.data_cost import collects
from wrsn.experiment.results.sustain_table import high_initial_share, horizon_text
from wrsn.experiment.storage.manifest import Manifest
from wrsn.simulation.recording.catalog import INITIAL_SHARE, MetricInfo

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Callable[[Any], str]]  # by heading: a function from a row to its cell

NOTHING = "–"
SEARCHES = {"traffic": "Sustainable traffic factor", "chargers": "Chargers needed"}
_DIRECTIONS = {"lower": "Lower is better.", "higher": "Higher is better.", None: "A win is a higher value."}
_UNEQUAL_ENDS = "The runs ended at different times, so these values do not rank the strategies."
_DIGITS, _MOST_DECIMALS = 3, 6


@dataclass(frozen=True)
class Table:
    """Rows of one of the CSV files, and how to show them. The first sentence of `caption` is its title."""

    name: str
    caption: list[str]
    rows: "pd.DataFrame"
    columns: Columns

    def by_point(self, swept: list[str]) -> Iterator[tuple[dict[str, Any], dict[str, list[str]]]]:
        """For each sweep point, its values of the `swept` keys, and the cells of each strategy."""
        groups = self.rows.groupby(swept, sort=False, dropna=False) if swept else [((), self.rows)]
        for _, group in groups if len(self.rows) else ():
            rows = [row for _, row in group.iterrows()]
            cells = {row.strategy: [cell(row) for cell in self.columns.values()] for row in rows}
            yield {key: rows[0][key] for key in swept}, cells


@dataclass(frozen=True)
class TableWriter:
    """Makes the tables of one scenario. `label` gives the text for the strategy or the bound of a row."""

    manifest: Manifest
    locale: Locale = ENGLISH
    label: Callable[[Any], str] = lambda row: f"({row.strategy})" if row.get("is_bound") else row.strategy
    baseline: str = ""  # its label

    def lifetimes(self, rows: "pd.DataFrame") -> Table:
        """The table of these rows of comparison.csv."""
        say, scale = self.locale.say, self.locale.scale(rows["median_lifetime_s"], "s")
        caption = [say("Network lifetime ({seeds}).", seeds=self.locale.seeds(rows["runs"]))]
        columns = self._first_columns(rows)
        columns[scale.title(say("Median"))] = lambda row: (
            at_least(rounded(row.median_lifetime_s / scale.size), row.median_censored)
            if row.runs
            else NOTHING
        )
        if rows["censored_runs"].any():
            columns[say("Censored")] = lambda row: str(row.censored_runs)
            first, *others = {point.horizon for point in self.manifest.points}
            caption.append(
                say(
                    "A censored run was still alive at {horizon}, which makes a figure one-sided (≥, ≤).",
                    horizon=say("the horizon") if others else quantity(first, "s"),
                )
            )
        if (rows["strategy"] != rows["baseline"]).any():
            columns |= self._ratio(rows)
            meaning = "Ratio: the geometric mean of the seed-paired ratios to {baseline}."
            caption.append(say(meaning, baseline=self._baseline))
        self._add_tests(rows, columns, caption)
        if rows["bound_share"].notna().any():
            columns[PERCENT.title(say("Of bound"))] = lambda row: (
                NOTHING if math.isnan(row.bound_share) else f"{100 * row.bound_share:.1f}"
            )
            caption.append(
                say("Of bound: first death over the upper bound or the horizon, whichever is less.")
            )
        self._add_data_cost(rows, columns, caption)
        return Table("comparison", caption, rows, columns)

    def metric(self, column: str, info: MetricInfo, rows: "pd.DataFrame", ends_differ: bool) -> Table:
        """The table of one metric's rows of metrics.csv. With `ends_differ`, it counts no wins."""
        say, scale = self.locale.say, self.locale.scale(rows["mean"], info.unit)
        write = aligned_numbers(rows["mean"], scale)

        def difference(row: Any) -> str:
            if row.strategy == row.baseline or row.difference_kind == "undecided":
                return say("baseline" if row.strategy == row.baseline else "undecided")
            limits = row.difference_low, row.difference_high
            return _estimate(write, row.difference, *limits, row.difference_kind)

        seeds = self.locale.seeds(rows["runs"][rows["runs"] > 0])
        caption = [say("{title} ({seeds}).", title=scale.title(say(info.title)), seeds=seeds)]
        columns = self._first_columns(rows)
        columns[self._heading("Mean", rows[["mean_low", "mean_high"]])] = lambda row: _estimate(
            write, row["mean"], row.mean_low, row.mean_high, "at_least" if row.censored_runs else "exact"
        )
        if (rows["strategy"] != rows["baseline"]).any():
            columns[self._heading("Difference", rows[["difference_low", "difference_high"]])] = difference
            meaning = "Difference: the mean of the seed-paired differences from {baseline}."
            caption.append(say(_UNEQUAL_ENDS if ends_differ else _DIRECTIONS[info.better]))
            caption.append(say(meaning, baseline=self._baseline))
        if rows["censored_runs"].any():
            columns[say("Censored")] = lambda row: str(row.censored_runs)
            caption.append(
                say("A censored run ended before the event, which makes a figure one-sided (≥, ≤).")
            )
        self._add_tests(rows, columns, caption, wins=not ends_differ)
        return Table(f"metric-{column}", caption, rows, columns)

    def search(self, find: str, rows: "pd.DataFrame") -> Table:
        """The table of one quantity's rows of sustain.csv."""
        say = self.locale.say
        columns: Columns = {
            say("Strategy"): self.label,
            self._heading(for_horizon("Mean", rows, self.locale), rows[["low"]]): lambda row: ratio_text(
                row.value, row.low, row.high, row.kind
            ),
            **self._ratio(rows),
        }
        caption = [
            say(
                "{title} (the {mean} over {seeds}), and the paired ratio to {baseline}.",
                title=for_horizon(SEARCHES[find], rows, self.locale),
                mean=say(search_mean(find)),
                seeds=self.locale.seeds(rows["runs"][rows["runs"] > 0]),
                baseline=self._baseline,
            )
        ]
        self._add_data_cost(rows, columns, caption)
        if share := high_initial_share(rows.to_dict("records")):
            columns[PERCENT.title(say("From initial charge"))] = partial(_cell, INITIAL_SHARE, PERCENT)
            caption.append(
                say(
                    "Up to {share} of the energy that the nodes used came from their initial charge, so these"
                    " values and ratios hold for this horizon only.",
                    share=PERCENT.text(share),
                )
            )
        return Table(f"sustain-{find}", caption, rows, columns)

    @property
    def _baseline(self) -> str:
        return self.baseline or self.manifest.points[0].baseline

    def _first_columns(self, rows: "pd.DataFrame") -> Columns:
        columns: Columns = {self.locale.say("Strategy"): self.label}
        if rows["runs"].nunique() > 1:
            columns[self.locale.say("Runs")] = lambda row: str(row.runs)
        return columns

    def _heading(self, title: str, limits: "pd.DataFrame") -> str:
        return self.locale.heading(title, limits.notna().any(axis=None))

    def _ratio(self, rows: "pd.DataFrame") -> Columns:
        def cell(row: Any) -> str:
            if row.strategy == row.baseline and not row.get("is_bound"):
                return self.locale.say("baseline")
            return self.locale.say(ratio_text(row.ratio, row.ratio_low, row.ratio_high, row.ratio_kind))

        return {self._heading("Ratio", rows[["ratio_low", "ratio_high"]]): cell}

    def _add_tests(
        self, rows: "pd.DataFrame", columns: Columns, caption: list[str], wins: bool = True
    ) -> None:
        """Adds the columns of wins and losses and of p-values, where there are any."""
        if wins and (rows["strategy"] != rows["baseline"]).any():
            columns[self.locale.say("Wins–losses")] = lambda row: (
                "" if row.strategy == row.baseline else f"{row.wins}–{row.losses}"
            )
        if rows["p_holm"].notna().any():
            columns["p"] = lambda row: "" if row.strategy == row.baseline else _probability(row.p_holm)
            caption.append(self.locale.say("p: a paired test with Holm's correction."))

    def _add_data_cost(self, rows: "pd.DataFrame", columns: Columns, caption: list[str]) -> None:
        """Adds delay and loss, which the rows have only where chargers collect data or links drop it."""
        if "mean_delay_s" not in rows:
            return
        say, time = self.locale.say, self.locale.scale(rows["mean_delay_s"], "s")
        if has_delay := collects(self.manifest.points):
            columns[time.title(say("Delay"))] = partial(_cell, "mean_delay_s", time)
            caption.append(say("Delay: the mean time from sensing to a sink."))
        columns[PERCENT.title(say("Lost"))] = partial(_cell, "data_lost_share", PERCENT)
        columns[PERCENT.title(say("Delivered"))] = partial(_cell, "delivered_share", PERCENT)
        caption.append(say("Lost: the share of the data made that will never reach a sink."))
        if has_delay:
            columns[time.title(say("Longest delay"))] = partial(_cell, "max_delay_s", time)


def for_horizon(title: str, rows: "pd.DataFrame", locale: Locale) -> str:
    """A title with the horizon of these rows of sustain.csv, such as "Chargers needed for 30 d"."""
    say = locale.say
    horizon = say(horizon_text(rows.to_dict("records"), locale.one_round)).replace(ROUNDS, say(ROUNDS))
    return say("{title} for {horizon}", title=say(title), horizon=horizon)


def search_mean(find: str) -> str:
    """The kind of mean that `wrsn sustain` takes over seeds."""
    return "geometric mean" if find == "traffic" else "mean"


def aligned_numbers(means: "pd.Series[float]", scale: Scale) -> Callable[[float], str]:
    """A function that writes SI values like these `means` with the same decimals, so that they line up."""
    sizes = means.abs() / scale.size
    typical = sizes[sizes > 0].median()
    decimals = 0 if math.isnan(typical) else max(_DIGITS - 1 - math.floor(math.log10(typical)), 0)
    form = f".{_DIGITS}g" if decimals > _MOST_DECIMALS else f"z.{decimals}f"
    return lambda value: NOTHING if math.isnan(value) else format(value / scale.size, form).replace("-", "−")


def _estimate(write: Callable[[float], str], value: float, low: float, high: float, kind: str) -> str:
    """A mean or a difference with the limits that hold: "12.0 [10.1, 13.9]" or "≥ 12.0 [10.1, ∞)"."""
    text = write(value)
    if math.isnan(value):
        return text
    if kind == "at_least":
        return f"≥ {text}" if math.isnan(low) else f"≥ {text} [{write(low)}, ∞)"
    if kind == "at_most":
        return f"≤ {text}" if math.isnan(high) else f"≤ {text} (−∞, {write(high)}]"
    return text if math.isnan(low) else f"{text} [{write(low)}, {write(high)}]"


def _cell(column: str, scale: Scale, row: Mapping[str, float]) -> str:
    return NOTHING if math.isnan(row[column]) else number(row[column] / scale.size)


def _probability(p: float) -> str:
    if math.isnan(p):
        return NOTHING
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
