"""What a folder's store is currently about: which of its runs belong together, and under what names."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from wrsn.common.files import digest_of
from wrsn.simulation import MODEL_VERSION
from wrsn.simulation.recording.catalog import BOUND_METRICS, BUILT_IN_METRICS, MetricInfo


@dataclass(frozen=True)
class Entry:
    """One strategy at one sweep point. With a seed, `key` names a run in the store."""

    name: str
    key: str
    charges: bool
    options: dict[str, Any]
    fleet_key: str = ""
    bound_key: str = ""  # of the bound that fits it
    bound_name: str = "bound"
    traffic_key: str = ""  # where it is not `key`, which also covers the user's own metrics

    @property
    def buffers_data(self) -> bool:
        """Whether its nodes keep their data until a charger comes for it."""
        return self.options.get("collect") == "buffered"

    def key_for(self, kind: str) -> str:
        """The key of one kind of work.

        That of a search for chargers also covers how a fleet shares the nodes.
        """
        return {"chargers": self.fleet_key, "traffic": self.traffic_key}.get(kind) or self.key


@dataclass(frozen=True)
class SweepPoint:
    """One combination of swept values. With a seed, `key` names the bound under the scenario's routing."""

    values: dict[str, Any]
    key: str
    horizon: float
    baseline: str
    entries: list[Entry]
    world: dict[str, Any] = field(default_factory=dict)
    """The scenario at this point, in SI: all that decides a run but its strategy and seed."""
    idle: list[str] = field(default_factory=list)  # the dotted keys of `world` that decided none of its runs

    def bound_of(self, entry: Entry) -> Entry:
        """The bound that fits a strategy, as if it were a strategy itself."""
        return Entry(entry.bound_name, entry.bound_key, charges=True, options={})


@dataclass(frozen=True)
class Description:
    """What was simulated, in the English words of the wrsn that ran it."""

    sentences: list[str]  # of the methods paragraph, where "⟦0⟧" stands for the first strategy's label
    parameters: list[list[list[str]]]  # groups of rows, each with a title and a value
    strategies: dict[str, str]  # the definition of each


@dataclass(frozen=True)
class Manifest:
    """The scenario that was run last. Stored runs that it does not name stay out of every output."""

    name: str
    scenario: dict[str, Any]
    seeds: list[int]
    bound: bool
    swept: dict[str, str]
    points: list[SweepPoint]
    warnings: list[str] = field(default_factory=list)  # those of the plan
    own_metrics: dict[str, MetricInfo] = field(default_factory=dict)  # those of plug-ins
    model: int = MODEL_VERSION
    description: Description | None = None  # it is added when the runs have ended

    @property
    def metrics(self) -> dict[str, MetricInfo]:
        """The numeric columns that this version of wrsn gives these runs."""
        return BUILT_IN_METRICS | self.own_metrics | (BOUND_METRICS if self.bound else {})

    @property
    def compared(self) -> list[str]:
        """The scenario's `metrics`."""
        return list(self.scenario["metrics"])

    @property
    def runs(self) -> int:
        """The number of rows in a finished runs.csv."""
        return len(self.seeds) * sum(len(point.entries) for point in self.points)

    @property
    def keys(self) -> set[str]:
        """Every key in the store that belongs to this scenario."""
        keys = {point.key for point in self.points}
        for point in self.points:
            for entry in point.entries:
                keys |= {entry.key, entry.fleet_key, entry.bound_key, entry.traffic_key}
        return keys

    def has_plan_of(self, other: Self) -> bool:
        """Whether two manifests are the same apart from the description."""
        return replace(self, description=None).to_json() == replace(other, description=None).to_json()

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """The manifest that `to_json` wrote, from its decoded JSON."""
        points = [
            SweepPoint(**point | {"entries": [Entry(**entry) for entry in point["entries"]]})
            for point in data["points"]
        ]
        own_metrics = {name: MetricInfo(**info) for name, info in data["own_metrics"].items()}
        description = data["description"] and Description(**data["description"])
        parts: dict[str, Any] = {"points": points, "own_metrics": own_metrics, "description": description}
        return cls(**data | parts)


def shared_round(points: Iterable[SweepPoint]) -> float | None:
    """The seconds of `network.round`, if all these points set the same. Times are then shown in rounds."""
    first, *others = {point.world.get("network", {}).get("round") for point in points}
    return None if others else first


def idle_everywhere(points: Iterable[SweepPoint]) -> set[str]:
    """The scenario's dotted keys that decided no run at any of these points."""
    return set.intersection(*(set(point.idle) for point in points))


def setting_digest(point: SweepPoint, entry: Entry) -> str:
    """A short digest of a strategy's keys and of its setting, whatever the model's version."""
    return digest_of(json.dumps([point.world, entry.options], sort_keys=True, default=str).encode())[:12]


def label(values: dict[str, Any], units: dict[str, str]) -> str:
    """A sweep point as "chargers.count = 2, chargers.speed = 5 m/s"; empty without a sweep."""
    return ", ".join(f"{key} = {_with_unit(value, units[key])}" for key, value in values.items())


def _with_unit(value: Any, unit: str) -> str:
    if not isinstance(value, float):
        return str(value)
    if unit == "rad":  # nobody knows a beam by its radians
        value, unit = math.degrees(value), "deg"
    return f"{value:.10g} {unit}".rstrip()
