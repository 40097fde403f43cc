"""Triage saves the nodes that are cheapest to save, and gives none more than it needs until the deadline."""

import math
import warnings
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from wrsn.common.arrays import Mask
from wrsn.common.model import KeysInResults
from wrsn.common.quantities import Measured, Section
from wrsn.common.wording import counted
from wrsn.strategies.actions import Action, Until
from wrsn.strategies.scheduler import PlacementClass, Scheduler, idle
from wrsn.strategies.schedulers.itinerary import Itinerary, Visit
from wrsn.strategies.triage.rule import Tactic, Ward
from wrsn.strategies.triage.search import Search
from wrsn.strategies.view import View

EFFORT = 60_000  # the visits that a run may play through. Each search may use a third of what is left
PATIENCE = 0.3  # it plans again when this share of the time to the deadline has passed
NEW_DRAINS = 0.05  # and when the drains have changed by this share of their sum
AFTERWARD = 0.1  # the share of the run by which the warning looks past its end


@dataclass
class _Plan:
    """What all chargers share."""

    is_saved: Mask
    effort: int
    expires: float = 0
    ward: Ward | None = None
    tactic: Tactic | None = None
    is_new: bool = False  # whether no visit has been made under it yet


class Triage(Scheduler):
    """The chargers give up some nodes, so that the fewest are dead at a deadline that they know."""

    name = "triage"
    sentence = (
        "are told when the dead will be counted, save the nodes that are cheapest to save until then, and"
        " give none more than it needs, so that the survivors end nearly empty"
    )
    fixed_drains = True
    visits_nodes = True
    supports_mixed_fleet = supports_beams = True

    class Keys(Section):
        deadline: Annotated[float, Measured("duration", positive=True, infinite="horizon")] = Field(
            default=math.inf, description="`triage` aims for the fewest dead nodes at this time."
        )

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._plan = _Plan(np.zeros(len(view.alive), bool), EFFORT)
        self._itineraries = [Itinerary() for _ in range(view.chargers)]

    def work_with(self, first: Self) -> None:
        self._plan = first._plan

    def decide(self, view: View) -> Action:
        itinerary, plan = self._itineraries[view.charger], self._plan
        if view.ended_by == "low_battery":
            itinerary.clear()
        if action := itinerary.resume(view):
            return action
        deadline = min(self.keys.deadline, view.horizon) if view.now < self.keys.deadline else view.horizon
        if plan.ward is None or view.now >= plan.expires or _drains_have_changed(plan.ward, view):
            self._plan_again(view, deadline)
        assert plan.ward and plan.tactic
        plan.ward.drain = np.maximum(view.drain, 1e-200)
        is_open, usable = plan.is_saved.copy(), np.where(view.alive, view.energy - view.floor, 0)
        is_open[view.claimed] = False
        choice = plan.ward.choose(plan.tactic, view, view.position, view.now, usable, is_open)
        if choice is None and not (plan.is_new or view.claimed):  # there is time for more nodes
            self._plan_again(view, deadline)
            return self.decide(view)
        if choice is None or choice.node is None:
            time = min(view.now + choice.seconds, deadline) if choice else deadline
            return idle(view, Until(time=time, death=True, traffic_change=True, handover=True))
        plan.is_new = False
        watts = plan.ward.reach_of(view).own_watts.item(choice.node)
        return itinerary.begin(view, Visit(choice.node, joules=choice.seconds * watts))

    def _plan_again(self, view: View, deadline: float) -> None:
        plan, ward = self._plan, Ward(view, deadline)
        search = Search(ward, view, allowed := plan.effort // 3, plan.is_saved)
        plan.ward, plan.tactic, plan.is_new = ward, search.best(plan.tactic), True
        plan.expires = view.now + max(PATIENCE * (deadline - view.now), min(ward.drive, deadline - view.now))
        plan.effort -= allowed - max(search.effort, 0)
        plan.is_saved = np.zeros(len(view.alive), bool)
        plan.is_saved[search.order[: plan.tactic.saved]] = True

    def finish(self, view: View) -> None:
        soon = int((view.alive & (view.time_to_live < AFTERWARD * view.now)).sum())
        if soon and view.now >= view.horizon:
            more = counted(soon, "more node")
            text = (
                "Triage is told when the dead are counted, and leaves its survivors nearly empty. In one run,"
                f" {more} would die if it went on for {100 * AFTERWARD:g} % longer with no charging."
            )
            if self.keys.deadline == math.inf:
                text += " To see what happens with charging, set its `deadline`, and a later horizon."
            warnings.warn(text, stacklevel=1)

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text = super().describe(keys, placement)
        if keys.value("deadline") in (None, math.inf, "horizon"):
            return text
        return f"{text} (at {keys.text('deadline', 's')} if the run lasts so long, and else at the horizon)"


def _drains_have_changed(ward: Ward, view: View) -> bool:
    change = np.abs(view.drain - ward.planned_drain)[view.alive].sum()
    return bool(change > NEW_DRAINS * view.drain.sum())
