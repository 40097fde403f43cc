"""Which column of a table holds which quantity: what is sure is read, and what may be is asked about."""

import json
import re
from collections.abc import Mapping, Sequence

from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem, suggest
from wrsn.readers import Table
from wrsn.readers.cells import UNSAVED, is_number, split_unit
from wrsn.readers.nodes.headers import (
    DEGREES,
    LONGEST_NAME,
    MEASURED,
    METERS,
    POSITION,
    QUANTITIES,
    Certainty,
    Meaning,
    bracketed,
    meaning,
    resembles,
)
from wrsn.readers.nodes.units import PERCENT, SI_UNITS, Unit, fits, is_in_degrees, unit_in, unit_of
from wrsn.readers.nodes.values import Column, with_cell_unit
from wrsn.readers.source import quoted

Given = Sequence[str] | Mapping[str, str] | None
Choice = Mapping[str, str | None]
"""From our names, perhaps with units, to the table's columns, or to None for doing without."""

_IGNORED = {"_", "", "ignore", "skip"}
# A column in joules may be either.
_ALTERNATIVE = {"energy": ["capacity"], "capacity": ["energy"]}
# What follows one of our names and is no unit, as in energy_level.
_QUALIFIER = re.compile(r"level|value|avg|average|mean|left|now|start|init\w*|[0-9]+", re.IGNORECASE)
# A battery's voltage, a radio's output and a load in kilograms are none of our quantities.
_SOMETHING_ELSE = re.compile(r"(^|[\W_])(m?v|volts?|voltage|dbm|kg|temp|temperature)($|[\W_])", re.IGNORECASE)
_CELLS_LOOKED_AT = 200


