"""From a user's node or target file to a `NodeTable`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.limits import LARGEST, MAX_NODES
from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem, suggest
from wrsn.readers import Table, read_table
from wrsn.readers.cells import split_unit
from wrsn.readers.nodes.columns import Assignment
from wrsn.readers.nodes.headers import DEGREES, MEASURED, POSITION, Certainty, meaning
from wrsn.readers.nodes.positions import place_rows, settle_position
from wrsn.readers.nodes.sinks import ask_about_sinks, row_of
from wrsn.readers.nodes.table import NodeTable, Projection
from wrsn.readers.nodes.units import PERCENT, SI_UNITS
from wrsn.readers.nodes.values import Column, angle_parts, id_problems, read_values, scaled, with_cell_unit
from wrsn.readers.source import capped, quoted

__all__ = ["NodeTable", "read_nodes"]


def read_nodes(
    path: Path | str,
    *,
    columns: Sequence[str] | Mapping[str, str] | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sink_ids: Sequence[str] = (),
    voltage: float | None = None,
    capacity: float | None = None,
    projection: Projection | None = None,
    targets: bool = False,
    harvest_factor: str | None = None,
) -> NodeTable:
    """Read a node file, or with `targets` a target file, which takes the node file's `projection`.

    `columns` is our name for each column in order, or a mapping from our names to the file's. The rows with
    `sink_ids` become sinks, and only their position is read. Without a column of ids, rows count from 0.
    An energy in percent is a share of the file's capacities, or else of `capacity` in J.
    `harvest_factor` names the column that has each node's factor on the harvest.
    """
    theirs = {str(name).casefold() for name in columns.values()} if isinstance(columns, Mapping) else set()
    table = read_table(
        path,
        skip_rows=skip_rows,
        sheet=sheet,
        encoding=encoding,
        decimal=decimal,
        section="targets" if targets else "nodes",
        known=lambda name: name.casefold() in theirs or _is_ours(name),
        most_rows=MAX_NODES,
    )
    factors = None if harvest_factor is None else factor_column(table, harvest_factor)
    assignment = Assignment(table, columns, voltage, targets, projection is not None, factors)
    settle_position(assignment, degrees_wanted=projection is not None)
    assignment.ask_about_remarks()
    found = assignment.found

    ids = table.text(found["id"].name) if "id" in found else list(map(str, range(len(table.rows))))
    sink_rows = [row_of(table, ids, str(name)) for name in sink_ids]
    node_rows = sorted(set(range(len(ids))) - set(sink_rows))
    if not node_rows:
        raise table.source.error("every row is a sink, so there are no nodes", "Add a row for each node.")
    nodes = table.take(node_rows) if sink_rows else table

    question = None if targets else ask_about_sinks(assignment, ids, sink_rows)
    table.source.refuse([*assignment.questions, *filter(None, [question])])
    values = _read_columns(assignment, nodes)
    if "energy" in found and found["energy"].unit.name == PERCENT:
        whole = values.get("capacity", capacity)
        assert whole is not None, "a scenario always has a capacity"
        values["energy"] = values["energy"] / 100 * whole
    positions, projection = place_rows(table, values, projection, targets)

    used = {factors, *(column.name for ours, column in found.items() if ours != "z")}
    used |= {part for axis in DEGREES if axis in found for part in angle_parts(table, axis, found[axis].name)}
    unread = tuple(name for name in table.names if name not in used)
    sinks = (f"Row {table.rows[row]}, {quoted(ids[row])}, is a sink and not a node." for row in sink_rows)
    harvest = None if factors is None else read_factors(nodes, factors)
    numbers = {
        found[ours].name: column[node_rows] if ours in POSITION else column for ours, column in values.items()
    }
    numbers |= {} if factors is None or harvest is None else {factors: harvest}
    further, faults = _further_columns(nodes, () if targets else unread)
    return NodeTable(
        tuple(ids[row] for row in node_rows),
        positions[node_rows],
        values.get("rate"),
        values.get("energy"),
        values.get("capacity"),
        values.get("drain"),
        tuple((x, y) for x, y in positions[sink_rows].tolist()),
        projection,
        (*_reading(table, found, projection, factors, unread), *sinks),
        str(path),
        nodes.rows,
        {ours: column.name for ours, column in found.items()},
        {ours: assignment.line({ours: None}) for ours in found},
        unread,
        _heights(table, found["z"], positions) if "z" in found and not targets else None,
        harvest,
        numbers | further,
        faults,
    )


def _further_columns(nodes: Table, names: Sequence[str]) -> tuple[dict[str, Floats], dict[str, str]]:
    """The columns among these that are all numbers and so can be features, and the faults of the others."""
    columns, faults = {}, {}
    for name in names:
        values, problems = nodes.parse(name)
        if fault := next(problems, None):
            faults[name] = str(fault)
        else:
            columns[name] = values
    return columns, faults


def _is_ours(name: str) -> bool:
    """Whether a name shows that its row is the header. A title may well have a word like load or height."""
    said = meaning(name)
    return said is not None and said.certainty <= Certainty.USUAL and said.quantity != "z"


def _read_columns(assignment: Assignment, nodes: Table) -> dict[str, Floats]:
    """Positions for every row, and the other quantities for the `nodes`."""
    table, found = assignment.table, assignment.found
    values, faults = {}, list[Problem]()
    if "id" in found:
        problems = id_problems(table, found["id"].name, assignment.line({"id": None}))
        faults += capped(problems, str(table.source.path))
    for ours in (name for name in found if name in (*POSITION, *MEASURED)):
        rows = table if ours in POSITION else nodes
        try:
            found[ours], cells = with_cell_unit(rows, ours, found[ours], assignment.voltage)
            values[ours], problems = read_values(rows, ours, found[ours], cells)
            table.source.refuse(problems)
        except InputError as error:
            faults += [assignment.or_leave_out(error.problems[0], ours), *error.problems[1:]]
    table.source.refuse(faults)
    return values


def _heights(table: Table, column: Column, positions: Floats) -> Floats | None:
    heights, _ = read_values(table, "z", *with_cell_unit(table, "z", column, None))
    places = np.column_stack([positions, heights])[np.abs(heights) <= LARGEST]
    return places if len(places) > 1 else None


def _reading(
    table: Table,
    found: dict[str, Column],
    projection: Projection | None,
    factors: str | None,
    unread: Sequence[str],
) -> Iterator[str]:
    shown = quoted if table.header else str
    yield f"Read as {'; '.join(table.notes)}."
    for ours, column in found.items():
        line = f"{ours}: {shown(column.name)}"
        if ours != "id":
            line += f", in {column.unit.name or SI_UNITS[ours]}"
            line += "" if column.unit.name or ours in DEGREES else " (no unit is stated)"
        if ours in DEGREES and (parts := angle_parts(table, ours, column.name)):
            line += f", together with {listed(map(quoted, parts))}"
        if ours != "z":
            yield line
    if factors is not None:
        yield f"harvest factor: {shown(factors)}"
    if "id" not in found:
        yield "id: the rows, counted from 0"
    if unread:
        yield f"ignored: {', '.join(map(shown, unread))} (unless a strategy's features or a plug-in use them)"
    if projection is not None:
        center = f"latitude {projection.latitude}, longitude {projection.longitude}"
        yield f"Positions are meters east and north of {center}."


def factor_column(table: Table, theirs: str) -> str:
    if name := table.find(theirs):
        return name
    cause = f"there is no column {quoted(theirs)} for network.harvest.factor"
    raise table.source.error(cause, suggest(theirs, table.names))


def read_factors(table: Table, name: str) -> Floats:
    """Reads a column of factors: plain numbers, or percent where the header or every cell has the sign."""
    cells = table.text(name)
    numbers, units = zip(*map(split_unit, cells), strict=True)
    signed = set(units) == {"%"}
    factors, problems = table.parse(name, list(numbers) if signed else cells)
    table.source.refuse(problems)
    remedy = "Give a factor of 0 or more, such as 0.5 for half the harvest."
    table.source.refuse(
        table.source.problem(f"{quoted(cells[index])} is out of range", remedy, table.rows[index], name)
        for index in np.flatnonzero((factors < 0) | (factors > LARGEST))
    )
    return scaled(factors, 0.01 if signed or "%" in name else 1)
