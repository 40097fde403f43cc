"""Harvested power as steps over time."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wrsn.arrays import Floats


@dataclass(frozen=True, eq=False)
class Profile:
    """`watts[k]` holds from `starts[k]` seconds on, and the first start is 0.

    After `period` it all begins again. If that is infinite, the last step holds for ever.
    """

    starts: Floats
    watts: Floats
    period: float = math.inf

    @classmethod
    def of(cls, starts: Floats, watts: Floats, period: float) -> "Profile":
        """Without the steps that take no time or change nothing, since each would cost an event."""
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
