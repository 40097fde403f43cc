"""Excel workbooks."""

import re
import warnings
import zipfile
from contextlib import closing
from typing import Any

from wrsn.errors import InputError, suggest
from wrsn.tables.cells import Stored, is_number
from wrsn.tables.limits import MAX_FILE_BYTES
from wrsn.tables.source import Grid, Row, TableFile, quoted


def read_workbook(source: TableFile) -> Grid:
    """The named sheet, or else the only visible one that has numbers."""
    import openpyxl

    try:
        with zipfile.ZipFile(source.path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                cause = f"unpacked, the workbook is over the limit of {MAX_FILE_BYTES // 10**6} MB"
                raise source.error(cause, "Save the sheet as CSV.")
        # Its warnings are about styles and extensions, which do not matter to the values.
        with (
            warnings.catch_warnings(action="ignore"),
            source.path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            sheets = {sheet.title: _rows(source, sheet) for sheet in _wanted(source, book.worksheets)}
    except (InputError, ImportError):
        raise
    except Exception as error:  # a damaged file raises errors of zipfile, zlib, XML and openpyxl alike
        remedy = "Save it again as .xlsx without a password, or as CSV."
        raise source.error("the file cannot be read as an Excel workbook", remedy) from error

    full = [title for title, rows in sheets.items() if any(any(map(is_number, row.cells)) for row in rows)]
    if len(full) > 1:
        cause = f"several sheets hold numbers: {', '.join(map(quoted, full))}"
        raise source.error(cause, f"Choose one: add {source.setting('sheet', quoted(full[0]))}.")
    title = next(iter(full or sheets), "")
    return Grid(sheets.get(title, []), f"sheet {quoted(title)} of an Excel workbook")


def _wanted(source: TableFile, sheets: list[Any]) -> list[Any]:
    if source.sheet is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    name = str(source.sheet)
    found = [sheet for sheet in sheets if sheet.title.casefold() == name.casefold()]
    found = found or [sheet for number, sheet in enumerate(sheets, 1) if str(number) == name]
    if not found:
        raise source.error(
            f"there is no sheet {quoted(name)}", suggest(name, [sheet.title for sheet in sheets])
        )
    return found


def _rows(source: TableFile, sheet: Any) -> list[Row]:
    # Some programs state a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    rows, count = [], 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        count += len(cells) + 1
        source.check_cells(count)
        texts = [_text(cell) for cell in cells]
        if number > source.skip_rows and any(texts):
            rows.append(Row(number, texts))
    return rows


def _text(cell: Any) -> str:
    """The value in full precision, but with the percent sign or the leading zeros that its owner sees."""
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    style = cell.number_format or ""
    if style.endswith("%"):
        return f"{100 * value:g}%"
    if isinstance(value, int) and re.fullmatch("00+", style):
        return Stored(str(value).zfill(len(style)))
    return Stored.of(value)
