"""FCM"""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, get_args

import numpy as np
from pydantic import AfterValidator, Field
from scipy.spatial import KDTree

from wrsn import clustering
from wrsn.common.arrays import Floats, Indices, seconds_to_use
from wrsn.common.model import Conflict, KeysInResults
from wrsn.common.quantities import Count, Number, one_message, one_of
from wrsn.common.wording import listed
from wrsn.models.routing.prices import DEFINITION, PriceKeys, prices
from wrsn.network.state import NetworkState
from wrsn.scenario import Scenario
from wrsn.strategies.cluster_count import default_clusters, far_apart, fewest_that_cover, too_many_clusters
from wrsn.strategies.stops import Memberships, Placed, Placement

Feature = Literal["position", "energy", "traffic", "drain", "time_to_live"]
WeightedFeature = Literal["energy", "traffic", "drain", "time_to_live"]

FEATURE_WEIGHT = 0.3
# Usable energy counts as at least this share of capacity, which keeps urgency finite at the floor.
NEARLY_EMPTY = 1e-3
# A feature that varies by less than this share of its mean is constant, and the rest is rounding noise.
_NOISE = 1e-9


def _in_one_order(features: tuple[Feature, ...]) -> tuple[Feature, ...]:
    """Sorts the features, so that the order typed is no part of a run's identity."""
    if "position" not in features:
        raise ValueError("a stop is the position of a center, so position must be a feature. Add it.")
    return tuple(name for name in get_args(Feature) if name in features)


_Weight = Annotated[Number, Field(ge=0, le=1000)]


class FeatureKeys(PriceKeys):
    features: Annotated[tuple[Feature, ...], AfterValidator(_in_one_order)] = ("position",)
    feature_weights: Annotated[
        _Weight | dict[WeightedFeature, _Weight],
        one_message(f"a weight from 0 to 1000, or such weights for {', '.join(get_args(WeightedFeature))}"),
    ] = Field(default=FEATURE_WEIGHT, title="Feature weight")
    weighting: Literal["none", "drain", "urgency", "price"] = "none"
    urgency_exponent: Annotated[Number, Field(gt=0, le=20)] = Field(default=2.0, title="Urgency exponent")

    def weight_of(self, feature: Any) -> float:
        weights = self.feature_weights
        return weights.get(feature, FEATURE_WEIGHT) if isinstance(weights, dict) else weights

    def idle_weights(self) -> Iterator[Conflict]:
        weighted = self.feature_weights if isinstance(self.feature_weights, dict) else {}
        for feature in sorted(set(weighted) - set(self.features)):
            yield Conflict("feature_weights", f"{feature} is not a feature here", "Add it to features.")


@dataclass(frozen=True)
class Features:
    """A row per chargeable node. The first two columns of `points` are the position, scaled."""

    points: Floats
    weights: Floats
    positions: Floats
    origin: Floats
    scale: float

    def distinct(self, rows: Indices | None = None) -> int:
        """How many different points there are, in all or in these rows."""
        points = self.points if rows is None else self.points[rows]
        if np.diff(np.sort(points[:, 0])).all():  # the usual case, and far quicker to see
            return len(points)
        return len(np.unique(points, axis=0))

    def in_meters(self, centers: Floats) -> Floats:
        return centers[:, :2] * self.scale + self.origin


def node_features(state: NetworkState, keys: FeatureKeys) -> Features:
    network = state.network
    nodes = state.chargeable.nonzero()[0]
    positions = network.positions[nodes]
    least = NEARLY_EMPTY * (network.capacity - network.floor)
    usable = np.maximum(state.batteries.energy - network.floor, least)[nodes]
    drain = state.demand[nodes]
    others = [name for name in keys.features if name != "position"]

    points = np.empty((len(nodes), 2 + len(others)))
    origin = positions.sum(axis=0) / len(nodes)
    offsets = positions - origin
    # One factor for x and y, so that distances keep their proportions.
    scale = math.sqrt(np.vdot(offsets, offsets) / offsets.size) or 1.0
    points[:, :2] = offsets / scale
    for column, name in enumerate(others, 2):
        points[:, column] = _z_score(_feature(name, state, nodes, usable)) * keys.weight_of(name)

    if keys.weighting == "price":
        weights = prices(usable, state.alive[nodes], keys.price_exponent)
    else:
        weights = _weights(keys, drain, usable)
    return Features(points, weights, positions, origin, scale)


def _weights(keys: FeatureKeys, drain: Floats, usable: Floats) -> Floats:
    """The largest is 1. Where no node drains anything, all are."""
    if keys.weighting == "none" or not drain.any():
        return np.ones(len(drain))
    if keys.weighting == "drain":
        return np.asarray(drain / drain.max())
    urgency = drain / usable
    return np.asarray((urgency / urgency.max()) ** keys.urgency_exponent)


def _feature(name: str, state: NetworkState, nodes: Indices, usable: Floats) -> Floats:
    match name:
        case "energy":
            return state.batteries.energy[nodes]
        case "traffic":
            return state.traffic[nodes]
        case "drain":
            return state.demand[nodes]
        case _:  # a node that drains nothing counts as the longest-lived of the others
            seconds = seconds_to_use(usable, state.demand[nodes])
            return np.asarray(np.minimum(seconds, seconds.max(where=seconds < math.inf, initial=0.0)))


def _z_score(values: Floats) -> Floats:
    mean = values.sum() / len(values)
    centered = values - mean
    spread = math.sqrt(centered @ centered / len(values))
    if spread <= _NOISE * abs(mean):
        return np.zeros(len(values))
    return np.asarray(centered / spread)


# A fit ends when an iteration gains less than this share. Stops need not be placed to the millimeter.
TOLERANCE = 1e-3

