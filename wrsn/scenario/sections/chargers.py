"""The `chargers` section, or a list of them, and the fleet that they make."""

import math
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import BeforeValidator, Discriminator, Field, Tag, TypeAdapter, ValidationInfo

from wrsn.common.limits import MAX_CHARGERS
from wrsn.common.quantities import Count, Measured, Power, Section
from wrsn.errors import suggest
from wrsn.models.transfer import (
    TRANSFER_MODELS,
    TRANSFERS_AND_PLUGIN,
    PluginTransfer,
    Transfer,
    transfer_called,
)
from wrsn.models.vehicle import NO_REFILL, RefillKey
from wrsn.scenario.sections.places import Place

_DEFAULT_TRANSFER = "friis"
# What a charger that stands has no use for.
KEYS_OF_TRAVEL = ("capacity", "move_cost", "hover", "refill")

if TYPE_CHECKING:
    TransferKeys = Any
else:
    TransferKeys = Union[*(Annotated[model.Keys, Tag(name)] for name, model in TRANSFERS_AND_PLUGIN.items())]


def _with_model(value: Any) -> Any:
    """The `transfer` keys with their `model`.

    A name that is not built in may be a plug-in's, which is known only later.
    """
    keys = {"model": _DEFAULT_TRANSFER, **value} if isinstance(value, dict) else {"model": value}
    name = keys["model"]
    as_plugin = "range" in keys and keys.keys() <= PluginTransfer.Keys.model_fields.keys()
    if not isinstance(name, str) or not (name in TRANSFER_MODELS or as_plugin):
        raise ValueError(
            f"no transfer model is called {name!r:.60}. {suggest(str(name), TRANSFER_MODELS)}"
            " A plug-in's model needs a `range`, and has its own keys under `parameters`."
        )
    return keys


def _tag(keys: Any) -> str:
    return transfer_called(keys["model"] if isinstance(keys, dict) else keys.model).name


class ChargersSection(Section):
    """The `chargers` section."""

    count: Annotated[Count, Field(ge=1, le=MAX_CHARGERS)] = Field(
        default=1, title="Chargers", description="There are this many chargers of this kind."
    )
    depot: Place = Field(
        default=(0.0, 0.0),
        title="Depot",
        description="The chargers start and refill at this place. A standing charger without a depot is"
        " placed by each strategy. The default is the first sink.",
    )
    speed: Annotated[float, Measured("speed")] = Field(
        default=5.0,
        title="Charger speed",
        description="A charger drives at this speed. With `0` it stands in one place, and never runs out of"
        " energy.",
    )
    capacity: Annotated[float, Measured("energy", positive=True, infinite="unlimited")] = Field(
        default=108_000.0,
        title="Charger capacity",
        description="A charger's battery holds this energy. It may be `unlimited`.",
    )
    move_cost: Annotated[float, Measured("energy per meter")] = Field(
        default=1.0,
        title="Travel cost",
        description="A charger uses this energy for each meter. For a drone, give its flying power divided"
        " by its speed.",
    )
    hover: Annotated[float, Measured("power")] = Field(
        default=0.0,
        title="Hovering power",
        description="A drone uses this power while it charges, or waits away from the depot. Any"
        " value above 0 lets the charger fly over obstacles.",
    )
    power: Power | None = Field(
        default=None,
        title="Transmit power",
        description="A charger draws this power while it transmits. It must be at least the peak"
        " power at one node. If the nodes together would receive more, they share this total. Without"
        " this key, a charger draws only what the nodes receive.",
    )
    refill: RefillKey = Field(
        default=math.inf,
        title="Refill",
        description="A charger refills at its depot in this way: `instant`, at a power such as `50 W`, in a"
        " fixed time such as `30 min`, or `never`.",
    )
    transfer: Annotated[TransferKeys, Discriminator(_tag), BeforeValidator(_with_model)] = Field(
        default_factory=TRANSFER_MODELS[_DEFAULT_TRANSFER].Keys,
        description="This section says what power a node receives at each distance from a charger.",
    )

    @property
    def stands(self) -> bool:
        return self.speed == 0

    @property
    def is_placed(self) -> bool:
        """Whether it stands where a strategy's method puts it, having no depot."""
        return self.stands and "depot" not in self.model_fields_set

    @property
    def has_one_battery(self) -> bool:
        """Whether it can run out of energy for good."""
        return self.refill == NO_REFILL and self.capacity < math.inf and not self.stands

    @property
    def has_known_losses(self) -> bool:
        """Whether the charger's losses in the air are known. One with a range needs a `power` for that."""
        return self.power is not None or self.transfer_model().range == 0

    @property
    def has_plugin(self) -> bool:
        return isinstance(self.transfer, PluginTransfer.Keys)

    def transfer_model(self) -> Transfer:
        return transfer_called(self.transfer.model)(self.transfer)


