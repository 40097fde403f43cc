"""Serving a cluster's members one by one, for fields too sparse for a center to reach them."""

import numpy as np

from wrsn.strategies.on_demand import OnDemand
from wrsn.strategies.options import Options
from wrsn.strategies.rules import earliest_deadline, service_ends
from wrsn.strategies.tours import short_path
from wrsn.strategies.view import View

# A trip goes on only while every requester would be reached within this share of its time to live.
CAUTION = 0.8


class Members(OnDemand):
    """A request starts a trip through the asking node's cluster, taking along the members that are low
    or would ask before the cluster's next trip.

    A node joins the trip of its own cluster, and of any other in which its membership is high enough.
    """

    def __init__(self, options: Options, view: View) -> None:
        super().__init__(options, view)
        self._least_membership = options.min_membership
        self._threshold = view.capacity * options.threshold
        self._low = view.capacity * max(options.join_below, options.threshold)
        self._topped_up = self._targets - 0.1 * (self._targets - self._threshold)  # not worth a visit
        self._trips: list[list[int]] = [[] for _ in range(view.chargers)]

    def _choose(self, view: View) -> int | None:
        trip = self._trips[view.charger]
        claimed = view.claimed
        # A member stays in the trip until it is charged, so that a refill loses none. But one that has died
        # with the charger beside it cannot be.
        if trip and view.position == self._places[trip[0]] and not view.alive[trip[0]]:
            del trip[0]
        trip[:] = [
            node
            for node in trip
            if view.chargeable[node] and view.energy[node] < self._topped_up[node] and node not in claimed
        ]
        if not trip:
            promised = claimed + [node for other in self._trips for node in other]
            if not (asking := self._asking(view, promised)):
                return None
            trip += self._plan_trip(view, earliest_deadline(view, asking, self._targets), promised)
        return self._next_in(view, trip)

    def _plan_trip(self, view: View, caller: int, promised: list[int]) -> list[int]:
        stops = view.stops
        assert stops.memberships is not None
        labels = stops.memberships.argmax(axis=1)
        cluster = labels[np.searchsorted(stops.nodes, caller)]
        belong = (labels == cluster) | (stops.memberships[:, cluster] >= self._least_membership)
        members = stops.nodes[belong & self._shared[view.charger, stops.nodes]]

        # The hungriest member calls the charger back after `interval`. Whoever would ask before then
        # would cost a trip of its own.
        drain = np.maximum(view.drain, 1e-200)
        lasts, asks_in = (self._targets - self._threshold) / drain, (view.energy - self._threshold) / drain
        interval = lasts[members].min()
        energy = view.energy[members]
        wanted = (energy <= self._low[members]) | (asks_in[members] < interval)
        wanted = (wanted & (energy < self._topped_up[members])) | (members == caller)
        nodes = [node for node in members[wanted].tolist() if node not in promised]

        # End the trip on the side where the next request will come from.
        asks_in[nodes] = lasts[nodes]
        following = np.where(view.chargeable & self._own[view.charger], asks_in, np.inf).argmin()
        order = short_path(np.vstack([view.position, view.positions[nodes]]), view.positions[following])
        return [nodes[row - 1] for row in order[1:]]

    def _next_in(self, view: View, trip: list[int]) -> int:
        """The trip's next node, unless that would put a requester or the neediest node at risk."""
        life = view.time_to_live
        has_room = self._own[view.charger] & (view.energy < self._topped_up) & view.alive
        has_room[view.claimed] = False
        neediest = int(np.where(has_room, life, np.inf).argmin())
        waiting = {node for node in (*self._asking(view, view.claimed), neediest) if has_room[node]} - {
            trip[0]
        }
        if not waiting:
            return trip[0]
        line = [trip[0], *sorted(waiting, key=life.item)]
        path = np.vstack([view.position, view.positions[line]])
        drives = np.hypot(*np.diff(path, axis=0).T) / view.speed
        services = service_ends(view, line, self._targets, drives)
        arrivals = np.cumsum(services[:-1]) + drives[1:]
        if (arrivals > CAUTION * life[line[1:]]).any() and life[line[1]] < life[line[0]]:
            return line[1]
        return trip[0]
