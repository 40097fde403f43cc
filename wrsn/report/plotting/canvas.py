"""What all figures share: the options they take, the canvas they draw on and the Plot they return."""

import math
import os
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wrsn.errors import InputError, Problem
from wrsn.experiment import Results
from wrsn.files import Folder, write_whole, writing
from wrsn.report.plotting.strategy_styles import StrategyStyle, styles_of
from wrsn.report.plotting.style import (
    FORMATS,
    WIDTHS,
    Style,
    figure_files,
    paper_style,
    plain,
    render,
    style_files,
)
from wrsn.report.selection import Selection
from wrsn.tables import csv_bytes

_TALLEST_MAP = 4.5  # inches

Handle = Artist | tuple[Artist, ...]
Target = Axes | Iterable[Axes] | None


class FigureOptions(TypedDict, total=False):
    """The keywords that every figure takes."""

    strategies: Sequence[str] | None  # which to show, in order
    at: Mapping[str, Any] | None  # values of swept keys
    labels: Mapping[str, str] | None  # strategy name -> text to show
    style: Style
    width: str | float | None  # "single", "double" or inches


@dataclass(frozen=True)
class Plot:
    """A drawn figure, the numbers in it (in SI units) and a caption that says how to read it."""

    figure: Figure
    axes: list[Axes] = field(repr=False)
    data: pd.DataFrame = field(repr=False)
    caption: str
    style: Style = field(default=None, repr=False)

    def save(self, path: str | os.PathLike[str], formats: Iterable[str] = ("pdf", "png")) -> list[Path]:
        """Write the figure and its CSV. A suffix on `path` chooses that one format.

        The figure replaces whatever has its name. The CSV replaces only an earlier figure's.
        """
        path = Path(path)
        if path.suffix.lower() in (".pdf", ".png", ".svg"):
            path, formats = path.with_suffix(""), [path.suffix]
        with paper_style(self.style):
            figures = figure_files(self.figure, path.name, formats)
        folder = Folder(path.parent, "plots", style_files(self.style))
        folder.check(filter(folder.is_input, figures))
        table, numbers = f"{path.name}.csv", csv_bytes(self.data)
        if folder.unknown([table]) and _is_beside_figure(path, numbers):
            folder.adopt([table])
        folder.write({table: numbers})
        for name, content in figures.items():
            write_whole(path.with_name(name), content)
        return [path.with_name(name) for name in (*figures, table)]

    def _repr_png_(self) -> bytes:
        with paper_style(self.style):
            return render(self.figure, "png", dpi=170)


def _is_beside_figure(path: Path, numbers: bytes) -> bool:
    """Version 0.1.0 kept no record, so its CSV is known by having these columns and a figure beside it."""
    with writing(path), path.with_name(f"{path.name}.csv").open("rb") as file:
        has_columns = file.readline() == numbers.partition(b"\n")[0] + b"\n"
    return has_columns and any(path.with_name(f"{path.name}.{format}").is_file() for format in FORMATS)


