"""Magnetic resonant coupling, after Xie et al."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import Field

from wrsn.arrays import Floats
from wrsn.charging.transfer.base import Angle, Transfer
from wrsn.values.model import Conflict
from wrsn.values.quantities import Power, Section

# The efficiency at d meters is 1 - LINEAR d - QUADRATIC d².
LINEAR, QUADRATIC = 0.0377, 0.0958


class Resonant(Transfer):
    name = "resonant"
    sentence = (
        f"each node at a distance of d meters receives {{power}} × (1 − {LINEAR} d − {QUADRATIC} d²)"
        " if that is at least {least}"
    )
    fades = True

    class Keys(Section):
        model: Literal["resonant"] = Field(default="resonant", title="Transfer model")
        power: Power = Field(default=5.0, title="Output power")
        least: Power = Field(default=1.0, title="Least useful power")
        angle: Angle = None

        @property
        def peak(self) -> float:
            return Resonant(self).peak

    keys: Keys

    @property
    def range(self) -> float:
        loss = 1 - self.keys.least / self.keys.power
        return (math.sqrt(LINEAR**2 + 4 * QUADRATIC * loss) - LINEAR) / (2 * QUADRATIC)

    def within_range(self, distance: Floats) -> Floats:
        return np.maximum(self.keys.power * (1 - LINEAR * distance - QUADRATIC * distance**2), 0)

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.least >= keys.power:
            cause = f"the least useful power, {keys.least:g} W, is not below the {keys.power:g} W sent"
            yield Conflict("least", cause, "Lower it.")
