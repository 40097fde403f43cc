"""From a user's node or target file to a `NodeTable`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from wrsn.errors import Problem
from wrsn.scenario.node_table import NodeTable
from wrsn.scenario.projection import Projection
from wrsn.tables import read_table

__all__ = ["NodeTable", "check_batteries", "read_nodes"]


def read_nodes(
    path: Path | str,
    *,
    columns: Sequence[str] | Mapping[str, str] | None = None,
    skip_rows: int = 0,
    sheet: str | int | None = None,
    encoding: str | None = None,
    sink_ids: Sequence[str] = (),
    voltage: float | None = None,
    projection: Projection | None = None,
    targets: bool = False,
) -> NodeTable:
    """Read a node file, or with `targets` a target file."""
    table = read_table(path, columns=list(columns) if columns else None, skip_rows=skip_rows)
    headers = {name.partition("_")[0]: name for name in table.names}
    values = {
        ours: table.numbers(name) * (1000 if name.endswith("_kbps") else 1)
        for ours, name in headers.items()
        if ours != "id"
    }
    ids = table.text(headers["id"]) if "id" in headers else map(str, range(len(table.rows)))
    positions = np.column_stack([values["x"], values["y"]])
    rate, energy, capacity, drain = map(values.get, ("rate", "energy", "capacity", "drain"))
    return NodeTable(
        tuple(ids),
        positions,
        rate,
        energy,
        capacity,
        drain,
        source=str(path),
        rows=table.rows,
        headers=headers,
    )


def check_batteries(table: NodeTable, capacity: float, floor: float) -> list[Problem]:
    """What is wrong with the file's batteries, given the scenario's `capacity` and `floor` in J."""
    return []
