"""Visiting nodes as they ask for charge."""

from wrsn.strategies.actions import Action, Charge, Until
from wrsn.strategies.fleet import idle, place_of, set_out, territories
from wrsn.strategies.options import Options
from wrsn.strategies.rules import RULES
from wrsn.strategies.view import View

_NEWS = Until(request=True, handover=True)
_NEW_REQUEST = Until(request=True)


class OnDemand:
    """Drive to the requester that a rule picks and charge it to its target. Only `njnp` is redirected
    on the way, and nothing interrupts a charge."""

    def __init__(self, options: Options, view: View) -> None:
        self._rule = RULES.get(options.scheduler)
        self._redirect = _NEW_REQUEST if options.scheduler == "njnp" else None
        self._targets = view.capacity * options.charge_to
        self._own, self._shared = (
            mask & view.within_trip(view.positions) for mask in territories(view, options)
        )
        self._errands: dict[int, int] = {}

    def decide(self, view: View) -> Action:
        node = self._errands.pop(view.charger, None)
        if node is None or view.position != place_of(view.positions, node) or not view.chargeable[node]:
            node = self._choose(view)
            if node is None:
                return idle(view, _NEWS)
            place = place_of(view.positions, node)
            if view.position != place:
                self._errands[view.charger] = node
                return set_out(view, place, node, self._redirect)
        return Charge(node, Until(above={node: self._targets.item(node)}))

    def _choose(self, view: View) -> int | None:
        asking = self._asking(view, view.claimed)
        if len(asking) > 1 and self._rule:
            return self._rule(view, asking, self._targets)
        return asking[0] if asking else None

    def _asking(self, view: View, taken: list[int]) -> list[int]:
        """The requests open to this charger: from its own territory or, if it is free, a neighbor's."""
        if not view.requests:
            return []
        free = [node for node in view.requests if node not in taken]
        own, shared = self._own[view.charger], self._shared[view.charger]
        return [node for node in free if own[node]] or [node for node in free if shared[node]]
