"""Every rate changes by one factor at set times."""

import itertools
import math
from collections.abc import Iterator
from typing import Annotated

from wrsn.arrays import Floats
from wrsn.traffic.pattern import TrafficPattern
from wrsn.values.model import Conflict, KeysInResults
from wrsn.values.quantities import Factor, Measured, Section
from wrsn.wording import listed


class Step(Section):
    at: Annotated[float, Measured("duration")]
    factor: Factor


class Steps(TrafficPattern):
    name = "steps"

    class Keys(Section):
        steps: tuple[Step, ...] = ()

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