class Assignment:
    """The columns that are `found`, and the `questions` about others. The scenario goes before the header.

    `degrees_first` prefers degrees where a file has both kinds of position. The `reserved` column is read
    for something else.
    """

    def __init__(
        self,
        table: Table,
        columns: Given,
        voltage: float | None,
        targets: bool,
        degrees_first: bool,
        reserved: str | None,
    ) -> None:
        self.table, self.voltage = table, voltage
        self.wanted = [name for name in QUANTITIES if not targets or name not in MEASURED[1:]]
        self.in_order = columns is not None and not isinstance(columns, Mapping)
        self.found: dict[str, Column] = {}
        self.second_position: dict[str, Column] = {}
        self.questions: list[Problem] = []
        self.settled: set[str] = set()
        self._given = self._resolved(columns or {})
        self._as_list = self.in_order or (columns is None and table.header is None)
        for ours, name in self._given:
            self._take_given(ours, name)
        if table.located and not self.in_order and not self.settled & set(POSITION):
            for name in table.names[:2]:
                self._take_given(name, name)
        if table.header is not None and not self.in_order:
            self._from_header(degrees_first, reserved)
        elif columns is None and len(table.names) == 2:
            self.found = dict(zip(METERS, map(Column, table.names), strict=True))

    def line(self, changes: Choice) -> str:
        """The `columns` line with these changes. It keeps what the scenario says already."""
        changed = set(map(_quantity_of, changes))
        changed |= set(DEGREES) if changed & set(METERS) else set(METERS) if changed & set(DEGREES) else set()
        moved = set(changes.values()) - {None}
        kept = {
            ours: name
            for ours, name in self._given
            if _quantity_of(ours) not in changed and (name not in moved or _quantity_of(ours) == "id")
        }
        entries = kept | dict(changes)
        if self._as_list and "sink" not in entries:
            named = {name: _key(ours) for ours, name in entries.items()}
            value = f"[{', '.join(named.get(name, '_') for name in self.table.names)}]"
            return self.table.source.setting("columns", value)
        if self.in_order and self.table.header:  # a list leaves out whatever it does not name
            entries |= {ours: None for ours in self.wanted if ours not in (*POSITION, *self.settled)}
        pairs = (f"{_key(ours)}: {self._reference(name)}" for ours, name in entries.items())
        return self.table.source.setting("columns", "{" + ", ".join(pairs) + "}")

    def or_leave_out(self, problem: Problem, quantity: str) -> Problem:
        """The problem, with the line that does without its column if a network can."""
        if quantity not in MEASURED:
            return problem
        remedy = f"{problem.remedy} To leave the column out, write {self.line({quantity: None})}."
        return Problem(problem.place, problem.cause, remedy)

    def ask_about_remarks(self) -> None:
        """Asks whether a unit in a title or a note is that of the columns that state none."""
        bare = {
            ours: column.name
            for ours, column in self.found.items()
            if ours in (*METERS, *MEASURED)
            and with_cell_unit(self.table, ours, column, 1.0)[0].unit == Unit()
        }
        remarks = self.table.units_in_remarks()
        for row, unit in remarks:
            factor, _, plain = unit.rpartition(" ")
            meant = [ours for ours in bare if factor[:1].isdigit() and fits(ours, plain)]
            if meant:
                line = self.line({f"{ours} ({SI_UNITS[ours]})": bare[ours] for ours in meant})
                remedy = f"Convert the columns to {plain}. If they are in {SI_UNITS[meant[0]]}, write {line}."
                self.questions.append(self.table.source.problem(f"this names a unit of {unit}", remedy, row))
        fitting = {ours: (row, unit) for row, unit in remarks[::-1] for ours in bare if fits(ours, unit)}
        stated = {ours: said for ours, said in fitting.items() if unit_of(ours, said[1], 2.0)[1:] != (1.0,)}
        stated |= {ours: said for ours, said in fitting.items() if said[1] == "%"}
        if stated:
            theirs = {ours: unit for ours, (_, unit) in stated.items()}
            offers = (
                f"For {listed(f'{ours} in {units[ours]}' for ours in stated)}, write"
                f" {self.line({f'{ours} ({units[ours]})': bare[ours] for ours in stated})}."
                for units in (theirs, SI_UNITS)
            )
            cause = f"this names {listed(sorted(set(theirs.values())))}, and the header states no unit"
            self.questions.append(self.table.source.problem(cause, " ".join(offers), min(stated.values())[0]))

    def _resolved(self, columns: Sequence[str] | Mapping[str, str]) -> list[tuple[str, str | None]]:
        table, names = self.table, self.table.names
        if isinstance(columns, Mapping):
            for ours, theirs in columns.items():
                if theirs != "_" and not table.find(theirs):
                    cause = f"there is no column {quoted(str(theirs))} for {ours}"
                    raise table.source.error(cause, suggest(str(theirs), names))
            return [(ours, None if theirs == "_" else table.find(theirs)) for ours, theirs in columns.items()]
        if len(columns) != len(names):
            first = ", ".join(quoted(cells[0]) for cells in table.cells[:10])
            cause = f"`columns` has {len(columns)} names, but the table has {len(names)} columns ({first})"
            raise table.source.error(cause, "Give a name for each column, and _ for one to ignore.")
        return [pair for pair in zip(columns, names, strict=True) if pair[0].lower() not in _IGNORED]

    def _take_given(self, ours: str, name: str | None) -> None:
        said, error = meaning(ours), self.table.source.error
        if (ours, name) == ("sink", None):
            self.settled.add(ours)
            return
        if said is None or said.quantity not in self.wanted:
            raise error(f"{quoted(ours)} in `columns` is not known", suggest(ours, self.wanted))
        if said.quantity in self.settled:
            raise error(f"`columns` names {said.quantity} twice", "Name it once.")
        if said.quantity != "id" and any(key != "id" and c.name == name for key, c in self.found.items()):
            raise error(f"`columns` names {quoted(str(name))} twice", "Give each quantity its own column.")
        self.settled.add(said.quantity)
        if name is not None:
            # Renaming 'Akku (kJ)' or 'akku_kj' to energy does not make it joules.
            self._take(
                name, said.quantity, said.unit or unit_in(name, said.quantity), ours if said.unit else name
            )

    def _take(self, name: str, quantity: str, unit: str, stated_in: str) -> None:
        try:
            self.found[quantity] = Column(name, unit_of(quantity, unit, self.voltage, stated_in.isupper()))
        except ValueError as error:
            cause, _, remedy = str(error).partition(". ")
            problem = self.table.source.problem(cause, remedy, column=name)
            if quantity in POSITION:
                raise InputError(problem) from None
            if quantity != "z":
                self.questions.append(self.or_leave_out(problem, quantity))

    def _from_header(self, degrees_first: bool, reserved: str | None) -> None:
        taken = {reserved, *(name for _, name in self._given), *(c.name for c in self.found.values())}
        columns = zip(self.table.names, self.table.header or (), self.table.cells, strict=True)
        weighed = {name: _weigh(header, cells) for name, header, cells in columns if name not in taken}
        claims = {name: said for name, said in weighed.items() if said and said.quantity in self.wanted}
        surest = {quantity: _surest(claims, quantity) for quantity in self.wanted}

        def strength(pair: tuple[str, str]) -> tuple[int, int, int]:
            firsts = [claims[surest[axis][0]].certainty for axis in pair if surest[axis]]
            return len(self.found.keys() & set(pair)), len(firsts), -sum(firsts)

        pairs = (DEGREES, METERS) if degrees_first else (METERS, DEGREES)
        used, unused = sorted(pairs, key=strength, reverse=True)
        if not self.settled & set(POSITION):
            self.second_position = {
                axis: Column(name, unit_of(axis, claims[name].unit, None))
                for axis in unused
                for name in surest[axis][:1]
                if fits(axis, claims[name].unit)
            }
        # The two axes are chosen together, so that no line mixes two systems.
        for group in (["id"], used, *([ours] for ours in (*MEASURED, "z") if ours in surest)):
            self._choose(
                {ours: surest[ours] for ours in group if ours not in self.settled and surest[ours]}, claims
            )
        leave_all: dict[str, str | None] = {}
        for name, said in claims.items():
            leave_all |= self._ask(name, said) if said.quantity not in (*POSITION, "id") else {}
        if len(leave_all) > 1:
            cause, remedy = "several columns are in doubt", f"To leave all out, write {self.line(leave_all)}."
            self.questions.append(self.table.source.problem(cause, remedy))

    def _choose(self, rivals: dict[str, list[str]], claims: dict[str, Meaning]) -> None:
        """Reads the one column for each of these quantities, or asks which of several it is."""
        count = max(map(len, rivals.values()), default=0)
        if count > 1 and not rivals.keys() & {"id", "z"}:
            choices = [{ours: names[i % len(names)] for ours, names in rivals.items()} for i in range(count)]
            shown = listed(" with ".join(map(quoted, choice.values())) for choice in choices)
            remedy = f"Choose one: write {listed(map(self.line, choices), 'or')}."
            raise self.table.source.error(f"{shown} may each be {listed(rivals)}", remedy)
        for ours, names in rivals.items():
            name = min(names, key=lambda name: claims[name].rank)
            self._take(name, ours, claims.pop(name).unit, name)

    def _ask(self, name: str, said: Meaning) -> Choice:
        """Asks about a column that is not read and may be ours. Gives the choice that leaves it out."""
        options = [
            said.quantity,
            *_ALTERNATIVE.get(said.quantity, []) * (said.certainty == Certainty.POSSIBLE),
        ]
        vacant = [quantity for quantity in options if quantity not in self.found]
        likeliest = (vacant or options)[0]
        if likeliest in self.settled or not (vacant or (said.unit and likeliest != "z")):
            return {}
        leave = {likeliest: None if vacant else self.found[likeliest].name}
        if likeliest == "z":
            cause, remedy = "these may be heights, but the model is flat", ""
        else:
            offered = [quantity for quantity in vacant or options if quantity not in self.settled]
            cause = f"this may or may not be the nodes' {listed(offered, 'or')}"
            unit = said.unit or SI_UNITS[likeliest]
            remedy = (
                "".join(
                    f"If it is the {quantity} in {unit}, write {self.line({quantity: name})}. "
                    for quantity in offered
                    if fits(quantity, said.unit)
                )
                or f"To read it, convert {quoted(unit)} to {SI_UNITS[likeliest]} and head the column so. "
            )
        remedy += f"To leave it out, write {self.line(leave)}."
        self.questions.append(self.table.source.problem(cause, remedy, column=name))
        return leave

    def _reference(self, name: str | None) -> str:
        if name is None:
            return "_"
        awkward = name == "_" or len(name) > LONGEST_NAME or not name.isprintable() or "`" in name
        if awkward or self.table.header is None:
            return str(self.table.names.index(name) + 1)
        return json.dumps(name, ensure_ascii=False)


