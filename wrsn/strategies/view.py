"""What a scheduler may know: the present state of the network and the fleet, read-only."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from wrsn.common.arrays import INCLUSIVE, Floats, Indices, Mask, Point, read_only
from wrsn.models.beams import best_heading, in_sector
from wrsn.models.transfer import Transfer
from wrsn.models.travel import Travel
from wrsn.models.vehicle import Activity, Vehicle
from wrsn.network.collection import Buffered
from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState
from wrsn.strategies.actions import Ending
from wrsn.strategies.evaluation import Outcomes, evaluate
from wrsn.strategies.stops import StopKeeper, Stops, shortest_stay


class CollectionView:
    """Read-only, and as one charger sees it. Arrays have a row per node."""

    def __init__(self, state: NetworkState, buffered: Buffered, charger: int) -> None:
        self._state, self._buffered, self._charger = state, buffered, charger
        self.upload_rate = buffered.upload_rate
        self.room: Floats = read_only(np.full(len(state.alive), buffered.buffers.size))  # bits
        self.mean_drain: Floats = read_only(state.demand)  # watts over a tour, uploads and all

    @property
    def held(self) -> Floats:
        """The bits in each node's buffer."""
        return self._buffered.buffers.held(self._state.now).size

    @property
    def rates(self) -> Floats:
        """The bit/s by which each buffer fills."""
        return read_only(self._buffered.buffers.rates)

    @property
    def stop_of(self) -> Indices:
        """The stop at which each node uploads, or -1 if it has a route to none."""
        return read_only(self._buffered.stop_of)

    @property
    def upload_ends(self) -> float:
        """When this charger's upload is over: now, if it has none."""
        upload = self._buffered.uploads.get(self._charger)
        return self._state.now if upload is None else upload.end


class ChargerState(Protocol):
    """What a view reads of the engine's charger."""

    kind: int
    vehicle: Vehicle
    ended_by: Ending | None


