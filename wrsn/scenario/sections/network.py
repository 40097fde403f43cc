"""The `network` section."""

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
from wrsn.common.scales import quantity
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

    file: Text | None = Field(
        default=None,
        description="The positions are read from this file. The path is relative to the scenario.",
    )
    columns: Annotated[tuple[str, ...] | dict[str, int | str], BeforeValidator(_columns)] | None = Field(
        default=None,
        description="A list names all columns of the `file` in order, as in `[id, x, y]`. A mapping gives"
        " the file's own names, as in `{x: east}`.",
    )
    skip_rows: Annotated[Count, Field(ge=0)] = Field(
        default=0,
        description="This many lines at the top of the `file` are skipped. The default is found from the"
        " file.",
    )
    sheet: StrictInt | Text | None = Field(
        default=None, description="This sheet, MATLAB variable or map layer of the `file` holds the table."
    )
    decimal: Literal["point", "comma"] | None = Field(
        default=None,
        description="The decimal mark of the `file` is a `point` or a `comma`. The default is found from the"
        " file.",
    )
    encoding: str | None = Field(
        default=None,
        description="The text of the `file` has this encoding, such as `gbk`. The default is UTF-8.",
    )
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
        default=None,
        description="The nodes are read from this file. The path is relative to the scenario. With a list of"
        " files, seed i uses file i.",
    )
    count: NodeCount = Field(
        default=0,
        title="Nodes",
        description="This many nodes are generated, with ids from 0. Give either `count` or `file`."
        " The default is not set.",
    )
    layout: Literal["uniform", "clustered", "grid", "corridor", "ring"] = Field(
        default="uniform",
        title="Layout",
        description="Generated nodes lie anywhere in the field (`uniform`), in equal Gaussian groups that"
        " are mirrored at the edges (`clustered`), at the centers of nearly square cells (`grid`), in a"
        " band along the middle of the longer side (`corridor`), or in the outer band of the largest circle"
        " in the field (`ring`).",
    )
    groups: NodeCount = Field(
        default=5,
        title="Groups of nodes",
        description="The `clustered` layout has this many groups. Their centers are drawn uniformly.",
    )
    spread: Length = Field(
        default=0,
        title="Spread of a group",
        description="A group of the `clustered` layout has this standard deviation. The default is 1/12 of"
        " the field's shorter side.",
    )
    width: Length = Field(
        default=0,
        title="Width of the band",
        description="The band of a `corridor` or a `ring` has this width. The default is 1/5 of the field's"
        " shorter side.",
    )


class Targets(FromFile):
    count: NodeCount = Field(
        default=0,
        title="Targets",
        description="This many targets are generated. Give either `count` or `file`. The default is not set.",
    )
    sensing_range: Length = Field(
        title="Sensing range", description="A node senses the targets within this distance."
    )


class Advanced(Section):
    """Two-level batteries: nodes drawn at random have a multiple of the capacity and initial energy."""

    share: Share = Field(
        title="Share of advanced nodes",
        description="This share of the nodes is advanced. They are drawn at random.",
    )
    factor: Annotated[Number, Field(ge=1, le=1000)] = Field(
        title="Energy factor of advanced nodes",
        description="An advanced node has this multiple of the capacity and of the initial energy.",
    )

    @field_serializer("share")
    def _as_typed(self, share: float) -> str:
        return as_percent(share)

    def factors(self, rng: np.random.Generator, count: int) -> Floats:
        return np.where(rng.permutation(count) < math.floor(self.share * count + 0.5), self.factor, 1.0)


class Battery(Section):
    capacity: Annotated[float, Measured("energy", positive=True, in_battery=True)] = Field(
        default=10_800.0, title="Battery capacity", description="A full battery holds this energy."
    )
    floor: Annotated[float, Measured("energy", in_battery=True)] = Field(
        default=540.0, title="Battery floor", description="A node dies when its energy falls to this level."
    )
    initial: Levels = Field(
        default_factory=lambda: Levels.model_validate("100 %"),
        title="Initial energy",
        description="A node starts with this energy. Give an energy, a share of the capacity, or"
        " `{uniform: [low, high]}`.",
    )
    voltage: Annotated[float, Measured("voltage", positive=True)] | None = Field(
        default=None, description="With this voltage, a battery's energies can be given in `mAh`."
    )
    revive_at: Level | None = Field(
        default=None,
        title="Revival level",
        description="A dead node can be charged, and works again at this level. Without this key it stays"
        " dead.",
    )
    advanced: Advanced | None = Field(
        default=None, description="This section gives some nodes larger batteries, as in SEP."
    )


class _BaseRates(Section):
    rate: Rates = Field(
        default_factory=lambda: Rates.model_validate(7000),
        title="Traffic rate",
        description="Each node makes data at this rate, or each target if there are targets. Give one rate"
        " or a distribution.",
    )
    load: OpenShare | None = Field(
        default=None,
        title="Load",
        description="All rates of a seed are scaled so that the nodes together drain this share of the"
        " chargers' peak power.",
    )
    scale: Factor = Field(
        default=1.0,
        title="Traffic factor",
        description="This factor multiplies every rate, including those from a file.",
    )


