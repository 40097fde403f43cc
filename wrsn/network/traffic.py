"""The sources' rates as a run goes on."""

import math

from wrsn.network.sources import Sources
from wrsn.scenario import Scenario


class Traffic:
    """`rates` are in bit/s, and hold until `next_change`."""

    def __init__(self, scenario: Scenario, sources: Sources, seed: int) -> None:
        keys, self._base = scenario.network.traffic, sources.rates
        self._patterns = [pattern(keys, sources.positions, seed) for pattern in keys.patterns]
        self.advance_to(0.0)

    def advance_to(self, now: float) -> None:
        rates = self._base
        for pattern in self._patterns:
            rates = rates * pattern.advance_to(now)
        self.rates = rates
        self.next_change = min((pattern.next_change for pattern in self._patterns), default=math.inf)
