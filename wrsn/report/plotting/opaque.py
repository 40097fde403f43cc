"""A figure without transparency, which PostScript does not have."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from wrsn.arrays import Floats

_UNDER_THE_GRID = 0.4  # a z-order
_OUTLINE_ALPHA = 0.45


@contextmanager
def opaque(figure: Figure) -> Iterator[None]:
    """Shading takes the tint that it has on the page. Bands then hide each other, so they get outlines."""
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
