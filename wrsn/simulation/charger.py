"""A charger's process: ask the scheduler, do what it says within the laws of physics, and ask again."""

import math
from collections.abc import Generator

import simpy

from wrsn.errors import RunError
from wrsn.network.arrays import Point
from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState
from wrsn.network.transfer import Beam
from wrsn.network.vehicle import Vehicle
from wrsn.simulation.alarm import Alarm, checked_node
from wrsn.simulation.log import Log
from wrsn.strategies import Action, Charge, Move, Refill, Scheduler, Until, View, Wait
from wrsn.strategies.stops import StopKeeper

Steps = Generator[simpy.Event, None, None]

# A charger that makes this many decisions in less than this many seconds has stalled.
STALL_DECISIONS, STALL_SECONDS = 10_000, 1.0


class Charger:
    """The process sleeps through each action; the engine foresees the end and resumes it then."""

    def __init__(
        self,
        env: simpy.Environment,
        state: NetworkState,
        requests: Requests,
        log: Log,
        stops: StopKeeper | None,
        vehicle: Vehicle,
        scheduler: Scheduler,
        view: View,
    ) -> None:
        self._env, self._state, self._requests, self._log = env, state, requests, log
        self.vehicle, self._scheduler, self._view = vehicle, scheduler, view
        self._stops = stops
        self.arrived = 0.0  # when its present or last visit began
        self._never = self._alarm = Alarm(Until(), state.batteries)
        self._number, self._nodes = view.charger, len(state.alive)
        self.due, self.interests = 0.0, 0  # when the action ends, and the news that would end it sooner
        self.released: int | None = None  # the node that the last action had claimed
        # Spare energy below this is rounding error.
        self._crumb = 1e-9 * vehicle.capacity if vehicle.capacity < math.inf else 0.0
        self.wake = env.event()
        env.process(self._work())

    def _work(self) -> Steps:
        yield self.wake
        while True:
            started = self._state.now
            for _ in range(STALL_DECISIONS):
                action = self._decide()
                if isinstance(action, Move):
                    yield from self._move(action)
                elif isinstance(action, Charge):
                    yield from self._charge(action)
                elif isinstance(action, Wait):
                    yield from self._wait(action)
                elif isinstance(action, Refill):
                    yield from self._refill(self._alarm_for(action.until))
                else:
                    raise RunError(f"decide() returned {action!r}. Return a Move, Charge, Wait or Refill.")
            if self._state.now - started < STALL_SECONDS:
                raise RunError(
                    f"the scheduler does not advance time: {STALL_DECISIONS:,} decisions took under"
                    f" {STALL_SECONDS:g} s, the last being {action!r}. Return an action that lasts, such as"
                    " Wait(Until(time=view.now + 60))."
                )

    def _decide(self) -> Action:
        if self._state.extinct:
            return Wait()
        if self._stops:
            self._stops.refresh()
        return self._scheduler.decide(self._view)

    def _move(self, action: Move) -> Steps:
        vehicle, place = self.vehicle, _checked_place(action)
        node = None if action.node is None else checked_node(action.node, self._nodes)
        alarm = self._alarm_for(action.until)
        if place == vehicle.depot or vehicle.spare_at(place) >= 0:
            vehicle.drive(place, node)
            yield self._sleep(alarm)
        elif 2 * math.dist(vehicle.depot, place) * vehicle.move_cost <= vehicle.capacity:
            yield from self._refill(self._never)
        else:
            raise RunError(
                f"impossible action: a full charger cannot get to {place} and back."
                " Choose among the places that view.within_trip allows."
            )

    def _charge(self, action: Charge) -> Steps:
        state, vehicle, until = self._state, self.vehicle, action.until
        node = None if action.node is None else checked_node(action.node, self._nodes)
        beam = state.beams.at(vehicle.position, node)
        if node is not None:
            if node not in beam.capacities:
                why = f"out of range of {vehicle.position}. Move to it first"
                why = why if state.chargeable[node] else "dead. Choose among view.chargeable"
                raise RunError(f"impossible action: cannot charge node {node}, which is {why}.")
            until = until or Until(above={node: math.inf})
        alarm = self._alarm_for(until)
        if vehicle.spare <= self._crumb:
            yield from self._refill(self._never)
            return
        if node is not None:
            self._requests.serve(node, state.now)
        self._transmit(beam, node)
        yield self._sleep(alarm)

    def _wait(self, action: Wait) -> Steps:
        vehicle = self.vehicle
        vehicle.park(None, None)
        ends = vehicle.ends
        yield self._sleep(self._alarm_for(action.until))
        if self._state.now >= ends:  # hovering has used all that it could spare
            yield from self._refill(self._never)

    def _refill(self, alarm: Alarm) -> Steps:
        vehicle = self.vehicle
        if vehicle.position != vehicle.depot:
            vehicle.drive(vehicle.depot, None)
            yield self._sleep(alarm)
            if vehicle.position != vehicle.depot:
                return
            self._log.depot_trips += 1
        vehicle.refill()
        if vehicle.ends > self._state.now:
            yield self._sleep(alarm)
        else:
            vehicle.halt(self._state.now)

    def _alarm_for(self, until: Until | None) -> Alarm:
        return self._never if until is None else Alarm(until, self._state.batteries)

    def _transmit(self, beam: Beam, node: int | None) -> None:
        self.vehicle.park(beam, node)
        self.arrived = self._log.visit_start(self._number, self.vehicle.position, node)
        self._state.batteries.set_beam(self._number, beam)

    def _sleep(self, alarm: Alarm) -> simpy.Event:
        self._alarm, self.interests, self.wake = alarm, alarm.interests, simpy.Event(self._env)
        return self.wake

    # What follows is called by the engine while the process sleeps.

    def foresee(self, now: float) -> float:
        """When the action ends, unless something happens first."""
        alarm = self._alarm
        due, ends = alarm.foresee(now) if alarm.levels else alarm.time, self.vehicle.ends
        self.due = due = now if due < now else due if due < ends else ends
        return due

    def catch_up(self, now: float) -> None:
        if self._alarm.levels:
            self._alarm.ring(now)

    def aim_again(self, dying: list[int]) -> None:
        """Nodes have died or come back, which may end the action or change the beam."""
        vehicle, node = self.vehicle, self.vehicle.node
        if node in dying:
            self.due = self._state.now
        elif vehicle.beam:
            self.halt()
            self._transmit(self._state.beams.at(vehicle.position, node), node)

    def halt(self) -> None:
        """Book and record what has been done, and give up the node that was claimed."""
        vehicle, now = self.vehicle, self._state.now
        beam, origin, since, self.released = vehicle.beam, vehicle.position, vehicle.since, vehicle.node
        vehicle.halt(now)
        if beam:
            self._state.batteries.set_beam(self._number, None)
            if now > since:
                self._log.note_visit(self._number, origin, since, now, self.released)
        elif origin != vehicle.position:
            self._log.legs.append((self._number, since, now, *origin, *vehicle.position))


def _checked_place(action: Move) -> Point:
    try:
        x, y = action.to
        x, y = float(x), float(y)
    except (TypeError, ValueError):
        x = y = math.nan
    if not math.isfinite(x + y):
        raise RunError(f"impossible action: cannot move to {action.to!r}. Give a finite (x, y) in meters.")
    return x, y
