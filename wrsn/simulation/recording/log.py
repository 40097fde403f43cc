"""What happened in a run: deaths, milestones, drives and visits."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Point
from wrsn.models.transfer import TOUCHING
from wrsn.models.vehicle import Vehicle
from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState

# Times within this share of each other differ by the clock's rounding alone.
_SAME_TIME = 1e-12
# Keeps such as 30 % of 10 nodes, which rounds to just over 3, from asking for a fourth death.
_SHARE_ROUNDING = 1e-9


@dataclass(slots=True)
class Visit:
    charger: int
    place: Point
    arrived: float
    left: float
    node: int | None  # the first that it served by name
    heading: float | None  # of a directional beam
    power: float  # the share of full power
    served: int = 0  # requests


class Totals(NamedTuple):
    downtime: float  # node-seconds
    offered: float  # the bits that would have been made with every node alive
    made: float  # bits
    delivered: float  # bits
    covered: float  # seconds, each counted by the share of sources that were heard


class Log:
    def __init__(self, state: NetworkState, requests: Requests) -> None:
        self._state, self._requests = state, requests
        self.died = np.full(len(state.alive), math.nan)  # each node's first death
        self.first_dead: int | None = None
        self.first_death: float | None = None
        self.last_death: float | None = None
        self.deaths = 0  # a node that revives can die again
        self.half_dead: float | None = None
        self.coverage_lost: float | None = None
        self.lifetime: float | None = None
        self.is_over = False  # whether the run stops here, short of the horizon

        self._closed, self._closed_at = Totals(0.0, 0.0, 0.0, 0.0, 0.0), 0.0

        self._serves_one = [kind.transfer_model().serves_one for kind in state.network.scenario.fleet.each]
        self.depot_trips = 0
        self.legs: list[float] = []  # seven for each: charger, start, end, from x, y, to x, y
        self.visits: list[Visit] = []
        self._last_visit: dict[int, Visit] = {}
        self._waited_to_end = 0.0  # from each served request to the recorded end of its visit

    def totals(self) -> Totals:
        state, closed = self._state, self._closed
        seconds = state.now - self._closed_at
        return Totals(
            closed.downtime + state.dead * seconds,
            closed.offered + state.offered * seconds,
            closed.made + self._making() * seconds,
            closed.delivered + state.delivered * seconds,
            closed.covered + state.covered_share * seconds,
        )

    def _making(self) -> float:
        """The bit/s of the sources that some live node senses."""
        state = self._state
        if not state.dead:
            return state.offered
        return float((state.rates * state.network.sources.heard(state.alive)).sum())

    def close_span(self) -> None:
        """Add up the time since the nodes or the traffic last changed. Call it before they do again."""
        self._closed, self._closed_at = self.totals(), self._state.now

    def note_deaths(self, dying: list[int]) -> None:
        state, count = self._state, len(self.died)
        self.died[dying] = np.fmin(self.died[dying], state.now)
        if dying:
            self.deaths += len(dying)
            self.last_death = state.now
        if self.first_death is None and dying:
            self.first_death, self.first_dead = state.now, dying[0]
        if self.half_dead is None and 2 * state.dead >= count:
            self.half_dead = state.now
        if self.coverage_lost is None and not state.covered:
            self.coverage_lost = state.now

        definition = state.network.scenario.lifetime
        if isinstance(definition, str):
            self.lifetime = self.first_death if definition == "first_death" else self.coverage_lost
        elif self.lifetime is None and state.dead >= max(1, definition.dead * count - _SHARE_ROUNDING):
            self.lifetime = state.now
        self.is_over = self.lifetime is not None and state.network.scenario.run_until == "lifetime"

    def note_depot_trip(self) -> None:
        self.depot_trips += 1

    def note_activity(self, charger: int, vehicle: Vehicle) -> None:
        """Record the drive or the charging that the vehicle is about to end."""
        now = self._state.now
        if vehicle.activity == "driving":
            for start, end, origin, reached in vehicle.legs_until(now):
                if reached != origin:
                    self.legs += (charger, start, end, *origin, *reached)
        elif vehicle.beam and now > vehicle.since:
            visit = self._continued(charger, vehicle)
            if visit is None:
                visit = Visit(
                    charger,
                    vehicle.position,
                    vehicle.since,
                    now,
                    vehicle.node,
                    vehicle.beam.heading,
                    vehicle.beam.share,
                )
                self._last_visit[charger] = visit
                self.visits.append(visit)
            asked = self._requests.take_served(vehicle.beam.capacities.keys())
            self._waited_to_end += visit.served * (now - visit.left) + sum([now - time for time in asked])
            visit.served += len(asked)
            visit.left = now
        elif vehicle.beam:  # a charge that ends as it begins is no visit
            asked = self._requests.take_served(vehicle.beam.capacities.keys())
            self._waited_to_end += sum(now - time for time in asked)

    def waited_to_end(self, vehicles: list[Vehicle]) -> float:
        """The total seconds from each served request to the end of its visit.

        A visit that is under way ends now.
        """
        now = self._state.now
        total = self._waited_to_end + sum(now - time for time in self._requests.just_served())
        for number, vehicle in enumerate(vehicles):
            if vehicle.beam and (visit := self._continued(number, vehicle)):
                total += visit.served * (now - visit.left)
        return total

    def visit_start(self, charger: int, vehicle: Vehicle) -> float:
        """When the visit began that the vehicle's present charging belongs to."""
        visit = self._continued(charger, vehicle)
        return vehicle.since if visit is None else visit.arrived

    def count_visits(self, vehicles: list[Vehicle]) -> int:
        """The number of visits, with those that are under way and not recorded yet."""
        now = self._state.now
        charging = [(number, one) for number, one in enumerate(vehicles) if one.beam and now > one.since]
        return len(self.visits) + sum(self._continued(number, one) is None for number, one in charging)

    def _continued(self, charger: int, vehicle: Vehicle) -> Visit | None:
        """The earlier visit that this charging continues, if any.

        Unbroken charging at one place is one visit, unless a contact changes node, a beam turns or the
        power changes.

        A stop that is placed again can move by a rounding error, and that is no break.
        """
        last = self._last_visit.get(charger)
        if last is None or not math.isclose(last.left, vehicle.since, rel_tol=_SAME_TIME):
            return None
        if math.dist(last.place, vehicle.position) > TOUCHING:
            return None
        if self._serves_one[charger] and last.node != vehicle.node:
            return None
        if last.heading not in (None, vehicle.heading) or (vehicle.beam and vehicle.beam.share != last.power):
            return None
        return last
