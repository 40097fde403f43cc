"""The `tour` scheduler: visit every stop in each period, and give the time left to the neediest nodes."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field
from scipy.spatial import KDTree

from wrsn.common.arrays import Floats, Indices, Mask, Point, seconds_to_use
from wrsn.common.model import Conflict
from wrsn.common.quantities import Duration
from wrsn.models.travel import Travel
from wrsn.models.vehicle import CRUMB, NEXT_TO_NOTHING, Vehicle
from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action, BeginTour, Charge, Refill, Until, Upload, Wait
from wrsn.strategies.fleet import FleetKeys, FleetScheduler
from wrsn.strategies.scheduler import RUNNING_LOW, idle, place_of, set_out
from wrsn.strategies.schedulers.tours import short_path, shortest_tour
from wrsn.strategies.stops import LEAST_DOSE
from wrsn.strategies.view import View

# The spare time is handed out in this many parts. More would follow need more closely, and take longer.
PARTS = 12


class Call(NamedTuple):
    """A stop of a tour. The charger stays for the upload and `extra` seconds, but not past `leave_by`."""

    stop: int
    place: Point
    extra: float
    leave_by: float


class _Backlog(NamedTuple):
    """Seconds of upload at each stop: those that wait now, those that a second adds, and the most."""

    now: Floats
    growth: Floats
    most: Floats

    def at(self, call: int, seconds_from_now: float) -> float:
        return min(self.now.item(call) + self.growth.item(call) * seconds_from_now, self.most.item(call))


def timetable(
    view: View, stops: Floats, order: Indices, gains: Floats, mine: Mask, home: Point, deadline: float
) -> list[Call]:
    """The calls of a tour through `stops[order]` that is `home` by the deadline.

    `gains` is (nodes, calls), in watts.
    """
    if not len(order):
        return []
    places = stops[order]
    meters = view.travel.legs(np.vstack([view.position, places, home]))
    drives: list[float] = (meters / view.speed).tolist()
    backlog = _backlog(view, len(stops), order)

    # Backward from the deadline: the latest at which it can leave each stop, if it then only uploads.
    latest = deadline - view.now - drives[-1]
    leave_by: list[float] = []
    for call in reversed(range(len(order))):
        leave_by.insert(0, view.now + latest)
        still_filling = (latest - backlog.now.item(call)) / (1 + backlog.growth.item(call))
        latest = max(still_filling, latest - backlog.most.item(call)) - drives[call]

    # Forward from now, with no stay but the uploads.
    elapsed, uploads = 0.0, np.zeros(len(order))
    for call in range(len(order)):
        elapsed += drives[call]
        uploads[call] = backlog.at(call, elapsed)
        elapsed += uploads.item(call)
    spare = leave_by[-1] - view.now - elapsed

    draws = view.hover + (view.charger_power or gains.sum(axis=0)) * np.ones(len(order))
    driven = float(meters.sum()) + view.travel.length(home, view.depot)
    joules = view.charger_energy - driven * view.move_cost - float(draws @ uploads)
    if view.charger_capacity < math.inf:  # with less, it would turn back to refill
        joules -= NEXT_TO_NOTHING * view.charger_capacity
    drain = view.collection.mean_drain if view.collection else view.drain
    energy = view.energy if view.serves_one else view.energy + gains @ uploads
    extra = _share_out(view, spare, joules, draws, gains * mine[:, None], energy, drain)
    return [
        Call(stop, place_of(stops, stop), extra.item(call), leave_by[call])
        for call, stop in enumerate(order.tolist())
    ]


def _backlog(view: View, stops: int, order: Indices) -> _Backlog:
    collection = view.collection
    if collection is None:
        return _Backlog(*np.zeros((3, len(order))))
    sending = collection.stop_of >= 0
    now, growth, most = (
        np.bincount(collection.stop_of[sending], bits[sending], stops)[order] / collection.upload_rate
        for bits in (collection.held, collection.rates, collection.room)
    )
    return _Backlog(now, growth, most)


def _share_out(
    view: View, seconds: float, joules: float, draws: Floats, gains: Floats, energy: Floats, drain: Floats
) -> Floats:
    """Shares the spare time among the stops.

    Each part of the spare time goes to the best stop of the node that then has the least time to live.

    A part ends early if that node is full, and nodes that are nearly full are passed over. Time that no node
    has room for, or that the charger has no `joules` for, is left over.
    """
    extra, part = np.zeros(len(draws)), seconds / PARTS
    if part <= 0:
        return extra
    best, power = gains.argmax(axis=1), gains.max(axis=1)
    usable = view.capacity - view.floor
    has_room_below = view.capacity - np.minimum(power * part, LEAST_DOSE * usable)
    servable = (power > 0) & view.chargeable
    awaits_revival = view.chargeable & ~view.alive
    while seconds > 0 and joules > 0:
        lives = np.where(awaits_revival, 0.0, seconds_to_use(energy - view.floor, drain))
        lives[~servable | (energy >= has_room_below)] = math.inf
        node = int(lives.argmin())
        if lives[node] == math.inf:
            break
        call = best.item(node)
        stay = min(part, (view.capacity.item(node) - energy.item(node)) / power.item(node))
        affordable = joules / draws.item(call)
        stay = min(stay, seconds, affordable)
        extra[call] += stay
        if stay >= affordable:
            break
        seconds, joules = seconds - stay, joules - stay * draws.item(call)
        watts = gains[:, call]
        if view.serves_one:
            watts = np.where(np.arange(len(watts)) == node, watts, 0.0)
        energy = np.minimum(energy + watts * stay, view.capacity)
    return extra


# Up to this many stops, 2-opt gives about the shortest tour, in a hundredth of the solver's time.
FEW_STOPS = 25
# A charger that waits for a late one looks again after this share of the period.
GLANCE = 0.01
# Nodes at one place that are this full are not served again, or they would take turns ever faster.
FULL_ENOUGH = 0.99


@dataclass
class _Progress:
    """How far one charger has got with the present tour."""

    stage: Literal["refill", "plan", "drive", "stay"] = "drive"
    calls: deque[Call] = field(default_factory=deque)
    leaves: float | None = None  # when the present stay ends, once that is known
    owes_sink: bool = False  # whether it has called at a stop since it was last at the sink


class Tour(FleetScheduler):
    """The scheduler that collects buffered data.

    Tours begin every `tour_every`, or as soon as the last one is over, and end at a sink.

    A tour keeps the stops that it began with. A fleet divides them by territory, and sets out together.
    """

    name = "tour"
    sentence = (
        "visit {stops} on a tour from the sink every {tour_every}, and give the spare time to the nodes with"
        " the least time to live"
    )
    fixed_drains = True
    stops = "needed"
    needs_refills = True
    always_divides = True
    balances_drain = False  # a tour's work is its driving and its uploads
    supports_beams = True

    class Keys(FleetKeys):
        tour_every: Duration = Field(
            default=3600.0, description="The scheduler `tour` starts a tour to collect data with this period."
        )

    keys: Keys

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._territories = self.territories(view)[0]
        self._home = _nearest_sink(view.travel, view.sinks.tolist(), view.depot)
        self._progress = [_Progress() for _ in range(view.chargers)]
        self._deadline = 0.0
        self._stops = np.empty((0, 2))
        self._routes: dict[tuple[int, Point], tuple[Indices, Floats]] = {}  # by charger and starting place

    def decide(self, view: View) -> Action:
        mine = self._progress[view.charger]
        if mine.stage == "refill":
            mine.stage = "plan"
            if self._should_refill(view):
                return Refill()
        if mine.stage == "plan":
            mine.stage, mine.calls = "drive", deque(self._plan(view))
        while mine.calls:
            if action := self._at_call(view, mine):
                return action
            mine.stage = "drive"
            mine.calls.popleft()
        return self._between_tours(view)

    def _at_call(self, view: View, mine: _Progress) -> Action | None:
        """The next step of the first call, or None once that is done."""
        call, collection = mine.calls[0], view.collection
        if mine.stage == "drive":
            if view.position != call.place:
                return set_out(view, call.place, None)
            mine.stage, mine.leaves, mine.owes_sink = "stay", None, True
            if collection:
                return Upload(call.stop)
        uploaded = collection.upload_ends if collection else view.now
        if mine.leaves is None:
            mine.leaves = max(uploaded, min(uploaded + call.extra, call.leave_by))
        if view.now >= mine.leaves or view.position != call.place:
            return None
        if view.charger_capacity == math.inf or view.spare_at(call.place) > CRUMB * view.charger_capacity:
            return _charge(view, mine.leaves)
        # It has nothing left to charge with. An upload costs it nothing, unless it has to hover.
        return Wait(Until(time=uploaded)) if view.now < uploaded and not view.hover else None

    def _between_tours(self, view: View) -> Action:
        mine = self._progress[view.charger]
        if mine.owes_sink:
            if view.position != self._home:
                return set_out(view, self._home, None)
            mine.owes_sink = False
        if view.now < self._deadline:
            return idle(view, Until(time=self._deadline))
        if any(other.calls or other.stage != "drive" for other in self._progress):
            return idle(view, Until(time=view.now + GLANCE * self.keys.tour_every))

        self._deadline = view.now + self.keys.tour_every
        for progress in self._progress:
            progress.stage = "refill"
        stops = view.stops.positions[view.within_trip(view.stops.positions)]
        if not np.array_equal(stops, self._stops):
            self._stops, self._routes = stops, {}
        return BeginTour(self._stops) if view.collection else self.decide(view)

    def _should_refill(self, view: View) -> bool:
        """Whether to refill now: before a tour if the depot is at hand, or when the battery is low."""
        share = 1.0 if view.position == view.depot else RUNNING_LOW
        return view.charger_energy < share * view.charger_capacity

    def _plan(self, view: View) -> list[Call]:
        if not len(self._stops):
            return []
        key = view.charger, view.position
        if key not in self._routes:
            order = self._order(view)
            self._routes[key] = order, view.gains(self._stops[order]).toarray()
        order, gains = self._routes[key]
        mine = self._territories[view.charger]
        return timetable(view, self._stops, order, gains, mine, self._home, self._deadline)

    def _order(self, view: View) -> Indices:
        """The stops whose nearest node is in this charger's territory, as it is to drive them."""
        nearest = KDTree(view.positions).query(self._stops)[1]
        own = np.flatnonzero(self._territories[view.charger][nearest])
        if len(own) > FEW_STOPS:
            order = shortest_tour(view.travel, np.vstack([self._home, self._stops[own]]))
        else:
            places = np.vstack([view.position, self._stops[own]])
            order = short_path(view.travel, places, np.array(self._home))
        return own[order[1:] - 1]

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"tour_every": keys.tour_every}

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        kind = scenario.fleet.moving[0]
        travel = scenario.travel_of(kind)
        sink = _nearest_sink(travel, scenario.network.sinks, kind.depot)
        if not Vehicle(kind, travel).within_trip(np.array([sink]))[0]:
            cause = "a tour ends at a sink, and a full charger cannot get to one and back"
            yield Conflict("scheduler", cause, "Move chargers.depot, or raise chargers.capacity.")


def _charge(view: View, until: float) -> Charge:
    """The charging action at a stop.

    A contact or a beam cannot serve all at the stop at once. They take turns, the neediest first.
    """
    if view.serves_one or view.is_directional:
        here = view.gains(np.array([view.position])).toarray().ravel() > 0
        wanting = np.flatnonzero(here & view.chargeable & (view.energy < FULL_ENOUGH * view.capacity))
        if len(wanting) and np.count_nonzero(here) > 1:
            node = wanting.item(view.time_to_live[wanting].argmin())
            return Charge(node, Until(time=until, above={node: view.capacity.item(node)}))
    return Charge(until=Until(time=until))


def _nearest_sink(travel: Travel, sinks: Sequence[Sequence[float]], depot: Point) -> Point:
    return min(((x, y) for x, y in sinks), key=lambda sink: travel.length(depot, sink))
