"""What a DataFrame's labels say, without depending on pandas."""

import re
from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from wrsn.clustering.arrays import Labels, as_matrix

Names: TypeAlias = tuple[Hashable, ...] | None

_THING = "node|mote|sensor|device|station|site|serial|object"
_ID_NAME = re.compile(
    rf"(?i:({_THING}|u|uu|f|.*[ _.-])?id|id[ _.#-].*|({_THING})[ _.-]?(n[or]\.?|num|number|code|#)?"
    r"|index|idx|n[or]\.?|#|unnamed: 0[.0-9]*)"
    r"|.*[a-z]I[dD]|.*(编号|序号|[^\x00-\x7f]ID)|节点号?|传感器"
)


def is_id_name(name: str) -> bool:
    return _ID_NAME.fullmatch(name.strip()) is not None


def column_names(points: Any) -> Names:
    """None for an array, and for a DataFrame whose columns are only numbered or cannot be told apart."""
    names = tuple(getattr(points, "columns", ()))
    numbered = set(names) == set(range(len(names)))
    return None if numbered or len(set(names)) < len(names) else names


def aligned(points: Any, names: Names, what: str) -> ArrayLike:
    """The columns `names` of a DataFrame, in that order. An array is taken as it is."""
    own = column_names(points)
    if names is not None and own is not None:
        if not set(names) <= set(own):
            raise ValueError(
                f"{what} must have the columns {list(names)}, not {list(own)}."
                " Rename them, or pass an array to take them in order"
            )
        points = points[list(names)]
    result: ArrayLike = points
    return result


def refuse_ids(points: Any) -> None:
    """Raises ValueError for a column of whole numbers that is named as ids are."""
    named = [name for name in column_names(points) or () if is_id_name(str(name))]
    if ids := [name for name in named if (as_matrix(points[[name]], "points") % 1 == 0).all()]:
        raise ValueError(
            f"the columns {ids} seem to be ids, which are no features."
            f" Use points.drop(columns={ids}), or pass an array to keep them"
        )


def row_labels(table: Any) -> Any:
    """The index of a DataFrame or a Series. None for an array."""
    return table.index if hasattr(table, "loc") else None


def row_order(own: Any, wanted: Any, what: str) -> Labels | slice:
    """Where each label of the index `wanted` stands in `own`. Without labels, rows stay in order."""
    if own is None or wanted is None or own.equals(wanted):
        return slice(None)
    if own.is_unique and (order := own.get_indexer(wanted)).min(initial=0) >= 0:
        return np.asarray(order, dtype=np.intp)
    raise ValueError(
        f"the index of {what} must have each label of the clustered rows once."
        f" Give it that index, or pass {what}.to_numpy() to take the rows in order"
    )


def rows_in_order(values: Any, points: Any, what: str) -> Any:
    """A Series or a DataFrame in the order of the points' index. An array is taken as it is."""
    own = row_labels(values)
    return values if own is None else values.iloc[row_order(own, row_labels(points), what)]