# pydantic lists the keys of the last base first.
_PATTERN_KEYS = [pattern.Keys for pattern in reversed(TRAFFIC_PATTERNS.values())]


class TrafficSection(*_PATTERN_KEYS, _BaseRates):  # type: ignore[misc]
    @property
    def patterns(self) -> list[type[TrafficPattern]]:
        """The traffic patterns that are in use."""
        return [pattern for name, pattern in TRAFFIC_PATTERNS.items() if getattr(self, name)]


class Radio(Section):
    range: Annotated[float, Measured("length", positive=True, infinite="unlimited")] = Field(
        default=45.0,
        title="Radio range",
        description="A node can send over this distance at most. It may be `unlimited`.",
    )
    transmit: Annotated[float, Measured("energy per bit")] = Field(
        default=50e-9,
        title="Transmit electronics",
        description="The sender's electronics use this energy for each bit.",
    )
    receive: Annotated[float, Measured("energy per bit")] = Field(
        default=50e-9, title="Receive electronics", description="The receiver uses this energy for each bit."
    )
    free_space: Annotated[float, Measured("free-space cost")] = Field(
        default=10e-12,
        title="Free-space amplifier",
        description="Over a distance d, the sender's amplifier uses this value times d² for each"
        " bit, unless `multipath` gives more.",
    )
    multipath: Annotated[float, Measured("multipath cost")] = Field(
        default=0.0013e-12,
        title="Multipath amplifier",
        description="Over a distance d, the sender's amplifier uses this value times d⁴ for each"
        " bit, unless `free_space` gives more.",
    )
    idle: Annotated[float, Measured("power")] = Field(
        default=0.2e-3, title="Idle power", description="A node that is awake uses this power at all times."
    )
    sleep: Annotated[float, Measured("power")] = Field(
        default=0.0, title="Sleep power", description="A node that sleeps uses this power, and nothing else."
    )
    loss: Loss | None = Field(
        default=None,
        title="Loss of an attempt",
        description="One attempt to send fails with this chance. Give a share, or a curve such as"
        " `[{distance: 20 m, loss: 0 %}, {distance: 45 m, loss: 60 %}]`.",
    )
    retries: Retries | None = Field(
        default=None,
        title="Retries",
        description="A node repeats a failed attempt up to this many times, and then the data is lost. The"
        " default is `unlimited`.",
    )
    upload: Annotated[float, Measured("rate", positive=True)] | None = Field(
        default=None,
        title="Upload rate",
        description="The nodes of one stop together send their buffers to a charger at this rate. The"
        f" default is `{quantity(DEFAULT_UPLOAD, 'bit/s')}`.",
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
    field: tuple[Length, Length] = Field(
        default=(200.0, 200.0), description="Generated nodes lie in a field of this width and height."
    )
    sinks: Places = Field(
        default=(),
        alias="sink",
        title="Sink",
        description="The data goes to this place. With a list of places, the routing rule chooses"
        " each node's sink. The default is the center of the field, or of a file's nodes.",
    )
    nodes: Nodes = Field(
        description="This section says where the nodes are: `{count: 100}` or `{file: nodes.csv}`."
    )
    targets: Targets | None = Field(
        default=None, description="This section places targets, which then make all the traffic."
    )
    obstacles: Polygons | None = Field(
        default=None,
        description="Chargers drive around these polygons, and drones fly over them. Each polygon is"
        " a list of places.",
    )
    battery: Battery = Field(
        default_factory=Battery, description="This section describes each node's battery."
    )
    traffic: TrafficSection = Field(
        default_factory=TrafficSection, description="This section says how much data is made."
    )
    radio: Radio = Field(
        default_factory=Radio, description="This section gives the radio's range and its energy costs."
    )
    drain: Drains | None = Field(
        default=None,
        title="Fixed drain",
        description="Each node uses this power whatever data it carries, in place of the radio's costs. Give"
        " one power or a distribution. Drains in a node file take priority.",
    )
    harvest: HarvestSection | None = Field(
        default=None,
        description="This section lets nodes harvest energy. It needs exactly one of `power`, `peak` and"
        " `file`.",
    )
    aggregation: Aggregation = Field(
        default_factory=Aggregation,
        description="This section says how a cluster head or a relay shrinks the data that it gathers.",
    )
    round: Duration | None = Field(
        default=None,
        title="Round",
        description="One round lasts this long. You can then write `2000 rounds` or `4000 bit/round`, and"
        " figures give times in rounds.",
    )
    buffer: Annotated[float, Measured("data", positive=True, infinite="unlimited")] | None = Field(
        default=None,
        title="Buffer",
        description="A node can keep this much data for a charger that collects it. The default is"
        " `unlimited`.",
    )
    allow_disconnected: StrictBool = Field(
        default=False, description="With `true`, a network may have nodes that cannot reach a sink."
    )
    routing: one_of(ROUTING_RULES) = Field(  # type: ignore[valid-type]
        default="min_energy",
        description="This rule chooses each node's next hop. A strategy may choose another rule for itself.",
    )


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
