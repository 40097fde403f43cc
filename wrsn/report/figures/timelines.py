"""Nodes alive, coverage and residual energy over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from wrsn.analysis import mean_interval
from wrsn.common.arrays import Floats
from wrsn.errors import InputError, NothingToDraw, Problem, suggest
from wrsn.experiment import Results
from wrsn.experiment.results.single_run import as_results
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.figures.sweeps import error_bars, errors_as
from wrsn.report.plotting.axes import whole_ticks
from wrsn.report.plotting.canvas import Canvas, Handle, Target, open_canvas
from wrsn.report.plotting.plot import Plot
from wrsn.simulation import Run

_ENERGIES = {
    "mean": ("mean_j", "Mean energy", "of all nodes"),
    "least": ("least_j", "Least energy", "of live nodes"),
}
_NODES = {"alive": "Nodes alive", "connected": "Nodes that reach a sink"}
_COUNTED = (*_NODES, "covered_share")  # they change in steps, and have a ceiling
_FAINT = 0.35
_MANY_NODES = 20  # among which one death makes no figure


def alive(results: Results | Run, ax: Target = None, *, seed: int | None = None, **options: Any) -> Plot:
    """Draws the number of live nodes over time.

    If live nodes are ever cut off, a second panel counts those that reach a sink. On a single Axes of your
    own, they are faint curves under the others.

    Args:
        results: a campaign's results, or a single run.
        ax: the Axes to draw on. By default it makes a figure of its own.
        seed: the network to show. By default all under `run_until: horizon`, and otherwise the typical one.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each strategy and instant.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> wrsn.report.alive(run).axes[0].get_ylabel()
        'Nodes alive'
    """
    with open_canvas(results, ax, options) as canvas:
        data, source = _series(canvas, ["alive", "connected"], seed)
        cut_off = _lasts(data, data["connected"] < data["alive"])
        count = min(len(canvas.given), 2) if canvas.given else 1 + cut_off
        if not cut_off and count == 1:
            data = data.drop(columns=data.filter(like="connected").columns)
        columns = data.columns.intersection(list(_NODES), sort=False).tolist()
        least, most = data[columns].min().min(), data["alive"].max()
        # A few deaths need a close look; many are shown against zero.
        bottom = 0 if least < 0.6 * most else max(0, min(least - 0.06 * (most - least), most - 1.2))
        panels = canvas.panels(
            count, (0.5 + 1.4 * count) * canvas.zoom, width=canvas.for_curves(), sharex=True
        )
        for axes, column in zip(panels, columns, strict=False):
            _draw(canvas, axes, data, column, 1)
            axes.set(ylim=(bottom, most + 0.06 * (most - bottom)), ylabel=canvas.say(_NODES[column]))
            whole_ticks(axes.yaxis)
        faint = [_draw_faintly(canvas, panels[0], data)] if cut_off and count == 1 else []
        nothing = ""
        if least == most:
            nothing = "no node dies"
        elif (canvas.shown.setting("run_until"), canvas.shown.setting("lifetime")) == (
            "lifetime",
            "first_death",
        ):
            nothing = "each run ends at its first death; set run_until: horizon to see more"
        elif most - least <= 1 and most >= _MANY_NODES:
            nothing = "hardly a node dies"
        subject = "Nodes alive, and those of them that reach a sink," if len(columns) > 1 else "Nodes alive"
        return _finish(canvas, data, f"{subject} over time, {source}", nothing, faint)


def coverage(results: Results | Run, ax: Target = None, *, seed: int | None = None, **options: Any) -> Plot:
    """Draws the share of the targets whose data reaches a sink, over time.

    Without targets, it is the share of the nodes that have data. A report then draws it only on request.

    Args:
        results: a campaign's results, or a single run.
        ax: the Axes to draw on. By default it makes a figure of its own.
        seed: the network to show. By default all under `run_until: horizon`, and otherwise the typical one.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each strategy and instant.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> len(wrsn.report.coverage(run).axes)
        1
    """
    results = as_results(results)
    if "covered_share" not in results.runs:
        raise NothingToDraw("these runs were stored before wrsn recorded coverage", "Run the scenario again.")
    with open_canvas(results, ax, options) as canvas:
        data, source = _series(canvas, ["covered_share"], seed)
        (axes,) = canvas.panels(1, 1.9 * canvas.zoom, width=canvas.for_curves())
        scale = canvas.scale(1, "%")
        _draw(canvas, axes, data, "covered_share", scale.size)
        has_targets = any(point.world.get("network", {}).get("targets") for point in results.points)
        title = canvas.say("Targets covered") if has_targets else canvas.say("Coverage")
        axes.set(ylim=(0, 1.05 / scale.size), ylabel=scale.title(title))
        nothing = ""
        if not has_targets:
            nothing = "the scenario has no targets"
        elif data["covered_share"].nunique() == 1:
            nothing = "coverage never changes"
        elif canvas.shown.setting("run_until") == "lifetime" and isinstance(
            canvas.shown.setting("lifetime"), str
        ):
            nothing = "each run ends at its first loss; set run_until: horizon to see more"
        sources = "targets" if has_targets else "nodes with data"
        return _finish(
            canvas, data, f"The share of {sources} that a sink hears, over time, {source}", nothing
        )


def residual(
    results: Results | Run,
    ax: Target = None,
    *,
    of: str | None = None,
    seed: int | None = None,
    **options: Any,
) -> Plot:
    """Draws the nodes' mean and least residual energy over time.

    With `run_until: horizon` it shows the mean over seeds with a 95 % band. Otherwise runs end at different
    times, and a mean would favor the survivors, so it shows one seed.

    Args:
        results: a campaign's results, or a single run.
        ax: the Axes to draw on. By default it makes a figure of its own.
        of: "mean" or "least", to draw only that one.
        seed: the network to show. By default all under `run_until: horizon`, and otherwise the typical one.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each strategy and instant, in seconds and joules.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> len(wrsn.report.residual(run, of="mean").axes)
        1
    """
    if of is not None and of not in _ENERGIES:
        raise InputError(Problem("of", f"'{of}' is not a kind of residual energy", suggest(of, _ENERGIES)))
    if of is None and isinstance(ax, Axes):
        of = "mean"
    kinds = [of] if of else list(_ENERGIES)
    with open_canvas(results, ax, options) as canvas:
        data, source = _series(canvas, [*(_ENERGIES[kind][0] for kind in kinds), *_NODES], seed)
        # With dead nodes in the mean and not in the least, the least can be the higher, so the axes say why.
        some_are_dead = _lasts(data, data["alive"] < data["alive"].max())
        if _lasts(data, data["connected"] < data["alive"]):
            source += (
                " Some live nodes cannot reach a sink. They send nothing, and so they keep their energy."
            )
        data = data.drop(columns=data.filter(regex="(alive|connected)$").columns)
        scale = canvas.scale(data[_ENERGIES[kinds[0]][0]], "J")
        panels = canvas.panels(
            len(kinds), (0.7 + 1.15 * len(kinds)) * canvas.zoom, width=canvas.for_curves(), sharex=True
        )
        for axes, kind in zip(panels, kinds, strict=True):
            column, title, whose = _ENERGIES[kind]
            title = "\n".join(map(canvas.say, [title, whose] if some_are_dead else [title]))
            _draw(canvas, axes, data, column, scale.size)
            axes.set(ylim=(0, 1.08 * data[column].max() / scale.size), ylabel=scale.title(title))
        if canvas.given is None:
            canvas.figure.align_ylabels()
        return _finish(canvas, data, f"The nodes' {' and '.join(kinds)} residual energy over time, {source}")


def _series(canvas: Canvas, columns: list[str], seed: int | None) -> tuple[pd.DataFrame, str]:
    """A row for each strategy and instant, and the end of a caption that says where they come from."""
    shown, parts = canvas.shown, []
    until = shown.setting("run_until")
    if seed is None and until == "horizon" and shown.runs["seed"].nunique() > 1:
        for name in shown.names:
            timelines = [_timeline(shown.results.detail(row)) for row in shown.of(name).index]
            parts.append(_averaged(timelines, columns).assign(strategy=name))
        source = f"as the mean over {shown.seeds}"
        source += "." if canvas.options.get("errors") == "none" else " with its 95 % confidence interval."
    else:
        chosen = shown.seed(shown.names, seed)
        for name in shown.names:
            run, detail = shown.run(name, chosen)
            part = _timeline(detail)[["time_s", *columns]]
            if columns == list(_NODES):
                part = _at_each_death(part, detail["nodes"]["died_s"], run)
            parts.append(part.assign(strategy=name, seed=chosen))
        source = f"for seed {chosen}"
        if seed is None and len(shown.results.seeds) > 1:
            source += ", whose lifetimes are closest to the medians"
        source += "." if until == "horizon" else ". Each curve ends with its run."
    data = pd.concat(parts)
    return data[sorted(data, key=lambda column: column not in ("strategy", "seed"))], source


def _lasts(data: pd.DataFrame, holds: "pd.Series[bool]") -> bool:
    """Whether something holds for any length of time, and not just at a curve's last instant."""
    return bool((holds & data["strategy"].duplicated(keep="last")).any())


