"""A user's clustering method: (points, clusters, weights, rng, **parameters) -> (centers, memberships)."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.network.state import NetworkState
from wrsn.strategies.stops.clustered import Clustered
from wrsn.strategies.stops.features import Features
from wrsn.values.model import KeysInResults
from wrsn.values.plugin import Code, Plugin, PluginKeys, describe_parameters


class PluginMethod(Clustered, Plugin):
    partial_memberships = True
    handed = 4

    class Keys(PluginKeys, Clustered.Keys):
        pass

    def __init__(self, keys: Keys, state: NetworkState, rng: np.random.Generator, code: Code) -> None:
        super().__init__(keys, state, rng)
        self._method, self._parameters = code, keys.fresh_parameters()

    def partition(self, features: Features, count: int) -> tuple[Floats, Floats]:
        points, weights = features.points.copy(), features.weights.copy()
        answer = self._method(points, count, weights, self._rng, **self._parameters)
        centers, memberships = (np.array(part, dtype=float) for part in answer)
        nodes, columns = points.shape
        if centers.ndim != 2 or centers.shape[1] != columns or memberships.shape != (nodes, len(centers)):
            raise ValueError(
                f"the method gave centers of shape {centers.shape} and memberships of shape"
                f" {memberships.shape}; they must be (c, {columns}) and ({nodes}, c)"
            )
        if not (np.isfinite(centers).all() and np.allclose(memberships.sum(axis=1), 1)):
            raise ValueError(
                "the method must give finite centers, and memberships that sum to 1 for each point"
            )
        return features.in_meters(centers), memberships

    @classmethod
    def describe_method(cls, keys: KeysInResults) -> str:
        return f"the method {keys.value('method')}{describe_parameters(keys)}"
