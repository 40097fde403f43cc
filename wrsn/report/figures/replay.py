"""A stored run as an animated GIF, alone or beside another strategy on the same network."""

import os
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import NDArray
from PIL import Image

from wrsn.common.files import Folder, write_whole
from wrsn.common.scales import PERCENT, Scale
from wrsn.errors import InputError, Problem
from wrsn.experiment import Results
from wrsn.experiment.results.single_run import as_results
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.figures.map_layers import (
    ASLEEP,
    ASLEEP_KEY,
    BEAM,
    BufferMarks,
    Hardware,
    add_beams,
    most_buffered,
)
from wrsn.report.plotting.canvas import Canvas, Handle, open_canvas
from wrsn.report.plotting.field_map import Site, positions
from wrsn.report.plotting.style import style_files
from wrsn.report.publish import locked
from wrsn.simulation import Run

_NAME = "replay.gif"
_DPI = 140
_LAST_FRAME_MS = 2500
_CHARGER: dict[str, Any] = {"marker": "*", "ms": 10, "mfc": "#009E73", "mec": "black", "mew": 0.5, "ls": ""}
_HEAD: dict[str, Any] = {"marker": "o", "mfc": "none", "mec": "black", "mew": 1.2, "ls": "none"}
_TO_HEAD: dict[str, Any] = {"color": "0.7", "linewidth": 0.5}
_DEAD: dict[str, Any] = {"marker": "x", "color": "black", "mew": 1.4, "ls": "none"}
_STOP: dict[str, Any] = {"marker": "D", "mfc": "none", "mec": "0.5", "mew": 0.6, "ls": "none"}
_TRAIL: dict[str, Any] = {"color": "#009E73", "linewidth": 0.9}


