"""How long a charger takes to refill: as long as a power needs, or a fixed time."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo, WithJsonSchema

from wrsn.values.quantities import Measured
from wrsn.values.units import is_of_kind

_INSTANT = "instant"
_POWER = Measured("power", positive=True, infinite=_INSTANT)
_TIME = Measured("duration", positive=True)


@dataclass(frozen=True)
class FixedTime:
    """A refill that takes as long however much is missing, as when a battery is swapped."""

    seconds: float


def _read(value: Any, info: ValidationInfo) -> float | FixedTime:
    if is_of_kind(value, "duration"):
        return FixedTime(_TIME.read(value, info))
    try:
        return _POWER.read(value, info)
    except ValueError as error:
        raise ValueError(f"{error} A time, such as 30 min, will do too.") from None


def _written(refill: float | FixedTime) -> float | str:
    """A bare number is watts, so a time keeps its unit."""
    if not isinstance(refill, FixedTime):
        return _INSTANT if refill == math.inf else refill
    for unit, size in (("h", 3600), ("min", 60)):
        if refill.seconds % size == 0:
            return f"{refill.seconds / size:.0f} {unit}"
    return f"{refill.seconds!r}".removesuffix(".0") + " s"


RefillKey = Annotated[
    float | FixedTime,
    _POWER,  # for its unit: the validator that follows takes its place
    PlainValidator(_read),
    PlainSerializer(_written),
    WithJsonSchema({"type": ["number", "string"], "examples": ["3 W", "30 min", _INSTANT]}),
]
