"""What happened in a run: deaths, milestones, drives and visits."""

import math

import numpy as np

from wrsn.network.arrays import Point
from wrsn.network.state import NetworkState
from wrsn.network.transfer import TOUCHING


class Log:
    def __init__(self, state: NetworkState) -> None:
        self._state, count = state, len(state.alive)
        self.died = np.full(count, math.nan)  # each node's first death
        self.first_dead: int | None = None
        self.first_death: float | None = None
        self.half_dead: float | None = None
        self.coverage_lost: float | None = None
        self.lifetime: float | None = None
        self.over = False  # whether the run stops here, short of the horizon

        self.downtime = self.offered = self.delivered = 0.0  # node-seconds, bits, bits
        self._span_start = 0.0

        self.depot_trips = 0
        self.legs: list[tuple[float, ...]] = []  # charger, start, end, from x, y, to x, y
        self.visits: list[list[float]] = []  # charger, x, y, arrived, left, node
        self._last_visit: dict[int, list[float]] = {}

    def close_span(self) -> None:
        """Add up the time since the nodes or the traffic last changed. Call it before they do again."""
        state = self._state
        seconds, self._span_start = state.now - self._span_start, state.now
        self.downtime += state.dead * seconds
        self.offered += state.offered * seconds
        self.delivered += state.delivered * seconds

    def note_deaths(self, dying: list[int]) -> None:
        state, count = self._state, len(self.died)
        self.died[dying] = np.fmin(self.died[dying], state.now)
        if self.first_death is None and dying:
            self.first_death, self.first_dead = state.now, dying[0]
        if self.half_dead is None and 2 * state.dead >= count:
            self.half_dead = state.now
        if self.coverage_lost is None and not state.covered:
            self.coverage_lost = state.now

        definition = state.network.scenario.lifetime
        if isinstance(definition, str):
            self.lifetime = self.first_death if definition == "first_death" else self.coverage_lost
        elif self.lifetime is None and state.dead >= max(1, definition.dead * count - 1e-9):
            self.lifetime = state.now
        self.over = self.lifetime is not None and state.network.scenario.run_until == "lifetime"

    def note_visit(self, charger: int, place: Point, arrived: float, left: float, node: int | None) -> None:
        if last := self._continued(charger, place, arrived, node):
            last[4] = left
        else:
            self._last_visit[charger] = visit = [charger, *place, arrived, left, -1 if node is None else node]
            self.visits.append(visit)

    def visit_start(self, charger: int, place: Point, node: int | None) -> float:
        """When the visit began that charging from now on belongs to."""
        last = self._continued(charger, place, self._state.now, node)
        return last[3] if last else self._state.now

    def _continued(self, charger: int, place: Point, time: float, node: int | None) -> list[float] | None:
        """Unbroken charging at one place is one visit, unless a contact moves to another node.

        A stop that is placed again can move by a rounding error, and that is no break.
        """
        last = self._last_visit.get(charger)
        if last is None or not math.isclose(last[4], time, rel_tol=1e-12):
            return None
        if math.dist((last[1], last[2]), place) > TOUCHING:
            return None
        if self._state.transfer.contact and last[5] != (-1 if node is None else node):
            return None
        return last
