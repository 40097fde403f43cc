"""A charger's position and battery. It does one thing at a time, at constant speed and power."""

import math
from typing import Literal

import numpy as np

from wrsn.network.arrays import Floats, Mask, Point
from wrsn.network.transfer import Beam
from wrsn.scenario import Scenario

Activity = Literal["driving", "charging", "waiting", "refilling"]


class Vehicle:
    """`position` and `used` (joules short of full) are as of `since`, when the books were last made up."""

    def __init__(self, scenario: Scenario) -> None:
        chargers = scenario.chargers
        self.depot: Point = (chargers.depot[0], chargers.depot[1])
        self.speed, self.capacity, self.move_cost = chargers.speed, chargers.capacity, chargers.move_cost
        self.hover = chargers.hover
        self.refill_power = chargers.refill if chargers.capacity < math.inf else math.inf

        self.position = self.destination = self.depot
        self.activity: Activity = "waiting"
        self.node: int | None = None
        self.beam: Beam | None = None
        self.since = self.used = 0.0
        self.spare = self.capacity  # joules that it can spend here, and still get home
        self._reserve = self._hovering = 0.0  # joules for the way home, and watts to stay aloft
        self.ends = math.inf  # when it arrives, is full, or is down to what it needs to get home

        self.distance = self.busy = 0.0
        self.hovered = self.transmitted = self.lost = self.refilled = 0.0

    def spare_at(self, place: Point) -> float:
        """Joules that it could spend after driving to `place`, and still get home."""
        way = math.dist(self.position, place) + math.dist(place, self.depot)
        return self.capacity - self.used - way * self.move_cost

    def within_trip(self, places: Floats) -> Mask:
        """Which places it can get to and back from when full, with a little left to work with."""
        there_and_back = 2 * np.hypot(places[:, 0] - self.depot[0], places[:, 1] - self.depot[1])
        return np.asarray(there_and_back * self.move_cost <= 0.999 * self.capacity)

    def drive(self, destination: Point, node: int | None) -> None:
        self.activity, self.destination, self.node = "driving", destination, node
        self.ends = self.since + math.dist(self.position, destination) / self.speed

    def park(self, beam: Beam | None, node: int | None) -> None:
        """Transmit `beam`, or with none just wait. A drone lands only to wait or refill at the depot."""
        self.activity, self.beam, self.node = "charging" if beam else "waiting", beam, node
        self._hovering = self.hover if beam or self.position != self.depot else 0.0
        if power := self._hovering + (beam.draw if beam else 0.0):
            self.ends = self.since + self.spare / power

    def refill(self) -> None:
        self.activity = "refilling"
        self.ends = self.since + self.used / self.refill_power

    def halt(self, now: float) -> None:
        """Book what it has done up to `now`, and stop doing it."""
        seconds, done = now - self.since, now >= self.ends
        if self.activity == "driving":
            reached = self.destination if done else self.position_at(now)
            meters = math.dist(self.position, reached)
            self.position = self.destination = reached
            self._reserve = math.dist(reached, self.depot) * self.move_cost
            self.distance += meters
            self.used += meters * self.move_cost
            self.busy += seconds
        elif self.activity == "refilling":
            gained = self.used if done else seconds * self.refill_power
            self.refilled += gained
            self.used -= gained
        else:
            if self._hovering:
                self.hovered += self._hovering * seconds
                self.used += self._hovering * seconds
                self._hovering = 0.0
            if beam := self.beam:
                self.transmitted += beam.draw * seconds
                self.used += beam.draw * seconds
                self.lost += (beam.draw - beam.received) * seconds
                self.busy += seconds
            if done and seconds:  # exactly on the reserve, which the clock can miss by a bit
                self.used = self.capacity - self._reserve
        spare = self.capacity - self.used - self._reserve
        self.spare = spare if spare > 0 else 0.0
        self.activity, self.beam, self.node = "waiting", None, None
        self.since, self.ends = now, math.inf

    def position_at(self, time: float) -> Point:
        if self.activity != "driving" or time >= self.ends:
            return self.destination
        share = (time - self.since) / (self.ends - self.since)
        (x, y), (to_x, to_y) = self.position, self.destination
        return x + (to_x - x) * share, y + (to_y - y) * share
