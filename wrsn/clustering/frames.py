"""What a DataFrame's labels say, without depending on pandas."""

import re
import warnings
from collections.abc import Hashable
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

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
    result: ArrayLike = points
    if names is None or own is None:
        return result
    if set(names) <= set(own):
        result = points[list(names)]
    elif set(names) & set(own):
        raise ValueError(f"{what} must have the columns {list(names)}, not {list(own)}")
    else:
        warnings.warn(
            f"the columns {list(own)} of {what} are taken for {list(names)}, in order", stacklevel=3
        )
    return result


def warn_of_labels(points: Any, weights: Any = None) -> None:
    """Of ids among the features, and of weights that are labeled in another order than the points."""
    named = [name for name in column_names(points) or () if is_id_name(str(name))]
    if ids := [name for name in named if getattr(points[name].dtype, "kind", "") in ("i", "u")]:
        message = f"{ids} seem to be ids, but count as features. Drop them, or pass an array to keep them"
        warnings.warn(message, stacklevel=3)
    labeled = hasattr(points, "loc") and hasattr(weights, "loc")
    if labeled and not points.index.equals(weights.index) and set(points.index) == set(weights.index):
        message = "weights are taken in order, though their index is ordered unlike that of the points"
        warnings.warn(f"{message}. Use weights.loc[points.index]", stacklevel=3)
