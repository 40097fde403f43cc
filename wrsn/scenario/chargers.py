"""The `chargers` section. docs/scenario.md describes each key."""

import math
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from wrsn.errors import suggest
from wrsn.scenario.limits import MAX_CHARGERS
from wrsn.scenario.places import Place
from wrsn.scenario.quantities import Count, Length, Measured, Power, Section

MODELS = ("friis", "contact", "resonant")


class Friis(Section):
    model: Literal["friis"] = "friis"
    alpha: Annotated[float, Measured("Friis constant", positive=True)] = 36.0
    beta: Length = 30.0
    range: Length = 27.0

    @property
    def peak(self) -> float:
        return self.alpha / self.beta**2


class Contact(Section):
    model: Literal["contact"]
    received: Power = 5.0

    @property
    def peak(self) -> float:
        return self.received


class Resonant(Section):
    model: Literal["resonant"]
    power: Power = 5.0
    least: Power = 1.0

    @property
    def peak(self) -> float:
        return self.power


def _with_model(value: Any) -> Any:
    keys = {"model": "friis", **value} if isinstance(value, dict) else {"model": value}
    if keys["model"] not in MODELS:
        raise ValueError(
            f"no transfer model is called {keys['model']!r:.60}. {suggest(str(keys['model']), MODELS)}"
        )
    return keys


class Chargers(Section):
    count: Annotated[Count, Field(ge=1, le=MAX_CHARGERS)] = 1
    depot: Place = Field(default=(0.0, 0.0), description="At the first sink by default")
    speed: Annotated[float, Measured("speed", positive=True)] = 5.0
    capacity: Annotated[float, Measured("energy", positive=True, infinite="unlimited")] = 108_000.0
    move_cost: Annotated[float, Measured("energy per meter")] = 1.0
    hover: Annotated[float, Measured("power")] = Field(
        default=0.0, description="What a drone pays while parked"
    )
    power: Power | None = Field(
        default=None, description="Drawn while transmitting; unset, just what nodes receive"
    )
    refill: Annotated[float, Measured("power", positive=True, infinite="instant")] = math.inf
    transfer: Annotated[
        Friis | Contact | Resonant, Field(discriminator="model"), BeforeValidator(_with_model)
    ] = Field(default_factory=Friis)
