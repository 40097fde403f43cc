"""Any metric as a bar for each strategy, in a group for each value of a swept key."""

from typing import Any, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from wrsn.arrays import Floats
from wrsn.experiment import Results
from wrsn.report.figures.metric_panels import MetricPanels
from wrsn.report.plotting.canvas import Canvas, Handle, Target, open_canvas
from wrsn.report.plotting.error_marks import error_bars
from wrsn.report.plotting.options import FigureOptions
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.swept_axis import name_ticks, named_axis

_GROUP_WIDTH = 0.8  # of the distance between two groups
_LONE_WIDTH = 0.6


def bars(
    results: Results,
    ax: Target = None,
    *,
    metric: str | None = None,
    x: str | None = None,
    **options: Unpack[FigureOptions],
) -> Plot:
    """`metric` as bars. `metric` and `x` are those of `sweep`; with no swept key there is one group."""
    with open_canvas(results, ax, options) as canvas:
        key = canvas.shown.across(x)
        panels = MetricPanels(canvas, metric or canvas.shown.results.compared[0], key)
        if key is None:
            (axes,) = panels.axes
            name_ticks(canvas, axes, [canvas.styles[name].label for name in panels.names], panels.inches)
            for index, name in enumerate(panels.names):
                rows = panels.rows({}, name)
                _draw(canvas, panels, axes, name, rows, np.full(len(rows), float(index)), _LONE_WIDTH)
            return panels.finish("", [], from_zero=True)

        width = _GROUP_WIDTH / len(panels.names)
        for axes, point in zip(panels.axes, panels.points, strict=True):
            axis = named_axis(canvas, axes, key, panels.inches)
            for index, name in enumerate(panels.names):
                rows = panels.rows(point, name)
                places = np.array([axis.places[value] for value in rows[key]], dtype=float)
                _draw(
                    canvas, panels, axes, name, rows, places + (index + 0.5) * width - _GROUP_WIDTH / 2, width
                )
        styles = [canvas.styles[name] for name in panels.names]
        legend: list[tuple[Handle, str]] = [(Patch(**style.bar()), style.label) for style in styles]
        return panels.finish(axis.title, legend, from_zero=True)


def _draw(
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
