"""Hard c-means, which on positions alone and without weights is K-means."""

from wrsn.arrays import Floats
from wrsn.strategies.stops.clustered import Clustered
from wrsn.strategies.stops.cmeans import Restarts, cmeans
from wrsn.strategies.stops.features import Features


class HardCMeans(Clustered):
    name = "hard"
    method_words = "hard c-means"

    class Keys(Clustered.Keys):
        restarts: Restarts = 1

    keys: Keys

    def partition(self, features: Features, count: int) -> tuple[Floats, Floats]:
        fit = cmeans(features.points, count, features.weights, self._rng, self.keys.restarts, None)
        return features.in_meters(fit.centers), fit.memberships
