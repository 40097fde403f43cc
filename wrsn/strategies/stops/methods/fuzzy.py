"""Fuzzy c-means."""

from collections.abc import Mapping
from typing import Any

from wrsn.arrays import Floats
from wrsn.strategies.stops.clustered import Clustered
from wrsn.strategies.stops.cmeans import Restarts, cmeans
from wrsn.strategies.stops.features import Features


class FuzzyCMeans(Clustered):
    name = "fuzzy"
    method_words = "fuzzy c-means"
    partial_memberships = True

    class Keys(Clustered.Keys):
        restarts: Restarts = 1

    keys: Keys

    def partition(self, features: Features, count: int) -> tuple[Floats, Floats]:
        keys = self.keys
        fit = cmeans(features.points, count, features.weights, self._rng, keys.restarts, keys.fuzzifier)
        return features.in_meters(fit.centers), fit.memberships

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        return super().used_keys(given) | {"fuzzifier"}
