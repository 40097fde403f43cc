"""An action's `Until`, checked, and turned into the time at which it will hold."""

import operator
from collections.abc import Mapping

from wrsn.errors import RunError
from wrsn.network.batteries import Batteries
from wrsn.strategies import Until

# Kinds of news, as bits. An enum.Flag would cost more than the rest of an event.
TURNOVER, TRAFFIC_CHANGE, REQUEST, HANDOVER = 1, 2, 4, 8


class Alarm:
    __slots__ = ("_batteries", "_reaching", "interests", "levels", "time")

    def __init__(self, until: Until, batteries: Batteries) -> None:
        if not isinstance(until, Until):
            raise RunError(f"impossible action: `until` is {until!r}. Give an Until, such as Until(time=60).")
        self.time = time = float(until.time)
        if time != time:
            raise RunError("impossible action: the time to wait for is NaN. Give seconds since the start.")
        self.interests = (
            (TURNOVER if until.death else 0)
            | (TRAFFIC_CHANGE if until.traffic_change else 0)
            | (REQUEST if until.request else 0)
            | (HANDOVER if until.handover else 0)
        )
        self._batteries = batteries
        self.levels: list[tuple[int, float, int]] = []  # node, joules, and +1 for above or -1 for below
        self._reaching: tuple[float, int, float] | None = None
        if until.above:
            self._watch(until.above, +1)
        if until.below:
            self._watch(until.below, -1)

    def _watch(self, levels: Mapping[int, float], direction: int) -> None:
        capacity = self._batteries.capacity
        for node, level in levels.items():
            if level != level:
                raise RunError(f"impossible action: the level for node {node} is NaN. Give joules.")
            row = checked_node(node, len(capacity))
            self.levels.append((row, min(float(level), capacity.item(row)), direction))

    def foresee(self, now: float) -> float:
        """When the time comes or a level is reached, at the batteries' present slopes."""
        energy, fall, soonest = self._batteries.energy, self._batteries.fall, self.time
        self._reaching = None
        for node, level, direction in self.levels:
            missing, closing = direction * (level - energy.item(node)), -direction * fall.item(node)
            if missing <= 0:
                return now
            if closing > 0 and now + missing / closing < soonest:
                soonest = now + missing / closing
                self._reaching = soonest, node, level
        return soonest

    def ring(self, now: float) -> None:
        """Put the battery on the level that it was foreseen to reach, which the clock can miss by a bit."""
        if self._reaching and self._reaching[0] <= now:
            self._batteries.energy[self._reaching[1]] = self._reaching[2]


def checked_node(node: int, count: int) -> int:
    if type(node) is int and 0 <= node < count:
        return node
    if not hasattr(node, "__index__") or not 0 <= node < count:
        raise RunError(f"impossible action: there is no node {node!r}. Give a row from 0 to {count - 1}.")
    return operator.index(node)
