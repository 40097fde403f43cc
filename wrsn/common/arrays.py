"""Names for the kinds of array that hold node state, and a few things that are often done with them."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Point = tuple[float, float]

_Array = TypeVar("_Array", bound=NDArray[Any])

# A range includes its end, even where rounding puts a distance one bit past it.
INCLUSIVE = 1 + 1e-12
# A rate at or below this counts as none. It is far below any real one, and dividing by it cannot overflow.
NEGLIGIBLE = 1e-200


def seconds_to_use(joules: Floats, watts: Floats) -> Floats:
    """How long each amount lasts at its rate: for ever, where that is not positive."""
    seconds = np.full(len(joules), np.inf)
    np.divide(joules, watts, out=seconds, where=watts > NEGLIGIBLE)
    return seconds


def distinct_places(places: Floats) -> Floats:
    """The distinct rows of (k, 2) places, sorted by x and then y.

    They sort much faster as complex numbers.
    """
    distinct = np.unique(places[:, 0] + 1j * places[:, 1])
    return np.column_stack([distinct.real, distinct.imag])


def read_only(array: _Array) -> _Array:
    """A view that follows the array, and cannot change it."""
    view = array.view()
    view.flags.writeable = False
    return view