class Canvas:
    """One figure in the making, on a canvas of its own or on the user's Axes."""

    def __init__(self, results: Results, ax: Target, options: FigureOptions) -> None:
        if unknown := options.keys() - FigureOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
        self.shown = Selection(results, options.get("strategies"), options.get("at"))
        self.styles = styles_of(results.strategies, options.get("labels"))
        self.given = None if ax is None else [ax] if isinstance(ax, Axes) else list(np.ravel(cast(Any, ax)))
        self.options = options
        self.axes: list[Axes] = []
        # Heights are given for 8 pt text and grow with a style's larger font.
        self.zoom = mpl.rcParams["font.size"] / 8

    def inches(self, default: str = "single") -> float:
        """The width of the figure."""
        return inches(self.options.get("width") or default)

    def for_curves(self) -> str:
        """Many curves, and their legend, need both columns."""
        return "single" if len(self.shown.names) <= 8 else "double"

    def panels(
        self, count: int, height: float, *, columns: int = 1, width: str = "single", **sharing: Any
    ) -> list[Axes]:
        """`count` Axes in a grid `height` inches tall, or the user's own."""
        if self.given is not None:
            if len(self.given) != count:
                cause = f"this figure has {count} panels, but {len(self.given)} Axes were given"
                raise InputError(Problem("ax", cause, "Give one for each panel, or leave ax out."))
            self.axes = self.given
            self.figure = self.axes[0].figure.figure
            return self.axes
        self.figure = Figure(figsize=(self.inches(width), height), layout="constrained")
        FigureCanvasAgg(self.figure)
        self._rows = math.ceil(count / columns)
        grid = self.figure.subplots(self._rows, columns, squeeze=False, **sharing).ravel()
        for index in range(count, len(grid)):
            grid[index].remove()
            grid[index - columns].tick_params(labelbottom=True)
        self.axes = list(grid[:count])
        return self.axes

    def rows(self, labels: Sequence[str]) -> Axes:
        """An Axes with a labeled row at y = 0, 1, ... from the top down."""
        limit = round(6.5 * self.inches() / self.zoom)
        wrapped = ["\n".join(wrap(line, limit) for line in label.split("\n")) for label in labels]
        lines = max(label.count("\n") + 1 for label in wrapped)
        pitch = max(0.23 if len(labels) <= 8 else 0.18, 0.115 * lines + 0.05)
        margin = 0.52 + 0.13 * bool(self.shown.results.swept)
        (ax,) = self.panels(1, self.zoom * (margin + pitch * max(len(labels) + 0.2, 2)))
        ax.set_yticks(range(len(labels)), wrapped, linespacing=0.95, va="center")
        ax.set_ylim(len(labels) - 0.4, -0.6)
        ax.tick_params(axis="y", length=0, pad=4)
        ax.spines["left"].set_visible(False)
        ax.grid(axis="x")
        return ax

    def column(self, heading: str, texts: Sequence[str]) -> None:
        """A column of numbers to the right of the rows."""
        ax = self.axes[0]
        beside = ax.secondary_yaxis("right")
        beside.set_yticks(range(len(texts)), texts, va="center")
        beside.tick_params(length=0, pad=6)
        beside.spines["right"].set_visible(False)
        ax.annotate(heading, (1, 1), (6, 1), "axes fraction", "offset points", va="bottom", style="italic")

    def interval(
        self, row: int, style: StrategyStyle, value: float, limits: Iterable[float], tip: float | None
    ) -> None:
        """A marker with whiskers to the limits that are known. A censored value has an arrow to `tip`."""
        ax, ends = self.axes[0], [limit for limit in limits if not math.isnan(limit)]
        ax.plot([*ends, value], [row] * (len(ends) + 1), color=style.color, solid_capstyle="butt")
        ax.plot(ends, [row] * len(ends), color=style.color, marker="|", linestyle="none", mew=0.8, ms=5.5)
        if tip is not None:
            arrow = {"arrowstyle": "->", "shrinkA": 0, "shrinkB": 0, "mutation_scale": 7, "linewidth": 0.8}
            ax.annotate("", (tip, row), (value, row), arrowprops=arrow | {"color": style.color}, zorder=2)
        ax.plot(value, row, zorder=3, clip_on=False, **style.points(hollow=tip is not None, scale=0.9))

    def titles(self, x: str, y: str) -> None:
        """The titles of both axes, once for all panels."""
        x = wrap(x, round(15 * self.figure.get_figwidth() / self.zoom))
        y = wrap(y, round(16 * (self.figure.get_figheight() - 0.3) / self.zoom))
        if self.given is None and len(self.axes) > 1:
            self.figure.supxlabel(x)
            self.figure.supylabel(y, multialignment="center")
        else:
            for ax in self.axes:
                ax.set_xlabel(x)
            self.axes[0].set_ylabel(y)

    def x_title(self, ax: Axes, title: str) -> None:
        """Title the x axis. In a sweep it also names the point, so the file cannot pass for the whole."""
        lines = [title, *[f"at {self.shown.where()}"] * bool(self.shown.point)]
        ax.set_xlabel("\n".join(wrap(line, round(12.5 * self.inches() / self.zoom)) for line in lines))

    def legend(self, entries: Sequence[tuple[Handle, str]], title: str = "", length: float = 2.4) -> None:
        """A legend above the panels, in as few rows as fit. The figure grows to make room for it."""
        if not entries:
            return
        handles: list[Any] = [handle for handle, _ in entries]
        labels = [wrap(label, round(14 * self.figure.get_figwidth() / self.zoom)) for _, label in entries]
        if self.given is not None:
            legend = self.axes[0].legend(handles, ["-"] * len(labels), handlelength=length)
        else:
            for columns in _column_counts(len(entries)):
                legend = self.figure.legend(
                    handles, [label.replace("_", "-") for label in labels], ncols=columns,
                    loc="outside upper center", title=plain(title) or None, handlelength=length,
                )  # fmt: skip
                box = legend.get_window_extent()
                if box.width <= 0.98 * self.figure.bbox.width or columns == 1:
                    break
                legend.remove()
            self.figure.set_figheight(self.figure.get_figheight() + box.height / self.figure.dpi + 0.05)
        # Set last, because matplotlib drops an entry whose label starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)

    def curves(self, names: Iterable[str]) -> list[tuple[Handle, str]]:
        """Legend entries for strategies drawn as curves with markers."""
        return [(curve_key(self.styles[name]), self.styles[name].label) for name in names]

    def finish(self, data: pd.DataFrame, caption: str, *, one_point: bool = True) -> Plot:
        """The finished figure. The caption and the data of a `one_point` figure name the sweep point."""
        if one_point and self.shown.point:
            caption += f" Drawn at {self.shown.where()}."
            for index, (key, value) in enumerate(self.shown.point.items()):
                data.insert(index, key, value)
        if self.given is None:
            self._lay_out()
        return Plot(self.figure, self.axes, data.reset_index(drop=True), caption, self.options.get("style"))

    def _lay_out(self) -> None:
        """Once and for all, so that every format agrees and none needs a second pass."""
        figure, engine = self.figure, cast(Any, self.figure.get_layout_engine())
        # The layout engine clips the labels of true-to-scale axes. So these are laid out as free ones, and
        # the figure's height is then set to fit them.
        to_scale = [ax for ax in self.axes if ax.get_aspect() == 1]
        for ax in to_scale:
            ax.set_aspect("auto")
        if to_scale:
            engine.execute(figure)
            width, height = to_scale[0].get_position().size * figure.get_size_inches()
            lacking = min(width * to_scale[0].get_data_ratio(), _TALLEST_MAP) - height
            figure.set_figheight(figure.get_figheight() + lacking * self._rows)
        engine.execute(figure)
        figure.set_layout_engine(None)
        for ax in to_scale:
            ax.set_aspect("equal")


