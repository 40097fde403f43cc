"""From the state of the nodes to the points and weights that are clustered."""

import math
from dataclasses import dataclass

import numpy as np

from wrsn.network.arrays import Floats, Indices
from wrsn.network.state import NetworkState
from wrsn.strategies.options import Options

# Usable energy counts as at least this share of capacity, which keeps urgency finite at the floor.
NEARLY_EMPTY = 1e-3


@dataclass(frozen=True)
class Features:
    """A row per chargeable node. The first two columns of `points` are the position, scaled."""

    points: Floats
    weights: Floats
    positions: Floats
    origin: Floats
    scale: float

    def distinct(self) -> int:
        """How many different points there are."""
        if np.diff(np.sort(self.points[:, 0])).all():  # the usual case, and far quicker to see
            return len(self.points)
        return len(np.unique(self.points, axis=0))

    def in_meters(self, centers: Floats) -> Floats:
        return centers[:, :2] * self.scale + self.origin


def node_features(state: NetworkState, options: Options) -> Features:
    network = state.network
    nodes = state.chargeable.nonzero()[0]
    positions = network.positions[nodes]
    usable = np.maximum(state.batteries.energy - network.floor, NEARLY_EMPTY * network.capacity)[nodes]
    drain = state.demand[nodes]
    others = [name for name in options.features if name != "position"]

    points = np.empty((len(nodes), 2 + len(others)))
    origin = positions.sum(axis=0) / len(nodes)
    offsets = positions - origin
    # One factor for x and y, so that distances keep their proportions.
    scale = math.sqrt(np.vdot(offsets, offsets) / offsets.size) or 1.0
    points[:, :2] = offsets / scale
    for column, name in enumerate(others, 2):
        points[:, column] = _z_score(_feature(name, state, nodes, usable)) * options.weight_of(name)

    weights = {"none": np.ones(len(nodes)), "drain": drain, "urgency": drain / usable}[options.weighting]
    largest = weights.max()
    weights = weights / largest if largest > 0 else np.ones(len(nodes))
    if options.weighting == "urgency":
        weights = weights**options.urgency_exponent
    return Features(points, weights, positions, origin, scale)


def _feature(name: str, state: NetworkState, nodes: Indices, usable: Floats) -> Floats:
    match name:
        case "energy":
            return state.batteries.energy[nodes]
        case "traffic":
            return state.traffic[nodes]
        case "drain":
            return state.demand[nodes]
        case _:  # a time to live beyond the horizon is as good as any other
            return usable / np.maximum(state.demand[nodes], usable / state.network.scenario.horizon)


def _z_score(values: Floats) -> Floats:
    mean = values.sum() / len(values)
    centered = values - mean
    spread = math.sqrt(centered @ centered / len(values))
    # Rounding noise in a constant feature must not be blown up into a signal.
    return np.asarray(centered / spread if spread > 1e-9 * abs(mean) else centered * 0)
