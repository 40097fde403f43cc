"""The rows of a node file that are sinks, or seem to be."""

import json
import re
from collections.abc import Iterator, Sequence

from wrsn.errors import Problem, suggest
from wrsn.readers import Table
from wrsn.readers.cells import UNSAVED, is_gap
from wrsn.readers.nodes.columns import Assignment
from wrsn.readers.nodes.headers import MEASURED
from wrsn.readers.source import column_label, quoted

_SINK = re.compile(
    r"(is[ _]?)?(sink([ _]?node)?|bs|base([ _]?station)?|gateway|depot"
    r"|基站|数据中心|汇聚节点|网关)[ _-]?[0-9]*",
    re.IGNORECASE,
)
_YES = re.compile(r"1|true|yes|y|是", re.IGNORECASE)
_MOST_SINKS = 20


def row_of(table: Table, ids: list[str], name: str) -> int:
    if name in ids:
        return ids.index(name)
    alike = [known for known in ids if known.lstrip("0").casefold() == name.lstrip("0").casefold()]
    remedy = f"Write {_place(alike[0])}." if alike else suggest(name, ids[:10_000])
    if not alike and not remedy.endswith("?"):
        remedy = f"The first ids are {', '.join(map(quoted, ids[:5]))}."
    raise table.source.error(f"no row has the sink's id {quoted(name)}", remedy)


def ask_about_sinks(assignment: Assignment, ids: list[str], named: Sequence[int]) -> Problem | None:
    """A question about a few rows that seem to be sinks, beside the `named` ones."""
    table = assignment.table
    if "sink" in assignment.settled:
        return None
    for rows, cause, has_values in _likely_sinks(assignment, bool(named)):
        if 0 < len(rows := [row for row in rows if row not in named]) <= min(_MOST_SINKS, len(ids) / 2):
            places = [_place(ids[row]) for row in (*named, *rows)]
            sinks = places[0] if len(places) == 1 else f"[{', '.join(places)}]"
            otherwise = f"write {assignment.line({'sink': None})}" if has_values else "fill it in"
            remedy = f"If it is a sink, write `sink: {sinks}` under `network`. If it is a node, {otherwise}."
            return table.source.problem(f"{quoted(ids[rows[0]])} {cause}", remedy, table.rows[rows[0]])
    return None


def _likely_sinks(assignment: Assignment, some_are_named: bool) -> Iterator[tuple[list[int], str, bool]]:
    """The rows that seem to be sinks, why they seem so, and whether they have all that a node needs."""
    table, found = assignment.table, assignment.found
    if measured := [found[quantity].name for quantity in MEASURED if quantity in found]:
        yield _empty_in(table, measured), f"has no value in {column_label(measured[0])}", False
    if some_are_named:
        return
    used = {column.name for quantity, column in found.items() if quantity != "id"}
    others = [name for name in table.names if name not in used]
    for name in others:
        says_sink = _YES.fullmatch if _SINK.fullmatch(name) else _SINK.fullmatch
        rows = [row for row, cell in enumerate(table.text(name)) if says_sink(cell)]
        yield rows, f"may be a sink, by what {column_label(name)} says", True
    bare = _empty_in(table, [name for name in others if "id" not in found or name != found["id"].name])
    if not measured and bare in ([0], [len(table.rows) - 1]) and len(table.rows) > 3:
        yield bare, "may be a sink, since it alone has nothing but a position", True


def _empty_in(table: Table, names: list[str]) -> list[int]:
    records = enumerate(zip(*map(table.text, names), strict=True))
    return [row for row, cells in records if all(map(is_gap, cells)) and UNSAVED not in cells]


def _place(name: str) -> str:
    return f"{{id: {json.dumps(name, ensure_ascii=False)}}}"
