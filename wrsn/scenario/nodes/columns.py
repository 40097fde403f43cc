"""Which column of a table holds which quantity."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wrsn.errors import Problem, suggest
from wrsn.scenario.nodes.headers import QUANTITIES, Meaning, meaning, resembles, unit_of
from wrsn.tables import Table
from wrsn.tables.source import quoted

_IGNORED = {"_", "", "z", "ignore", "skip"}


class Column(NamedTuple):
    """The table's column `name`, whose values times `factor` are SI. `unit` is empty if none was stated."""

    name: str
    unit: str = ""
    factor: float = 1.0


@dataclass
class Assignment:
    """Finds the columns of the `wanted` quantities. What the scenario says goes before the header."""

    table: Table
    wanted: Sequence[str]
    voltage: float | None
    degrees_first: bool = False
    found: dict[str, Column] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    settled: set[str] = field(default_factory=set)

    def assign(self, columns: Sequence[str] | Mapping[str, str] | None) -> dict[str, Column]:
        """Our names to the table's columns, among them x and y or else lat and lon."""
        if isinstance(columns, Mapping):
            self._from_mapping(columns)
            self._from_header()
        elif columns is not None:
            self._from_list(columns)
        elif self.table.header is None:
            self._from_bare_columns()
        else:
            self._from_header()
        if not self.problems:
            self._check_position(listed=columns is not None and not isinstance(columns, Mapping))
        self.table.source.refuse(self.problems)
        return self.found

    def _from_bare_columns(self) -> None:
        count = len(self.table.names)
        if count > 2:
            example = ", ".join(["id", "x", "y", *["_"] * min(count - 3, 20)])
            remedy = f"Name them in order from {', '.join(self.wanted)}, with _ for one to ignore: add, say,"
            cause = f"there are {count} columns and no header, so it is not known which are x and y"
            self._complain(None, cause, f"{remedy} {self._setting(f'[{example}]')}.")
        self.found = dict(zip("xy", map(Column, self.table.names), strict=False))

    def _from_list(self, columns: Sequence[str]) -> None:
        names = self.table.names
        if len(columns) != len(names):
            first = ", ".join(quoted(cells[0]) for cells in self.table.cells[:10])
            cause = f"`columns` has {len(columns)} names, but the table has {len(names)} columns ({first})"
            self._complain(None, cause, "Give a name for each column, and _ for one to ignore.")
            return
        for ours, name in zip(columns, names, strict=True):
            if ours.lower() not in _IGNORED:
                self._take_given(ours, name)

    def _from_mapping(self, columns: Mapping[str, str]) -> None:
        names = self.table.names
        for ours, theirs in columns.items():
            typed = " ".join(str(theirs).split())
            alike = [name for name in names if name == typed]
            alike = alike or [name for name in names if name.casefold() == typed.casefold()]
            alike = alike or [name for number, name in enumerate(names, 1) if str(number) == typed]
            if typed == "_" or len(alike) == 1:
                self._take_given(ours, None if typed == "_" else alike[0])
            else:
                self.settled.add((meaning(ours) or Meaning("", "")).quantity)
                self._complain(None, f"there is no column {quoted(typed)} for {ours}", suggest(typed, names))

    def _take_given(self, ours: str, name: str | None) -> None:
        """Make the column `name` the quantity `ours`, or with None, do without that quantity."""
        said = meaning(ours)
        if said is None or said.quantity not in self.wanted:
            self._complain(None, f"{quoted(ours)} in `columns` is not known", suggest(ours, self.wanted))
        elif said.quantity in self.settled:
            self._complain(None, f"`columns` names {said.quantity} twice", "Name it once.")
        elif said.quantity != "id" and any(key != "id" and c.name == name for key, c in self.found.items()):
            self._complain(name, "`columns` names it twice", "Give each quantity its own column.")
        else:
            self.settled.add(said.quantity)
            if name is not None:
                self._take(name, said if said.unit else self._with_header_unit(name, said), ours)

    def _with_header_unit(self, name: str, said: Meaning) -> Meaning:
        """Renaming 'Akku (kJ)' or 'akku_kj' to energy does not make it joules."""
        if name.endswith((")", "]", "）")) and (start := max(map(name.rfind, "([（"))) > 0:
            return said._replace(unit=name[start + 1 : -1])
        for start in (0, *(index + 1 for index, letter in enumerate(name[:100]) if letter in "_ /")):
            with_unit = said._replace(unit=name[start:])
            # 'Site A' is not in amperes.
            if with_unit.unit not in ("a", "A") and self._is_unit(name, with_unit):
                return with_unit
        return said

    def _from_header(self) -> None:
        taken = {column.name for column in self.found.values()}
        typed = zip(self.table.names, self.table.header or (), strict=False)
        free = {name: meaning(header) for name, header in typed if name not in taken}
        sure = {name: said for name, said in free.items() if said and self._is_unit(name, said)}
        for quantity in self._open({said.quantity for said in sure.values()}):
            names = [name for name, said in sure.items() if said.quantity == quantity]
            if quantity == "id" and names:
                self.found["id"] = Column(min(names, key=lambda name: sure[name].rank))
            elif len(names) == 1:
                self._take(names[0], sure[names[0]], names[0])
            elif names:
                cause = f"{' and '.join(map(quoted, names))} may each be {quantity}"
                self._complain(None, cause, f"Choose one: add {self._mapping(quantity, names[0])}.")
            else:
                self._ask_about(quantity, {name: said for name, said in free.items() if name not in sure})

    def _open(self, present: set[str]) -> Iterator[str]:
        """The quantities still to find, with only one of the two kinds of position."""
        pairs = [{"x", "y"}, {"lat", "lon"}][:: -1 if self.degrees_first else 1]
        unused = min(reversed(pairs), key=lambda pair: (len(pair & set(self.found)), len(pair & present)))
        return (name for name in self.wanted if name not in self.settled | unused)

    def _ask_about(self, quantity: str, unsure: dict[str, Meaning | None]) -> None:
        for name, said in unsure.items():
            if said and said.quantity == quantity:
                self._take(name, said, name)
            elif (
                said is None
                and resembles(name) == quantity
                and any(map(str.isdigit, self.table.text(name)[-1]))
            ):
                remedy = (
                    f"Add {self._mapping(quantity, name)} if so, or {self._mapping(quantity, '_')} if not."
                )
                self._complain(name, f"this may or may not be the nodes' {quantity}", remedy)

    def _is_unit(self, name: str, said: Meaning) -> bool:
        try:
            unit_of(name.lower(), said, 1.0)
        except ValueError:
            return False
        return True

    def _take(self, name: str, said: Meaning, typed: str) -> None:
        try:
            self.found[said.quantity] = Column(name, *unit_of(typed, said, self.voltage))
        except ValueError as error:
            cause, _, remedy = str(error).partition(". ")
            ours = said.quantity
            if remedy.startswith("Write a value"):
                unit = {"rate": "bps", "energy": "j", "capacity": "j", "drain": "w"}.get(ours, "m")
                remedy = f"State the unit, as in {self._mapping(f'{ours}_{unit}', name)}"
                remedy += "." if unit == "m" else f", or ignore the column with `{{{ours}: _}}`."
            self._complain(name, cause, remedy)

    def _check_position(self, listed: bool) -> None:
        if set(self.found) & {"x", "y", "lat", "lon"} in ({"x", "y"}, {"lat", "lon"}):
            return
        names = self.table.names
        cause = "a position needs the columns x and y, or else lat and lon"
        if listed:
            self._complain(None, cause, "Name one of the two pairs in `columns`.")
            return
        x, y, *_ = [*(name for name in names if self.table.is_numeric(name)), "NAME", "NAME"]
        example = self._setting(f"{{x: {_yaml(x)}, y: {_yaml(y)}}}")
        cause += f", and the table has {', '.join(map(quoted, names[:20]))}"
        self._complain(None, cause, f"Say which they are: add a line like {example}.")

    def _mapping(self, ours: str, theirs: str) -> str:
        return self._setting(f"{{{ours}: {_yaml(theirs)}}}")

    def _setting(self, value: str) -> str:
        return self.table.source.setting("columns", value)

    def _complain(self, column: str | None, cause: str, remedy: str) -> None:
        self.problems.append(Problem(self.table.source.place(column=column), cause, remedy))


def wanted_quantities(targets: bool) -> tuple[str, ...]:
    return tuple(name for name in QUANTITIES if not targets or name not in ("energy", "capacity", "drain"))


def _yaml(name: str) -> str:
    return name if name == "_" else json.dumps(name[:100], ensure_ascii=False)
