"""From a file to a `Table`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wrsn.common.limits import MAX_CELLS, MAX_FILE_BYTES
from wrsn.errors import suggest
from wrsn.readers.arranging import arrange, distinct
from wrsn.readers.formats import WITH_SHEETS, reader_for
from wrsn.readers.layout import Known
from wrsn.readers.source import TableFile, quoted
from wrsn.readers.table import Table


def read_table(
    path: Path | str,
    *,
    columns: Sequence[str] | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    section: str | None = None,
    known: Known | None = None,
    most_rows: int = MAX_CELLS,
) -> Table:
    """Read delimited text, or a file in one of the other `formats`.

    `columns` names all columns, in place of any header. `sheet` is a sheet's name or number from 1, a
    MATLAB variable or a map's layer. `decimal` is "point" or "comma", and settles numbers like 1,234.
    Remedies speak of keys under the scenario's `section`, or else of command options. `known` says of a name
    whether it is expected in the header, which helps to tell the header from a title.
    """
    source = TableFile(Path(path), skip_rows, sheet, encoding, decimal, section, most_rows)
    if decimal not in (None, "point", "comma"):
        raise source.error(f"{quoted(str(decimal))} is not a decimal mark", "Use point or comma.")
    try:
        _check_file(source)
        reader = reader_for(source)
        if sheet is not None and reader not in WITH_SHEETS:
            raise source.error("a text file has no sheets", f"Remove {source.setting('sheet', sheet)}.")
        grid = reader(source)
    except OSError as error:
        remedy = "Check its permissions, and close it in other programs."
        raise source.error(f"the file cannot be read: {error.strerror}", remedy) from error
    table = arrange(source, grid, known)
    if columns is None:
        return table
    if len(columns) != len(table.names):
        first = ", ".join(quoted(column[0]) for column in table.cells[:10])
        cause = f"{len(columns)} names are given for {len(table.names)} columns, which start with {first}"
        remedy = f"Give a name for each column in {source.setting('columns', 'A,B,...')}."
        raise source.error(cause, remedy, table.rows[0])
    return replace(table, names=distinct(columns))


def _check_file(source: TableFile) -> None:
    path = source.path
    if not path.exists():
        others = (
            [other.name for other in path.parent.glob(f"*{path.suffix}")] if path.suffix[1:].isalnum() else []
        )
        nearest = suggest(path.name, others)
        raise source.error("there is no such file", nearest if nearest.endswith("?") else "Check the path.")
    if not path.is_file():
        raise source.error("this is not a file", "Name a table, such as nodes.csv.")
    if path.stat().st_size > MAX_FILE_BYTES:
        cause = f"the file is over the limit of {MAX_FILE_BYTES // 10**6} MB"
        raise source.error(cause, "Remove the rows and columns that are not needed.")
