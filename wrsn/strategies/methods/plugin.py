"""A user's clustering method: a function of (points, clusters, weights, rng) that gives the clusters."""

import inspect
from typing import Any

import numpy as np

from wrsn.clustering import Fit
from wrsn.common.arrays import NEGLIGIBLE
from wrsn.common.model import Code, KeysInResults, Plugin, PluginKeys, describe_parameters
from wrsn.network.state import NetworkState
from wrsn.strategies.fcm import Features, Partition
from wrsn.strategies.methods.clustered import Clustered

# A method gets each of these by having an argument of that name, with no default.
ON_REQUEST = ("positions", "charging_range", "sinks", "nodes", "feature_names", "fuzzifier")


class PluginMethod(Clustered, Plugin):
    """Calls the user's function, and checks what it returns."""

    partial_memberships = True
    fixed_arguments = 4

    class Keys(PluginKeys, Clustered.Keys):
        pass

    def __init__(self, keys: Keys, state: NetworkState, rng: np.random.Generator, code: Code) -> None:
        super().__init__(keys, state, rng)
        self._method, self._parameters = code, keys.fresh_parameters()
        self._asked_for = [name for name in self.asks_for(code) if name not in self._parameters]

    def partition(self, features: Features, count: int) -> Partition:
        points, weights = features.points.copy(), features.weights.copy()
        answer = self._method(points, count, weights, self._rng, **self._extras(features), **self._parameters)
        objective, fuzzifier = np.empty(0), self.keys.fuzzifier if "fuzzifier" in self._asked_for else None
        if isinstance(answer, Fit):
            objective, fuzzifier = np.array(answer.history, dtype=float), answer.fuzzifier
            answer = answer.centers, answer.memberships
        centers, memberships = (np.array(part, dtype=float) for part in answer)
        in_meters = "positions" in self._asked_for
        nodes, columns = features.nodes.positions.shape if in_meters else points.shape
        if centers.ndim != 2 or centers.shape[1] != columns or memberships.shape != (nodes, len(centers)):
            raise ValueError(
                f"the method gave centers of shape {centers.shape} and memberships of shape"
                f" {memberships.shape}; they must be (c, {columns}) and ({nodes}, c)"
            )
        if not (np.isfinite(centers).all() and np.allclose(memberships.sum(axis=1), 1)):
            raise ValueError(
                "the method must give finite centers, and memberships that sum to 1 for each point"
            )
        places = centers if in_meters else features.in_meters(centers)
        if in_meters:  # the other columns of a center are then the weighted means of its members'
            shares = memberships * features.weights[:, None]
            means = shares.T @ features.points / np.maximum(shares.sum(axis=0), NEGLIGIBLE)[:, None]
            centers = np.column_stack([(places - features.origin) / features.scale, means[:, 2:]])
        return Partition(centers, places, memberships.view, features.weights, objective, fuzzifier)

    def _extras(self, features: Features) -> dict[str, Any]:
        offered = {
            "positions": features.nodes.positions.copy(),
            "nodes": features.nodes,
            "feature_names": features.names,
            "fuzzifier": self.keys.fuzzifier,
            "charging_range": self._state.transfer.range,
            "sinks": self._state.network.sinks.copy(),
        }
        return {name: offered[name] for name in self._asked_for}

    @classmethod
    def asks_for(cls, code: Code) -> list[str]:
        """The names in `ON_REQUEST` that the code takes as further arguments with no default."""
        try:
            theirs = list(inspect.signature(code).parameters.values())[cls.fixed_arguments :]
        except (TypeError, ValueError):  # compiled code may have no signature
            return []
        return [one.name for one in theirs if one.name in ON_REQUEST and one.default is one.empty]

    @classmethod
    def takes(cls, code: Code) -> dict[str, bool] | None:
        """What wrsn gives on request is not needed among the `parameters`."""
        taken = super().takes(code)
        return taken and {name: needed and name not in ON_REQUEST for name, needed in taken.items()}

    @classmethod
    def describe_method(cls, keys: KeysInResults) -> str:
        return f"the method {keys.value('method')}{describe_parameters(keys)}"
