"""A finished figure, as the figure functions return it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wrsn.common.files import Folder, write_whole
from wrsn.readers import csv_bytes
from wrsn.report.plotting.fonts import fallback_fonts
from wrsn.report.plotting.formats import DEFAULT_FORMATS, FORMATS, figure_files, render
from wrsn.report.plotting.style import Style, paper_style, style_files


@dataclass(frozen=True)
class Plot:
    """A figure that has been drawn, with its numbers and its caption.

    Attributes:
        figure: the matplotlib figure.
        axes: its panels.
        data: the numbers that it shows, in SI units.
        caption: says how to read it.
        style: the style that it was drawn in, and is saved in.
        says_nothing: why a report leaves the figure out unless it is asked for, or else empty.
    """

    figure: Figure
    axes: list[Axes] = field(repr=False)
    data: pd.DataFrame = field(repr=False)
    caption: str
    style: Style = field(default=None, repr=False)
    says_nothing: str = field(default="", repr=False)

    def save(self, path: str | os.PathLike[str], formats: Iterable[str] = DEFAULT_FORMATS) -> list[Path]:
        """Write the figure and its CSV. A suffix on `path` chooses that one format.

        The figure replaces whatever has its name. The CSV replaces only an earlier figure's.
        """
        path = Path(path)
        if path.suffix.lower().lstrip(".") in FORMATS:
            path, formats = path.with_suffix(""), [path.suffix]
        figures = self.files(path.name, formats)
        folder = Folder(path.parent, "plots", style_files(self.style))
        folder.check(filter(folder.is_input, figures))
        table, numbers = f"{path.name}.csv", csv_bytes(self.data)
        folder.write({table: numbers})
        for name, content in figures.items():
            write_whole(path.with_name(name), content)
        return [path.with_name(name) for name in (*figures, table)]

    def files(self, name: str, formats: Iterable[str]) -> dict[str, bytes]:
        """The contents of `name`.pdf, `name`.png and so on."""
        with paper_style(self.style), fallback_fonts():
            return figure_files(self.figure, name, formats)

    def _repr_png_(self) -> bytes:
        with paper_style(self.style), fallback_fonts():
            return render(self.figure, "png", dpi=170)
