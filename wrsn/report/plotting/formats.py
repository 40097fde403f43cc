"""How a figure becomes a file that a journal accepts."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from wrsn.common.arrays import Floats
from wrsn.errors import InputError, Problem, suggest
from wrsn.report.plotting.fonts import outlined
from wrsn.report.plotting.style import FIXED_SETTINGS

FORMATS = ("pdf", "png", "svg", "eps", "tiff", "tif")
DEFAULT_FORMATS = ("pdf", "png")

# Dates and version stamps are left out, so that the same numbers give the same bytes.
_METADATA: dict[str, dict[str, str | None]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "eps": {"Creator": "wrsn"},
}
_PRINT_DPI = 600  # for what a printer gets as pixels


def render(figure: Figure, format: str, **options: Any) -> bytes:
    """A figure as the bytes of a file, at exactly its own size."""
    # Saving would otherwise give a figure whose layout is settled a new layout engine.
    settings: Any = FIXED_SETTINGS | {"figure.constrained_layout.use": False}
    with mpl.rc_context(settings), outlined(figure, format), _quiet_subsetting():
        if format == "eps":
            return _eps(figure)
        if format in ("tiff", "tif"):
            return _tiff(figure)
        return _saved(figure, format, **options)


def figure_files(figure: Figure, name: str, formats: Iterable[str]) -> dict[str, bytes]:
    """`name`.pdf, `name`.png and so on. Call it inside `paper_style`, which sets the resolution."""
    return {f"{name}.{format}": render(figure, format) for format in check_formats(formats)}


def check_formats(formats: Iterable[str]) -> list[str]:
    """The formats in lower case, each once."""
    names = list(dict.fromkeys(format.lower().lstrip(".") for format in formats))
    for name in names:
        if name not in FORMATS:
            raise InputError(Problem("format", f"'{name}' is not a figure format", suggest(name, FORMATS)))
    return names


@contextmanager
def _quiet_subsetting() -> Iterator[None]:
    """Silences fontTools' remarks on each table that it leaves out of an embedded font."""
    logger = logging.getLogger("fontTools")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def _saved(figure: Figure, format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=format, metadata=_METADATA[format], **options)
    return buffer.getvalue()


def _eps(figure: Figure) -> bytes:

    with opaque(figure):
        content = _saved(figure, "eps", dpi=_PRINT_DPI)
    return re.sub(rb"(?m)^%%CreationDate:.*\n", b"", content, count=1)


def _tiff(figure: Figure) -> bytes:
    """The figure as a TIFF, compressed without loss, and with no alpha channel."""
    styled = mpl.rcParams["savefig.dpi"]
    dpi = _PRINT_DPI if styled == "figure" else max(styled, _PRINT_DPI)
    buffer = io.BytesIO()
    with Image.open(io.BytesIO(_saved(figure, "png", dpi=dpi, transparent=False))) as image:
        image.convert("RGB").save(buffer, "TIFF", compression="tiff_lzw", dpi=(dpi, dpi))
    return buffer.getvalue()


_UNDER_THE_GRID = 0.4  # a z-order
_OUTLINE_ALPHA = 0.45


@contextmanager
def opaque(figure: Figure) -> Iterator[None]:
    """Replaces transparent colors by the tints that they have on the page.

    Bands then hide each other, so they get outlines.
    """
    with ExitStack() as undo:
        for axes in figure.axes:
            for shading in [each for each in axes.collections if each.get_alpha() not in (None, 1)]:
                _tint(axes, shading, undo)
        yield


def _tint(axes: Axes, shading: Any, undo: ExitStack) -> None:
    face, edge, alpha = shading.get_facecolor(), shading.get_edgecolor(), shading.get_alpha()
    undo.callback(shading.set, facecolor=face, edgecolor=edge, alpha=alpha, zorder=shading.get_zorder())
    if isinstance(shading, PolyCollection):
        rims = [path.vertices for path in shading.get_paths()]
        outline = LineCollection(
            rims, colors=_on_the_page(axes, face, _OUTLINE_ALPHA), linewidths=0.3, zorder=1
        )
        undo.callback(axes.add_collection(outline, autolim=False).remove)
        shading.set_zorder(_UNDER_THE_GRID)
    shading.set_alpha(None)
    shading.set(facecolor=_on_the_page(axes, face, alpha), edgecolor=_on_the_page(axes, edge, alpha))


def _on_the_page(axes: Axes, colors: Floats, alpha: float) -> Any:
    if not len(colors):
        return "none"
    return alpha * colors[:, :3] + (1 - alpha) * np.array(to_rgb(axes.get_facecolor()))
