"""From a planning problem and the last plan to the next plan."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wrsn.strategies.planner.problem import PlanningProblem
from wrsn.strategies.planner.records import MOST_STEPS, REFILL, REST, Plan, empty_plan

# A step shorter than this share of a typical visit is not made, unless a dying node gains that long by it.
_NEXT_TO_NO_TIME = 1e-3
# The first and last temperatures, in typical visits.
_HOT, _COLD = 0.06, 0.004
# A second try is this much hotter, and lateness this much dearer.
_HOTTER, _DEARER = 2, 3


class Task(NamedTuple):
    target: int  # a node's row in the view, REFILL or REST
    portion: int
    seconds: float


def search(
    problem: PlanningProblem, last: Sequence[deque[Task]], moves: int, rng: np.random.Generator
) -> list[deque[Task]]:
    """Finds each charger's tasks.

    If a node would die, it tries once more, at a higher temperature and a higher cost of death.
    """
    from wrsn.strategies.planner.annealing import anneal

    plan, terms = _as_plan(last, problem), problem.terms
    world = problem.meters, problem.near, problem.nodes, problem.fleet
    hot, cold = _HOT * problem.visit, _COLD * problem.visit
    if anneal(plan, terms, *world, moves, hot, cold, rng) > terms.margin * terms.lateness:
        anneal(
            plan, terms._replace(lateness=_DEARER * terms.lateness), *world, moves, _HOTTER * hot, cold, rng
        )
    return [_as_tasks(plan, charger, problem) for charger in range(len(last))]


def _as_plan(last: Sequence[deque[Task]], problem: PlanningProblem) -> Plan:
    targets = {row: place for place, row in enumerate(problem.rows.tolist())} | {REFILL: REFILL}
    if problem.terms.spare > 0:
        targets[REST] = REST
    plan = empty_plan(len(last))
    for charger, tasks in enumerate(last):
        kept = [task for task in tasks if task.target in targets][:MOST_STEPS]
        plan.steps.target[charger, : len(kept)] = [targets[task.target] for task in kept]
        plan.steps.portion[charger, : len(kept)] = [task.portion for task in kept]
        plan.lengths[charger] = len(kept)
    return plan


def _as_tasks(plan: Plan, charger: int, problem: PlanningProblem) -> deque[Task]:
    tasks: deque[Task] = deque()
    for target, portion, refills_first, _, seconds in plan.steps[charger, : plan.lengths[charger]].tolist():
        if refills_first:
            tasks.append(Task(REFILL, 0, 0.0))
        if _is_worth_making(target, seconds, charger, problem):
            tasks.append(Task(target if target < 0 else problem.rows.item(target), portion, seconds))
    return tasks


def _is_worth_making(target: int, seconds: float, charger: int, problem: PlanningProblem) -> bool:
    least = _NEXT_TO_NO_TIME * problem.visit
    if target == REFILL or seconds > least:
        return True
    if target == REST:
        return False
    node = problem.nodes[target]
    is_dying = node.life < problem.terms.window + problem.terms.margin
    return bool(is_dying and seconds * problem.fleet[charger].power / node.drain > least)