def write_replay(
    results: Results | Run,
    out: str | os.PathLike[str] | None = None,
    *,
    seed: int | None = None,
    fps: float = 8,
    **options: Any,
) -> Path:
    """Writes a run as an animated GIF. Every frame is a stored instant of the run.

    Args:
        results: a campaign's results, or a single run.
        out: the file; by default replay.gif in the results' folder, or for a single run in the current one.
        seed: the network to show; by default the typical one.
        fps: frames per second.
        **options: the options of every figure. `strategies` names one or two, by default as for `maps`.

    Returns:
        The path of the GIF.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"horizon": "1 h", "network": {"nodes": {"count": 100}}}, "fcm")
        >>> wrsn.report.write_replay(run, "fcm.gif").name
        'fcm.gif'
    """
    is_beside_store = out is None and isinstance(results, Results)
    results = as_results(results)
    path = results.folder / _NAME if out is None else Path(out)
    if path.suffix.lower() != ".gif":
        raise InputError(Problem(str(path), "a replay is a GIF", "Give a file name that ends in .gif."))
    if not 0.5 <= fps <= 50:
        raise InputError(Problem("fps", f"a GIF cannot play at {fps:g} frames a second", "Use 0.5 to 50."))
    folder = Folder(path.parent, "replay", style_files(options.get("style")))
    if out is None or folder.is_input(path.name):
        folder.check([path.name])
    with open_canvas(results, None, options) as canvas:
        first, *rest = Film(canvas, seed).frames()
    content = BytesIO()
    durations = [round(1000 / fps, -1)] * len(rest) + [_LAST_FRAME_MS]
    first.save(content, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    if out is None:
        with locked(path.parent, results) if is_beside_store else nullcontext():
            folder.write({_NAME: content.getvalue()})
    else:
        write_whole(path, content.getvalue())
    return path


class Film:
    """The panels under one clock, which follows the longer run."""

    def __init__(self, canvas: Canvas, seed: int | None) -> None:
        shown, names = canvas.shown, canvas.shown.pair()
        if len(names) > 2:
            raise InputError(
                Problem("strategy", f"{len(names)} strategies do not fit a replay", "Name one or two.")
            )
        seed = shown.seed(names, seed)
        runs = [shown.run(name, seed) for name in names]
        site = Site.of(runs[0][1], canvas.locale)
        self.times = max((detail["timeline"]["time_s"] for _, detail in runs), key=lambda times: times[-1])
        self.unit = canvas.scale(self.times, "s")

        width = "4.2" if len(names) == 1 else "double"
        columns = 1 if site.aspect() < 0.4 else len(names)
        side = min((canvas.inches(width) - 1.1) / columns, 4 / site.aspect())
        height = len(names) // columns * (side * site.aspect() + 0.36) + 0.35
        grid = canvas.panels(len(names), height, columns=columns, width=width, sharex=True, sharey=True)
        self.figure, self._say = canvas.figure, canvas.say
        self.figure.set_dpi(_DPI)
        fullest = most_buffered(detail for _, detail in runs)
        self.panels = [
            Panel(axes, site, run, detail, site.node_size(side) * 1.15, self.unit, fullest)
            for axes, (run, detail) in zip(grid, runs, strict=True)
        ]
        for axes, name in zip(grid, names, strict=True):
            axes.set_title(
                canvas.wrap(canvas.styles[name].label, round(13 * side)), pad=14, fontweight="bold"
            )
        grid[0].set_ylabel(site.scale().title("y"))
        for axes in grid[-columns:]:
            axes.set_xlabel(site.scale().title("x"))
        self.figure.colorbar(
            self.panels[0].nodes,
            ax=grid,
            label=PERCENT.title(canvas.say("Usable energy")),
            shrink=0.8,
            aspect=30,
            pad=0.02,
        )
        entries = {label: handle for panel in self.panels for handle, label in panel.entries}
        where = ", ".join(filter(None, [canvas.say("seed {seed}", seed=seed), canvas.where()]))
        canvas.legend([(handle, canvas.say(label)) for label, handle in entries.items()], length=1.2)
        self.clock = self.figure.supxlabel(canvas.wrap(where, 70), fontsize="large")
        self.bar = self.figure.add_artist(Rectangle((0, 0), 0, 0.006, color="0.35", in_layout=False))
        canvas.finish(pd.DataFrame(), "")
        self._where = self.clock.get_text()  # with any footnote that finishing has added

    def show(self, time: float) -> list[Artist]:
        """Set everything to its state at `time`. Returns what moves, back to front."""
        end = self.times[-1]
        now, last = _clock(time, self.unit, end), _clock(end, self.unit, end)
        self.clock.set_text(self._say("t = {time} of {end}, {where}", time=now, end=last, where=self._where))
        cast(Rectangle, self.bar).set_width(time / end if end else 1)
        before = self.times[max(int(np.searchsorted(self.times, time)) - 1, 0)]
        return [
            *(artist for panel in self.panels for artist in panel.show(before, time)),
            self.clock,
            self.bar,
        ]

    def frames(self) -> list[Image.Image]:
        """The frames of the GIF.

        Only what moves is drawn again, and all share one palette, so nothing flickers.
        """
        agg: Any = cast(FigureCanvasAgg, self.figure.canvas)
        for artist in self.show(0):
            artist.set_animated(True)
        agg.draw()
        background, frames = agg.copy_from_bbox(self.figure.bbox), []
        for time in self.times:
            agg.restore_region(background)
            for artist in self.show(time):
                self.figure.draw_artist(artist)
            frames.append(Image.fromarray(np.asarray(agg.buffer_rgba())).convert("RGB"))
        samples = Image.fromarray(np.vstack([np.asarray(frames[at]) for at in (0, len(frames) // 2, -1)]))
        palette = samples.quantize(255, Image.Quantize.FASTOCTREE)
        # Quantizing averages the paper's white with its neighbors.
        colors = np.reshape(palette.getpalette() or [], (-1, 3))
        palette.putpalette(np.where(colors.min(axis=1, keepdims=True) > 245, 255, colors).ravel().tolist())
        return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


class Panel:
    """The panel of one run. After the run's end it keeps its last picture."""

    def __init__(
        self, axes: Axes, site: Site, run: pd.Series, detail: Tables, size: float, unit: Scale, fullest: float
    ) -> None:
        self._site, self._run, self._detail, self._unit = site, run, detail, unit
        self._hardware = Hardware.of(site, detail)
        self.beams = add_beams(axes, **BEAM)
        self.trail = LineCollection([], **_TRAIL)
        axes.add_collection(self.trail, autolim=False)
        (self.stops,) = axes.plot([], [], ms=size + 1.5, **_STOP)
        self.to_heads = LineCollection([], **_TO_HEAD)
        axes.add_collection(self.to_heads, autolim=False)
        (self.heads,) = axes.plot([], [], ms=size + 4, **_HEAD)
        self.nodes = axes.scatter(
            [], [], size**2, [], cmap="RdYlBu", vmin=0, vmax=100, ec="0.2", lw=size / 16
        )
        (self.sleepers,) = axes.plot([], [], ms=0.6 * size, **ASLEEP)
        (self.dead,) = axes.plot([], [], ms=size + 1, **_DEAD)
        (self.chargers,) = axes.plot([], [], **_CHARGER)
        self.status = axes.annotate("", (0.5, 1), (0, 4), "axes fraction", "offset points", ha="center")
        self.entries: list[tuple[Handle, str]] = list(site.draw(axes))
        self._landmarks = axes.lines[-2:]
        if len(self._hardware.stands):
            self.entries.append((Line2D([], [], **_CHARGER), "Charger"))
        if not self._hardware.stands.all():
            self.entries.append((Line2D([], [], **_TRAIL), "Just driven"))
        if len(detail["stops"]["time_s"]):
            self.entries.append((Line2D([], [], ms=5, **_STOP), "Cluster center"))
        if "head" in detail["frames"]:
            self.entries.append((Line2D([], [], ms=7, **_HEAD), "Cluster head"))
        if "asleep" in detail["frames"]:
            self.entries.append((Line2D([], [], **ASLEEP_KEY), "Node, asleep"))
        self.buffers = None
        if "buffers" in detail:
            self.buffers = BufferMarks(axes, site.nodes, size, fullest)
            self.entries.append(self.buffers.entry(site.locale))
        self.entries.append((Line2D([], [], ms=5, **_DEAD), "Dead node"))

    def show(self, before: float, time: float) -> list[Artist]:
        """The state at `time`, with the way driven since `before`."""
        frames, stops, times = (
            self._detail["frames"],
            self._detail["stops"],
            self._detail["timeline"]["time_s"],
        )
        earlier, frame = np.searchsorted(times, np.array([before, time]) * (1 + 1e-12), side="right") - 1
        charge = frames["charge"][frame].astype(float)
        self.nodes.set_offsets(self._site.nodes[charge > 0])
        self.nodes.set_array((charge[charge > 0] - 1) / 2.54)
        self.dead.set_data(*self._site.nodes[charge == 0].T)
        places = np.stack([frames["charger_x_m"], frames["charger_y_m"]], axis=-1)
        self.chargers.set_data(*places[frame].T)
        self.beams.set_verts(self._hardware.beams_in(self._site, frames, frame))
        self.trail.set_segments(list(self._driven(times[earlier], times[frame], places[[earlier, frame]])))
        placed = stops["time_s"][stops["time_s"] <= times[frame]].max(initial=-1)
        self.stops.set_data(*positions(stops)[stops["time_s"] == placed].T)
        if "head" in frames:
            head_of, nodes = frames["head"][frame], self._site.nodes
            self.heads.set_data(*nodes[head_of == np.arange(len(nodes))].T)
            self.to_heads.set_segments(list(np.stack([nodes, nodes[head_of]], axis=1)[head_of >= 0]))
        if "asleep" in frames:
            self.sleepers.set_data(*self._site.nodes[frames["asleep"][frame]].T)
        if self.buffers:
            self.buffers.show(frames["buffered_bit"][frame])

        say, lifetime = self._site.locale.say, self._run["lifetime_s"]
        status = say("{alive} of {nodes} alive", alive=np.count_nonzero(charge), nodes=len(charge))
        if over := not self._run["censored"] and times[frame] >= lifetime:
            status = say("{status}, lifetime {time}", status=status, time=self._unit.text(lifetime))
        if time > times[-1]:
            status = say("{status} (run ended)", status=status)
        self.status.set(text=status, color="#CC3311" if over else "black")
        return [
            *([self.buffers.squares] if self.buffers else []),
            self.beams,
            self.trail,
            self.stops,
            self.to_heads,
            self.heads,
            self.nodes,
            self.sleepers,
            *self._landmarks,
            self.chargers,
            self.dead,
            self.status,
        ]

    def _driven(self, start: float, end: float, places: NDArray[Any]) -> NDArray[Any]:
        """(k, 2, 2) segments driven between two frames, at which the chargers were at `places`.

        The store keeps only a run's first drives. After those, a straight line joins the two places.
        """
        legs = self._detail["legs"]
        origins, goals = positions(legs, "from_"), positions(legs, "to_")
        complete = np.isclose(np.hypot(*(goals - origins).T).sum(), self._run["travel_m"])
        if not complete and end > legs["end_s"].max(initial=0):
            return places.swapaxes(0, 1)
        within = (legs["end_s"] > start) & (legs["start_s"] < end)
        began, lasted = legs["start_s"][within, None], (legs["end_s"] - legs["start_s"])[within, None]
        done = np.clip(([start, end] - began) / np.maximum(lasted, 1e-9), 0, 1)
        return np.asarray(origins[within, None] + done[..., None] * (goals - origins)[within, None])


def _clock(time: float, unit: Scale, end: float) -> str:
    return f"{time / unit.size:.{1 if end < 100 * unit.size else 0}f} {unit.name}"
