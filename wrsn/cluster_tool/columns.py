"""Picking the columns of a user's table that `wrsn cluster` works on."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from wrsn.clustering.arrays import Floats
from wrsn.clustering.frames import is_id_name
from wrsn.errors import InputError, Problem, suggest
from wrsn.tables import Table
from wrsn.tables.cells import UNSAVED, is_gap, is_measurement, is_number, split_unit
from wrsn.tables.source import quoted

# What loggers and map programs write for a missing value.
_FILLERS = (-9999, -999, -99999, -999.9, -9999.9, -32768)
_CELLS_LOOKED_AT = 200
# Fractions under these names are a sensor's readings or nitric oxide, and not ids.
_MAY_MEASURE = re.compile(r"(?i:sensor)|传感器|NO")
# Fewer rows than this may well have a measurement that rises by one.
_FEWEST_COUNTED = 5


@dataclass(frozen=True, eq=False)
class Columns:
    """The numbers to cluster, and what names their rows and columns."""

    path: Path
    names: list[str]
    points: Floats
    weights: Floats | None
    rows: list[int]
    ids: list[str] | None
    left_out: list[str]
    doubts: Sequence[str] = ()


def pick_columns(
    path: Path, table: Table, chosen: Sequence[str] = (), ids: str | None = None, weights: str | None = None
) -> Columns:
    """The `chosen` columns, or else every column of numbers but the ids and the weights."""

    def find(name: str, option: str) -> str:
        alike = [known for known in table.names if known.strip().casefold() == name.strip().casefold()]
        if name not in table.names and len(alike) != 1:
            cause = f"there is no column '{name}' for {option}"
            raise InputError(Problem(str(path), cause, suggest(name, table.names)))
        return name if name in table.names else alike[0]

    # A header may itself hold a comma.
    typed = [name for item in chosen for name in ([item] if item in table.names else item.split(","))]
    names = list(dict.fromkeys(find(name, "--columns") for name in typed))
    weights = None if weights is None else find(weights, "--weights")
    ids = None if ids is None else find(ids, "--id")
    others = [name for name in table.names if name not in (*names, weights, ids)]
    ids = ids or _id_column(table, others)
    doubts = list(map(str, table.doubts))
    if not names:
        others = [name for name in others if not _names_rows(table, name)]
        names = [name for name in others if name != ids and _holds_numbers(table, name)]
        doubts += _doubts_about_choice(table, names, others)
    if not names:
        remedy = f"Name some with --columns. The columns are: {', '.join(table.names)}."
        raise InputError(Problem(str(path), "there is no column of numbers to cluster", remedy))

    points = np.column_stack([table.numbers(name) for name in names])
    return Columns(
        path,
        names,
        points,
        None if weights is None else _weights(path, table, weights),
        list(table.rows),
        None if ids is None else table.text(ids),
        [name for name in table.names if name not in (*names, ids, weights)],
        [*doubts, *_fillers(table, names, points)],
    )


def _holds_numbers(table: Table, name: str) -> bool:
    """A missing or mistyped cell must be reported, and not drop its whole column as if it were text."""
    cells = [cell for cell in table.text(name) if cell == UNSAVED or not is_gap(cell)]
    return 2 * sum(cell == UNSAVED or is_number(cell) for cell in cells) > len(cells)


def _names_rows(table: Table, name: str) -> bool:
    """Whether a column has whole numbers under a name like id, or under none, as pandas' index has."""
    unnamed = name == table.names[0] == "column 1" and table.header is not None
    cells = table.text(name)
    if is_id_name(name) and not _holds_numbers(table, name):
        return True
    return (unnamed or is_id_name(name)) and all(re.fullmatch(r"-?[0-9]*(\.0)?", cell) for cell in cells)


def _id_column(table: Table, names: list[str]) -> str | None:
    """A column that is named like an id, or else the first text that tells all rows apart, or the index."""
    distinct = (name for name in names if len(set(table.text(name))) == len(table.rows))
    named = filter(is_id_name, names)
    candidates = chain(
        (name for name in named if not _MAY_MEASURE.fullmatch(name) or _names_rows(table, name)),
        (name for name in distinct if not _holds_numbers(table, name)),
        (name for name in names if _names_rows(table, name)),
    )
    return next(candidates, None)


def _doubts_about_choice(table: Table, taken: list[str], candidates: list[str]) -> Iterator[str]:
    for name in candidates:
        cells = table.text(name)
        if not _holds_numbers(table, name) and any(
            is_measurement(split_unit(cell)[0]) for cell in cells[:_CELLS_LOOKED_AT]
        ):
            odd = next(cell for cell in cells if not is_number(cell) and not is_gap(cell))
            yield (
                f"{quoted(name)} is left out, since it has cells such as {quoted(odd)}. Write numbers alone"
                f" to cluster by it, or confirm with {_option(taken)}."
            )
        elif name in taken and len(taken) > 1 and _counts_rows(cells):
            rest = [other for other in taken if other != name]
            yield (
                f"{quoted(name)} is clustered by, though it only counts the rows. Leave it out with"
                f" {_option(rest)}, or confirm with {_option(taken)}."
            )


def _counts_rows(cells: list[str]) -> bool:
    if len(cells) < _FEWEST_COUNTED or not all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in cells):
        return False
    return bool((np.diff(list(map(int, cells))) == 1).all())


def _option(names: list[str]) -> str:
    if any("," in name for name in names):
        return " ".join(f"--columns {shlex.quote(name)}" for name in names)
    return f"--columns {shlex.quote(','.join(names))}"


def _fillers(table: Table, names: list[str], points: Floats) -> Iterator[str]:
    for name, values in zip(names, points.T, strict=True):
        if (lowest := values.min()) in _FILLERS:
            cause = f"{lowest:g} is clustered as a value, though it often marks a missing one"
            row = table.rows[int(values.argmin())]
            yield str(table.source.problem(cause, "If it does, delete such rows.", row, name))


def _weights(path: Path, table: Table, name: str) -> Floats:
    weights: Floats = table.numbers(name)
    if weights.min() < 0:
        place = f"{path}, row {table.rows[int(weights.argmin())]}, column '{name}'"
        raise InputError(
            Problem(place, f"the weight {weights.min():g} is negative", "Use weights of 0 or more.")
        )
    return weights
