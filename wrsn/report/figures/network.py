"""One network under several strategies, side by side."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from wrsn.common.scales import PERCENT, at_least, rounded
from wrsn.experiment import Results
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.figures import map_layers
from wrsn.report.figures.map_layers import (
    BufferMarks,
    charger_caption,
    charger_features,
    draw_chargers,
    most_buffered,
)
from wrsn.report.plotting.canvas import Handle, Target, mark_key, open_canvas
from wrsn.report.plotting.field_map import COVERED, RANGE_KEY, Site, positions
from wrsn.report.plotting.field_panels import MANY_NODES, FieldPanels, cluster_colors, draw_nodes, draw_stops
from wrsn.report.plotting.options import checked
from wrsn.report.plotting.plot import Plot
from wrsn.scenario.sections.report import LAYERS, USUAL_LAYERS
from wrsn.simulation import Run

FIRST_LEGS = 10  # more would hide the network
# The rows and the columns of a map's data that only one layer shows.
_ROWS = {"stops": "stop", "heads": "head", "sleep": "sleeper", "path": "leg", "beams": "beam"}
_COLUMNS = {
    "clusters": "membership",
    "harvest": "harvest_factor",
    "loss": "hop_loss",
    "buffers": "fullest_bit",
}
_ROUTE: dict[str, Any] = {"color": "0.62", "linewidth": 0.45}
_PATH: dict[str, Any] = {"color": "black", "linewidth": 0.7, "linestyle": (0, (3, 1.5))}
_DEATH: dict[str, Any] = {"marker": "o", "mfc": "none", "mec": "#CC3311", "mew": 1.2, "ls": "none"}


def maps(
    results: Results | Run,
    ax: Target = None,
    *,
    seed: int | None = None,
    layers: Sequence[str] | None = None,
    **options: Any,
) -> Plot:
    """Draws one network at the start, under each of two strategies.

    They are the baseline and the user's own or the best, unless `strategies` names others.

    Args:
        results: a campaign's results, or a single run.
        ax: an Axes for each strategy. On a single Axes it shows the last one.
        seed: the network to show; by default the typical one.
        layers: any of routes, clusters, stops, ranges, heads, path, beams, harvest, loss, buffers, sleep
            and first_death, or all. By default routes, stops, heads, sleep and first_death.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for everything on the map.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> results = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> plot = wrsn.report.maps(results, layers=["clusters", "stops", "ranges"])
        >>> len(plot.axes)
        2
    """
    chosen_layers = set(checked({"layers": layers}).get("layers", USUAL_LAYERS))
    on = set(LAYERS) if "all" in chosen_layers else chosen_layers
    with open_canvas(results, ax, options) as canvas:
        shown = canvas.shown
        names = shown.pair()[-1:] if isinstance(ax, Axes) and not shown.named else shown.pair()
        chosen = shown.seed(names, seed)
        runs = [shown.run(name, chosen) for name in names]
        site = whole_site = Site.of(runs[0][1], canvas.locale)
        if all(shown.options[name].get("scheduler") == "none" for name in names):
            site = replace(site, depots=np.empty((0, 2)))  # no charger ever uses them
        panels = FieldPanels(canvas, site, len(names), title_lines=2)

        entries: dict[str, Handle] = {}
        parts, fullest, size = [], most_buffered(detail for _, detail in runs), panels.node_size
        worst_loss = map_layers.worst_loss(detail for _, detail in runs)
        time = canvas.scale([run["lifetime_s"] for run, _ in runs], "s")
        for axes, name, (run, detail) in zip(panels.axes, names, runs, strict=True):
            features = _features(whole_site, detail, run["first_dead_node"])
            entries |= _draw(axes, site, features, size, on, shown.options[name].get("service") != "members")
            features = _only(features, on)
            parts.append(features.assign(strategy=name, seed=chosen))
            if worst_loss and "hop_loss" in features:
                band = map_layers.draw_loss(axes, features, size, worst_loss)
                entries[canvas.say("Route, loss {share}", share=PERCENT.text(worst_loss))] = band
            if "fullest_bit" in features:
                marks = BufferMarks(axes, site.nodes, size, fullest)
                marks.show(detail["buffers"]["fullest_bit"])
                handle, label = marks.entry(canvas.locale)
                entries[label] = handle
            lifetime = at_least(f"{rounded(run['lifetime_s'] / time.size)} {time.name}", run["censored"])
            outcome = canvas.say("Lifetime {time}", time=lifetime)
            if not pd.isna(dead := run["first_dead_node"]):
                outcome = canvas.say("{lifetime}, node {node} dies first", lifetime=outcome, node=dead)
            panels.set_title(axes, canvas.styles[name].label, outcome)
        if "Cluster center" in entries:
            entries.pop("Stop", None)
        order = sorted(entries, key=lambda label: not label.startswith("Node"))
        canvas.legend([(entries[label], canvas.say(label)) for label in order], canvas.point_title(), 1.5)

        data = pd.concat(parts)
        caption = f"The network of seed {chosen} at the start.{_reading(data, on)}"
        if "routes" in on and any("buffers" in detail for _, detail in runs):
            caption += " Where data is buffered, routes lead to the stops of the first tour."
        return canvas.finish(data[["strategy", "seed", *data.columns.drop(["strategy", "seed"])]], caption)


def _reading(data: pd.DataFrame, on: Set[str]) -> str:
    """The sentences of the caption that say how to read the layers."""
    kinds = set(data["feature"])
    sentences = {
        "Nodes have the color of their cluster.": "clusters" in on and (data["cluster"] >= 0).any(),
        "The filled share of a node is its membership in that cluster.": (
            "membership" in data and (data["membership"] < 1).any()
        ),
        "A diamond stands for a cluster of the first clustering.": "stop" in kinds,
        "A star is a head of the first round.": "head" in kinds,
        "A node with a white center sleeps at the start.": "sleeper" in kinds,
        "A square's area is the most that a node's buffer held during the run.": "fullest_bit" in data,
        f"The dashed path is the first {FIRST_LEGS} drives, or all if there were fewer.": "leg" in kinds,
        "Each straight part of a drive counts as one.": {"leg", "obstacle"} <= kinds,
        "It can lead to stops of later clusterings.": {"leg", "stop"} <= kinds,
    }
    caption = "".join(f" {sentence}" for sentence, applies in sentences.items() if applies)
    return caption + map_layers.caption_for(data) + charger_caption(data)


def _only(features: pd.DataFrame, on: Set[str]) -> pd.DataFrame:
    """The map's data, with only the rows and columns of the layers that are on."""
    hidden = [row for layer, row in _ROWS.items() if layer not in on]
    columns = [column for layer, column in _COLUMNS.items() if layer not in on]
    return features[~features["feature"].isin(hidden)].drop(columns=columns, errors="ignore")


