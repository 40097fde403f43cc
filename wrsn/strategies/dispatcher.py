"""Hands each charger's decisions to a scheduler that is made for its kind."""

from collections.abc import Callable

from wrsn.strategies.actions import Action
from wrsn.strategies.fleet.aiming import aimed
from wrsn.strategies.schedulers.base import Scheduler
from wrsn.strategies.schedulers.standing import Standing
from wrsn.strategies.view import View, views_among, views_by_likeness


class Dispatcher:
    """So a built-in scheduler may take its figures from the view that it is built with, and ignore headings.

    It sees only the chargers that move, numbered among themselves. Those that stand follow `Standing`.
    Chargers that are alike are of one kind to it, whether the scenario has them in one section or in several.
    """

    def __init__(self, build: Callable[[View], Scheduler], view: View) -> None:
        fleet = views_by_likeness(view)
        moving = [one for one in fleet if one.speed]
        renumbered = dict(zip((one.charger for one in moving), views_among(moving), strict=True))
        self._views = [renumbered.get(one.charger, one) for one in fleet]
        self._of_kind: dict[int, Scheduler] = {}
        self._first: View | None = None
        draws = view.rng.bit_generator.state
        for own in self._views:
            if own.kind in self._of_kind:
                continue
            if not own.speed:
                self._of_kind[own.kind] = Standing(Standing.Keys(), own)
                continue
            view.rng.bit_generator.state = draws  # so that all kinds come to the same territories
            self._of_kind[own.kind] = scheduler = build(own)
            if self._first:
                scheduler.work_with(self._of_kind[self._first.kind])
            self._first = self._first or own

    def decide(self, view: View) -> Action:
        own = self._views[view.charger]
        return aimed(own, self._of_kind[own.kind].decide(own))

    def finish(self, view: View) -> None:
        if self._first:
            self._of_kind[self._first.kind].finish(self._first)
