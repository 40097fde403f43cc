"""Values that may differ from node to node: one value for all, or a distribution to draw from."""

import math
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from wrsn.common.quantities import BatteryLevel, Factor, Level, Number, PowerOrZero, Rate, Section


class _Distribution(Section):
    @model_validator(mode="before")
    @classmethod
    def _one_kind(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return {"constant": value}
        if len(value) != 1 or None in value.values():
            kinds = " or ".join(name for name in cls.model_fields if name != "constant")
            raise ValueError(
                f"this is not one distribution. Give a single value, or {kinds} with its values."
            )
        return value

    @model_serializer(mode="wrap")
    def _as_typed(self, handler: SerializerFunctionWrapHandler) -> Any:
        given = {kind: value for kind, value in handler(self).items() if value is not None}
        return given.get("constant", given)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        return {**handler.resolve_ref_schema(handler(schema)), "type": ["object", "number", "string"]}


class Lognormal(Section):
    mean: float = Field(description="The values have this arithmetic mean.")
    sigma: Annotated[Number, Field(ge=0, le=10)] = Field(
        default=1.0, description="The natural logarithm of the values has this standard deviation."
    )


class _Amounts(_Distribution):
    """A value that may differ from node to node. A subclass says which kind of quantity it is."""

    constant: float | None = None
    uniform: tuple[float, float] | None = None
    lognormal: Lognormal | None = None

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.uniform and self.uniform[0] > self.uniform[1]:
            raise ValueError("the lower end is above the upper. Swap them.")
        return self

    def draw(self, rng: np.random.Generator, count: int) -> NDArray[np.float64]:
        if self.uniform:
            return rng.uniform(*self.uniform, count)
        if self.lognormal:
            sigma = self.lognormal.sigma
            return self.lognormal.mean * math.exp(-(sigma**2) / 2) * rng.lognormal(0, sigma, count)
        return np.full(count, self.constant, dtype=float)


class LognormalRate(Lognormal):
    mean: Rate = Field(description="The rates have this arithmetic mean.")


class Rates(_Amounts):
    constant: Rate | None = None
    uniform: tuple[Rate, Rate] | None = None
    lognormal: LognormalRate | None = None


class LognormalDrain(Lognormal):
    mean: PowerOrZero = Field(description="The drains have this arithmetic mean.")


class Drains(_Amounts):
    constant: PowerOrZero | None = None
    uniform: tuple[PowerOrZero, PowerOrZero] | None = None
    lognormal: LognormalDrain | None = None


class LognormalFactor(Lognormal):
    mean: Factor = Field(description="The factors have this arithmetic mean.")


class Factors(_Amounts):
    constant: Factor | None = None
    uniform: tuple[Factor, Factor] | None = None
    lognormal: LognormalFactor | None = None


class Levels(_Distribution):
    constant: Level | None = None
    uniform: tuple[Level, Level] | None = None

    @property
    def ends(self) -> tuple[BatteryLevel, BatteryLevel]:
        level = self.constant or BatteryLevel(1.0, True)
        return self.uniform or (level, level)

    def draw(self, rng: np.random.Generator, capacity: NDArray[np.float64]) -> NDArray[np.float64]:
        low, high = (end.joules(capacity) for end in self.ends)
        return low + (high - low) * rng.random(len(capacity))
