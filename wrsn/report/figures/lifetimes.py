"""How long the networks live: every seed by strategy, and survival curves."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wrsn import analysis
from wrsn.common.scales import PERCENT, Scale, at_least, quantity, rounded
from wrsn.experiment import Results
from wrsn.report.plotting.axes import log_axis, spans_decades
from wrsn.report.plotting.canvas import Canvas, Target, mark_key, open_canvas
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import bound_style

_GOLDEN = 0.6180339887


def lifetime(results: Results, ax: Target = None, **options: Any) -> Plot:
    """Draws each strategy's lifetimes: a marker for each seed, a bar at the median, and any bound.

    The bound is drawn only if the lifetime ends at the first death. A seed has the same height in every row.

    Args:
        results: a campaign's results.
        ax: the Axes to draw on. By default it makes a figure of its own.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each run, in seconds.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> results = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> len(wrsn.report.lifetime(results).data)
        6
    """
    with open_canvas(results, ax, options) as canvas:
        shown = canvas.shown
        groups = [shown.of(name).assign(is_bound=False) for name in shown.names]
        styles = [canvas.styles[name] for name in shown.names]
        for name, bounds in _bounds(canvas).groupby("strategy", sort=False):
            groups.append(bounds)
            styles.append(bound_style(str(name), locale=canvas.locale))
        groups = [group[["strategy", "is_bound", "seed", "lifetime_s", "censored"]] for group in groups]
        medians = [analysis.median(group["lifetime_s"], group["censored"]) for group in groups]
        data = pd.concat(
            group.assign(median_lifetime_s=median, median_censored=censored)
            for group, (median, censored) in zip(groups, medians, strict=True)
        )
        scale = canvas.scale(data["lifetime_s"], "s")
        axes = canvas.rows([style.label for style in styles])

        # A seed sits at the same height in every row, and the golden ratio spreads any number of them evenly.
        seeds = np.unique(data["seed"])
        heights = np.argsort(np.argsort(np.arange(len(seeds)) * _GOLDEN % 1)) - (len(seeds) - 1) / 2
        heights *= min(0.2, 0.6 / max(len(seeds) - 1, 1))
        size = float(np.interp(len(seeds), [3, 10, 30, 100], [1, 0.78, 0.62, 0.42]))
        for row, (group, style, (median, _)) in enumerate(zip(groups, styles, medians, strict=True)):
            for censored, runs in group.groupby("censored"):
                y = row + heights[np.searchsorted(seeds, runs["seed"])]
                # The rows have names, so all get plain dots, which no one takes for the bar.
                marks = replace(style, marker="o").points(hollow=bool(censored), scale=size)
                axes.plot(runs["lifetime_s"] / scale.size, y, mew=0.5 if censored else 0.2, zorder=3, **marks)
            if len(seeds) > 1 and not group["censored"].all():
                bar = [median / scale.size] * 2, [row - 0.42, row + 0.42]
                axes.plot(
                    *bar,
                    color=canvas.ink,
                    solid_capstyle="butt",
                    zorder=2.5 if median >= shown.horizon else 4,
                )
        _time_axis(canvas, axes, data, scale, canvas.say("Lifetime"))
        texts = [at_least(rounded(median / scale.size), censored) for median, censored in medians]
        heading = canvas.say("Median") if len(seeds) > 1 else canvas.say("Value")

        caption = f"Network lifetime by strategy ({shown.seeds}). Each marker is one run"
        caption += ", and the bar is the median." if len(seeds) > 1 else "."
        if data["censored"].any():
            counts = [int(group["censored"].sum()) for group in groups]
            texts = [
                f"{text} ({count})" if count else text for text, count in zip(texts, counts, strict=True)
            ]
            alive = canvas.say(
                "Censored at {horizon} (count in parentheses)", horizon=quantity(shown.horizon, "s")
            )
            canvas.legend([(mark_key("o", "white", 0.8), alive)], length=1)
            caption += (
                " Hollow markers are networks still alive at the horizon, whose lifetime is a lower limit."
            )
        canvas.column(heading, texts)
        return canvas.finish(data, caption)


def survival(results: Results, ax: Target = None, **options: Any) -> Plot:
    """Draws the share of the seeds whose network is still alive, over time.

    Args:
        results: a campaign's results.
        ax: the Axes to draw on. By default it makes a figure of its own.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each step of each curve.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> results = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> wrsn.report.survival(results).data.strategy.unique().tolist()
        ['kmeans', 'fcm']
    """
    with open_canvas(results, ax, options) as canvas:
        shown, parts = canvas.shown, []
        runs = shown.runs[shown.runs["strategy"].isin(shown.names)]
        scale = canvas.scale(runs["lifetime_s"], "s")
        (axes,) = canvas.panels(1, 2.1 * canvas.zoom, width=canvas.for_curves())
        _time_axis(canvas, axes, runs, scale, canvas.say("Time"))
        for index, name in enumerate(shown.names):
            style, own = canvas.styles[name], shown.of(name)
            times, shares = analysis.survival(own["lifetime_s"], own["censored"])
            parts.append(pd.DataFrame({"strategy": name, "time_s": times, "alive_share": shares}))
            x, y = np.maximum(times / scale.size, axes.get_xlim()[0]), 100 * shares
            axes.step(x, y, where="post", **style.line())
            # Markers sit at heights of their own, so that curves that coincide can still be told apart.
            levels = 100 * (np.arange(3) + (index + 0.5) / len(shown.names)) / 3
            levels = levels[levels > y[-1]]
            axes.plot(x[np.searchsorted(-y, -levels)], levels, zorder=3, **style.points(scale=0.9))
            if shares[-1] > 0:
                axes.plot(x[-1], y[-1], zorder=3, **style.points(hollow=True))
            if shares[-1] == 1:
                along = axes.transAxes + axes.transData.inverted()
                spot = along.transform((0.05 + 0.85 * (index + 0.5) / len(shown.names), 0))[0]
                axes.plot(spot, 100, zorder=3, **style.points(scale=0.9))
        axes.set(ylim=(0, 104), ylabel=PERCENT.title(canvas.say("Networks alive")))
        axes.grid(axis="y")
        entries = canvas.curves(shown.names)
        caption = f"Share of networks still alive over time (Kaplan-Meier, {shown.seeds})."
        if runs["censored"].any():
            entries.append((mark_key("o", "white"), canvas.say("Censored")))
            caption += " A curve that ends in a hollow marker reached the horizon."
        canvas.legend(entries)
        nothing = ""
        if runs["censored"].all():
            nothing = "every network outlives the horizon"
        elif runs["seed"].nunique() == 1:
            nothing = "one seed gives each curve a single step"
        return canvas.finish(pd.concat(parts), caption, says_nothing=nothing)


def _bounds(canvas: Canvas) -> pd.DataFrame:
    """Each seed's bounds as if they were runs. They are on the first death, so no other lifetime has any."""
    runs, horizon = canvas.shown.runs, canvas.shown.horizon
    definition = canvas.shown.setting("lifetime")
    if "bound_s" not in runs or definition != "first_death":
        return runs.iloc[:0]
    runs = runs[runs["strategy"].isin(canvas.shown.names)].dropna(subset="bound_s")
    runs = runs.assign(strategy=runs["strategy"].map(canvas.shown.bound_names))
    runs = runs.drop_duplicates(["strategy", "seed"])
    bound = runs["bound_s"]
    return runs.assign(is_bound=True, lifetime_s=bound.clip(upper=horizon), censored=bound > horizon)


def _time_axis(canvas: Canvas, axes: Axes, runs: pd.DataFrame, scale: Scale, title: str) -> None:
    times = runs["lifetime_s"] / scale.size
    title = scale.title(title)
    if canvas.is_logarithmic("x", spans_decades(times), times):
        title = canvas.say("{title}, log scale", title=title)
        log_axis(axes.xaxis, times.min(), times.max())
    else:
        axes.set_xlim(0, 1.05 * times.max() or 1)
    if runs["censored"].any():
        axes.axvline(canvas.shown.horizon / scale.size, color="0.55", linewidth=0.5, dashes=(3, 2), zorder=1)
    canvas.x_title(axes, title)
