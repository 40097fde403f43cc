"""What every transfer model does."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.spatial import KDTree

from wrsn.arrays import INCLUSIVE, Floats
from wrsn.values.model import Model

# Meters within which a charger is at a node: room for rounding, no more.
TOUCHING = 1e-6


class Transfer(Model, ABC):
    """What a node receives at a distance from a charger.

    Its keys stand under `chargers.transfer`, and `model` is one of them. Its `sentence` completes "While it
    is parked and transmitting, ...".
    """

    fixed_drains = True  # it fills batteries, and has no say in what drains them
    # Whether power never rises with distance. The proof of the upper bound rests on that.
    fades: ClassVar[bool] = False
    # Whether only one node is charged at a time, even where several are in range.
    serves_one: ClassVar[bool] = False

    @property
    @abstractmethod
    def range(self) -> float:
        """Meters past which a node receives nothing."""

    @abstractmethod
    def within_range(self, distance: Floats) -> Floats:
        """Watts received at each distance, were it in range."""

    @cached_property
    def reach(self) -> float:
        """The range, with room for rounding."""
        return max(self.range * INCLUSIVE, TOUCHING)

    @cached_property
    def peak(self) -> float:
        """Watts received at the charger's own position."""
        return float(self.within_range(np.zeros(1))[0])

    def power(self, distance: Floats) -> Floats:
        """Watts received at each distance, before any scaling to the charger's own power."""
        return np.asarray(self.within_range(distance) * (distance <= self.reach))

    def gains(self, nodes: Floats, stops: Floats) -> csr_array:
        """Watts that each node would receive from each stop, (nodes, stops), if it were served."""
        pairs = KDTree(nodes).sparse_distance_matrix(KDTree(stops), self.reach, output_type="ndarray")
        return csr_array((self.power(pairs["v"]), (pairs["i"], pairs["j"])), shape=(len(nodes), len(stops)))


def one_at_a_time(nodes: int, watts: float) -> csr_array:
    """The gains of a stop at each node, where a charger serves that node alone."""
    return csr_array(eye_array(nodes) * watts)
