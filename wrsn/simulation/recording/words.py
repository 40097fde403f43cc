"""A charger's decisions in words: what it was asked to do, and what ended that."""

import math
from collections.abc import Iterator, Mapping

from wrsn.common.scales import scale_of
from wrsn.common.wording import counted, listed
from wrsn.network import Network
from wrsn.strategies import Action, Charge, Move, Refill, Until, Wait
from wrsn.strategies.actions import BeginTour, Upload

_ENDINGS = {
    "arrival": "The charger arrived.",
    "full": "The node became full.",
    "refill": "The charger's battery became full.",
    "at_once": "",
    "time": "The time was up.",
    "above": "A node rose to its level.",
    "below": "A node fell to its level.",
    "death": "A node died or was revived.",
    "traffic_change": "The traffic or the routes changed.",
    "request": "A node asked for charge.",
    "handover": "Another charger left a node.",
    "node_death": "The node died.",
    "low_battery": "The charger had only enough energy left to get home.",
    "forced_refill": "The charger had too little energy, and went to refill instead.",
    "lifetime": "The network's life ended.",
    "horizon": "The run reached its horizon.",
}
_EVENTS = {
    "request": "a node asks",
    "death": "a node dies",
    "traffic_change": "the traffic changes",
    "handover": "another charger leaves a node",
}


def in_words(action: Action, ended_by: str, network: Network, now: float) -> str:
    """Two sentences, such as "Charge node 14 until it is full or 2 h have passed. The time was up."."""
    node, until = getattr(action, "node", None), getattr(action, "until", None)
    levels = (until and until.above) or {}
    if ended_by == "above" and list(levels) == [node] and levels[node] >= network.capacity[node]:
        ended_by = "full"
    return f"{_asked(action, network, now)} {_ENDINGS[ended_by]}".strip()


def _asked(action: Action, network: Network, now: float) -> str:
    node = getattr(action, "node", None)
    named = "" if node is None else f"node {network.ids[node]}"
    match action:
        case BeginTour():
            return f"Begin a tour of {counted(len(action.stops), 'stop')}."
        case Upload():
            return f"Collect the data at stop {action.stop}."
        case Move():
            x, y = action.to
            text = f"Drive to ({x:z.1f}, {y:z.1f}) m{named and f' for {named}'}"
        case Charge():
            text = f"Charge {named or 'the nodes in range'}"
            kinds = network.scenario.fleet.kinds
            if action.heading is not None and any(kind.transfer_model().is_directional for kind in kinds):
                text += f" with the beam at {math.degrees(action.heading) % 360:.0f}°"
            if action.power not in (None, 1):
                text += f" at {100 * (action.power or 1):.3g} % power"
            if named and action.until is None:
                text += " until it is full"
        case Refill():
            text = "Refill at the depot"
        case Wait():
            text = "Wait"
    if not (ends := list(_conditions(action.until, network, node, now)) if action.until else []):
        return f"{text}."
    if not isinstance(action, Charge | Wait):
        return f"{text}, but stop early if {listed(ends, 'or')}."
    return (
        f"{text} until one of these: {'; '.join(ends)}."
        if len(ends) > 2
        else f"{text} until {' or '.join(ends)}."
    )


def _conditions(until: Until, network: Network, named: int | None, now: float) -> Iterator[str]:
    yield from _levels(until.above, "rises", network, named)
    yield from _levels(until.below, "falls", network, named)
    if until.time < math.inf:
        seconds = round(max(until.time - now, 0), 6)
        yield f"{scale_of(seconds, 's').text(seconds)} have passed"
    revives = network.scenario.network.battery.revive_at is not None
    for name, words in _EVENTS.items():
        if getattr(until, name):
            yield f"{words} or is revived" if name == "death" and revives else words


def _levels(
    levels: Mapping[int, float] | None, verb: str, network: Network, named: int | None
) -> Iterator[str]:
    if levels and len(levels) > 1:
        yield f"one of {len(levels)} nodes {verb} to its level"
    elif levels:
        ((node, joules),) = levels.items()
        subject = "it" if node == named else f"node {network.ids[node]}"
        is_full = verb == "rises" and joules >= network.capacity[node]
        yield f"{subject} is full" if is_full else f"{subject} {verb} to {scale_of(joules, 'J').text(joules)}"
