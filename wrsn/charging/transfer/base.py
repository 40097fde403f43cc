"""What every transfer model does."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np
from pydantic import AfterValidator, Field
from scipy.sparse import csr_array, eye_array
from scipy.spatial import KDTree

from wrsn.arrays import INCLUSIVE, Floats
from wrsn.values.model import KeysInResults, Model
from wrsn.values.quantities import Measured

# Meters within which a charger is at a node: room for rounding, no more.
TOUCHING = 1e-6


def _at_most_a_circle(angle: float) -> float:
    if angle > math.tau:
        raise ValueError("this is more than a full circle. Give up to 360 deg; a bare number is radians.")
    return angle


Angle = Annotated[
    Annotated[float, Measured("angle", positive=True), AfterValidator(_at_most_a_circle)] | None,
    Field(title="Beam width", description="The full width of a beam; unset, it goes in all directions"),
]


Range = Annotated[
    float, Measured("length", positive=True, infinite="unlimited"), Field(title="Charging range")
]


class Transfer(Model, ABC):
    """What a node receives at a distance from a charger.

    Its keys stand under `chargers.transfer`, and `model` is one of them. Its `sentence` completes "While it
    is parked and transmitting, ...". A model that can be directional has the key `angle`.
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
    def angle(self) -> float:
        """The full width of the beam, in radians."""
        return getattr(self.keys, "angle", None) or math.tau

    @property
    def is_directional(self) -> bool:
        return self.angle < math.tau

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

    @classmethod
    def who_receives(cls, keys: KeysInResults) -> str:
        """For a model with the key `range`."""
        if keys.text("range", "m") == "unlimited":
            return "each node, however far,"
        return f"each node within {keys.text('range', 'm')}"


def one_at_a_time(nodes: int, watts: float) -> csr_array:
    """The gains of a stop at each node, where a charger serves that node alone."""
    return csr_array(eye_array(nodes) * watts)
