"""The networks that policies are trained on."""

import numpy as np

from wrsn.values.limits import SEED_LIMIT


def training_seed(rng: np.random.Generator) -> int:
    """A seed that no scenario can list, so that no result is ever about a network that was trained on."""
    return SEED_LIMIT + int(rng.integers(SEED_LIMIT))
