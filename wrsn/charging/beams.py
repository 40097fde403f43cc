"""What a charger that transmits at some place gives each node."""

import math
from typing import NamedTuple

import numpy as np

from wrsn.arrays import Floats, Indices, Mask, Point
from wrsn.charging.sectors import in_sector
from wrsn.charging.transfer import Transfer


class Beam(NamedTuple):
    """A charger transmitting: `nodes` get `watts`, which sum to `received`, and the charger pays `draw`."""

    nodes: Indices | int
    watts: Floats | float
    received: float
    draw: float
    capacities: dict[int, float]  # of those nodes
    heading: float | None = None  # if it is directional


class Beams:
    """Works out a charger's beam at any place, and remembers it while the same nodes can be charged."""

    def __init__(
        self, transfer: Transfer, power: float | None, positions: Floats, capacity: Floats, chargeable: Mask
    ) -> None:
        """`power` is what the charger draws, if that is set. `chargeable` follows the run."""
        self.transfer, self._chargeable = transfer, chargeable
        self._power, self._capacity = power, capacity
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
        watts = self.transfer.power(np.sqrt(squared[nodes]))
        received = math.fsum(watts.tolist())
        draw = received if self._power is None else self._power
        if received > draw:
            watts, received = watts * (draw / received), draw
        capacities = dict(zip(nodes.tolist(), self._capacity[nodes].tolist(), strict=True))
        if len(nodes) == 1:  # scalars are several times quicker than arrays of one
            return Beam(nodes.item(), received, received, draw, capacities, heading)
        return Beam(nodes, watts, received, draw, capacities, heading)
