"""Whom triage saves, and which of those a free charger serves next."""

import math
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask, Point
from wrsn.strategies.view import View

# A node is to have this share of its usable battery left at the deadline, so that rounding cannot kill it.
MARGIN = 1e-4
# A visit brings at least this share of a usable battery, unless the node needs less.
LEAST_DOSE = 0.02
# Chargers with time to spare let a node make room for up to this share, and so drive less.
MOST_ROOM = 0.5


class Tactic(NamedTuple):
    """The numbers of the rule. The search chooses them."""

    saved: int  # how many nodes, from the cheapest on
    nearness: float  # the seconds of a node's life that a second of driving counts as
    turn: float  # the typical drives that are allowed for each node that waits
    boldness: float  # the share of the others' spare time that one visit may take


class Choice(NamedTuple):
    """A visit. With no `node`, no saved node has room for a charge before `seconds` have passed."""

    node: int | None
    seconds: float


class Ward:
    """What holds while the drains stay as they are. Energies are usable joules, above the floor."""

    def __init__(self, view: View, deadline: float) -> None:
        self.deadline, self.fleet = deadline, view.fleet
        self.drain = self.planned_drain = np.maximum(view.drain, 1e-200)
        self.room = view.capacity - view.floor
        self.margin = MARGIN * self.room
        self._dose = self._room_wanted = LEAST_DOSE * self.room
        self._kinds = {one.kind: _Reach(one) for one in view.fleet}
        strongest = max(view.fleet, key=lambda one: one.peak_power)
        self._strongest = self._kinds[strongest.kind]
        meters = view.travel.lengths(view.positions.mean(axis=0), view.positions)
        self.drive = float(meters.mean()) / strongest.speed  # a typical one, in seconds

    def expect_load(self, load: float) -> None:
        """Takes note of the share of the chargers' time that it would take to save all nodes."""
        self._room_wanted = max(MOST_ROOM * (1 - load), LEAST_DOSE) * self.room

    def reach_of(self, charger: View) -> "_Reach":
        return self._kinds[charger.kind]

    def needs(self, now: float, usable: Floats) -> Floats:
        """The joules that each node lacks in order to live until the deadline."""
        return self.drain * (self.deadline - now) + self.margin - usable

    def cheapest_first(self, now: float, usable: Floats) -> tuple[Indices, Floats]:
        """The nodes that need a charge, from the cheapest on, and the running sum of their seconds.

        A stay at one node also lowers what its neighbors still need.
        """
        reach, needs = self._strongest, self.needs(now, usable)
        can_be_reached = np.any([one.can_serve for one in self._kinds.values()], axis=0)
        needs[~((usable > 0) & (needs > self.margin / 2) & can_be_reached)] = math.inf
        order, seconds = [], []
        for _ in range(np.isfinite(needs).sum()):
            node = int((needs / reach.own_watts).argmin())
            stay = max(needs.item(node), 0) / reach.own_watts.item(node)
            neighbors, watts = reach.beam(node)
            needs[neighbors] -= watts * stay
            order.append(node)
            seconds.append(
                stay + self.drive * math.ceil(stay * reach.own_watts.item(node) / self.room.item(node))
            )
            needs[node] = math.inf
        return np.array(order, dtype=np.intp), np.cumsum(seconds)

    def choose(
        self, tactic: Tactic, charger: View, place: Point, now: float, usable: Floats, is_open: Mask
    ) -> Choice | None:
        """The next visit of a charger at `place`, among the open nodes. None if they all have enough.

        It takes the earliest deadline, with a liking for near nodes. It stays for as long as the others can
        spare.
        """
        reach, needs = self.reach_of(charger), self.needs(now, usable)
        nodes = (is_open & reach.can_serve & (usable > 0) & (needs > self.margin / 2)).nonzero()[0]
        drives = charger.travel.lengths(place, charger.positions[nodes]) / charger.speed
        lives = usable[nodes] / self.drain[nodes]
        if not (in_time := lives > drives).all():
            nodes, drives, lives = nodes[in_time], drives[in_time], lives[in_time]
        if not len(nodes):
            return None
        needs, drain = needs[nodes], self.drain[nodes]
        room = self.room[nodes] - usable[nodes] + drain * drives
        least = np.minimum(needs, self._dose[nodes])
        room_wanted = np.minimum(needs, self._room_wanted[nodes])
        if not (has_room := room >= 0.999 * room_wanted).any():
            return Choice(None, float(((room_wanted - room) / drain).min()))
        ranks = np.where(has_room, lives + tactic.nearness * drives, math.inf)
        row = int(ranks.argmin())
        others = np.sort(np.delete(lives, row))
        queue = tactic.turn * self.drive * np.arange(1, len(others) + 1) / len(self.fleet)
        spare = (others - queue).min(initial=math.inf) - drives.item(row)
        node, watts = nodes.item(row), reach.own_watts.item(nodes.item(row))
        fills_in = room.item(row) / (watts - drain.item(row)) if watts > drain.item(row) else math.inf
        wanted = max(tactic.boldness * spare, least.item(row) / watts)
        return Choice(node, min(needs.item(row) / watts, fills_in, wanted))


class _Reach:
    """What one kind of charger gives from a stay at each node. Of a beam, only that node counts."""

    def __init__(self, view: View) -> None:
        count = len(view.positions)
        self.can_serve = view.within_trip(view.positions)
        self._gains = None
        self.own_watts = np.full(count, view.peak_power)
        if view.charging_range and not (view.serves_one or view.is_directional):
            self._gains = view.gains(view.positions).tocsc()
            self.own_watts = self._gains.diagonal()

    def beam(self, node: int) -> tuple[Indices, Floats]:
        """The nodes that get power, and their watts."""
        if self._gains is None:
            return np.array([node]), self.own_watts[node : node + 1]
        column = slice(self._gains.indptr[node], self._gains.indptr[node + 1])
        return self._gains.indices[column], self._gains.data[column]
