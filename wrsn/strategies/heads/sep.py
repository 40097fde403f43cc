"""SEP: as LEACH, but a node that starts with more energy is head that much more often."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.strategies.heads.leach import Leach
from wrsn.strategies.heads.rule import ElectionView


class Sep(Leach):
    name = "sep"
    sentence = "drawn by SEP's rotation, in proportion to initial energy and {clusters} on average"

    def shares(self, view: ElectionView) -> Floats:
        return np.asarray(np.minimum(super().shares(view) * view.initial / view.initial.mean(), 1))
