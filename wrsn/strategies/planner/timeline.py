"""Playing a plan through its window, to time its steps and find its cost."""

from wrsn.common.arrays import Floats
from wrsn.strategies.planner.compiling import compiled
from wrsn.strategies.planner.records import REFILL, REST, SHARES, Plan, Records, Terms

# A charger that would reach a node with less than this share of its battery to spend refills first.
_NEXT_TO_NOTHING = 0.02
_ALL_BUT_ROUNDING = 0.999
# Of the window. Lateness is weighted by 1 / (deadline + this), since later plans can mend late deadlines.
_SOON = 0.03
# Of the window.
_LONGEST_REST = 0.125


@compiled
def play(
    plan: Plan,
    terms: Terms,
    meters: Floats,
    given: Records,
    nodes: Records,
    fleet: Records,
    chargers: Records,
) -> tuple[float, float, int]:
    """The plan's cost in seconds of driving, the part of it due to deaths, and the node that is latest or -1.

    `given`, in order of life, and `fleet` are how things stand. `nodes` and `chargers` are copies to work on.
    Steps that would start after the window are cut off.
    """
    steps, lengths, window = plan.steps, plan.lengths, terms.window
    for number in range(len(fleet)):
        charger, start = chargers[number], fleet[number]
        charger.place, charger.free, charger.energy, charger.done = start.place, start.free, start.energy, 0
    cost = idle = lateness = worst = 0.0
    latest = -1

    while True:
        number, now = -1, window
        for other in range(len(fleet)):
            if chargers[other].free < now and chargers[other].done < lengths[other]:
                number, now = other, chargers[other].free
        if number < 0:
            break
        charger = chargers[number]
        step = steps[number, charger.done]
        charger.done += 1
        cost += terms.step
        step.start, step.seconds, step.refills_first = now, 0.0, False
        share = SHARES[step.portion]

        if step.target == REFILL:
            step.seconds = _refill(charger, meters[charger.place, charger.depot], share, window)
            cost += min(charger.free, window) - now
            continue
        if step.target == REST:
            if charger.flies:
                step.refills_first = True
                _refill(charger, meters[charger.place, charger.depot], 1.0, window)
                cost += min(charger.free, window) - now
            step.seconds = share * _LONGEST_REST * window
            idle += min(step.seconds, max(window - charger.free, 0.0))
            charger.free += step.seconds
            continue

        node = nodes[step.target]
        home = meters[step.target, charger.depot]
        if_full = charger.capacity - 2 * home * charger.move_cost
        if node.taken > now or if_full <= 0:
            continue
        drive = meters[charger.place, step.target]
        if charger.energy - (drive + home) * charger.move_cost < _NEXT_TO_NOTHING * if_full:
            step.refills_first = True
            _refill(charger, meters[charger.place, charger.depot], 1.0, window)
            drive = home
        arrival = charger.free + drive / charger.speed
        cost += min(arrival, window) - now
        charger.place, charger.free = step.target, arrival
        charger.energy -= drive * charger.move_cost
        if arrival >= window:
            continue

        late = _lateness(node, arrival, terms)
        lateness += late
        cost += _below_reserve(node, arrival, terms)
        if late > worst:
            worst, latest = late, step.target
        node.life = max(node.life, arrival)
        room = node.usable - (node.life - arrival) * node.drain
        step.seconds = max(
            min(
                share * room / max(charger.power - node.drain, _SOON * charger.power),
                (terms.end - node.life) * node.drain / charger.power,
                _ALL_BUT_ROUNDING * (charger.energy - home * charger.move_cost) / charger.draw,
                window,
            ),
            0.0,
        )
        following = steps[number, charger.done].target if charger.done < lengths[number] else -1
        if following >= 0 and following != step.target:
            must_leave = nodes[following].life - terms.margin - meters[step.target, following] / charger.speed
            if must_leave > arrival:
                step.seconds = min(step.seconds, must_leave - arrival)
        within = min(step.seconds, window - arrival)
        cost -= within * charger.power * node.worth
        node.life += step.seconds * charger.power / node.drain
        node.taken = charger.free = arrival + step.seconds
        charger.energy -= within * charger.draw

    for row in range(len(given)):
        if given[row].life >= window + given[row].warning + terms.margin:
            continue
        late = _lateness(nodes[row], window, terms)
        lateness += late
        cost += _below_reserve(nodes[row], window, terms)
        if late > worst:
            worst, latest = late, row

    for number in range(len(fleet)):
        charger = chargers[number]
        cost += (fleet[number].energy - charger.energy) * charger.worth
        if terms.end > window + terms.margin:
            idle += max(window - charger.free, 0.0)
        lengths[number] = charger.done
        for index in range(charger.done):
            row = steps[number, index].target
            if row >= 0:
                nodes[row].life, nodes[row].taken = given[row].life, given[row].taken
    lateness *= terms.lateness
    return cost + max(idle - terms.spare, 0.0) + lateness, lateness, latest


@compiled
def _refill(charger: Records, drive: float, share: float, window: float) -> float:
    """Takes the charger home and refills it, and gives the seconds that it spends there."""
    arrival = charger.free + drive / charger.speed
    charger.energy -= drive * charger.move_cost
    joules = charger.capacity - charger.energy
    if charger.refill_pace > 0:
        joules *= share
    seconds: float = charger.refill_fixed + joules * charger.refill_pace
    charger.place, charger.free = charger.depot, arrival + seconds
    if charger.free <= window:
        charger.energy += joules
    elif arrival < window:
        charger.energy += joules * (window - arrival) / seconds
    return seconds


@compiled
def _lateness(node: Records, time: float, terms: Terms) -> float:
    """The weighted seconds for which the node is overdue by `time`."""
    overdue: float = time + terms.margin - node.life
    if overdue <= 0:
        return 0.0
    weight: float = node.late_weight * terms.window / (node.life + _SOON * terms.window)
    return overdue * weight


@compiled
def _below_reserve(node: Records, time: float, terms: Terms) -> float:
    seconds: float = min(max(time + node.warning - node.life, 0.0), node.warning)
    return terms.low * seconds
