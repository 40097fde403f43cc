"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from typing import IO, Any

from wrsn.common.limits import CHUNK, MAX_FILE_BYTES, MAX_SHEET_COLUMNS
from wrsn.errors import InputError, suggest
from wrsn.readers.cells import UNSAVED, Stored, kind_of
from wrsn.readers.source import Grid, Row, TableFile, quoted
from wrsn.readers.stated_units import is_unit

_RECALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')


def read_workbook(source: TableFile) -> Grid:
    """Reads the named sheet, or else the only visible one that has numbers."""
    try:
        # openpyxl's warnings are about styles and extensions, which do not matter to the values.
        with warnings.catch_warnings(action="ignore"), source.path.open("rb") as file:
            sheets = _read_sheets(source, file)
    except (InputError, ImportError, PermissionError):
        raise
    except Exception as error:  # a damaged file raises errors of zipfile, zlib, XML and openpyxl alike
        remedy = "Save it again as .xlsx without a password, or as CSV."
        raise source.error("the file cannot be read as an Excel workbook", remedy) from error

    full = [
        title
        for title, rows in sheets.items()
        if any(kind_of(cell) == "number" for row in rows for cell in row.cells)
    ]
    if len(full) > 1:
        raise source.several("sheets hold numbers", full)
    title = next(iter(full or sheets), "")
    return Grid(sheets.get(title, []), f"sheet {quoted(title)} of an Excel workbook")


def _read_sheets(source: TableFile, file: IO[bytes]) -> dict[str, list[Row]]:
    from openpyxl import load_workbook
    from openpyxl.reader.excel import ExcelReader

    # Even in read-only mode, load_workbook parses all texts and may parse all sheets. So measure first.
    index = ExcelReader(file, read_only=True, keep_links=False)
    if sum(part.file_size for part in index.archive.infolist()) > MAX_FILE_BYTES:
        cause = f"unpacked, the workbook is over the limit of {MAX_FILE_BYTES // 10**6} MB"
        raise source.error(cause, "Save the sheet as CSV.")
    index.read_manifest()
    index.read_workbook()
    parts = {
        sheet.name: part.target for sheet, part in index.parser.find_sheets() if "chart" not in part.Type
    }
    hidden = {sheet.name for sheet in index.parser.sheets if sheet.state != "visible"}
    has_formulas = {}
    for title in _wanted(source, list(parts), hidden):
        with index.archive.open(parts[title]) as xml:
            has_formulas[title] = check_sheet(source, xml)
    never_calculated = _RECALCULATE.search(index.archive.read(index.parser.workbook_part_name)) is not None

    sheets = {}
    with closing(load_workbook(file, read_only=True, data_only=True)) as values:
        for title in has_formulas:
            formulas = {}
            if has_formulas[title]:
                formulas = _formulas(load_workbook(file, read_only=True)[title])
            sheets[title] = _rows(source, values[title], formulas, never_calculated)
    return sheets


def _wanted(source: TableFile, titles: list[str], hidden: set[str]) -> list[str]:
    if source.sheet is None:
        return [title for title in titles if title not in hidden]
    name = str(source.sheet)
    found = [title for title in titles if title.casefold() == name.casefold()]
    found = found or [title for number, title in enumerate(titles, 1) if str(number) == name]
    if not found:
        raise source.error(f"there is no sheet {quoted(name)}", suggest(name, titles))
    return found


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    # Some programs state a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), 1)


def _formulas(sheet: Any) -> dict[int, list[int]]:
    """For each row that has formulas, their indices in it."""
    return {
        number: indices
        for number, cells in _numbered(sheet)
        if (indices := [index for index, cell in enumerate(cells) if cell.data_type == "f"])
    }


