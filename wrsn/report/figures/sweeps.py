"""Any metric against a swept key, as curves or as groups of bars."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from wrsn.common.arrays import Floats
from wrsn.errors import NothingToDraw
from wrsn.experiment import Results
from wrsn.report.figures.metric_panels import MetricPanels
from wrsn.report.plotting.canvas import Canvas, Handle, Target, open_canvas
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.swept_axis import SweptAxis, name_ticks, named_axis, swept_axis


def sweep(
    results: Results,
    ax: Target = None,
    *,
    metric: str | None = None,
    x: str | None = None,
    **options: Any,
) -> Plot:
    """Draws a metric against a swept key, with a line for each strategy.

    Other swept keys make panels, unless the option `at` fixes them.

    Args:
        results: a campaign's results.
        ax: the Axes to draw on. By default it makes a figure of its own.
        metric: a numeric column of runs.csv, "ratio" for the paired ratio to the baseline, "sustain_traffic"
            or "sustain_chargers". By default the scenario's first metric.
        x: the swept key on the x axis; by default the numeric one with the most values.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each sweep point and strategy.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 2, "network": {"nodes": {"count": 100}}, "strategies": ["none"]}
        >>> scenario["sweep"] = {"network.traffic.scale": [1, 2]}
        >>> results = wrsn.run(scenario, "swept", jobs=1, report=False)
        >>> len(wrsn.report.sweep(results, metric="lifetime_s").data)
        2
    """
    with open_canvas(results, ax, options) as canvas:
        key = canvas.shown.across(x)
        if key is None:
            raise NothingToDraw("there is no swept key to draw against", "Add a sweep to the scenario.")
        panels = MetricPanels(canvas, metric or results.compared[0], key)
        errors = errors_as(canvas.options, panels.data, list(results.swept))
        for axes, point in zip(panels.axes, panels.points, strict=True):
            axis = swept_axis(canvas, axes, key, panels.inches)
            _draw_curves(canvas, panels, axes, point, key, axis, errors)
        if axis.is_scale and not canvas.shown.is_numeric(key):
            panels.data = panels.data.assign(x=panels.data[key].map(axis.places))
        plot = panels.finish(axis.title, canvas.curves(panels.names))
        if axis.is_scale and errors == "bars" and len(panels.names) > 1:
            plot = replace(plot, caption=f"{plot.caption} The strategies are shifted a little sideways.")
        return plot


def _draw_curves(
    canvas: Canvas,
    panels: MetricPanels,
    axes: Axes,
    point: dict[str, Any],
    key: str,
    axis: SweptAxis,
    errors: str,
) -> None:
    count = len(panels.names)
    # Strategies stand some points apart, so that their bars do not cover each other.
    apart = min(2.6 if axis.is_scale else 6, (70 if axis.is_scale else 110) / len(axis.places) / count)
    if axis.is_scale and errors != "bars":
        apart = 0
    for index, name in enumerate(panels.names):
        style, rows = canvas.styles[name], panels.rows(point, name)
        x = np.array([axis.places[value] for value in rows[key]], dtype=float)
        rows, x = rows.iloc[np.argsort(x)], np.sort(x)
        y, low, high = panels.heights(rows)
        where = axes.transData
        if apart:
            where = offset_copy(where, canvas.figure, apart * (index - (count - 1) / 2), units="points")

        banded = np.zeros(len(x), bool)
        if axis.is_scale:
            axes.plot(x, y, transform=where, **style.line())
        if axis.is_scale and errors == "bands":
            # A band would close in on a one-sided value as if it were certain, so such a point gets a bar.
            whole = np.pad(rows[["low", "high"]].notna().all(axis=1).to_numpy(), 1)
            banded = whole[1:-1] & (whole[:-2] | whole[2:])
            axes.fill_between(x, low, high, banded, color=style.color, alpha=min(0.15, 0.9 / count), lw=0)
        if errors != "none":
            error_bars(axes, x[~banded], low[~banded], high[~banded], style.color, transform=where)
        panels.mark_one_sided(axes, x, rows, style.color, where)
        exact = (rows["kind"] == "exact").to_numpy()
        for these, hollow in ((exact, False), (~exact, True)):
            marks = style.points(hollow=hollow, scale=1 if hollow else 1.3)
            if not hollow:  # a rim sets it off from its bar, and from a marker that lies under it
                marks |= {"markeredgecolor": axes.get_facecolor(), "markeredgewidth": 0.35}
            axes.plot(x[these], y[these], transform=where, zorder=3, clip_on=False, in_layout=False, **marks)


_GROUP_WIDTH = 0.8  # of the distance between two groups
_LONE_WIDTH = 0.6


def bars(
    results: Results,
    ax: Target = None,
    *,
    metric: str | None = None,
    x: str | None = None,
    **options: Any,
) -> Plot:
    """Draws a metric as bars, with a group for each value of a swept key, or one group if there is none.

    Args:
        results: a campaign's results.
        ax: the Axes to draw on. By default it makes a figure of its own.
        metric, x: as for `sweep`.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each bar.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> results = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> len(wrsn.report.bars(results, metric="travel_m").data)
        2
    """
    with open_canvas(results, ax, options) as canvas:
        key = canvas.shown.across(x)
        panels = MetricPanels(canvas, metric or canvas.shown.results.compared[0], key)
        if key is None:
            (axes,) = panels.axes
            name_ticks(canvas, axes, [canvas.styles[name].label for name in panels.names], panels.inches)
            for index, name in enumerate(panels.names):
                rows = panels.rows({}, name)
                _draw_bars(canvas, panels, axes, name, rows, np.full(len(rows), float(index)), _LONE_WIDTH)
            return panels.finish("", [], from_zero=True)

        width = _GROUP_WIDTH / len(panels.names)
        for axes, point in zip(panels.axes, panels.points, strict=True):
            axis = named_axis(canvas, axes, key, panels.inches)
            for index, name in enumerate(panels.names):
                rows = panels.rows(point, name)
                places = np.array([axis.places[value] for value in rows[key]], dtype=float)
                _draw_bars(
                    canvas, panels, axes, name, rows, places + (index + 0.5) * width - _GROUP_WIDTH / 2, width
                )
        styles = [canvas.styles[name] for name in panels.names]
        legend: list[tuple[Handle, str]] = [(Patch(**style.bar()), style.label) for style in styles]
        return panels.finish(axis.title, legend, from_zero=True)


def _draw_bars(
    canvas: Canvas, panels: MetricPanels, axes: Axes, name: str, rows: pd.DataFrame, x: Floats, width: float
) -> None:
    y, low, high = panels.heights(rows)
    known, ink = ~np.isnan(y), canvas.ink
    axes.bar(x[known], y[known], width, **canvas.styles[name].bar())
    axes.tick_params(axis="x", length=0, pad=3)
    if canvas.options.get("errors") != "none":
        error_bars(axes, x, low, high, ink)
    unsure = known & (rows["kind"] != "exact").to_numpy()
    hollow: dict[str, Any] = {"marker": "o", "ms": 3, "ls": "", "mfc": "white", "color": ink}
    axes.plot(x[unsure], y[unsure], zorder=3, **hollow)
    panels.mark_one_sided(axes, x, rows, ink, axes.transData)


_MOST_OVERLAPPING = 2  # bands that can still be told apart, in gray too


def errors_as(options: Mapping[str, Any], intervals: pd.DataFrame, place: list[str]) -> str:
    """How to show the intervals: "bars", "bands" or "none".

    `intervals` has `strategy`, `low`, `high`, and the columns of `place`.
    """
    if (wanted := options.get("errors", "auto")) != "auto":
        return str(wanted)
    known = intervals.dropna(subset=["low", "high"]).sort_values("low")
    if known["strategy"].nunique() <= _MOST_OVERLAPPING:
        return "bands"
    for _, here in known.groupby(place, sort=False, dropna=False):
        if (here["low"].to_numpy()[1:] < here["high"].to_numpy()[:-1]).any():
            return "bars"
    return "bands"


def error_bars(axes: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, **more: Any) -> None:
    """Capped bars from `low` to `high`, where those differ."""
    x, low, high = np.asarray(x), np.asarray(low), np.asarray(high)
    drawn = low < high
    axes.vlines(x[drawn], low[drawn], high[drawn], color=color, linewidth=0.5, zorder=1.8, **more)
    ends = np.tile(x[drawn], 2), np.append(low[drawn], high[drawn])
    axes.plot(*ends, color=color, linestyle="none", marker="_", markersize=3.5, mew=0.5, zorder=1.8, **more)
