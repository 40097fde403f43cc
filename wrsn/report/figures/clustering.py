"""The first clustering of a run: its clusters on the field, its memberships, objective and validity."""

import math
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from wrsn.clustering import CollapseWarning, choose_clusters
from wrsn.clustering.cmeans import FUZZIFIER
from wrsn.clustering.indices import INDICES, USUAL_INDEX
from wrsn.common.arrays import Floats, Indices
from wrsn.errors import NothingToDraw
from wrsn.experiment import Results
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.plotting.axes import log_axis, spans_decades, whole_ticks
from wrsn.report.plotting.canvas import Canvas, Handle, Target, mark_key, open_canvas
from wrsn.report.plotting.field_map import Site
from wrsn.report.plotting.field_panels import MANY_NODES, FieldPanels, cluster_colors, draw_nodes, draw_stops
from wrsn.report.plotting.options import checked
from wrsn.report.plotting.plot import Plot
from wrsn.simulation import Run
from wrsn.simulation.recording.clusterings import CLUSTERING
from wrsn.strategies import PRESETS
from wrsn.strategies.methods.clustered import INDEX_TOLERANCE
from wrsn.strategies.sampling import count_distinct, weighted_sample

_MOST_NUMBERED = 12  # clusters on the map, so that they can be found in the matrix of memberships
_MOST_COLUMNS = 1000  # nodes in the picture of memberships
# Validity is judged on this many points at most, for up to this many clusters. That keeps a report quick.
_MOST_POINTS, _MOST_CLUSTERS = 1000, 30
_INDEX_TITLES = {
    "partition_coefficient": "Partition coefficient",
    "fuzzy_entropy": "Fuzzy entropy",
    "xie_beni": "Xie–Beni index",
    "variation_separation": "Variation over separation",
}


class _Shown(NamedTuple):
    """One strategy's run, and the stored table of its first clustering."""

    name: str
    seed: int
    detail: Tables
    table: dict[str, NDArray[Any]]

    def strongest(self) -> tuple[Indices, Floats]:
        """Each node's own cluster, and its membership in it."""
        best = self.table["memberships"].argmax(axis=1)[:, None]
        labels, shares = (
            np.take_along_axis(self.table[key], best, 1)[:, 0] for key in ("member_of", "memberships")
        )
        return labels.astype(np.intp), shares.astype(float)

    def frame(self, **columns: Any) -> pd.DataFrame:
        return pd.DataFrame({"strategy": self.name, "seed": self.seed, **columns})


def clusters(results: Results | Run, ax: Target = None, *, seed: int | None = None, **options: Any) -> Plot:
    """Draws the first clusters on the field.

    A line joins each node to its stop. The width of a node's dot shows its membership.

    Args:
        results: a campaign's results, or a single run.
        ax: an Axes for each strategy that is shown. That is one, unless `strategies` names more.
        seed: the network to show; by default the typical one.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each node and each stop, in meters.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> int((wrsn.report.clusters(run).data.feature == "node").sum())
        100
    """
    with open_canvas(results, ax, options) as canvas:
        runs = _runs(canvas, seed)
        site = Site.of(runs[0].detail, canvas.locale)
        panels, entries, parts = FieldPanels(canvas, site, len(runs)), dict[str, Handle](), []
        for axes, run in zip(panels.axes, runs, strict=True):
            rows, stops, (labels, shares) = run.table["nodes"], run.table["stops"], run.strongest()
            nodes, size = site.nodes[rows], panels.node_size
            colors = cluster_colors(stops, nodes, labels)
            spokes = list(np.stack([nodes, stops[labels]], axis=1))
            style: dict[str, Any] = {
                "lw": min(0.45, size / 7),
                "alpha": 0.5,
                "rasterized": len(nodes) > MANY_NODES,
            }
            axes.add_collection(LineCollection(spokes, colors=colors[labels], zorder=2, **style))
            entries |= draw_nodes(axes, nodes, size, colors[labels], shares)
            options_of_run = canvas.shown.options[run.name]
            parks = options_of_run.get("service") != "members" and options_of_run.get("scheduler") != "none"
            entries["Stop" if parks else "Cluster center"] = draw_stops(axes, stops, size, colors)
            for cluster, stop in enumerate(stops if len(stops) <= _MOST_NUMBERED else ()):
                look: dict[str, Any] = {
                    "weight": "bold",
                    "path_effects": [withStroke(linewidth=1.8, foreground="white")],
                }
                axes.annotate(str(cluster), stop, (4, 4), textcoords="offset points", zorder=8, **look)
            entries |= {label: handle for handle, label in site.draw(axes, depots=False)}
            panels.set_title(axes, canvas.styles[run.name].label)
            ids, (x, y) = run.detail["nodes"]["id"][rows], nodes.T
            parts.append(run.frame(feature="node", id=ids, x_m=x, y_m=y, cluster=labels, membership=shares))
            parts.append(
                run.frame(feature="stop", x_m=stops[:, 0], y_m=stops[:, 1], cluster=range(len(stops)))
            )
        order = sorted(entries, key=lambda label: not label.startswith("Node"))
        canvas.legend([(entries[label], canvas.say(label)) for label in order], canvas.point_title(), 1.2)
        data = pd.concat(parts)
        caption = (
            f"The first clusters on the network of seed {runs[0].seed}. A line joins each node to the diamond"
        )
        caption += " of its cluster. Colors repeat, but not between neighbors."
        if (data["membership"] < 1).any():
            caption += " The width of the dot in a node is its membership in its cluster."
        return canvas.finish(data, caption, with_data_cost=False)


