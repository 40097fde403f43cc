"""The places that a policy chooses among, and what it is told about each."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wrsn.arrays import Floats, Indices, Mask, seconds_to_use
from wrsn.strategies.actions import Action, Until
from wrsn.strategies.schedulers.errands import idle, place_of
from wrsn.strategies.schedulers.from_stops import REST_MARGIN
from wrsn.strategies.schedulers.learned.stay import USUAL_DOSE, USUAL_STAY
from wrsn.strategies.schedulers.orders import Order
from wrsn.strategies.view import View

# The columns, each from 0 to 1. docs/learning.md defines them.
FEATURES = (
    "charge",
    "drain",
    "time_to_live",
    "urgency",
    "distance",
    "beam_urgency",
    "claimed",
    "charger_energy",
)
# Times to live are told apart between these two, in usual stays.
_SHORTEST_LIFE, _LONGEST_LIFE = 1e-3, 1e7
_LOG_SPAN = math.log(_LONGEST_LIFE / _SHORTEST_LIFE)


class Choices(NamedTuple):
    """A row for each candidate: a node, or a stop with the most urgent of the nodes that it serves best."""

    features: NDArray[np.float32]
    allowed: Mask
    places: Floats
    nodes: Indices

    def order(self, row: int, stay: float) -> Order:
        return Order(place_of(self.places, row), stay, self.nodes.item(row), until_full=True)


class Candidates:
    """One serves a whole run. Its candidates are the strategy's stops if it has any, and else the nodes.

    This is a third of the cost of an environment's step, so columns are worked out in place.
    """

    def __init__(self, view: View) -> None:
        self._usable = view.capacity - view.floor
        self._roomy = view.capacity - USUAL_DOSE * self._usable  # a node at or below this is worth a visit
        self._shortest_life = _SHORTEST_LIFE * USUAL_STAY.seconds(view)
        self._longest_life = _LONGEST_LIFE * USUAL_STAY.seconds(view)
        extent = np.ptp(np.vstack([view.positions, view.depot]), axis=0)
        self._diagonal = math.hypot(*extent) or 1.0
        self._every_node = np.arange(len(view.positions))
        self._places: Floats | None = None

    def choices(self, view: View) -> Choices:
        places = self._prepared_places(view)
        life, wanting = self._describe_nodes(view)
        nodes, allowed, claims = self._every_node, wanting, view.claimed
        if view.has_stops:
            nodes, served = self._most_urgent(view, life, wanting)
            self._table[: len(self._of_nodes)] = [column[nodes] * served for column in self._of_nodes]
            allowed, claims = wanting[nodes] & served, view.stops.nearest[claims].tolist()

        distance, beam_urgency, claimed, charger_energy = self._of_places
        np.abs(self._points - complex(*view.position) / self._diagonal, out=distance)
        urgency, gains = self._of_nodes[-1], self._gains
        in_beam = np.bincount(self._gain_places, gains * urgency[self._gain_nodes], len(places))
        np.divide(in_beam, in_beam.item(in_beam.argmax()) or 1.0, out=beam_urgency)
        claimed.fill(0)
        if claims:
            claimed[claims], allowed[claims] = 1, False
        is_limited = view.charger_capacity < math.inf
        charger_energy.fill(view.charger_energy / view.charger_capacity if is_limited else 1)

        features = self._table.T.astype(np.float32, order="C")
        return Choices(features.clip(0, 1, out=features), allowed, places, nodes)

    def _describe_nodes(self, view: View) -> tuple[Floats, Mask]:
        """Fills the nodes' own columns. Gives their times to live, and which are worth a visit."""
        charge, drain, log_life, urgency = self._of_nodes
        np.divide(view.energy - view.floor, self._usable, out=charge)
        np.divide(view.drain, view.peak_power, out=drain)
        life = np.minimum(np.maximum(view.time_to_live, self._shortest_life), self._longest_life)
        np.divide(np.log(life / self._shortest_life), _LOG_SPAN, out=log_life)
        wanting = view.energy <= self._roomy
        if np.count_nonzero(view.alive) == len(life):
            np.divide(life.item(life.argmin()), life, out=urgency)
        else:
            least = life.min(where=view.alive, initial=self._longest_life)
            np.minimum(least / life, view.chargeable, out=urgency)
            wanting = (wanting | ~view.alive) & view.chargeable
        return life, wanting & self._servable

    def rest(self, view: View) -> Action:
        """For when nothing is allowed: wait until a node has room, or another charger lets go of one."""
        level = self._roomy - REST_MARGIN * (view.capacity - self._roomy)
        filled = self._servable & (view.energy > self._roomy)
        time = view.now + float(seconds_to_use(view.energy - level, view.drain * filled).min())
        if view.has_stops:
            time = min(time, view.stops.expires)
        return idle(view, Until(time=time, death=True, traffic_change=True, handover=True))

    def _prepared_places(self, view: View) -> Floats:
        """The candidates' places, having worked out all that holds until they change."""
        places = view.stops.positions if view.has_stops else view.positions
        if places is not self._places:
            self._places, self._points = places, (places[:, 0] + 1j * places[:, 1]) / self._diagonal
            gains = view.gains(places).tocoo()
            self._gain_nodes, self._gain_places = gains.row.astype(np.intp), gains.col.astype(np.intp)
            self._gains = gains.data
            # The first four features are a node's own. Where the nodes are the places, they are written once.
            self._table = np.zeros((len(FEATURES), len(places)))
            self._of_nodes = tuple(np.zeros((4, len(view.alive))) if view.has_stops else self._table[:4])
            self._of_places = tuple(self._table[4:])
            self._servable = view.within_trip(places)
            if view.has_stops:
                self._servable = self._servable[view.stops.nearest] & view.stops.reachable
        return places

    def _most_urgent(self, view: View, life: Floats, wanting: Mask) -> tuple[Indices, Mask]:
        """For each stop a node, by choice one with room; and whether it has any to serve."""
        stops = view.stops
        ranked = np.lexsort([life, ~wanting])
        ranked = ranked[stops.reachable[ranked]]
        serving, firsts = np.unique(stops.nearest[ranked], return_index=True)
        nodes, served = np.zeros(len(stops.positions), np.intp), np.zeros(len(stops.positions), bool)
        nodes[serving], served[serving] = ranked[firsts], True
        return nodes, served
