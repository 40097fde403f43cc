"""The types of a scenario's values. A validator's message is its cause, a full stop, and its remedy."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
)
from pydantic_core import CoreSchema, core_schema

from wrsn.common.units import KINDS, in_bounds, split_quantity, to_si
from wrsn.errors import suggest

_NUMBER_OR_TEXT = {"type": ["number", "string"]}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


@dataclass(frozen=True)
class ShownIn:
    """Gives a key that is not `Measured` the unit in which reports show it."""

    unit: str


@dataclass(frozen=True)
class Tunable:
    """Gives a strategy's key the range, in SI, in which `wrsn tune` searches it."""

    low: float
    high: float
    log: bool = False  # whether each factor of the range gets as many trials as any other
    above: str | None = None  # another key, which this one must exceed


@dataclass(frozen=True)
class Measured:
    """Marks a float as a quantity of a kind, never negative. `infinite` is the word, if any, for no limit."""

    kind: str
    positive: bool = False
    infinite: str | None = None
    in_battery: bool = False  # so that mAh makes sense

    @property
    def unit(self) -> str:
        return KINDS[self.kind][0]

    def read(self, value: Any, info: ValidationInfo) -> float:
        if self.infinite and isinstance(value, str) and value.strip().lower() == self.infinite:
            return math.inf
        try:
            context = info.context or {}
            voltage = context.get("voltage") if self.in_battery else None
            number = to_si(value, self.kind, voltage, context.get("round"))
        except ValueError as error:
            raise ValueError(f"{error} Or write {self.infinite}." if self.infinite else str(error)) from None
        if number < 0 or (self.positive and number == 0):
            wanted = "above 0" if self.positive else "of 0 or more"
            raise ValueError(f"{value} is {'negative' if number else 'zero'}. Give a value {wanted}.")
        return number

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        write = core_schema.plain_serializer_function_ser_schema(
            lambda number: self.infinite if number == math.inf else number
        )
        return core_schema.with_info_before_validator_function(
            self.read, handler(source), serialization=write
        )

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: Any) -> dict[str, Any]:
        return {**_NUMBER_OR_TEXT, "examples": [KINDS[self.kind][1], *filter(None, [self.infinite])]}


def _number(value: Any) -> float:
    number, unit = split_quantity(value, "2.5")
    if unit:
        raise ValueError(f"{value!r:.60} is not a plain number. Give one with no unit.")
    return in_bounds(number)


def read_count(value: Any) -> int:
    number, unit = split_quantity(value, "10")
    if unit or number != number.to_integral_value():
        raise ValueError(f"{value!r:.60} is not a whole number. Give one, such as 10.")
    return int(number)


def _percent(value: Any) -> Decimal:
    number, unit = split_quantity(value, "40 %")
    if unit != "%":
        raise ValueError(f"{value!r:.60} is not a share. Write it with its sign, such as 40 %.")
    return number


def read_share(value: Any) -> float:
    number = _percent(value)
    if not 0 <= number <= 100:
        raise ValueError(f"{value} is out of range. Give a share from 0 % to 100 %.")
    return float(number / 100)


def _open_share(value: Any) -> float:
    number = _percent(value)
    if number <= 0:
        raise ValueError(f"{value} is out of range. Give a share above 0 %.")
    return in_bounds(number / 100)


def as_percent(share: float) -> str:
    """A share as a percentage, in text that reads back as the very same float."""
    return f"{(Decimal(repr(share)) * 100).normalize():f} %"


@dataclass(frozen=True)
class BatteryLevel:
    """Joules, or a share of each node's capacity."""

    value: float
    is_share: bool

    def joules(self, capacity: NDArray[np.float64]) -> NDArray[np.float64]:
        return capacity * self.value if self.is_share else np.full(len(capacity), self.value)

    def written(self) -> float | str:
        return as_percent(self.value) if self.is_share else self.value


def _level(value: Any, info: ValidationInfo) -> BatteryLevel:
    if isinstance(value, str) and "%" in value:
        return BatteryLevel(read_share(value), True)
    return BatteryLevel(Measured("energy", in_battery=True).read(value, info), False)


def _text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


def one_of(names: Iterable[str]) -> Any:
    """The type of a key that takes one of these names."""
    return Literal[tuple(names)]


def one_message(wanted: str, names: tuple[str, ...] = ()) -> WrapValidator:
    """Makes a key that takes either a value or a name give one error message, and not one for each."""

    def check(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            remedy = suggest(value, names) if isinstance(value, str) and names else f"Give {wanted}."
            raise ValueError(f"{value!r} is not {wanted}. {remedy}") from None

    return WrapValidator(check)


Number = Annotated[float, BeforeValidator(_number)]
Factor = Annotated[Number, Field(ge=0)]
Count = Annotated[int, BeforeValidator(read_count)]
Text = Annotated[str, BeforeValidator(_text)]
Share = Annotated[
    float, BeforeValidator(read_share), WithJsonSchema({"type": "string", "examples": ["40 %"]}), ShownIn("%")
]
# A share that may be above 100 %.
OpenShare = Annotated[
    float,
    BeforeValidator(_open_share),
    PlainSerializer(as_percent),
    WithJsonSchema({"type": "string", "examples": ["90 %"]}),
    ShownIn("%"),
]
Level = Annotated[
    BatteryLevel,
    PlainValidator(_level),
    PlainSerializer(BatteryLevel.written),
    WithJsonSchema({**_NUMBER_OR_TEXT, "examples": ["50 %", "5 kJ"]}),
    ShownIn("J"),
]
Duration = Annotated[float, Measured("duration", positive=True)]
Length = Annotated[float, Measured("length", positive=True)]
Power = Annotated[float, Measured("power", positive=True)]
PowerOrZero = Annotated[float, Measured("power")]
Rate = Annotated[float, Measured("rate")]
