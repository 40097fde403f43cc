"""Fuzzy c-means (FCM) for charging: from the state of the nodes to the places where a charger stops.

1. Features. Each node becomes a point, made of its position and of other features such as its energy.
2. Weights. A node that will die soon counts for more, and so draws a center toward itself.
3. Clusters. C-means finds the centers v and the memberships u that make J = Σ_j Σ_i w_j u_ij^m ‖x_j − v_i‖²
   small, for points x with weights w.
4. Stops. The position of each center is a stop.

The preset `fcm` has the features position, energy and traffic, urgency weights, and fuzzy clusters. `hcm` has
hard clusters instead. `kmeans` has hard clusters, position alone, and equal weights. By default m is 2, and n
nodes make ⌊√n⌋ clusters. Each fit starts anew, from centers that are drawn as in k-means++.

Memberships decide where the centers lie. After that, a node is served from its nearest stop.

`Clustered.place` in methods/clustered.py calls these steps, and clustering/updates.py has the update of
c-means. stops.py says when the steps are taken again, and urgent.py says where the charger drives next.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, Field

from wrsn import clustering
from wrsn.clustering.inputs import binary_scale
from wrsn.common.arrays import Floats, Indices, read_only
from wrsn.common.quantities import Count, Number, Text, Tunable, one_message
from wrsn.errors import RunError
from wrsn.models.routing.prices import PriceKeys, prices
from wrsn.strategies.nodes import Nodes
from wrsn.strategies.sampling import Sample

# 1. Features

Feature = Callable[[Nodes], ArrayLike]

# The features beside position. A user adds to them with `FEATURES` in a plug-in, or with a node file's
# column.
FEATURES: dict[str, Feature] = {
    "energy": lambda nodes: nodes.energy,
    "traffic": lambda nodes: nodes.traffic,
    "drain": lambda nodes: nodes.drain,
    "time_to_live": lambda nodes: nodes.time_to_live,
    "sink_distance": lambda nodes: nodes.sink_distance,
    "hops": lambda nodes: nodes.hops,
    "degree": lambda nodes: nodes.degree,
}
POSITION = "position"
FEATURE_WEIGHT = 0.3  # against 1 for each of x and y
# A feature that varies by less than this share of its mean is constant, and the rest is rounding noise.
_NOISE = 1e-9


def _in_one_order(features: tuple[str, ...]) -> tuple[str, ...]:
    """Sorts the features, so that the order typed is no part of a run's identity.

    Built-in ones come first.
    """
    if POSITION not in features:
        raise ValueError("a stop is the position of a center, so position must be a feature. Add it.")
    built_in = [name for name in (POSITION, *FEATURES) if name in features]
    return *built_in, *sorted(set(features) - set(built_in))


_Weight = Annotated[Number, Field(ge=0, le=1000)]
_FeatureName = Annotated[Text, Field(examples=[POSITION, *FEATURES])]


class FeatureKeys(PriceKeys):
    """The keys of a strategy that say what is clustered."""

    features: Annotated[tuple[_FeatureName, ...], AfterValidator(_in_one_order)] = Field(
        default=(POSITION,),
        description="The nodes are clustered by these features. You may add a column of the node file, or a"
        " plug-in's feature.",
    )
    feature_weights: Annotated[
        _Weight | dict[Text, _Weight],
        one_message("a weight from 0 to 1000, or such a weight for each feature"),
        Tunable(0.03, 10, log=True),
    ] = Field(
        default=FEATURE_WEIGHT,
        title="Feature weight",
        description="Each feature except position is standardized and then multiplied by this weight. Give"
        " one weight, or a mapping such as `{energy: 1, traffic: 0.1}`.",
    )
    weighting: Literal["none", "drain", "urgency", "price"] = Field(
        default="none",
        description="A node pulls on the cluster centers in proportion to its `drain`, `urgency` or `price`."
        " With `none`, all nodes pull equally.",
    )
    urgency_exponent: Annotated[Number, Field(gt=0, le=20), Tunable(0.5, 20, log=True)] = Field(
        default=2.0,
        title="Urgency exponent",
        description="A node's urgency is `(drain / usable energy)` to this power.",
    )

    def weight_of(self, feature: str) -> float:
        weights = self.feature_weights
        return weights.get(feature, FEATURE_WEIGHT) if isinstance(weights, dict) else weights


@dataclass(frozen=True)
class Features:
    """What is clustered: a point and a weight for each node. `names` has one for each column of `points`."""

    nodes: Nodes
    names: tuple[str, ...]
    points: Floats  # (n, p). The first two columns are x and y, less `origin` and divided by `scale`
    weights: Floats  # (n,)
    origin: Floats
    scale: float

    def in_meters(self, centers: Floats) -> Floats:
        """The positions (c, 2) of centers (c, p)."""
        return centers[:, :2] * self.scale + self.origin


def node_features(nodes: Nodes, keys: FeatureKeys, own: Mapping[str, Feature] | None = None) -> Features:
    """Each node's point and weight.

    The features are scaled alike, since meters, joules and bit/s cannot be added. `own` are the user's
    features.
    """
    others = keys.features[1:]
    points = np.empty((len(nodes), 2 + len(others)))
    origin = nodes.positions.sum(axis=0) / len(nodes)
    offsets = nodes.positions - origin
    # One factor for x and y, so that distances keep their proportions.
    scale = math.sqrt(np.vdot(offsets, offsets) / offsets.size) or 1.0
    points[:, :2] = offsets / scale
    for column, name in enumerate(others, 2):
        points[:, column] = _z_score(_values(name, nodes, own or {})) * keys.weight_of(name)
    return Features(nodes, ("x", "y", *others), points, node_weights(nodes, keys), origin, scale)


def _values(name: str, nodes: Nodes, own: Mapping[str, Feature]) -> Floats:
    """One feature's value for each node. It is built in, or the user's own, or a column of the node file."""
    if name in FEATURES:
        return np.asarray(FEATURES[name](nodes), dtype=float)
    given: Any = own[name](nodes) if name in own else nodes.column(name)
    try:
        values: Floats = np.ma.array(given, dtype=float).filled(np.nan)
    except (TypeError, ValueError):
        given = None
    if given is None:
        raise RunError(f"the feature {name!r} gives no numbers. It must return one for each node.")
    if values.shape != (len(nodes),):
        cause = f"the feature {name!r} has the shape {values.shape}"
        raise RunError(f"{cause}. It must give one number for each node, as ({len(nodes)},).")
    if not np.isfinite(values).all():
        row = int(np.isfinite(values).argmin())
        cause = f"the feature {name!r} is {values[row]} for node {nodes.ids[row]}"
        raise RunError(f"{cause}. It must be a finite number for every node.")
    return values / binary_scale(values)  # so that very large and very small values can be squared


def _z_score(values: Floats) -> Floats:
    """The values less their mean, over their standard deviation. A constant feature becomes 0."""
    mean = values.sum() / len(values)
    centered = values - mean
    spread = math.sqrt(centered @ centered / len(values))
    if spread <= _NOISE * abs(mean):
        return np.zeros(len(values))
    return np.asarray(centered / spread)


# 2. Weights


def node_weights(nodes: Nodes, keys: FeatureKeys) -> Floats:
    """Each node's weight w_j in the objective. The largest is 1."""
    if keys.weighting == "price":
        return prices(nodes.usable, nodes.alive, keys.price_exponent)
    if keys.weighting == "none" or not nodes.drain.any():
        return np.ones(len(nodes))
    if keys.weighting == "drain":
        return np.asarray(nodes.drain / nodes.drain.max())
    urgency = nodes.drain / nodes.usable  # 1 over the time to live
    return np.asarray((urgency / urgency.max()) ** keys.urgency_exponent)