class OtherCharger(NamedTuple):
    charger: int
    activity: Activity
    position: Point
    destination: Point
    node: int | None


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """What a scheduler may know when one charger needs an action. It is read-only, and in SI units.

    Arrays have a row for each of the n nodes. They change as the run goes on, so copy one that you want to
    compare with later.

    Attributes:
        charger: the number of the charger that needs the action, from 0.
        chargers: how many chargers there are.
        kind: this charger's row in the scenario's list of chargers.
        depot: (x, y) of its depot, in meters.
        speed: its speed in m/s, or 0 if it stands.
        travel: gives the lengths of its drives.
        move_cost: the joules that it spends on each meter.
        hover: the watts that it spends on hovering.
        charger_capacity: the joules in its full battery.
        charger_power: the watts that it draws while transmitting, or None if the scenario does not say.
        refill_power: the watts at which the depot fills it. With a `refill_time`, the capacity over that.
            It is 0 under `refill: never`.
        refill_time: the seconds that every refill takes, or None if that depends on what is missing.
        peak_power: the watts that a node receives at the charger's own position.
        charging_range: how far it charges, in meters.
        serves_one: whether it charges only one node at a time.
        beam_angle: the full width of its beam, in radians.
        is_directional: whether that is less than a circle.
        positions: (n, 2), in meters.
        sinks: (k, 2), in meters.
        targets: (t, 2), in meters. In a network without targets, every node is its own.
        energy: (n,), the joules in each battery.
        capacity: (n,), in joules.
        floor: the joules at which a node dies.
        drain: (n,), in watts. Harvest that can be had at any hour is subtracted. It is never below 0.
        harvest: (n,), the watts that can be harvested now. They may end at any moment.
        traffic: (n,), each node's own and relayed data in bit/s.
        alive: (n,), booleans.
        chargeable: (n,), whether a node is alive or can be revived.
        thresholds: (n,), the joules at which each node asks for charge.
        horizon: the seconds after which the run ends at the latest.
        requests: the time in seconds at which each waiting node asked for charge, by its row, oldest first.
        rng: a NumPy generator, seeded for this run.
        collection: the nodes' buffers, for the built-in `tour`. A plug-in always finds None.
    """

    charger: int
    chargers: int
    kind: int
    depot: Point
    speed: float
    travel: Travel = field(repr=False)
    move_cost: float
    hover: float
    charger_capacity: float
    charger_power: float | None
    refill_power: float
    refill_time: float | None
    peak_power: float
    charging_range: float
    serves_one: bool
    beam_angle: float
    is_directional: bool

    positions: Floats = field(repr=False)
    sinks: Floats = field(repr=False)
    targets: Floats = field(repr=False)
    energy: Floats = field(repr=False)
    capacity: Floats = field(repr=False)
    floor: float
    drain: Floats = field(repr=False)
    harvest: Floats = field(repr=False)
    traffic: Floats = field(repr=False)
    alive: Mask = field(repr=False)
    chargeable: Mask = field(repr=False)
    thresholds: Floats = field(repr=False)
    horizon: float
    requests: Mapping[int, float] = field(repr=False)
    rng: np.random.Generator = field(repr=False)
    collection: CollectionView | None = field(repr=False)

    _state: NetworkState = field(repr=False)
    _charger: ChargerState = field(repr=False)
    _vehicle: Vehicle = field(repr=False)
    _others: Mapping[int, Vehicle] = field(repr=False)
    _stops: StopKeeper | None = field(repr=False)
    _transfer: Transfer = field(repr=False)
    _fleet: list["View"] = field(repr=False)

    @property
    def fleet(self) -> tuple["View", ...]:
        """Every charger's view, this one's included."""
        return tuple(self._fleet)

    @property
    def now(self) -> float:
        """The seconds since the start of the run."""
        return self._state.now

    @property
    def position(self) -> Point:
        """This charger's (x, y), in meters."""
        return self._vehicle.position

    @property
    def charger_energy(self) -> float:
        """The joules in this charger's battery."""
        return self.charger_capacity - self._vehicle.used

    @property
    def ended_by(self) -> Ending | None:
        """What ended this charger's last action; None before its first."""
        return self._charger.ended_by

    @property
    def time_to_live(self) -> Floats:
        """The seconds until each node dies, if it is not charged.

        Under cluster heads it counts on a node's mean drain over the rounds. A dead node has 0 if it can be
        revived, and otherwise infinity.
        """
        return self._state.time_to_live()

    @property
    def awake(self) -> Mask:
        """Which nodes are alive and do not sleep."""
        return read_only(self._state.working)

    @property
    def next_hop(self) -> Indices:
        """Where each node sends its data now: a node's row, n + k for sink k, or -1 for nowhere."""
        return read_only(self._state.routes.next_hop)

    @property
    def coverage(self) -> csr_array:
        """Which nodes, live or not, are placed to sense each target, as a sparse (t, n) array."""
        return self._state.network.sources.coverage(len(self.alive))

    @property
    def covered(self) -> Mask:
        """Which targets are sensed by a live node that has a route to a sink."""
        return self._state.network.sources.heard(self._state.routes.routed)

    @property
    def has_stops(self) -> bool:
        """Whether the strategy has a `method` that places stops."""
        return self._stops is not None

    @property
    def stops(self) -> Stops:
        """The stops that the strategy's `method` gives, placed again when they have expired."""
        if self._stops is None or self._stops.latest is None:
            raise ValueError("this strategy has no stops; give it a method, as with `from: fcm`")
        if self._transfer is self._state.transfer:
            return self._stops.latest
        return self._stops.served_by(self._transfer)

    @property
    def others(self) -> list[OtherCharger]:
        """Where each other charger is, and what it is doing."""
        return [
            OtherCharger(index, other.activity, other.position_at(self.now), other.destination, other.node)
            for index, other in self._others.items()
        ]

    @property
    def claimed(self) -> list[int]:
        """The nodes that other chargers are driving to or charging."""
        return [other.node for other in self._others.values() if other.node is not None]

    def neighbors(self, node: int) -> Indices:
        """The live nodes and the sinks within a node's radio range, numbered as in `next_hop`."""
        meters = np.hypot(*(np.vstack([self.positions, self.sinks]) - self.positions[node]).T)
        in_range = meters <= self._state.network.scenario.network.radio.range * INCLUSIVE
        in_range[: len(self.alive)] &= self.alive
        in_range[node] = False
        return np.flatnonzero(in_range)

    def column(self, name: str) -> Floats:
        """The (n,) numbers in a column of the node file."""
        return self._state.network.column(name)

    def spare_at(self, place: Point) -> float:
        """Joules that this charger could spend after driving to `place`, and still get home."""
        return self._vehicle.spare_at(place)

    def within_trip(self, places: Floats) -> Mask:
        """Which of the (k, 2) places a full charger can reach, work at, and return from."""
        return self._vehicle.within_trip(places)

    def gains(self, places: Floats, headings: Floats | None = None) -> csr_array:
        """Watts that each node would receive from each of the (k, 2) places, as a sparse (n, k) array.

        Those of a directional beam are at the (k,) `headings`, or with none, as if the node had it to itself.
        """
        gains = self._transfer.gains(self.positions, places)
        if self.is_directional:
            if headings is None:
                return gains
            pairs = gains.tocoo()
            dx, dy = (self.positions[pairs.row] - np.asarray(places)[pairs.col]).T
            pairs.data *= in_sector(dx, dy, np.asarray(headings)[pairs.col], self.beam_angle)
            gains = csr_array(pairs)
            gains.eliminate_zeros()
        if self.charger_power is None or self.serves_one:
            return gains
        received = self.chargeable @ gains
        return csr_array(gains * (self.charger_power / np.maximum(received, self.charger_power)))

    def evaluate(self, orders: ArrayLike, stays: ArrayLike, headings: ArrayLike | None = None) -> Outcomes:
        """Works out what would happen if this charger followed each of several plans. It changes nothing.

        A plan is an `Itinerary` with a `Visit(node, seconds=stay)` for each step, from where the charger is.
        The drains stay as `drain` has them now, no other charger works, and no node is revived.

        Args:
            orders: (plans, steps) rows of nodes. A -1 is passed over, as a dead node is.
            stays: (plans, steps) seconds of charging, or one number for all.
            headings: (plans, steps) radians. Only a charger with a beam needs them.

        Returns:
            `arrival_s` (plans, steps), `energy` (plans, n), and `end_s`, `dead` and `travel_m` (plans,).
        """
        return evaluate(self, orders, stays, headings)

    def best_heading(self, node: int | None = None) -> float:
        """The heading at which the beam does the most good from here, among those that reach `node`.

        A watt counts by the share of the battery that is empty, over the time to live.
        """
        offsets = self.positions - self.position
        watts = self._transfer.power(np.hypot(*offsets.T), self.position, self.positions) * self.chargeable
        nodes = np.flatnonzero(watts)
        usable = self.capacity - self.floor
        life = np.maximum(self.time_to_live, shortest_stay(usable, self.peak_power))
        worth = (self.capacity - self.energy) / usable / life
        served = nodes.tolist().index(node) if node is not None and watts[node] else None
        return best_heading(
            offsets[nodes], watts[nodes], worth[nodes], self.beam_angle, self.charger_power, served
        )


