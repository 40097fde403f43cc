"""The same power at all times."""

import numpy as np
from pydantic import Field

from wrsn.harvest.profile import Profile
from wrsn.harvest.source import HarvestSource
from wrsn.values.quantities import PowerOrZero, Section


class Constant(HarvestSource):
    name = "power"
    sentence = "a constant {power}"

    class Keys(Section):
        power: PowerOrZero | None = Field(default=None, title="Harvested power")

    def profile(self) -> Profile:
        return Profile(np.zeros(1), np.array([self.keys.power]))
