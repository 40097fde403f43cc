"""From the rows of a file to a `Table`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from wrsn.common.wording import counted, listed
from wrsn.errors import Problem
from wrsn.readers.cells import is_number
from wrsn.readers.layout import Known, counts_columns, find_layout
from wrsn.readers.source import Grid, Row, TableFile, quoted
from wrsn.readers.stated_units import unit_in_legend, units_in_column, with_unit
from wrsn.readers.table import Table
from wrsn.readers.writer import unguarded

_MOST_REMARKS, _MOST_SUMMARIES = 200, 8
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|mean|average|avg|median|std\.? ?(dev)?|合计|总计|平均值?):?",
    re.IGNORECASE,
)


def arrange(source: TableFile, grid: Grid, known: Known | None) -> Table:
    """The table in `grid`. `known` says of a name whether the caller expects it in a header."""
    if not grid.rows:
        raise _no_data(source)
    notes, remarks, numeric = [grid.form], [], set[int]()
    if grid.header is not None:
        header, bare, body = list(grid.header), list(grid.header), grid.rows
    else:
        head, units, body, numeric = find_layout(grid, known)
        if not body:
            raise _no_data(source)
        if head is None:
            _refuse_column_numbers(source, body[0])
        read = {row.number for row in (head, units) if row}
        above = [row for row in grid.rows if row < body[0] and row.number not in read]
        below = [row for row in grid.rows if row > body[-1]]
        comments = [row for row in grid.comments if row.number not in read]
        remarks = sorted([*above, *comments[:_MOST_REMARKS], *below])[:_MOST_REMARKS]
        header, bare = (_with_units(source, grid, head, units, remarks), head.cells) if head else ([], [])
        notes.append(f"the header in row {head.number}" if head else "no header")
        notes += [f"units in row {units.number}"] if units else []
        for what, rows in (("a title", above), ("comments", comments), ("notes", below)):
            notes += [f"{_listed([row.number for row in rows])} passed over as {what}"] if rows else []
    notes += [f"{_listed(range(1, source.skip_rows + 1))} skipped"] if source.skip_rows else []

    width = max(len(header), *(len(row.cells) for row in body))
    source.check_rows(len(body))
    source.check_cells(width * len(body))
    if grid.delimiter is not None:
        source.refuse(_ragged(source, grid.delimiter, header, body, numeric))
    _refuse_summary(source, body)

    padded = (cells + [""] * (width - len(cells)) for cells in (header, *(row.cells for row in body)))
    columns = [tuple(map(unguarded, column)) for column in zip(*padded, strict=True) if any(column)]
    typed = tuple(" ".join(column[0].split()) for column in columns)
    for name, column in zip(typed, columns, strict=True):
        in_column = units_in_column(name, column[1:])
        if len(in_column) > 1:
            cause = f"the column {quoted(name)} gives the rows different units: {listed(in_column[:3])}"
            raise source.error(cause, "Convert the values to one unit.")
        remarks += [Row(body[0].number, [f"in {unit}"]) for unit in in_column]
    return Table(
        source,
        distinct(typed),
        typed if header else None,
        tuple(column[1:] for column in columns),
        tuple(row.number for row in body),
        tuple(notes),
        grid.delimiter,
        grid.located,
        tuple(remarks),
        {" ".join(name.split()): " ".join(full.split()) for name, full in zip(bare, header, strict=False)},
    )


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The names made distinct: an empty or repeated one gets its column's number."""
    taken: dict[str, None] = {}
    for position, typed in enumerate(names, 1):
        name = typed or f"column {position}"
        while name in taken:
            name = f"{name}, column {position}"
        taken[name] = None
    return tuple(taken)


def _refuse_summary(source: TableFile, body: list[Row]) -> None:
    """Refuses a row such as "Total" or "Mean" among the last few."""
    for row in body[-_MOST_SUMMARIES:]:
        label = next(filter(None, row.cells), "")
        # A word that other rows have too is a category, such as a grade of "average".
        if _SUMMARY.fullmatch(label) and sum(label in other.cells for other in body) == 1:
            cause = f"the row {quoted(label)} sums up the others"
            raise source.error(cause, "Delete it, or rename it if it is data.", row.number)


def _refuse_column_numbers(source: TableFile, row: Row) -> None:
    if source.skipped is None and counts_columns(row.cells):
        cause = f"{quoted(','.join(row.cells))} may be data, or the header that pandas gives unnamed columns"
        skip, keep = (source.setting("skip_rows", count) for count in (row.number, 0))
        raise source.error(cause, f"If it is a header, add {skip}. If it is data, add {keep}.", row.number)


def _with_units(
    source: TableFile, grid: Grid, header: Row, units: Row | None, remarks: list[Row]
) -> list[str]:
    """The header's names, each with the unit that a row of units or a legend gives it."""
    if units is None:
        return [with_unit(name, unit_in_legend(name, remarks)) for name in header.cells]
    if len(units.cells) != len(header.cells) and (grid.delimiter in (" ", "  ") or units in grid.comments):
        cause = f"the row has {counted(len(units.cells), 'unit')} for {len(header.cells)} columns"
        raise source.error(cause, "Write - for each column that has no unit.", units.number)
    return [with_unit(name, unit) for name, unit in zip_longest(header.cells, units.cells, fillvalue="")]


def _no_data(source: TableFile) -> Exception:
    after = f" after the {source.skip_rows} skipped" if source.skip_rows else ""
    return source.error(f"there are no rows of data{after}", "Give a table with a row for each point.")


def _ragged(
    source: TableFile, delimiter: str, header: list[str], body: list[Row], numeric: set[int]
) -> Iterator[Problem]:
    """Rows of text with a cell too many or too few, which would shift values into other columns."""
    width = _filled(header) or Counter(_filled(row.cells) for row in body).most_common(1)[0][0]
    # Between spaces an empty cell leaves no trace. Elsewhere, remarks at the end may be left out.
    least = width if delimiter in (" ", "  ") or not header else min(width, max(numeric, default=0) + 1)
    at_top = True
    for number, cells in body:
        extra = [cell for cell in cells[width:] if cell]
        if len(cells) >= least and not (extra and (len(cells) > len(header) or any(map(is_number, extra)))):
            at_top = False
            continue
        count = _filled(cells)
        cause = f"the row has {counted(count, 'cell')}, but "
        cause += f"the header has {width}" if header else f"most rows have {width}"
        if extra and delimiter != ";":
            remedy = "Keep one table in a file, and put a cell that holds a comma or a space in quotes."
        else:
            remedy = "Keep one table in a file, with a cell for each column in every row."
        if at_top and not header:
            remedy = f"If it is not part of the table, add {source.setting('skip_rows', number)}."
        elif number == body[0].number:
            remedy += f" If the row above is a title, add {source.setting('skip_rows', number - 1)}."
        yield Problem(source.place(number), cause, remedy)


def _filled(cells: list[str]) -> int:
    """The number of cells in a row, without the empty ones at its end."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


def _listed(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    more = f" and {len(numbers) - 8} more" if len(numbers) > 8 else ""
    return f"rows {', '.join(map(str, numbers[:8]))}{more}"
