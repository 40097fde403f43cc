"""What every traffic pattern does."""

import math
from abc import ABC, abstractmethod
from typing import Any

from wrsn.arrays import Floats
from wrsn.values.model import Model


class TrafficPattern(Model, ABC):
    """Its one key stands under `network.traffic` and has its `name`. It is in use when that is set."""

    def __init__(self, keys: Any, places: Floats, seed: int) -> None:
        """`places` are those of the sources, (k, 2)."""
        super().__init__(keys)
        self.next_change = math.inf

    @abstractmethod
    def advance_to(self, now: float) -> Floats | float:
        """The factor on each source's rate from `now` on. Also sets `next_change`."""
