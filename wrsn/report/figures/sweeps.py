"""Any metric against a swept key, with a panel for each value of the other keys."""

import math
from functools import partial
from itertools import product
from typing import Any, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from wrsn.experiment import Results
from wrsn.report.figures.estimates import estimates
from wrsn.report.labels.names import TOTALS, key_name, lower
from wrsn.report.labels.scales import Scale, number, scale_of
from wrsn.report.labels.stored_keys import swept_unit
from wrsn.report.plotting.canvas import Canvas, FigureOptions, Plot, Target, mark_key, open_canvas, wrap
from wrsn.report.plotting.ticks import log_axis, spans_decades, whole_ticks
from wrsn.report.selection import NothingToDraw, Selection, rows_at

MOST_PANELS = 12
_UP, _DOWN = 10, 11  # matplotlib's carets
_CENSORED = (
    " A hollow marker rests on runs that outlived the horizon, and the true value lies toward its arrow."
)
_PARTIAL = " A hollow marker is the mean of only those runs in which there is a value."


def sweep(
    results: Results,
    ax: Target = None,
    *,
    metric: str = "lifetime_s",
    x: str | None = None,
    **options: Unpack[FigureOptions],
) -> Plot:
    """`metric` against the swept key `x`, which by default is the numeric one with the most values.

    `metric` is a numeric column of runs.csv, "ratio" for the paired ratio to the baseline, or
    "sustain_traffic" or "sustain_chargers". Other keys make panels, unless `at` fixes them.
    """
    with open_canvas(results, ax, options) as canvas:
        shown = canvas.shown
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
        data, title, unit, what = estimates(canvas, metric)
        data = rows_at(data[data["strategy"].isin(shown.strategies)], fixed)
        if data["value"].isna().all():
            raise NothingToDraw(f"no run has a value for {metric}", "Choose another metric.")
        names = [
            name for name in shown.strategies if data.loc[data["strategy"] == name, "value"].notna().any()
        ]

        points = [dict(zip(others, values, strict=True)) for values in product(*map(shown.values, others))]
        width = canvas.for_curves() if len(points) <= 2 else "double"
        columns = _columns(len(points), canvas.inches(width))
        height = 0.45 + math.ceil(len(points) / columns) * (1.65 if len(points) <= columns else 1.4)
        panels = canvas.panels(
            len(points), height * canvas.zoom, columns=columns, width=width, sharex=True, sharey=True
        )
        scale, inches = scale_of(data["value"], unit), canvas.inches(width) / columns
        censored = metric == "lifetime_s" and (data["kind"] == "at_least").any()
        horizon = shown.horizon if censored and "horizon" not in free else None
        for axes, point in zip(panels, points, strict=True):
            places, x_title = _x_axis(shown, axes, across, inches)
            _draw(canvas, axes, rows_at(data, point), names, across, places, scale)
            logarithmic = _y_axis(axes, data, scale, metric == "ratio")
            if horizon is not None:
                axes.axhline(horizon / scale.size, color="0.55", linewidth=0.5, dashes=(3, 2), zorder=1)
            if point:
                text = shown.where(point)
                axes.set_title(wrap(text[0].upper() + text[1:], round(14 * inches)))
        if fixed:
            x_title += f"; at {shown.where(fixed)}"
        canvas.titles(x_title, scale.title(title))

        caption = f"{title} against {lower(key_name(across))}: {what}"
        intervals = bool(data[["low", "high"]].notna().any(axis=None))
        caption += ", with its 95 % confidence interval" * intervals + ", on a log scale" * logarithmic + "."
        entries = canvas.curves(names)
        if data["kind"].isin(["at_least", "at_most"]).any():
            entries.append((mark_key("o", "white"), "Censored"))
            caption += _CENSORED + " The dashed line is the horizon." * (horizon is not None)
        elif (data["kind"] == "partial").any():
            entries.append((mark_key("o", "white"), "Missing in some runs"))
            caption += _PARTIAL
        if (data["kind"] == "undecided").any():
            caption += " No ratio is drawn where both strategies have runs that outlived the horizon."
        if metric in TOTALS and results.scenario["run_until"] != "horizon":
            caption += " This is a total over each run, so it grows with the lifetime."
        canvas.legend(entries)
        return canvas.finish(
            data, caption + f" Drawn at {shown.where(fixed)}." * bool(fixed), one_point=False
        )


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
    logarithmic = len(places) > 2 and spans_decades(places, 7.9) and bool(gaps.max() > 3 * gaps.min())
    if logarithmic:
        log_axis(axes.xaxis, places[0], places[-1], most=round(2.5 * inches), margin=0.04 + 0.12 / inches)
        gaps = np.diff(np.log(places))
    else:
        margin = (0.04 + 0.12 / inches) * (np.ptp(places) or abs(places[0]) or 1)
        axes.set_xlim(places[0] - margin, places[-1] + margin)
        if all(isinstance(value, int) for value in values):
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
    axes.set_ylim(min(0, 1.05 * values.min()), 1.08 * top or 1)
    return False


def _draw(
    canvas: Canvas,
    axes: Axes,
    data: pd.DataFrame,
    names: list[str],
    key: str,
    places: dict[Any, float],
    scale: Scale,
) -> None:
    joined = _numeric(canvas.shown, key)
    # Where each value has a tick, strategies stand slightly apart, so that equal ones do not hide each other.
    labeled = set(axes.get_xticks()) == set(places.values())
    apart = labeled * (min(2.0, 9 / len(names)) if joined else min(6, 110 / len(places) / len(names)))
    for index, name in enumerate(names):
        style, own = canvas.styles[name], data[data["strategy"] == name]
        x = np.array([places[value] for value in own[key]], dtype=float)
        own, x = own.iloc[np.argsort(x)], np.sort(x)
        y, kinds = own["value"].to_numpy() / scale.size, own["kind"].to_numpy()
        low, high = (own[side].fillna(own["value"]).to_numpy() / scale.size for side in ("low", "high"))
        shifted = offset_copy(
            axes.transData, canvas.figure, apart * (index - (len(names) - 1) / 2), units="points"
        )
        # A band would close in on a one-sided value as if it were certain, so such a point gets a bar.
        whole = np.pad(own[["low", "high"]].notna().all(axis=1).to_numpy() & joined, 1)
        banded = whole[1:-1] & (whole[:-2] | whole[2:])
        if joined:
            axes.plot(x, y, transform=shifted, **style.line())
            shade = min(0.15, 0.9 / len(names))
            axes.fill_between(x, low, high, banded, color=style.color, alpha=shade, lw=0, transform=shifted)
        bars = ~banded & (low < high)
        axes.vlines(x[bars], low[bars], high[bars], color=style.color, linewidth=0.6, transform=shifted)
        dots = partial(axes.plot, zorder=3, clip_on=False, in_layout=False)
        for kind, caret, rise in (("at_least", _UP, 2.8), ("at_most", _DOWN, -2.8)):
            beside = offset_copy(shifted, canvas.figure, y=rise, units="points")
            dots(
                x[kinds == kind],
                y[kinds == kind],
                marker=caret,
                ms=3,
                ls="",
                color=style.color,
                transform=beside,
            )
        for mask, hollow in ((kinds == "exact", False), (kinds != "exact", True)):
            dots(x[mask], y[mask], transform=shifted, **style.points(hollow=hollow, scale=0.9))
