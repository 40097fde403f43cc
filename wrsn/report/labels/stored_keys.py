"""The resolved scenario's values as text, over all points of a sweep at once."""

import copy
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wrsn.common.wording import listed
from wrsn.experiment import Results
from wrsn.experiment.results.key_words import decoded, file_name, spelled
from wrsn.experiment.storage.manifest import SweepPoint
from wrsn.scenario.serialization import PARTS_WITH_FILES


class StoredKeys:
    """The stored keys of each sweep point, as text. A key that differs among them reads as "50 or 100"."""

    def __init__(self, variants: Iterable[Mapping[str, Any]]) -> None:
        self.variants = list(variants)

    @classmethod
    def of(cls, results: Results) -> "StoredKeys":
        """The scenario at every point of its sweep."""
        return cls(_world(results, point) for point in results.points)

    def within(self, section: str) -> "StoredKeys":
        return StoredKeys(found or {} for found in self.values(section))

    def values(self, key: str) -> list[Any]:
        """The value of a dotted key at each point; None where it is not set."""
        return [_lookup(variant, key) for variant in self.variants]

    def value(self, key: str) -> Any:
        """The value of a key that `either` has made the same at all points."""
        return self.values(key)[0]

    def has(self, key: str) -> bool:
        """Whether the key is set, to something other than zero, at any point."""
        return any(self.values(key))

    def text(self, key: str, unit: str = "", unset: str = "unset") -> str:
        """The distinct values of a key, with their unit."""
        return listed((unset if value is None else spelled(value, unit) for value in self.values(key)), "or")

    def names(self) -> list[str]:
        """The keys that hold anything but a number. They decide which words apply."""
        items = [item for variant in self.variants for item in variant.items()]
        return list(dict.fromkeys(key for key, value in items if not isinstance(value, int | float)))

    def either(self, describe: Callable[["StoredKeys"], str], *keys: str) -> str:
        """`describe` for each group of points that agree on `keys`, joined as alternatives."""
        groups: dict[str, list[Mapping[str, Any]]] = {}
        for variant in self.variants:
            groups.setdefault(repr([_lookup(variant, key) for key in keys]), []).append(variant)
        return "; or ".join(dict.fromkeys(filter(None, (describe(StoredKeys(g)) for g in groups.values()))))


def _lookup(mapping: Any, key: str) -> Any:
    for part in key.split("."):
        if isinstance(mapping, list) and part.isdigit():
            mapping = mapping[int(part)]
        else:
            mapping = mapping.get(part) if isinstance(mapping, Mapping) else None
    return mapping


def _world(results: Results, point: SweepPoint) -> dict[str, Any]:
    """All the keys that decided a point's runs.

    These know a file only by its contents, so its name is added.
    """
    world = copy.deepcopy(point.world)
    swept = {key: decoded(value) for key, value in point.values.items()}
    for part in PARTS_WITH_FILES:
        key = f"network.{part}"
        if _lookup(world, f"{key}.table"):
            named = swept.get(f"{key}.file") or _lookup(swept.get(key), "file")
            if isinstance(named := named or _lookup(results.scenario, f"{key}.file"), list):  # replicates
                named = [named[seed] for seed in results.seeds]
            world["network"][part]["file"] = file_name(named)
    return world
