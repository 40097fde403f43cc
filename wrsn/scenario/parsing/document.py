"""A scenario as it was typed: plain values, and the line on which each stands."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wrsn.common.model import Code
from wrsn.errors import InputError, Problem

Key = tuple[Any, ...]

# These are swept to see what they do to the supply or the drain, which a new factor for the load would undo.
_SWEPT_AT_ONE_FACTOR = (
    "chargers",
    "network.radio",
    "network.routing",
    "network.price_exponent",
    "network.traffic.rate",
    "network.round",
)


def as_key(key: str | Key) -> Key:
    return tuple(key.split(".")) if isinstance(key, str) else key


def is_within(dotted: str, section: str) -> bool:
    """Whether a dotted key is this section, or one of the keys in it."""
    return f"{dotted}.".startswith(f"{section}.")


def keeps_load_factor(dotted: str) -> bool:
    """Whether a sweep of this key keeps the factor that `traffic.load` has in the scenario as written."""
    return any(is_within(dotted, key) for key in _SWEPT_AT_ONE_FACTOR)


@dataclass(frozen=True)
class Document:
    data: dict[Any, Any]
    name: str  # of the file, for messages
    folder: Path
    lines: Mapping[Key, int] = field(default_factory=dict)
    changed: Mapping[Key, str] = field(default_factory=dict)  # keys set since, and by what
    tables: dict[str, Any] = field(default_factory=dict)  # the files read so far, by how they were read
    transfers: Mapping[str, Code] = field(default_factory=dict)  # the user's own models, once they are known
    load_basis: "Document | None" = None  # at a sweep point, the document that sets the load's factor

    @property
    def file(self) -> Path:
        """Where the scenario was read from. Nothing need be there if it came from a mapping."""
        return self.folder / Path(self.name).name

    def get(self, key: str | Key) -> Any:
        value: Any = self.data
        for part in as_key(key):
            value = item_of(value, part)
        return value

    def path_of(self, file: str) -> Path:
        """The path of a file that the scenario names.

        Backslashes work too, so a scenario from Windows runs anywhere.
        """
        return self.folder / file.replace("\\", "/")

    def problem(self, key: str | Key, cause: str, remedy: str) -> Problem:
        key = as_key(key)
        return Problem(", ".join(filter(None, [self._where(key), ".".join(map(str, key))])), cause, remedy)

    def _where(self, key: Key) -> str:
        for changed, origin in reversed(list(self.changed.items())):
            if key[: len(changed)] == changed or (changed[: len(key)] == key and key not in self.lines):
                return origin
        for length in range(len(key), 0, -1):
            if key[:length] in self.lines:
                return f"{self.name}, line {self.lines[key[:length]]}"
        return self.name

    def with_changes(self, changes: Mapping[str, Any]) -> "Document":
        data, changed = copy.deepcopy(self.data), dict(self.changed)
        for dotted, value in changes.items():
            swept = ("sweep", dotted)
            origin = self._where(swept) if self.get(swept) else f"{self.name}, as changed"
            key = _with_rows(data, as_key(dotted))
            changed[key] = origin
            if key[0] == "strategies" and len(key) > 1 and isinstance(names := data.get("strategies"), list):
                data["strategies"] = {str(name): {} for name in names}
            section = data
            for depth, part in enumerate(key[:-1], 1):
                if item_of(section, part) is None:
                    section[part] = {}
                section = section[part]
                if not (isinstance(section, dict) or isinstance(key[depth], int)):
                    document = replace(self, changed=changed)
                    raise InputError(document.problem(key, *_no_such_part(section, key, depth)))
            section[key[-1]] = plain(value)
        basis = self.load_basis and self.load_basis.with_changes(
            {key: value for key, value in changes.items() if not keeps_load_factor(key)}
        )
        return replace(self, data=data, changed=changed, load_basis=basis)

    def at_sweep_point(self, changes: Mapping[str, Any]) -> "Document":
        basis = self if any(map(keeps_load_factor, changes)) else None
        return replace(self, load_basis=basis).with_changes(changes)


def is_list_of_sections(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def item_of(value: Any, part: Any) -> Any:
    """What a section has under a key, or a list of sections in a row. None if there is nothing."""
    if is_list_of_sections(value) and str(part).isdecimal() and int(part) < len(value):
        return value[int(part)]
    return value.get(part) if isinstance(value, dict) else None


def _with_rows(value: Any, key: Key) -> Key:
    """A dotted key's parts, with a number for each that names a row of a list, as in chargers.0.speed."""
    parts = []
    for part in key:
        inner = item_of(value, part)
        parts.append(int(part) if isinstance(value, list) and inner is not None else part)
        value = inner
    return tuple(parts)


def _no_such_part(value: Any, key: Key, depth: int) -> tuple[str, str]:
    whole = ".".join(map(str, key[:depth]))
    if not is_list_of_sections(value):
        return f"{whole} has no keys of its own", f"Set {whole} whole."
    example = ".".join([whole, "0", *(part for part in key[depth:] if not part.lstrip("-").isdecimal())])
    return f"{whole} is a list", f"Name a row from 0 to {len(value) - 1}, as in {example}."


def plain(value: Any) -> Any:
    """A copy in dicts, lists and Python's own scalars, whatever a program handed over."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value
