"""Buffers on the maps and in the replay: a square behind each node, whose area is the data that it holds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from wrsn.experiment.storage.arrays import Tables
from wrsn.report.labels.lettering import Lettering

_SQUARE: dict[str, Any] = {"marker": "s", "color": "#B8A2D6", "alpha": 0.6}
_WIDEST = 3.2  # the largest square, in diameters of a node


def most_buffered(runs: Iterable[Tables]) -> float:
    """The most bits that any node held in these runs."""
    return max((float(run["buffers"]["fullest_bit"].max()) for run in runs if "buffers" in run), default=0.0)


class BufferMarks:
    """Panels that are given the same `most` bits can be compared."""

    def __init__(self, axes: Axes, nodes: NDArray[np.float64], node_size: float, most: float) -> None:
        self._side, self._most = _WIDEST * node_size, most
        self.squares = axes.scatter(nodes[:, 0], nodes[:, 1], 0, linewidths=0, zorder=0.8, **_SQUARE)

    def show(self, bits: NDArray[Any]) -> None:
        self.squares.set_sizes(self._side**2 * bits.astype(float) / (self._most or 1.0))

    def entry(self, lettering: Lettering) -> tuple[Line2D, str]:
        """A square half as wide as the largest, with what it stands for."""
        bits = self._most / 4
        amount = lettering.scale(bits, "bit").text(bits)
        handle = Line2D([], [], ms=self._side / 2, mew=0, ls="none", **_SQUARE)
        return handle, lettering.say("Buffer, {amount}", amount=amount)
