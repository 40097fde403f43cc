"""What the schedulers share that serve nodes from stops: drive there, and stay for a time."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from wrsn.arrays import Floats, Mask, Point, seconds_to_use
from wrsn.strategies.actions import Action, Charge, Until
from wrsn.strategies.schedulers.errands import idle, set_out
from wrsn.strategies.schedulers.territories import FleetScheduler
from wrsn.strategies.stops.keeper import shortest_stay
from wrsn.strategies.view import View

# A stay should be worth the drive, but the drive lengthens the shortest stay by this factor at most.
MOST_STRETCH = 25
# A fleet with time to spare lets nodes use up to this share of their batteries before it comes.
LEISURE = 0.25
# A rest lasts until a node has this share more room than it needs, so that rounding cannot leave it short.
REST_MARGIN = 0.01


class Errand(NamedTuple):
    """A stay ends early when its `node` is full, or when any node dies."""

    place: Point
    node: int
    stay: float


class FromStops(FleetScheduler):
    fixed_drains = True
    stops = "needed"
    follows_traffic: ClassVar[bool] = True  # whether a change of rates or routes ends a stay too

    def __init__(self, keys: Any, view: View) -> None:
        super().__init__(keys, view)
        self._mine = self.territories(view)[1]
        least = shortest_stay(view.capacity - view.floor, view.peak_power)
        from_centroid = view.travel.lengths(view.positions.mean(axis=0), view.positions)
        self._typical_drive = float(from_centroid.mean()) / view.speed
        self._shortest = min(max(least, self._typical_drive), MOST_STRETCH * least)
        self._errands: dict[int, Errand] = {}

    @abstractmethod
    def _choose(self, view: View) -> Action:
        """The start of a new errand, or a rest."""

    def decide(self, view: View) -> Action:
        errand = self._errands.pop(view.charger, None)
        if errand and view.position == errand.place and view.chargeable[errand.node]:
            return self._charge(view, errand)
        return self._choose(view)

    def _begin(self, view: View, errand: Errand) -> Action:
        if view.position == errand.place:
            return self._charge(view, errand)
        self._errands[view.charger] = errand
        return set_out(view, errand.place, errand.node)

    def _charge(self, view: View, errand: Errand) -> Action:
        node = errand.node
        if not view.alive[node]:  # the stay counts from its revival
            self._errands[view.charger] = errand
            return Charge(node, Until(death=True))
        full = {node: view.capacity.item(node)}
        return Charge(
            node,
            Until(time=view.now + errand.stay, above=full, death=True, traffic_change=self.follows_traffic),
        )

    def _roomy_levels(self, view: View, servable: Mask, power: Floats) -> Floats:
        """The energy at or below which each node is worth a visit, when it can get `power` watts."""
        # The share of the fleet's time that serving each node on its own would take.
        load = float((view.drain[servable] / power[servable]).sum()) / view.chargers
        leisurely = LEISURE * (1 - load) * (view.capacity - view.floor)
        return np.asarray(view.capacity - np.maximum(leisurely, self._shortest * view.peak_power))

    def _rest(self, view: View, served: Mask, roomy: Floats) -> Action:
        """Until a node has room."""
        level = roomy - REST_MARGIN * (view.capacity - roomy)
        seconds = float(seconds_to_use(view.energy - level, view.drain * served).min())
        time = min(view.now + seconds, view.stops.expires)
        return idle(view, Until(time=time, death=True, traffic_change=True, handover=True))
