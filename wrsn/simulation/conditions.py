"""An action's `Until`, checked, and turned into the time at which it will hold."""

import math
import operator
from collections.abc import Mapping

from wrsn.errors import RunError
from wrsn.network.batteries import Batteries
from wrsn.strategies import Until
from wrsn.strategies.actions import Ending

# Kinds of news, as bits. An enum.Flag would cost more than the rest of an event.
NO_NEWS, TURNOVER, TRAFFIC_CHANGE, REQUEST, HANDOVER = 0, 1, 2, 4, 8

_ABOVE, _BELOW = +1, -1


class Condition:
    """An `Until` during a run. `interests` are the kinds of event that end the action."""

    __slots__ = ("_batteries", "_levels", "_reaching", "_time", "interests")

    def __init__(self, until: Until, batteries: Batteries) -> None:
        if not isinstance(until, Until):
            raise RunError(f"impossible action: `until` is {until!r}. Give an Until, such as Until(time=60).")
        self._time = float(until.time)
        if math.isnan(self._time):
            raise RunError("impossible action: the time to wait for is NaN. Give seconds since the start.")
        self.interests = NO_NEWS
        if until.death:
            self.interests |= TURNOVER
        if until.traffic_change:
            self.interests |= TRAFFIC_CHANGE
        if until.request:
            self.interests |= REQUEST
        if until.handover:
            self.interests |= HANDOVER

        self._batteries = batteries
        self._levels: list[tuple[int, float, int]] = []  # node, joules, and _ABOVE or _BELOW
        self._reaching: tuple[float, int, float] | None = None  # the first foreseen: time, node, joules
        if until.above:
            self._watch(until.above, _ABOVE)
        if until.below:
            self._watch(until.below, _BELOW)

    def _watch(self, levels: Mapping[int, float], direction: int) -> None:
        capacity = self._batteries.capacity
        for node, level in levels.items():
            if math.isnan(level):
                raise RunError(f"impossible action: the level for node {node} is NaN. Give joules.")
            row = checked_node(node, len(capacity))
            self._levels.append((row, min(float(level), capacity.item(row)), direction))

    def foresee(self, now: float) -> float:
        """When the time comes or a level is reached, at the batteries' present slopes."""
        self._reaching = None
        soonest = self._time
        if soonest <= now:
            return now
        for node, level, direction in self._levels:
            missing = direction * (level - self._batteries.energy.item(node))
            closing = -direction * self._batteries.fall.item(node)
            if missing <= 0:
                return now
            if closing > 0 and now + missing / closing < soonest:
                soonest = now + missing / closing
                self._reaching = soonest, node, level
        return soonest

    def ending(self, now: float) -> Ending | None:
        """Why the condition holds: the time if that has come, or else the kind of level that is nearest."""
        if self._time <= now:
            return "time"
        if not self._levels:
            return None
        if len(self._levels) == 1:  # the usual case, and quicker to see
            direction = self._levels[0][2]
        else:
            energy = self._batteries.energy
            _, direction = min((way * (level - energy.item(node)), way) for node, level, way in self._levels)
        return "above" if direction == _ABOVE else "below"

    def catch_up(self, now: float) -> None:
        """Puts a battery exactly on the level that it was foreseen to reach by now."""
        if self._reaching is not None:
            time, node, level = self._reaching
            if time <= now:
                self._batteries.put_on(node, level)


def ending_of(news: int) -> Ending:
    """The name of the first of these kinds of event, as an action's `ended_by`."""
    if news & TURNOVER:
        return "death"
    if news & REQUEST:
        return "request"
    return "traffic_change" if news & TRAFFIC_CHANGE else "handover"


def checked_node(node: int, count: int) -> int:
    if type(node) is int and 0 <= node < count:  # the usual case, and quicker to see
        return node
    if not hasattr(node, "__index__") or not 0 <= node < count:
        raise RunError(f"impossible action: there is no node {node!r}. Give a row from 0 to {count - 1}.")
    return operator.index(node)
