"""The route follower: it turns a list of steps into actions, through whatever refills they take."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from wrsn.common.arrays import Floats, Point
from wrsn.errors import RunError
from wrsn.models.vehicle import LEAST_SECONDS
from wrsn.strategies.actions import Action, Charge, Move, Refill, Until, Wait
from wrsn.strategies.scheduler import idle, set_out
from wrsn.strategies.view import View


@dataclass(frozen=True, slots=True)
class Visit:
    """A step of an `Itinerary`: drive somewhere, and transmit there until the first of the limits is reached.

    With no limit, the visit lasts until the node is full.

    Attributes:
        node: the row of a node to claim and charge. Its death ends the visit.
        place: (x, y) in meters; by default the node's position.
        seconds: the longest time of transmitting. Drives and refills do not count.
        joules: the most energy that the node receives from this charger.
        level: the joules in the node's battery that end the visit. More than its capacity means full.
        until: what else ends the stay.
        heading: where a directional beam points, as for a `Charge`.
        power: the share of full power, likewise.
    """

    node: int | None = None
    _: KW_ONLY
    place: Point | Floats | None = None
    seconds: float = math.inf
    joules: float = math.inf
    level: float | None = None
    until: Until | None = None
    heading: float | None = None
    power: float | None = None

    def __post_init__(self) -> None:
        if not (self.seconds >= 0 and self.joules >= 0):
            raise RunError(f"impossible step: {self!r}. Give seconds and joules of 0 or more.")
        if self.node is not None:
            return
        if self.place is None:
            raise RunError("impossible step: a Visit leads nowhere. Give it a node or a place.")
        if self.joules < math.inf or self.level is not None or not self.has_limit:
            raise RunError(
                f"impossible step: the Visit to {self.place} has no node to fill."
                " Name one, or limit the stay by seconds or until alone."
            )

    @property
    def has_limit(self) -> bool:
        return min(self.seconds, self.joules) < math.inf or self.level is not None or self.until is not None


@dataclass(frozen=True, slots=True)
class Rest:
    """A `Wait` until this time, except that a drone lands and a charger that is low has a slow refill."""

    time: float


Step = Visit | Move | Wait | Refill | Rest


class Itinerary:
    """Carries out one charger's plan, and takes care of refills, deaths and revivals on the way.

    Call `next_action` at each of that charger's decisions, until it gives None.

    Args:
        steps: the visits and actions of the plan, in their order.
    """

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self._current: Step | None = None
        self._upcoming: deque[Step] = deque()
        self._is_doing = False  # whether the last action was the step itself, not a drive or a refill for it
        self._stay_ends = math.inf
        self.replace(steps)

    @property
    def current(self) -> Step | None:
        """The step that has been begun. A visit that was cut short has the seconds that are left of it."""
        return self._current

    @property
    def upcoming(self) -> tuple[Step, ...]:
        """The steps that have not been begun."""
        return tuple(self._upcoming)

    def replace(self, steps: Iterable[Step]) -> None:
        """Puts these steps after the current one, in place of the upcoming ones."""
        upcoming = deque(steps)
        for step in upcoming:
            if not isinstance(step, Step):
                raise RunError(f"impossible step: {step!r}. Give a Visit, Move, Wait or Refill.")
        self._upcoming = upcoming

    def clear(self) -> None:
        """Drops every step, the current one too."""
        self._current, self._is_doing = None, False
        self._upcoming.clear()

    def begin(self, view: View, step: Step) -> Action:
        """The first action of a step that takes the place of all others. Its node must be chargeable."""
        self.clear()
        self._current = step
        return self._act(view, step)

    def resume(self, view: View) -> Action | None:
        """The next action of the current step, or None if that is over. It begins no other."""
        step = self._current
        if step is not None and self._is_doing:
            step = self._left_of(view, step)
        self._current, self._is_doing = None, False
        if step is None or _has_lost_its_node(view, step):
            return None
        self._current = step
        if view.ended_by == "low_battery":
            return Refill()
        return self._act(view, step)

    def next_action(self, view: View) -> Action | None:
        """What the charger does now, or None if no step is left. Steps for dead nodes are passed over."""
        if action := self.resume(view):
            return action
        while self._upcoming:
            step = self._upcoming.popleft()
            if not _has_lost_its_node(view, step):
                self._current = step
                return self._act(view, step)
        return None

    def _act(self, view: View, step: Step) -> Action:
        if isinstance(step, Visit):
            return self._visit(view, step)
        action: Action
        if isinstance(step, Move):
            action = set_out(view, _point(step.to), step.node, step.until)
            self._is_doing = isinstance(action, Move)
            return action
        self._is_doing = True
        return idle(view, Until(time=step.time)) if isinstance(step, Rest) else step

    def _visit(self, view: View, visit: Visit) -> Action:
        node = visit.node
        place = _point(view.positions[node] if visit.place is None else visit.place)
        if view.position != place:
            return set_out(view, place, node)
        if view.is_directional and visit.heading is None:
            visit = replace(visit, heading=view.best_heading(node))
        level = visit.level if visit.has_limit else math.inf
        seconds = min(visit.seconds, _seconds_to_give(view, visit))
        if node is not None and level is not None and seconds == math.inf and not view.alive.item(node):
            # First revive it, for which its level may be too low.
            return Charge(node, Until(death=True), visit.heading, visit.power)

        self._is_doing, self._stay_ends = True, view.now + seconds
        until = Until() if visit.until is None else replace(visit.until)
        until.time = min(until.time, self._stay_ends)
        if node is not None and level is not None:
            until.above = {**(until.above or {}), node: level}
        return Charge(node, until, visit.heading, visit.power)

    def _left_of(self, view: View, step: Step) -> Step | None:
        """What is still to do of a step whose own action has just ended."""
        ending = view.ended_by
        if isinstance(step, Rest):
            return step if view.now < step.time else None
        if isinstance(step, Wait) and step.until is not None and step.until.time <= view.now:
            return None
        if ending == "forced_refill":  # it took the action's place, so nothing of a visit was done
            return step
        if ending != "low_battery" or not isinstance(step, Visit):
            return None
        left = self._stay_ends - view.now
        if left < LEAST_SECONDS or _is_at_its_level(view, step):
            return None
        return replace(step, seconds=left, joules=math.inf)


def _point(place: Point | Floats) -> Point:
    x, y = place
    return float(x), float(y)


def _has_lost_its_node(view: View, step: Step) -> bool:
    if not isinstance(step, Visit | Move) or step.node is None:
        return False
    count = len(view.chargeable)
    if not isinstance(step.node, int | np.integer) or not 0 <= step.node < count:
        raise RunError(f"impossible step: there is no node {step.node!r}. Give a row from 0 to {count - 1}.")
    return not view.chargeable[step.node]


def _is_at_its_level(view: View, visit: Visit) -> bool:
    level = visit.level if visit.has_limit else math.inf
    if visit.node is None or level is None:
        return False
    return view.energy.item(visit.node) >= min(level, view.capacity.item(visit.node))


def _seconds_to_give(view: View, visit: Visit) -> float:
    """How long the visit's joules take from where the charger is."""
    if visit.joules == math.inf:
        return math.inf
    watts = float(view.gains(np.array([view.position]), np.array([visit.heading]))[visit.node, 0])
    watts *= visit.power or 1
    return visit.joules / watts if watts else math.inf  # the engine refuses a node that is out of range


def refill_seconds(view: View, meters: Floats) -> Floats:
    """From leaving each place, so many meters from the depot, until the charger is back there and full."""
    if view.charger_capacity == math.inf or not view.refill_power:
        return np.zeros(len(meters))
    return 2 * meters / view.speed + view.charger_capacity / view.refill_power


def refill_stretch(view: View, meters: Floats, gains: csr_array) -> Floats:
    """The factor by which refills lengthen a stay at each place. `gains` is (nodes, places) in watts."""
    to_spend = view.charger_capacity - 2 * meters * view.move_cost
    return np.asarray(1 + refill_seconds(view, meters) * watts_drawn(view, gains) / to_spend)


def watts_drawn(view: View, gains: csr_array) -> Floats:
    """What the charger draws from its battery during a stay at each place."""
    return np.asarray(view.hover + (view.charger_power or gains.sum(axis=0)))
