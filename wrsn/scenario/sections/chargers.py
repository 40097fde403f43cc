"""The `chargers` section. docs/scenario.md describes each key."""

import math
from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import BeforeValidator, Field

from wrsn.charging.transfer import TRANSFER_MODELS, Transfer
from wrsn.errors import suggest
from wrsn.scenario.sections.places import Place
from wrsn.values.limits import MAX_CHARGERS
from wrsn.values.quantities import Count, Measured, Power, Section

_DEFAULT_TRANSFER = "friis"

if TYPE_CHECKING:
    TransferKeys = Any
else:
    TransferKeys = Union[*(model.Keys for model in TRANSFER_MODELS.values())]


def _with_model(value: Any) -> Any:
    keys = {"model": _DEFAULT_TRANSFER, **value} if isinstance(value, dict) else {"model": value}
    name = keys["model"]
    if not isinstance(name, str) or name not in TRANSFER_MODELS:
        raise ValueError(f"no transfer model is called {name!r:.60}. {suggest(str(name), TRANSFER_MODELS)}")
    return keys


class ChargersSection(Section):
    count: Annotated[Count, Field(ge=1, le=MAX_CHARGERS)] = Field(default=1, title="Chargers")
    depot: Place = Field(default=(0.0, 0.0), title="Depot", description="At the first sink by default")
    speed: Annotated[float, Measured("speed", positive=True)] = Field(default=5.0, title="Speed")
    capacity: Annotated[float, Measured("energy", positive=True, infinite="unlimited")] = Field(
        default=108_000.0, title="Charger capacity"
    )
    move_cost: Annotated[float, Measured("energy per meter")] = Field(default=1.0, title="Travel cost")
    hover: Annotated[float, Measured("power")] = Field(
        default=0.0, title="Hovering power", description="What a drone pays while parked"
    )
    power: Power | None = Field(
        default=None,
        title="Transmit power",
        description="Drawn while transmitting; unset, just what nodes receive",
    )
    refill: Annotated[float, Measured("power", positive=True, infinite="instant")] = Field(
        default=math.inf, title="Refill"
    )
    transfer: Annotated[TransferKeys, Field(discriminator="model"), BeforeValidator(_with_model)] = Field(
        default_factory=TRANSFER_MODELS[_DEFAULT_TRANSFER].Keys
    )

    @property
    def peak_power(self) -> float:
        """The watts that all chargers deliver, when each is at a node and charges it alone."""
        return self.count * self.transfer_model().peak

    def transfer_model(self) -> Transfer:
        return TRANSFER_MODELS[self.transfer.model](self.transfer)
