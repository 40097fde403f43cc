"""Picking the columns of a user's table that `wrsn cluster` works on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wrsn.clustering.arrays import Floats
from wrsn.errors import InputError, Problem, suggest
from wrsn.tables import Table
from wrsn.tables.cells import is_number

_ID_NAME = re.compile(r"(node|mote|sensor|.*[ _-])?id|index|node|no\.?|#|", re.IGNORECASE)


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
    others = [name for name in table.names if name not in (*names, weights)]
    ids = _id_column(table, others) if ids is None else find(ids, "--id")
    names = names or [name for name in others if name != ids and _holds_numbers(table, name)]
    if not names:
        remedy = f"Name some with --columns. The columns are: {', '.join(table.names)}."
        raise InputError(Problem(str(path), "there is no column of numbers to cluster", remedy))

    return Columns(
        path,
        names,
        np.column_stack([table.numbers(name) for name in names]),
        None if weights is None else _weights(path, table, weights),
        list(table.rows),
        None if ids is None else table.text(ids),
        [name for name in table.names if name not in (*names, ids, weights)],
    )


def _holds_numbers(table: Table, name: str) -> bool:
    """A mistyped cell must be reported, and not drop its whole column as if it were text."""
    cells = [cell.strip() for cell in table.text(name) if cell.strip()]
    return bool(cells) and (table.is_numeric(name) or 2 * sum(map(is_number, cells)) > len(cells))


def _id_column(table: Table, names: list[str]) -> str | None:
    """A column that is named like an id, or else the first one of text that tells all rows apart."""
    named = (name for name in names if _ID_NAME.fullmatch(name.strip()))
    distinct = (name for name in names if len(set(table.text(name))) == len(table.rows))
    return next(named, next((name for name in distinct if not _holds_numbers(table, name)), None))


def _weights(path: Path, table: Table, name: str) -> Floats:
    weights: Floats = table.numbers(name)
    if weights.min() < 0:
        place = f"{path}, row {table.rows[int(weights.argmin())]}, column '{name}'"
        raise InputError(
            Problem(place, f"the weight {weights.min():g} is negative", "Use weights of 0 or more.")
        )
    return weights
