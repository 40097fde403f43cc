"""Hard c-means, which on positions alone and without weights is K-means."""

from wrsn.arrays import Floats
from wrsn.strategies.stops.features import Features
from wrsn.strategies.stops.placement import Memberships
from wrsn.strategies.stops.sampling import SampledCMeans


class HardCMeans(SampledCMeans):
    name = "hard"
    method_words = "hard c-means"

    def partition(self, features: Features, count: int) -> tuple[Floats, Memberships]:
        return self._fit(features, count, None)
