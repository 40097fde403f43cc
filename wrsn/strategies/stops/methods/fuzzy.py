"""Fuzzy c-means."""

from collections.abc import Mapping
from typing import Any

from wrsn.arrays import Floats
from wrsn.strategies.stops.features import Features
from wrsn.strategies.stops.placement import Memberships
from wrsn.strategies.stops.sampling import SampledCMeans


class FuzzyCMeans(SampledCMeans):
    name = "fuzzy"
    method_words = "fuzzy c-means"
    partial_memberships = True

    def partition(self, features: Features, count: int) -> tuple[Floats, Memberships]:
        return self._fit(features, count, self.keys.fuzzifier)

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        return super().used_keys(given) | {"fuzzifier"}
