"""How long a charger transmits at the place that a policy chose."""

import math
from typing import Annotated, Any, NamedTuple

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from wrsn.strategies.view import View
from wrsn.values.quantities import as_percent, read_share
from wrsn.values.units import to_si

# The share of a battery that a stay gives by default. Longer stays let other nodes die meanwhile, and
# shorter ones add steps and travel.
USUAL_DOSE = 0.03


class Stay(NamedTuple):
    """Seconds, or the time that the peak power takes to give a share of the smallest usable battery."""

    value: float
    is_share: bool

    def seconds(self, view: View) -> float:
        if not self.is_share:
            return self.value
        return self.value * float((view.capacity - view.floor).min()) / view.peak_power

    def written(self) -> float | str:
        if self.is_share:
            return as_percent(self.value)
        return "full" if self.value == math.inf else self.value


USUAL_STAY = Stay(USUAL_DOSE, is_share=True)


def read_stay(value: Any) -> Stay:
    try:
        if value == "full":
            return Stay(math.inf, is_share=False)
        is_share = isinstance(value, str) and "%" in value
        number = read_share(value) if is_share else to_si(value, "duration")
    except ValueError:
        number = 0.0
    if number <= 0:
        remedy = "Give a time such as 2 h, a share of a battery such as 3 %, or full."
        raise ValueError(f"{value!r:.60} is not a stay. {remedy}")
    return Stay(number, is_share)


StayKey = Annotated[
    Stay,
    PlainValidator(read_stay),
    PlainSerializer(Stay.written),
    WithJsonSchema({"type": ["number", "string"], "examples": ["3 %", "2 h", "full"]}),
]
