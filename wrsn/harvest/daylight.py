"""Half a sine wave from sunrise to sunset, in steps, and nothing at night."""

import math
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from wrsn.harvest.profile import Profile
from wrsn.harvest.source import HarvestSource
from wrsn.values.model import Conflict
from wrsn.values.quantities import Count, Measured, PowerOrZero, Section

HOUR = 3600.0
DAY = 24 * HOUR
MOST_STEPS = 86_400  # one for each second of a day


class Daylight(HarvestSource):
    """A run starts at midnight. Each step has the wave's mean over it, so their number changes no total."""

    name = "peak"
    sentence = (
        "half a sine wave that peaks at {peak}, from {sunrise} to {sunset} of each day (a run starts at"
        " midnight), in {steps} equal steps that each have the wave's mean"
    )

    class Keys(Section):
        peak: PowerOrZero | None = Field(default=None, title="Peak harvested power")
        sunrise: Annotated[float, Measured("duration")] = Field(default=6 * HOUR, title="Sunrise")
        sunset: Annotated[float, Measured("duration")] = Field(default=18 * HOUR, title="Sunset")
        steps: Annotated[Count, Field(ge=1, le=MOST_STEPS)] = Field(default=12, title="Steps of daylight")

    def profile(self) -> Profile:
        keys = self.keys
        angles = np.linspace(0, math.pi, keys.steps + 1)
        daytime = keys.peak * -np.diff(np.cos(angles)) / np.diff(angles)
        starts = np.append(0.0, np.linspace(keys.sunrise, keys.sunset, keys.steps + 1))
        return Profile.of(starts, np.concatenate([[0.0], daytime, [0.0]]), DAY)

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.sunset > DAY:
            yield Conflict("sunset", "this is past the end of the day", "Give a time up to 24 h.")
        elif keys.sunset <= keys.sunrise:
            cause = f"{keys.sunset / HOUR:g} h is not after the sunrise at {keys.sunrise / HOUR:g} h"
            yield Conflict("sunset", cause, "Count both from midnight, as in sunrise: 6 h and sunset: 18 h.")