def _timeline(detail: Tables) -> pd.DataFrame:
    timeline = pd.DataFrame(detail["timeline"])
    # Runs with no count of connected nodes were stored when the least energy was that of the dead too.
    after_a_death = timeline["time_s"] > np.fmin.reduce(detail["nodes"]["died_s"])
    timeline.loc[timeline["connected"].isna() & after_a_death, "least_j"] = np.nan
    return timeline


def _at_each_death(sampled: pd.DataFrame, died: Floats, run: pd.Series) -> pd.DataFrame:
    """The number of live nodes, exact at each death unless nodes revive.

    The number that reach a sink is known only at the stored instants.
    """
    died, count = np.sort(died[~np.isnan(died)]), len(died)
    if len(died) != run["dead_nodes"] or not np.isclose(run["downtime_s"], (run["ended_s"] - died).sum()):
        return sampled
    connected = sampled.groupby("time_s")["connected"].last()
    changes = (
        connected.index[connected.diff().abs() > 0] if (sampled["connected"] < sampled["alive"]).any() else []
    )
    times = np.unique([0, *died, *changes, run["ended_s"]])
    alive = count - np.searchsorted(died, times, side="right")
    latest = connected.reindex(times, method="ffill").to_numpy()
    return pd.DataFrame({"time_s": times, "alive": alive, "connected": np.minimum(latest, alive)})


