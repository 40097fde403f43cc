"""Data waits in the nodes until a charger comes, and reaches a sink when the charger does."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wrsn.arrays import Floats, Indices, Point
from wrsn.charging.transfer.base import TOUCHING
from wrsn.charging.vehicle import Vehicle
from wrsn.errors import Problem
from wrsn.network.collection.base import CollectingState, Collection, graph_toward
from wrsn.network.collection.buffers import Batch, Buffers
from wrsn.network.collection.cargo import Cargo, Deliveries, Uploading
from wrsn.network.deployment import Network
from wrsn.routing.router import Router
from wrsn.routing.routes import NO_ROUTE, Routes
from wrsn.scenario.sections.network import DEFAULT_UPLOAD
from wrsn.values.model import KeysInResults
from wrsn.values.scales import quantity


class BufferedState(CollectingState):
    """The stops of the present tour take the place of the sinks. A node uploads where its route ends.

    Batteries drain in bursts, while data is uploaded. So `demand`, `traffic` and the times to live are
    averages: what they would be if every node sent its data along its route as soon as it made it.
    """

    def __init__(self, network: Network, router: Router) -> None:
        count, keys = len(network.ids), network.scenario.network
        self.buffers = Buffers(count, keys.buffer_size)
        self.upload_rate = keys.radio.upload_rate
        self.stops: Floats | None = None
        self.stop_of: Indices = np.full(count, NO_ROUTE)
        self.first_tour: tuple[Floats, Routes] | None = None  # its stops, and the routes to them
        self.uploads: dict[int, Uploading] = {}  # by charger, as is `cargo`
        self.cargo: dict[int, Cargo] = defaultdict(Cargo)
        self.deliveries = Deliveries()
        self.made = self.lost_with_nodes = self.lost_on_links = 0.0  # bits
        self.expected = 0.0  # the bits that would have been made if no node had died
        self._making = self._expecting = 0.0  # bit/s
        self._has_chargers = False
        super().__init__(network, router)

    # What chargers do

    def begin_tour(self, stops: Floats) -> None:
        """Routes that are due wait for this, since a node that changed stops in mid-tour could be missed."""
        self._cut_short(list(self.uploads))
        has_moved = self.stops is None or not np.array_equal(stops, self.stops)
        if has_moved:
            self.stops = stops
            if len(stops):
                self.router.aim_at(stops, graph_toward(stops, self.network, self.router.rule))
        elif self.router.next_change > self.now:
            return
        self._reroute()
        if self.first_tour is None:
            self.first_tour = stops, self.routes
        self._update_drains()
        while self.router.next_change <= self.now:
            self.router.wind(float(self.lives_of_the_living().min()))

    def begin_upload(self, charger: int, place: Point, stop: int) -> None:
        self._cut_short([charger])
        nodes = np.flatnonzero(self.stop_of == stop)
        batch = self.buffers.take(nodes, self.now)
        end = self.now + float(batch.bits.sum()) / self.upload_rate
        upload = Uploading(place, stop, nodes, batch, self.now, end, self.routes.arriving()[nodes])
        if end > self.now:
            self.uploads[charger] = upload
            self._drain_by_uploads()
        else:  # nothing, or too little for the clock to tell
            self._close(charger, upload)

    def follow(self, vehicles: Sequence[Vehicle]) -> None:
        if not self._has_chargers:
            self._has_chargers = True
            self._reroute()
            self._update_drains()
        for charger, vehicle in enumerate(vehicles):
            if vehicle.activity == "driving":
                self._cut_short([charger])
            if vehicle.since == self.now:
                self._deliver_if_at_sink(charger, vehicle.position)

    # What the clock does

    def advance_to(self, time: float, to_alarm: bool) -> None:
        self.made += self._making * (time - self.now)
        self.expected += self._expecting * (time - self.now)
        super().advance_to(time, to_alarm)

    def kill_and_revive(self, dying: list[int], reviving: list[int]) -> None:
        super().kill_and_revive(dying, reviving)
        for charger, upload in self.uploads.items():
            goes_on = self.stop_of[upload.nodes] == upload.stop
            self._close(charger, upload.of(np.flatnonzero(~goes_on)))
            self.uploads[charger] = self._rerouted(charger, upload.of(np.flatnonzero(goes_on)))
        self.lost_with_nodes += float(self.buffers.take(np.array(dying, np.intp), self.now).bits.sum())
        self._drain_by_uploads()

    def apply_changes(self) -> bool:
        for charger in [charger for charger, upload in self.uploads.items() if upload.end <= self.now]:
            self._close(charger, self.uploads.pop(charger))
        rates = self._traffic.rates
        if self._traffic.next_change > self.now:
            self._drain_by_uploads()
            return False
        self._traffic.advance_to(self.now)
        self._update_drains()
        return not np.array_equal(rates, self._traffic.rates)

    def _wind(self, routes_too: bool) -> None:
        ends = (upload.end for upload in self.uploads.values())
        self.next_change = min([self._traffic.next_change, self._harvest_ends, *ends])

    # Data

    def _cut_short(self, chargers: list[int]) -> None:
        for charger in chargers:
            if charger in self.uploads:
                self._close(charger, self.uploads.pop(charger))
                self._drain_by_uploads()

    def _close(self, charger: int, upload: Uploading) -> None:
        """What has been sent is on board, and the rest goes back into the buffers."""
        sent = upload.batch
        if self.now < upload.end:
            sent, rest = sent.split(upload.progress(self.now), upload.start)
            self.buffers.put_back(upload.nodes, rest, self.now)
        self._take_on_board(charger, sent, upload.arriving)
        self._deliver_if_at_sink(charger, upload.place)

    def _rerouted(self, charger: int, upload: Uploading) -> Uploading:
        """The rest of an upload, if its new routes drop other shares than the old."""
        arriving = self.routes.arriving()[upload.nodes]
        if upload.end <= self.now or np.array_equal(arriving, upload.arriving):
            return upload
        sent, rest = upload.batch.split(upload.progress(self.now), upload.start)
        self._take_on_board(charger, sent, upload.arriving)
        return upload._replace(batch=rest, start=self.now, arriving=arriving)

    def _take_on_board(self, charger: int, sent: Batch, arriving: Floats) -> None:
        self.cargo[charger].add(sent.thinned(arriving))
        self.lost_on_links += float(sent.bits @ (1 - arriving))

    def _deliver_if_at_sink(self, charger: int, place: Point) -> None:
        sinks = self.network.scenario.network.sinks
        if charger in self.cargo and any(math.dist(place, sink) <= TOUCHING for sink in sinks):
            self.deliveries.add(self.cargo.pop(charger), self.now)

    # Routes and drains

    def _reroute(self) -> None:
        count = len(self.alive)
        if self.stops is not None and not len(self.stops):
            self.routes = Routes(np.full(count, NO_ROUTE), np.zeros(count))
            self.stop_of = np.full(count, NO_ROUTE)
        elif self.stops is not None:
            super()._reroute()
            last_hop = self.routes.next_hop[self.routes.ends()]
            self.stop_of = np.where(last_hop >= count, last_hop - count, NO_ROUTE)
        elif self._has_chargers:  # the first stops are placed as if each node had one beside it
            transmit = self.network.scenario.network.radio.transmit
            self.routes = Routes(np.where(self.alive, count, NO_ROUTE), np.full(count, transmit))
        else:  # the log notes what would happen with no charger
            super()._reroute()

    def _update_drains(self) -> None:
        super()._update_drains()
        own = self.network.sources.own_rates(self._traffic.rates, len(self.alive))
        self.buffers.set_rates(self.now, own * self.alive)
        self._making, self._expecting = float(own[self.alive].sum()), float(own.sum())
        if self._has_chargers:
            self._drain_by_uploads()

    def _drain_by_uploads(self) -> None:
        keys, count = self.network.scenario.network, len(self.alive)
        self._wind(routes_too=False)
        if keys.has_given_drains:
            return
        drain = np.full(count, keys.radio.idle)
        if self.uploads:
            flows = np.zeros(count)
            for upload in self.uploads.values():
                flows[upload.nodes] += upload.flows
            drain = self.routes.load(flows, keys.radio)[1]
        self._set_drain(drain * self.alive)


class Buffered(Collection):
    name = "buffered"
    sentence = (
        "data waits in the nodes until a charger parks at the stop that their routes lead to, is uploaded"
        " while it charges, and is delivered when that charger is next at a sink"
    )
    state = BufferedState

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        size = keys.text("buffer", "bit", "unlimited")
        buffers = f"A node's buffer holds {size}, and drops new data when it is full"
        if size == "unlimited":
            buffers = "Buffers are unlimited"
        rate = keys.text("radio.upload", "bit/s", quantity(DEFAULT_UPLOAD, "bit/s"))
        return [
            buffers,
            f"The nodes of a stop share an upload of {rate}, and a node that dies loses what it holds",
            "Routes to the stops are renewed only between tours, or when a node dies",
        ]

    @classmethod
    def problem_with(cls, network: Network) -> Problem | None:
        scenario, total = network.scenario, float(network.own_rates.sum())
        most = scenario.network.radio.upload_rate * scenario.fleet.count
        if total <= most:
            return None
        cause = (
            f"the nodes of seed {network.seed} make {total:,.0f} bit/s, and chargers can collect {most:,.0f}"
        )
        return scenario.problem(
            "network.radio.upload", cause, "Raise it, lower the traffic, or add chargers."
        )
