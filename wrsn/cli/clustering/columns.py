"""Picking the columns of a user's table that `wrsn cluster` works on."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from wrsn.clustering.inputs import Floats, Labels, is_id_name
from wrsn.errors import InputError, Problem, suggest
from wrsn.readers import Table
from wrsn.readers.cells import UNSAVED, is_currency, is_gap, is_number, kind_of, split_unit, to_number
from wrsn.readers.source import quoted
from wrsn.readers.stated_units import is_unit

# What loggers and map programs write for a missing value.
_FILLERS = (-9999, -999, -99999, -999.9, -9999.9, -32768)
# Fractions under these names are a sensor's readings or nitric oxide, and not ids.
_MAY_MEASURE = re.compile(r"(?i:sensor)|传感器|NO")
_NAMES_A_CLASS = re.compile(
    r"(?i:class|label|target|cluster|group|categor|species|variety|outcome|(\b|_)(type|kind|zip|\w*code)\b)|类|标签"
)
# A number with signs or a word around it, such as (3.5), <0.1, 2 ± 1 or 12k.
_LIKE_A_NUMBER = re.compile(r"[^\w#]{0,3}(?:[A-Z]{3} )?[0-9][0-9\W]*(?:[^\W\d][\w/]{0,11}\W?)?")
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
    missing: int = 0
    """How many rows were left out for a missing value."""


def pick_columns(
    table: Table,
    chosen: Sequence[str] = (),
    ids: str | None = None,
    weights: str | None = None,
    missing: str | None = None,
) -> Columns:
    """The `chosen` columns, or else every column of numbers but the ids and the weights.

    Rows that have the number `missing` are left out. With "none", every number is a value.
    """

    def find(name: str, option: str) -> str:
        if found := table.find(name):
            return found
        raise table.source.error(f"there is no column '{name}' for {option}", suggest(name, table.names))

    # A header may itself hold a comma.
    typed = [name for item in chosen for name in ([item] if item in table.names else item.split(","))]
    names = list(dict.fromkeys(find(name, "--columns") for name in typed))
    weights = None if weights is None else find(weights, "--weights")
    ids = None if ids is None else find(ids, "--id")
    others = [name for name in table.names if name not in (*names, weights, ids)]
    ids = ids or _id_column(table, others)
    if not names:
        others = [name for name in others if name != ids and not _names_rows(table, name)]
        names = [name for name in others if _holds_numbers(table, name)]
        table.source.refuse(_questions(table, names, others))
    if not names:
        remedy = f"Name some with --columns. The columns are: {', '.join(table.names)}."
        raise table.source.error("there is no column of numbers to cluster", remedy)

    points = np.column_stack([table.numbers(name, _plain_cells(table, name)) for name in names])
    kept = _without_fillers(table, names, points, missing)
    whole, table = table, table.take(kept.tolist())
    return Columns(
        table.source.path,
        names,
        points[kept],
        None if weights is None else _weights(table, weights),
        list(table.rows),
        None if ids is None else table.text(ids),
        [name for name in table.names if name not in (*names, ids, weights)],
        len(whole.rows) - len(kept),
    )


def no_header(table: Table) -> InputError:
    """The error that asks whether a first row of numbers is a header."""
    first = shlex.quote(",".join(cells[0].replace(",", ".") for cells in table.cells))
    remedy = (
        f"If it is data, name all {len(table.names)} columns with --names, and call a column of ids id."
        f" If it is the header, add --skip-rows {table.rows[0]} --names={first}."
    )
    return table.source.error("this first row has numbers, so no header is found", remedy, table.rows[0])


def _plain_cells(table: Table, name: str) -> list[str]:
    """The cells, without a unit or a currency that all of their numbers have."""
    cells = table.text(name)
    unit = split_unit(next((cell for cell in cells if not is_gap(cell)), ""))[1]
    if not (is_unit(unit) or is_currency(unit)):
        return cells
    split = list(map(split_unit, cells))
    return [rest for rest, _ in split] if all(own == unit or is_gap(rest) for rest, own in split) else cells


def _holds_numbers(table: Table, name: str) -> bool:
    """Whether a column is meant to be numbers.

    A mistyped cell is then reported, and the column is not dropped as text.
    """
    cells = [cell for cell in _plain_cells(table, name) if cell == UNSAVED or not is_gap(cell)]
    return 2 * sum(cell == UNSAVED or is_number(cell) for cell in cells) > len(cells)


def _has_numbers(table: Table, name: str) -> bool:
    cells = (cell[:100] for cell in table.text(name))
    return any(
        is_number(cell) or (_LIKE_A_NUMBER.fullmatch(cell) and kind_of(cell) != "time") for cell in cells
    )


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
        (name for name in distinct if not _has_numbers(table, name)),
        (name for name in names if _names_rows(table, name)),
    )
    return next(candidates, None)


def _questions(table: Table, taken: list[str], candidates: list[str]) -> Iterator[Problem]:
    """The problems with unused columns of numbers, and with `taken` columns that may measure nothing."""
    whole = {}
    for name in taken:
        values = table.numbers(name, _plain_cells(table, name))
        if all(re.fullmatch(r"-?[0-9]+(\.0)?", cell) for cell in table.text(name)):
            whole[name] = values
    coded = [name for name, values in whole.items() if _is_coded(values)]
    doubtful = {}
    for name, values in whole.items():
        if len(values) >= _FEWEST_COUNTED and (np.diff(values) == 1).all():
            doubtful[name] = "this column only counts the rows"
        # In a survey most columns are such codes.
        elif _NAMES_A_CLASS.search(name) or (name in coded and 2 * len(coded) <= len(taken)):
            doubtful[name] = "these whole numbers may stand for classes"
    rest = [name for name in taken if name not in doubtful]
    for name, cause in doubtful.items() if rest else ():
        remedy = f"Leave it out with {_option(rest)}, or confirm with {_option(taken)}."
        yield table.source.problem(cause, remedy, column=name)
    for name in candidates:
        if name not in taken and _has_numbers(table, name):
            row, odd = next(
                pair
                for pair in zip(table.rows, table.text(name), strict=True)
                if not (is_number(pair[1]) or is_gap(pair[1]))
            )
            remedy = "To cluster by this column, write numbers alone."
            remedy += f" Or leave it out with {_option(rest or taken)}." if taken else ""
            yield table.source.problem(f"{quoted(odd)} is not a plain number", remedy, row, name)


def _is_coded(values: Floats) -> bool:
    """Whether a few values such as 0 and 1, -1 and 1, or 1 to 3 each come several times."""
    codes = np.unique(values).tolist()
    in_a_row = codes[0] in (0, 1) and codes[-1] - codes[0] == len(codes) - 1
    return (in_a_row or codes == [-1, 1]) and 1 < len(codes) <= min(10, len(values) / 2)


def _option(names: list[str]) -> str:
    if any("," in name for name in names):
        return " ".join(f"--columns {shlex.quote(name)}" for name in names)
    return f"--columns {shlex.quote(','.join(names))}"


def _without_fillers(table: Table, names: list[str], points: Floats, missing: str | None) -> Labels:
    """The indices of the rows that have a value in every column."""
    if missing not in (None, "none") and not is_number(str(missing)):
        raise InputError(
            Problem("--missing", f"{quoted(str(missing))} is not a number", "Give one, or none.")
        )
    kept = np.flatnonzero(
        (points != (np.nan if missing in (None, "none") else to_number(str(missing)))).all(axis=1)
    )
    if not len(kept):
        raise table.source.error(f"every row has {missing}", "Leave out the column that has no values.")
    for name, values in zip(names, points.T, strict=True):
        if missing is None and (lowest := values.min()) in _FILLERS:
            cause = f"{lowest:g} often marks a missing value"
            remedy = (
                f"To leave out such rows, add --missing={lowest:g}. If it is a value, add --missing=none."
            )
            raise InputError(table.source.problem(cause, remedy, table.rows[int(values.argmin())], name))
    return kept


def _weights(table: Table, name: str) -> Floats:
    weights: Floats = table.numbers(name, _plain_cells(table, name))
    if weights.min() < 0:
        cause, row = f"the weight {weights.min():g} is negative", table.rows[int(weights.argmin())]
        raise InputError(table.source.problem(cause, "Use weights of 0 or more.", row, name))
    return weights