def memberships(
    results: Results | Run, ax: Target = None, *, seed: int | None = None, **options: Any
) -> Plot:
    """Draws the matrix of the first clustering's memberships, with the nodes sorted by their clusters.

    Args:
        results: a campaign's results, or a single run.
        ax: an Axes for each strategy that is shown. That is one, unless `strategies` names more.
        seed: the network to show; by default the typical one.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each node and cluster.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> data = wrsn.report.memberships(run).data
        >>> round(float(data.groupby("id").membership.sum().max()), 6)
        1.0
    """
    with open_canvas(results, ax, options) as canvas:
        runs = _runs(canvas, seed, suits=lambda run: run.strongest()[1].min() < 1, or_any=True)
        panels, parts = _panels(canvas, runs), []
        for axes, run in zip(panels, runs, strict=True):
            (labels, shares), count = run.strongest(), len(run.table["stops"])
            order = np.lexsort([-shares, labels])
            shown = order[:: math.ceil(len(order) / _MOST_COLUMNS)]
            matrix = np.zeros((len(shown), count))
            np.put_along_axis(matrix, run.table["member_of"][shown], run.table["memberships"][shown], axis=1)
            edges = np.linspace(0.5, len(order) + 0.5, len(shown) + 1), np.arange(count + 1) - 0.5
            mesh = axes.pcolormesh(*edges, matrix.T, cmap="Blues", vmin=0, vmax=1, rasterized=True)
            axes.set_ylim(count - 0.5, -0.5)
            axes.spines[:].set_visible(True)
            whole_ticks(axes.xaxis)
            whole_ticks(axes.yaxis)
            ids = run.detail["nodes"]["id"][run.table["nodes"][shown]]
            parts.append(
                run.frame(
                    id=ids.repeat(count), cluster=np.tile(range(count), len(ids)), membership=matrix.ravel()
                )
            )
        canvas.figure.colorbar(mesh, ax=panels, label=canvas.say("Membership"), pad=0.02, aspect=25)
        canvas.titles(canvas.say("Nodes, sorted by cluster"), canvas.say("Cluster"))
        data = pd.concat(parts)
        caption = f"The memberships in the first clustering, on the network of seed {runs[0].seed}."
        if runs[0].table["memberships"].shape[1] < len(runs[0].table["stops"]):
            caption += f" Of each node, only the {runs[0].table['memberships'].shape[1]} largest are shown."
        if len(runs[0].table["nodes"]) > _MOST_COLUMNS:
            caption += f" The columns are at most {_MOST_COLUMNS:,} of the nodes, evenly spread."
        hard = "the clusters are hard" if data["membership"].isin([0, 1]).all() else ""
        return canvas.finish(data, caption, says_nothing=hard, with_data_cost=False)


