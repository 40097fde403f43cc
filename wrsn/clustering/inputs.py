"""The caller's arrays and DataFrames: their checks, their labels, and the form that c-means takes."""

import math
import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[np.intp]
Seed: TypeAlias = "int | np.random.Generator | None"


def _as_floats(values: ArrayLike) -> Floats:
    """The values as floats.

    A masked cell becomes NaN, since its hidden value is only a filler such as -9999.
    """
    if isinstance(values, np.ma.MaskedArray):
        return np.asarray(np.ma.filled(values.astype(np.float64), math.nan))
    return np.asarray(values, dtype=np.float64)


def as_matrix(values: ArrayLike, name: str) -> Floats:
    """`values` as a finite, non-empty, two-dimensional array."""
    try:
        matrix = _as_floats(values)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of numbers: {error}") from None
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"{name} must have at least one row and one column, but the shape is {matrix.shape}")
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        label = list(getattr(values, "columns", range(column + 1)))[column]
        rule = "NaN, infinity and missing values are not allowed"
        raise ValueError(f"{name}[{row}, {label!r}] is {matrix[row, column]}: {rule}")
    return matrix


def as_weights(weights: ArrayLike | None, count: int) -> Floats:
    """The checked weights, one for each point. Weights that are absent or all zero become 1."""
    if weights is None:
        return np.ones(count)
    values = _as_floats(weights)
    if values.shape != (count,):
        raise ValueError(f"weights must have shape ({count},), one for each point, not {values.shape}")
    largest = values.max()
    if not (values.min() >= 0 and largest < math.inf):
        row = np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[0]
        raise ValueError(f"weights[{row}] is {values[row]}: weights must be finite and not negative")
    return values if largest > 0 else np.ones(count)


def check_count(value: object, name: str, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_option(value: str, name: str, known: Collection[str]) -> None:
    if value not in known:
        raise ValueError(f"{name} must be one of {', '.join(known)}, not {value!r}")


def binary_scale(values: Floats) -> float:
    """The power of two that brings the largest magnitude into [1, 2). Dividing by it rounds nothing."""
    return math.ldexp(0.5, math.frexp(max(values.max(), -values.min()))[1])


@dataclass(frozen=True)
class WeightedPoints:
    """Weighted points, moved to the origin and scaled to about 1, so that units and offsets cannot matter."""

    points: Floats  # (n, p)
    moments: Floats  # (p + 1, n): the rows of w x, then w; one product sums a center's numerator and mass
    origin: Floats
    scale: float
    weight_scale: float

    @classmethod
    def of(cls, points: Floats, weights: ArrayLike | None = None) -> "WeightedPoints":
        count, features = points.shape
        checked = as_weights(weights, count)
        weight_scale = binary_scale(checked)
        moments = np.empty((features + 1, count))
        np.divide(checked, weight_scale, out=moments[-1])
        # One of the points, unlike their mean, leaves a constant column exactly zero.
        origin = points[checked.argmax()]
        moved = np.subtract(points, origin, order="C")
        scale = binary_scale(moved)
        moved /= scale
        np.multiply(moved.T, moments[-1], out=moments[:-1])
        return cls(moved, moments, origin, scale, weight_scale)

    @property
    def weights(self) -> Floats:
        weights: Floats = self.moments[-1]
        return weights

    def normalize(self, centers: Floats) -> Floats:
        return (centers - self.origin) / self.scale

    def restore(self, centers: Floats) -> Floats:
        return centers * self.scale + self.origin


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
    """A DataFrame's column names.

    None for an array, and if the columns are only numbered or are not distinct.
    """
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
