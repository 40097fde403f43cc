"""A charger's position and battery. It does one thing at a time, at constant speed and power."""

import copy
import itertools
import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Protocol

import numpy as np
from pydantic import PlainSerializer, PlainValidator, ValidationInfo, WithJsonSchema

from wrsn.common.arrays import Floats, Mask, Point
from wrsn.common.quantities import Measured
from wrsn.common.units import is_of_kind
from wrsn.models.beams import Beam
from wrsn.models.travel import Travel

_INSTANT, _NEVER = "instant", "never"
_POWER = Measured("power", positive=True, infinite=_INSTANT)
_TIME = Measured("duration", positive=True)


@dataclass(frozen=True)
class FixedTime:
    """A refill that takes as long however much is missing, as when a battery is swapped."""

    seconds: float


NO_REFILL = FixedTime(math.inf)


def _read(value: Any, info: ValidationInfo) -> float | FixedTime:
    if value == _NEVER:
        return NO_REFILL
    if is_of_kind(value, "duration"):
        return FixedTime(_TIME.read(value, info))
    try:
        return _POWER.read(value, info)
    except ValueError as error:
        raise ValueError(f"{error} A time, such as 30 min, will do too, and so will never.") from None


def _written(refill: float | FixedTime) -> float | str:
    """A refill as resolved.yaml has it. A bare number is watts, so a time keeps its unit."""
    if not isinstance(refill, FixedTime):
        return _INSTANT if refill == math.inf else refill
    if refill == NO_REFILL:
        return _NEVER
    for unit, size in (("h", 3600), ("min", 60)):
        if refill.seconds % size == 0:
            return f"{refill.seconds / size:.0f} {unit}"
    return f"{refill.seconds!r}".removesuffix(".0") + " s"


RefillKey = Annotated[
    float | FixedTime,
    _POWER,  # for its unit: the validator that follows takes its place
    PlainValidator(_read),
    PlainSerializer(_written),
    WithJsonSchema({"type": ["number", "string"], "examples": ["3 W", "30 min", _INSTANT, _NEVER]}),
]


Activity = Literal["driving", "charging", "waiting", "refilling"]

# A place is within a trip if the way there and back leaves this share of the battery to work with.
_WORKING_SHARE = 0.001
# Spare energy below this share of the battery is rounding error.
CRUMB = 1e-9
# A drive is not worth it if the charger would arrive with less than this share of what a full one would.
NEXT_TO_NOTHING = 0.02
# Less than this is not left of a stay: it is the clock's rounding, and not worth driving back for.
LEAST_SECONDS = 1e-6


class VehicleKeys(Protocol):
    """The keys of a scenario's `chargers` that a vehicle needs, in SI units."""

    @property
    def depot(self) -> Point: ...
    @property
    def speed(self) -> float: ...
    @property
    def capacity(self) -> float: ...
    @property
    def move_cost(self) -> float: ...
    @property
    def hover(self) -> float: ...
    @property
    def refill(self) -> float | FixedTime: ...


Leg = tuple[float, float, Point, Point]  # a straight part of a drive: its start and end, in time and place


