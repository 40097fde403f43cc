"""Data waits in the nodes until a charger comes, and reaches a sink when the charger does."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask, Point
from wrsn.common.model import KeysInResults
from wrsn.common.scales import quantity
from wrsn.errors import Problem
from wrsn.models.routing.router import Router
from wrsn.models.routing.routes import NO_ROUTE, Routes
from wrsn.models.transfer import TOUCHING
from wrsn.models.vehicle import Vehicle
from wrsn.network.collection.buffers import Batch, Buffers, Cargo, Deliveries, Uploading
from wrsn.network.collection.live import Collection
from wrsn.network.deployment import Network
from wrsn.scenario.sections.network import DEFAULT_UPLOAD


class Buffered(Collection):
    """Collection in which data waits in buffers.

    The stops of the present tour take the place of the sinks. A node uploads where its route ends.

    Under cluster heads, members send to their head at once, and what the head makes of it waits there. All
    accounts are kept in bits as they were sensed.
    """

    name = "buffered"
    sentence = (
        "data waits in the nodes until a charger parks at the stop that their routes lead to, is uploaded"
        " while it charges, and is delivered when that charger is next at a sink"
    )

    def __init__(self, network: Network, router: Router) -> None:
        super().__init__(network, router)
        count, keys = len(network.ids), network.scenario.network
        self.buffers = Buffers(count, keys.buffer_size)
        self.upload_rate = keys.radio.upload_rate
        self.stop_of: Indices = np.full(count, NO_ROUTE)
        self.first_tour: tuple[Floats, Routes] | None = None  # its stops, and the routes to them
        self.uploads: dict[int, Uploading] = {}  # by charger, as is `cargo`
        self.cargo: dict[int, Cargo] = defaultdict(Cargo)
        self.deliveries = Deliveries()
        self.made = self.lost_with_nodes = self.lost_on_links = 0.0  # bits
        self.expected = 0.0  # the bits that would have been made if no node had died
        self._making = self._expecting = self._losing = 0.0  # bit/s; the last on the way to the heads
        self._stops: Floats | None = None
        self._to_stops = Routes.nowhere(count)

    # What chargers do

    def begin_tour(self, stops: Floats, now: float) -> bool:
        """End all uploads, and say whether these stops differ from those of the last tour."""
        for charger in list(self.uploads):
            self._cut_short(charger, now)
        if self._stops is not None and np.array_equal(stops, self._stops):
            return False
        self._stops = stops
        if len(stops):
            self._send_to(stops)
        return True

    def begin_upload(self, charger: int, place: Point, stop: int, now: float) -> None:
        """The nodes of this stop begin to send all that they hold to the charger."""
        self._cut_short(charger, now)
        nodes = np.flatnonzero(self.stop_of == stop)
        batch = self.buffers.take(nodes, now)
        end = now + float(batch.size.sum()) / self.upload_rate
        upload = Uploading(place, stop, nodes, batch, now, end, self._to_stops.arriving()[nodes])
        if end > now:
            self.uploads[charger] = upload
        else:  # nothing, or too little for the clock to tell
            self._close(charger, upload, now)

    def follow(self, vehicles: Sequence[Vehicle], now: float) -> bool:
        for charger, vehicle in enumerate(vehicles):
            if vehicle.activity == "driving":
                self._cut_short(charger, now)
            if vehicle.since == now:
                self._deliver_if_at_sink(charger, vehicle.position, now)
        return False

    # What the state asks

    @property
    def next_change(self) -> float:
        """When the next upload is over."""
        return min((upload.end for upload in self.uploads.values()), default=math.inf)

    def route(self, now: float, alive: Mask, usable: Floats, rate: Floats) -> Routes:
        """The routes to the stops. The arguments are those of `Router.route`."""
        count = len(alive)
        if self._stops is None:  # the first stops are placed as if each node had one beside it
            transmit = self._network.scenario.network.radio.transmit
            return Routes(np.where(alive, count, NO_ROUTE), np.full(count, transmit))
        if len(self._stops):
            self._to_stops = self._router.route(now, alive, usable, rate)
        else:
            self._to_stops = Routes.nowhere(count)
        last_hop = self._to_stops.next_hop[self._to_stops.ends()]
        self.stop_of = np.where(last_hop >= count, last_hop - count, NO_ROUTE)
        return self._to_stops

    def fill_from(self, routes: Routes, own: Floats, alive: Mask, now: float) -> None:
        """From now on the live nodes make `own` bit/s, which wait where `routes` would send them on."""
        made = own * alive
        size, sensed = routes.outgoing(made)
        self.buffers.set_rates(now, size, sensed)
        self._making, self._expecting = float(own[alive].sum()), float(own.sum())
        self._losing = max(float(made.sum() - sensed.sum()), 0.0) if routes.lossy else 0.0

    def flows(self) -> Floats:
        """The bit/s that each node is uploading from its buffer."""
        flows = np.zeros(len(self.stop_of))
        for upload in self.uploads.values():
            flows[upload.nodes] += upload.flows
        return flows

    def advance(self, seconds: float) -> None:
        """Count the data that is made in this time."""
        self.made += self._making * seconds
        self.expected += self._expecting * seconds
        self.lost_on_links += self._losing * seconds

    def end_uploads(self, now: float) -> None:
        """Take on board the uploads that are over."""
        for charger in [charger for charger, upload in self.uploads.items() if upload.end <= now]:
            self._close(charger, self.uploads.pop(charger), now)

    def on_deaths(self, dying: list[int], now: float) -> None:
        """Drops what the dead nodes hold. Uploads that still have a route go on along the new one."""
        for charger, upload in self.uploads.items():
            goes_on = self.stop_of[upload.nodes] == upload.stop
            self._close(charger, upload.of(np.flatnonzero(~goes_on)), now)
            self.uploads[charger] = self._rerouted(charger, upload.of(np.flatnonzero(goes_on)), now)
        self.lost_with_nodes += float(self.buffers.take(np.array(dying, np.intp), now).bits.sum())

    # Data

    def _cut_short(self, charger: int, now: float) -> None:
        if charger in self.uploads:
            self._close(charger, self.uploads.pop(charger), now)

    def _close(self, charger: int, upload: Uploading, now: float) -> None:
        """Ends an upload. What has been sent is on board, and the rest goes back into the buffers."""
        sent = upload.batch
        if now < upload.end:
            sent, rest = sent.split(upload.progress(now), upload.start)
            self.buffers.put_back(upload.nodes, rest, now)
        self._take_on_board(charger, sent, upload.arriving)
        self._deliver_if_at_sink(charger, upload.place, now)

    def _rerouted(self, charger: int, upload: Uploading, now: float) -> Uploading:
        """The rest of an upload, if its new routes drop other shares than the old."""
        arriving = self._to_stops.arriving()[upload.nodes]
        if upload.end <= now or np.array_equal(arriving, upload.arriving):
            return upload
        sent, rest = upload.batch.split(upload.progress(now), upload.start)
        self._take_on_board(charger, sent, upload.arriving)
        return upload._replace(batch=rest, start=now, arriving=arriving)

    def _take_on_board(self, charger: int, sent: Batch, arriving: Floats) -> None:
        self.cargo[charger].add(sent.thinned(arriving))
        self.lost_on_links += float(sent.bits @ (1 - arriving))

    def _deliver_if_at_sink(self, charger: int, place: Point, now: float) -> None:
        sinks = self._network.scenario.network.sinks
        if charger in self.cargo and any(math.dist(place, sink) <= TOUCHING for sink in sinks):
            self.deliveries.add(self.cargo.pop(charger), now)

    # The model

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
    def problem_with(cls, network: Network, has_heads: bool) -> Problem | None:
        scenario, own = network.scenario, network.own_rates
        total = float(own.sum())
        if has_heads:  # the least is left when one head gathers everything
            total = scenario.network.aggregation.shrunk(np.array([total]), np.array([own.max()])).item()
        most = scenario.network.radio.upload_rate * scenario.fleet.count
        if total <= most:
            return None
        made = (
            f"the heads of seed {network.seed} keep"
            if has_heads
            else f"the nodes of seed {network.seed} make"
        )
        cause = f"{made} {total:,.0f} bit/s, and chargers can collect {most:,.0f}"
        return scenario.problem(
            "network.radio.upload", cause, "Raise it, lower the traffic, or add chargers."
        )