def convergence(
    results: Results | Run, ax: Target = None, *, seed: int | None = None, **options: Any
) -> Plot:
    """Draws the objective J after each iteration of the first clustering.

    Args:
        results: a campaign's results, or a single run.
        ax: an Axes for each strategy that is shown. That is one, unless `strategies` names more.
        seed: the network to show; by default the typical one.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each iteration.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> wrsn.report.convergence(run).data.objective.is_monotonic_decreasing
        True
    """
    with open_canvas(results, ax, options) as canvas:
        lack = "there is no figure convergence, since the method of {} gives no objective, as a Fit would"
        runs = _runs(canvas, seed, lack, lambda run: len(run.table["objective"]) > 0)
        parts = []
        for axes, run in zip(_panels(canvas, runs), runs, strict=True):
            objective = run.table["objective"]
            iterations = np.arange(1, len(objective) + 1)
            _draw_curve(canvas, axes, run, iterations, objective)
            parts.append(run.frame(iteration=iterations, objective=objective))
        canvas.titles(canvas.say("Iteration"), canvas.say("Objective J"))
        caption = (
            f"The objective of the first clustering by iteration, on the network of seed {runs[0].seed}."
        )
        if len(runs) > 1:
            caption += " Each strategy has its own objective, so compare the shapes and not the values."
        return canvas.finish(pd.concat(parts), caption, with_data_cost=False)


def validity(
    results: Results | Run,
    ax: Target = None,
    *,
    seed: int | None = None,
    index: str | None = None,
    **options: Any,
) -> Plot:
    """Draws a validity index against the number of clusters, for the points of the first clustering.

    If the run chose its number by that index, these are its own scores. Otherwise fuzzy c-means is fitted
    to the run's points and weights, once for each number. It tries 30 clusters at most.

    Args:
        results: a campaign's results, or a single run.
        ax: an Axes for each strategy that is shown. That is one, unless `strategies` names more.
        seed: the network to show; by default the typical one.
        index: one of `wrsn.clustering.INDICES`; by default the strategy's own, or else xie_beni.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each number of clusters.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> int(wrsn.report.validity(run, index="partition_coefficient").data.clusters.min())
        2
    """
    checked({"index": index})
    with open_canvas(results, ax, options) as canvas:
        runs = _runs(
            canvas,
            seed,
            "there is no figure validity, since {} clusters fewer than 3 points",
            lambda run: count_distinct(run.table["points"]) > 2,
        )
        own = [canvas.shown.options[run.name].get("clusters") for run in runs]
        index = index or next((each for each in own if each in INDICES), USUAL_INDEX)
        parts = []
        for axes, run, its_own in zip(_panels(canvas, runs), runs, own, strict=True):
            is_recorded = its_own == index and len(run.table["scores"]) > 0
            counts, scores = (run.table["scores"] if is_recorded else _fitted_scores(run, index)).T
            _draw_curve(canvas, axes, run, counts, np.where(np.isfinite(scores), scores, np.nan))
            finite = scores[np.isfinite(scores)]
            if spans_decades(finite):
                log_axis(axes.yaxis, finite.min(), finite.max())
            best = scores.argmax() if index == "partition_coefficient" else scores.argmin()
            axes.plot(counts[best], scores[best], "o", ms=9, mfc="none", mec="0.2", mew=0.8, clip_on=False)
            if (used := len(run.table["stops"])) <= counts.max():
                axes.axvline(used, color="0.3", lw=0.6, ls=(0, (3, 2)), zorder=1)
            is_used = counts == used
            parts.append(
                run.frame(clusters=counts.astype(int), **{index: scores}, used=is_used, recorded=is_recorded)
            )
        data = pd.concat(parts)
        source = "Plain FCM, scored in the run" if data["recorded"].all() else "Plain FCM, fitted anew"
        entries: list[tuple[Handle, str]] = [
            (Line2D([], [], color=canvas.styles[runs[0].name].color), canvas.say(source)),
            (mark_key("o", "white", 2), canvas.say("Best by this index")),
        ]
        if data["used"].any():
            entries.append(
                (Line2D([], [], color="0.3", lw=0.6, ls=(0, (3, 2))), canvas.say("Number in the run"))
            )
        canvas.legend(entries, length=1.8)
        canvas.titles(canvas.say("Number of clusters"), canvas.say(_INDEX_TITLES[index]))
        caption = (
            f"{_INDEX_TITLES[index]} of the first clustering's points and weights, on the network of seed"
        )
        caption += f" {runs[0].seed}. {'Higher' if index == 'partition_coefficient' else 'Lower'} is better."
        if not data["recorded"].all():
            caption += " Plain fuzzy c-means was fitted for each number, apart from the run."
        elif any(canvas.shown.options[run.name].get("method") != "fuzzy" for run in runs):
            caption += " The run scored plain fuzzy c-means, and then used its own method."
        beyond = ""
        if not data["used"].any():
            beyond = (
                f"the run had {len(runs[0].table['stops'])} clusters, and this goes up to {_MOST_CLUSTERS}"
            )
            caption += f" The run had {len(runs[0].table['stops'])} clusters."
        return canvas.finish(data, caption, says_nothing=beyond, with_data_cost=False)


