"""An action's `Until`, checked, and turned into the time at which it will hold."""

import operator
from collections.abc import Mapping

from wrsn.errors import RunError
from wrsn.network.batteries import Batteries
from wrsn.strategies import Until

# Kinds of news, as bits. An enum.Flag would cost more than the rest of an event.
TURNOVER, TRAFFIC_CHANGE, REQUEST, HANDOVER = 1, 2, 4, 8


class Alarm:
    __slots__ = ("_above", "_batteries", "_below", "_reaching", "interests", "time")

    def __init__(self, until: Until, batteries: Batteries) -> None:
        if not isinstance(until, Until):
            raise RunError(f"impossible action: `until` is {until!r}. Give an Until, such as Until(time=60).")
        self.time = float(until.time)
        if self.time != self.time:
            raise RunError("impossible action: the time to wait for is NaN. Give seconds since the start.")
        self.interests = (
            (TURNOVER if until.death else 0)
            | (TRAFFIC_CHANGE if until.traffic_change else 0)
            | (REQUEST if until.request else 0)
            | (HANDOVER if until.handover else 0)
        )
        self._batteries = batteries
        self._above = self._levels(until.above) if until.above else ()
        self._below = self._levels(until.below) if until.below else ()
        self._reaching: tuple[float, int, float] | None = None

    def foresee(self, now: float) -> float:
        """When the time comes or a level is reached, at the batteries' present slopes."""
        batteries, soonest = self._batteries, self.time
        self._reaching = None
        for levels, time_to in ((self._above, batteries.time_to_rise), (self._below, batteries.time_to_fall)):
            for node, level in levels:
                seconds = time_to(node, level)
                if now + seconds < soonest:
                    soonest = now + seconds
                    self._reaching = (soonest, node, level) if seconds else None
        return max(soonest, now)

    def ring(self, now: float) -> None:
        """Put the battery on the level that it was foreseen to reach, which the clock can miss by a bit."""
        if self._reaching and self._reaching[0] <= now:
            self._batteries.energy[self._reaching[1]] = self._reaching[2]

    def _levels(self, levels: Mapping[int, float]) -> list[tuple[int, float]]:
        capacity, checked = self._batteries.capacity, []
        for node, level in levels.items():
            if level != level:
                raise RunError(f"impossible action: the level for node {node} is NaN. Give joules.")
            row = checked_node(node, len(capacity))
            checked.append((row, min(float(level), capacity.item(row))))
        return checked


def checked_node(node: int, count: int) -> int:
    if not hasattr(node, "__index__") or not 0 <= node < count:
        raise RunError(f"impossible action: there is no node {node!r}. Give a row from 0 to {count - 1}.")
    return operator.index(node)