def _averaged(timelines: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """The mean over runs, which are all sampled at the same instants.

    A run that ended early keeps its last value.
    """
    times = max((timeline["time_s"].to_numpy() for timeline in timelines), key=lambda times: times[-1])
    table = {"time_s": times}
    for column in columns:
        samples = np.array([np.interp(times, timeline["time_s"], timeline[column]) for timeline in timelines])
        means = [mean_interval(sample) for sample in samples.T]
        table[column], table[f"low_{column}"], table[f"high_{column}"] = np.array(
            [(each.mean, each.low, each.high) for each in means]
        ).T
    return pd.DataFrame(table)


def _draw(canvas: Canvas, axes: Axes, data: pd.DataFrame, column: str, size: float) -> None:
    names, time = canvas.shown.names, canvas.scale(data["time_s"], "s")
    end, averaged = data["time_s"].max() / time.size, f"low_{column}" in data
    most = data[column].max() if column in _COUNTED else None
    steps = column in _COUNTED and not averaged
    errors = "none"
    if averaged:
        intervals = data.rename(columns={f"low_{column}": "low", f"high_{column}": "high"})
        errors = errors_as(canvas.options, intervals, ["time_s"])
    count = _markers_on_a_curve(len(names))
    for index, name in enumerate(names):
        style, own = canvas.styles[name], data[data["strategy"] == name]
        x, y = own["time_s"].to_numpy() / time.size, own[column].to_numpy() / size
        axes.plot(x, y, drawstyle="steps-post" if steps else "default", **style.line())
        # Staggered, so that curves that coincide still show each strategy's marker.
        spots = end * (np.arange(count) + (index + 0.5) / len(names)) / count
        spots = spots[spots < x[-1] - 0.02 * end]
        spots = spots if averaged else np.append(spots, x[-1])
        heights = y[np.searchsorted(x, spots, side="right") - 1] if steps else np.interp(spots, x, y)
        axes.plot(spots, heights, zorder=3, clip_on=False, in_layout=False, **style.points(scale=0.9))
        if errors == "none":
            continue
        low, high = (
            own[f"{side}_{column}"].fillna(own[column]).clip(0, most) / size for side in ("low", "high")
        )
        if errors == "bands":
            axes.fill_between(x, low, high, color=style.color, alpha=0.15, linewidth=0)
        else:
            error_bars(axes, spots, np.interp(spots, x, low), np.interp(spots, x, high), style.color)
    axes.set_xlim(0, 1.02 * end or 1)
    axes.locator_params(axis="x", steps=[1, 2, 5, 10])
    axes.grid(axis="y")


def _draw_faintly(canvas: Canvas, axes: Axes, data: pd.DataFrame) -> tuple[Handle, str]:
    """Draws the nodes that reach a sink where they have no panel, and gives their entry for the legend."""
    size = canvas.scale(data["time_s"], "s").size
    for name, own in data.groupby("strategy", sort=False):
        drawstyle = "default" if "low_connected" in own else "steps-post"
        line = canvas.styles[str(name)].line()
        axes.plot(own["time_s"] / size, own["connected"], drawstyle=drawstyle, alpha=_FAINT, **line)
    return Line2D([], [], color=canvas.ink, alpha=_FAINT), canvas.say(_NODES["connected"])


def _markers_on_a_curve(curves: int) -> int:
    if curves <= 4:
        return 4
    return 2 if curves <= 10 else 1


def _finish(
    canvas: Canvas,
    data: pd.DataFrame,
    caption: str,
    says_nothing: str = "",
    keys: Sequence[tuple[Handle, str]] = (),
) -> Plot:
    title = canvas.scale(data["time_s"], "s").title(canvas.say("Time"))
    if "seed" in data:
        title = canvas.say("{title}, seed {seed}", title=title, seed=data["seed"].iloc[0])
    canvas.x_title(canvas.axes[-1], title)
    canvas.legend([*canvas.curves(canvas.shown.names), *keys])
    return canvas.finish(data, caption, says_nothing=says_nothing)
