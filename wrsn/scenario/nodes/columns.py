"""Which column of a table holds which quantity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wrsn.errors import Problem, suggest
from wrsn.scenario.nodes.advice import DEGREES, METERS, POSITION, Advice, Given, find_column
from wrsn.scenario.nodes.evidence import MEASURED, weigh
from wrsn.scenario.nodes.headers import QUANTITIES, Meaning, Sureness, meaning
from wrsn.scenario.nodes.units import SI_UNITS, fits, unit_in, unit_of
from wrsn.scenario.nodes.values import Column
from wrsn.tables import Table
from wrsn.tables.source import quoted
from wrsn.wording import listed

_IGNORED = {"_", "", "ignore", "skip"}
# A column in joules may be either.
_ALTERNATIVE = {"energy": "capacity", "capacity": "energy"}


@dataclass
class Assignment:
    """Finds the columns of the `wanted` quantities. What the scenario says goes before the header.

    `degrees_first` prefers degrees where a file has both kinds of position. `counted` says that the
    scenario may be naming rows by their count. The `reserved` column is read for something else.
    """

    table: Table
    given: Given
    wanted: Sequence[str]
    voltage: float | None
    degrees_first: bool = False
    counted: bool = False
    reserved: str | None = None
    found: dict[str, Column] = field(default_factory=dict)
    second_position: dict[str, Column] = field(default_factory=dict)
    """The other kind of position, if the file has both and the scenario chooses neither."""
    problems: list[Problem] = field(default_factory=list)
    doubts: list[Problem] = field(default_factory=list)
    _settled: set[str] = field(default_factory=set)

    @property
    def advice(self) -> Advice:
        return Advice(self.table, self.given)

    def assign(self) -> None:
        """Fills `found`, which may yet lack a position, and the `problems` and `doubts` about the rest."""
        if self.given is None or isinstance(self.given, Mapping):
            self._from_mapping(self.given or {})
            self.table.source.refuse(self.problems)
            self._from_header()
        else:
            self._from_list(self.given)
            self.table.source.refuse(self.problems)
        if self.given is None and self.table.header is None and len(self.table.names) == 2:
            self.found = dict(zip(METERS, map(Column, self.table.names), strict=True))

    def _from_list(self, columns: Sequence[str]) -> None:
        names = self.table.names
        if len(columns) != len(names):
            first = ", ".join(quoted(cells[0]) for cells in self.table.cells[:10])
            cause = f"`columns` has {len(columns)} names, but the table has {len(names)} columns ({first})"
            self._complain(None, cause, "Give a name for each column, and _ for one to ignore.")
            return
        for ours, name in zip(columns, names, strict=True):
            if ours.lower() not in _IGNORED and not (ours.lower() == "z" and "z" in self._settled):
                self._take_given(ours, name)

    def _from_mapping(self, columns: Mapping[str, str]) -> None:
        for ours, theirs in columns.items():
            if str(theirs).strip() == "_":
                self._take_given(ours, None)
            elif name := find_column(self.table, theirs):
                self._take_given(ours, name)
            else:
                cause = f"there is no column {quoted(str(theirs))} for {ours}"
                self._complain(None, cause, suggest(str(theirs), self.table.names))
        if self.table.located and not self._settled & set(POSITION):
            for name in self.table.names[:2]:
                self._take_given(name, name)

    def _take_given(self, ours: str, name: str | None) -> None:
        """Make the column `name` the quantity `ours`, or with None, do without that quantity."""
        said = meaning(ours)
        if said is None or said.quantity not in self.wanted:
            self._complain(None, f"{quoted(ours)} in `columns` is not known", suggest(ours, self.wanted))
        elif said.quantity in self._settled:
            self._complain(None, f"`columns` names {said.quantity} twice", "Name it once.")
        elif said.quantity != "id" and any(key != "id" and c.name == name for key, c in self.found.items()):
            self._complain(name, "`columns` names it twice", "Give each quantity its own column.")
        else:
            self._settled.add(said.quantity)
            if name is not None and said.unit:
                self._take(name, said, self.problems, ours)
            elif name is not None:
                # Renaming 'Akku (kJ)' or 'akku_kj' to energy does not make it joules.
                self._take(name, said._replace(unit=unit_in(name, said.quantity)), self.problems)

    def _from_header(self) -> None:
        taken = {self.reserved, *(column.name for column in self.found.values())}
        columns = zip(self.table.names, self.table.header or (), self.table.cells, strict=False)
        weighed = {name: weigh(header, cells) for name, header, cells in columns if name not in taken}
        claims = {name: said for name, said in weighed.items() if said and said.quantity in self.wanted}
        surest = {quantity: _surest(claims, quantity) for quantity in self.wanted}

        def strength(pair: tuple[str, str]) -> tuple[int, int, int]:
            firsts = [claims[surest[axis][0]] for axis in pair if surest[axis]]
            named = sum(said.sureness == Sureness.NAMED for said in firsts)
            return len(self.found.keys() & set(pair)), named, len(firsts)

        pairs = (DEGREES, METERS) if self.degrees_first else (METERS, DEGREES)
        used, unused = sorted(pairs, key=strength, reverse=True)
        if not self._settled & set(used):
            self._refuse_rival_positions(used, *(surest[axis] for axis in used))
        if not self._settled & set(POSITION) and all(len(surest[axis]) == 1 for axis in unused):
            for axis in unused:
                [name] = surest[axis]
                self.second_position[axis] = Column(name, unit_of(axis, claims[name].unit, None))

        for quantity in self.wanted:
            if quantity not in self._settled and quantity not in unused and surest[quantity]:
                self._choose({name: claims.pop(name) for name in surest[quantity]})
        for name, said in claims.items():
            if said.quantity in POSITION and said.quantity not in (*self.found, *self._settled, *unused):
                self._take(name, said, self.problems)
        if len(self.found.keys() & set(POSITION)) < 2:
            # What is wrong with the position's own columns is the reason that it is missing.
            self.table.source.refuse(self.problems)
        for name, said in claims.items():
            if said.quantity in MEASURED:
                self._ask(name, said)

    def _refuse_rival_positions(self, axes: tuple[str, str], firsts: list[str], seconds: list[str]) -> None:
        """They are offered in pairs, so that no line mixes the axes of two systems."""
        if len(firsts) == len(seconds) > 1:
            pairs = list(zip(firsts, seconds, strict=True))
            shown = listed(f"{quoted(first)} with {quoted(second)}" for first, second in pairs)
            choices = listed((self.advice.line(dict(zip(axes, pair, strict=True))) for pair in pairs), "or")
            raise self.table.source.error(
                f"{shown} may each be the position", f"Choose one: write {choices}."
            )

    def _choose(self, claims: dict[str, Meaning]) -> None:
        """Read the one of equally sure columns, or say why none is read."""
        name, said = min(claims.items(), key=lambda claim: claim[1].rank)
        faults = self.doubts
        if said.sureness == Sureness.NAMED or said.quantity in POSITION:
            faults = self.problems
        if said.quantity == "id":
            self._choose_id(name, said)
        elif len(claims) == 1 or said.quantity == "z":
            self._take(name, said, faults)
        else:
            choices = listed((self.advice.line({said.quantity: name}) for name in claims), "or")
            cause = f"{listed(map(quoted, claims))} may each be {said.quantity}"
            faults.append(self.table.source.problem(cause, f"Choose one: write {choices}."))

    def _choose_id(self, name: str, said: Meaning) -> None:
        cells = self.table.text(name)
        if said.sureness != Sureness.NAMED and not (all(cells) and len(set(cells)) == len(cells)):
            return
        if said.sureness == Sureness.NAMED or not self.counted:
            self.found["id"] = Column(name)
            return
        cause = "this is not read as the ids, so the sink's id counts the rows from 0"
        remedy = (
            f"To read it, write {self.advice.line({'id': name})}; or else {self.advice.line({'id': None})}."
        )
        self.doubts.append(self.table.source.problem(cause, remedy, column=name))

    def _ask(self, name: str, said: Meaning) -> None:
        """About a column that is not read, though it may matter."""
        is_read = said.quantity in self.found
        if is_read and not (said.unit and fits(said.quantity, said.unit)) and said.sureness > Sureness.USUAL:
            return
        faults = self.doubts
        if not is_read and said.sureness in (Sureness.NAMED, Sureness.UNCLEAR):
            faults = self.problems
        alternatives = [said.quantity]
        if said.quantity in _ALTERNATIVE and said.sureness > Sureness.USUAL:
            alternatives.append(_ALTERNATIVE[said.quantity])
        vacant = [quantity for quantity in alternatives if quantity not in self.found]
        offered = [quantity for quantity in vacant or alternatives if quantity not in self._settled]
        # Of the quantities that have no column, the scenario may have declined the likeliest.
        if not offered or (vacant and vacant[0] in self._settled):
            return
        if not fits(said.quantity, said.unit):
            if not is_read:
                self._take(name, said, faults)  # which says what is wrong with the unit
            return

        keep = {vacant[0]: None} if vacant else {quantity: self.found[quantity].name for quantity in offered}
        unit = "" if said.unit else f" in {SI_UNITS[said.quantity]}"
        offers = [
            f"If it is the {quantity}{unit}, write {self.advice.line({quantity: name})}."
            for quantity in offered
            if fits(quantity, said.unit)
        ]
        cause = f"this may or may not be the nodes' {listed(offered, 'or')}"
        if faults is self.doubts:
            cause = f"this is not read, though it may be the nodes' {listed(offered, 'or')}"
        remedy = " ".join([*offers, f"To leave it out, write {self.advice.line(keep)}."])
        faults.append(self.table.source.problem(cause, remedy, column=name))

    def _take(self, name: str, said: Meaning, faults: list[Problem], typed: str = "") -> None:
        """`typed` is where the unit was stated, if not in the header."""
        try:
            unit = unit_of(said.quantity, said.unit, self.voltage, (typed or name).isupper())
        except ValueError as error:
            if said.quantity == "z":
                return
            cause, _, remedy = str(error).partition(". ")
            if faults is self.doubts:
                cause = f"this is not read as the nodes' {said.quantity}, since {cause}"
            if said.quantity in MEASURED:
                remedy += f" To leave it out, write {self.advice.line({said.quantity: None})}."
            faults.append(self.table.source.problem(cause, remedy, column=name))
        else:
            self.found[said.quantity] = Column(name, unit, optional=faults is self.doubts)

    def _complain(self, column: str | None, cause: str, remedy: str) -> None:
        self.problems.append(self.table.source.problem(cause, remedy, column=column))


def _surest(claims: Mapping[str, Meaning], quantity: str) -> list[str]:
    """The columns that are surely the quantity, and most surely among those."""
    sure = {
        name: said.sureness
        for name, said in claims.items()
        if said.quantity == quantity and said.sureness <= Sureness.USUAL and fits(quantity, said.unit)
    }
    return [name for name, sureness in sure.items() if sureness == min(sure.values())]


def wanted_quantities(targets: bool) -> tuple[str, ...]:
    return tuple(name for name in QUANTITIES if not targets or name not in ("energy", "capacity", "drain"))
