"""Putting columns of different units on one scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wrsn.clustering.inputs import Floats, Names, aligned, as_matrix, check_option, column_names, refuse_ids

STANDARDIZATIONS = ("zscore", "minmax", "mean_range", "max", "none")


@dataclass(frozen=True, eq=False)
class Scaling:
    """Scales each column as (x − offset) / divisor, and back. Make one with `Scaling.of`.

    Attributes:
        offset, divisor: (p,), in the columns' units.
        columns: the names of the columns, if the points were a DataFrame.
    """

    offset: Floats
    divisor: Floats
    columns: Names = None

    @classmethod
    def of(cls, points: ArrayLike, method: str = "zscore") -> "Scaling":
        """The scaling of these points by one of STANDARDIZATIONS.

        zscore is (x − mean)/σ with the population σ, minmax (x − min)/range, mean_range (x − mean)/range,
        and max x / max |x|. The first three turn a constant column into zeros.
        """
        check_option(method, "the standardization", STANDARDIZATIONS)
        data = as_matrix(points, "points")
        refuse_ids(points)
        return cls(*_offset_and_divisor(data, method), column_names(points))

    def apply(self, points: ArrayLike) -> Floats:
        """The (n, p) points, scaled."""
        return (self._checked(aligned(points, self.columns, "points")) - self.offset) / self.divisor

    def restore(self, points: ArrayLike) -> Floats:
        """Scaled points, such as centers, in the original units."""
        return self._checked(aligned(points, self.columns, "points")) * self.divisor + self.offset

    def _checked(self, points: ArrayLike) -> Floats:
        data, features = as_matrix(points, "points"), np.size(self.offset)
        # The scaling of one column may serve for all, which keeps their geometry.
        if features > 1 and data.shape[1] != features:
            raise ValueError(f"points must have {features} columns, as the scaling does, not {data.shape[1]}")
        return data


def _offset_and_divisor(data: Floats, method: str) -> tuple[Floats, Floats]:
    least, span = data.min(axis=0), np.ptp(data, axis=0)
    if method == "none":
        return np.zeros_like(span), np.ones_like(span)
    if method == "max":
        largest = np.abs(data).max(axis=0)
        return np.zeros_like(span), np.where(largest > 0, largest, 1)
    width = np.where(span > 0, span, 1)
    if method == "minmax":
        return least, width
    unit = (data - least) / width  # exactly 0 in a constant column, and no square of it overflows
    mean = least + unit.mean(axis=0) * width
    if method == "zscore":
        return mean, np.where(span > 0, unit.std(axis=0) * width, 1)
    return mean, width
