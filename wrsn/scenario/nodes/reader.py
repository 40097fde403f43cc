"""From a user's node or target file to a `NodeTable`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from wrsn.errors import InputError, Problem, suggest
from wrsn.scenario.nodes.columns import Assignment, Column, wanted_quantities
from wrsn.scenario.nodes.headers import meaning
from wrsn.scenario.nodes.projection import Projection
from wrsn.scenario.nodes.table import NodeTable
from wrsn.scenario.nodes.values import SI_UNITS, id_problems, place_nodes, read_values
from wrsn.tables import Table, read_table
from wrsn.tables.source import capped, quoted
from wrsn.values.limits import MAX_NODES

__all__ = ["NodeTable", "check_batteries", "read_nodes"]

_SINK_NAMES = {"sink", "bs", "base", "base station", "basestation", "gateway", "depot", "基站", "数据中心"}


def read_nodes(
    path: Path | str,
    *,
    columns: Sequence[str] | Mapping[str, str] | None = None,
    skip_rows: int = 0,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sink_ids: Sequence[str] = (),
    voltage: float | None = None,
    projection: Projection | None = None,
    targets: bool = False,
) -> NodeTable:
    """Read a node file, or with `targets` a target file, which takes the node file's `projection`.

    `columns` is our name for each column in order, or a mapping from our names to the file's. The rows with
    `sink_ids` become sinks, and only their position is read. Without a column of ids, rows count from 0.
    """
    theirs = {str(name).casefold() for name in columns.values()} if isinstance(columns, Mapping) else set()
    table = read_table(
        path,
        skip_rows=skip_rows,
        sheet=sheet,
        encoding=encoding,
        decimal=decimal,
        section="targets" if targets else "nodes",
        known=lambda name: name.casefold() in theirs or meaning(name),
    )
    if len(table.rows) > MAX_NODES:
        cause = f"there are {len(table.rows):,} rows, and the limit is {MAX_NODES:,}"
        raise table.source.error(cause, "Use a part of the network.")
    found = Assignment(table, wanted_quantities(targets), voltage, projection is not None).assign(columns)

    ids = table.text(found["id"].name) if "id" in found else list(map(str, range(len(table.rows))))
    sink_rows = [_row_of(table, ids, str(name)) for name in sink_ids]
    node_rows = sorted(set(range(len(ids))) - set(sink_rows))
    if not node_rows:
        raise table.source.error("every row is a sink, so there are no nodes", "Add a row for each node.")
    nodes = table.take(node_rows) if sink_rows else table

    problems = [id_problems(table, found["id"].name)] if "id" in found else []
    values = {}
    for ours, column in found.items():
        if ours != "id":
            values[ours], faults = read_values(
                table if ours in ("x", "y", "lat", "lon") else nodes, ours, column
            )
            problems.append(faults)
    table.source.refuse(chain(*problems))
    positions, projection = place_nodes(table, found, values, projection, targets)

    node_ids = tuple(ids[row] for row in node_rows)
    return NodeTable(
        node_ids,
        positions[node_rows],
        values.get("rate"),
        values.get("energy"),
        values.get("capacity"),
        values.get("drain"),
        tuple((x, y) for x, y in positions[sink_rows].tolist()),
        projection,
        (*_reading(table, found, projection), *_about_sinks(table, ids, sink_rows, targets)),
        str(path),
        nodes.rows,
        {ours: column.name for ours, column in found.items()},
    )


def check_batteries(table: NodeTable, capacity: float, floor: float) -> list[Problem]:
    """What is wrong with the file's batteries, given the scenario's `capacity` and `floor` in J."""
    capacities = np.full(len(table.ids), capacity) if table.capacity is None else table.capacity

    def problems() -> Iterator[Problem]:
        for ours, joules in (("capacity", table.capacity), ("energy", table.energy)):
            for row in [] if joules is None else np.flatnonzero(joules <= floor).tolist():
                assert joules is not None
                cause = f"{joules[row]:.12g} J is not above the floor of {floor:.12g} J, at which a node dies"
                remedy = f"Lower network.battery.floor, or state the column's unit, as in {ours}_kj."
                yield Problem(table.place(row, ours), cause, remedy)
        if table.energy is not None:
            where = "network.battery.capacity" if table.capacity is None else "the capacity"
            for row in np.flatnonzero(table.energy > capacities).tolist():
                cause = f"{table.energy[row]:.12g} J is above the capacity of {capacities[row]:.12g} J"
                yield Problem(table.place(row, "energy"), cause, f"Lower it, or raise {where}.")

    return capped(problems(), table.source)


def _row_of(table: Table, ids: list[str], name: str) -> int:
    if name in ids:
        return ids.index(name)
    alike = [known for known in ids if known.lstrip("0").casefold() == name.lstrip("0").casefold()]
    remedy = f'Write {{id: "{alike[0]}"}}.' if alike else suggest(name, ids[:10_000])
    if not alike and not remedy.endswith("?"):
        remedy = f"The first ids are {', '.join(map(quoted, ids[:5]))}."
    raise InputError(Problem(table.source.place(), f"no row has the sink's id {quoted(name)}", remedy))


def _reading(table: Table, found: dict[str, Column], projection: Projection | None) -> Iterator[str]:
    yield f"Read as {'; '.join(table.notes)}."
    for ours, column in found.items():
        name = quoted(column.name) if table.header else column.name
        unit = column.unit or SI_UNITS.get(ours)
        assumed = " (no unit is stated)" if not column.unit and ours not in ("id", "lat", "lon") else ""
        yield f"{ours}: {name}" + (f", in {unit}{assumed}" if unit else "")
    if "id" not in found:
        yield "id: the rows, counted from 0"
    used = {column.name for column in found.values()}
    if ignored := [quoted(name) if table.header else name for name in table.names if name not in used]:
        yield f"ignored: {', '.join(ignored)}"
    if projection is not None:
        center = f"latitude {projection.latitude}, longitude {projection.longitude}"
        yield f"Positions are meters east and north of {center}."


def _about_sinks(table: Table, ids: list[str], sink_rows: list[int], targets: bool) -> Iterator[str]:
    for row in sink_rows:
        yield f"Row {table.rows[row]}, {quoted(ids[row])}, is a sink and not a node."
    for row, name in enumerate(() if targets else ids):
        if name.casefold() in _SINK_NAMES and row not in sink_rows:
            hint = f'If it is the sink, add `sink: {{id: "{name}"}}` under `network`.'
            yield f"Row {table.rows[row]}, {quoted(name)}, is read as a node. {hint}"
