"""What all placements by clustering share: the number of clusters, and the stop of each."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy.spatial import KDTree

from wrsn import clustering
from wrsn.arrays import Floats
from wrsn.routing import prices
from wrsn.scenario import Scenario
from wrsn.strategies.cluster_count import default_clusters, too_many_clusters
from wrsn.strategies.stops.cmeans import Fuzzifier
from wrsn.strategies.stops.cover import far_apart, fewest_that_cover
from wrsn.strategies.stops.features import FeatureKeys, Features, node_features
from wrsn.strategies.stops.placement import Memberships, Placed, Placement
from wrsn.values.model import Conflict, KeysInResults
from wrsn.values.quantities import Count, one_message, one_of
from wrsn.wording import listed

_COUNTS = ("cover", *clustering.INDICES)
# Distances to a center are compared to this many decimals of a meter, so that the earlier of equals wins.
_DECIMALS = 6

_STOPS = {
    "center": "the centers of",
    "nearest_node": "the member nearest to the center in each of",
    "neediest": "the member with the least time to live in each of",
}
_WEIGHTINGS = {
    "urgency": "Urgency is a node's drain over its usable energy, raised to an exponent",
    "price": prices.DEFINITION,
}
_FEATURES = {"energy": "residual energy", "time_to_live": "time to live"}


class Clustered(Placement):
    """A subclass gives `partition`, and `method_words` for the methods paragraph."""

    fixed_drains = True
    makes_clusters = True
    method_words: ClassVar[str]

    class Keys(Placement.Keys, FeatureKeys):
        clusters: Annotated[
            Annotated[Count, Field(ge=1)] | one_of(_COUNTS),  # type: ignore[valid-type]
            one_message("a whole number of at least 1, cover, or a validity index", _COUNTS),
        ] = Field(default=1, description="By default the square root of the number of nodes")
        fuzzifier: Fuzzifier = 2.0
        stop: Literal["center", "nearest_node", "neediest"] = "center"

    keys: Keys
    _last_cover = 0  # the count that `clusters: cover` last found

    @abstractmethod
    def partition(self, features: Features, count: int) -> tuple[Floats, Memberships]:
        """The (c, 2) centers in meters and the (k, c) memberships, of `count` clusters at most."""

    def place(self) -> Placed:
        features = node_features(self._state, self.keys)
        most = features.distinct()
        if isinstance(self.keys.clusters, int):
            return self._stops_of(features, min(self.keys.clusters, most))
        if self.keys.clusters == "cover":
            return self._cover(features, most)
        return self._by_index(features, min(math.isqrt(len(features.points)), most))

    @property
    def most_stops(self) -> int:
        count = self.keys.clusters
        is_bounded = isinstance(count, int) and "clusters" in self.keys.model_fields_set
        return count if is_bounded else len(self._state.alive)

    def _stops_of(self, features: Features, count: int) -> Placed:
        """Each cluster's stop: its center, or one of its members. A cluster with none keeps its center."""
        centers = Placed(*self.partition(features, count))
        if self.keys.stop == "center":
            return centers
        stops, memberships = centers.positions, centers.memberships
        assert memberships is not None
        labels = memberships.argmax(axis=1)
        if self.keys.stop == "neediest":
            nodes = self._state.chargeable
            ranked = np.lexsort([self._state.batteries.energy[nodes], self._state.time_to_live()[nodes]])
        else:
            meters = np.hypot(*(features.positions - stops[labels]).T)
            ranked = np.argsort(meters.round(_DECIMALS), kind="stable")
        clusters, firsts = np.unique(labels[ranked], return_index=True)
        stops[clusters] = features.positions[ranked[firsts]]
        return Placed(stops, memberships)

    def _cover(self, features: Features, most: int) -> Placed:
        """As few stops as reach every node."""
        reach, covering = self._state.transfer.reach, {}

        def covers(count: int) -> bool:
            placed = self._stops_of(features, count)
            if count == most or KDTree(placed.positions).query(features.positions)[0].max() <= reach:
                covering[count] = placed
            return count in covering

        least = min(far_apart(features.positions, 2 * reach), most)
        self._last_cover = fewest_that_cover(covers, least, most, self._last_cover)
        return covering[self._last_cover]

    def _by_index(self, features: Features, most: int) -> Placed:
        """The index judges fuzzy partitions, so that every method ends up with the same count."""
        if most <= 2:
            return self._stops_of(features, most)
        choice = clustering.choose_clusters(
            features.points,
            str(self.keys.clusters),
            fuzzifier=self.keys.fuzzifier,
            weights=features.weights,
            most=most,
            seed=self._rng,
            restarts=1,  # it is done again at each placement
        )
        return self._stops_of(features, choice.clusters)

    @classmethod
    def defaults_in(cls, scenario: Scenario) -> dict[str, Any]:
        return {"clusters": default_clusters(scenario)}

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        used = super().used_keys(given)
        if given["features"] in (["position"], ("position",)):
            used.remove("feature_weights")
        if given["weighting"] != "urgency":
            used.remove("urgency_exponent")
        if given["weighting"] != "price":
            used.remove("price_exponent")
        if given["clusters"] not in tuple(clustering.INDICES):
            used.remove("fuzzifier")
        return used

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        if isinstance(keys.clusters, int):
            yield from too_many_clusters(scenario, keys.clusters)

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        return f"{cls.describe_stop(keys)} {cls.describe_count(keys)}, {cls.describe_renewal(keys)},"

    @classmethod
    def describe_stop(cls, keys: KeysInResults) -> str:
        return _STOPS[keys.value("stop")]

    @classmethod
    def describe_count(cls, keys: KeysInResults) -> str:
        match keys.value("clusters"):
            case "cover":
                return "as many clusters as it takes to reach every node"
            case str(index):
                return f"as many clusters as the {index.replace('_', '-')} index picks"
        count = keys.text("clusters")
        return "1 cluster" if count == "1" else f"{count} clusters"

    @classmethod
    def describe_method(cls, keys: KeysInResults) -> str:
        return cls.filled(cls.method_words, keys)

    @classmethod
    def describe_clustering(cls, keys: KeysInResults) -> str:
        features = listed(_FEATURES.get(feature, feature) for feature in keys.value("features"))
        text = f"{cls.describe_method(keys)} on {features}"
        if keys.value("weighting") != "none":
            text += f", weighted by {keys.value('weighting')}"
        return text

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        weighting = keys.value("weighting")
        return [_WEIGHTINGS[weighting]] if weighting in _WEIGHTINGS else []
