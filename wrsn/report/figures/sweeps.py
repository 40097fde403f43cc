"""Any metric as curves against a swept key."""

from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from wrsn.experiment import Results
from wrsn.report.figures.metric_panels import MetricPanels
from wrsn.report.nothing_to_draw import NothingToDraw
from wrsn.report.plotting.canvas import Canvas, Target, open_canvas
from wrsn.report.plotting.error_marks import error_bars, errors_as
from wrsn.report.plotting.options import FigureOptions
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.swept_axis import SweptAxis, swept_axis


def sweep(
    results: Results,
    ax: Target = None,
    *,
    metric: str | None = None,
    x: str | None = None,
    **options: Unpack[FigureOptions],
) -> Plot:
    """`metric` against the swept key `x`, which by default is the numeric one with the most values.

    `metric` is a numeric column of runs.csv, "ratio" for the paired ratio to the baseline, or
    "sustain_traffic" or "sustain_chargers"; by default the scenario's first. Other keys make panels,
    unless `at` fixes them.
    """
    with open_canvas(results, ax, options) as canvas:
        key = canvas.shown.across(x)
        if key is None:
            raise NothingToDraw("there is no swept key to draw against", "Add a sweep to the scenario.")
        panels = MetricPanels(canvas, metric or results.compared[0], key)
        errors = errors_as(canvas.options, panels.data, list(results.swept))
        for axes, point in zip(panels.axes, panels.points, strict=True):
            axis = swept_axis(canvas, axes, key, panels.inches)
            _draw(canvas, panels, axes, point, key, axis, errors)
        if axis.is_scale and not canvas.shown.is_numeric(key):
            panels.data = panels.data.assign(x=panels.data[key].map(axis.places))
        return panels.finish(axis.title, canvas.curves(panels.names))


def _draw(
    canvas: Canvas,
    panels: MetricPanels,
    axes: Axes,
    point: dict[str, Any],
    key: str,
    axis: SweptAxis,
    errors: str,
) -> None:
    count = len(panels.names)
    # On a scale every marker stands at its true x. Beside a name, strategies stand some points apart.
    apart = 0 if axis.is_scale else min(6, 110 / len(axis.places) / count)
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
            axes.plot(x, y, **style.line())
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
