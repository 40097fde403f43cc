"""How the sources' rates change over time. Between changes they are constant."""

import math

import numpy as np

from wrsn.network.arrays import Floats, Mask
from wrsn.network.sources import Sources
from wrsn.network.streams import Source, stream
from wrsn.scenario import Scenario


class Traffic:
    """Steps scale every rate. Hot spots arrive as a Poisson process, each around a random source, and
    last an exponential time; where two overlap, the factor applies once."""

    def __init__(self, scenario: Scenario, sources: Sources, seed: int) -> None:
        self._sources = sources
        self._steps = list(reversed(scenario.network.traffic.steps))
        self._factor = 1.0
        self._hot_spots = scenario.network.traffic.hot_spots
        self._burning: list[tuple[float, Mask]] = []
        self._next_hot_spot = math.inf
        if self._hot_spots:
            self._rng = stream(seed, Source.HOT_SPOTS)
            self._next_hot_spot = self._rng.exponential(self._hot_spots.every)
        self.advance_to(0.0)

    def advance_to(self, now: float) -> None:
        """Apply the changes due by `now`, and set `rates` (bit/s) and `next_change` (s)."""
        while self._steps and self._steps[-1].at <= now:
            self._factor = self._steps.pop().factor
        self.rates: Floats = self._sources.rates * self._factor

        if spots := self._hot_spots:
            places = self._sources.positions
            while self._next_hot_spot <= now:
                center = places[self._rng.integers(len(places))]
                ends = self._next_hot_spot + self._rng.exponential(spots.duration)
                self._burning.append((ends, np.hypot(*(places - center).T) <= spots.radius))
                self._next_hot_spot += self._rng.exponential(spots.every)
            self._burning = [(ends, inside) for ends, inside in self._burning if ends > now]
            if self._burning:
                self.rates[np.any([inside for _, inside in self._burning], axis=0)] *= spots.factor

        next_step = self._steps[-1].at if self._steps else math.inf
        self.next_change = min(next_step, self._next_hot_spot, *(ends for ends, _ in self._burning))
