"""From a user's node or target file to a `NodeTable`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from wrsn.arrays import Floats
from wrsn.errors import InputError, Problem
from wrsn.scenario.nodes.advice import DEGREES, POSITION
from wrsn.scenario.nodes.columns import Assignment, wanted_quantities
from wrsn.scenario.nodes.evidence import MEASURED
from wrsn.scenario.nodes.harvest_factors import factor_column, read_factors
from wrsn.scenario.nodes.headers import Sureness, meaning
from wrsn.scenario.nodes.positions import check_position, place_rows, settle_position
from wrsn.scenario.nodes.projection import Projection
from wrsn.scenario.nodes.sinks import likely_sinks, row_of, rows_without_values
from wrsn.scenario.nodes.table import Heights, NodeTable
from wrsn.scenario.nodes.units import PERCENT, SI_UNITS
from wrsn.scenario.nodes.values import Column, angle_parts, id_problems, read_values, with_cell_unit
from wrsn.tables import Table, read_table
from wrsn.tables.source import capped, column_label, quoted
from wrsn.values.limits import LARGEST, MAX_NODES
from wrsn.wording import listed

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
    rates_from_targets: bool = False,
    misfit: Problem | None = None,
    harvest_factor: str | None = None,
) -> NodeTable:
    """Read a node file, or with `targets` a target file, which takes the node file's `projection`.

    `columns` is our name for each column in order, or a mapping from our names to the file's. The rows with
    `sink_ids` become sinks, and only their position is read. Without a column of ids, rows count from 0.
    An energy in percent is a share of the file's capacities, or else of `capacity` in J.
    `misfit` is a conflict with the scenario's battery, for which optional battery columns are left out.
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
    sink_ids = list(map(str, sink_ids))
    counted = any(name.isdecimal() and len(name) < 10 and int(name) < len(table.rows) for name in sink_ids)
    wanted = wanted_quantities(targets)
    factors = None if harvest_factor is None else factor_column(table, harvest_factor)
    assignment = Assignment(table, columns, wanted, voltage, projection is not None, counted, factors)
    assignment.assign()
    check_position(assignment)
    settle_position(assignment, degrees_wanted=projection is not None)
    found = assignment.found

    ids = table.text(found["id"].name) if "id" in found else list(map(str, range(len(table.rows))))
    sink_rows = [row_of(table, ids, name) for name in sink_ids]
    node_rows = sorted(set(range(len(ids))) - set(sink_rows))
    if not node_rows:
        raise table.source.error("every row is a sink, so there are no nodes", "Add a row for each node.")
    nodes = table.take(node_rows) if sink_rows else table

    if rates_from_targets and "rate" in found and found["rate"].optional:
        del found["rate"]
    values = _read_columns(assignment, nodes, ids, None if targets else sink_rows, misfit)
    if "energy" in found and found["energy"].unit.name == PERCENT:
        whole = values.get("capacity", capacity)
        assert whole is not None, "a scenario always has a capacity"
        values["energy"] = values["energy"] / 100 * whole
    positions, projection = place_rows(table, values, projection, targets)

    doubts = [*table.doubts, *assignment.doubts]
    if not targets and not sink_rows:
        doubts += likely_sinks(table, found, ids)
    sinks = (f"Row {table.rows[row]}, {quoted(ids[row])}, is a sink and not a node." for row in sink_rows)
    return NodeTable(
        tuple(ids[row] for row in node_rows),
        positions[node_rows],
        values.get("rate"),
        values.get("energy"),
        values.get("capacity"),
        values.get("drain"),
        tuple((x, y) for x, y in positions[sink_rows].tolist()),
        projection,
        (*_reading(table, found, projection, factors), *sinks),
        str(path),
        nodes.rows,
        {ours: column.name for ours, column in found.items()},
        tuple(capped(doubts, str(path))),
        None if targets else _heights(assignment, positions),
        None if factors is None else read_factors(nodes, factors),
    )


