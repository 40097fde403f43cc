"""A table file, with what its owner said about how to read it."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wrsn.common.limits import MAX_CELLS, MAX_PROBLEMS
from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem

_MOST_OFFERED = 10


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
    located: bool = False
    """Whether the format itself makes the first two columns the position."""


@dataclass(frozen=True)
class TableFile:
    """A table file and how to read it.

    `section` is the scenario key that names the file, or None on the command line.
    """

    path: Path
    skipped: int | None = None
    """The lines to pass over at the top. None says that the owner has not said, not even 0."""
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None
    section: str | None = None
    most_rows: int = MAX_CELLS

    @property
    def skip_rows(self) -> int:
        return self.skipped or 0

    def setting(self, key: str, value: object) -> str:
        """What the user has to add to set `key`."""
        if self.section is not None:
            return f"`{key}: {value}` under `{self.section}`"
        return f"--{'names' if key == 'columns' else key.replace('_', '-')} {value}"

    def place(self, row: int | None = None, column: str | None = None) -> str:
        where = str(self.path) if row is None else f"{self.path}, row {row}"
        return where if column is None else f"{where}, {column_label(column)}"

    def error(self, cause: str, remedy: str, row: int | None = None) -> InputError:
        return InputError(self.problem(cause, remedy, row))

    def problem(self, cause: str, remedy: str, row: int | None = None, column: str | None = None) -> Problem:
        return Problem(self.place(row, column), cause, remedy)

    def choose_sheet(self, name: str) -> str:
        """The setting that picks a sheet, a variable or a layer."""
        if self.section is None:
            return self.setting("sheet", shlex.quote(name))
        return self.setting("sheet", "'" + name.replace("'", "''") + "'")

    def several(self, what: str, names: Sequence[str]) -> InputError:
        choices = listed(map(self.choose_sheet, names[:_MOST_OFFERED]), "or")
        return self.error(f"several {what}: {', '.join(map(quoted, names))}", f"Choose one: add {choices}.")

    def check_rows(self, count: int) -> None:
        if count > self.most_rows:
            raise self.error(f"the table is over the limit of {self.most_rows:,} rows", "Use a part of it.")

    def check_lines(self, count: int) -> None:
        """Refuses a file with too many lines. One of them may be the header."""
        self.check_rows(count - self.skip_rows - 1)

    def check_cells(self, count: int) -> None:
        if count > MAX_CELLS:
            raise self.error(f"the table is over the limit of {MAX_CELLS:,} cells", "Use a smaller table.")

    def refuse(self, problems: Iterable[Problem]) -> None:
        """Raise the problems, if there are any."""
        if first := capped(problems, str(self.path)):
            raise InputError(*first)


def capped(problems: Iterable[Problem], file: str) -> list[Problem]:
    """The first problems, so that one fault in every row does not fill the terminal."""
    first = list(islice(problems, MAX_PROBLEMS + 1))
    if len(first) > MAX_PROBLEMS:
        first[-1] = Problem(file, f"there are more problems than these {MAX_PROBLEMS}", "Fix these first.")
    return first


def column_label(name: str) -> str:
    """Such as "column 'x'", or "column 2" for one without a header."""
    return name if re.fullmatch(r"column \d+", name) else f"column {quoted(name)}"


def quoted(text: str) -> str:
    """A user's text for a message: short, and with invisible characters spelled out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