def _features(site: Site, detail: Tables, first_dead: Any) -> pd.DataFrame:
    """A row for everything on the map. A node's `to` is its next hop."""
    nodes, stops, legs = detail["nodes"], detail["stops"], detail["legs"]
    hops = np.vstack([site.nodes, site.sinks, [[np.nan, np.nan]]])[nodes["next_hop"]]
    first = stops["time_s"] == stops["time_s"].min(initial=np.inf)
    centers, starts, ends = positions(stops)[first], positions(legs, "from_"), positions(legs, "to_")

    def rows(feature: str, at: NDArray[Any], to: NDArray[Any] | None = None, **more: Any) -> pd.DataFrame:
        target = {} if to is None else {"to_x_m": to[:, 0], "to_y_m": to[:, 1]}
        return pd.DataFrame({"feature": feature, "x_m": at[:, 0], "y_m": at[:, 1], **target, **more})

    own = {key: nodes[key] for key in ("id", "cluster", "membership", *map_layers.COLUMNS) if key in nodes}
    if "buffers" in detail:
        hops, own["fullest_bit"] = positions(detail["buffers"], "to_"), detail["buffers"]["fullest_bit"]
        own |= {key: column for key, column in detail["buffers"].items() if key in map_layers.COLUMNS}
    heads = np.empty(0, int)
    if "head" in nodes:  # then the clusters that are shown are those of the heads
        heads = np.flatnonzero(nodes["head"] == np.arange(len(site.nodes)))
        own["cluster"] = np.where(nodes["head"] < 0, -1, np.searchsorted(heads, nodes["head"]))
        own["membership"] = np.full(len(site.nodes), np.nan)
    asleep = detail["frames"]["asleep"][0] if "asleep" in detail["frames"] else np.empty(0, int)
    parts = [
        rows("node", site.nodes, hops, **own, first_dead=nodes["id"] == first_dead),
        rows("head", site.nodes[heads], id=nodes["id"][heads], cluster=np.arange(len(heads))),
        rows("sleeper", site.nodes[asleep], id=nodes["id"][asleep]),
        rows("sink", site.sinks),
        rows("target", site.targets),
        *(rows("obstacle", corners, id=str(number)) for number, corners in enumerate(site.obstacles)),
        rows("depot", site.depots),
        rows("stop", centers, cluster=np.arange(len(centers)), range_m=site.range),
        rows("leg", starts[:FIRST_LEGS], ends[:FIRST_LEGS]),
        *charger_features(site, detail),
    ]
    return pd.concat([part for part in parts if len(part)]).astype({"cluster": "Int64"})


