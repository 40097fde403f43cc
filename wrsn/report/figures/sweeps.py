"""Any metric against a swept key, with a panel for each value of the other keys."""

import math
from itertools import product
from typing import Any, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wrsn.analysis import geometric_mean_interval, mean_interval
from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment import Results
from wrsn.report.names import key_name, lower, metric_name
from wrsn.report.scales import Scale, number, scale_of
from wrsn.report.selection import NothingToDraw, Selection, rows_at
from wrsn.report.settings import swept_unit
from wrsn.report.sheet import Options, Plot, Sheet, Target, mark_key, open_sheet, wrap
from wrsn.report.ticks import log_axis, spans_decades, whole_ticks

MOST_PANELS = 12
_HOLLOW = {
    "at_least": "Lower limit: some runs outlived the horizon",
    "at_most": "Upper limit: some baseline runs outlived the horizon",
    "partial": "Only the runs in which it happened",
}


def sweep(
    results: Results,
    ax: Target = None,
    *,
    metric: str = "lifetime_s",
    x: str | None = None,
    **options: Unpack[Options],
) -> Plot:
    """`metric` against the swept key `x`, which by default is the numeric one with the most values.

    `metric` is a numeric column of runs.csv, "ratio" for the paired ratio to the baseline, or
    "sustain_traffic" or "sustain_chargers". Other keys make panels, unless `at` fixes them.
    """
    with open_sheet(results, ax, options) as sheet:
        shown = sheet.shown
        free = [key for key in results.swept if key not in shown.fixed]
        if not free:
            raise NothingToDraw("there is no swept key to draw against", "Add a sweep to the scenario.")
        across = shown.key(x) if x else max(free, key=lambda k: (_numeric(shown, k), len(shown.values(k))))
        others = [key for key in free if key != across]
        fixed = {key: value for key, value in shown.fixed.items() if key != across}
        # Keys that would make too many panels stay at their first value.
        while math.prod(len(shown.values(key)) for key in others) > MOST_PANELS:
            key = others.pop()
            fixed[key] = shown.point[key]
        data, title, unit, what = _estimates(sheet, metric)
        data = rows_at(data[data["strategy"].isin(shown.strategies)], fixed)
        if data["value"].isna().all():
            raise NothingToDraw(f"no run has a value for {metric}", "Choose another metric.")
        names = [
            name for name in shown.strategies if data.loc[data["strategy"] == name, "value"].notna().any()
        ]

        points = [dict(zip(others, values, strict=True)) for values in product(*map(shown.values, others))]
        width = "single" if len(points) <= 2 and len(names) <= 8 else "double"
        columns = _columns(len(points), sheet.inches(width))
        height = 0.45 + math.ceil(len(points) / columns) * (1.65 if len(points) <= columns else 1.4)
        panels = sheet.panels(
            len(points), height * sheet.zoom, columns=columns, width=width, sharex=True, sharey=True
        )
        scale, inches = scale_of(data["value"], unit), sheet.inches(width) / columns
        for axes, point in zip(panels, points, strict=True):
            places, x_title = _x_axis(shown, axes, across, inches)
            _draw(sheet, axes, rows_at(data, point), names, across, places, scale)
            logarithmic = _y_axis(axes, data, scale, metric == "ratio")
            if point:
                text = shown.where(point)
                axes.set_title(wrap(text[0].upper() + text[1:], round(14 * inches)))
        if fixed:
            x_title += f", at {shown.where(fixed)}"
        sheet.titles(x_title, scale.title(title))

        caption = f"{title} against {lower(key_name(across))}: {what}"
        intervals = data[["low", "high"]].notna().any(axis=None)
        caption += ", with its 95 % confidence interval" * intervals + ", on a log scale" * logarithmic + "."
        entries = sheet.curves(names)
        if kinds := [text for kind, text in _HOLLOW.items() if (data["kind"] == kind).any()]:
            short = {"Lower": "Lower limit", "Upper": "Upper limit", "Only": "Not in all runs"}
            entries.append((mark_key("o", "white"), " or ".join(short[text.split()[0]] for text in kinds)))
            caption += f" Hollow markers: {'; '.join(lower(text).replace(':', ', as') for text in kinds)}."
        if (data["kind"] == "undecided").any():
            caption += " No ratio is drawn where both strategies have runs that outlived the horizon."
        sheet.legend(entries)
        return sheet.finish(data, caption + f" Drawn at {shown.where(fixed)}." * bool(fixed), one_point=False)


def metrics(results: Results) -> list[str]:
    """All that can be drawn against a swept key."""
    numeric = results.runs.select_dtypes("number").columns.drop(["seed", *results.swept], errors="ignore")
    searched = [] if results.sustain is None else results.sustain["quantity"].unique()
    return [*numeric, "ratio", *(f"sustain_{quantity}" for quantity in searched)]


