"""One network under several strategies, side by side."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, Unpack, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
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
from wrsn.report.plotting.options import FigureOptions
from wrsn.report.plotting.plot import Plot
from wrsn.simulation import Run

FIRST_LEGS = 10  # more would hide the network
_MANY = 3000  # nodes, above which a vector file gets too heavy for a paper
_CLUSTER_COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#882255", "#999933", "#332288")
_ROUTE: dict[str, Any] = {"color": "0.62", "linewidth": 0.45}
_PATH: dict[str, Any] = {"color": "black", "linewidth": 0.7, "linestyle": (0, (3, 1.5))}
_DEATH: dict[str, Any] = {"marker": "o", "mfc": "none", "mec": "#CC3311", "mew": 1.2, "ls": "none"}


def maps(
    results: Results | Run, ax: Target = None, *, seed: int | None = None, **options: Unpack[FigureOptions]
) -> Plot:
    """Routes, memberships, stops, charging ranges, the charger's path and the first node to die.

    It shows `strategies` (by default K-means and FCM, or else the baseline and the best of the others) at
    their first clustering, on `seed` or the typical seed. On one Axes it shows the last of them.
    """
    with open_canvas(results, ax, options) as canvas:
        shown = canvas.shown
        names = shown.pair()[-1:] if isinstance(ax, Axes) and not shown.named else shown.pair()
        chosen = shown.seed(names, seed)
        runs = [shown.run(name, chosen) for name in names]
        site = whole_site = Site.of(runs[0][1], canvas.lettering)
        if all(shown.options[name].get("scheduler") == "none" for name in names):
            site = replace(site, depots=np.empty((0, 2)))  # no charger ever uses them
        width = "single" if len(names) == 1 else "double"
        inches = canvas.inches(width)
        columns = 2 if len(names) == 4 else min(len(names), 3)
        if inches < 5 or site.aspect() < 0.4:
            columns = 1
        side = min((inches - 0.5) / columns - 0.08, 4.5 / site.aspect())
        height = (
            math.ceil(len(names) / columns) * (side * site.aspect() + 0.36 * canvas.zoom) + 0.33 * canvas.zoom
        )
        panels = canvas.panels(len(names), height, columns=columns, width=width, sharex=True, sharey=True)

        entries: dict[str, Handle] = {}
        parts, fullest = [], most_buffered(detail for _, detail in runs)
        worst_loss = map_layers.worst_loss(detail for _, detail in runs)
        time = canvas.scale([run["lifetime_s"] for run, _ in runs], "s")
        for index, (axes, name, (run, detail)) in enumerate(zip(panels, names, runs, strict=True)):
            features = _features(whole_site, detail, run["first_dead_node"])
            parts.append(features.assign(strategy=name, seed=chosen))
            parks = shown.options[name].get("service") != "members"
            entries |= _draw(axes, site, features, site.node_size(side), parks)
            if worst_loss and "hop_loss" in features:
                band = map_layers.draw_loss(axes, features, site.node_size(side), worst_loss)
                entries[canvas.say("Route, loss {share}", share=PERCENT.text(worst_loss))] = band
            if "buffers" in detail:
                marks = BufferMarks(axes, site.nodes, site.node_size(side), fullest)
                marks.show(detail["buffers"]["fullest_bit"])
                handle, label = marks.entry(canvas.lettering)
                entries[label] = handle
            lifetime = at_least(f"{rounded(run['lifetime_s'] / time.size)} {time.name}", run["censored"])
            outcome = canvas.say("Lifetime {time}", time=lifetime)
            if not pd.isna(dead := run["first_dead_node"]):
                outcome = canvas.say("{lifetime}, node {node} dies first", lifetime=outcome, node=dead)
            title = canvas.styles[name].label
            if len(names) > 1:
                title = f"({chr(ord('a') + index % 26)}) {title}"
            limit = round(16.5 * side / canvas.zoom)
            axes.set_title(
                f"{canvas.wrap(title, limit, 1)}\n{canvas.wrap(outcome, limit, 2)}", fontsize="medium"
            )
            if index >= len(names) - columns or canvas.given:
                axes.set_xlabel(site.scale().title("x"))
            if index % columns == 0:
                axes.set_ylabel(site.scale().title("y"))
        if "Cluster center" in entries:
            entries.pop("Stop", None)
        order = sorted(entries, key=lambda label: not label.startswith("Node"))
        canvas.legend(
            [(entries[label], canvas.say(label)) for label in order],
            title=canvas.say("At {point}", point=canvas.where()) if shown.point else "",
            length=1.5,
        )

        data = pd.concat(parts)
        caption = f"The network of seed {chosen} at the start, with the first node to die."
        if (data["feature"] == "head").any():
            caption += " Nodes have the color of their cluster. A star is a head of the first round."
        elif (data["feature"] == "stop").any():
            caption += " Nodes have the color of their cluster, whose center is a diamond."
        if (data["membership"] < 1).any():
            caption += " The filled share of a node is its membership in that cluster."
        caption += map_layers.caption_for(data)
        if "fullest_bit" in data:
            caption += (
                " Where data is buffered, routes lead to the stops of the first tour, and a square's area is"
                " the most that a node held during the run."
            )
        if (data["feature"] == "leg").any():
            caption += f" The dashed path is the first {FIRST_LEGS} drives, or all if there were fewer."
            if "Stop" in entries:
                caption += " It can lead to stops of later clusterings."
        caption += charger_caption(data)
        return canvas.finish(data[["strategy", "seed", *data.columns[:-2]]], caption)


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
    parts = [
        rows("node", site.nodes, hops, **own, first_dead=nodes["id"] == first_dead),
        rows("head", site.nodes[heads], id=nodes["id"][heads], cluster=np.arange(len(heads))),
        rows("sink", site.sinks),
        rows("target", site.targets),
        rows("depot", site.depots),
        rows("stop", centers, cluster=np.arange(len(centers)), range_m=site.range),
        rows("leg", starts[:FIRST_LEGS], ends[:FIRST_LEGS]),
        *charger_features(site, detail),
    ]
    return pd.concat([part for part in parts if len(part)]).astype({"cluster": "Int64"})


def _draw(axes: Axes, site: Site, features: pd.DataFrame, size: float, parks: bool) -> dict[str, Handle]:
    """Draw one panel, where chargers stop at the centers if `parks`. Returns its legend entries."""
    nodes, stops, legs = (features[features["feature"] == kind] for kind in ("node", "stop", "leg"))
    centers, heavy = stops[["x_m", "y_m"]].to_numpy(), len(nodes) > _MANY
    heads = features[features["feature"] == "head"][["x_m", "y_m"]].to_numpy()
    palette = np.vstack([_cluster_colors(heads if len(heads) else centers), to_rgba_array("0.35")])
    colors, membership = palette[nodes["cluster"].to_numpy(int)], nodes["membership"].fillna(1).to_numpy()
    stop_colors = "0.35" if len(heads) else palette[:-1]

    entries: dict[str, Handle] = {"Node": mark_key("o", size=1.1)}
    dots = partial(axes.scatter, nodes["x_m"], nodes["y_m"], zorder=4, rasterized=heavy)
    dots(size**2, "white", edgecolors=colors, linewidths=size / 10)
    dots(size**2 * membership, colors, linewidths=0)
    if (membership < 1).any():
        entries["Node, membership 0.3"] = mark_key("o", "white", 1.3), mark_key("o", size=0.71, mew=0)
    route: dict[str, Any] = _ROUTE | {"linewidth": min(0.45, size / 7)}
    axes.add_collection(LineCollection(_segments(nodes), zorder=2, rasterized=heavy, **route))
    entries["Route"] = Line2D([], [], **_ROUTE)
    entries |= map_layers.draw_harvest(axes, nodes, size, heavy)
    if len(heads):
        axes.scatter(
            heads[:, 0],
            heads[:, 1],
            (2.2 * size + 2) ** 2,
            palette[:-1],
            marker="*",
            ec="black",
            lw=0.4,
            zorder=5.5,
        )
        entries["Cluster head"] = mark_key("*", size=1.9)
    if len(stops):
        # Open, and wider than a node, because a weighted center often sits right on one.
        frame = {"marker": MarkerStyle("D", joinstyle="miter"), "ec": stop_colors, "lw": 0.4 + size / 7}
        axes.scatter(stops["x_m"], stops["y_m"], max(size + 2, 4) ** 2, "none", zorder=5, **cast(Any, frame))
        entries["Stop" if parks else "Cluster center"] = mark_key("D", "white", 1.2, mew=1)
    if len(stops) and site.circle and parks:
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
    for dead in nodes[nodes["first_dead"].astype(bool)].itertuples():
        axes.plot(dead.x_m, dead.y_m, ms=14, zorder=7, **_DEATH)
        entries["First to die"] = Line2D([], [], ms=8, **_DEATH)
    return entries


def _segments(rows: pd.DataFrame) -> list[Any]:
    return list(rows[["x_m", "y_m", "to_x_m", "to_y_m"]].dropna().to_numpy().reshape(-1, 2, 2))


def _cluster_colors(centers: NDArray[Any]) -> NDArray[Any]:
    """Colors repeat, so each cluster takes the one whose nearest user is farthest away."""
    nearest = np.full((len(centers), len(_CLUSTER_COLORS)), np.inf)
    chosen = np.zeros(len(centers), int)
    for row, center in enumerate(centers):
        chosen[row] = color = nearest[row].argmax()
        nearest[:, color] = np.minimum(nearest[:, color], np.hypot(*(centers - center).T))
    return to_rgba_array(_CLUSTER_COLORS)[chosen]