def _draw(
    axes: Axes, site: Site, features: pd.DataFrame, size: float, on: Set[str], parks: bool
) -> dict[str, Handle]:
    """Draws one panel, where chargers stop at the centers if `parks`. Returns its legend entries."""
    centers, heads = (
        features[features["feature"] == kind][["x_m", "y_m"]].to_numpy() for kind in ("stop", "head")
    )
    features = _only(features, on)
    nodes, legs = (features[features["feature"] == kind] for kind in ("node", "leg"))
    labels, heavy = nodes["cluster"].to_numpy(int), len(nodes) > MANY_NODES
    colors: Any = "0.35"
    leader_colors: Any = "#0072B2"
    if "clusters" in on:
        leader_colors = cluster_colors(heads if len(heads) else centers, site.nodes, labels)
        colors = np.vstack([leader_colors, to_rgba_array("0.35")])[labels]
    stop_colors = "0.35" if len(heads) and "clusters" in on else leader_colors

    membership = nodes["membership"].fillna(1).to_numpy() if "clusters" in on else np.ones(len(nodes))
    entries = draw_nodes(axes, site.nodes, size * (1 if "clusters" in on else 0.75), colors, membership)
    if len(sleepers := features[features["feature"] == "sleeper"]):
        axes.plot(sleepers.x_m, sleepers.y_m, ms=0.55 * size, zorder=5, rasterized=heavy, **map_layers.ASLEEP)
        entries["Node, asleep"] = Line2D([], [], **map_layers.ASLEEP_KEY)
    if "routes" in on:
        route: dict[str, Any] = _ROUTE | {"linewidth": min(0.45, size / 7)}
        axes.add_collection(LineCollection(_segments(nodes), zorder=2, rasterized=heavy, **route))
        entries["Route"] = Line2D([], [], **_ROUTE)
    entries |= map_layers.draw_harvest(axes, nodes, size, heavy)
    if len(heads) and "heads" in on:
        star: dict[str, Any] = {"marker": "*", "ec": "black", "lw": 0.4, "zorder": 5.5}
        axes.scatter(
            heads[:, 0],
            heads[:, 1],
            (2.2 * size + 2) ** 2,
            leader_colors if "clusters" in on else "#E69F00",
            **star,
        )
        entries["Cluster head"] = mark_key("*", size=1.9, mfc="0.2" if "clusters" in on else "#E69F00")
    if len(centers) and "stops" in on:
        entries["Stop" if parks else "Cluster center"] = draw_stops(axes, centers, size, stop_colors)
    if len(centers) and site.circle and parks and "ranges" in on:
        site.ranges(axes, centers, fc=COVERED, ec="none", zorder=0.5)
        site.ranges(axes, centers, fc="none", ec=stop_colors, lw=0.35, alpha=0.45, zorder=1)
        entries["Charging range"] = Line2D([], [], **RANGE_KEY)
    if len(legs):
        # A drive made both ways would fill in its own dashes.
        drives = {tuple(sorted(map(tuple, segment.round(6)))) for segment in _segments(legs)}
        axes.add_collection(LineCollection(sorted(drives), zorder=3, **_PATH))
        entries["First drives"] = Line2D([], [], **_PATH)
    entries |= draw_chargers(axes, site, features)
    entries |= {label: handle for handle, label in site.draw(axes)}
    for dead in nodes[nodes["first_dead"].astype(bool)].itertuples() if "first_death" in on else ():
        axes.plot(dead.x_m, dead.y_m, ms=14, zorder=7, **_DEATH)
        entries["First to die"] = Line2D([], [], ms=8, **_DEATH)
    return entries


def _segments(rows: pd.DataFrame) -> list[Any]:
    return list(rows[["x_m", "y_m", "to_x_m", "to_y_m"]].dropna().to_numpy().reshape(-1, 2, 2))
