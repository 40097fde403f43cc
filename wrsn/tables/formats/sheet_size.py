"""Measuring a sheet's XML, which is much quicker than parsing it."""

import re
from typing import IO

from wrsn.tables.limits import CHUNK, MAX_SHEET_COLUMNS
from wrsn.tables.source import TableFile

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
