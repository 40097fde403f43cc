"""The comparison and the sustain search as tables for a paper."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from wrsn.common.scales import PERCENT, at_least, number, quantity, ratio_text, rounded
from wrsn.experiment.results.data_cost import collects
from wrsn.experiment.results.sustain_table import high_initial_share
from wrsn.report.labels.names import for_horizon, sustain_mean, sustain_title
from wrsn.report.plotting.strategy_styles import StrategyStyle, bound_style
from wrsn.report.selection import Selection, rows_at
from wrsn.report.text.markup import PaperTable

NOTHING = "–"
Columns = dict[str, Callable[[Any], str]]


def comparison_table(shown: Selection, styles: Mapping[str, StrategyStyle]) -> PaperTable:
    """Median lifetimes and paired ratios, with a group of rows for each sweep point."""
    results, say = shown.results, shown.lettering.say
    rows = shown.among(results.comparison)
    scale = shown.lettering.scale(rows["median_lifetime_s"], "s")
    columns: Columns = {say("Strategy"): lambda row: styles[row.strategy].label}
    if rows["runs"].nunique() > 1:
        columns[say("Runs")] = lambda row: str(row.runs)
    columns[scale.title(say("Median"))] = lambda row: (
        at_least(rounded(row.median_lifetime_s / scale.size), row.median_censored) if row.runs else NOTHING
    )
    caption = [say("Network lifetime ({seeds}).", seeds=shown.seeds_in(rows["runs"], say))]
    if rows["censored_runs"].any():
        columns[say("Censored")] = lambda row: str(row.censored_runs)
        horizon = say("the horizon") if "horizon" in results.swept else quantity(results.horizon, "s")
        caption.append(
            say(
                "A censored run was still alive at {horizon}, which makes a figure one-sided (≥, ≤).",
                horizon=horizon,
            )
        )
    if (rows["strategy"] != rows["baseline"]).any():
        columns |= _ratio_columns(shown, rows)
        baseline = styles[shown.baseline].label
        caption.append(
            say("Ratio: the geometric mean of the seed-paired ratios to {baseline}.", baseline=baseline)
        )
    tests, explanation = paired_columns(shown, rows)
    columns |= tests
    caption += explanation
    if rows["bound_share"].notna().any():
        columns[PERCENT.title(say("Of bound"))] = lambda row: (
            NOTHING if math.isnan(row.bound_share) else f"{100 * row.bound_share:.1f}"
        )
        caption.append(say("Of bound: first death over the upper bound or the horizon, whichever is less."))
    cost, explanation = _data_cost_columns(shown, rows)
    columns |= cost
    caption += explanation
    return paper_table("comparison", caption, shown, rows, columns)


def paired_columns(shown: Selection, rows: pd.DataFrame) -> tuple[Columns, list[str]]:
    """Wins, losses and p-values where there are any, and what the caption must say of them."""
    say = shown.lettering.say
    columns: Columns = {}
    if (rows["strategy"] != rows["baseline"]).any():
        columns[say("Wins–losses")] = lambda row: (
            "" if row.strategy == row.baseline else f"{row.wins}–{row.losses}"
        )
    if rows["p_holm"].isna().all():
        return columns, []
    columns["p"] = lambda row: "" if row.strategy == row.baseline else _probability(row.p_holm)
    return columns, [say("p: a paired test with Holm's correction.")]


def _data_cost_columns(shown: Selection, rows: pd.DataFrame) -> tuple[Columns, list[str]]:
    """Delay and loss, which the rows have only where chargers collect data or links drop it."""
    if "mean_delay_s" not in rows:
        return {}, []
    say, time = shown.lettering.say, shown.lettering.scale(rows["mean_delay_s"], "s")

    def cell(column: str, size: float) -> Callable[[Any], str]:
        return lambda row: NOTHING if math.isnan(row[column]) else number(row[column] / size)

    columns = {
        PERCENT.title(say("Lost")): cell("data_lost_share", PERCENT.size),
        PERCENT.title(say("Delivered")): cell("delivered_share", PERCENT.size),
    }
    caption = [say("Lost: the share of the data made that will never reach a sink.")]
    if collects(shown.results.points):
        columns = {time.title(say("Delay")): cell("mean_delay_s", time.size), **columns}
        caption.insert(0, say("Delay: the mean time from sensing to a sink."))
    return columns, caption


def with_interval(shown: Selection, title: str, limits: pd.DataFrame) -> str:
    """A heading that names the interval, if any of these limits is known."""
    return shown.lettering.heading(title, limits.notna().any(axis=None))


def sustain_tables(shown: Selection, styles: Mapping[str, StrategyStyle]) -> list[PaperTable]:
    """A table for each quantity that `wrsn sustain` searched."""
    if (searched := shown.results.sustain) is None:
        return []
    searched = rows_at(
        searched[searched["strategy"].isin(shown.strategies) | searched["is_bound"]], shown.fixed
    )
    return [
        _sustained(shown, styles, str(find), rows) for find, rows in searched.groupby("quantity", sort=False)
    ]


def _sustained(
    shown: Selection, styles: Mapping[str, StrategyStyle], find: str, rows: pd.DataFrame
) -> PaperTable:
    say, title = shown.lettering.say, sustain_title(find, rows, shown.lettering)

    mean = for_horizon("Mean", rows, shown.lettering)

    def label(row: Any) -> str:
        return (
            bound_style(row.strategy, find, shown.lettering) if row.is_bound else styles[row.strategy]
        ).label

    columns: Columns = {
        say("Strategy"): label,
        with_interval(shown, mean, rows[["low"]]): lambda row: ratio_text(
            row.value, row.low, row.high, row.kind
        ),
        **_ratio_columns(shown, rows),
    }
    caption = say(
        "{title} (the {mean} over {seeds}), and the paired ratio to {baseline}.",
        title=title,
        mean=say(sustain_mean(find)),
        seeds=shown.seeds_in(rows["runs"][rows["runs"] > 0], say),
        baseline=styles[shown.baseline].label,
    )
    cost, explanation = _data_cost_columns(shown, rows)
    if share := high_initial_share(rows.to_dict("records")):
        explanation.append(
            say(
                "Up to {share} of the energy that the nodes used came from their initial charge, so these"
                " values and ratios hold for this horizon only.",
                share=PERCENT.text(share),
            )
        )
    return paper_table(f"sustain-{find}", [caption, *explanation], shown, rows, columns | cost)


def _ratio_columns(shown: Selection, rows: pd.DataFrame) -> Columns:
    def cell(row: Any) -> str:
        if row.strategy == row.baseline and not row.get("is_bound"):
            return shown.lettering.say("baseline")
        return shown.lettering.say(ratio_text(row.ratio, row.ratio_low, row.ratio_high, row.ratio_kind))

    return {with_interval(shown, "Ratio", rows[["ratio_low", "ratio_high"]]): cell}


def _probability(p: float) -> str:
    if math.isnan(p):
        return NOTHING
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def paper_table(
    name: str, caption: list[str], shown: Selection, rows: pd.DataFrame, columns: Columns
) -> PaperTable:
    """The swept keys and then `columns`, with a group of `rows` for each sweep point."""
    swept, groups = shown.results.swept, []
    order = {strategy: index for index, strategy in enumerate(shown.strategies)}
    by_point = (
        [group for _, group in rows.groupby(list(swept), sort=False, dropna=False)] if swept else [rows]
    )
    for group in by_point:
        ordered = sorted(
            (row for _, row in group.iterrows()), key=lambda row: order.get(row.strategy, len(order))
        )
        lines = [[*("" for _ in swept), *(cell(row) for cell in columns.values())] for row in ordered]
        lines[0][: len(swept)] = [shown.text(key, ordered[0][key]) for key in swept]
        groups.append(lines)
    align = "l" * (len(swept) + 1) + "r" * (len(columns) - 1)
    text = " ".join(caption).replace("。 ", "。")
    return PaperTable(name, text, [*map(shown.title, swept), *columns], groups, align)
