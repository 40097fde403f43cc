"""The result of fuzzy or hard c-means."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wrsn.clustering.arrays import Floats, Labels, WeightedPoints, as_matrix
from wrsn.clustering.frames import Names, aligned
from wrsn.clustering.steps import assign


@dataclass(frozen=True, eq=False)
class Fit:
    """A partition of n points with p features into c clusters."""

    centers: Floats
    """(c, p), in the points' units."""
    memberships: Floats = field(repr=False)
    """(n, c). Each row sums to 1."""
    labels: Labels = field(repr=False)
    """(n,): the cluster of each point's largest membership."""
    history: Floats = field(repr=False)
    """The objective after each iteration. It never rises."""
    converged: bool
    """False if the fit stopped at `max_iterations`."""
    fuzzifier: float | None
    """None for hard c-means."""
    columns: Names = field(default=None, repr=False)
    """The names of the p features, if the points were a DataFrame."""
    rows: Any = field(default=None, repr=False)
    """The index of the n points, if they were a DataFrame."""

    @property
    def objective(self) -> float:
        """J = Σ w u^m ‖x − v‖² of these centers and memberships."""
        return float(self.history[-1])

    @property
    def iterations(self) -> int:
        return len(self.history)

    def place(self, points: ArrayLike) -> Floats:
        """The memberships (k, c) of k new points. The centers stay where they are."""
        new = as_matrix(aligned(points, self.columns, "points"), "points")
        clusters, features = self.centers.shape
        if new.shape[1] != features:
            raise ValueError(f"points must have {features} columns, as the centers do, not {new.shape[1]}")
        both = WeightedPoints.of(np.vstack([self.centers, new])).points
        return assign(both[clusters:], both[:clusters], self.fuzzifier)[0]