def _rows(source: TableFile, sheet: Any, formulas: dict[int, list[int]], never_calculated: bool) -> list[Row]:
    rows, count = [], 0
    zeros: list[tuple[list[str], int]] = []
    has_results = False
    for number, cells in _numbered(sheet):
        count += len(cells) + 1
        source.check_cells(count)
        texts = [_text(cell) for cell in cells]
        for index in formulas.get(number, ()):
            # A formula that gave empty text has the type of text.
            if cells[index].value is None and cells[index].data_type == "n":
                texts[index] = UNSAVED
            elif cells[index].value == 0:
                zeros.append((texts, index))
            else:
                has_results = True
        if number > source.skip_rows and any(texts):
            rows.append(Row(number, texts))
    if never_calculated and not has_results:
        # XlsxWriter saves 0 for every formula, and asks the spreadsheet to calculate.
        for texts, index in zeros:
            texts[index] = UNSAVED
    return rows


def _text(cell: Any) -> str:
    """The value in full precision, but with the unit or the leading zeros that its owner sees."""
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    style = cell.number_format or ""
    if style.endswith("%"):
        return f"{100 * value:g}%"
    if unit := _unit_shown(style, value < 0):
        # Each comma after the digits divides what is shown by 1000.
        commas = re.search(r"[0#](,*)(?![,0#.])", style)
        return f"{value / 1000 ** len(commas[1] if commas else ''):.15g} {unit}"
    if isinstance(value, int) and re.fullmatch("00+", style):
        return Stored(str(value).zfill(len(style)))
    return Stored.of(value)


@cache
def _unit_shown(style: str, negative: bool) -> str:
    """The words that a number format such as 0.0 "km" puts after a number, or a unit that it puts before."""
    words = []
    for section in re.sub(r"\[.*?\]|[_*].", "", style).split(";")[: 1 + negative]:
        around = re.fullmatch(
            r'((?:"[^"]*"|\\.|[^0#?])*?)(?:General|[0#?][0#?,. ]*(?:E[-+]0+)?)(.*)', section
        )
        before, after = (
            re.sub(r'["\\()]', "", text).strip() for text in (around.groups() if around else ("", ""))
        )
        words.append(after if re.match(r"[^\W\d]|[%°]", after) else before if is_unit(before) else "")
    # With 0 "N";0 "S", the number's own sign says the same as the letter.
    return words[0] if words[0] == words[-1] or not words[-1] else ""


_ROOT = re.compile(rb"<(\w+:)?worksheet")


def check_sheet(source: TableFile, xml: IO[bytes]) -> bool:
    """Refuses a sheet that is past a limit. Returns whether it has formulas."""
    chunk = xml.read(CHUNK)
    root = _ROOT.search(chunk)
    prefix = root[1] if root and root[1] else b""
    cell_tags = [b"<%sc%s" % (prefix, end) for end in (b" ", b">", b"/")]
    formula = re.compile(b"<%sf[ >/]" % prefix)
    # A row that is only formatted has no value, and a sheet may have a million of those.
    filled_row = re.compile(b"</%s(?:v|is)>" % prefix)
    row_end = b"</%srow>" % prefix

    cells, rows, has_formulas, open_row = 0, 0, False, b""
    while chunk:
        text = open_row + chunk
        *closed, open_row = text.split(row_end)
        # A cell takes at least four bytes, so only long rows need be counted.
        long_rows = [row for row in (*closed, open_row) if len(row) > 4 * MAX_SHEET_COLUMNS]
        if any(sum(map(row.count, cell_tags)) > MAX_SHEET_COLUMNS for row in long_rows):
            cause = f"a row is over the limit of {MAX_SHEET_COLUMNS:,} cells"
            raise source.error(cause, "Copy the table to a new workbook, or save it as CSV.")
        # This also counts a few other tags, such as <col>, which is nothing beside the limit.
        cells += chunk.count(b"<%sc" % prefix)
        rows += len(list(filter(filled_row.search, closed)))
        source.check_cells(cells)
        source.check_lines(rows)
        has_formulas = has_formulas or formula.search(text) is not None
        chunk = xml.read(max(CHUNK, len(open_row)))
    return has_formulas
