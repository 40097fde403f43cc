"""From a file to a `Table`."""

import csv
from collections.abc import Sequence
from pathlib import Path

from wrsn.tables.table import Table
from wrsn.tables.writer import unguarded


def read_table(path: Path | str, *, columns: Sequence[str] | None = None, skip_rows: int = 0) -> Table:
    """Read a CSV file."""
    rows = list(csv.reader(Path(path).read_text(encoding="utf-8-sig").splitlines()))[skip_rows:]
    names = tuple(columns or rows.pop(0))
    cells = tuple(tuple(map(unguarded, column)) for column in zip(*rows, strict=True))
    first = skip_rows + 1 + (not columns)
    return Table(Path(path), names, cells, tuple(range(first, first + len(rows))))
