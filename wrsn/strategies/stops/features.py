"""From the state of the nodes to the points and weights that are clustered."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import AfterValidator, Field

from wrsn.arrays import Floats, Indices, seconds_to_use
from wrsn.network.state import NetworkState
from wrsn.routing.prices import PriceKeys, prices
from wrsn.values.model import Conflict
from wrsn.values.quantities import Number, one_message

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