def views_by_likeness(view: View) -> list[View]:
    """Every charger's view, with one `kind` for the chargers that are alike."""
    first_alike = view._state.network.scenario.fleet.first_alike
    return [replace(one, kind=first_alike[one.kind]) for one in view.fleet]


def views_among(views: Sequence[View]) -> list[View]:
    """As these chargers would see the world if they were the whole fleet."""
    fleet: list[View] = []
    for index, view in enumerate(views):
        others = {number: other._vehicle for number, other in enumerate(views) if number != index}
        fleet.append(replace(view, charger=index, chargers=len(views), _others=others, _fleet=fleet))
    return fleet


def make_views(
    state: NetworkState,
    requests: Requests,
    chargers: Sequence[ChargerState],
    stops: StopKeeper | None,
    rng: np.random.Generator,
) -> list[View]:
    network, batteries = state.network, state.batteries
    vehicles = [charger.vehicle for charger in chargers]
    kinds = network.scenario.fleet.kinds
    transfers = [state.beams[charger.kind].transfer for charger in chargers]
    fleet: list[View] = []
    fleet += [
        View(
            charger=index,
            chargers=len(vehicles),
            kind=chargers[index].kind,
            depot=vehicle.depot,
            speed=vehicle.speed,
            travel=vehicle.travel,
            move_cost=vehicle.move_cost,
            hover=vehicle.hover,
            charger_capacity=vehicle.capacity,
            charger_power=kinds[chargers[index].kind].power,
            refill_power=vehicle.refill_power,
            refill_time=vehicle.refill_time,
            peak_power=transfer.peak,
            charging_range=transfer.range,
            serves_one=transfer.serves_one,
            beam_angle=transfer.angle,
            is_directional=transfer.is_directional,
            positions=read_only(network.positions),
            sinks=read_only(network.sinks),
            targets=read_only(network.sources.positions),
            energy=read_only(batteries.energy),
            capacity=read_only(network.capacity),
            floor=network.floor,
            drain=read_only(state.net_drain),
            harvest=read_only(batteries.harvest),
            traffic=read_only(state.traffic),
            alive=read_only(state.alive),
            chargeable=read_only(state.chargeable),
            thresholds=read_only(requests.levels),
            horizon=network.scenario.horizon,
            requests=MappingProxyType(requests.open),
            rng=rng,
            collection=CollectionView(state, state.buffered, index) if state.buffered else None,
            _state=state,
            _charger=chargers[index],
            _vehicle=vehicle,
            _others={other: vehicles[other] for other in range(len(vehicles)) if other != index},
            _stops=stops,
            _transfer=transfer,
            _fleet=fleet,
        )
        for index, (vehicle, transfer) in enumerate(zip(vehicles, transfers, strict=True))
    ]
    return fleet
