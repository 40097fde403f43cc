"""What a charger that transmits at some place gives each node. Headings are radians from the x axis."""

import math
from typing import Any, NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask, Point
from wrsn.models.transfer import TOUCHING, Transfer

# A node this far outside a beam's edge is on it, and the rest is rounding.
_ON_EDGE = 1e-9
# Headings whose worth differs by less than this share are equally good.
_EQUAL = 1e-9


def in_sector(dx: Floats, dy: Floats, heading: Any, angle: float) -> Mask:
    """Which offsets from a charger its beam covers, range aside. Its own position is in every beam."""
    off_axis = np.abs(wrapped(np.arctan2(dy, dx) - heading))
    return np.asarray((off_axis <= angle / 2 + _ON_EDGE) | (np.hypot(dx, dy) <= TOUCHING))


def best_heading(
    offsets: Floats, watts: Floats, worth: Floats, angle: float, power: float | None, served: int | None
) -> float:
    """The heading with the most `worth @ watts` in its beam, among those that cover the row `served`.

    `offsets` are the (k, 2) nodes in range, from the charger. Where the beam would give more than `power`,
    all its watts are scaled to fit. Of equals, straight at the node wins, then one with no node on an edge.
    """
    here = np.hypot(*offsets.T) <= TOUCHING
    if here.all():
        return 0.0
    bearings = np.arctan2(offsets[:, 1], offsets[:, 0])
    straight, leeway = 0.0, math.pi
    if served is not None and not here[served]:
        straight, leeway = bearings.item(served), angle / 2
    bearings = wrapped(bearings[~here] - straight)

    # What the beam holds changes only where a node crosses an edge.
    crossings = wrapped(np.concatenate([bearings - angle / 2, bearings + angle / 2]))
    crossings = np.unique(np.append(crossings[np.abs(crossings) < leeway], [-leeway, leeway]))
    turns = np.concatenate([[0.0], (crossings[:-1] + crossings[1:]) / 2, crossings])

    # Laid out three times round, every beam is one stretch of the sorted bearings.
    order = np.argsort(bearings)
    circle = np.concatenate([bearings[order] + lap for lap in (-math.tau, 0.0, math.tau)])
    half = angle / 2 + _ON_EDGE / 2
    first, last = np.searchsorted(circle, turns - half), np.searchsorted(circle, turns + half, side="right")

    def in_beams(values: Floats) -> Floats:
        running = np.append(0.0, np.tile(values[~here][order], 3).cumsum())
        return np.asarray(running[last] - running[first] + values[here].sum())

    good = in_beams(watts * worth)
    if power is not None:
        good *= power / np.maximum(in_beams(watts), power)
    return float(wrapped(straight + turns[(good >= good.max() * (1 - _EQUAL)).argmax()]))


def wrapped(angles: Any) -> Floats:
    """These angles, brought into the range from -π to π."""
    return np.asarray((angles + math.pi) % math.tau - math.pi)


class Beam(NamedTuple):
    """A charger transmitting: `nodes` get `watts`, which sum to `received`, and the charger pays `draw`."""

    nodes: Indices | int
    watts: Floats | float
    received: float
    draw: float
    capacities: dict[int, float]  # of those nodes
    heading: float | None = None  # if it is directional
    share: float = 1.0  # of full power

    def at_share(self, share: float) -> "Beam":
        """This beam of full power, turned down."""
        return self._replace(
            watts=self.watts * share, received=self.received * share, draw=self.draw * share, share=share
        )


class Beams:
    """Works out a charger's beam at any place, and remembers it while the same nodes can be charged."""

    def __init__(
        self, transfer: Transfer, power: float | None, positions: Floats, capacity: Floats, chargeable: Mask
    ) -> None:
        """`power` is what the charger draws, if that is set. `chargeable` follows the run."""
        self.transfer, self._chargeable = transfer, chargeable
        self._power, self._capacity, self._positions = power, capacity, positions
        self._x, self._y = np.ascontiguousarray(positions.T)
        self._known: dict[tuple[Point, int | None, float | None], Beam] = {}

    def forget(self) -> None:
        self._known.clear()

    def at(self, place: Point, node: int | None, heading: float | None = None) -> Beam:
        """The beam from `place`. A charger that serves one takes `node`, or else the first in range.

        With no `heading` it goes in all directions.
        """
        key = (place, node if self.transfer.serves_one else None, heading)
        beam = self._known.get(key)
        if beam is None:
            if len(self._known) > 2 * len(self._x):  # stops that move are never seen again
                self.forget()
            beam = self._known[key] = self._work_out(*key)
        return beam

    def _work_out(self, place: Point, node: int | None, heading: float | None) -> Beam:
        squared = (self._x - place[0]) ** 2 + (self._y - place[1]) ** 2
        nodes = ((squared <= self.transfer.reach**2) & self._chargeable).nonzero()[0]
        if heading is not None:
            dx, dy = self._x[nodes] - place[0], self._y[nodes] - place[1]
            nodes = nodes[in_sector(dx, dy, heading, self.transfer.angle)]
        if self.transfer.serves_one:
            nodes = nodes[:1] if node is None else nodes[nodes == node]
        watts = self.transfer.power(np.sqrt(squared[nodes]), place, self._positions[nodes])
        received = math.fsum(watts.tolist())
        draw = received if self._power is None else self._power
        if received > draw:
            watts, received = watts * (draw / received), draw
        capacities = dict(zip(nodes.tolist(), self._capacity[nodes].tolist(), strict=True))
        if len(nodes) == 1:  # scalars are several times quicker than arrays of one
            return Beam(nodes.item(), received, received, draw, capacities, heading)
        return Beam(nodes, watts, received, draw, capacities, heading)
