"""Rates rise for a while around one source after another."""

import heapq

import numpy as np
from pydantic import Field

from wrsn.arrays import Floats, Mask
from wrsn.random_streams import Purpose, stream
from wrsn.traffic.pattern import TrafficPattern
from wrsn.values.quantities import Duration, Factor, Length, Section


class Spots(Section):
    every: Duration = Field(title="Time between hot spots")
    duration: Duration = Field(title="Hot spot duration")
    radius: Length = Field(title="Hot spot radius")
    factor: Factor = Field(title="Hot spot factor")


class HotSpots(TrafficPattern):
    """They arrive as a Poisson process, each around a random source, and last an exponential time. Where
    two overlap, the factor applies once."""

    name = "hot_spots"
    sentence = (
        "Hot spots of radius {hot_spots.radius} arise on average every {hot_spots.every}, last on average"
        " {hot_spots.duration} and multiply rates by {hot_spots.factor}"
    )

    class Keys(Section):
        hot_spots: Spots | None = None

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
