"""A parked charger is one more sink."""

from collections.abc import Sequence

import numpy as np

from wrsn.arrays import Point
from wrsn.charging.vehicle import Vehicle
from wrsn.network.collection.base import CollectingState, Collection, graph_toward


class LiveState(CollectingState):
    """Routes are built again whenever a charger parks or leaves. Those parked come after the fixed sinks."""

    _parked: Sequence[Point] = ()

    def follow(self, vehicles: Sequence[Vehicle]) -> None:
        parked = tuple(vehicle.position for vehicle in vehicles if vehicle.activity != "driving")
        if parked == self._parked:
            return
        self._parked, network, rule = parked, self.network, self.router.rule
        if parked:
            sinks = np.vstack([network.sinks, parked])
            self.router.aim_at(sinks, graph_toward(sinks, network, rule))
        else:
            self.router.aim_at(network.sinks, network.link_graph(type(rule)))
        self._reroute()
        self._update_drains()


class Live(Collection):
    name = "live"
    sentence = "a parked charger is one more sink, and what reaches it counts as delivered at once"
    state = LiveState
