"""The places that a policy chooses among, what it is told about each, and how long it stays."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from wrsn.common.arrays import Floats, Indices, Mask, Point, seconds_to_use
from wrsn.common.quantities import as_percent, read_share
from wrsn.common.units import to_si
from wrsn.strategies.actions import Action, Until
from wrsn.strategies.scheduler import idle, place_of
from wrsn.strategies.schedulers.itinerary import Visit
from wrsn.strategies.urgent import REST_MARGIN
from wrsn.strategies.view import View

# The share of a battery that a stay gives by default. Longer stays let other nodes die meanwhile, and
# shorter ones add steps and travel.
USUAL_DOSE = 0.03


class Stay(NamedTuple):
    """The length of a stay.

    It is given in seconds, or as the time that the peak power takes to give a share of the smallest usable
    battery.
    """

    value: float
    is_share: bool

    def seconds(self, view: View) -> float:
        if not self.is_share:
            return self.value
        return self.value * float((view.capacity - view.floor).min()) / view.peak_power

    def written(self) -> float | str:
        if self.is_share:
            return as_percent(self.value)
        return "full" if self.value == math.inf else self.value


USUAL_STAY = Stay(USUAL_DOSE, is_share=True)


def read_stay(value: Any) -> Stay:
    try:
        if value == "full":
            return Stay(math.inf, is_share=False)
        is_share = isinstance(value, str) and "%" in value
        number = read_share(value) if is_share else to_si(value, "duration")
    except ValueError:
        number = 0.0
    if number <= 0:
        remedy = "Give a time such as 2 h, a share of a battery such as 3 %, or full."
        raise ValueError(f"{value!r:.60} is not a stay. {remedy}")
    return Stay(number, is_share)


StayKey = Annotated[
    Stay,
    PlainValidator(read_stay),
    PlainSerializer(Stay.written),
    WithJsonSchema({"type": ["number", "string"], "examples": ["3 %", "2 h", "full"]}),
]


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
_OF_A_NODE = 4  # the first features are a node's own, and the rest those of the place
# Times to live are told apart between these two, in usual stays.
_SHORTEST_LIFE, _LONGEST_LIFE = 1e-3, 1e7
# Up to this many pairs of a place and a node, a dense product is quicker than a sparse one.
_MOST_DENSE = 40_000


class Choices(NamedTuple):
    """A row for each candidate: a node, or a stop with the most urgent of the nodes that it serves best."""

    features: NDArray[np.float32]
    allowed: Mask
    places: Floats
    nodes: Indices

    def visit(self, row: int, stay: float) -> Visit:
        return Visit(self.nodes.item(row), place=place_of(self.places, row), seconds=stay, level=np.inf)


class Candidates:
    """The places that a policy chooses among: the strategy's stops if it has any, or else the nodes.

    This is much of the cost of an environment's step. So columns are worked out in place, and constants are
    kept as arrays.
    """

    def __init__(self, view: View) -> None:
        self._floor, self._usable = np.array(view.floor), view.capacity - view.floor
        self._peak_power = np.array(view.peak_power)
        self._has_room_below = (
            view.capacity - USUAL_DOSE * self._usable
        )  # a node at or below this is worth a visit
        self._shortest_life = np.array(_SHORTEST_LIFE * USUAL_STAY.seconds(view))
        self._longest_life = np.array(_LONGEST_LIFE * USUAL_STAY.seconds(view))
        self._log_span = np.array(math.log(_LONGEST_LIFE / _SHORTEST_LIFE))
        extent = np.ptp(np.vstack([view.positions, view.depot]), axis=0)
        self._diagonal = math.hypot(*extent) or 1.0
        self._positions = view.positions  # each charger's view has an array of its own
        self._every_node = np.arange(len(view.positions))
        self._has_stops = view.has_stops
        self._places: Floats | None = None
        self._measured_from: Point | None = None  # the position that the distances hold for
        self._of_nodes: tuple[Floats, ...] = ()
        self._of_places: tuple[Floats, ...] = ()

    def choices(self, view: View) -> Choices:
        places = view.stops.positions if self._has_stops else self._positions
        if places is not self._places:
            self._prepare(view, places)
        life, allowed = self._describe_nodes(view)
        nodes = self._every_node
        if self._has_stops:
            nodes, served = self._most_urgent(view, life, allowed)
            self._table[:, :_OF_A_NODE] = np.transpose(self._of_nodes)[nodes] * served[:, None]
            allowed = allowed[nodes] & served

        distance, beam_urgency, claimed, charger_energy = self._of_places
        if view.position != self._measured_from:
            self._measured_from = view.position
            np.divide(view.travel.lengths(view.position, places), self._diagonal, out=distance)
        in_beam = self._gains.dot(self._of_nodes[-1])
        np.divide(in_beam, in_beam.item(in_beam.argmax()) or 1.0, out=beam_urgency)
        if view.chargers > 1:
            claims = view.stops.nearest[view.claimed] if self._has_stops else view.claimed
            claimed.fill(0.0)
            claimed[claims], allowed[claims] = 1, False
        if view.charger_capacity < math.inf:
            charger_energy.fill(max(view.charger_energy, 0.0) / view.charger_capacity)

        features = self._table.astype(np.float32)
        return Choices(np.minimum(features, self._ones, out=features), allowed, places, nodes)

    def _describe_nodes(self, view: View) -> tuple[Floats, Mask]:
        """Fills the nodes' own columns. Gives their times to live, and which are worth a visit."""
        charge, drain, log_life, urgency = self._of_nodes
        np.divide(view.energy - self._floor, self._usable, out=charge)
        np.divide(view.drain, self._peak_power, out=drain)
        life = np.minimum(np.maximum(view.time_to_live, self._shortest_life), self._longest_life)
        np.divide(np.log(life / self._shortest_life), self._log_span, out=log_life)
        wanting = view.energy <= self._served_below
        if np.count_nonzero(view.alive) == len(life):
            np.divide(life.item(life.argmin()), life, out=urgency)
            return life, wanting
        least = life.min(where=view.alive, initial=self._longest_life.item())
        np.minimum(least / life, view.chargeable, out=urgency)
        return life, (wanting | ~view.alive) & view.chargeable & self._servable

    def rest(self, view: View) -> Action:
        """The action when no candidate is allowed.

        The charger waits until a node has room, or another charger lets go of one.
        """
        level = self._has_room_below - REST_MARGIN * (view.capacity - self._has_room_below)
        filled = self._servable & (view.energy > self._has_room_below)
        time = view.now + float(seconds_to_use(view.energy - level, view.drain * filled).min())
        if view.has_stops:
            time = min(time, view.stops.expires)
        return idle(view, Until(time=time, death=True, traffic_change=True, handover=True))

    def _prepare(self, view: View, places: Floats) -> None:
        """Work out all that holds until the places change."""
        self._places = places
        gains = view.gains(places).T
        self._gains = gains.toarray() if math.prod(gains.shape) <= _MOST_DENSE else gains
        self._servable = view.within_trip(places)
        if self._has_stops:
            self._servable = self._servable[view.stops.nearest] & view.stops.reachable
        self._served_below = np.where(self._servable, self._has_room_below, -math.inf)

        self._table = np.zeros((len(places), len(FEATURES)))
        self._table[:, FEATURES.index("charger_energy")] = 1  # stays so if its battery is unlimited
        self._ones = np.ones(self._table.shape, np.float32)
        self._measured_from = None
        columns = tuple(self._table.T)
        self._of_nodes, self._of_places = columns[:_OF_A_NODE], columns[_OF_A_NODE:]
        if self._has_stops:
            self._of_nodes = tuple(np.zeros((_OF_A_NODE, len(view.alive))))

    def _most_urgent(self, view: View, life: Floats, wanting: Mask) -> tuple[Indices, Mask]:
        """Each stop's most urgent node, preferring one with room, and whether it has any to serve."""
        stops = view.stops
        ranked = np.lexsort([life, ~wanting])
        ranked = ranked[stops.reachable[ranked]]
        serving, firsts = np.unique(stops.nearest[ranked], return_index=True)
        nodes, served = np.zeros(len(stops.positions), np.intp), np.zeros(len(stops.positions), bool)
        nodes[serving], served[serving] = ranked[firsts], True
        return nodes, served
