"""Plain figures of one network: where its nodes are, and the way that its chargers take."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from wrsn.common.arrays import Floats
from wrsn.errors import NothingToDraw, whole_number
from wrsn.experiment import Results
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.figures.map_layers import Hardware, add_beams, outlines
from wrsn.report.plotting.canvas import Handle, Target, open_canvas
from wrsn.report.plotting.field_map import COVERED, RANGE_KEY, Site, positions
from wrsn.report.plotting.field_panels import FieldPanels, draw_nodes, draw_stops
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.style import COLORS
from wrsn.scenario.sections.report import FIRST_VISITS
from wrsn.simulation import Run
from wrsn.simulation.recording.clusterings import CLUSTERING

_SAME_PLACE = 0.025  # of the view's width: visits that are closer share a label
_LABEL_POINTS = 10  # from a visit to the middle of its label


def deployment(results: Results | Run, ax: Target = None, *, seed: int | None = None, **options: Any) -> Plot:
    """Draws where the nodes, the sinks, the depots and any targets of one network are.

    Args:
        results: a campaign's results, or a single run.
        ax: an Axes to draw on. By default it makes a figure of its own.
        seed: the network to show; by default the typical one.
        **options: the options of every figure, such as `language` and `width`.

    Returns:
        The figure, with a row of `data` for each place, in meters.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> int((wrsn.report.deployment(run).data.feature == "node").sum())
        100
    """
    with open_canvas(results, ax, options) as canvas:
        name = canvas.shown.featured(canvas.shown.names)
        chosen = canvas.shown.seed([name], seed)
        detail = canvas.shown.run(name, chosen)[1]
        site = Site.of(detail, canvas.locale)
        panels = FieldPanels(canvas, site, 1, title_lines=0)
        (axes,) = panels.axes
        entries = draw_nodes(axes, site.nodes, 0.75 * panels.node_size, "0.2", np.ones(len(site.nodes)))
        entries |= {label: handle for handle, label in site.draw(axes)}
        canvas.legend([(key, canvas.say(label)) for label, key in entries.items()], canvas.point_title(), 1.2)
        places = {"node": site.nodes, "sink": site.sinks, "depot": site.depots, "target": site.targets}
        data = pd.concat([_rows(kind, rows) for kind, rows in places.items() if len(rows)])
        caption = f"The {len(site.nodes):,} nodes of the network of seed {chosen}."
        return canvas.finish(data.assign(seed=chosen), caption, with_data_cost=False)


def path(
    results: Results | Run,
    ax: Target = None,
    *,
    seed: int | None = None,
    visits: int | None = None,
    **options: Any,
) -> Plot:
    """Draws the chargers' first drives as arrows, and numbers the stops in the order of their visits.

    Args:
        results: a campaign's results, or a single run.
        ax: an Axes for each strategy that is shown. That is one, unless `strategies` names more.
        seed: the network to show; by default the typical one.
        visits: how many visits to show; by default 10. A store keeps the first 500.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each visit, drive and other stop, in meters and seconds.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> data = wrsn.report.path(run, visits=3).data
        >>> data[data.feature == "visit"].order.tolist()
        [1, 2, 3]
    """
    count = FIRST_VISITS if visits is None else whole_number(visits, "visits", least=1)
    with open_canvas(results, ax, options) as canvas:
        shown = canvas.shown
        names = shown.for_one_network([name for name in shown.names if shown.of(name)["travel_m"].any()])
        if not names:
            raise NothingToDraw("no charger drives anywhere", "Add a strategy that charges, or more traffic.")
        chosen = shown.seed(names, seed)
        details = [shown.run(name, chosen)[1] for name in names]
        site = Site.of(details[0], canvas.locale)
        panels, entries, parts = FieldPanels(canvas, site, len(names)), dict[str, Handle](), []
        for axes, name, detail in zip(panels.axes, names, details, strict=True):
            rows = _path_rows(detail, count, parks=shown.options[name].get("service") != "members")
            entries |= _draw_path(axes, site, detail, rows, panels.node_size, canvas.styles[name].color)
            panels.set_title(axes, canvas.styles[name].label)
            parts.append(rows.assign(strategy=name, seed=chosen))
        data, legend = pd.concat(parts), [(key, canvas.say(label)) for label, key in entries.items()]
        chargers = sorted(data["charger"].dropna().unique())
        for number in chargers if 1 < len(chargers) <= len(COLORS) else ():
            line = Line2D([], [], color=COLORS[number % len(COLORS)])
            legend.append((line, canvas.say("Charger {number}", number=number)))
        canvas.legend(legend, canvas.point_title(), 1.5)
        last = data["left_s"].max()
        caption = "The first visits" + (
            "" if math.isnan(last) else f", up to {canvas.scale(last, 's').text(last)},"
        )
        caption += f" on the network of seed {chosen}. Each is numbered at its stop, as that lay at the time."
        if data["charger"].nunique() > 1:
            caption += " Each charger has a color."
        return canvas.finish(data, caption)


def _rows(feature: str, places: Floats, **columns: Any) -> pd.DataFrame:
    return pd.DataFrame({"feature": feature, "x_m": places[:, 0], "y_m": places[:, 1], **columns})


def _path_rows(detail: Tables, count: int, parks: bool) -> pd.DataFrame:
    """The first visits and the drives to them.

    Also the other stops, if no later clustering had come by then.
    """
    visits = pd.DataFrame(detail["visits"]).head(count)
    end = visits["arrived_s"].max() if len(visits) else math.inf
    legs = (
        pd.DataFrame(detail["legs"])
        .query("start_s < @end")
        .rename(columns=lambda name: name.removeprefix("from_"))
    )
    parts = [
        visits.drop(columns="node").assign(feature="visit", order=range(1, len(visits) + 1)),
        (legs if len(visits) else legs.head(count)).assign(feature="drive"),
    ]
    if (
        parks
        and (clustering := detail.get(CLUSTERING))
        and len(detail["stops"]["x_m"])
        and end < clustering["time_s"][1]
    ):
        parts.append(_rows("stop", clustering["stops"]))
    rows = pd.concat(parts).astype({"order": "Int64", "charger": "Int64"})
    return rows[["feature", *rows.columns.drop("feature")]]


def _draw_path(
    axes: Axes, site: Site, detail: Tables, rows: pd.DataFrame, size: float, color: str
) -> dict[str, Handle]:
    """Draws one panel, and returns its legend entries."""
    visits, drives, others = (rows[rows["feature"] == kind] for kind in ("visit", "drive", "stop"))
    places, chargers = positions(dict(visits)), visits["charger"].to_numpy(int)
    several = rows["charger"].nunique() > 1

    def color_of(charger: int) -> str:
        return COLORS[charger % len(COLORS)] if several else color

    axes.scatter(site.nodes[:, 0], site.nodes[:, 1], (0.6 * size) ** 2, "0.6", linewidths=0, zorder=2)
    entries: dict[str, Handle] = {"Node": Line2D([], [], color="0.6", marker="o", ms=3, ls="none")}
    if len(others):
        entries["Other stop"] = draw_stops(axes, positions(dict(others)), 0.6 * size, "0.6")
    if len(visits):
        edges = [color_of(charger) for charger in chargers] if several else color
        entries["Visited stop"] = draw_stops(axes, places, 0.6 * size, edges)
    hardware = Hardware.of(site, detail)
    if (ranged := (hardware.ranges[chargers] > 0) & (hardware.ranges[chargers] < math.inf)).any():
        headings = (
            visits["heading_rad"].fillna(0).to_numpy() if "heading_rad" in visits else np.zeros(len(visits))
        )
        beams = (
            each[ranged] for each in (places, hardware.ranges[chargers], hardware.angles[chargers], headings)
        )
        add_beams(axes, fc=COVERED, ec="none", zorder=0.5).set_verts(outlines(site, *beams))
        entries["Charging range"] = key = Line2D([], [], **RANGE_KEY)
        key.set_markeredgewidth(0)
    for drive in drives.itertuples():
        arrow = {"arrowstyle": "-|>", "mutation_scale": 7, "lw": 0.7, "shrinkA": 3, "shrinkB": 3}
        end, start = (drive.to_x_m, drive.to_y_m), (drive.x_m, drive.y_m)
        axes.annotate("", end, start, arrowprops=arrow | {"color": color_of(drive.charger)}, zorder=4)
    entries |= {label: handle for handle, label in site.draw(axes)}
    ends = positions(dict(drives)), positions(dict(drives), "to_")
    along = np.vstack([ends[0] + share * (ends[1] - ends[0]) for share in np.linspace(0, 1, 25)])
    _number(axes, site, places, np.vstack([along, site.sinks, site.depots, places]))
    return entries


def _number(axes: Axes, site: Site, places: Floats, taken: Floats) -> None:
    """Writes the order of the visits beside their places, each on the side that is freest of `taken` ones."""
    width = float(np.ptp(site.box(), axis=0)[0])
    meters_a_point = width / (72 * axes.get_position().width * axes.figure.figure.get_figwidth())
    groups: dict[int, list[int]] = {}
    for order, place in enumerate(places):
        near = (first for first in groups if math.dist(places[first], place) < _SAME_PLACE * width)
        groups.setdefault(next(near, order), []).append(order + 1)
    turns = np.linspace(0, math.tau, 12, endpoint=False)
    for first, orders in groups.items():
        text = ", ".join(map(str, orders))
        half = np.array([[2.0 * len(text) - 2, 0]])  # in points, from the label's middle to its last letter
        offsets = np.column_stack([np.cos(turns), np.sin(turns)]) * (_LABEL_POINTS + half)
        spots = places[first] + meters_a_point * np.array([offsets - half, offsets, offsets + half])
        room = np.linalg.norm(spots[:, :, None] - taken, axis=3).min(axis=(0, 2))
        room[((spots < site.box()[0]) | (spots > site.box()[1])).any(axis=(0, 2))] = -1
        best = int(room.argmax())
        taken = np.vstack([taken, spots[:, best]])
        halo = [withStroke(linewidth=1.8, foreground="white")]
        style: dict[str, Any] = {"ha": "center", "va": "center", "weight": "bold", "path_effects": halo}
        axes.annotate(text, places[first], offsets[best], textcoords="offset points", zorder=8, **style)
