"""A scenario as it was typed: plain values, and the line on which each stands."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wrsn.errors import InputError, Problem

Key = tuple[Any, ...]


def as_key(key: str | Key) -> Key:
    return tuple(key.split(".")) if isinstance(key, str) else key


@dataclass(frozen=True)
class Document:
    data: dict[Any, Any]
    name: str  # of the file, for messages
    folder: Path
    lines: Mapping[Key, int] = field(default_factory=dict)
    changed: Mapping[Key, str] = field(default_factory=dict)  # keys set since, and by what
    tables: dict[str, Any] = field(default_factory=dict)  # the files read so far, by how they were read

    @property
    def file(self) -> Path:
        """Where the scenario was read from. Nothing need be there if it came from a mapping."""
        return self.folder / Path(self.name).name

    def get(self, key: str | Key) -> Any:
        value: Any = self.data
        for part in as_key(key):
            value = value.get(part) if isinstance(value, dict) else None
        return value

    def path_of(self, file: str) -> Path:
        """A scenario written on Windows finds its files anywhere."""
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
            changed[as_key(dotted)] = self._where(swept) if self.get(swept) else f"{self.name}, as changed"
            *parents, last = as_key(dotted)
            if parents[:1] == ["strategies"] and isinstance(names := data.get("strategies"), list):
                data["strategies"] = {str(name): {} for name in names}
            section = data
            for depth, part in enumerate(parents, 1):
                if section.get(part) is None:
                    section[part] = {}
                section = section[part]
                if not isinstance(section, dict):
                    whole = ".".join(parents[:depth])
                    document = replace(self, changed=changed)
                    raise InputError(
                        document.problem(dotted, f"{whole} has no keys of its own", f"Set {whole} whole.")
                    )
            section[last] = plain(value)
        return replace(self, data=data, changed=changed)


def plain(value: Any) -> Any:
    """A copy in dicts, lists and Python's own scalars, whatever a program handed over."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value
