"""Carrying out "go there and transmit for so long", through whatever refills that takes."""

from typing import NamedTuple

from wrsn.arrays import Point
from wrsn.strategies.actions import Action, Charge, Refill, Until
from wrsn.strategies.schedulers.errands import idle, set_out
from wrsn.strategies.view import View

# Endings that are about the charger's own battery, after which a stay goes on.
_OWN_BATTERY = ("low_battery", "forced_refill", "refill")


class Order(NamedTuple):
    """Transmit at `place` for `stay` seconds. With no place, wait for that long."""

    place: Point | None
    stay: float
    node: int | None = None  # that it claims, and whose death ends it
    until_full: bool = False  # whether it also ends when that node is full


class Orders:
    """The open order of each charger."""

    def __init__(self) -> None:
        self._open: dict[int, Order] = {}
        self._stay_ends: dict[int, float] = {}  # of the chargers whose last action was part of the stay

    def give(self, view: View, order: Order) -> Action:
        """The first action of a new order."""
        self._open[view.charger] = order
        if order.place is not None and view.position != order.place:
            return set_out(view, order.place, order.node)
        self._stay_ends[view.charger] = end = view.now + order.stay
        if order.place is None:
            return idle(view, Until(time=end))
        if order.until_full and order.node is not None:
            return Charge(order.node, Until(time=end, above={order.node: view.capacity.item(order.node)}))
        return Charge(order.node, Until(time=end))

    def cancel(self, view: View) -> None:
        self._open.pop(view.charger, None)

    def go_on(self, view: View) -> Action | None:
        """The next action of the charger's order, or None if that is over."""
        order = self._open.pop(view.charger, None)
        end = self._stay_ends.pop(view.charger, None)
        if order is None:
            return None
        # A charge that became a refill transmitted nothing, so all of its stay is left.
        was_replaced = view.ended_by == "forced_refill" and order.place is not None
        if end is not None and not was_replaced:
            if end <= view.now or view.ended_by not in _OWN_BATTERY:
                return None
            order = Order(order.place, end - view.now, order.node, order.until_full)
        if order.node is not None and not view.chargeable.item(order.node):
            return None
        if view.ended_by == "low_battery":
            self._open[view.charger] = order
            return Refill()
        return self.give(view, order)
