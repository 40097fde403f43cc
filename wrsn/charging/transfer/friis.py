"""Far-field transfer by the adjusted Friis equation (He et al., IEEE TMC 2013)."""

from typing import Annotated, Literal

from pydantic import Field

from wrsn.arrays import Floats
from wrsn.charging.transfer.base import Transfer
from wrsn.values.quantities import Length, Measured, Section


class Friis(Transfer):
    name = "friis"
    sentence = "each node within {range} receives α/(d + β)² at distance d, with α = {alpha} and β = {beta}"
    fades = True

    class Keys(Section):
        model: Literal["friis"] = Field(default="friis", title="Transfer model")
        alpha: Annotated[float, Measured("Friis constant", positive=True)] = Field(default=36.0, title="α")
        beta: Length = Field(default=30.0, title="β")
        range: Length = Field(default=27.0, title="Charging range")

    keys: Keys

    @property
    def range(self) -> float:
        return self.keys.range

    def within_range(self, distance: Floats) -> Floats:
        return self.keys.alpha / (distance + self.keys.beta) ** 2