def _weigh(header: str, cells: Sequence[str]) -> Meaning | None:
    """What a column holds or may hold, by its name, its unit and its cells."""
    said = meaning(header)
    if said and said.quantity == "id":
        return said if said.certainty == Certainty.NAMED or len({*cells, ""}) > len(cells) else None
    if said and said.quantity in POSITION:
        if said.quantity in METERS and is_in_degrees(header):
            return None  # which of them is the latitude has to be asked
        if fits(said.quantity, said.unit) or (said.certainty == Certainty.NAMED and bracketed(header)):
            return said._replace(
                unit=said.unit or unit_in(header, said.quantity) * (said.quantity in DEGREES)
            )
        said = None
    if said and said.certainty == Certainty.NAMED:
        is_unit = not _QUALIFIER.fullmatch(said.unit) and unit_in(header, said.quantity) in ("", said.unit)
        if fits(said.quantity, said.unit) or (is_unit and said.quantity != "z"):
            return said

    sample = [split_unit(cell) for cell in (*cells[:_CELLS_LOOKED_AT], *cells[-2:])]
    units = [unit for number, unit in sample if is_number(number) or number == UNSAVED]
    if not units or _SOMETHING_ELSE.search(header):
        return None
    if said and fits(said.quantity, said.unit):
        has_unit = units[0] and fits(said.quantity, units[0])
        return said._replace(certainty=Certainty.USUAL) if has_unit else said
    hint = resembles(header) or (said.quantity if said and bracketed(header) else None)
    for quantity in (hint, *MEASURED) if hint else MEASURED:
        # Room 12A is not in amperes, a column called w is no unit, and any share may be in percent.
        unit = unit_in(header, quantity) or (units[0] if hint or units[0] not in ("a", "A") else "")
        fitting = len(header) > 1 and unit and fits(quantity, unit)
        if fitting and (quantity == hint or unit_of(quantity, unit, 1.0).name != PERCENT):
            return Meaning(quantity, unit, Certainty.POSSIBLE)
    return Meaning(hint, unit_in(header, hint) or units[0], Certainty.POSSIBLE) if hint else None


def _surest(claims: Mapping[str, Meaning], quantity: str) -> list[str]:
    """The columns that are surely the quantity, and most surely among those."""
    sure = {
        name: (not fits(quantity, said.unit), said.certainty)
        for name, said in claims.items()
        if said.quantity == quantity and said.certainty < Certainty.POSSIBLE
    }
    return [name for name, certainty in sure.items() if certainty == min(sure.values())]


def _quantity_of(ours: str) -> str:
    said = meaning(ours)
    return said.quantity if said else ours


def _key(ours: str) -> str:
    return ours if re.fullmatch(r"\w+", ours) else json.dumps(ours, ensure_ascii=False)