Fuzzifier = Annotated[Number, Field(gt=1, le=100, title="Fuzzifier")]
MinMembership = Annotated[
    Number, Field(gt=0, le=1, title="Membership that lets a node count in a second cluster")
]
Restarts = Annotated[Count, Field(ge=1, le=1000)]


def cmeans(
    points: Floats,
    count: int,
    weights: Floats,
    rng: np.random.Generator,
    restarts: int,
    fuzzifier: float | None,
) -> clustering.Fit:
    """With no fuzzifier, hard c-means."""
    shared: dict[str, Any] = {"weights": weights, "seed": rng, "restarts": restarts, "tolerance": TOLERANCE}
    if fuzzifier is None:
        return clustering.hard_cmeans(points, count, **shared)
    return clustering.fuzzy_cmeans(points, count, fuzzifier, **shared)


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
    "price": DEFINITION,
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


# From this many nodes on, a network is sampled by default, with at least this many nodes for each cluster.
LARGE_NETWORK, NODES_A_CLUSTER = 1000, 5
# A sample is also twice as large as the heaviest nodes that hold this share of the weight, so equal weights
# leave no node out. On five nodes a cluster, K-means would end a quarter above its usual objective.
MOST_WEIGHT = 0.9
# A fit of this many pairs of a node and a cluster is quick. So the sample of a large network is never
# smaller, which spares few clusters the error of a tiny sample.
QUICK_PAIRS = 20_000


class SampledCMeans(Clustered):
    """What hard and fuzzy c-means share, so that both get the same effort."""

    class Keys(Clustered.Keys):
        restarts: Restarts = 1
        sample: Annotated[
            Annotated[Count, Field(ge=2)] | Literal["all"],
            one_message("a whole number of nodes for each cluster, at least 2, or all", ("all",)),
        ] = Field(default="all", description=f"By default {NODES_A_CLUSTER}, from {LARGE_NETWORK} nodes on")

    keys: Keys

    def _fit(self, features: Features, count: int, fuzzifier: float | None) -> tuple[Floats, Memberships]:
        """As `partition`. With no fuzzifier, hard c-means."""
        points, restarts = features.points, self.keys.restarts
        if drawn := self._draw(features, count):
            rows, stands_for = drawn
            fit = cmeans(points[rows], count, stands_for, self._rng, restarts, fuzzifier)
            return features.in_meters(fit.centers), partial(fit.place, points)
        fit = cmeans(points, count, features.weights, self._rng, restarts, fuzzifier)
        return features.in_meters(fit.centers), fit.memberships

    def _draw(self, features: Features, count: int) -> tuple[Indices, Floats] | None:
        """None if no node can be left out, or the sample has too few different points."""
        if self.keys.sample == "all":
            return None
        size = max(self.keys.sample * count, 2 * _heavy_rows(features.weights))
        if len(self._state.alive) >= LARGE_NETWORK:
            size = max(size, QUICK_PAIRS // count)
        if size >= len(features.points):
            return None
        rows, stands_for = weighted_sample(features.weights, size, self._rng)
        return (rows, stands_for) if features.distinct(rows) >= count else None

    @classmethod
    def defaults_in(cls, scenario: Scenario) -> dict[str, Any]:
        is_large = scenario.network.nodes.count >= LARGE_NETWORK
        return super().defaults_in(scenario) | {"sample": NODES_A_CLUSTER if is_large else "all"}

    @classmethod
    def describe_clustering(cls, keys: KeysInResults) -> str:
        text = super().describe_clustering(keys)
        return f"{text}, on a sample of the nodes" if _samples(keys) else text

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        if not _samples(keys):
            return super().definitions(keys)
        return [
            *super().definitions(keys),
            f"A sample is drawn by weight for each fit. It has at least {keys.text('sample')} nodes a"
            f" cluster, and at least twice as many as hold {100 * MOST_WEIGHT:g} % of the weight. From"
            f" {LARGE_NETWORK:,} nodes on, it has at least {QUICK_PAIRS:,} over the number of clusters",
        ]


def _samples(keys: KeysInResults) -> bool:
    return bool(keys.value("sample") != "all" and keys.value("weighting") != "none")


def _heavy_rows(weights: Floats) -> int:
    """How many of the heaviest it takes to hold most of the weight."""
    held = np.cumsum(np.sort(weights)[::-1])
    return int(held.searchsorted(MOST_WEIGHT * held[-1])) + 1


def weighted_sample(weights: Floats, size: int, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """`size` of the rows, of which there must be more, and the weight that each then stands for.

    A row's priority is its weight over a uniform draw, and the highest are taken. One that is lighter than
    the best priority left out counts as that heavy, so any weighted sum over the sample is on average that
    over all rows. Heavy rows are always taken, as they are.
    """
    priorities = weights / (1 - rng.random(len(weights)))
    ranked = np.argpartition(-priorities, size)
    rows = np.sort(ranked[:size])
    return rows, np.maximum(weights[rows], priorities[ranked[size]])


class HardCMeans(SampledCMeans):
    """Hard c-means, which on positions alone and without weights is K-means."""

    name = "hard"
    method_words = "hard c-means"

    def partition(self, features: Features, count: int) -> tuple[Floats, Memberships]:
        return self._fit(features, count, None)


class FuzzyCMeans(SampledCMeans):
    """Fuzzy c-means."""

    name = "fuzzy"
    method_words = "fuzzy c-means"
    partial_memberships = True

    def partition(self, features: Features, count: int) -> tuple[Floats, Memberships]:
        return self._fit(features, count, self.keys.fuzzifier)

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        return super().used_keys(given) | {"fuzzifier"}
