"""Text files whose cells stand between commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from wrsn.errors import InputError
from wrsn.readers.cells import SPREADSHEET_ERROR, kind_of
from wrsn.readers.source import Grid, Row, TableFile
from wrsn.readers.text import Lines, read_lines

# Ties go to the first: the comma is last because it may also be a decimal mark.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", " ": "spaces", "  ": "spaces", ",": "commas"}
_COMMENT = re.compile(rf"\s*(?!{SPREADSHEET_ERROR.pattern})(#|%|//)")
_EXCEL_HINT = re.compile(r'"?sep=([,;|\t])"?\s*', re.IGNORECASE)
# A unit in brackets stays with the word before it, and a lone # starts a comment.
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(?<=\s)(#\s.*)|(\S+(?: [(\[][^\s)\]]{1,12}[)\]](?!\S))?)')
_SAMPLE = 200


def read_delimited(source: TableFile) -> Grid:
    lines = read_lines(source)
    hint = _EXCEL_HINT.fullmatch(lines[0][1]) if lines else None
    lines = lines[1:] if hint else lines
    # Where only the lines with a comment mark have numbers, the mark is part of ids like #1.
    comments = any(re.search(r"\d", line) for _, line in lines[1:] if not _COMMENT.match(line))
    sample = list(islice((line for line in lines if _is_row(line[1], comments)), _SAMPLE))
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda mark: _fit(source, sample, mark))
    passed: Lines = []
    rows = list(_split(source, lines, delimiter, passed if comments else None))
    remarks = tuple(Row(number, _comment_cells(line, delimiter)) for number, line in passed)
    return Grid(rows, f"text with {_DELIMITERS[delimiter]} between cells", delimiter, remarks)


def _is_row(line: str, comments: bool) -> bool:
    return bool(line.strip()) and not (comments and _COMMENT.match(line))


def _fit(source: TableFile, sample: Lines, delimiter: str) -> tuple[bool, int]:
    """Whether `delimiter` makes a header as wide as the data, and how many numbers it sets free."""
    rows: list[Row] = []
    for line in sample:
        # Line by line, so that a stray quote spoils only its own line.
        with suppress(InputError):
            rows.extend(_split(source, [line], delimiter, None))
    counts = [
        (len(cells), sum(kind_of(cell) == "number" for cell in cells)) for _, cells in rows if len(cells) > 1
    ]
    widths = Counter(width for width, numbers in counts if numbers)
    if not counts:
        return False, -1
    if not widths:
        # Cells such as "(10, 20)" are no numbers, and only the even width shows the delimiter.
        even = len(counts) == len(rows) > 1 and len(set(counts)) == 1
        return even and not any(map(str.isdigit, "".join(rows[0].cells))), 0
    width, times = widths.most_common(1)[0]
    first = next(index for index, (size, numbers) in enumerate(counts) if numbers and size == width)
    # Notes below the data do not count against a delimiter.
    last = max(index for index, (_, cells) in enumerate(rows) if len(cells) == width)
    headed = 2 * times >= (last + 1 if times > 1 else len(rows)) - first and (width, 0) in counts[:first]
    return headed, sum(numbers for _, numbers in counts)


def _split(source: TableFile, lines: Lines, delimiter: str, comments: Lines | None) -> Iterator[Row]:
    """The rows that are not empty. Comment lines go to `comments`, unless that is None."""
    start = 0

    def feed() -> Iterator[str]:
        nonlocal start
        for number, line in lines:
            # Inside a quoted cell, a line that starts with # is no comment.
            if not start and comments is not None and _COMMENT.match(line):
                comments.append((number, line))
            else:
                start = start or number
                yield line

    if delimiter in (" ", "  "):
        records: Iterator[list[str]] = (_words(line, delimiter) for line in feed())
    else:
        records = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for record in records:
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield Row(start, cells)
            start = 0
    except csv.Error:
        cause = "a cell that starts with a quotation mark does not end with one, or is far too long"
        raise source.error(cause, 'Close the quotation, and write "" for a mark inside it.', start) from None


def _words(line: str, delimiter: str) -> list[str]:
    if delimiter == "  ":
        return re.split(r"\s{2,}|\t", line.strip())
    if not any(mark in line for mark in '"#(['):
        return line.split()
    found = _WORD.findall(line.strip())
    return [word or inside.replace('""', '"') for inside, comment, word in found if not comment]


def _comment_cells(line: str, delimiter: str) -> list[str]:
    """A comment as the header that it may be. NumPy puts spaces in one, whatever the delimiter."""
    text = re.sub(r"^(columns|fields|format)\s*:", "", line.strip().lstrip("#%/ "), flags=re.IGNORECASE)
    mark = next((mark for mark in (delimiter, ",") if mark in text and mark not in (" ", "  ")), None)
    return [cell.strip(' "') for cell in text.split(mark)] if mark else _words(text, " ")
