"""MATLAB's .mat files."""

import math
import os
import pickle
import subprocess
import sys
from typing import Any

import numpy as np

from wrsn.common.limits import MAX_CELLS
from wrsn.errors import suggest
from wrsn.readers.cells import Stored
from wrsn.readers.formats import matlab_process
from wrsn.readers.source import Grid, Row, TableFile, quoted

# A matrix with more columns than this, and fewer rows, has a column for each point.
_MOST_QUANTITIES = 8


def read_matlab(source: TableFile) -> Grid:
    """The one matrix or structure in the file, or else its vectors as columns. `sheet` names a variable."""
    variables = _load(source)
    vectors = _vectors(variables)
    tables = {name: value for name, value in variables.items() if _is_table(value)}
    if not tables and not vectors:
        tables = {name: value for name, value in _with_inner(variables).items() if _is_table(value)}
    if len(tables) > 1:
        raise source.several("variables may be the table", list(tables))
    if not tables and len(vectors) != 1:
        return _from_columns(source, vectors, "the vectors of a MATLAB file")
    if not tables:
        # One vector has no partner to be a column beside: it is a matrix with one row.
        tables, vectors = {name: np.array([row]) for name, row in vectors.items()}, {}

    [(name, value)] = tables.items()
    grid = _from_variable(source, name, value)
    remedy = f"Save one table with all the columns, or to read {name} alone add {source.choose_sheet(name)}."
    if len(vectors) > 1 or any(len(vector) == len(grid.rows) for vector in vectors.values()):
        raise source.error(f"several variables may be the table: {', '.join([name, *vectors])}", remedy)
    return grid


def _from_variable(source: TableFile, name: str, value: Any) -> Grid:
    form = f"variable {quoted(name)} of a MATLAB file"
    if not _is_matrix(value):
        return _from_columns(source, _fields(value), form)
    if len(value) <= _MOST_QUANTITIES < value.shape[1]:
        value, form = value.T, f"{form}, transposed"
    return Grid(_rows(source, value.tolist()), form, header=())


def _load(source: TableFile) -> dict[str, Any]:
    chosen = None if source.sheet is None else str(source.sheet)
    outermost = chosen and chosen.partition(".")[0]
    child = subprocess.run(
        [sys.executable, "-P", matlab_process.__file__],
        input=pickle.dumps((str(source.path), outermost, MAX_CELLS, source.most_rows + source.skip_rows)),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(str(entry) for entry in sys.path if entry)},
        capture_output=True,
        check=False,
    )
    if child.returncode:
        remedy = "Save it again with save(..., '-v7'), or with writematrix as CSV."
        raise source.error("the file cannot be read as a MATLAB file up to version 7", remedy)
    shapes, variables = pickle.loads(child.stdout)
    wanted = [shape for name, shape in shapes.items() if outermost in (None, name)]
    source.check_cells(sum(map(math.prod, wanted)))
    source.check_rows(max(map(max, wanted), default=0) - source.skip_rows)
    if chosen is None:
        return dict(variables)
    known = _with_inner(variables)
    if chosen not in known:
        raise source.error(f"there is no variable {quoted(chosen)}", suggest(chosen, shapes | known))
    return {chosen: known[chosen]}


def _with_inner(variables: dict[str, Any]) -> dict[str, Any]:
    """The variables and the fields of their structures, by names such as net.node."""
    found = dict(variables)
    for name, value in variables.items():
        if isinstance(value, dict):
            found |= _with_inner({f"{name}.{field}": inner for field, inner in value.items()})
    return found


def _is_table(value: Any) -> bool:
    return _is_matrix(value) or bool(_fields(value))


def _is_real(value: Any, dimensions: int) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and value.ndim == dimensions


def _is_matrix(value: Any) -> bool:
    return _is_real(value, 2) and value.size > 0


def _vectors(variables: dict[str, Any]) -> dict[str, list[Any]]:
    return {name: value.tolist() for name, value in variables.items() if _is_real(value, 1) and value.size}


def _fields(value: Any) -> dict[str, list[Any]]:
    """The columns of a structure of vectors, S.x(i), or of a vector of structures, S(i).x."""
    if isinstance(value, dict):
        return _vectors(value)
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        return {name: [item.get(name) for item in value] for name in value[0]}
    return {}


def _from_columns(source: TableFile, columns: dict[str, list[Any]], form: str) -> Grid:
    if not columns:
        raise source.error("there is no matrix of real numbers", "Save one with a row for each point.")
    if len(set(map(len, columns.values()))) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in columns.items())
        remedy = "Save only the table's vectors, as in save('nodes.mat', 'x', 'y')."
        raise source.error(f"the vectors differ in length: {lengths}", remedy)
    source.check_rows(max(map(len, columns.values())) - source.skip_rows)
    return Grid(_rows(source, list(zip(*columns.values(), strict=True))), form, header=tuple(columns))


def _rows(source: TableFile, records: list[Any]) -> list[Row]:
    rows = [Row(number, [_text(value) for value in record]) for number, record in enumerate(records, 1)]
    return rows[source.skip_rows :]


def _text(value: Any) -> str:
    if isinstance(value, int | float):
        return Stored.of(value)
    return value.strip() if isinstance(value, str) else ""
