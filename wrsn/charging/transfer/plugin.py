"""A user's transfer model: (distance, **parameters) -> watts."""

import math
from collections.abc import Iterator

import numpy as np
from pydantic import Field, PrivateAttr

from wrsn.arrays import Floats
from wrsn.charging.transfer.base import Angle, Range, Transfer
from wrsn.errors import RunError
from wrsn.values.model import Conflict, KeysInResults
from wrsn.values.plugin import Code, Plugin, PluginKeys, describe_parameters

# Before any run the code is tried at this many distances, up to its range or else this many meters.
_TRIED, _FARTHEST_TRIED = 200, 1000.0
# Watts above the peak by less than this share are rounding.
_ROUNDING = 1e-9


class PluginTransfer(Transfer, Plugin):
    name = "plug-in"
    handed = 1

    class Keys(PluginKeys):
        model: str = Field(title="Transfer model")
        range: Range
        angle: Angle = None
        _code: Code | None = PrivateAttr(default=None)

        @property
        def code(self) -> Code | None:
            """None until the scenario has been given its plug-ins."""
            return self._code

        def use(self, code: Code | None) -> None:
            self._code = code

    keys: Keys

    def __init__(self, keys: Keys) -> None:
        super().__init__(keys)
        self._parameters = keys.fresh_parameters()

    @property
    def range(self) -> float:
        return self.keys.range

    def within_range(self, distance: Floats) -> Floats:
        """The code is asked about no distance beyond its range, and never about none at all."""
        assert self.keys.code is not None
        if not distance.size:
            return np.zeros(distance.shape)
        meters = np.minimum(distance, self.range)
        watts = np.asarray(self.keys.code(meters, **self._parameters), dtype=float)
        if watts.shape != distance.shape or not (np.isfinite(watts) & (watts >= 0)).all():
            raise RunError(
                f"the transfer model {self.keys.model} must give finite watts of 0 or more for each distance"
            )
        return watts

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.code is None:
            return
        farthest = keys.range if keys.range < math.inf else _FARTHEST_TRIED
        distances = np.linspace(0, farthest, _TRIED)
        try:
            watts = cls(keys).within_range(distances)
        except RunError as error:
            yield Conflict("model", str(error), "Return an array of the same shape as the distances.")
        except Exception as error:
            cause = f"the transfer model {keys.model} fails: {type(error).__name__}: {error}"
            yield Conflict("model", cause, "It gets an array of meters, and the `parameters` as keywords.")
        else:
            if watts[0] == 0 or watts.max() > watts[0] * (1 + _ROUNDING):
                cause = f"the transfer model {keys.model} is not strongest at the charger's own position"
                yield Conflict("model", cause, "Schedulers rely on that, so give the most watts at 0 m.")

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        model = f"{keys.value('model')}{describe_parameters(keys)}"
        return f"{cls.who_receives(keys)} receives what the transfer model {model} gives at its distance"
