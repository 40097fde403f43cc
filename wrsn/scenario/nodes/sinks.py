"""The rows of a node file that are sinks, or seem to be."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from wrsn.errors import Problem, suggest
from wrsn.scenario.nodes.evidence import MEASURED
from wrsn.scenario.nodes.values import Column
from wrsn.tables import Table
from wrsn.tables.cells import UNSAVED, is_gap
from wrsn.tables.source import column_label, quoted

_SINK = re.compile(
    r"(is[ _]?)?(sink([ _]?node)?|bs|base([ _]?station)?|gateway|depot"
    r"|基站|数据中心|汇聚节点|网关)[ _-]?[0-9]*",
    re.IGNORECASE,
)
_YES = ("1", "true", "yes", "y", "是")
_MOST_SINKS = 20


def row_of(table: Table, ids: list[str], name: str) -> int:
    if name in ids:
        return ids.index(name)
    alike = [known for known in ids if known.lstrip("0").casefold() == name.lstrip("0").casefold()]
    remedy = f"Write {_place(alike[0])}." if alike else suggest(name, ids[:10_000])
    if not alike and not remedy.endswith("?"):
        remedy = f"The first ids are {', '.join(map(quoted, ids[:5]))}."
    raise table.source.error(f"no row has the sink's id {quoted(name)}", remedy)


def rows_without_values(
    table: Table, found: Mapping[str, Column], ids: list[str], sink_rows: Sequence[int]
) -> Iterator[Problem]:
    """Asks whether the few rows that have a position and no battery or traffic are sinks."""
    measured = [found[quantity].name for quantity in MEASURED if quantity in found]
    rows = [row for row in _empty_in(table, measured) if row not in sink_rows]
    if _are_few(rows, len(ids)):
        cause = f"{quoted(ids[rows[0]])} has no value"
        remedy = f"If it is a sink, write {_line(ids, [*sink_rows, *rows])}. If it is a node, fill it in."
        yield table.source.problem(cause, remedy, table.rows[rows[0]], measured[0])


def likely_sinks(table: Table, found: Mapping[str, Column], ids: list[str]) -> Iterator[Problem]:
    """Rows that a cell calls a sink, or else a first or last row that has only a position."""
    used = {column.name for quantity, column in found.items() if quantity != "id"}
    for name in (name for name in table.names if name not in used):
        cells = table.text(name)
        if _SINK.fullmatch(name):
            rows = [row for row, cell in enumerate(cells) if cell.lower() in _YES]
        else:
            rows = [row for row, cell in enumerate(cells) if _SINK.fullmatch(cell)]
        if _are_few(rows, len(ids)):
            cause = f"this row is read as a node, though {column_label(name)} says {quoted(cells[rows[0]])}"
            yield table.source.problem(
                cause, f"If it is a sink, write {_line(ids, rows)}.", table.rows[rows[0]]
            )
            return
    if found.keys() & set(MEASURED):
        return
    read = {column.name for column in found.values()}
    rows = _empty_in(table, [name for name in table.names if name not in read])
    if rows in ([0], [len(ids) - 1]) and len(ids) > 3:
        cause = "this row is read as a node, though it alone has nothing but a position"
        yield table.source.problem(
            cause, f"If it is the sink, write {_line(ids, rows)}.", table.rows[rows[0]]
        )


def _empty_in(table: Table, names: list[str]) -> list[int]:
    records = enumerate(zip(*map(table.text, names), strict=True))
    return [row for row, cells in records if all(map(is_gap, cells)) and UNSAVED not in cells]


def _are_few(rows: list[int], count: int) -> bool:
    return 0 < len(rows) <= min(_MOST_SINKS, count / 2)


def _line(ids: list[str], rows: Sequence[int]) -> str:
    places = ", ".join(_place(ids[row]) for row in rows)
    return f"`sink: {places if len(rows) == 1 else f'[{places}]'}` under `network`"


def _place(name: str) -> str:
    return f"{{id: {json.dumps(name, ensure_ascii=False)}}}"
