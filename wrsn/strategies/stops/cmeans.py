"""C-means as strategies use it, for stops and for territories. Hard and fuzzy fits get the same effort."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from wrsn import clustering
from wrsn.arrays import Floats
from wrsn.values.quantities import Count, Number

# A fit ends when an iteration gains less than this share. Stops need not be placed to the millimeter.
TOLERANCE = 1e-3

Fuzzifier = Annotated[Number, Field(gt=1, le=100, title="Fuzzifier")]
MinMembership = Annotated[
    Number, Field(gt=0, le=1, title="Membership that lets a node count in a second cluster")
]
Restarts = Annotated[Count, Field(ge=1, le=1000)]


def cmeans(
    points: Floats,
    count: int,
    weights: Floats,
    rng: np.random.Generator,
    restarts: int,
    fuzzifier: float | None,
) -> clustering.Fit:
    """With no fuzzifier, hard c-means."""
    shared: dict[str, Any] = {"weights": weights, "seed": rng, "restarts": restarts, "tolerance": TOLERANCE}
    if fuzzifier is None:
        return clustering.hard_cmeans(points, count, **shared)
    return clustering.fuzzy_cmeans(points, count, fuzzifier, **shared)
