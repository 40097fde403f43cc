"""Harvested power as steps over time, and how long batteries last on it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wrsn.common.arrays import Floats, seconds_to_use


@dataclass(frozen=True, eq=False)
class Profile:
    """Harvested power as steps over time.

    `watts[k]` holds from `starts[k]` seconds on, and the first start is 0.

    After `period` it all begins again. If that is infinite, the last step holds for ever.
    """

    starts: Floats
    watts: Floats
    period: float = math.inf

    @classmethod
    def of(cls, starts: Floats, watts: Floats, period: float) -> "Profile":
        """A profile of these steps, without those that take no time or change nothing.

        Each would cost an event.
        """
        lasting = np.diff(starts, append=period) > 0
        starts, watts = starts[lasting], watts[lasting]
        changing = np.diff(watts, prepend=math.nan) != 0
        return cls(starts[changing], watts[changing], period if changing.sum() > 1 else math.inf)

    @property
    def is_constant(self) -> bool:
        return len(self.watts) == 1

    @property
    def least(self) -> float:
        """The watts that can be counted on at any time."""
        return float(self.watts.min())

    @property
    def seconds(self) -> Floats:
        """How long each step lasts."""
        return np.diff(self.starts, append=self.period)

    def steps(self) -> Iterator[tuple[float, float]]:
        """The watts of one step after another, each with the time at which it ends."""
        ends = np.append(self.starts[1:], self.period)
        for periods in itertools.count():
            offset = periods * self.period if periods else 0.0
            for step in range(len(ends)):
                yield self.watts.item(step), offset + ends.item(step)

    def changes_within(self, horizon: float) -> float:
        if self.period == math.inf:
            return int(np.searchsorted(self.starts, horizon))
        return len(self.starts) * horizon / self.period

    def mean_until(self, time: float) -> float:
        """The mean watts from 0 to `time`."""
        periods, rest = divmod(time, self.period)
        joules = self.watts @ np.clip(rest - self.starts, 0, self.seconds)
        if periods:
            joules += periods * (self.watts @ self.seconds)
        return float(joules / time)

    def ceiling(self) -> tuple[float, float]:
        """Watts and joules such that by any time t, no more than `watts * t + joules` has been offered."""
        if self.is_constant:
            return self.watts.item(), 0.0
        if self.period < math.inf:
            watts = self.mean_until(self.period)
        else:
            watts = max(self.mean_until(self.starts.item(-1)), self.watts.item(-1))
        ahead = np.cumsum((self.watts[:-1] - watts) * self.seconds[:-1])
        return watts, float(ahead.max(initial=0.0))


# Nodes are taken in batches of about this many nodes times steps, to bound the memory.
_CELLS = 500_000


def lifetimes(profile: Profile, factors: Floats, drain: Floats, usable: Floats, most: Floats) -> Floats:
    """The seconds from time 0 until each battery has used its `usable` joules.

    It holds at most `most` above the floor.
    """
    size = math.ceil(_CELLS / len(profile.watts))
    batches = (slice(start, start + size) for start in range(0, len(drain), size))
    return np.concatenate(
        [
            _lifetimes(
                profile, drain[rows, None] - factors[rows, None] * profile.watts, usable[rows], most[rows]
            )
            for rows in batches
        ]
    )


def _lifetimes(profile: Profile, fall: Floats, usable: Floats, most: Floats) -> Floats:
    """As `lifetimes`, from the (nodes, steps) watts `fall` at which each battery falls in each step."""
    if profile.period == math.inf:
        return _one_pass(profile, fall, usable, most)[0]
    first, left = _one_pass(profile, fall, usable, most)

    # From now on a battery that gains over a period starts each no lower, and one that loses starts each
    # lower by the same amount. So the periods that it is sure to outlast need not be gone through.
    used = np.cumsum(fall * profile.seconds, axis=1)
    losing = used[:, -1] > 0
    spare = np.maximum(left - used.max(axis=1), 0)
    skipped = np.floor(np.divide(spare, used[:, -1], out=np.zeros(len(left)), where=losing))
    second, left = _one_pass(profile, fall, left - skipped * used[:, -1], most)
    third, _ = _one_pass(profile, fall, left, most)
    # One that loses is empty by now, unless a period's loss is so small that rounding swallows it.
    third = np.where(losing, np.minimum(third, profile.period), third)
    later = (1 + skipped) * profile.period + np.minimum(second, profile.period + third)
    return np.asarray(np.minimum(first, later))


def _one_pass(profile: Profile, fall: Floats, usable: Floats, most: Floats) -> tuple[Floats, Floats]:
    """When each battery is empty within one period, or infinity, and what it holds at the end."""
    seconds = profile.seconds
    gained = np.cumsum(-fall * np.where(seconds < math.inf, seconds, 0), axis=1)
    # What a full battery has spilled by the end of each step.
    spilled = np.maximum.accumulate(np.maximum(usable[:, None] + gained - most[:, None], 0), axis=1)
    held = np.column_stack([usable, usable[:, None] + gained - spilled])
    lasts = seconds_to_use(held[:, :-1].ravel(), fall.ravel()).reshape(fall.shape)
    empty = np.where((lasts <= seconds) | (held[:, 1:] <= 0), profile.starts + np.maximum(lasts, 0), math.inf)
    return empty.min(axis=1), held[:, -1]
