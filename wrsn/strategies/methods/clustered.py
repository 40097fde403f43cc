"""The methods that cluster: their keys, the number of clusters, and their words in the methods paragraph.

The steps themselves are in ../fcm.py.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field
from scipy.spatial import KDTree

from wrsn import clustering
from wrsn.common.arrays import Floats
from wrsn.common.model import Conflict, KeysInResults
from wrsn.common.quantities import Count, one_message, one_of
from wrsn.common.wording import listed
from wrsn.models.routing.prices import DEFINITION
from wrsn.scenario import Scenario
from wrsn.strategies import fcm, sampling
from wrsn.strategies.cluster_count import default_clusters, far_apart, fewest_that_cover, too_many_clusters
from wrsn.strategies.fcm import Clustering, Feature, Features, Partition
from wrsn.strategies.nodes import Nodes
from wrsn.strategies.stops import Placed, Placement

INDEX_TOLERANCE = 1e-4  # of the fits that a validity index judges
_COUNTS = ("cover", *clustering.INDICES)
_STOPS = {
    "center": "the centers of",
    "nearest_node": "the member nearest to the center in each of",
    "neediest": "the member with the least time to live in each of",
}
_WEIGHTINGS = {
    "urgency": "Urgency is a node's drain over its usable energy, raised to an exponent",
    "price": DEFINITION,
}
_FEATURE_WORDS = {
    "energy": "residual energy",
    "time_to_live": "time to live",
    "sink_distance": "distance to the nearest sink",
    "hops": "hops to a sink",
    "degree": "number of live neighbors",
}


class ClusteringLog:
    """The clusterings of one run: all of them with `keeps_all`, and otherwise the first."""

    def __init__(self, keeps_all: bool = False) -> None:
        self._keeps_all = keeps_all
        self.kept: list[Clustering] = []
        self.first_until = math.inf  # when the first gave way to the second

    def add(self, made: Clustering) -> None:
        if self.kept and made.time_s > self.kept[0].time_s:
            self.first_until = min(self.first_until, made.time_s)
        if self._keeps_all or not self.kept:
            self.kept.append(made)


class Clustered(Placement):
    """A placement with a stop for each cluster.

    A subclass gives `partition`, and `method_words` to name it.
    """

    fixed_drains = True
    makes_clusters = True
    method_words: ClassVar[str]

    class Keys(Placement.Keys, fcm.FeatureKeys):
        clusters: Annotated[
            Annotated[Count, Field(ge=1)] | one_of(_COUNTS),  # type: ignore[valid-type]
            one_message("a whole number of at least 1, cover, or a validity index", _COUNTS),
        ] = Field(
            default=1,
            description="This is the number of clusters, stops or cluster heads. For c-means, `cover`"
            " takes about the fewest clusters that put every node in range of a stop. A validity index can"
            " also choose the number, up to ⌊√n⌋. The default is ⌊√n⌋ for n nodes.",
        )
        fuzzifier: fcm.Fuzzifier = Field(
            default=2.0,
            description="This is the exponent m of fuzzy c-means. The nearer it is to 1, the harder the"
            " clusters are.",
        )
        stop: fcm.Stop = Field(
            default="center",
            description="A cluster's stop is at its `center`, at the member nearest to the center"
            " (`nearest_node`), or at the member with the least time to live (`neediest`).",
        )

    keys: Keys
    # The strategy sets these two when it builds the placement for a run.
    own_features: Mapping[str, Feature] | None = None
    log: ClusteringLog | None = None
    _last_cover = 0  # the count that `clusters: cover` last found

    @abstractmethod
    def partition(self, features: Features, count: int) -> Partition:
        """Divides the nodes into at most `count` clusters."""

    def place(self) -> Placed:
        nodes = Nodes(self._state)
        features = fcm.node_features(nodes, self.keys, self.own_features)
        most, scores = sampling.count_distinct(features.points), dict[int, float]()
        if self.keys.clusters == "cover":
            partition, stops = self._fewest_that_cover(features, most)
        else:
            count = self.keys.clusters
            if not isinstance(count, int):
                count, scores = self._count_by_index(features, min(math.isqrt(len(nodes)), most))
            partition, stops = self._with_stops(features, min(count, most))
        made = Clustering(
            time_s=self._state.now,
            nodes=nodes.rows,
            feature_names=features.names,
            points=features.points,
            weights=partition.weights,
            centers=partition.centers,
            stops=stops,
            objective=partition.objective,
            scores=scores,
            fuzzifier=partition.fuzzifier,
            _memberships=partition.memberships,
        )
        if self.log:
            self.log.add(made)
        return Placed(stops, lambda: made.memberships)

    @property
    def most_stops(self) -> int:
        count = self.keys.clusters
        is_bounded = isinstance(count, int) and "clusters" in self.keys.model_fields_set
        return count if is_bounded else len(self._state.alive)

    def _with_stops(self, features: Features, count: int) -> tuple[Partition, Floats]:
        partition = self.partition(features, count)
        return partition, fcm.stops_of(features.nodes, partition, self.keys.stop)

    def _fewest_that_cover(self, features: Features, most: int) -> tuple[Partition, Floats]:
        """The partition with the fewest stops that reach every node."""
        reach, positions, covering = self._state.transfer.reach, features.nodes.positions, {}

        def covers(count: int) -> bool:
            partition, stops = self._with_stops(features, count)
            if count == most or KDTree(stops).query(positions)[0].max() <= reach:
                covering[count] = partition, stops
            return count in covering

        least = min(far_apart(positions, 2 * reach), most)
        self._last_cover = fewest_that_cover(covers, least, most, self._last_cover)
        return covering[self._last_cover]

    def _count_by_index(self, features: Features, most: int) -> tuple[int, dict[int, float]]:
        """The best count and the scores of all.

        Fuzzy fits are judged, so every method gets the same count.
        """
        if most <= 2:
            return most, {}
        choice = clustering.choose_clusters(
            features.points,
            str(self.keys.clusters),
            fuzzifier=self.keys.fuzzifier,
            weights=features.weights,
            most=most,
            seed=self._rng,
            tolerance=INDEX_TOLERANCE,
        )
        return choice.clusters, choice.scores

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
                fits = "plain FCM fits of 2 to √n clusters"
                return f"as many clusters as the {index.replace('_', '-')} index picks each time among {fits}"
        count = keys.text("clusters")
        return "1 cluster" if count == "1" else f"{count} clusters"

    @classmethod
    def describe_method(cls, keys: KeysInResults) -> str:
        return cls.filled(cls.method_words, keys)

    @classmethod
    def describe_clustering(cls, keys: KeysInResults) -> str:
        features = listed(_FEATURE_WORDS.get(feature, feature) for feature in keys.value("features"))
        text = f"{cls.describe_method(keys)} on {features}"
        if keys.value("weighting") != "none":
            text += f", weighted by {keys.value('weighting')}"
        return text

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        weighting = keys.value("weighting")
        scaling = "Each feature but position is z-scored and weighted, and x and y are scaled by one factor"
        sentences = [scaling] if len(keys.value("features")) > 1 else []
        return sentences + ([_WEIGHTINGS[weighting]] if weighting in _WEIGHTINGS else [])


class CMeans(Clustered):
    """What hard and fuzzy c-means share, so that both get the same effort."""

    class Keys(Clustered.Keys):
        restarts: fcm.Restarts = Field(
            default=1, description="C-means is fitted this many times, and the best fit is kept."
        )
        sample: Annotated[
            Annotated[Count, Field(ge=2)] | Literal["all"],
            one_message("a whole number of nodes for each cluster, at least 2, or all", ("all",)),
        ] = Field(
            default="all",
            description="C-means is fitted to a sample with at least this many nodes for each cluster. `all`"
            f" turns sampling off. The default is `{sampling.NODES_A_CLUSTER}` from"
            f" {sampling.LARGE_NETWORK:,} nodes on, and else `all`.",
        )

    keys: Keys

    def partition(self, features: Features, count: int) -> Partition:
        keys, sample = self.keys, None
        if keys.sample != "all":
            least = keys.sample * count
            if len(self._state.alive) >= sampling.LARGE_NETWORK:
                least = max(least, sampling.QUICK_PAIRS // count)
            sample = sampling.draw_sample(features.points, features.weights, count, least, self._rng)
        fuzzifier = keys.fuzzifier if self.partial_memberships else None
        return fcm.cluster(features, count, self._rng, keys.restarts, fuzzifier, sample)

    @classmethod
    def defaults_in(cls, scenario: Scenario) -> dict[str, Any]:
        is_large = scenario.network.nodes.count >= sampling.LARGE_NETWORK
        return super().defaults_in(scenario) | {"sample": sampling.NODES_A_CLUSTER if is_large else "all"}

    @classmethod
    def describe_clustering(cls, keys: KeysInResults) -> str:
        text = super().describe_clustering(keys)
        return f"{text}, on a sample of the nodes" if _samples(keys) else text

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        sentence = (
            f"A sample is drawn by weight for each fit. It has at least {keys.text('sample')} nodes a"
            f" cluster, and at least twice as many as hold {100 * sampling.MOST_WEIGHT:g} % of the weight."
            f" From {sampling.LARGE_NETWORK:,} nodes on, it has at least {sampling.QUICK_PAIRS:,} over the"
            " number of clusters"
        )
        fit = (
            "Each c-means fit starts from k-means++ centers, and ends when an iteration lowers its objective"
            f" by less than {100 * fcm.TOLERANCE:g} %"
        )
        return [*super().definitions(keys), fit, *[sentence] * _samples(keys)]


def _samples(keys: KeysInResults) -> bool:
    return bool(keys.value("sample") != "all" and keys.value("weighting") != "none")


class HardCMeans(CMeans):
    """Hard c-means, which on positions alone and without weights is K-means."""

    name = "hard"
    method_words = "hard c-means"


class FuzzyCMeans(CMeans):
    """Fuzzy c-means."""

    name = "fuzzy"
    method_words = "fuzzy c-means"
    partial_memberships = True

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        return super().used_keys(given) | {"fuzzifier"}
