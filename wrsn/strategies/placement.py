"""The methods that place stops: cluster centers, the nodes themselves, or wherever the LP says."""

import copy
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from wrsn import clustering
from wrsn.network.arrays import Floats
from wrsn.network.state import NetworkState
from wrsn.strategies.features import Features, node_features
from wrsn.strategies.options import Options
from wrsn.strategies.parking import best_parking
from wrsn.strategies.stops import Placement

# A user's method: (points, clusters, weights, rng, **parameters) -> (centers, memberships).
Method = Callable[..., tuple[Any, Any]]

# Stops need not be placed to the millimeter. Hard and fuzzy fits get the same effort.
TOLERANCE = 1e-3


class Placer:
    def __init__(
        self, options: Options, method: Method | None, state: NetworkState, rng: np.random.Generator
    ) -> None:
        self._options, self._method, self._state, self._rng = options, method, state, rng
        self._parameters = copy.deepcopy(options.parameters)  # what a method does to them ends with the run
        self._parking: Floats | None = None

    def __call__(self) -> Placement:
        state, options = self._state, self._options
        if options.method == "nodes" or (options.method == "anywhere" and state.transfer.contact):
            return Placement(np.unique(state.network.positions[state.chargeable], axis=0))
        if options.method == "anywhere":
            return Placement(self._anywhere())

        features = node_features(state, options)
        most = features.distinct()
        if isinstance(options.clusters, int):
            return self._cluster(features, min(options.clusters, most))
        if options.clusters == "cover":
            return self._cover(features, most)
        return self._by_index(features, min(math.isqrt(len(features.points)), most))

    def _cluster(self, features: Features, count: int) -> Placement:
        """Each cluster's stop: its center, or one of its members. A cluster with none keeps its center."""
        centers, memberships = self._centers(features, count)
        if self._options.stop == "center":
            return Placement(centers, memberships)
        assert memberships is not None
        labels = memberships.argmax(axis=1)
        if self._options.stop == "neediest":
            nodes = self._state.chargeable
            ranked = np.lexsort([self._state.batteries.energy[nodes], self._state.time_to_live()[nodes]])
        else:
            # Rounded, so that of two members equally far from their center the earlier one wins.
            meters = np.hypot(*(features.positions - centers[labels]).T).round(6)
            ranked = np.argsort(meters, kind="stable")
        clusters, firsts = np.unique(labels[ranked], return_index=True)
        centers[clusters] = features.positions[ranked[firsts]]
        return Placement(centers, memberships)

    def _centers(self, features: Features, count: int) -> Placement:
        options, points, weights = self._options, features.points, features.weights
        if options.method == "equivalence":
            return self._by_equivalence(features, count)
        if self._method is not None:
            answer = self._method(points.copy(), count, weights.copy(), self._rng, **self._parameters)
            return _checked(answer, features)
        fit = cmeans(options, points, count, weights, self._rng)
        return Placement(features.in_meters(fit.centers), fit.memberships)

    def _cover(self, features: Features, most: int) -> Placement:
        """The first count, going up, whose stops reach every node. Past 40 it goes in steps of 5 %."""
        reach = self._state.transfer.reach
        count = min(_far_apart(features.positions, 2 * reach), most)
        while True:
            placement = self._cluster(features, count)
            if count == most or KDTree(placement.positions).query(features.positions)[0].max() <= reach:
                return placement
            count = min(count + max(1, count // 20), most)

    def _by_index(self, features: Features, most: int) -> Placement:
        """The index judges fuzzy partitions, so that every method ends up with the same count."""
        if most <= 2:
            return self._cluster(features, most)
        choice = clustering.choose_clusters(
            features.points,
            str(self._options.clusters),
            fuzzifier=self._options.fuzzifier,
            weights=features.weights,
            most=most,
            seed=self._rng,
        )
        return self._cluster(features, choice.clusters)

    def _by_equivalence(self, features: Features, count: int) -> Placement:
        options = self._options
        labels = np.zeros(len(features.points), np.intp)
        if count > 1 or (len(labels) > 1 and not isinstance(options.cut, str)):
            cuts: dict[Any, dict[str, Any]] = {"finest": {"clusters": count}, "f_statistic": {"most": count}}
            labels = clustering.fuzzy_equivalence(
                features.points - features.points.min(axis=0),  # some similarities take no negative values
                standardize="none",
                similarity=options.similarity,
                **cuts.get(options.cut, {"level": options.cut}),
            ).labels
        memberships = (labels[:, None] == np.arange(labels.max() + 1)).astype(float)
        # The small addition leaves a class of weightless nodes its plain mean.
        shares = memberships * (features.weights[:, None] + 1e-100)
        return Placement(shares.T @ features.positions / shares.sum(axis=0)[:, None], memberships)

    def _anywhere(self) -> Floats:
        state, nodes = self._state, self._state.chargeable
        network = state.network
        positions, usable = network.positions[nodes], state.batteries.energy[nodes] - network.floor
        chargers = network.scenario.chargers.count
        plan = best_parking(
            positions, state.demand[nodes], usable, state.transfer, chargers, gap=0.01, start=self._parking
        )
        self._parking = plan.places[plan.shares > 0]
        # The nodes' own positions serve when the plan leaves time over.
        return np.unique(np.vstack([plan.places, positions]), axis=0)


def cmeans(
    options: Options, points: Floats, count: int, weights: Floats, rng: np.random.Generator
) -> clustering.Fit:
    """Fuzzy c-means if that is the strategy's method, else hard c-means, alike in all but fuzziness."""
    shared: dict[str, Any] = {"weights": weights, "seed": rng, "restarts": options.restarts}
    if options.method == "fuzzy":
        return clustering.fuzzy_cmeans(points, count, options.fuzzifier, tolerance=TOLERANCE, **shared)
    return clustering.hard_cmeans(points, count, tolerance=TOLERANCE, **shared)


def _far_apart(positions: Floats, distance: float) -> int:
    """How many nodes, picked greedily, are more than `distance` from each other."""
    tree, free, count = KDTree(positions), np.ones(len(positions), bool), 0
    for node in range(len(positions)):
        if free[node]:
            free[tree.query_ball_point(positions[node], distance)] = False
            count += 1
    return count


def _checked(answer: tuple[Any, Any], features: Features) -> Placement:
    centers, memberships = (np.array(part, dtype=float) for part in answer)
    nodes, columns = features.points.shape
    if centers.ndim != 2 or centers.shape[1] != columns or memberships.shape != (nodes, len(centers)):
        raise ValueError(
            f"the method gave centers of shape {centers.shape} and memberships of shape {memberships.shape};"
            f" they must be (c, {columns}) and ({nodes}, c)"
        )
    if not (np.isfinite(centers).all() and np.allclose(memberships.sum(axis=1), 1)):
        raise ValueError("the method must give finite centers, and memberships that sum to 1 for each point")
    return Placement(features.in_meters(centers), memberships)
