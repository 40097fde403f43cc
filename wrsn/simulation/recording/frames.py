"""Evenly spaced pictures of a run, bounded in number. They are read off the lines, and are not events."""

import math
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask, Point
from wrsn.models.vehicle import Vehicle
from wrsn.network.state import NetworkState
from wrsn.strategies.stops import StopKeeper

MOST_FRAMES = 128
# A run that ends at a death still gets this many, if it lasts as long as it would with no charger.
_FRAMES_TO_FIRST_DEATH = 48
_CLOSEST = 1e-6  # seconds between frames, for a network that is dead at once


class Frame(NamedTuple):
    time: float
    energy: Floats
    alive: Mask
    connected: int
    covered_share: float
    chargers: list[Point]
    transmitting: list[bool]
    headings: list[float]
    stops: tuple[float, Floats] | None  # when they were placed, and where
    head_of: Indices | None
    buffered: Floats | None  # bits
    asleep: Mask | None


class Frames:
    """Evenly spaced pictures of a run.

    Its length is not known in advance, so whenever the list is full every other one goes.
    """

    def __init__(
        self, state: NetworkState, vehicles: list[Vehicle], stops: StopKeeper | None, wanted: bool
    ) -> None:
        """If frames are not `wanted`, only the last is taken."""
        self._state, self._vehicles, self._stops = state, vehicles, stops
        scenario = state.network.scenario
        self._spacing = scenario.horizon / MOST_FRAMES
        if scenario.run_until == "lifetime":
            early = float(state.time_to_live().min()) / _FRAMES_TO_FIRST_DEATH
            self._spacing = min(self._spacing, max(early, _CLOSEST))
        self.taken: list[Frame] = []
        self.next_time = 0.0 if wanted else math.inf  # of the next frame

    def capture_before(self, when: float) -> None:
        """Take the frames from now up to the next event, at `when`."""
        while when > self._spacing * MOST_FRAMES:
            self._spacing *= 2
            self.taken = self.taken[::2]
        while (time := len(self.taken) * self._spacing) < when:
            self._capture(time)
        self.next_time = time

    def capture_last(self) -> None:
        self._capture(self._state.now)

    def _capture(self, time: float) -> None:
        state, stops = self._state, self._stops and self._stops.latest
        self.taken.append(
            Frame(
                time,
                state.batteries.after(time - state.now),
                state.alive.copy(),
                int(np.count_nonzero(state.connected())),
                state.covered_share,
                [vehicle.position_at(time) for vehicle in self._vehicles],
                [vehicle.beam is not None for vehicle in self._vehicles],
                [vehicle.heading for vehicle in self._vehicles],
                (stops.placed, stops.positions) if stops else None,
                state.head_of(),
                state.buffered.buffers.held(time).size if state.buffered else None,
                state.asleep,
            )
        )
