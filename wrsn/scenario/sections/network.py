"""The `network` section. docs/scenario.md describes each key."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    BeforeValidator,
    Field,
    PrivateAttr,
    StrictBool,
    StrictInt,
    ValidationInfo,
    field_serializer,
    model_validator,
)

from wrsn.common.arrays import Floats
from wrsn.common.distributions import Drains, Levels, Rates
from wrsn.common.limits import MAX_NODES
from wrsn.common.model import all_keys
from wrsn.common.quantities import (
    Count,
    Duration,
    Factor,
    Length,
    Level,
    Measured,
    Number,
    OpenShare,
    Section,
    Share,
    Text,
    as_percent,
    one_message,
    one_of,
)
from wrsn.models.routing.aggregation import Aggregation
from wrsn.models.routing.loss import LinkLoss, Loss, Retries
from wrsn.models.routing.rules import ROUTING_RULES, RoutingRule
from wrsn.models.traffic import TRAFFIC_PATTERNS, TrafficPattern
from wrsn.models.travel import Travel
from wrsn.readers.nodes.reader import NodeTable
from wrsn.scenario.sections.harvest import HarvestSection
from wrsn.scenario.sections.places import Places, Polygons

LAYOUT_KEYS = {"clustered": ("groups", "spread"), "corridor": ("width",), "ring": ("width",)}
READING_KEYS = ("columns", "skip_rows", "sheet", "decimal", "encoding")
# In bit/s. It is kept out of the key, so that a scenario in which nothing is collected does not list it.
DEFAULT_UPLOAD = 20e6
NodeCount = Annotated[Count, Field(ge=1, le=MAX_NODES)]


def _columns(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(ours): theirs if type(theirs) is int else str(theirs) for ours, theirs in value.items()}
    if isinstance(value, list | tuple):
        return ["_" if name is None else str(name) for name in value]
    raise ValueError("this names no columns. Give a list such as [id, x, y], or a mapping such as {x: east}.")


class FromFile(Section):
    """The keys of nodes or targets that may come from a table file."""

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
    file: Annotated[Text | tuple[Text, ...], one_message("a file, or a list of files")] | None = Field(  # type: ignore[assignment]
        default=None, description="Relative to the scenario file. Of a list, seed i uses file i"
    )
    count: NodeCount = Field(default=0, title="Nodes")
    layout: Literal["uniform", "clustered", "grid", "corridor", "ring"] = Field(
        default="uniform", title="Layout"
    )
    groups: NodeCount = Field(default=5, title="Groups of nodes", description="clustered: how many groups")
    spread: Length = Field(
        default=0,
        title="Spread of a group",
        description="clustered: standard deviation; 1/12 of the shorter side by default",
    )
    width: Length = Field(
        default=0,
        title="Width of the band",
        description="corridor and ring: 1/5 of the shorter side by default",
    )


class Targets(FromFile):
    count: NodeCount = Field(default=0, title="Targets")
    sensing_range: Length = Field(title="Sensing range")


class Advanced(Section):
    """Two-level batteries: nodes drawn at random have a multiple of the capacity and initial energy."""

    share: Share = Field(title="Share of advanced nodes")
    factor: Annotated[Number, Field(ge=1, le=1000)] = Field(title="Energy factor of advanced nodes")

    @field_serializer("share")
    def _as_typed(self, share: float) -> str:
        return as_percent(share)

    def factors(self, rng: np.random.Generator, count: int) -> Floats:
        return np.where(rng.permutation(count) < math.floor(self.share * count + 0.5), self.factor, 1.0)


class Battery(Section):
    capacity: Annotated[float, Measured("energy", positive=True, in_battery=True)] = Field(
        default=10_800.0, title="Battery capacity"
    )
    floor: Annotated[float, Measured("energy", in_battery=True)] = Field(default=540.0, title="Battery floor")
    initial: Levels = Field(default_factory=lambda: Levels.model_validate("100 %"), title="Initial energy")
    voltage: Annotated[float, Measured("voltage", positive=True)] | None = None
    revive_at: Level | None = Field(default=None, title="Revival level")
    advanced: Advanced | None = None


class _BaseRates(Section):
    rate: Rates = Field(default_factory=lambda: Rates.model_validate(7000), title="Traffic rate")
    load: OpenShare | None = Field(
        default=None,
        title="Load",
        description="Sets the rates by the drain, as a share of the chargers' power",
    )
    scale: Factor = Field(default=1.0, title="Traffic factor")


# pydantic lists the keys of the last base first.
_PATTERN_KEYS = [pattern.Keys for pattern in reversed(TRAFFIC_PATTERNS.values())]


class TrafficSection(*_PATTERN_KEYS, _BaseRates):  # type: ignore[misc]
    @property
    def patterns(self) -> list[type[TrafficPattern]]:
        """The traffic patterns that are in use."""
        return [pattern for name, pattern in TRAFFIC_PATTERNS.items() if getattr(self, name)]


class Radio(Section):
    range: Annotated[float, Measured("length", positive=True, infinite="unlimited")] = Field(
        default=45.0, title="Radio range"
    )
    transmit: Annotated[float, Measured("energy per bit")] = Field(
        default=50e-9, title="Transmit electronics"
    )
    receive: Annotated[float, Measured("energy per bit")] = Field(default=50e-9, title="Receive electronics")
    free_space: Annotated[float, Measured("free-space cost")] = Field(
        default=10e-12, title="Free-space amplifier"
    )
    multipath: Annotated[float, Measured("multipath cost")] = Field(
        default=0.0013e-12, title="Multipath amplifier"
    )
    idle: Annotated[float, Measured("power")] = Field(default=0.2e-3, title="Idle power")
    sleep: Annotated[float, Measured("power")] = Field(default=0.0, title="Sleep power")
    loss: Loss | None = Field(default=None, title="Loss of an attempt")
    retries: Retries | None = Field(default=None, title="Retries", description="Unlimited by default")
    upload: Annotated[float, Measured("rate", positive=True)] | None = Field(
        default=None,
        title="Upload rate",
        description="To a charger that collects buffers; 20 Mbit/s by default",
    )

    def link_loss(self) -> LinkLoss | None:
        return self.loss.with_retries(self.retries) if self.loss else None

    @property
    def drops_data(self) -> bool:
        """Whether some of what is sent never gets across."""
        loss = self.link_loss()
        return loss is not None and loss.drops_data

    @property
    def upload_rate(self) -> float:
        return self.upload or DEFAULT_UPLOAD


class _Deployment(Section):
    field: tuple[Length, Length] = (200.0, 200.0)
    sinks: Places = Field(
        default=(), alias="sink", title="Sink", description="One place or several; the center by default"
    )
    nodes: Nodes
    targets: Targets | None = None
    obstacles: Polygons | None = Field(default=None, description="Polygons that chargers drive around")
    battery: Battery = Field(default_factory=Battery)
    traffic: TrafficSection = Field(default_factory=TrafficSection)
    radio: Radio = Field(default_factory=Radio)
    drain: Drains | None = Field(
        default=None, title="Fixed drain", description="What each node pays, in place of the radio's costs"
    )
    harvest: HarvestSection | None = None
    aggregation: Aggregation = Field(default_factory=Aggregation)
    round: Duration | None = Field(default=None, title="Round", description="Makes `round` a unit of time")
    buffer: Annotated[float, Measured("data", positive=True, infinite="unlimited")] | None = Field(
        default=None, title="Buffer", description="What a node can keep for a charger; unlimited by default"
    )
    allow_disconnected: StrictBool = False
    routing: one_of(ROUTING_RULES) = "min_energy"  # type: ignore[valid-type]


RoutingKeys = all_keys("RoutingKeys", __name__, ROUTING_RULES.values())


class NetworkSection(RoutingKeys, _Deployment):  # type: ignore[misc, valid-type]
    """The `network` section.

    The keys of every routing rule stand beside `routing`. Those of the other rules have no effect.
    """

    @property
    def buffer_size(self) -> float:
        return self.buffer or math.inf

    @property
    def has_given_drains(self) -> bool:
        """Whether `drain` or the node file says what each node pays, whatever it carries."""
        return self.drain is not None or (self.nodes.table is not None and self.nodes.table.drain is not None)

    @property
    def ground(self) -> Travel:
        """The ways on the ground. Shapely is imported only where there are obstacles."""
        if not self.obstacles:
            return Travel()
        from wrsn.models.obstacles import around

        return around(self.obstacles)

    def routing_rule(self) -> RoutingRule:
        rule = ROUTING_RULES[self.routing]
        given = self.model_fields_set & rule.Keys.model_fields.keys()
        return rule(rule.Keys.model_construct(**{key: getattr(self, key) for key in given}))
