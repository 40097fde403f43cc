"""The canvas that every figure draws on."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, Literal, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from wrsn.errors import InputError, Problem
from wrsn.experiment import Results
from wrsn.experiment.results.single_run import as_results
from wrsn.experiment.storage.manifest import shared_round
from wrsn.report.plotting.axes import set_labels, set_scales_and_limits
from wrsn.report.plotting.fonts import fallback_fonts, set_formulas_in_fallbacks
from wrsn.report.plotting.options import figure_options, inches, locale_of
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import StrategyStyle, styles_of
from wrsn.report.plotting.style import palette_of, paper_style
from wrsn.report.plotting.wrapping import wrap
from wrsn.report.selection import Selection
from wrsn.simulation import Run

_TALLEST_MAP = 4.5  # inches

Handle = Artist | tuple[Artist, ...]
Target = Axes | Iterable[Axes] | None
_LINE = 0.16  # inches, for a line of 8 pt text


class Canvas:
    """One figure in the making, on a canvas of its own or on the user's Axes."""

    def __init__(self, results: Results, ax: Target, options: Mapping[str, Any]) -> None:
        self.options, self.locale = options, locale_of(options, shared_round(results.points))
        self.say, self.scale = self.locale.say, self.locale.scale
        self.shown = Selection(results, options.get("strategies"), options.get("at"), self.locale)
        palette = palette_of(options.get("style"))
        self.styles = styles_of(
            results.strategies, options.get("labels"), options.get("colors"), palette, self.locale
        )
        self.given = None if ax is None else list(np.ravel(cast(Any, ax)))
        self.axes: list[Axes] = []
        self.axes_of_names: set[str] = set()  # "x" or "y", if that axis is no scale
        self.ink: str = mpl.rcParams["text.color"]
        # Heights are given for 8 pt text and grow with a style's larger font.
        self.zoom = mpl.rcParams["font.size"] / 8
        self.searches: pd.DataFrame | None = None  # the rows of sustain.csv, if it shows those and not runs

    def wrap(self, text: str, limit: int, lines: int = 3) -> str:
        """A text for matplotlib, in at most `lines` lines of `limit` letters."""
        return wrap(text, limit, lines, self.locale.formulas)

    def where(self, point: Mapping[str, Any] | None = None) -> str:
        """A sweep point, in the language of the figure."""
        return self.shown.where(point, self.say)

    def point_title(self) -> str:
        """The title of a legend, which in a sweep names the point that is shown."""
        return self.say("At {point}", point=self.where()) if self.shown.point else ""

    def is_logarithmic(self, side: str, by_default: bool, values: ArrayLike) -> bool:
        """Whether the "x" or "y" axis, on which these values must all show, gets a log scale."""
        wanted = self.options.get(f"{side}scale")
        if wanted == "log" and (np.asarray(values) <= 0).any():
            raise InputError(
                Problem(f"{side}scale", "a log scale cannot show a value of zero or less", "Use linear.")
            )
        return by_default if wanted is None else wanted == "log"

    def inches(self, default: str = "single") -> float:
        """The width of the figure."""
        return inches(self.options.get("width") or default)

    def for_curves(self) -> str:
        """Widens the figure to both columns of a page, if it has many curves."""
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
        wrapped = ["\n".join(self.wrap(line, limit) for line in label.split("\n")) for label in labels]
        lines = max(label.count("\n") + 1 for label in wrapped)
        pitch = max(0.23 if len(labels) <= 8 else 0.18, 0.115 * lines + 0.05)
        margin = 0.65 if self.shown.results.swept else 0.52
        (ax,) = self.panels(1, self.zoom * (margin + pitch * max(len(labels) + 0.2, 2)))
        ax.set_yticks(range(len(labels)), wrapped, linespacing=0.95, va="center")
        ax.set_ylim(len(labels) - 0.4, -0.6)
        ax.tick_params(axis="y", length=0, pad=4)
        ax.spines["left"].set_visible(False)
        ax.grid(axis="x")
        self.axes_of_names.add("y")
        return ax

    def column(self, heading: str, texts: Sequence[str]) -> None:
        """A column of numbers to the right of the rows."""
        ax = self.axes[0]
        beside = ax.secondary_yaxis("right")
        beside.set_yticks(range(len(texts)), texts, va="center")
        beside.tick_params(length=0, pad=6)
        beside.spines["right"].set_visible(False)
        slant = "italic" if heading.isascii() else "normal"  # Chinese type has no italic
        ax.annotate(heading, (1, 1), (6, 1), "axes fraction", "offset points", va="bottom", style=slant)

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
        x = self.wrap(x, round(15 * self.figure.get_figwidth() / self.zoom))
        y = self.wrap(y, round(16 * (self.figure.get_figheight() - 0.3) / self.zoom))
        if self.given is None and len(self.axes) > 1:
            self.figure.supxlabel(x)
            self.figure.supylabel(y, multialignment="center")
        else:
            for ax in self.axes:
                ax.set_xlabel(x)
            self.axes[0].set_ylabel(y)

    def x_title(self, ax: Axes, title: str) -> None:
        """Title the x axis. In a sweep it also names the point, so the file cannot pass for the whole."""
        lines = [title]
        if self.shown.point:
            lines.append(self.say("at {point}", point=self.where()))
        ax.set_xlabel("\n".join(self.wrap(line, round(12.5 * self.inches() / self.zoom)) for line in lines))

    def legend(self, entries: Sequence[tuple[Handle, str]], title: str = "", length: float = 2.4) -> None:
        """A legend above the panels, in as few rows as fit. The figure grows to make room for it."""
        if not entries:
            return
        handles: list[Any] = [handle for handle, _ in entries]
        labels = [
            self.wrap(label, round(14 * self.figure.get_figwidth() / self.zoom)) for _, label in entries
        ]
        if self.given is not None:
            legend = self.axes[0].legend(handles, ["-"] * len(labels), handlelength=length)
        else:
            for columns in _column_counts(len(entries)):
                legend = self.figure.legend(
                    handles, [label.replace("_", "-") for label in labels], ncols=columns,
                    loc="outside upper center", title=self.wrap(title, 200) or None, handlelength=length,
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

    def finish(
        self,
        data: pd.DataFrame,
        caption: str,
        *,
        one_point: bool = True,
        says_nothing: str = "",
        with_data_cost: bool = True,
    ) -> Plot:
        """The finished figure. The caption and the data of a `one_point` figure name the sweep point.

        A figure that shows no outcome of a run needs no footnote on delay and loss, and so no
        `with_data_cost`.
        """
        labels = {side: self.options.get(f"{side}label") for side in "xy"}
        set_labels(
            self.axes, {side: self.wrap(str(text), 200) for side, text in labels.items() if text is not None}
        )
        set_scales_and_limits(self.axes, self.options, self.axes_of_names)
        if with_data_cost and (cost := self.data_cost(one_point)):
            caption += f" {cost}."
            if self.given is None:
                self._add_footnote(cost)
        set_formulas_in_fallbacks(self.figure, self.locale.formulas)
        if one_point and self.shown.point:
            caption += f" Drawn at {self.shown.where()}."
            for index, (key, value) in enumerate(self.shown.point.items()):
                data.insert(index, key, value)
        if self.given is None:
            self._lay_out()
        data = data.reset_index(drop=True)
        return Plot(self.figure, self.axes, data, caption, self.options.get("style"), says_nothing)

    def data_cost(self, one_point: bool = True) -> str:
        """The worst delay and loss of the strategies that keep data in buffers, which no figure may hide."""
        results = self.shown.results
        entries = [entry for point in results.points for entry in point.entries]
        buffered = {entry.name for entry in entries if entry.buffers_data}
        runs = self.shown.runs if one_point else results.runs
        if buffered and self.searches is not None:
            runs = self.searches.dropna(subset="data_lost_share")
        runs = runs[runs["strategy"].isin(buffered.intersection(self.shown.strategies))]
        if runs.empty:
            return ""
        delay, loss = runs["max_delay_s"].max(), runs["data_lost_share"].max()
        return self.say(
            "Buffered data: delay up to {delay}, loss up to {loss}",
            delay=self.scale(delay, "s").text(delay),
            loss=self.scale(loss, "%").text(loss),
        )

    def _add_footnote(self, text: str) -> None:
        self.figure.supxlabel("\n".join(filter(None, [self.figure.get_supxlabel(), text])))
        self.figure.set_figheight(self.figure.get_figheight() + _LINE * self.zoom)

    def _lay_out(self) -> None:
        """Fixes the layout once, so that every format agrees and none needs a second pass."""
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
def open_canvas(results: Results | Run, ax: Target, keywords: Mapping[str, Any]) -> Iterator[Canvas]:
    """A Canvas, with its style in force. On the user's Axes that is the user's own, unless one is named."""
    results = as_results(results)
    if ax is not None:  # the scenario's style is for wrsn's own canvases
        options = figure_options(results.scenario, keywords) | {"style": keywords.get("style")}
    else:
        options = figure_options(results.scenario, keywords)
    theirs = ax is not None and options.get("style") is None
    style = nullcontext() if theirs else paper_style(options.get("style"))
    with (
        style,
        mpl.rc_context({"figure.constrained_layout.use": False, "text.usetex": False}),
        fallback_fonts(),
    ):
        yield Canvas(results, ax, options)


def curve_key(style: StrategyStyle) -> Line2D:
    """A strategy's line and marker, for a legend."""
    return Line2D([], [], **(style.points() | style.line()))


def mark_key(marker: str, fill: Literal["white", "0.2"] = "0.2", size: float = 1, **more: Any) -> Line2D:
    """A neutral marker, for a legend."""
    size *= mpl.rcParams["lines.markersize"]
    more.setdefault("mfc", fill)
    return Line2D([], [], color="0.2", ls="none", marker=marker, markersize=size, **more)


def _column_counts(entries: int) -> list[int]:
    """Numbers of legend columns that differ in rows, widest first."""
    return [n for n in sorted({math.ceil(entries / rows) for rows in range(1, entries + 1)})[::-1] if n <= 9]
