"""A charger's decisions in words: what it was asked to do, and what ended that."""

import math
from collections.abc import Iterator, Mapping

from wrsn.common.scales import scale_of
from wrsn.common.wording import counted, listed
from wrsn.network import Network
from wrsn.strategies import Action, Charge, Move, Refill, Until, Wait
from wrsn.strategies.actions import BeginTour, Upload

ENDINGS = {
    "arrival": "It arrived.",
    "full": "The node became full.",
    "refill": "Its own battery became full.",
    "at_once": "",
    "time": "The time was up.",
    "above": "A node rose to its level.",
    "below": "A node fell to its level.",
    "death": "A node died or was revived.",
    "traffic_change": "The traffic or the routes changed.",
    "request": "A node asked for charge.",
    "handover": "Another charger left a node.",
    "node_death": "Its node died.",
    "low_battery": "It had only enough energy left to get home.",
    "forced_refill": "It could not have got home, so it went to refill instead.",
    "lifetime": "The network's life ended.",
    "horizon": "The run reached its horizon.",
}
_EVENTS = {
    "request": "a node asks",
    "death": "a node dies",
    "traffic_change": "the traffic changes",
    "handover": "another charger leaves a node",
}


def asked_in_words(action: Action, network: Network, now: float) -> str:
    """One sentence, such as "Charge node 14 until it is full or 2 h have passed."."""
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
            if action.heading is not None:
                text += f" with the beam at {math.degrees(action.heading) % 360:.0f}°"
            if named and action.until is None:
                text += " until it is full"
        case Refill():
            text = "Refill at the depot"
        case Wait():
            text = "Wait"
    if not (ends := list(_conditions(action.until, network, node, now)) if action.until else []):
        return f"{text}."
    return f"{text} {'until' if isinstance(action, Charge | Wait) else 'unless'} {listed(ends, 'or')}."


def _conditions(until: Until, network: Network, named: int | None, now: float) -> Iterator[str]:
    yield from _levels(until.above, "rises", network, named)
    yield from _levels(until.below, "falls", network, named)
    if until.time < math.inf:
        seconds = max(until.time - now, 0)
        yield f"{scale_of(seconds, 's').text(seconds)} have passed"
    yield from (words for name, words in _EVENTS.items() if getattr(until, name))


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
