"""What each key did in the trials of `wrsn tune`."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from wrsn.common.scales import scale_of
from wrsn.experiment.outputs import path_segment
from wrsn.experiment.results.key_words import key_name
from wrsn.experiment.tuning.outcome import Tuning
from wrsn.experiment.tuning.ranges import Range
from wrsn.readers import csv_bytes
from wrsn.report.labels.names import check_strategy
from wrsn.report.plotting.axes import log_axis, whole_ticks
from wrsn.report.plotting.fonts import fallback_fonts
from wrsn.report.plotting.formats import DEFAULT_FORMATS
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.plotting.style import WIDTHS, paper_style, plain
from wrsn.report.plotting.wrapping import wrap

_MOST_COLUMNS = 4
_LOOKS: dict[str, dict[str, Any]] = {
    "Defaults": {"marker": "s", "ms": 5, "mfc": "white", "mec": "black"},
    "Chosen": {"marker": "*", "ms": 9, "mfc": "black", "mec": "white", "mew": 0.3},
}


def tuning(found: Tuning, strategy: str) -> Plot:
    """Draws the result of every trial of one strategy against each key that was tuned.

    Args:
        found: what `wrsn.tune` returned.
        strategy: the name of a strategy that was tuned.

    Returns:
        The figure, with a panel for each key and a row of `data` for each trial.

    Examples:
        >>> import wrsn
        >>> scenario = {"network": {"nodes": {"count": 100}}, "strategies": ["edf"]}
        >>> found = wrsn.tune(scenario, "tuning", trials=4, networks=2, jobs=1, report=False)
        >>> len(wrsn.report.tuning(found, "edf").axes)
        2
    """
    check_strategy(strategy, list(found.ranges))
    ranges, labels = found.ranges[strategy], found.scenario.report.labels or {}
    style = styles_of(list(found.scenario.strategies))[strategy]
    label = labels.get(strategy, style.label)
    others = {key for own in found.ranges.values() for key in own} - set(ranges)
    data = found.trials[found.trials.strategy == strategy].drop(columns=list(others)).reset_index(drop=True)
    scale = scale_of(data["mean"], found.about.unit)
    y = data["mean"] / scale.size
    rows = math.ceil(len(ranges) / _MOST_COLUMNS)
    columns = math.ceil(len(ranges) / rows)
    with paper_style(), fallback_fonts():
        width = WIDTHS["single" if columns <= 2 else "double"]
        figure = Figure(figsize=(width, 0.5 + 1.6 * rows), layout="constrained")
        FigureCanvasAgg(figure)
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        for axes in grid[len(ranges) :]:
            axes.remove()
        for axes, (key, span) in zip(grid, ranges.items(), strict=False):
            x = _x_axis(axes, key, span, data[key])
            axes.plot(x, y, "o", color=style.color, ms=2.5, label="Trial")
            for name, these in (("Defaults", data.trial == 0), ("Chosen", data.chosen)):
                axes.plot(x[these], y[these], ls="none", label=name, clip_on=False, **_LOOKS[name])
            axes.grid(axis="y")
        figure.supylabel(plain(scale.title(found.about.title)))
        figure.legend(
            *grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, title=plain(label)
        )
    budget = found.scenario.tuned
    assert budget is not None
    caption = (
        f"{found.about.title} in each trial of {label}, as the mean over {budget.networks} networks. All keys"
        " change from trial to trial, so a key matters where its panel shows a trend."
    )
    return Plot(figure, list(grid[: len(ranges)]), data, caption)


def _x_axis(axes: Axes, key: str, span: Range, values: "pd.Series[Any]") -> "pd.Series[float]":
    """Sets up the axis of one key, and gives each trial's place on it."""
    title = key_name(key)
    if span.choices:
        places, names = pd.factorize(values.map(str), sort=False)
        axes.set_xticks(range(len(names)), [wrap(name, 12, 2) for name in names])
        axes.set(xlim=(-0.5, len(names) - 0.5), xlabel=wrap(title, 30, 2))
        return pd.Series(places, dtype=float)
    x = pd.to_numeric(values, errors="coerce").replace(np.inf, np.nan)
    scale = scale_of([span.high], span.unit)
    x = x / scale.size
    if span.log and x.min() > 0:
        log_axis(axes.xaxis, x.min(), x.max(), most=5)
    elif span.whole:
        whole_ticks(axes.xaxis)
    axes.set_xlabel(wrap(scale.title(title), 30, 2))
    return x


def figure_names(strategies: Mapping[str, Any]) -> dict[str, str]:
    """For each strategy, the path of its figure without a suffix. No two are the same in any case."""
    names: dict[str, str] = {}
    for row, strategy in enumerate(strategies):
        name = f"figures/tuning-{path_segment(strategy)}"
        names[strategy] = f"{name}-{row}" if name.lower() in map(str.lower, names.values()) else name
    return names


def tuning_files(found: Tuning) -> dict[str, bytes]:
    """Every strategy's figure and its numbers, by their relative paths."""
    files: dict[str, bytes] = {}
    for strategy, name in figure_names(found.ranges).items():
        plot = tuning(found, strategy)
        files |= plot.files(name, DEFAULT_FORMATS) | {f"{name}.csv": csv_bytes(plot.data)}
    return files