def _estimates(sheet: Sheet, metric: str) -> tuple[pd.DataFrame, str, str, str]:
    """A value, limits and a kind for each point and strategy; the metric's title and unit; what a value is."""
    results = sheet.shown.results
    keys, columns = [*results.swept, "strategy"], ["value", "low", "high", "kind"]
    if metric not in metrics(results):
        raise InputError(Problem("metric", f"'{metric}' is not a metric", suggest(metric, metrics(results))))
    if metric == "ratio":
        table = results.comparison.query("strategy != baseline")
        table = table[[*keys, "ratio", "ratio_low", "ratio_high", "ratio_kind"]].set_axis(
            keys + columns, axis=1
        )
        title = f"Lifetime relative to {sheet.looks[results.baseline].label}"
        return table, title, "", "the geometric mean of the seed-paired ratios"
    if results.sustain is not None and (quantity := metric.removeprefix("sustain_")) != metric:
        table = results.sustain[(results.sustain["quantity"] == quantity) & ~results.sustain["is_bound"]]
        return table[keys + columns], *metric_name(metric), "the mean over seeds"

    # Lifetimes are skewed, and the ratio of two geometric means is the paired ratio.
    geometric = metric == "lifetime_s" and (results.runs[metric] > 0).all()
    rows = []
    for values, runs in results.runs.groupby(keys, sort=False, dropna=False):
        known = runs[metric][np.isfinite(runs[metric])]
        estimate = (geometric_mean_interval if geometric else mean_interval)(known)
        censored = metric == "lifetime_s" and runs["censored"].any()
        kind = "at_least" if censored else "partial" if 0 < len(known) < len(runs) else "exact"
        rows.append([*values, estimate.mean, estimate.low, math.nan if censored else estimate.high, kind])
    what = f"the {'geometric ' * int(geometric)}mean over {sheet.shown.seeds}"
    return pd.DataFrame(rows, columns=keys + columns), *metric_name(metric), what


def _numeric(shown: Selection, key: str) -> bool:
    return all(type(value) in (int, float) and math.isfinite(value) for value in shown.values(key))


def _columns(panels: int, inches: float) -> int:
    """As few rows as fit, filled evenly."""
    return math.ceil(panels / math.ceil(panels / max(1, int(inches / 1.7))))


def _x_axis(shown: Selection, axes: Axes, key: str, inches: float) -> tuple[dict[Any, float], str]:
    """Set up the axis. Returns where each value sits on it, and its title."""
    values, unit = shown.values(key), swept_unit(shown.results, key)
    if not _numeric(shown, key):
        room = (inches - 0.4) / len(values)
        texts = [shown.text(key, value) for value in values]
        if max(len(word) for text in texts for word in text.split()) <= 16 * room:
            axes.set_xticks(range(len(values)), [wrap(text, round(16 * room)) for text in texts])
        else:
            labels = [wrap(text, 24) for text in texts]
            axes.set_xticks(range(len(values)), labels, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_xlim(-0.5, len(values) - 0.5)
        return {value: index for index, value in enumerate(values)}, key_name(key)

    scale = scale_of(values, unit)
    places = np.sort(values) / scale.size
    gaps = np.diff(places)
    logarithmic = len(places) > 2 and spans_decades(places, 7.9) and gaps.max() > 3 * gaps.min()
    if logarithmic:
        log_axis(axes.xaxis, places[0], places[-1], most=round(2.5 * inches))
        gaps = np.diff(np.log(places))
    elif all(isinstance(value, int) for value in values):
        whole_ticks(axes.xaxis)
    labels = [number(place, 4) for place in places]
    if not len(gaps) or gaps.min() / gaps.sum() * (inches - 0.6) > 0.06 * max(map(len, labels)) + 0.03:
        axes.set_xticks(places, labels)
        axes.set_xticks([], minor=True)
    return {value: value / scale.size for value in values}, scale.title(
        key_name(key)
    ) + ", log scale" * logarithmic


def _y_axis(axes: Axes, data: pd.DataFrame, scale: Scale, ratio: bool) -> bool:
    """Set the limits for all panels. Returns whether the axis is logarithmic."""
    values = data["value"].dropna() / scale.size
    ends = pd.concat([data[column] for column in ("value", "low", "high")]).dropna() / scale.size
    axes.grid(axis="y")
    # The wide interval of two or three seeds may run off the panel, but must not flatten the curves.
    if ratio or spans_decades(values):
        ends = ends.clip(values.min() / 3, values.max() * 3)
        log_axis(axes.yaxis, min(ends.min(), 1 if ratio else np.inf), max(ends.max(), 1 if ratio else 0))
        if ratio:
            axes.axhline(1, color="0.3", linewidth=0.6, zorder=1.5)
        return True
    top = min(ends.max(), 2 * values.max(), 100 if scale.name == "%" and values.max() <= 100 else np.inf)
    axes.set_ylim(min(0, 1.05 * values.min()), 1.06 * top or 1)
    return False


def _draw(
    sheet: Sheet,
    axes: Axes,
    data: pd.DataFrame,
    names: list[str],
    key: str,
    places: dict[Any, float],
    scale: Scale,
) -> None:
    numeric = _numeric(sheet.shown, key)
    for index, name in enumerate(names):
        look, own = sheet.looks[name], data[data["strategy"] == name]
        x = np.array([places[value] for value in own[key]], dtype=float)
        own, x = own.iloc[np.argsort(x)], np.sort(x)
        y = own["value"].to_numpy() / scale.size
        low, high = (own[side].fillna(own["value"]).to_numpy() / scale.size for side in ("low", "high"))
        if numeric and len(places) > 1:
            axes.plot(x, y, **look.line())
            axes.fill_between(
                x, low, high, color=look.color, alpha=0.14 if len(names) <= 8 else 0.08, linewidth=0
            )
            # A point with no neighbor has no band, so its interval gets a bar.
            known = np.pad(~np.isnan(y), 1)
            bars = known[1:-1] & ~known[:-2] & ~known[2:]
        else:
            x = x + (not numeric) * (index - (len(names) - 1) / 2) * min(0.15, 0.75 / len(names))
            bars = ~np.isnan(y)
        axes.vlines(x[bars], low[bars], high[bars], color=look.color, linewidth=0.8)
        exact = own["kind"].to_numpy() == "exact"
        for hollow, mask in ((False, exact), (True, ~exact)):
            if mask.any():
                axes.plot(
                    x[mask],
                    y[mask],
                    zorder=3,
                    clip_on=False,
                    in_layout=False,
                    **look.points(hollow=hollow, scale=0.9),
                )
