"""Wireless power transfer: what a node receives at a distance from a charger."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from wrsn.network.arrays import Floats, Indices, Mask, Point
from wrsn.network.deployment import Network
from wrsn.network.links import INCLUSIVE
from wrsn.scenario import Scenario

# Efficiency of resonant coupling is 1 - LINEAR d - QUADRATIC d², after Xie et al.
LINEAR, QUADRATIC = 0.0377, 0.0958
# Meters within which a contact charger is at a node: room for rounding, no more.
TOUCHING = 1e-6


class Transfer:
    """A transfer model. Power never rises with distance: `peak` watts at 0, nothing past `range` meters."""

    def __init__(self, scenario: Scenario) -> None:
        self._model = model = scenario.chargers.transfer
        self.contact = model.model == "contact"
        if model.model == "friis":
            self.range = model.range
        elif model.model == "resonant":
            loss = 1 - model.least / model.power
            self.range = (math.sqrt(LINEAR**2 + 4 * QUADRATIC * loss) - LINEAR) / (2 * QUADRATIC)
        else:
            self.range = 0.0
        self.reach = max(self.range * INCLUSIVE, TOUCHING)
        self.peak = model.peak

    def power(self, distance: Floats) -> Floats:
        """Watts received at each distance, before any scaling to the charger's own power."""
        model = self._model
        if model.model == "friis":
            watts = model.alpha / (distance + model.beta) ** 2
        elif model.model == "resonant":
            watts = np.maximum(model.power * (1 - LINEAR * distance - QUADRATIC * distance**2), 0)
        else:
            watts = np.full_like(distance, model.received)
        return np.asarray(watts * (distance <= self.reach))

    def gains(self, nodes: Floats, stops: Floats) -> csr_array:
        """Watts that each node receives from each stop, (nodes, stops). Contact counts every node there."""
        pairs = KDTree(nodes).sparse_distance_matrix(KDTree(stops), self.reach, output_type="ndarray")
        return csr_array((self.power(pairs["v"]), (pairs["i"], pairs["j"])), shape=(len(nodes), len(stops)))


class Beam(NamedTuple):
    """A charger transmitting: `nodes` get `watts`, which sum to `received`, and the charger pays `draw`."""

    nodes: Indices | int
    watts: Floats | float
    received: float
    draw: float
    capacities: dict[int, float]  # of those nodes


class Beams:
    """Works out a charger's beam at any place, and remembers it while the same nodes can be charged."""

    def __init__(self, transfer: Transfer, network: Network, chargeable: Mask) -> None:
        self._transfer, self._chargeable = transfer, chargeable
        self._power, self._capacity = network.scenario.chargers.power, network.capacity
        self._x, self._y = np.ascontiguousarray(network.positions.T)
        self._known: dict[tuple[Point, int | None], Beam] = {}

    def forget(self) -> None:
        self._known.clear()

    def at(self, place: Point, node: int | None) -> Beam:
        """The beam from `place`. A contact charger serves `node`, or else the first node that is there."""
        key = (place, node if self._transfer.contact else None)
        beam = self._known.get(key)
        if beam is None:
            if len(self._known) > 2 * len(self._x):  # stops that move are never seen again
                self.forget()
            beam = self._known[key] = self._work_out(*key)
        return beam

    def _work_out(self, place: Point, node: int | None) -> Beam:
        squared = (self._x - place[0]) ** 2 + (self._y - place[1]) ** 2
        nodes = ((squared <= self._transfer.reach**2) & self._chargeable).nonzero()[0]
        if self._transfer.contact:
            nodes = nodes[:1] if node is None else nodes[nodes == node]
        watts = self._transfer.power(np.sqrt(squared[nodes]))
        received = math.fsum(watts.tolist())
        draw = received if self._power is None else self._power
        if received > draw:
            watts, received = watts * (draw / received), draw
        capacities = dict(zip(nodes.tolist(), self._capacity[nodes].tolist(), strict=True))
        if len(nodes) == 1:  # scalars are several times quicker than arrays of one
            return Beam(nodes.item(), received, received, draw, capacities)
        return Beam(nodes, watts, received, draw, capacities)