def _fitted_scores(run: _Shown, index: str) -> Floats:
    """Rows of a number of clusters and its score. They go a little past the number that the run used."""
    points, weights = run.table["points"].astype(float), run.table["weights"].astype(float)
    most = min(max(math.isqrt(len(points)), round(1.25 * len(run.table["stops"]))), _MOST_CLUSTERS)
    if len(points) > _MOST_POINTS:
        rows, weights = weighted_sample(weights, _MOST_POINTS, np.random.default_rng(0))
        points = points[rows]
    fuzzifier = float(np.nan_to_num(run.table["fuzzifier"][0], nan=FUZZIFIER))
    most = max(min(most, len(points) - 1), 2)
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):  # the scores show a collapse
        choice = choose_clusters(
            points, index, fuzzifier=fuzzifier, weights=weights, most=most, tolerance=INDEX_TOLERANCE
        )
    return np.array(list(choice.scores.items()))


def _runs(
    canvas: Canvas,
    seed: int | None,
    lack: str = "",
    suits: Callable[[_Shown], bool] = lambda run: True,
    or_any: bool = False,
) -> list[_Shown]:
    """The runs to show, of the strategies whose clustering `suits`.

    If none does, `lack` says what the strategy `{}` lacks. With `or_any`, any strategy will then do.
    """
    shown = canvas.shown
    clustering = [name for name in shown.names if "features" in shown.options[name]]
    runs = {}
    for name in clustering:
        chosen = shown.seed(clustering, seed)
        detail = shown.run(name, chosen)[1]
        if CLUSTERING in detail:
            runs[name] = _Shown(name, chosen, detail, detail[CLUSTERING])
    if clustering and not runs:
        raise NothingToDraw(
            "these runs hold no clustering", "If an earlier release stored them, run them again."
        )
    suiting = [name for name, run in runs.items() if suits(run) or (or_any and shown.named)]
    names = shown.for_one_network(suiting or (list(runs) if or_any else []))
    if not runs:
        raise NothingToDraw("no strategy forms clusters", "Add a strategy such as fcm.")
    # A rival's figure must not stand in for one that the user's own strategy lacks.
    first = shown.for_one_network(list(runs))[0]
    if first not in PRESETS and not shown.named:
        names = [first] if first in suiting or or_any else []
    if not names:
        raise NothingToDraw(lack.format(first), "Leave that figure out, or name another strategy.")
    return [runs[name] for name in names]


def _panels(canvas: Canvas, runs: list[_Shown]) -> list[Axes]:
    """A titled panel for each run. They do not share a scale, since objectives and indices differ in kind."""
    width = "single" if len(runs) == 1 else "double"
    columns = min(len(runs), 3) if canvas.inches(width) > 5 else 1
    height = canvas.zoom * (0.35 + 1.85 * math.ceil(len(runs) / columns))
    panels = canvas.panels(len(runs), height, columns=columns, width=width)
    for axes, run in zip(panels, runs, strict=True):
        lines = canvas.styles[run.name].label, canvas.point_title()
        letters = round(15 * canvas.inches(width) / columns)
        axes.set_title("\n".join(canvas.wrap(line, letters, 2) for line in lines if line))
    return panels


def _draw_curve(canvas: Canvas, axes: Axes, run: _Shown, x: NDArray[Any], y: Floats) -> None:
    style = canvas.styles[run.name].points(scale=0.75)
    style["linestyle"] = "-"
    axes.plot(x, y, **style, markevery=math.ceil(len(x) / 40))
    axes.grid(axis="y")
    whole_ticks(axes.xaxis, 7)
