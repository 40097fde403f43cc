"""The ways in which the sources' rates change over time. Between changes they are constant."""

import heapq
import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from wrsn.common.arrays import Floats, Mask
from wrsn.common.model import Conflict, KeysInResults, Model, by_name
from wrsn.common.quantities import Duration, Factor, Length, Measured, Section
from wrsn.common.random_streams import Purpose, stream
from wrsn.common.wording import listed


class TrafficPattern(Model, ABC):
    """The base of the traffic patterns.

    Its one key stands under `network.traffic` and has its `name`. It is in use when that is set.
    """

    def __init__(self, keys: Any, places: Floats, seed: int) -> None:
        """`places` are those of the sources, (k, 2)."""
        super().__init__(keys)
        self.next_change = math.inf

    @abstractmethod
    def advance_to(self, now: float) -> Floats | float:
        """The factor on each source's rate from `now` on. Also sets `next_change`."""


class Step(Section):
    at: Annotated[float, Measured("duration")] = Field(description="The step happens at this time.")
    factor: Factor = Field(description="From then on, the rates are this multiple of their base values.")


class Steps(TrafficPattern):
    name = "steps"

    class Keys(Section):
        steps: tuple[Step, ...] = Field(
            default=(), description="The traffic changes at these steps, as in `[{at: 10 d, factor: 2}]`."
        )

    def __init__(self, keys: Keys, places: Floats, seed: int) -> None:
        super().__init__(keys, places, seed)
        self._ahead = list(reversed(keys.steps))
        self._factor = 1.0

    def advance_to(self, now: float) -> float:
        while self._ahead and self._ahead[-1].at <= now:
            self._factor = self._ahead.pop().factor
        self.next_change = self._ahead[-1].at if self._ahead else math.inf
        return self._factor

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if any(earlier.at >= later.at for earlier, later in itertools.pairwise(keys.steps)):
            yield Conflict("steps", "the times do not increase", "List the steps in order.")

    @classmethod
    def fixes_drains(cls, keys: Keys) -> bool:
        return all(step.at == 0 for step in keys.steps)

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        changes = [
            f"{keys.text(f'steps.{row}.factor')} from {keys.text(f'steps.{row}.at', 's')} on"
            for row in range(len(keys.value("steps")))
        ]
        return f"Rates are multiplied by {listed(changes)}"


class Spots(Section):
    every: Duration = Field(
        title="Time between hot spots",
        description="This is the mean time between the starts of two hot spots.",
    )
    duration: Duration = Field(
        title="Hot spot duration", description="A hot spot lasts this long on average."
    )
    radius: Length = Field(title="Hot spot radius", description="A hot spot is a circle with this radius.")
    factor: Factor = Field(
        title="Hot spot factor", description="The rates inside a hot spot are multiplied by this factor."
    )


class HotSpots(TrafficPattern):
    """Bursts of traffic.

    They arrive as a Poisson process, each around a random source, and last an exponential time. Where two
    overlap, the factor applies once.
    """

    name = "hot_spots"
    sentence = (
        "Hot spots of radius {hot_spots.radius} arise on average every {hot_spots.every}, last on average"
        " {hot_spots.duration} and multiply rates by {hot_spots.factor}"
    )

    class Keys(Section):
        hot_spots: Spots | None = Field(
            default=None, description="This section raises the traffic at random places and times."
        )

    def __init__(self, keys: Keys, places: Floats, seed: int) -> None:
        super().__init__(keys, places, seed)
        assert keys.hot_spots is not None
        self._spots, self._places = keys.hot_spots, places
        self._rng = stream(seed, Purpose.HOT_SPOTS)
        self._next_start = self._rng.exponential(self._spots.every)
        self._burning: list[tuple[float, int]] = []  # a heap: when each ends, and the source at its center
        self._within = np.zeros(len(places), np.intp)  # how many of them each source is in

    def advance_to(self, now: float) -> Floats | float:
        spots, burning = self._spots, self._burning
        while self._next_start <= now:
            center = int(self._rng.integers(len(self._places)))
            heapq.heappush(burning, (self._next_start + self._rng.exponential(spots.duration), center))
            self._within += self._around(center)
            self._next_start += self._rng.exponential(spots.every)
        while burning and burning[0][0] <= now:
            self._within -= self._around(heapq.heappop(burning)[1])
        if not burning:
            self.next_change = self._next_start
            return 1.0
        self.next_change = min(self._next_start, burning[0][0])
        return np.where(self._within > 0, spots.factor, 1.0)

    def _around(self, center: int) -> Mask:
        return np.asarray(np.hypot(*(self._places - self._places[center]).T) <= self._spots.radius)

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"hot_spots.every": keys.hot_spots.every} if keys.hot_spots else {}


__all__ = ["TRAFFIC_PATTERNS", "TrafficPattern"]

TRAFFIC_PATTERNS: dict[str, type[TrafficPattern]] = by_name(Steps, HotSpots)
