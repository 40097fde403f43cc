"""Far-field transfer by the adjusted Friis equation (He et al., IEEE TMC 2013)."""

from typing import Annotated, Literal

from pydantic import Field

from wrsn.arrays import Floats
from wrsn.charging.transfer.base import Angle, Range, Transfer
from wrsn.values.model import KeysInResults
from wrsn.values.quantities import Length, Measured, Section


class Friis(Transfer):
    name = "friis"
    sentence = "{who} receives α/(d + β)² at distance d, with α = {alpha} and β = {beta}"
    fades = True

    class Keys(Section):
        model: Literal["friis"] = Field(default="friis", title="Transfer model")
        alpha: Annotated[float, Measured("Friis constant", positive=True)] = Field(default=36.0, title="α")
        beta: Length = Field(default=30.0, title="β")
        range: Range = 27.0
        angle: Angle = None

        @property
        def peak(self) -> float:
            return Friis(self).peak

    keys: Keys

    @property
    def range(self) -> float:
        return self.keys.range

    def within_range(self, distance: Floats) -> Floats:
        return self.keys.alpha / (distance + self.keys.beta) ** 2

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        return super().describe(keys).replace("{who}", cls.who_receives(keys))
