"""The cells of a node file, checked and in SI units."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import chain

import numpy as np

from wrsn.errors import Problem
from wrsn.scenario.nodes.columns import Column
from wrsn.scenario.nodes.projection import MAX_RADIUS, Floats, Projection
from wrsn.tables import Table
from wrsn.tables.source import quoted
from wrsn.values.limits import LARGEST, SMALLEST

SI_UNITS = {
    "x": "m",
    "y": "m",
    "lat": "degrees",
    "lon": "degrees",
    "rate": "bit/s",
    "energy": "J",
    "capacity": "J",
    "drain": "W",
}
_RANGES = {"x": (-LARGEST, LARGEST), "y": (-LARGEST, LARGEST), "lat": (-90, 90), "lon": (-180, 360)}


def id_problems(table: Table, name: str) -> Iterator[Problem]:
    first: dict[str, int] = {}
    numbered = table.source.setting("columns", "{id: _}") if table.header else "_ in place of id in `columns`"
    for row, cell in zip(table.rows, table.text(name), strict=True):
        if not cell:
            yield Problem(table.source.place(row, name), "the cell is empty", "Give the row an id.")
        elif first.setdefault(cell, row) != row:
            cause = f"the id {quoted(cell)} is also in row {first[cell]}"
            remedy = f"Give each row its own id, or number the rows with {numbered}."
            yield Problem(table.source.place(row, name), cause, remedy)


def read_values(table: Table, quantity: str, column: Column) -> tuple[Floats, Iterator[Problem]]:
    """The column in SI units or degrees, and its faults."""
    values, problems = table.parse(column.name)
    if column.factor != 1:
        # In decimals, so that 1.1 kJ is the very 1100 J of a capacity given elsewhere.
        factor = Decimal(f"{column.factor:.15g}")
        values = np.array([float(Decimal(repr(value)) * factor) for value in values.tolist()])
    low, high = _RANGES.get(quantity, (SMALLEST, LARGEST))
    outside = np.flatnonzero(((values < low) | (values > high)) & (values != 0)).tolist()
    if quantity in ("lat", "lon"):
        remedy = f"Give decimal degrees from {low} to {high}, and check that lat and lon are not swapped."
    elif low > 0:
        remedy = f"Give 0, or a value from {low:g} to {high:g} {SI_UNITS[quantity]}."
    else:
        remedy = f"Give a value from {low:g} to {high:g} {SI_UNITS[quantity]}."
    cells = table.text(column.name)
    faults = (
        Problem(
            table.source.place(table.rows[index], column.name),
            f"{quoted(cells[index])} is {'negative' if values[index] < 0 < low else 'out of range'}",
            remedy,
        )
        for index in outside
    )
    return values + 0.0, chain(problems, faults)


def place_nodes(
    table: Table,
    found: Mapping[str, Column],
    values: Mapping[str, Floats],
    projection: Projection | None,
    targets: bool,
) -> tuple[Floats, Projection | None]:
    """Every row's position, (n, 2) in m, and the projection if they were in degrees."""
    source = table.source
    if "x" in values:
        positions = np.column_stack([values["x"], values["y"]])
        if not (found["x"].unit or found["y"].unit) and (projection or _look_like_degrees(positions)):
            x, y = (table.names.index(found[axis].name) + 1 for axis in "xy")
            cause = "the nodes are in degrees" if projection else "x and y look like degrees"
            degrees, meters = f"{{lon: {x}, lat: {y}}}", f"{{x_m: {x}, y_m: {y}}}"
            remedy = (
                f"If x is the longitude and y the latitude, add {source.setting('columns', degrees)}."
                f" If they are meters, add `columns: {meters}`."
            )
            raise source.error(f"{cause}, and no unit is stated", remedy)
        return positions, None

    if targets and projection is None:
        raise source.error("the targets are in degrees, but the nodes are not", "Give both in the same way.")
    projection = projection or Projection.around(values["lat"], values["lon"])
    positions = projection.positions(values["lat"], values["lon"])
    radii = np.hypot(*positions.T)
    if not radii.max() <= MAX_RADIUS:
        cause = (
            f"this place is {radii.max() / 1000:,.0f} km from the center of the nodes, and the limit for a"
            f" flat map is {MAX_RADIUS / 1000:,.0f} km"
        )
        remedy = "Check its latitude and longitude, their signs and their order, or delete the row."
        raise source.error(cause, remedy, table.rows[int(radii.argmax())])
    return positions, projection


def _look_like_degrees(positions: Floats) -> bool:
    """As meters, these would be places given to under a millimeter, all in one meter away from (0, 0)."""
    nearest, farthest = np.sort(np.abs(positions).max(axis=0))
    fine = np.abs(positions - positions.round(3)) > 1e-9
    huddled = 0 < np.ptp(positions, axis=0).max() < 1
    return bool(huddled and 1 < farthest <= 180 and nearest <= 90 and fine.mean() > 0.5)
