"""A metric over two swept keys, as a grid of colored cells for each strategy."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from wrsn.common.scales import rounded
from wrsn.common.wording import in_sentence
from wrsn.errors import NothingToDraw
from wrsn.experiment import Results
from wrsn.experiment.results.caveats import ends_differ
from wrsn.experiment.results.key_words import key_name
from wrsn.report.figures.metric_panels import estimates
from wrsn.report.plotting.canvas import Canvas, Target, open_canvas
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.swept_axis import named_axis, value_names
from wrsn.report.selection import rows_at

_CELL = 0.3  # inches that a number needs across
_MARKS = {"at_least": "≥", "at_most": "≤"}
_LIGHT = 0.6  # the share of the color scale above which a cell is light enough for black text


def heatmap(
    results: Results, ax: Target = None, *, metric: str | None = None, x: str | None = None, **options: Any
) -> Plot:
    """Draws a metric over two swept keys, with a panel for each strategy. All share one color scale.

    Further swept keys stay at their first value, unless the option `at` fixes them.

    Args:
        results: a campaign's results.
        ax: an Axes for each strategy. By default it makes a figure of its own.
        metric, x: as for `sweep`. The y axis has the next swept key.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each cell.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 2, "network": {"nodes": {"count": 100}}, "strategies": ["none"]}
        >>> scenario["sweep"] = {"network.traffic.scale": [1, 2], "network.radio.range": [50, 60, 70]}
        >>> results = wrsn.run(scenario, "swept", jobs=1, report=False)
        >>> len(wrsn.report.heatmap(results).data)
        6
    """
    with open_canvas(results, ax, options) as canvas:
        shown = canvas.shown
        across = shown.across(x)
        free = [key for key in shown.results.swept if key != across and key not in shown.fixed]
        if across is None or not free:
            raise NothingToDraw("a heat map needs two swept keys", "Add another to the scenario's sweep.")
        up = max(free, key=lambda key: len(shown.values(key)))
        fixed = {key: value for key, value in shown.point.items() if key not in (across, up)}
        metric = metric or results.compared[0]
        found = estimates(canvas, metric)
        data = rows_at(found.table[found.table["strategy"].isin(shown.strategies)], fixed)
        names = [name for name in shown.strategies if data["value"][data["strategy"] == name].notna().any()]
        if not names:
            raise NothingToDraw(f"no run has a value for {metric}", "Choose another metric.")

        scale = canvas.scale(data["value"], found.info.unit)
        norm = Normalize(data["value"].min() / scale.size, data["value"].max() / scale.size)
        wide, tall = len(shown.values(across)), len(shown.values(up))
        width = "single" if len(names) * wide <= 7 else "double"
        room = canvas.inches(width) - 1.3  # the rest is for the y axis and the color bar
        rows = math.ceil(len(names) / max(1, int(room / max(1.2, _CELL * min(wide, 8)))))
        columns = math.ceil(len(names) / rows)
        height = canvas.zoom * (0.5 + rows * (0.3 + min(max(0.26 * tall, 0.9), 2.4)))
        panels = canvas.panels(len(names), height, columns=columns, width=width, sharex=True, sharey=True)
        for axes, name in zip(panels, names, strict=True):
            cells = data[data["strategy"] == name].assign(value=lambda own: own["value"] / scale.size)
            has_room = room / columns / wide >= 0.9 * _CELL and tall <= 16
            mesh = _draw_cells(canvas, axes, cells, (across, up), norm, has_room)
            x_title = named_axis(canvas, axes, across, room / columns + 0.4).title
            texts, y_title = value_names(canvas, up)
            axes.set_yticks(range(tall), [canvas.wrap(text, 24, 2) for text in texts])
            axes.set_title(canvas.wrap(canvas.styles[name].label, round(16 * room / columns)))
        canvas.axes_of_names.add("y")
        bar = canvas.figure.colorbar(mesh, ax=panels, fraction=0.05, pad=0.02, aspect=12 * rows + 4)
        bar.set_label(canvas.wrap(scale.title(found.axis_title), round(14 * height)))
        if fixed:
            x_title = canvas.say("{title}; at {point}", title=x_title, point=canvas.where(fixed))
        canvas.titles(x_title, y_title)

        keys = " and ".join(in_sentence(key_name(key)) for key in (across, up))
        caption = f"{found.info.title} by {keys}: {found.kind_of_mean}."
        if data["kind"].isin(list(_MARKS)).any():
            caption += " A cell with ≥ or ≤ rests on censored runs, and gives only a limit."
        if ends_differ(found.info, shown.results.runs, list(shown.results.swept)):
            caption += " The runs ended at different times, so these values do not rank the strategies."
        caption += f" Drawn at {shown.where(fixed)}." if fixed else ""
        return canvas.finish(data, caption, one_point=False)


def _draw_cells(
    canvas: Canvas, axes: Axes, cells: pd.DataFrame, keys: tuple[str, str], norm: Normalize, numbered: bool
) -> Any:
    """Colors one strategy's cells, and writes their numbers if they are `numbered`. Returns the mesh."""
    xs, ys = (canvas.shown.values(key) for key in keys)
    grid = np.full((len(ys), len(xs)), np.nan)
    for cell in cells.dropna(subset="value").to_dict("records"):
        column, row, value = xs.index(cell[keys[0]]), ys.index(cell[keys[1]]), cell["value"]
        grid[row, column] = value
        if text := _MARKS.get(cell["kind"], "") + rounded(value) * numbered:
            color = "black" if norm(value) > _LIGHT else "white"
            axes.text(column, row, text, ha="center", va="center", color=color, fontsize="small")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    edges = (np.arange(len(values) + 1) - 0.5 for values in (xs, ys))
    return axes.pcolormesh(*edges, grid, norm=norm, cmap="viridis", edgecolors="white", linewidth=0.4)
