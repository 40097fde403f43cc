"""Serving a cluster's members one by one, for fields too sparse for a center to reach them."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from wrsn.common.arrays import NEGLIGIBLE, Floats
from wrsn.common.model import KeysInResults
from wrsn.common.quantities import Share, Tunable
from wrsn.strategies.methods.clustered import Clustered
from wrsn.strategies.scheduler import PlacementClass, draw_of
from wrsn.strategies.schedulers.itinerary import refill_seconds
from wrsn.strategies.schedulers.on_demand import EarliestDeadline, OnDemand
from wrsn.strategies.schedulers.tours import short_path
from wrsn.strategies.view import View

# A trip goes on only while every requester would be reached within this share of its time to live.
CAUTION = 0.8
# So must this many of the neediest nodes, asking or not: several can fall due while the charger refills.
WATCHED = 4
# A node that has used less than this share of the way from its target to the threshold is not worth a visit.
TOPPED_UP = 0.1


class Members(EarliestDeadline):
    """The scheduler of `service: members`.

    A request starts a trip through the asking node's cluster, taking along the members that are low or would
    ask before the cluster's next trip.

    A node joins the trip of its own cluster, and of any other in which its membership is high enough.
    `service: members` puts this scheduler in the place of one that needs stops.
    """

    name = "members"
    sentence = (
        "answer a request with a tour of that cluster's members that are low or would soon ask,"
        " with {clusters}"
    )
    stops = "needed"

    class Keys(OnDemand.Keys):
        join_below: Annotated[Share, Tunable(0.1, 1)] = Field(
            default=0.5,
            title="Level below which a member joins a tour",
            description="With `service: members`, a trip to a cluster includes the members below this share"
            " of their capacity.",
        )

    keys: Keys

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._threshold = view.thresholds
        self._low = np.maximum(view.capacity * keys.join_below, view.thresholds)
        self._topped_up = self._targets - TOPPED_UP * (self._targets - self._threshold)
        self._trips: list[list[int]] = [[] for _ in range(view.chargers)]

    def work_with(self, first: Self) -> None:
        self._trips = first._trips

    def _choose(self, view: View) -> int | None:
        trip, claimed = self._trips[view.charger], view.claimed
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
            asking = self._asking(view, promised)
            if not asking:
                return None
            trip += self._plan_trip(view, self.pick(view, asking), promised)
        return self._next_in(view, trip)

    def _plan_trip(self, view: View, caller: int, promised: list[int]) -> list[int]:
        stops = view.stops
        assert stops.memberships is not None
        labels = stops.memberships.argmax(axis=1)
        cluster = labels[np.searchsorted(stops.nodes, caller)]
        belong = (labels == cluster) | (stops.memberships[:, cluster] >= self.keys.min_membership)
        members = stops.nodes[belong & self._shared[view.charger, stops.nodes]]

        # The hungriest member calls the charger back after `interval`. Whoever would ask before then
        # would cost a trip of its own.
        drain = np.maximum(view.drain, NEGLIGIBLE)
        lasts = (self._targets - self._threshold) / drain
        asks_in = (view.energy - self._threshold) / drain
        interval = lasts[members].min()
        energy = view.energy[members]
        wanted = (energy <= self._low[members]) | (asks_in[members] < interval)
        wanted = (wanted & (energy < self._topped_up[members])) | (members == caller)
        nodes = [node for node in members[wanted].tolist() if node not in promised]

        # End the trip on the side where the next request will come from.
        asks_in[nodes] = lasts[nodes]
        following = np.where(view.chargeable & self._own[view.charger], asks_in, np.inf).argmin()
        places = np.vstack([view.position, view.positions[nodes]])
        order = short_path(view.travel, places, view.positions[following])
        return [nodes[row - 1] for row in order[1:]]

    def _next_in(self, view: View, trip: list[int]) -> int:
        """The trip's next node, unless that would put a requester or one of the neediest at risk."""
        life, upcoming = view.time_to_live, trip[0]
        has_room = self._own[view.charger] & (view.energy < self._topped_up) & view.alive
        has_room[view.claimed] = False
        neediest = np.argsort(np.where(has_room, life, np.inf), kind="stable")[:WATCHED].tolist()
        candidates = {*self._asking(view, view.claimed), *neediest} - {upcoming}
        waiting = sorted((node for node in sorted(candidates) if has_room[node]), key=life.item)
        if not waiting:
            return upcoming

        at_risk = (self._arrivals(view, [upcoming, *waiting])[1:] > CAUTION * life[waiting]).any()
        if at_risk and life[waiting[0]] < life[upcoming]:
            return waiting[0]
        return upcoming

    def _arrivals(self, view: View, line: list[int]) -> Floats:
        """Seconds until the charger is at each of these nodes, if it charges them in turn.

        The first node that its battery does not suffice for, and all after it, wait for a refill too.
        """
        places = view.positions[line]
        meters = view.travel.legs(np.vstack([view.position, places]))
        drives = meters / view.speed
        ends = self._service_ends(view, line, drives)
        arrivals = np.append(0.0, np.cumsum(ends[:-1])) + drives

        from_depot = view.travel.lengths(view.depot, places)
        spent = np.cumsum((ends - drives) * draw_of(view) + meters * view.move_cost)
        runs_out = spent + from_depot * view.move_cost > view.charger_energy
        if runs_out.any():
            first = int(runs_out.argmax())
            arrivals[first:] += refill_seconds(view, from_depot)[first]
        return np.asarray(arrivals)

    @classmethod
    def used_keys(
        cls, given: Mapping[str, Any], placement: PlacementClass = None, fleet: bool = False
    ) -> set[str]:
        used = super().used_keys(given, placement, fleet) - {"stop"}
        if placement and placement.partial_memberships:
            used.add("min_membership")
        return used

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        assert placement is not None and issubclass(placement, Clustered)
        clusters = f"{placement.describe_count(keys)} {placement.describe_renewal(keys)}"
        return super().describe(keys).replace("{clusters}", clusters)
