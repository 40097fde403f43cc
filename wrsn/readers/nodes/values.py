"""The cells of a node file, checked and in SI units or degrees."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.limits import LARGEST, SMALLEST
from wrsn.errors import InputError, Problem
from wrsn.readers import Table
from wrsn.readers.cells import is_gap, is_number, split_unit
from wrsn.readers.degrees import HEMISPHERES, to_angle
from wrsn.readers.nodes.units import SI_UNITS, Unit, fits, unit_of
from wrsn.readers.source import quoted

_ANY_LENGTH = (-LARGEST, LARGEST)
_RANGES = {"x": _ANY_LENGTH, "y": _ANY_LENGTH, "z": _ANY_LENGTH, "lat": (-90, 90), "lon": (-180, 360)}
_MINUTES = re.compile(r"(\b|_)(min|minutes?)\W*$|^(lat|lon)[a-z]*[ _]m$|分|′", re.IGNORECASE)
_SECONDS = re.compile(r"(\b|_)(sec|seconds?)\W*$|^(lat|lon)[a-z]*[ _]s$|秒|″", re.IGNORECASE)
_HEMISPHERE = re.compile(r"hem|^(n[\W_]?s|e[\W_]?w)(\b|_)|(^|_|gps)(lat|lon)|半球", re.IGNORECASE)
_UNDER_A_DEGREE = re.compile(r"0+(?![0-9])")
_WHOLE = re.compile(r"[-+−]?[0-9]+")

Reading = tuple[Floats, Iterator[Problem]]
"""A column with NaN for each cell at fault, and the faults."""


class Column(NamedTuple):
    name: str
    unit: Unit = Unit()


def id_problems(table: Table, name: str, leave_out: str) -> Iterator[Problem]:
    first: dict[str, int] = {}
    numbered = f"or number the rows with {leave_out}."
    for row, cell in zip(table.rows, table.text(name), strict=True):
        if not cell:
            yield table.source.problem("the cell is empty", f"Give the row an id, {numbered}", row, name)
        elif first.setdefault(cell, row) != row:
            cause = f"the id {quoted(cell)} is also in row {first[cell]}"
            yield table.source.problem(cause, f"Give each row its own id, {numbered}", row, name)


def with_cell_unit(
    table: Table, quantity: str, column: Column, voltage: float | None
) -> tuple[Column, list[str]]:
    """The column and its cells. A unit that they all end in, as in 900 mW, is moved to the column."""
    cells = table.text(column.name)
    typed = split_unit(next((cell for cell in cells if not is_gap(cell)), ""))[1]
    if not typed or quantity in ("lat", "lon") or not fits(quantity, typed):
        return column, cells
    try:
        unit = unit_of(quantity, typed, voltage)
    except ValueError as error:
        cause, _, remedy = str(error).partition(". ")
        raise InputError(table.source.problem(cause, remedy, column=column.name)) from None
    split = list(map(split_unit, cells))
    if column.unit not in (Unit(), unit) or any(own != typed and not is_gap(rest) for rest, own in split):
        return column, cells
    return column._replace(unit=unit), [number for number, _ in split]


def read_values(table: Table, quantity: str, column: Column, cells: list[str] | None = None) -> Reading:
    """Reads a column in SI units or degrees. `cells`, if given, stand in for its own."""
    if quantity in ("lat", "lon"):
        values, problems = _degrees(table, quantity, column)
    else:
        values, problems = table.parse(column.name, cells)
        values = scaled(values, column.unit.factor)
    low, high = _RANGES.get(quantity, (SMALLEST, LARGEST))
    outside = np.flatnonzero(((values < low) | (values > high)) & (values != 0)).tolist()
    if quantity in ("lat", "lon"):
        remedy = f"Give degrees from {low} to {high}, and check that lat and lon are not swapped."
    elif low > 0:
        remedy = f"Give 0, or a value from {low:g} to {high:g} {SI_UNITS[quantity]}."
    else:
        remedy = f"Give a value from {low:g} to {high:g} {SI_UNITS[quantity]}."
    typed = table.text(column.name)
    faults = (
        Problem(
            table.source.place(table.rows[index], column.name),
            f"{quoted(typed[index])} is {'negative' if values[index] < 0 < low else 'out of range'}",
            remedy,
        )
        for index in outside
    )
    return values + 0.0, chain(problems, faults)


def read_if_sound(table: Table, quantity: str, column: Column) -> Floats | None:
    values, problems = read_values(table, quantity, *with_cell_unit(table, quantity, column, None))
    return None if next(problems, None) else values


def scaled(values: Floats, factor: float) -> Floats:
    """The values times a factor.

    It works in decimals, so that 1.1 kJ is exactly the 1100 J of a capacity given elsewhere.
    """
    if factor == 1:
        return values
    exact = Decimal(f"{factor:.15g}")
    return np.array([float(Decimal(repr(value)) * exact) for value in values.tolist()])


def _degrees(table: Table, axis: str, column: Column) -> Reading:
    parts = angle_parts(table, axis, column.name)
    cells = [" ".join(row) for row in zip(*map(table.text, [column.name, *parts]), strict=True)]
    if not parts and column.unit.factor > 0 and all(map(is_number, cells)):
        return table.parse(column.name)
    values, problems = np.full(len(cells), math.nan), []
    for index, cell in enumerate(cells):
        angle = to_angle(cell)
        if is_gap(cell):
            problems.append(table.not_a_number(index, column.name))
            continue
        if angle is None:
            fault = "is not an angle", "Write it like -9.25, 9.25 W or 9°15'00\"W, with a minus or a letter."
        elif angle.side and angle.side.axis != axis:
            fault = f"does not go with {axis}", "Check that lat and lon are not swapped."
        elif not angle.side and angle.degrees < 0 and column.unit.factor < 0:
            fault = f"is negative in {column.unit.name}", "Take the minus away, or the header's hemisphere."
        else:
            values[index] = angle.degrees if angle.side else angle.degrees * column.unit.factor
            continue
        problems.append(
            table.source.problem(f"{quoted(cell)} {fault[0]}", fault[1], table.rows[index], column.name)
        )
    return values, iter(problems)


def angle_parts(table: Table, axis: str, name: str) -> list[str]:
    """The columns that hold the minutes, seconds and hemisphere of `name`, where there are such."""
    following, parts = list(table.names[table.names.index(name) + 1 :]), []
    cells = table.text(name)
    for header in (_MINUTES, _SECONDS):
        if following and header.search(following[0]) and all(map(_WHOLE.fullmatch, cells)):
            parts.append(following.pop(0))
            cells = table.text(parts[-1])
    return [*parts, *_hemisphere(table, axis, table.text(name), following[:1])]


def _hemisphere(table: Table, axis: str, cells: list[str], following: list[str]) -> list[str]:
    """The column that holds N and S, or E and W, for a column of degrees, if there is one."""
    if any(cell.startswith(("-", "−")) or cell.lower().strip("nsew") != cell.lower() for cell in cells):
        return []
    sides = {word for word, side in HEMISPHERES.items() if side.axis == axis}
    for name in (*following, *filter(_HEMISPHERE.search, table.names)):
        letters = {cell.lower() for cell in table.text(name)}
        # Far from the equator, N and S in one network are something else, such as node and sink.
        plausible = len(letters) == 1 or any(map(_UNDER_A_DEGREE.match, cells))
        if letters <= sides and (plausible or _HEMISPHERE.search(name)):
            return [name]
    return []
