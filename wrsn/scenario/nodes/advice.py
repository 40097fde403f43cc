"""The `columns` line that a message suggests. It keeps what the scenario says already."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wrsn.scenario.nodes.headers import LONGEST_NAME, meaning
from wrsn.tables import Table

POSITION = ("x", "y", "lat", "lon")
METERS, DEGREES = ("x", "y"), ("lon", "lat")

Given = Sequence[str] | Mapping[str, str] | None


@dataclass(frozen=True)
class Advice:
    table: Table
    given: Given

    def line(self, changes: Mapping[str, str | None]) -> str:
        """`changes` maps our names, perhaps with units, to the table's columns, or to None for none."""
        changed = set(map(quantity_of, changes))
        if changed & set(METERS):
            changed |= set(DEGREES)
        elif changed & set(DEGREES):
            changed |= set(METERS)
        if isinstance(self.given, Mapping) or (self.given is None and self.table.header):
            value = self._mapping(self.given or {}, changes, changed)
        else:
            value = self._list(self.given or ["_" for _ in self.table.names], changes, changed)
        return self.table.source.setting("columns", value)

    def _mapping(self, given: Mapping[str, str], changes: Mapping[str, str | None], changed: set[str]) -> str:
        entries = {}
        for ours, theirs in given.items():
            name = find_column(self.table, theirs)
            reassigned = name is not None and name in changes.values() and quantity_of(ours) != "id"
            if quantity_of(ours) not in changed and not reassigned:
                entries[ours] = (
                    str(theirs) if str(theirs).isdigit() and name != theirs else _yaml(str(theirs))
                )
        entries |= {ours: self._reference(name) for ours, name in changes.items()}
        return "{" + ", ".join(f"{_key(ours)}: {theirs}" for ours, theirs in entries.items()) + "}"

    def _list(self, given: Sequence[str], changes: Mapping[str, str | None], changed: set[str]) -> str:
        entries = ["_" if quantity_of(ours) in changed else ours for ours in given]
        for ours, name in changes.items():
            if name is not None:
                entries[self.table.names.index(name)] = ours
        return f"[{', '.join(map(_key, entries))}]"

    def _reference(self, name: str | None) -> str:
        if name is None:
            return "_"
        if name == "_" or len(name) > LONGEST_NAME or not name.isprintable() or "`" in name:
            return str(self.table.names.index(name) + 1)
        return _yaml(name)


def quantity_of(ours: str) -> str:
    said = meaning(ours)
    return said.quantity if said else ""


def find_column(table: Table, theirs: object) -> str | None:
    """The column that a mapping means: by its name, in any case, or else by its number from 1."""
    return table.find(theirs)


def _key(ours: str) -> str:
    return ours if re.fullmatch(r"\w+", ours) else _yaml(ours)


def _yaml(text: str) -> str:
    return text if text == "_" else json.dumps(text, ensure_ascii=False)
