"""Finding the table in a file: titles above it, its header and units, its data, and notes below it."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from wrsn.readers.cells import is_gap, kind_of
from wrsn.readers.source import Grid, Row
from wrsn.readers.stated_units import ends_in_unit, is_row_of_units, is_unit

Known = Callable[[str], object]

_SAMPLE = 500
_YEAR = re.compile(r"(19|20)[0-9][0-9]")
_PROSE = re.compile(r"(?i:the|of|for|by|from|and|with|is|are|data)|\W+")
_REMARK = re.compile(r"[^\W\d](:( |$)|：)|^[*©]")
_SENTENCE = re.compile(r"[一-鿿]{6}|[^\W\d]{2}\W* .*[^\W\d]{2}\W* .*[^\W\d]{2}")


class Layout(NamedTuple):
    """The parts of a file. A row that is in none of them is a title, a comment or a note."""

    header: Row | None
    units: Row | None
    body: list[Row]
    numeric: set[int]
    """The indices of the columns that hold numbers or times."""


def find_layout(grid: Grid, known: Known | None) -> Layout:
    """Finds the table among a file's rows.

    `known` says of a name whether the caller expects it in a header.
    """
    return _Finder(grid, known).layout()


class _Finder:
    """Finds the layout of one file.

    Data is told from words by the columns that mostly hold numbers or times.
    """

    def __init__(self, grid: Grid, known: Known | None) -> None:
        self.grid, self.rows, self.known = grid, grid.rows, known
        self.spaced = grid.delimiter in (" ", "  ")
        found = [{(i, kind_of(cell)) for i, cell in enumerate(row.cells)} for row in self.rows[:_SAMPLE]]
        found = [kinds for row in found if (kinds := {(index, kind) for index, kind in row if kind})]
        counts = Counter(pair for row in found for pair in row)
        self.kinds = {i: kind for (i, kind), count in counts.most_common()[::-1] if 2 * count >= len(found)}
        complete = (index for index, row in enumerate(self.rows) if self.values(row) == len(self.kinds))
        self.first = next(complete, len(self.rows) - 1)
        self.width = len(self.rows[self.first].cells)

    def values(self, row: Row, gaps: bool = True) -> int:
        """How many of the row's cells are what their columns hold, or with `gaps` a word such as NaN."""
        cells = ((row.cells[index], kind) for index, kind in self.kinds.items() if index < len(row.cells))
        return sum(kind_of(cell) == kind or (gaps and bool(cell) and is_gap(cell)) for cell, kind in cells)

    def familiar(self, row: Row) -> int:
        return sum(bool(self.known(cell)) for cell in row.cells if cell) if self.known else 0

    def layout(self) -> Layout:
        if not self.kinds:
            return Layout(self.rows[0], None, self.rows[1:], set())
        header = self.header_in_a_row()
        if header is None:
            start = next((row for row in self.rows[: self.first] if not self.is_title(row)), None)
            start = start or self.rows[self.first]
            header = start if self.is_header_of_numbers(start) else self.header_in_a_comment(start)
            after = header.number + 1 if header is start else start.number
        else:
            after = header.number + 1
        body = [row for row in self.rows if row.number >= after]
        units = None
        if header is not None:
            while len(body) > 1 and self.continues_header(body[0], units is not None):
                row = body.pop(0)
                units = units or (None if self.familiar(row) >= 2 else row)
            above = [row for row in (*self.rows[: self.first], *self.grid.comments) if body and row < body[0]]
            beside = (row for row in above if abs(row.number - header.number) in (1, 2))
            units = units or next((row for row in beside if self.gives_units(row)), None)
        return Layout(header, units, self.without_notes(body), set(self.kinds))

    def header_in_a_row(self) -> Row | None:
        """Of the rows of words above the data, the one that names the columns best."""
        # An index column, as pandas and R write it, has no name.
        needed = set(self.kinds) - {0} or {0}
        ranked = []
        for row in self.rows[: self.first]:
            named = {index for index, cell in enumerate(row.cells) if cell}
            # A few names right above the data are a header that is too short, and not a title.
            spans = needed <= named or (len(named) > 1 and row is self.rows[self.first - 1])
            # Spaces split any sentence into cells, so there a header has to have just the data's width.
            as_wide = len(row.cells) == self.width
            if not self.values(row) and (self.familiar(row) >= 2 or (spans and (as_wide or not self.spaced))):
                names = not (
                    is_row_of_units(row.cells) or any(is_unit(cell) for cell in row.cells if cell[1:])
                )
                ranked.append((self.familiar(row), names, as_wide, len(named & needed), row))
        if not ranked:
            return None
        *_, best = max(ranked)
        if is_row_of_units(best.cells) and self.header_in_a_comment(best):
            return None
        return best

    def is_title(self, row: Row) -> bool:
        """Whether a row above the data is a title.

        A row that starts with a number is data, or else an error.
        """
        starts_with_a_word = not kind_of(row.cells[0]) and not is_gap(row.cells[0])
        return not self.values(row) or (
            len(row.cells) != self.width and 0 in self.kinds and starts_with_a_word
        )

    def is_header_of_numbers(self, row: Row) -> bool:
        """Whether the row counts the columns beside an unnamed index, or has years that no other row has."""
        if not row.cells[0] and len(row.cells) > 2 and counts_columns(row.cells[1:]):
            return True
        years = [cell for cell in row.cells if kind_of(cell)]
        if len(years) < 2 or not all(map(_YEAR.fullmatch, years)) or kind_of(row.cells[0]):
            return False
        others = ([cell for cell in other.cells if kind_of(cell)] for other in self.rows if other > row)
        steps = {int(second) - int(first) for first, second in pairwise(years)}
        in_order = min(steps) > 0 or max(steps) < 0
        return in_order and not any(all(map(_YEAR.fullmatch, cells)) for cells in others if cells)

    def header_in_a_comment(self, start: Row) -> Row | None:
        for row in reversed([row for row in self.grid.comments if row < start]):
            names = row.cells[1:] if row.cells[:1] == [""] else row.cells
            if len(names) == self.width - 1 and (self.familiar(row) >= 2 or names != row.cells):
                # The comment mark is itself the name of the first column.
                names = ["#", *names]
            if len(names) != self.width or any(map(kind_of, names)):
                continue
            plain = self.known is None and start.number - row.number <= 2 and not is_row_of_units(names)
            with_units = any(map(ends_in_unit, names))
            if self.familiar(row) >= 2 or (
                (plain or with_units) and not any(map(_PROSE.fullmatch, row.cells))
            ):
                return Row(row.number, names)
        return None

    def continues_header(self, row: Row, after_units: bool) -> bool:
        """Whether a row under the header has units or, as loggers write them, further words about columns."""
        if not "".join(row.cells).strip("-"):  # a rule under the header
            return True
        words = {index for index, cell in enumerate(row.cells) if not is_gap(cell)}
        if self.values(row, gaps=False) or any(row.cells[index][0].isdigit() for index in words):
            return False
        of_numbers = words & self.kinds.keys()
        has_units = any(is_unit(row.cells[index]) for index in of_numbers)
        return bool(of_numbers) and (
            has_units or after_units or words == of_numbers or self.familiar(row) >= 2
        )

    def gives_units(self, row: Row) -> bool:
        """Whether a row beside the header holds units. A lone cell at the left, as in "(km)", is a title."""
        return is_row_of_units(row.cells) and any(row.cells[1:]) and len(row.cells) <= self.width

    def without_notes(self, body: list[Row]) -> list[Row]:
        """The rows without the notes below them.

        Notes begin at a row that is set apart or is a sentence, if no later row looks like data.
        """
        end = index = len(body)
        while (index := index - 1) > 0 and self.values(row := body[index]) < len(self.kinds):
            label, usual = next(filter(None, row.cells))[:200], body[0].cells[0][:200]
            text = " ".join(row.cells)[:200] if self.spaced else label
            is_note = _REMARK.search(text) and not _REMARK.search(usual)
            is_sentence = _SENTENCE.search(text) and not _SENTENCE.search(usual)
            if self.values(row) and not (is_note or (is_sentence and len(row.cells) != self.width)):
                break
            if re.sub(r"\d+", "0", label) == re.sub(r"\d+", "0", usual) or (
                0 in self.kinds and kind_of(label)
            ):
                break
            apart = row.number - body[index - 1].number > (
                body[1].number - body[0].number if index > 1 else 1
            )
            if is_note or is_sentence or apart or (0 in self.kinds and not any(row.cells[1:])):
                end = index
        return body[:end]


def counts_columns(cells: list[str]) -> bool:
    """Whether the cells are 0, 1 and so on, as pandas heads columns that have no names."""
    return len(cells) > 1 and cells == list(map(str, range(len(cells))))
