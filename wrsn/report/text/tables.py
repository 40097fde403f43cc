"""The comparison and the sustain search as tables for a paper."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from wrsn.report.labels.names import key_name, metric_name, sustain_mean
from wrsn.report.labels.scales import quantity, ratio_text, rounded, scale_of
from wrsn.report.plotting.strategy_styles import StrategyStyle, bound_style
from wrsn.report.selection import Selection, rows_at
from wrsn.report.text.markup import PaperTable

_NOTHING = "–"
Columns = dict[str, Callable[[Any], str]]


def comparison_table(shown: Selection, styles: Mapping[str, StrategyStyle]) -> PaperTable:
    """Median lifetimes and paired ratios, with a group of rows for each sweep point."""
    results = shown.results
    rows = rows_at(results.comparison[results.comparison["strategy"].isin(shown.strategies)], shown.fixed)
    scale = scale_of(rows["median_lifetime_s"], "s")
    columns: Columns = {"Strategy": lambda row: styles[row.strategy].label}
    if rows["runs"].nunique() > 1:
        columns["Runs"] = lambda row: str(row.runs)
    columns[scale.title("Median")] = lambda row: (
        f"{'≥ ' * bool(row.median_censored)}{rounded(row.median_lifetime_s / scale.size)}"
        if row.runs
        else _NOTHING
    )
    caption = f"Network lifetime ({shown.seeds_in(rows['runs'])})."
    if rows["censored_runs"].any():
        columns["Censored"] = lambda row: str(row.censored_runs)
        horizon = "the horizon" if "horizon" in results.swept else quantity(results.horizon, "s")
        caption += f" A censored run was still alive at {horizon}, which makes a figure one-sided (≥, ≤)."
    if (rows["strategy"] != rows["baseline"]).any():
        columns |= _ratio_columns(rows)
        columns["Wins–losses"] = lambda row: (
            "" if row.strategy == row.baseline else f"{row.wins}–{row.losses}"
        )
        caption += f" Ratio: the geometric mean of the seed-paired ratios to {styles[shown.baseline].label}."
    if rows["p_holm"].notna().any():
        columns["p"] = lambda row: "" if row.strategy == row.baseline else _probability(row.p_holm)
        caption += " p: a paired test with Holm's correction."
    if rows["bound_share"].notna().any():
        columns["Of bound (%)"] = lambda row: (
            _NOTHING if math.isnan(row.bound_share) else f"{100 * row.bound_share:.1f}"
        )
        caption += " Of bound: first death over the upper bound or the horizon, whichever is less."
    return _table("comparison", caption, shown, rows, columns)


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
    intervals = " [95 % CI]" * bool(rows["low"].notna().any())
    columns: Columns = {
        "Strategy": lambda row: (
            (bound_style(row.strategy, find) if row.is_bound else styles[row.strategy]).label
        ),
        f"Mean{intervals}": lambda row: ratio_text(row.value, row.low, row.high, row.kind),
        **_ratio_columns(rows),
    }
    caption = (
        f"{metric_name(f'sustain_{find}')[0]} for the network to outlive the horizon"
        f" (the {sustain_mean(find)} over {shown.seeds_in(rows['runs'][rows['runs'] > 0])}),"
        f" and the paired ratio to {styles[shown.baseline].label}."
    )
    return _table(f"sustain-{find}", caption, shown, rows, columns)


def _ratio_columns(rows: pd.DataFrame) -> Columns:
    def cell(row: Any) -> str:
        if row.strategy == row.baseline and not row.get("is_bound"):
            return "baseline"
        return ratio_text(row.ratio, row.ratio_low, row.ratio_high, row.ratio_kind)

    return {"Ratio [95 % CI]" if rows[["ratio_low", "ratio_high"]].notna().any(axis=None) else "Ratio": cell}


def _probability(p: float) -> str:
    return _NOTHING if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _table(name: str, caption: str, shown: Selection, rows: pd.DataFrame, columns: Columns) -> PaperTable:
    swept, groups = shown.results.swept, []
    order = {strategy: index for index, strategy in enumerate(shown.strategies)}
    by_point = (
        [group for _, group in rows.groupby(list(swept), sort=False, dropna=False)] if swept else [rows]
    )
    for group in by_point:
        ordered = sorted(
            (row for _, row in group.iterrows()), key=lambda row: order.get(row.strategy, len(order))
        )
        point = [shown.text(key, ordered[0][key]) for key in swept]
        groups.append(
            [
                [*(text * (index == 0) for text in point), *(cell(row) for cell in columns.values())]
                for index, row in enumerate(ordered)
            ]
        )
    align = "l" * (len(swept) + 1) + "r" * (len(columns) - 1)
    return PaperTable(name, caption, [*map(key_name, swept), *columns], groups, align)
