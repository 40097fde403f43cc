"""Simulated annealing on the plans of all chargers at once, compiled by Numba."""

import math

from numpy.random import Generator

from wrsn.common.arrays import Floats, Indices
from wrsn.strategies.planner.compiling import compiled, entry_point
from wrsn.strategies.planner.moves import change, copy_step
from wrsn.strategies.planner.records import Plan, Records, Terms
from wrsn.strategies.planner.timeline import play

# A gain below this share of the window is none, so that rounding does not choose between equal plans.
_ROUNDING = 1e-9


def _anneal(
    best: Plan,
    terms: Terms,
    meters: Floats,
    near: Indices,
    given: Records,
    fleet: Records,
    moves: int,
    hot: float,
    cold: float,
    rng: Generator,
) -> float:
    """Improves `best` in place, and gives the part of its cost that is due to deaths."""
    nodes, chargers = given.copy(), fleet.copy()
    current = Plan(best.steps.copy(), best.lengths.copy())
    trial = Plan(best.steps.copy(), best.lengths.copy())
    least = cost = math.inf
    latest = -1
    temperature, cooling = hot, (cold / hot) ** (1 / max(moves, 1))
    for move in range(moves + 1):
        _copy(current, trial)
        if move:
            change(trial, meters, near, fleet, latest, terms.spare > 0, rng)
        tried, _, late_node = play(trial, terms, meters, given, nodes, fleet, chargers)
        if rng.random() < math.exp(min(cost - tried, 0.0) / temperature):
            cost, latest = tried, late_node
            _copy(trial, current)
            if cost < least - _ROUNDING * terms.window:
                least = cost
                _copy(trial, best)
        temperature *= cooling
    return play(best, terms, meters, given, nodes, fleet, chargers)[1]


@compiled
def _copy(source: Plan, copy: Plan) -> None:
    for number in range(len(source.lengths)):
        copy.lengths[number] = source.lengths[number]
        for index in range(source.lengths[number]):
            copy_step(source.steps[number, index], copy.steps[number, index])


anneal = entry_point(_anneal, change, play, Plan)
