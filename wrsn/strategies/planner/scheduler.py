"""Rolling look-ahead: plan a window for the whole fleet, follow the start of the plan, and plan again."""

import math
from collections import deque
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from wrsn.common.model import Conflict
from wrsn.common.quantities import Count, Number, Section, Tunable
from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action, Refill, Until, Wait
from wrsn.strategies.planner.problem import PlanningProblem, ProblemBuilder, charging, refilling, resting
from wrsn.strategies.planner.records import REFILL, REST, SHARES
from wrsn.strategies.planner.search import Task, search
from wrsn.strategies.scheduler import Scheduler, idle
from wrsn.strategies.schedulers.itinerary import Itinerary, Step, Visit
from wrsn.strategies.view import View

# Of `search_moves`: for the first plan, at least for one that comes early, and with time to spare.
_FIRST_EFFORT, _LEAST_EFFORT, _LEISURE_EFFORT = 4.0, 0.1, 0.3
# A network gets moves in proportion to its nodes, between these numbers of them.
_FEWEST_NODES, _MOST_NODES = 20, 100
# A charger with no task looks again after this share of the time between plans.
_PAUSE = 0.25


class Planner(Scheduler):
    """The chargers follow a plan that chooses visits, partial charges, refills and rests together."""

    name = "planner"
    sentence = (
        "follow a plan of partial charges, refills and rests that looks {look_ahead} visits ahead and is"
        " renewed by simulated annealing, with {search_moves} moves for each plan"
    )
    fixed_drains = True
    visits_nodes = needs_refills = True
    supports_mixed_fleet = True
    supports_beams = True

    class Keys(Section):
        look_ahead: Annotated[Number, Tunable(2, 20, log=True)] = Field(
            default=5,
            ge=1,
            le=50,
            title="Visits that a plan looks ahead",
            description="The `planner` looks ahead for the time of this many visits. More is slower, and"
            " seldom better.",
        )
        search_moves: Count = Field(
            default=5000,
            ge=10,
            le=10**7,
            title="Moves of the search for each plan",
            description="This is the `planner`'s search effort, in moves for a usual plan. The first"
            " plan gets more. Plans that come early, and networks under 100 nodes, get fewer.",
        )

    keys: Keys

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._planner = self  # the one that decides: a fleet of several kinds has one plan
        self._problems = ProblemBuilder(view, keys.look_ahead)
        self._itineraries = [Itinerary() for _ in view.fleet]
        self._engagements = [resting(one) for one in view.fleet]
        self._tasks: list[deque[Task]] = [deque() for _ in view.fleet]
        self._problem: PlanningProblem | None = None
        self._planned_at = -math.inf
        self._drain, self._alive = view.drain.copy(), view.alive.copy()  # that the plan is for

    def work_with(self, first: Self) -> None:
        self._planner = first

    def decide(self, view: View) -> Action:
        return self._planner._decide(view)

    def _decide(self, view: View) -> Action:
        itinerary = self._itineraries[view.charger]
        visit = itinerary.current
        if view.ended_by == "arrival" and isinstance(visit, Visit) and self._has_news(view):
            assert visit.node is not None  # news does not end a drive, so the stay is planned again
            self._tasks[view.charger].appendleft(Task(visit.node, 0, visit.seconds))
            itinerary.clear()
        if action := itinerary.resume(view):
            return action
        is_stale = self._is_stale(view)
        self._engagements[view.charger] = resting(view)
        if is_stale:
            self._plan(view)
        if self._tasks[view.charger]:
            return itinerary.begin(view, self._engage(view, self._tasks[view.charger].popleft()))
        return self._pause(view)

    def _is_stale(self, view: View) -> bool:
        problem, tasks = self._problem, self._tasks[view.charger]
        if problem is None or self._has_news(view) or view.now >= self._planned_at + problem.interval:
            return True
        if not tasks:
            return view.now > self._planned_at
        is_off_plan = abs(view.now - self._engagements[view.charger].ends) > problem.terms.margin
        return is_off_plan or tasks[0].target in view.claimed

    def _has_news(self, view: View) -> bool:
        return not (np.array_equal(self._drain, view.drain) and np.array_equal(self._alive, view.alive))

    def _plan(self, view: View) -> None:
        if self._has_news(view):  # which has ended every stay and rest
            for other in view.others:
                if other.activity == "waiting":
                    self._engagements[other.charger] = resting(view.fleet[other.charger])
        problem = self._problems.build(view, self._engagements)
        if problem is None or problem.idle_seconds > 0:
            self._tasks = [deque() for _ in view.fleet]
        else:
            self._tasks = search(problem, self._tasks, self._moves(view, problem), view.rng)
        self._problem, self._planned_at = problem, view.now
        self._drain, self._alive = view.drain.copy(), view.alive.copy()

    def _moves(self, view: View, problem: PlanningProblem) -> int:
        """How many moves the search gets.

        A plan that comes early gets fewer, so a run's cost goes by its length.
        """
        effort = min(max((view.now - self._planned_at) / problem.interval, _LEAST_EFFORT), 1.0)
        if self._problem is None:
            effort = _FIRST_EFFORT
        if problem.terms.spare > 0:
            effort *= _LEISURE_EFFORT
        effort *= min(max(len(problem.rows), _FEWEST_NODES), _MOST_NODES) / _MOST_NODES
        return math.ceil(self.keys.search_moves * effort)

    def _engage(self, view: View, task: Task) -> Step:
        step: Step
        if task.target == REST:
            engagement = resting(view, task.seconds)
            step = Wait(Until(time=engagement.ends, death=True, traffic_change=True))
        elif task.target == REFILL:
            engagement = refilling(view, SHARES[task.portion])
            is_partial = task.portion > 0 and view.refill_time is None and view.refill_power < math.inf
            step = Refill(Until(time=engagement.ends) if is_partial else None)
        else:
            engagement = charging(view, task.target, task.seconds)
            news = Until(death=True, traffic_change=True)
            step = Visit(task.target, seconds=task.seconds, level=math.inf, until=news)
        self._engagements[view.charger] = engagement
        return step

    def _pause(self, view: View) -> Action:
        problem = self._problem
        seconds = math.inf if problem is None else max(problem.idle_seconds, 0) + _PAUSE * problem.interval
        self._engagements[view.charger] = resting(view, seconds)
        until = Until(time=view.now + seconds, death=True, traffic_change=True)
        return idle(view, until) if view.hover or (problem and problem.idle_seconds > 0) else Wait(until)

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        if find_spec("numba") is None:
            remedy = 'Install it with pip install "wrsn[planner]".'
            yield Conflict("scheduler", "the planner's search needs Numba, which is not installed", remedy)
