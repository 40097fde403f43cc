"""A user's table, with every cell as it was typed."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wrsn.errors import Problem, suggest
from wrsn.readers.cells import (
    UNSAVED,
    decimal_marks,
    is_gap,
    is_number,
    reads_two_ways,
    thousands_marks,
    to_number,
    to_numbers,
)
from wrsn.readers.source import Row, TableFile, quoted
from wrsn.readers.stated_units import possible_units, unit_in_legend

_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of text, all equally long."""

    source: TableFile
    names: tuple[str, ...]
    """Distinct names: those that were given, or else the header's, or else 'column 1' and so on."""
    header: tuple[str, ...] | None
    """The file's own header, if it has one."""
    cells: tuple[tuple[str, ...], ...]
    """A tuple per column."""
    rows: tuple[int, ...]
    """Each row's number in the file, from 1."""
    notes: tuple[str, ...] = ()
    """How the file was read."""
    delimiter: str | None = None
    located: bool = False
    """Whether the format itself makes the first two columns the position."""
    remarks: tuple[Row, ...] = ()
    """The titles, comments and notes around the table."""
    with_units: Mapping[str, str] = field(default_factory=dict)
    """From each name in the header to that name with the unit that another row of the file gives it."""

    def find(self, typed: object) -> str | None:
        """The column that a user means: by its name, in any case and perhaps bare, or by its number."""
        wanted = " ".join(str(typed).split())
        names = {name: name for name in self.names}
        names = {bare: full for bare, full in self.with_units.items() if full in names} | names
        alike = [names[wanted]] if wanted in names else []
        alike = alike or [full for name, full in names.items() if name.casefold() == wanted.casefold()]
        alike = alike or [name for number, name in enumerate(self.names, 1) if str(number) == wanted]
        return alike[0] if len(alike) == 1 else None

    def units_in_remarks(self) -> list[tuple[int, str]]:
        """The words around the table that may be the unit of a column that states none, with their rows."""
        legends = [bare for bare, full in self.with_units.items() if bare != full]
        others = [row for row in self.remarks if not any(unit_in_legend(bare, [row]) for bare in legends)]
        return list(possible_units(others))

    def text(self, name: str) -> list[str]:
        """The cells of a column, without the spaces around them."""
        if name not in self.names:
            raise self.source.error(f"there is no column {quoted(name)}", suggest(name, self.names))
        return list(self.cells[self.names.index(name)])

    def is_numeric(self, name: str) -> bool:
        """Whether every cell of the column is a number."""
        return all(map(is_number, self.text(name)))

    def numbers(self, name: str, cells: list[str] | None = None) -> NDArray[np.float64]:
        """The column as finite floats, or an `InputError` that names the cells at fault."""
        values, problems = self.parse(name, cells)
        self.source.refuse(problems)
        return values

    def parse(
        self, name: str, cells: list[str] | None = None
    ) -> tuple[NDArray[np.float64], Iterator[Problem]]:
        """The column with NaN for each cell at fault, and the faults. `cells` stand in for its own."""
        cells = cells or self.text(name)
        unclear = next((index for index, cell in enumerate(cells) if reads_two_ways(cell)), None)
        mark = "." if unclear is None else self._decimal_mark(cells)
        values = np.array(to_numbers(cells, mark or "."))
        faults = np.flatnonzero(~np.isfinite(values))
        values[faults] = math.nan
        problems: Iterator[Problem] = (self.not_a_number(index, name) for index in faults.tolist())
        if unclear is not None and mark is None:
            values[:] = math.nan
            problems = chain([self._two_ways(unclear, name, cells[unclear])], problems)
        return values, problems

    def take(self, indices: Sequence[int]) -> "Table":
        """The table of some rows."""
        cells = tuple(tuple(column[index] for index in indices) for column in self.cells)
        return replace(self, cells=cells, rows=tuple(self.rows[index] for index in indices))

    def _decimal_mark(self, cells: list[str]) -> str | None:
        """The mark that settles cells like 1,234, or None where that would be a guess."""
        if self.source.decimal is not None:
            return _MARKS[self.source.decimal]
        used = {cell[-4] for cell in cells if reads_two_ways(cell)}
        grouping = thousands_marks(cells) & {".", ","}
        if len(grouping) == 1 and not grouping & decimal_marks(cells):
            return "." if "," in grouping else ","
        # Spreadsheets write semicolons where the comma is taken by decimals.
        proven = decimal_marks(cells) or self._marks or {"," if self.delimiter == ";" else "."}
        return used.pop() if len(used) == 1 and used == proven else None

    @cached_property
    def _marks(self) -> set[str]:
        marks = decimal_marks(chain.from_iterable(self.cells))
        # Where commas part the cells and points are in use, a quoted 1,5 in another column is a label.
        return {"."} if self.delimiter == "," and "." in marks else marks

    def _two_ways(self, index: int, name: str, cell: str) -> Problem:
        point, comma = (f"{to_number(cell, mark):g}" for mark in ".,")
        remedy = (
            f"Add {self.source.setting('decimal', 'point')} for {point},"
            f" or {self.source.setting('decimal', 'comma')} for {comma}."
        )
        return Problem(
            self.source.place(self.rows[index], name), f"'{cell}' may be {point} or {comma}", remedy
        )

    def not_a_number(self, index: int, name: str) -> Problem:
        place, cell = self.source.place(self.rows[index], name), self.cells[self.names.index(name)][index]
        if cell == UNSAVED:
            remedy = "Open the workbook in a spreadsheet program and save it."
            return Problem(place, "the cell is a formula with no saved value", remedy)
        if not cell:
            return Problem(place, "the cell is empty", "Fill it in, or delete the row.")
        if is_number(cell):
            return Problem(place, f"{quoted(cell)} is too large", "Write a smaller number.")
        remedy = "Write a number alone; a unit belongs in the header."
        if is_gap(cell):
            remedy = "Fill it in, or delete the row."
        if index == 0 and self.header is None:
            remedy += f" If the row is not data, add {self.source.setting('skip_rows', self.rows[0])}."
        return Problem(place, f"{quoted(cell)} is not a number", remedy)