# 3. Clusters

# A fit ends when an iteration lowers J by less than this share. Stops need not be placed to the millimeter.
TOLERANCE = 1e-3

Fuzzifier = Annotated[Number, Field(gt=1, le=100, title="Fuzzifier"), Tunable(1.1, 4)]
MinMembership = Annotated[
    Number,
    Field(gt=0, le=1, title="Membership that lets a node count in a second cluster"),
    Tunable(0.05, 0.6),
]
Restarts = Annotated[Count, Field(ge=1, le=1000)]


class Partition(NamedTuple):
    """The c clusters that a method found."""

    centers: Floats  # (c, p), in the space of the points
    places: Floats  # (c, 2), the centers' positions in meters
    memberships: Callable[[], Floats]  # gives (n, c). In a large network they cost more than the fit
    weights: Floats  # (n,), as they were fitted
    objective: Floats = np.empty(0)  # J after each iteration, if the method has one
    fuzzifier: float | None = None


def cmeans(
    points: Floats,
    count: int,
    weights: Floats,
    rng: np.random.Generator,
    restarts: int,
    fuzzifier: float | None,
) -> clustering.Fit:
    """Fuzzy c-means or, with no fuzzifier, hard c-means. Both get the same seeding and the same effort."""
    shared: dict[str, Any] = {"weights": weights, "seed": rng, "restarts": restarts, "tolerance": TOLERANCE}
    if fuzzifier is None:
        return clustering.hard_cmeans(points, count, **shared)
    return clustering.fuzzy_cmeans(points, count, fuzzifier, **shared)