def _is_ours(name: str) -> bool:
    """Whether a name shows that its row is the header. A title may well have a word like load or height."""
    said = meaning(name)
    return said is not None and said.sureness <= Sureness.USUAL and said.quantity != "z"


def _read_columns(
    assignment: Assignment, nodes: Table, ids: list[str], sink_rows: list[int] | None, misfit: Problem | None
) -> dict[str, Floats]:
    """Positions for every row, and the other quantities for the `nodes`. Targets have no `sink_rows`."""
    table, found = assignment.table, assignment.found
    values: dict[str, Floats] = {}
    faults: dict[str, list[Problem]] = {}
    if "id" in found:
        faults["id"] = capped(id_problems(table, found["id"].name, assignment.advice), str(table.source.path))
    for ours in (name for name in list(found) if name in (*POSITION, *MEASURED)):
        rows = table if ours in POSITION else nodes
        try:
            found[ours], cells = with_cell_unit(rows, ours, found[ours], assignment.voltage)
            values[ours], problems = read_values(rows, ours, found[ours], cells)
            table.source.refuse(problems)
        except InputError as error:
            faults[ours] = list(error.problems)
        if misfit and ours in ("energy", "capacity") and found[ours].optional:
            faults.setdefault(ours, [misfit])

    asked = []
    if sink_rows is not None and faults.keys() & set(MEASURED):
        asked = list(rows_without_values(table, found, ids, sink_rows))
    for ours in [name for name in faults if found[name].optional]:
        first = [*asked, *faults.pop(ours)][0]
        cause = f"{first.cause}, so {column_label(found.pop(ours).name)} is not read as the nodes' {ours}"
        remedy = f"{first.remedy} To leave the column out, write {assignment.advice.line({ours: None})}."
        assignment.doubts.append(Problem(first.place, cause, remedy))
        values.pop(ours, None)
    if not faults.keys() & set(MEASURED):
        asked = []
    answered = {problem.place for problem in asked}
    table.source.refuse(
        [*asked, *(problem for problem in chain(*faults.values()) if problem.place not in answered)]
    )
    return values


def _heights(assignment: Assignment, positions: Floats) -> Heights | None:
    if "z" not in assignment.found:
        return None
    table = assignment.table
    column, cells = with_cell_unit(table, "z", assignment.found["z"], None)
    heights, _ = read_values(table, "z", column, cells)
    places = np.column_stack([positions, heights])[np.abs(heights) <= LARGEST]
    if len(places) < 2:
        return None
    return Heights(places, table.source.place(column=column.name), assignment.advice.line({"z": None}))


def _reading(
    table: Table, found: dict[str, Column], projection: Projection | None, factors: str | None
) -> Iterator[str]:
    yield f"Read as {'; '.join(table.notes)}."
    used = set()
    for ours, column in found.items():
        if ours == "z":
            continue
        line = f"{ours}: {quoted(column.name) if table.header else column.name}"
        if column.unit.name or ours in ("lat", "lon"):
            line += f", in {column.unit.name or SI_UNITS[ours]}"
        elif ours != "id":
            line += f", in {SI_UNITS[ours]} (no unit is stated)"
        parts = angle_parts(table, ours, column.name) if ours in DEGREES else []
        if parts:
            line += f", together with {listed(map(quoted, parts))}"
        used |= {column.name, *parts}
        yield line
    if factors is not None:
        used.add(factors)
        yield f"harvest factor: {quoted(factors) if table.header else factors}"
    if "id" not in found:
        yield "id: the rows, counted from 0"
    if ignored := [quoted(name) if table.header else name for name in table.names if name not in used]:
        yield f"ignored: {', '.join(ignored)}"
    if projection is not None:
        center = f"latitude {projection.latitude}, longitude {projection.longitude}"
        yield f"Positions are meters east and north of {center}."
