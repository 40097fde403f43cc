"""From a file to a `Table`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wrsn.errors import suggest
from wrsn.tables.delimited import read_delimited
from wrsn.tables.header import Known, arrange, distinct
from wrsn.tables.limits import MAX_FILE_BYTES
from wrsn.tables.matlab import read_matlab
from wrsn.tables.source import TableFile, quoted
from wrsn.tables.table import Table
from wrsn.tables.tsplib import read_tsplib
from wrsn.tables.workbook import read_workbook

_READERS = {".xlsx": read_workbook, ".xlsm": read_workbook, ".mat": read_matlab, ".tsp": read_tsplib}
_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".json", ".geojson", ".npy", ".npz", ".zip", ".gz"}


def read_table(
    path: Path | str,
    *,
    columns: Sequence[str] | None = None,
    skip_rows: int = 0,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    section: str | None = None,
    known: Known | None = None,
) -> Table:
    """Read delimited text, or by its suffix an Excel, MATLAB or TSPLIB file.

    `columns` names all columns, in place of any header. `sheet` is a sheet's name or number from 1, or a
    MATLAB variable. `decimal` is "point" or "comma", and settles numbers like 1,234. Remedies speak of keys
    under the scenario's `section`, or else of command options. `known` says of a name whether it is expected
    in the header, which helps to tell the header from a title.
    """
    source = TableFile(Path(path), skip_rows, sheet, encoding, decimal, section)
    reader = _READERS.get(source.path.suffix.lower(), read_delimited)
    if decimal not in (None, "point", "comma"):
        raise source.error(f"{quoted(str(decimal))} is not a decimal mark", "Use point or comma.")
    if sheet is not None and reader not in (read_workbook, read_matlab):
        raise source.error("a text file has no sheets", f"Remove {source.setting('sheet', sheet)}.")
    try:
        _check_file(source)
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
    if path.suffix.lower() in _OTHER_FORMATS:
        raise source.error(f"{path.suffix} files are not read", "Save the table as .csv or .xlsx.")
    if path.stat().st_size > MAX_FILE_BYTES:
        cause = f"the file is over the limit of {MAX_FILE_BYTES // 10**6} MB"
        raise source.error(cause, "Remove the rows and columns that are not needed.")
