"""What a joule is worth in each node. Routes, cluster weights and the next stop can all follow it."""

from typing import Annotated

import numpy as np
from pydantic import Field

from wrsn.arrays import Floats, Mask
from wrsn.values.quantities import Number, Section

DEFINITION = (
    "A node's price is the least usable energy in the network over its own, raised to the price exponent"
)


class PriceKeys(Section):
    price_exponent: Annotated[Number, Field(gt=0, le=20)] = Field(default=4.0, title="Price exponent")


def prices(usable: Floats, alive: Mask, exponent: float) -> Floats:
    """`(least usable energy / its usable energy) ** exponent`. A dead node has the top price, 1."""
    least = usable.min(where=alive, initial=np.inf)
    ratios = np.divide(least, usable, out=np.ones(len(usable)), where=alive & (usable > 0))
    return np.asarray(ratios**exponent)
