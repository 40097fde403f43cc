"""A table file, with what its owner said about how to read it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wrsn.errors import InputError, Problem
from wrsn.tables.limits import MAX_CELLS, MAX_PROBLEMS


class Row(NamedTuple):
    """The cells of a row, and its number in the file from 1."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """The rows of a file that are not empty, before a header is told from the data."""

    rows: list[Row]
    form: str
    """The format, in words."""
    delimiter: str | None = None
    comments: tuple[Row, ...] = ()
    """Comment lines, split like rows."""
    header: tuple[str, ...] | None = None
    """The column names, where the format itself gives them."""


@dataclass(frozen=True)
class TableFile:
    """`section` is the scenario key that names the file, or None on the command line."""

    path: Path
    skip_rows: int = 0
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None
    section: str | None = None

    def setting(self, key: str, value: object) -> str:
        """What the user has to add to set `key`."""
        if self.section is not None:
            return f"`{key}: {value}` under `{self.section}`"
        return f"--{'names' if key == 'columns' else key.replace('_', '-')} {value}"

    def place(self, row: int | None = None, column: str | None = None) -> str:
        where = str(self.path) if row is None else f"{self.path}, row {row}"
        return where if column is None else f"{where}, {column_label(column)}"

    def error(self, cause: str, remedy: str, row: int | None = None) -> InputError:
        return InputError(Problem(self.place(row), cause, remedy))

    def check_cells(self, count: int) -> None:
        if count > MAX_CELLS:
            raise self.error(f"the table is over the limit of {MAX_CELLS:,} cells", "Use a smaller table.")

    def refuse(self, problems: Iterable[Problem]) -> None:
        """Raise the problems, if there are any."""
        if listed := capped(problems, str(self.path)):
            raise InputError(*listed)


def capped(problems: Iterable[Problem], file: str) -> list[Problem]:
    """The first problems, so that one fault in every row does not fill the terminal."""
    listed = list(islice(problems, MAX_PROBLEMS + 1))
    if len(listed) > MAX_PROBLEMS:
        listed[-1] = Problem(file, f"there are more problems than these {MAX_PROBLEMS}", "Fix these first.")
    return listed


def column_label(name: str) -> str:
    """Such as "column 'x'", or "column 2" for one without a header."""
    return name if re.fullmatch(r"column \d+", name) else f"column {quoted(name)}"


def quoted(text: str) -> str:
    """A user's text for a message: short, and with invisible characters spelled out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
