"""LEACH (Heinzelman, Chandrakasan and Balakrishnan, 2000): nodes take turns at random."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.strategies.heads.rule import CountedHeads, Elected, ElectionView


class Leach(CountedHeads):
    """Each node is head once in an epoch of 1 / p rounds. Its chance grows as the epoch runs out."""

    name = "leach"
    sentence = "drawn by LEACH's rotation, {clusters} on average"

    def elect(self, view: ElectionView) -> Elected:
        if view.round == 0:
            self._p = self.shares(view)
            self._epoch = np.floor(1 / self._p + 0.5)
            self._has_served = np.zeros(len(view.alive), bool)
        into_epoch = view.round % self._epoch
        self._has_served &= into_epoch > 0
        chosen = view.alive & ~self._has_served & (view.draws < self._p / (1 - self._p * into_epoch))
        self._has_served |= chosen
        return Elected(np.flatnonzero(chosen))

    def shares(self, view: ElectionView) -> Floats:
        """p: the share of rounds in which each node is to be head."""
        return np.full(len(view.alive), self.keys.clusters / len(view.alive))