def cluster(
    features: Features,
    count: int,
    rng: np.random.Generator,
    restarts: int,
    fuzzifier: float | None,
    sample: Sample | None = None,
) -> Partition:
    """`count` hard or fuzzy clusters of the nodes.

    In a large network the centers are fitted on a `sample`.
    """
    points, weights = features.points, features.weights
    if sample is None:
        fit = cmeans(points, count, weights, rng, restarts, fuzzifier)
        memberships = partial(np.asarray, fit.memberships)
    else:
        fit = cmeans(points[sample.rows], count, sample.weights, rng, restarts, fuzzifier)
        memberships, weights = partial(fit.place, points), np.zeros(len(points))
        weights[sample.rows] = sample.weights
    return Partition(
        fit.centers, features.in_meters(fit.centers), memberships, weights, fit.history, fuzzifier
    )


# 4. Stops

Stop = Literal["center", "nearest_node", "neediest"]
# Distances to a center are compared to this many decimals of a meter, so that the earlier of equals wins.
_DECIMALS = 6


def stops_of(nodes: Nodes, partition: Partition, stop: Stop) -> Floats:
    """The (c, 2) stops in meters: each cluster's center, or else one of its members."""
    stops = partition.places.copy()
    if stop == "center":
        return stops
    labels = partition.memberships().argmax(axis=1)
    if stop == "neediest":
        ranked = nodes.neediest_first()
    else:
        meters = np.hypot(*(nodes.positions - stops[labels]).T)
        ranked = np.argsort(meters.round(_DECIMALS), kind="stable")
    clusters, firsts = np.unique(labels[ranked], return_index=True)
    stops[clusters] = nodes.positions[ranked[firsts]]  # a cluster with no member keeps its center
    return stops


# What a run keeps of these steps


@dataclass(frozen=True, eq=False)
class Clustering:
    """One clustering that a run used, of n nodes with p features into c clusters.

    Attributes:
        time_s: when it was made.
        nodes: (n,) the rows of `run.nodes` that were clustered.
        feature_names: a name for each column of `points`. The first two are x and y.
        points: (n, p) the features, scaled and weighted.
        weights: (n,) the weights in the objective. A node that was left out of a sample has 0.
        centers: (c, p) in the space of `points`.
        stops: (c, 2) in meters.
        objective: J after each iteration. It is empty for a method that gives none.
        scores: the validity index for each number of clusters that was tried, if an index chose the number.
        fuzzifier: m, or None if the clusters are hard or the method names none.
    """

    time_s: float
    nodes: Indices = field(repr=False)
    feature_names: tuple[str, ...]
    points: Floats = field(repr=False)
    weights: Floats = field(repr=False)
    centers: Floats = field(repr=False)
    stops: Floats = field(repr=False)
    objective: Floats = field(repr=False)
    scores: dict[int, float]
    fuzzifier: float | None
    _memberships: Callable[[], Floats] = field(repr=False)

    @cached_property
    def memberships(self) -> Floats:
        """(n, c): each node's membership in each cluster. A row sums to 1."""
        return read_only(self._memberships())
