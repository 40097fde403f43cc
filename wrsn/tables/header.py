"""Telling the title, the header and the data of a file apart."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from wrsn.errors import Problem
from wrsn.tables.cells import is_measurement, is_number, is_value
from wrsn.tables.source import Grid, Row, TableFile, quoted
from wrsn.tables.table import Table
from wrsn.tables.writer import unguarded
from wrsn.wording import counted

Known = Callable[[str], object]

_SAMPLE = 500
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|mean|average|avg|合计|总计|平均值?):?", re.IGNORECASE)


def arrange(source: TableFile, grid: Grid, known: Known | None) -> Table:
    """The table in `grid`. `known` says of a name whether the caller expects it in a header."""
    if not grid.rows:
        raise _no_data(source)
    numeric = _numeric_columns(grid.rows)
    notes, doubts = [grid.form], list(grid.doubts)
    if grid.header is not None:
        header, body = list(grid.header), grid.rows
    else:
        head, start = _find_header(grid, numeric, known)
        header, body = head.cells if head else [], grid.rows[start:]
        if not head and len(body) > 1 and _numbers_the_columns(body[0]):
            body, doubt = _without_column_numbers(source, body)
            doubts.append(doubt)
        titles = [row.number for row in grid.rows[:start] if row is not head]
        comments = [row.number for row in grid.comments if not head or row.number != head.number]
        notes.append(f"the header in row {head.number}" if head else "no header")
        notes += [f"{_listed(titles)} passed over as a title"] if titles else []
        notes += [f"{_listed(comments)} passed over as comments"] if comments else []
    notes += [f"{_listed(range(1, source.skip_rows + 1))} skipped"] if source.skip_rows else []
    if not body:
        raise _no_data(source)

    width = max(len(header), *(len(row.cells) for row in body))
    source.check_rows(len(body))
    source.check_cells(width * len(body))
    if grid.delimiter is not None:
        source.refuse(_ragged(source, grid.delimiter, header, body, numeric))
    label = next(filter(None, body[-1].cells), "")
    # A word that other rows have too is a category, such as a grade of "average".
    if _SUMMARY.fullmatch(label) and not any(label in row.cells for row in body[:-1]):
        cause = f"the row {quoted(label)} sums up the others"
        raise source.error(cause, "Delete it, or rename it if it is data.", body[-1].number)

    padded = (cells + [""] * (width - len(cells)) for cells in (header, *(row.cells for row in body)))
    columns = [tuple(map(unguarded, column)) for column in zip(*padded, strict=True) if any(column)]
    typed = tuple(" ".join(column[0].split()) for column in columns)
    return Table(
        source,
        distinct(typed),
        typed if header else None,
        tuple(column[1:] for column in columns),
        tuple(row.number for row in body),
        tuple(notes),
        grid.delimiter,
        grid.located,
        tuple(doubts),
    )


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """`names`, with its position added to one that is empty or repeated."""
    taken: dict[str, None] = {}
    for position, typed in enumerate(names, 1):
        name = typed or f"column {position}"
        while name in taken:
            name = f"{name}, column {position}"
        taken[name] = None
    return tuple(taken)


def _numbers_the_columns(row: Row) -> bool:
    """pandas heads columns that have no names 0, 1 and so on, and its index with nothing."""
    cells = row.cells if row.cells[0] else row.cells[1:]
    return len(cells) > 1 and cells == list(map(str, range(len(cells))))


def _without_column_numbers(source: TableFile, rows: list[Row]) -> tuple[list[Row], Problem]:
    """The first row is taken for a header only if it is written unlike every other."""
    first, *rest = rows
    shown, skip = quoted(",".join(first.cells)), source.setting("skip_rows", first.number)
    remedy = f"If it is the header that pandas writes, add {skip}. If it is data, write its 0 as 0.0."
    if not first.cells[0] or all("." in "".join(row.cells) for row in rest):
        return rest, source.problem(f"{shown} is passed over as a header", remedy, first.number)
    return rows, source.problem(f"{shown} is read as data", remedy, first.number)


def _no_data(source: TableFile) -> Exception:
    after = f" after the {source.skip_rows} skipped" if source.skip_rows else ""
    return source.error(f"there are no rows of data{after}", "Give a table with a row for each point.")


def _numeric_columns(rows: list[Row]) -> set[int]:
    """The columns that hold a number in most of the rows that have any."""
    found = [
        [index for index, cell in enumerate(row.cells) if is_measurement(cell)] for row in rows[:_SAMPLE]
    ]
    counts = Counter(index for indices in found for index in indices)
    return {index for index, count in counts.items() if 2 * count >= sum(map(bool, found))}


def _find_header(grid: Grid, numeric: set[int], known: Known | None) -> tuple[Row | None, int]:
    """The header, if there is one, and the index of the first row of data."""
    rows = grid.rows

    def values(row: Row) -> int:
        return sum(is_value(cell) for index, cell in enumerate(row.cells) if index in numeric)

    def familiar(row: Row) -> int:
        return sum(bool(known(cell)) for cell in row.cells if cell) if known else 0

    def spans(row: Row) -> bool:
        # An index column, as pandas and R write it, has no name.
        named = {index for index, cell in enumerate(row.cells) if cell}
        needed = numeric - {min(numeric)} if len(numeric) > 1 else numeric
        # A few names right above the data are a header that is too short, and not a title.
        return needed <= named or (len(named) > 1 and row is rows[first - 1])

    if not numeric:
        return rows[0], 1
    first = next((index for index, row in enumerate(rows) if values(row) == len(numeric)), len(rows) - 1)
    width = len(rows[first].cells)
    fitting = [
        (familiar(row), len(row.cells) == width, index)
        for index, row in enumerate(rows[:first])
        if not values(row) and (familiar(row) >= 2 or (spans(row) and _fits(row, width, grid)))
    ]
    if fitting:
        index = max(fitting)[-1]
        return rows[index], index + 1

    # Only words can be a title. A row that starts with a number is data, or else an error.
    def is_title(row: Row) -> bool:
        return not values(row) or (len(row.cells) != width and 0 in numeric and not is_value(row.cells[0]))

    start = next((index for index, row in enumerate(rows[:first]) if not is_title(row)), first)
    for row in reversed([row for row in grid.comments if row.number < rows[start].number]):
        names = row.cells[1:] if row.cells[:1] == [""] else row.cells
        if len(names) == width - 1 and (familiar(row) >= 2 or names != row.cells):
            # The comment mark is itself the name of the first column.
            names = ["#", *names]
        if len(names) == width and not any(map(is_value, names)) and (known is None or familiar(row) >= 2):
            return Row(row.number, names), start
    return None, start


def _fits(row: Row, width: int, grid: Grid) -> bool:
    """Spaces split any sentence into cells, so there a header has to have just the data's width."""
    return len(row.cells) == width or grid.delimiter not in (" ", "  ")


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
    """The width without the empty cells at the end."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


def _listed(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    more = f" and {len(numbers) - 8} more" if len(numbers) > 8 else ""
    return f"rows {', '.join(map(str, numbers[:8]))}{more}"
