"""The cross-entropy method: draw candidates from a normal distribution, and fit it to the best of them."""

import numpy as np

from wrsn.arrays import Floats

# The share of each generation that the next is fitted to.
ELITE_SHARE = 0.25
# Added to the spread in each generation, which a few elites would otherwise shrink to nothing too soon.
EXTRA_SPREAD = 0.1


class CrossEntropy:
    """It starts from the standard normal distribution."""

    def __init__(self, dimensions: int, rng: np.random.Generator) -> None:
        self.mean, self._spread = np.zeros(dimensions), np.ones(dimensions)
        self._rng = rng

    def draw(self, count: int) -> Floats:
        return self.mean + self._spread * self._rng.standard_normal((count, len(self.mean)))

    def fit(self, candidates: Floats, scores: Floats) -> None:
        """Higher scores are better."""
        count = max(2, round(ELITE_SHARE * len(candidates)))
        elites = candidates[np.argsort(-scores, kind="stable")[:count]]
        self.mean, self._spread = elites.mean(axis=0), elites.std(axis=0) + EXTRA_SPREAD
