"""The `network` section. docs/scenario.md describes each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PrivateAttr,
    StrictBool,
    StrictInt,
    ValidationInfo,
    model_validator,
)

from wrsn.scenario.distributions import Levels, Rates
from wrsn.scenario.limits import MAX_NODES
from wrsn.scenario.node_files import NodeTable
from wrsn.scenario.places import Places
from wrsn.scenario.quantities import Count, Duration, Length, Level, Measured, Number, Section, Text

LAYOUT_KEYS = {"clustered": ("groups", "spread"), "corridor": ("width",), "ring": ("width",)}
READING_KEYS = ("columns", "skip_rows", "sheet", "decimal", "encoding")
Factor = Annotated[Number, Field(ge=0)]
NodeCount = Annotated[Count, Field(ge=1, le=MAX_NODES)]


def _columns(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(ours): theirs if type(theirs) is int else str(theirs) for ours, theirs in value.items()}
    if isinstance(value, list | tuple):
        return ["_" if name is None else str(name) for name in value]
    raise ValueError("this names no columns. Give a list such as [id, x, y], or a mapping such as {x: east}.")


class FromFile(Section):
    """Rows that may come from a table file."""

    file: Text | None = Field(default=None, description="Relative to the scenario file")
    columns: Annotated[tuple[str, ...] | dict[str, int | str], BeforeValidator(_columns)] | None = None
    skip_rows: Annotated[Count, Field(ge=0)] = 0
    sheet: StrictInt | Text | None = None
    decimal: Literal["point", "comma"] | None = None
    encoding: str | None = None
    count: NodeCount = 0
    _table: NodeTable | None = PrivateAttr(None)

    @property
    def table(self) -> NodeTable | None:
        return self._table

    @model_validator(mode="after")
    def _one_origin(self, info: ValidationInfo) -> Self:
        given = self.model_fields_set
        if self.file is None:
            if "count" not in given or given & set(READING_KEYS):
                raise ValueError("this needs a count or a file. Write {count: 100} or {file: nodes.csv}.")
        elif clash := sorted(given & {"count", "layout", "groups", "spread", "width"}):
            raise ValueError(
                f"a file gives the positions, so {clash[0]} does not apply. Remove one of the two."
            )
        elif (table := (info.context or {}).get(type(self).__name__.lower())) is not None:
            self._table = table
            return self.model_copy(update={"count": len(table.ids)})
        return self


class Nodes(FromFile):
    layout: Literal["uniform", "clustered", "grid", "corridor", "ring"] = "uniform"
    groups: NodeCount = Field(default=5, description="clustered: how many groups")
    spread: Length = Field(
        default=0, description="clustered: standard deviation; 1/12 of the shorter side by default"
    )
    width: Length = Field(default=0, description="corridor and ring: 1/5 of the shorter side by default")


class Targets(FromFile):
    sensing_range: Length


class Battery(Section):
    capacity: Annotated[float, Measured("energy", positive=True, in_battery=True)] = 10_800.0
    floor: Annotated[float, Measured("energy", in_battery=True)] = 540.0
    initial: Levels = Field(default_factory=lambda: Levels.model_validate("100 %"))
    voltage: Annotated[float, Measured("voltage", positive=True)] | None = None
    revive_at: Level | None = None


class Step(Section):
    at: Annotated[float, Measured("duration")]
    factor: Factor


class HotSpots(Section):
    every: Duration
    duration: Duration
    radius: Length
    factor: Factor


class Traffic(Section):
    rate: Rates = Field(default_factory=lambda: Rates.model_validate(7000))
    scale: Factor = 1.0
    steps: tuple[Step, ...] = ()
    hot_spots: HotSpots | None = None


class Radio(Section):
    range: Annotated[float, Measured("length", positive=True, infinite="unlimited")] = 45.0
    transmit: Annotated[float, Measured("energy per bit")] = 50e-9
    receive: Annotated[float, Measured("energy per bit")] = 50e-9
    free_space: Annotated[float, Measured("free-space cost")] = 10e-12
    multipath: Annotated[float, Measured("multipath cost")] = 0.0013e-12
    idle: Annotated[float, Measured("power")] = 0.2e-3


class Network(Section):
    field: tuple[Length, Length] = (200.0, 200.0)
    sinks: Places = Field(default=(), alias="sink", description="One place or several; the center by default")
    nodes: Nodes
    targets: Targets | None = None
    battery: Battery = Field(default_factory=Battery)
    traffic: Traffic = Field(default_factory=Traffic)
    radio: Radio = Field(default_factory=Radio)
    routing: Literal["min_hop", "min_energy", "direct", "energy_aware"] = "min_energy"
    reroute_every: Duration = Field(default=3600.0, description="For energy_aware routing")
    allow_disconnected: StrictBool = False
