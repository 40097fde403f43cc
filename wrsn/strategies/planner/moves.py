"""The small random changes that the search makes to a plan."""

from numpy.random import Generator

from wrsn.common.arrays import Floats, Indices
from wrsn.strategies.planner.compiling import compiled
from wrsn.strategies.planner.records import MOST_STEPS, REFILL, REST, SHARES, Plan, Records

# Moves that reorder steps reach this many steps ahead or back.
_REACH = 6


@compiled
def change(
    plan: Plan, meters: Floats, near: Indices, fleet: Records, latest: int, may_rest: bool, rng: Generator
) -> None:
    """Makes one random move.

    `near` has the nearest nodes to each place, and `latest` is a node that is late, or -1.
    """
    steps, lengths = plan.steps, plan.lengths
    nodes = len(meters) - 2 * len(fleet)
    one = _below(len(fleet), rng)
    other = _below(len(fleet), rng)
    index = _below(lengths[one], rng)
    move = _below(100, rng)
    if lengths[one] == 0:
        move = _below(24, rng)

    if move < 12:  # add a node that is near the route
        index = _below(lengths[one] + 1, rng)
        before = _place_before(steps, one, index, fleet[one])
        _insert(plan, one, index, near[before, _favoring_low(near.shape[1], rng)], 0)
    elif move < 21:  # add an urgent node
        target = latest if latest >= 0 and rng.random() < 0.5 else _favoring_low(nodes, rng)
        _insert_cheaply(plan, target, 0, meters, fleet, rng)
    elif move < 24:  # add a refill or a rest
        if may_rest and rng.random() < 0.7:
            _insert(plan, one, _below(lengths[one] + 1, rng), REST, _below(len(SHARES), rng))
        else:
            _insert_cheaply(plan, REFILL, 0, meters, fleet, rng)
    elif move < 33:
        _remove(plan, one, index)
    elif move < 39:  # serve a neighbor instead
        place = _place_before(steps, one, index + 1, fleet[one])
        steps[one, index].target = near[place, _below(near.shape[1], rng)]
    elif move < 46:
        steps[one, index].portion = _favoring_low(len(SHARES), rng)
    elif move < 58:  # do it at another time
        target, portion = steps[one, index].target, steps[one, index].portion
        _remove(plan, one, index)
        _insert_cheaply(plan, target, portion, meters, fleet, rng)
    elif move < 77:  # shift a few steps, perhaps reversed and to another charger
        count = min(1 + _favoring_low(4, rng), lengths[one] - index)
        _shift(plan, one, index, count, other, _around(plan, other, steps[one, index].start, rng), rng)
    elif move < 88:  # reverse a stretch
        last = min(index + 1 + _below(_REACH, rng), lengths[one] - 1)
        for offset in range((last - index + 1) // 2):
            _swap(steps[one, index + offset], steps[one, last - offset])
    elif move < 93 or one == other:
        there = _around(plan, other, steps[one, index].start, rng)
        if there < lengths[other]:
            _swap(steps[one, index], steps[other, there])
    else:
        _trade_tails(plan, one, index, other, _at_time(plan, other, steps[one, index].start))


@compiled
def copy_step(step: Records, copy: Records) -> None:
    """Copies a step field by field, since Numba copies a whole record a byte at a time."""
    copy.target, copy.portion, copy.start = step.target, step.portion, step.start


@compiled
def _below(count: int, rng: Generator) -> int:
    return int(rng.random() * count)


@compiled
def _favoring_low(count: int, rng: Generator) -> int:
    return int(rng.random() * rng.random() * count)


@compiled
def _place_before(steps: Records, number: int, index: int, charger: Records) -> int:
    for earlier in range(index - 1, -1, -1):
        target = int(steps[number, earlier].target)
        if target != REST:
            return int(charger.depot) if target == REFILL else target
    return int(charger.place)


@compiled
def _at_time(plan: Plan, number: int, time: float) -> int:
    index = 0
    while index < plan.lengths[number] and plan.steps[number, index].start < time:
        index += 1
    return index


@compiled
def _around(plan: Plan, number: int, time: float, rng: Generator) -> int:
    index = _at_time(plan, number, time) + _below(2 * _REACH + 1, rng) - _REACH
    return min(max(index, 0), int(plan.lengths[number]))


@compiled
def _insert(plan: Plan, number: int, index: int, target: int, portion: int) -> None:
    steps, length = plan.steps, plan.lengths[number]
    if length == MOST_STEPS:
        return
    for later in range(length, index, -1):
        copy_step(steps[number, later - 1], steps[number, later])
    steps[number, index].target, steps[number, index].portion = target, portion
    plan.lengths[number] += 1


@compiled
def _remove(plan: Plan, number: int, index: int) -> None:
    plan.lengths[number] -= 1
    for later in range(index, plan.lengths[number]):
        copy_step(plan.steps[number, later + 1], plan.steps[number, later])


@compiled
def _swap(one: Records, other: Records) -> None:
    one.target, other.target = other.target, one.target
    one.portion, other.portion = other.portion, one.portion


@compiled
def _insert_cheaply(
    plan: Plan, target: int, portion: int, meters: Floats, fleet: Records, rng: Generator
) -> None:
    """Inserts a step at the shortest detour, among a few positions that are drawn at random."""
    least, best_number, best_index = float("inf"), 0, 0
    for _ in range(1 + _below(12, rng)):
        number = _below(len(fleet), rng)
        charger, length = fleet[number], plan.lengths[number]
        index = _below(length + 1, rng)
        place = charger.depot if target < 0 else target
        before = _place_before(plan.steps, number, index, charger)
        detour = meters[before, place]
        if index < length:
            after = _place_before(plan.steps, number, index + 1, charger)
            detour += meters[place, after] - meters[before, after]
            if after == target:
                continue
        if detour < least and before != target:
            least, best_number, best_index = detour, number, index
    _insert(plan, best_number, best_index, target, portion)


@compiled
def _shift(plan: Plan, one: int, index: int, count: int, other: int, there: int, rng: Generator) -> None:
    reverse = rng.random() < 0.5
    if plan.lengths[other] + count > MOST_STEPS:
        return
    for _ in range(count):
        target, portion = plan.steps[one, index].target, plan.steps[one, index].portion
        _remove(plan, one, index)
        if one == other and there > index:
            there -= 1
        _insert(plan, other, there, target, portion)
        if one == other and there <= index:
            index = min(index + 1, plan.lengths[one] - 1)
        if not reverse:
            there = min(there + 1, plan.lengths[other])


@compiled
def _trade_tails(plan: Plan, one: int, index: int, other: int, there: int) -> None:
    own, others = plan.lengths[one] - index, plan.lengths[other] - there
    longer = max(own, others)
    if max(index, there) + longer > MOST_STEPS:
        return
    for offset in range(longer):
        _swap(plan.steps[one, index + offset], plan.steps[other, there + offset])
    plan.lengths[one], plan.lengths[other] = index + others, there + own
