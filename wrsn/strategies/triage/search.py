"""Triage's search for the tactic that leaves the fewest dead. It plays each one through to the deadline."""

import itertools
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Mask, Point
from wrsn.models.vehicle import NEXT_TO_NOTHING
from wrsn.strategies.scheduler import place_of
from wrsn.strategies.triage.rule import Tactic, Ward
from wrsn.strategies.view import View

# The values of nearness, turn and boldness that are tried, with the usual ones first.
STYLES = list(itertools.product((20, 5, 60), (4, 2, 8), (0.5, 0.25, 0.9)))
USABLE_TIME = 0.97  # the share of the chargers' time that the first guess counts on


class _OutOfEffort(Exception):
    pass


@dataclass
class _Charger:
    view: View
    free: float  # when it needs its next visit
    place: Point
    battery: float
    node: int | None = None  # that it has claimed until then
    driving: float = 0  # seconds so far

    def visit(self, node: int, seconds: float, draw: float) -> float:
        """Drives to a node and stays, with the refills that an `Itinerary` makes. It gives the arrival."""
        view, place = self.view, place_of(self.view.positions, node)
        home = view.travel.length(place, view.depot)
        meters, if_full = (
            view.travel.length(self.place, place),
            view.charger_capacity - 2 * home * view.move_cost,
        )
        if self.battery - (meters + home) * view.move_cost < NEXT_TO_NOTHING * if_full:
            self._refill(view.travel.length(self.place, view.depot))
            meters = home
        self.free += meters / view.speed
        self.driving += meters / view.speed
        self.battery -= meters * view.move_cost
        arrival, self.place, self.node = self.free, place, node
        stay = min(seconds, (self.battery - home * view.move_cost) / draw)
        self.free += stay
        self.battery -= stay * draw
        return arrival

    def _refill(self, meters: float) -> None:
        view = self.view
        if not view.refill_power:
            self.free = math.inf
            return
        missing = view.charger_capacity - self.battery + meters * view.move_cost
        self.free += meters / view.speed + (view.refill_time or missing / view.refill_power)
        self.battery = view.charger_capacity


class _Result(NamedTuple):
    """Less is better, in this order. A plan with less driving has more time for what it did not foresee."""

    dead: int  # of the nodes that need a charge
    saved: int
    driving: float


class Search:
    """One search. `effort` is the number of visits that it may still play through.

    The nodes that were being saved come first in its `order`, so that to go on as before is one of its
    choices.
    """

    def __init__(self, ward: Ward, view: View, effort: int, was_saved: Mask) -> None:
        self._ward, self._view, self.effort = ward, view, effort
        self._usable = np.where(view.alive, view.energy - view.floor, 0)
        order, seconds = ward.cheapest_first(view.now, self._usable)
        self.order = order[np.argsort(~was_saved[order], kind="stable")]
        supply = USABLE_TIME * len(ward.fleet) * (ward.deadline - view.now)
        ward.expect_load(seconds.max(initial=0) / supply)
        self._guess, self._kept = int(np.searchsorted(seconds, supply)), int(was_saved[order].sum())
        self._results: dict[Tactic, _Result] = {}

    def best(self, before: Tactic | None) -> Tactic:
        """Finds the best number of saved nodes in one style, and then tries the other styles from there.

        The guess is played first, so it stands if there is too little effort for even one play.
        """
        best = (before or Tactic(0, *STYLES[0]))._replace(saved=self._guess)
        with suppress(_OutOfEffort):
            best = self._best_of(best, best._replace(saved=self._kept))
            step = max(best.saved // 8, 1)
            while step:
                found = self._best_of(*(best._replace(saved=best.saved + one) for one in (0, -step, step)))
                best, step = found, step // 2 if found == best else step
            for style in STYLES:
                saves = len(self.order) - self._result(best).dead
                best = self._best_of(best, Tactic(saves, *style), Tactic(saves + 1, *style))
        return min(self._results, key=self._result, default=best)

    def _best_of(self, *tactics: Tactic) -> Tactic:
        return min((one for one in tactics if 0 <= one.saved <= len(self.order)), key=self._result)

    def _result(self, tactic: Tactic) -> _Result:
        if tactic not in self._results:
            self._results[tactic] = self._play(tactic)
        return self._results[tactic]

    def _play(self, tactic: Tactic) -> _Result:
        """Plays a tactic through to the deadline.

        A visit's energy is credited when the visit is chosen. That is exact for one charger.
        """
        ward, start = self._ward, self._view.now
        reserves = np.where(self._usable > 0, self._usable + ward.drain * start, -1)  # the energies at time 0
        chargers = [_Charger(one, start, one.position, one.charger_energy) for one in ward.fleet]
        is_saved = np.zeros(len(reserves), bool)
        is_saved[self.order[: tactic.saved]] = True
        while (charger := min(chargers, key=lambda one: one.free)).free < ward.deadline:
            self.effort -= 1
            if self.effort < 0:
                raise _OutOfEffort
            view, now, is_open, charger.node = charger.view, charger.free, is_saved.copy(), None
            busy = [other for other in chargers if other.node is not None]
            is_open[np.array([other.node for other in busy], dtype=np.intp)] = False
            choice = ward.choose(tactic, view, charger.place, now, reserves - ward.drain * now, is_open)
            if choice is None or choice.node is None:
                waits = [other.free for other in busy if other.free > now]
                charger.free = min([now + choice.seconds if choice else math.inf, *waits])
                continue
            nodes, watts = ward.reach_of(view).beam(choice.node)
            arrival = charger.visit(
                choice.node, choice.seconds, view.hover + (view.charger_power or watts.sum())
            )
            if arrival < ward.deadline:
                end, drain = min(charger.free, ward.deadline), ward.drain[nodes]
                filled = np.minimum(reserves[nodes] + watts * (end - arrival), ward.room[nodes] + drain * end)
                reserves[nodes] = np.where(reserves[nodes] > drain * arrival, filled, -1)
        dead = int((reserves <= ward.drain * ward.deadline)[self.order].sum())
        return _Result(dead, tactic.saved, sum(charger.driving for charger in chargers))
