"""Stops at the nodes themselves: the rivals of clustering that need no clusters."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from wrsn.common.arrays import distinct_places
from wrsn.common.model import KeysInResults
from wrsn.common.quantities import Count
from wrsn.scenario import Scenario
from wrsn.strategies.cluster_count import default_clusters
from wrsn.strategies.stops import Placed, Placement


class EveryNode(Placement):
    """A stop at each node."""

    name = "nodes"
    sentence = "the nodes themselves"
    fixed_drains = True

    def place(self) -> Placed:
        return Placed(distinct_places(self._state.network.positions[self._state.chargeable]))


class NeediestNodes(Placement):
    """A stop at each of the nodes with the least time to live: the rival of clusters that needs none."""

    name = "neediest_nodes"
    fixed_drains = True

    class Keys(Placement.Keys):
        # The key of the clustering methods, so that one default gives all strategies as many stops.
        clusters: Annotated[Count, Field(ge=1)] = 1

    keys: Keys

    def place(self) -> Placed:
        state = self._state
        nodes = np.flatnonzero(state.chargeable)
        ranked = nodes[np.lexsort([state.batteries.energy[nodes], state.time_to_live()[nodes]])]
        return Placed(distinct_places(state.network.positions[ranked[: self.keys.clusters]]))

    @property
    def most_stops(self) -> int:
        return self.keys.clusters

    @classmethod
    def defaults_in(cls, scenario: Scenario) -> dict[str, Any]:
        return {"clusters": default_clusters(scenario)}

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        count = keys.text("clusters")
        nodes = "node" if count == "1" else f"{count} nodes"
        return f"the {nodes} with the least time to live, {cls.describe_renewal(keys)},"
