"""Visiting nodes as they ask for charge."""

from wrsn.strategies.actions import Action, Charge, Until
from wrsn.strategies.fleet import idle, set_out, territories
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
        # What every decision looks up is kept in plain Python, which is quicker one item at a time.
        self._places = [(x, y) for x, y in view.positions.tolist()]
        self._owns, self._shares = ([row.tobytes() for row in mask] for mask in (self._own, self._shared))

    def decide(self, view: View) -> Action:
        node, position = self._errands.pop(view.charger, None), view.position
        if node is None or position != self._places[node] or not view.chargeable.item(node):
            node = self._choose(view)
            if node is None:
                return idle(view, _NEWS)
            if position != self._places[node]:
                self._errands[view.charger] = node
                return set_out(view, self._places[node], node, self._redirect)
        if not view.alive.item(node):  # first revive it, for which its target may be too low
            self._errands[view.charger] = node
            return Charge(node, Until(death=True))
        return Charge(node, Until(above={node: self._targets.item(node)}))

    def _choose(self, view: View) -> int | None:
        if not view.requests:
            return None
        asking = self._asking(view, view.claimed if view.chargers > 1 else [])
        if len(asking) > 1 and self._rule:
            return self._rule(view, asking, self._targets)
        return asking[0] if asking else None

    def _asking(self, view: View, taken: list[int]) -> list[int]:
        """The requests open to this charger: from its own territory or, if it is free, a neighbor's."""
        for served in (self._owns[view.charger], self._shares[view.charger]):
            if asking := [node for node in view.requests if served[node] and node not in taken]:
                return asking
        return []
