"""The sources of harvest that a formula gives: a constant power, and daylight."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from wrsn.common.clock import CLOCK, DAY, HOUR, clock_seconds
from wrsn.common.model import Conflict, Model
from wrsn.common.quantities import Count, Measured, PowerOrZero, Section
from wrsn.models.harvest.profile import Profile


class HarvestSource(Model, ABC):
    """The base of the sources of harvest.

    Its keys stand under `network.harvest`. It is in use when the one that has its `name` is set.

    Its `sentence` completes "Each node harvests ...".
    """

    @abstractmethod
    def profile(self) -> Profile:
        """What a node with a factor of 1 is offered."""


class Constant(HarvestSource):
    """The same power at all times."""

    name = "power"
    sentence = "a constant {power}"

    class Keys(Section):
        power: PowerOrZero | None = Field(
            default=None, title="Harvested power", description="Each node harvests this power at all times."
        )

    def profile(self) -> Profile:
        return Profile(np.zeros(1), np.array([self.keys.power]))


MOST_STEPS = 86_400  # one for each second of a day
# A time of day up to this many seconds is an hour whose unit was left out.
_LAST_HOUR = 24


def _off_the_clock(value: Any) -> Any:
    return clock_seconds(value) if isinstance(value, str) and CLOCK.fullmatch(value) else value


TimeOfDay = Annotated[float, Measured("duration"), BeforeValidator(_off_the_clock)]


class Daylight(HarvestSource):
    """Half a sine wave of power each day, in steps.

    A run starts at midnight. Each step has the wave's mean over it, so their number changes no total.
    """

    name = "peak"
    sentence = (
        "half a sine wave that peaks at {peak}, from {sunrise} to {sunset} of each day (a run starts at"
        " midnight), in {steps} equal steps that each have the wave's mean"
    )

    class Keys(Section):
        peak: PowerOrZero | None = Field(
            default=None,
            title="Peak harvested power",
            description="Each node harvests half a sine wave with this peak by day, and nothing at night.",
        )
        sunrise: TimeOfDay = Field(
            default=6 * HOUR,
            title="Sunrise",
            description="With `peak`, the daylight begins at this time of day.",
        )
        sunset: TimeOfDay = Field(
            default=18 * HOUR,
            title="Sunset",
            description="With `peak`, the daylight ends at this time of day.",
        )
        steps: Annotated[Count, Field(ge=1, le=MOST_STEPS)] = Field(
            default=12,
            title="Steps of daylight",
            description="With `peak`, the daylight is cut into this many steps of constant power.",
        )

    def profile(self) -> Profile:
        keys = self.keys
        angles = np.linspace(0, math.pi, keys.steps + 1)
        daytime = keys.peak * -np.diff(np.cos(angles)) / np.diff(angles)
        starts = np.append(0.0, np.linspace(keys.sunrise, keys.sunset, keys.steps + 1))
        return Profile.of(starts, np.concatenate([[0.0], daytime, [0.0]]), DAY)

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        times = {"sunrise": keys.sunrise, "sunset": keys.sunset}
        if hours := {key: time for key, time in times.items() if 0 < time <= _LAST_HOUR}:
            for key, time in hours.items():
                yield Conflict(key, f"this is {time:g} s after midnight", f"For the hour, write {time:g} h.")
        elif keys.sunset > DAY:
            yield Conflict("sunset", "this is past the end of the day", "Give a time up to 24 h.")
        elif keys.sunset <= keys.sunrise:
            cause = f"{keys.sunset / HOUR:g} h is not after the sunrise at {keys.sunrise / HOUR:g} h"
            yield Conflict("sunset", cause, "Count both from midnight, as in sunrise: 6 h and sunset: 18 h.")
