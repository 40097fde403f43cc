"""Charging by contact (Shi, Xie, Hou and Sherali, INFOCOM 2011)."""

from typing import Literal

import numpy as np
from pydantic import Field

from wrsn.arrays import Floats
from wrsn.charging.transfer.base import Transfer
from wrsn.values.quantities import Power, Section


class Contact(Transfer):
    name = "contact"
    sentence = "the node at its position receives {received}"
    fades = True
    serves_one = True

    class Keys(Section):
        model: Literal["contact"] = Field(default="contact", title="Transfer model")
        received: Power = Field(default=5.0, title="Received power")

        @property
        def peak(self) -> float:
            return Contact(self).peak

    keys: Keys

    @property
    def range(self) -> float:
        return 0.0

    def within_range(self, distance: Floats) -> Floats:
        return np.full_like(distance, self.keys.received)