@contextmanager
def open_canvas(results: Results, ax: Target, options: FigureOptions) -> Iterator[Canvas]:
    """A Canvas, with its style in force. On the user's Axes that is the user's own, unless one is named."""
    theirs = ax is not None and options.get("style") is None
    style = nullcontext() if theirs else paper_style(options.get("style"))
    with style, mpl.rc_context({"figure.constrained_layout.use": False, "text.usetex": False}):
        yield Canvas(results, ax, options)


def inches(width: str | float) -> float:
    """The width of an IEEE column by name, or a number of inches."""
    try:
        value = WIDTHS[width] if isinstance(width, str) and width in WIDTHS else float(width)
    except ValueError:
        value = math.nan
    if not 3 <= value <= 20:
        remedy = "Use single, double, or a number of inches from 3 to 20."
        raise InputError(Problem("width", f"'{width}' is not a figure width", remedy))
    return value


def wrap(text: str, limit: int, lines: int = 3) -> str:
    """A user's text for matplotlib, in at most `lines` lines of `limit` characters."""
    return "\n".join(map(plain, textwrap.wrap(text, limit, max_lines=lines, placeholder="…")))


def curve_key(style: StrategyStyle) -> Line2D:
    """A strategy's line and marker, for a legend."""
    return Line2D([], [], **(style.points() | style.line()))


def mark_key(marker: str, fill: Literal["white", "0.2"] = "0.2", size: float = 1, **more: Any) -> Line2D:
    """A neutral marker, for a legend."""
    size *= mpl.rcParams["lines.markersize"]
    return Line2D([], [], color="0.2", ls="none", marker=marker, mfc=fill, markersize=size, **more)


def _column_counts(entries: int) -> list[int]:
    """Numbers of legend columns that differ in rows, widest first."""
    return [n for n in sorted({math.ceil(entries / rows) for rows in range(1, entries + 1)})[::-1] if n <= 9]
