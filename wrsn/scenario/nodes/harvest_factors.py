"""The column of a node file that says how much of the harvest each node gets."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.errors import suggest
from wrsn.scenario.nodes.values import scaled
from wrsn.tables import Table
from wrsn.tables.cells import split_unit
from wrsn.tables.source import quoted
from wrsn.values.limits import LARGEST


def factor_column(table: Table, theirs: str) -> str:
    if name := table.find(theirs):
        return name
    cause = f"there is no column {quoted(theirs)} for network.harvest.factor"
    raise table.source.error(cause, suggest(theirs, table.names))


def read_factors(table: Table, name: str) -> Floats:
    """Plain numbers, or percent where the header or every cell has the sign."""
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
