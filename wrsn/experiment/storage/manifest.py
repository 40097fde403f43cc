"""What a folder's store is currently about: which of its runs belong together, and under what names."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Entry:
    """One strategy at one sweep point. With a seed, `key` names a run in the store."""

    name: str
    key: str
    charges: bool
    options: dict[str, Any]
    fleet_key: str = ""

    def key_for(self, kind: str) -> str:
        """A search for the fewest chargers also depends on how a fleet would share the work."""
        return self.fleet_key or self.key if kind == "chargers" else self.key


@dataclass(frozen=True)
class SweepPoint:
    """One combination of swept values. With a seed, `key` names a network's bound in the store."""

    values: dict[str, Any]
    key: str
    horizon: float
    baseline: str
    entries: list[Entry]
    world: dict[str, Any] = field(default_factory=dict)
    """The scenario at this point, in SI: all that decides a run but its strategy and seed."""


@dataclass(frozen=True)
class Manifest:
    """The scenario that was run last. Stored runs that it does not name stay out of every output."""

    name: str
    scenario: dict[str, Any]
    seeds: list[int]
    bound: bool
    swept: dict[str, str]
    points: list[SweepPoint]

    @property
    def runs(self) -> int:
        """The rows of a finished runs.csv."""
        return len(self.seeds) * sum(len(point.entries) for point in self.points)

    @property
    def keys(self) -> set[str]:
        """Every key in the store that belongs to this scenario."""
        entries = [entry for point in self.points for entry in point.entries]
        return {point.key for point in self.points} | {key for e in entries for key in (e.key, e.fleet_key)}

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        points = [
            SweepPoint(**point | {"entries": [Entry(**entry) for entry in point["entries"]]})
            for point in data["points"]
        ]
        return cls(**data | {"points": points})


def label(values: dict[str, Any], units: dict[str, str]) -> str:
    """A sweep point as "chargers.count = 2, chargers.speed = 5 m/s"; empty without a sweep."""
    return ", ".join(
        f"{key} = {value:.10g} {units[key]}".rstrip() if isinstance(value, float) else f"{key} = {value}"
        for key, value in values.items()
    )