@cache
def _list_of_sections() -> TypeAdapter[tuple[ChargersSection, ...]]:
    return TypeAdapter(tuple[ChargersSection, ...])


def _one_or_several(value: Any, info: ValidationInfo) -> Any:
    """Validates `chargers` as one section or as a list.

    It picks the form first, so that a fault is told once.
    """
    if not isinstance(value, list | tuple):
        return ChargersSection.model_validate(value, context=info.context)
    if not value:
        raise ValueError("this list is empty. Give a section or more; the strategy `none` uses no charger.")
    kinds = _list_of_sections().validate_python(value, context=info.context)
    if (count := sum(kind.count for kind in kinds)) > MAX_CHARGERS:
        raise ValueError(f"these are {count:,} chargers. Give up to the limit of {MAX_CHARGERS:,}.")
    return kinds


Chargers = Annotated[ChargersSection | tuple[ChargersSection, ...], BeforeValidator(_one_or_several)]


@dataclass(frozen=True)
class Fleet:
    """All chargers. Those of one section are a kind. They are numbered from 0, in the order of the kinds."""

    kinds: tuple[ChargersSection, ...]
    is_listed: bool  # whether the scenario writes them as a list

    @property
    def count(self) -> int:
        return sum(kind.count for kind in self.kinds)

    @property
    def each(self) -> list[ChargersSection]:
        """The kind of each charger."""
        return [kind for kind in self.kinds for _ in range(kind.count)]

    @property
    def moving(self) -> list[ChargersSection]:
        """The kinds that do not stand."""
        return [kind for kind in self.kinds if not kind.stands]

    @property
    def moving_count(self) -> int:
        return sum(kind.count for kind in self.moving)

    @property
    def placed_count(self) -> int:
        """How many stand where a strategy's method puts them."""
        return sum(kind.count for kind in self.kinds if kind.is_placed)

    @property
    def first_alike(self) -> list[int]:
        """For each section, the row of the first section with the same depot and figures."""
        figures = [(kind.model_dump(exclude={"count"}), kind.is_placed) for kind in self.kinds]
        return [figures.index(one) for one in figures]

    @property
    def moves_alike(self) -> bool:
        """Whether the chargers that move have the same depot and figures."""
        return len({row for row in self.first_alike if not self.kinds[row].stands}) <= 1

    @property
    def is_plain(self) -> bool:
        """Whether all chargers are alike, move, and charge in all directions."""
        kind = self.kinds[0]
        return not (any(self.first_alike) or kind.stands or kind.transfer_model().is_directional)

    @property
    def peak_power(self) -> float:
        """The watts that a node would receive with every charger at its position."""
        return math.fsum(kind.count * kind.transfer_model().peak for kind in self.kinds)

    @property
    def farthest_reaching(self) -> ChargersSection:
        """The kind that stops are placed for: of those that move, if any do, the first of longest range."""
        return max(self.moving or self.kinds, key=lambda kind: kind.transfer_model().range)

    def by_key(self) -> list[tuple[tuple[Any, ...], ChargersSection]]:
        """Each kind of charger, with its key in the scenario."""
        if not self.is_listed:
            return [(("chargers",), self.kinds[0])]
        return [(("chargers", row), kind) for row, kind in enumerate(self.kinds)]
