"""What a joule is worth in each node. Routes, cluster weights and the next stop can all follow it."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from wrsn.common.arrays import Floats, Mask
from wrsn.common.quantities import Number, Section, Tunable

DEFINITION = (
    "A node's price is the least usable energy in the network over its own, raised to the price exponent"
)


class PriceKeys(Section):
    price_exponent: Annotated[Number, Field(gt=0, le=20), Tunable(1, 20, log=True)] = Field(
        default=4.0,
        title="Price exponent",
        description="A node's price is `(least usable energy in the network / its usable energy)` to"
        " this power. A strategy that does not set this key takes the network's.",
    )


class Anchor(NamedTuple):
    """What a plan found each node's joule to be `worth`, when the nodes held `usable` joules."""

    worth: Floats
    usable: Floats


def prices(usable: Floats, alive: Mask, exponent: float, anchor: Anchor | None = None) -> Floats:
    """The price of a joule in each node: `(least usable energy / its usable energy) ** exponent`.

    A dead node has the top price, 1.

    With an anchor, energies count as shares of those that it was set at, and the price is times its worth.
    """
    if anchor is not None:
        return np.asarray(anchor.worth * prices(usable / anchor.usable, alive, exponent))
    least = usable.min(where=alive, initial=np.inf)
    ratios = np.divide(least, usable, out=np.ones(len(usable)), where=alive & (usable > least))
    return np.asarray(ratios**exponent)