class Vehicle:
    """A charger's position and battery.

    `position`, `used` and the accounts are as of `since`, when it last halted.
    """

    def __init__(self, keys: VehicleKeys, travel: Travel, depot: Point | None = None) -> None:
        """`depot` takes the place of that in `keys`."""
        self.travel = travel
        self.depot: Point = depot or (keys.depot[0], keys.depot[1])
        self.speed, self.capacity, self.move_cost = keys.speed, keys.capacity, keys.move_cost
        self.hover = keys.hover
        if not keys.speed:  # one that stands is on the mains
            self.capacity, self.move_cost, self.hover = math.inf, 0.0, 0.0
        self.refill_time: float | None = None  # seconds, if a refill takes as long however much is missing
        if self.capacity == math.inf:
            self.refill_power = math.inf
        elif isinstance(keys.refill, FixedTime):
            self.refill_time, self.refill_power = keys.refill.seconds, self.capacity / keys.refill.seconds
        else:
            self.refill_power = keys.refill

        self.position = self.destination = self.depot
        self.activity: Activity = "waiting"
        self.node: int | None = None  # that it has claimed
        self.beam: Beam | None = None
        self.heading = 0.0  # of its last directional beam
        self.since = 0.0
        self.ends = math.inf  # when it arrives, is full, or is down to what it needs to get home

        self.used = 0.0  # joules short of full
        self._reserve = 0.0  # joules for the way home
        self._hovering = 0.0  # watts to stay aloft
        self._unfinished = (math.nan, math.nan)  # a refill of fixed time: when it broke off, and was to end

        self.distance = self.busy = 0.0
        self.hovered = self.transmitted = self.lost = self.refilled = 0.0

    @property
    def spare(self) -> float:
        """Joules that it can spend here, and still get home."""
        return max(self.capacity - self.used - self._reserve, 0.0)

    @property
    def is_spent(self) -> bool:
        """Whether it has only just enough to get home."""
        return self.capacity < math.inf and self.spare <= CRUMB * self.capacity

    def spare_at(self, place: Point) -> float:
        """Joules that it could spend after driving to `place`, and still get home."""
        way = self.travel.length(self.position, place) + self.travel.length(place, self.depot)
        return self.capacity - self.used - way * self.move_cost

    def within_trip(self, places: Floats) -> Mask:
        """Which places it can get to and back from when full, with a little left to work with."""
        if not self.speed:
            return np.asarray((places == self.depot).all(axis=1))
        there_and_back = 2 * self.travel.lengths(self.depot, places)
        return np.asarray(there_and_back * self.move_cost <= (1 - _WORKING_SHARE) * self.capacity)

    def position_at(self, time: float) -> Point:
        if self.activity != "driving" or time >= self.ends:
            return self.destination
        return self.legs_until(time)[-1][-1]

    def legs_until(self, time: float) -> list[Leg]:
        """The straight parts of the present drive, as far as it gets by this time."""
        start, path = self.since, self.travel.path(self.position, self.destination)
        if len(path) == 2 and time >= self.ends:  # the usual case, and quicker to see
            return [(start, self.ends, self.position, self.destination)]
        legs: list[Leg] = []
        for here, there in itertools.pairwise(path):
            end = self.ends if there == self.destination else start + math.dist(here, there) / self.speed
            if time < end:
                share, (x, y), (to_x, to_y) = (time - start) / (end - start), here, there
                return [*legs, (start, time, here, (x + (to_x - x) * share, y + (to_y - y) * share))]
            legs.append((start, end, here, there))
            start = end
        return legs

    def as_of(self, now: float) -> "Vehicle":
        """A copy whose accounts are made up to `now`."""
        halted = copy.copy(self)
        halted.halt(now)
        return halted

    def drive(self, destination: Point, node: int | None) -> None:
        self.activity, self.destination, self.node = "driving", destination, node
        meters = self.travel.length(self.position, destination)
        self.ends = self.since + meters / self.speed if meters else self.since

    def transmit(self, beam: Beam, node: int | None) -> None:
        self.activity, self.beam, self.node = "charging", beam, node
        if beam.heading is not None:
            self.heading = beam.heading
        self._stay(self.hover, beam.draw)

    def wait(self) -> None:
        """Begins to wait. A drone goes on hovering, unless it is at the depot."""
        self._stay(0.0 if self.position == self.depot else self.hover, 0.0)

    def refill(self) -> None:
        """Begins a refill.

        One of fixed time gives nothing until it is over, and loses no time if it is resumed at once. Where
        there are no refills, the charger waits for good.
        """
        self.activity = "refilling" if self.refill_power else "waiting"
        broke_off, was_to_end = self._unfinished
        if not self.used:
            self.ends = self.since
        elif self.refill_time is None:
            self.ends = self.since + self.used / self.refill_power
        elif broke_off == self.since:
            self.ends = was_to_end
        else:
            self.ends = self.since + self.refill_time

    def halt(self, now: float) -> None:
        """Book what it has done up to `now`, and stop doing it."""
        if self.activity == "driving":
            self._book_drive(now)
        elif self.activity == "refilling":
            self._book_refill(now)
        else:
            self._book_stay(now)
        self.activity, self.beam, self.node = "waiting", None, None
        self.since, self.ends, self._hovering = now, math.inf, 0.0

    def _stay(self, hovering: float, drawn: float) -> None:
        self._hovering = hovering
        if hovering + drawn > 0:
            self.ends = self.since + self.spare / (hovering + drawn)

    def _book_drive(self, now: float) -> None:
        reached = self.position_at(now)
        meters = self.travel.length(self.position, reached)
        self.position = self.destination = reached
        self._reserve = self.travel.length(reached, self.depot) * self.move_cost
        self.distance += meters
        self.used += meters * self.move_cost
        self.busy += now - self.since

    def _book_refill(self, now: float) -> None:
        if self.refill_time is not None and now < self.ends:
            self._unfinished = now, self.ends
            return
        gained = self.used if now >= self.ends else (now - self.since) * self.refill_power
        self.refilled += gained
        self.used -= gained

    def _book_stay(self, now: float) -> None:
        seconds = now - self.since
        self.hovered += self._hovering * seconds
        self.used += self._hovering * seconds
        if beam := self.beam:
            self.transmitted += beam.draw * seconds
            self.used += beam.draw * seconds
            self.lost += (beam.draw - beam.received) * seconds
            self.busy += seconds
        if seconds and now >= self.ends:  # exactly on the reserve, which the clock can miss by a bit
            self.used = self.capacity - self._reserve
