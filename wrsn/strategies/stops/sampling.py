"""C-means for stops, which in a large network is fitted on a sample of the nodes."""

from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from wrsn.arrays import Floats, Indices
from wrsn.scenario import Scenario
from wrsn.strategies.stops.clustered import Clustered
from wrsn.strategies.stops.cmeans import Restarts, cmeans
from wrsn.strategies.stops.features import Features
from wrsn.strategies.stops.placement import Memberships
from wrsn.values.model import KeysInResults
from wrsn.values.quantities import Count, one_message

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
