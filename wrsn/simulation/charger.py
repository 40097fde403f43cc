"""A charger in a run: it carries out each action within the laws of physics."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real

import numpy as np

from wrsn.common.arrays import Point
from wrsn.errors import RunError
from wrsn.models.beams import Beam
from wrsn.models.transfer import TOUCHING
from wrsn.models.vehicle import Activity, Vehicle
from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState
from wrsn.simulation.conditions import NO_NEWS, Condition, checked_node, ending_of
from wrsn.simulation.recording.log import Log
from wrsn.strategies import Action, Charge, Move, Refill, Until, Wait
from wrsn.strategies.actions import BeginTour, Ending, Upload

# A charger that makes this many decisions in less than this many seconds has stalled.
STALL_DECISIONS, STALL_SECONDS = 10_000, 1.0

# How each activity of a vehicle comes to an end by itself.
_OWN_ENDS: dict[Activity, Ending] = {
    "driving": "arrival",
    "refilling": "refill",
    "charging": "low_battery",
    "waiting": "low_battery",
}


class Charger:
    """One charger in a run.

    `begin` sets an action going, and the clock ends it. An action in two stages, such as driving home and
    then refilling, leaves its `next_stage` for the clock to begin.
    """

    def __init__(
        self,
        number: int,
        kind: int,
        vehicle: Vehicle,
        state: NetworkState,
        requests: Requests,
        log: Log,
    ) -> None:
        self.number, self.kind, self.vehicle = number, kind, vehicle
        self._beams = state.beams[kind]
        self._is_directional = self._beams.transfer.is_directional
        self._meets_obstacles = bool(vehicle.speed and state.network.scenario.network.obstacles)
        self._state, self._requests, self._log = state, requests, log
        self.interests = NO_NEWS  # the kinds of news that end the present action
        self.due = 0.0  # when that ends, as last foreseen
        self.is_busy = False
        self.next_stage: Callable[[], None] | None = None
        self._decisions, self._counted_since = 0, 0.0  # to notice a stall

        self.did = ""  # what it has made of the present action, or of the last
        self.ended_by: Ending | None = None  # what ended the last action
        self._imposed: Ending | None = None  # what the present one ends by, if the engine has stepped in
        self._fills_node = False  # whether a charge has no `until` but the node's being full

        self._never = Condition(Until(), state.batteries)
        self.condition = self._never  # what ends the present action early
        self._last_claim: int | None = None  # the node that the action before it had named

    # The actions

    def begin(self, action: Action) -> None:
        """Sets an action going. One that takes no time leaves the charger free."""
        self._imposed = None
        if isinstance(action, Move):
            self._move(action)
        elif isinstance(action, Charge):
            self._charge(action)
        elif isinstance(action, Wait):
            self._wait(action)
        elif isinstance(action, Refill):
            self.did = "refill"
            self._refill(self._condition_for(action.until))
        elif isinstance(action, BeginTour | Upload) and self._state.buffered:
            self._collect(action)
        else:
            raise RunError(f"decide() returned {action!r}. Return a Move, Charge, Wait or Refill.")
        self._decisions += 1
        if self._decisions == STALL_DECISIONS:
            self._check_for_stall(action)

    def _check_for_stall(self, action: Action) -> None:
        if self._state.now - self._counted_since < STALL_SECONDS:
            raise RunError(
                f"the scheduler does not advance time: {STALL_DECISIONS:,} decisions took under"
                f" {STALL_SECONDS:g} s, the last being {action!r}. Return an action that lasts, such as"
                " Wait(Until(time=view.now + 60))."
            )
        self._decisions, self._counted_since = 0, self._state.now

    def _move(self, action: Move) -> None:
        vehicle, place = self.vehicle, _checked_place(action)
        node, condition = self._claim(action.node), self._condition_for(action.until)
        if not vehicle.speed and place != vehicle.position:
            raise RunError(
                f"impossible action: charger {self.number} stands, and cannot move to {place}."
                " Where view.speed is 0, return a Charge or a Wait."
            )
        if self._meets_obstacles and vehicle.travel.is_inside(np.array([place])).item():
            remedy = "Move such places to its edge with view.travel.outside."
            raise RunError(f"impossible action: {place} is inside an obstacle. {remedy}")
        if place == vehicle.depot or vehicle.spare_at(place) >= 0:
            self.did = "move"
            vehicle.drive(place, node)
            self._go_on_until(condition)
        elif 2 * vehicle.travel.length(vehicle.depot, place) * vehicle.move_cost <= vehicle.capacity:
            self._force_refill("refill")
        else:
            raise RunError(
                f"impossible action: a full charger cannot get to {place} and back."
                " Choose among the places that view.within_trip allows."
            )

    def _charge(self, action: Charge) -> None:
        node, until = self._claim(action.node), action.until
        heading = self._heading(node, action.heading) if self._is_directional else None
        beam = self._beams.at(self.vehicle.position, node, heading)
        if action.power is not None:
            beam = beam.at_share(_checked_power(action.power))
        self._fills_node = until is None
        if node is not None:
            self._check_in_beam(node, beam)
            until = until or Until(above={node: math.inf})
        condition = self._condition_for(until)
        if self.vehicle.is_spent:
            self._force_refill("refill")
            return
        if node is not None:
            self._requests.serve(node, self._state.now)
        self.did = "charge"
        self._transmit(beam, node)
        self._go_on_until(condition)

    def _wait(self, action: Wait) -> None:
        self.did = "wait"
        self.vehicle.wait()
        self._go_on_until(self._condition_for(action.until))
        if self.vehicle.ends < math.inf:  # when hovering has used all that it can spare
            self.next_stage = partial(self._land, self.vehicle.ends)

    def _land(self, must_land: float) -> None:
        if self._state.now >= must_land:
            self._force_refill("wait, then refill")

    def _collect(self, action: BeginTour | Upload) -> None:
        self.did, self.ended_by = "collect", "at_once"
        if isinstance(action, BeginTour):
            self._log.close_span()
            self._state.begin_tour(action.stops)
        else:
            self._state.begin_upload(self.number, self.vehicle.position, action.stop)

    def _force_refill(self, did: str) -> None:
        """Sends the charger home to refill, in place of an action that would leave it unable to get there."""
        self.did, self._imposed = did, "forced_refill"
        self._refill(self._never)

    def _refill(self, condition: Condition) -> None:
        vehicle = self.vehicle
        if vehicle.position == vehicle.depot:
            self._refill_here(condition)
            return
        vehicle.drive(vehicle.depot, None)
        self._go_on_until(condition)
        self.next_stage = self._come_home

    def _come_home(self) -> None:
        if self.vehicle.position == self.vehicle.depot:
            self._log.note_depot_trip()
            self._refill_here(self.condition)

    def _refill_here(self, condition: Condition) -> None:
        vehicle = self.vehicle
        vehicle.refill()
        if vehicle.ends > self._state.now:
            self._go_on_until(condition)
        else:
            vehicle.halt(self._state.now)
            self.ended_by = self._imposed or "refill"

    def _go_on_until(self, condition: Condition) -> None:
        self.condition, self.interests, self.is_busy = condition, condition.interests, True

    def _claim(self, node: int | None) -> int | None:
        return None if node is None else checked_node(node, len(self._state.alive))

    def _condition_for(self, until: Until | None) -> Condition:
        return self._never if until is None else Condition(until, self._state.batteries)

    def _heading(self, node: int | None, given: float | None) -> float:
        if given is not None:
            return _checked_heading(given)
        if node is not None:
            dx, dy = (self._state.network.positions[node] - self.vehicle.position).tolist()
            if math.hypot(dx, dy) > TOUCHING:
                return math.atan2(dy, dx)
        return self.vehicle.heading

    def _check_in_beam(self, node: int, beam: Beam) -> None:
        if node not in beam.capacities:
            why = "dead. Choose among view.chargeable"
            if node in self._beams.at(self.vehicle.position, node).capacities:
                why = f"outside the beam at a heading of {beam.heading:g} rad. Leave the heading out"
            elif self._state.chargeable[node]:
                why = f"out of range of {self.vehicle.position}. Move to it first"
            raise RunError(f"impossible action: cannot charge node {node}, which is {why}.")

    def _transmit(self, beam: Beam, node: int | None) -> None:
        self.vehicle.transmit(beam, node)
        self._state.batteries.set_beam(self.number, beam)

    # What the clock calls

    def foresee(self, now: float) -> float:
        """When the action ends, unless something happens first."""
        self.due = self.vehicle.ends
        if self.condition is not self._never:
            self.due = min(self.due, self.condition.foresee(now))
        return self.due

    def begin_next_stage(self) -> None:
        stage, self.next_stage = self.next_stage, None
        assert stage is not None
        stage()

    @property
    def has_let_go(self) -> bool:
        """Whether its last action had claimed a node that its present one does not."""
        return self._last_claim not in (None, self.vehicle.node)

    def visit_start(self) -> float:
        return self._log.visit_start(self.number, self.vehicle)

    def aim_again(self, dying: list[int]) -> None:
        """Reviews the action after a death or a revival, which may end it or change the beam."""
        node = self.vehicle.node
        if node in dying:
            self.due, self._imposed = self._state.now, "node_death"
        elif beam := self.vehicle.beam:
            self._log.note_activity(self.number, self.vehicle)
            self.vehicle.halt(self._state.now)
            if beam.capacities.keys().isdisjoint(dying):
                self.vehicle.transmit(beam, node)
            else:
                self._transmit(
                    self._beams.at(self.vehicle.position, node, beam.heading).at_share(beam.share), node
                )

    def ending(self, news: int) -> Ending | None:
        """What ends the present action, now that it is due or something has happened.

        Of two causes, the first listed counts.
        """
        vehicle, now = self.vehicle, self._state.now
        if not self.is_busy:  # at the start
            return None
        if self._imposed:
            return self._imposed
        if vehicle.ends <= now:
            return _OWN_ENDS[vehicle.activity]
        if self.due > now:
            return ending_of(news & self.interests)
        if self._fills_node and vehicle.beam:
            return "full"
        return self.condition.ending(now) or "low_battery"

    def end_action(self, ended_by: Ending | None) -> None:
        """Ends the present action, and gives up the node that it had claimed."""
        self.ended_by = ended_by
        self._last_claim, self.is_busy = self.vehicle.node, False
        self._log.note_activity(self.number, self.vehicle)
        if self.vehicle.beam:
            self._state.batteries.clear_beam(self.number)
        self.vehicle.halt(self._state.now)


def _checked_heading(heading: float) -> float:
    if not (isinstance(heading, Real) and math.isfinite(heading)):
        raise RunError(f"impossible action: the heading is {heading!r}. Give radians from the x axis.")
    return math.remainder(heading, math.tau)


def _checked_power(share: float) -> float:
    if not (isinstance(share, Real) and 0 < share <= 1):
        remedy = "Give a share of full power, above 0 and up to 1. For none, return a Wait."
        raise RunError(f"impossible action: the power is {share!r}. {remedy}")
    return float(share)


def _checked_place(action: Move) -> Point:
    try:
        x, y = action.to
        x, y = float(x), float(y)
    except (TypeError, ValueError):
        x = y = math.nan
    if not math.isfinite(x + y):
        raise RunError(f"impossible action: cannot move to {action.to!r}. Give a finite (x, y) in meters.")
    return x, y
