"""Where chargers may stop, and when the stops are placed again. fcm.py and methods/ say how."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from wrsn.common.arrays import Floats, Indices, Mask, read_only
from wrsn.common.clock import DAY, HOUR
from wrsn.common.model import Conflict, KeysInResults, Model
from wrsn.common.quantities import Measured, Section, Tunable
from wrsn.models.routing.prices import Anchor
from wrsn.models.transfer import Transfer
from wrsn.network.state import NetworkState
from wrsn.scenario import Scenario


class StrategyModel(Model):
    """A model whose keys are a strategy's, and so are checked when the rest of the scenario is known."""

    @classmethod
    def defaults_in(cls, scenario: Scenario) -> dict[str, Any]:
        """The defaults that depend on the scenario."""
        return {}

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Any) -> Iterator[Conflict]:
        yield from ()


# Those of a large network take longer to work out than its stops, and most schedulers never ask for them.
Memberships = Floats | Callable[[], Floats]


@dataclass(frozen=True, eq=False)
class Placed:
    """(c, 2) stops and, if they stand for clusters, the (k, c) memberships of the k chargeable nodes."""

    positions: Floats
    _memberships: Memberships | None = None
    anchor: Anchor | None = None  # for the prices that routes and the scheduler follow

    @cached_property
    def memberships(self) -> Floats | None:
        found = self._memberships() if callable(self._memberships) else self._memberships
        return None if found is None else read_only(found)


class Placement(StrategyModel, ABC):
    """The base of the methods that place stops. Its `sentence` completes "chargers park at ..."."""

    makes_clusters: ClassVar[bool] = False
    partial_memberships: ClassVar[bool] = False  # whether a node can belong to more than one cluster
    # Whether stops that expire early are kept while the most urgent node is well served by them.
    keeps_good_stops: ClassVar[bool] = True

    class Keys(Section):
        recluster_every: Annotated[
            float, Measured("duration", positive=True, infinite="never"), Tunable(2 * HOUR, 4 * DAY, log=True)
        ] = Field(
            default=DAY,
            description="The stops are placed again at the first decision after this time, or sooner."
            " With `never`, the first stops stay for the whole run. The default is `1 d`, or one `round`"
            " for cluster heads with no charger.",
        )

    def __init__(self, keys: Any, state: NetworkState, rng: np.random.Generator) -> None:
        super().__init__(keys)
        self._state, self._rng = state, rng

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"recluster_every": keys.recluster_every}

    @abstractmethod
    def place(self) -> Placed:
        """Stops for the chargeable nodes, as they are now."""

    @property
    def most_stops(self) -> int | None:
        """How many stops it ever gives at once, if that is known."""
        return None

    @classmethod
    def describe_renewal(cls, keys: KeysInResults) -> str:
        if keys.value("recluster_every") == "never":
            return "fixed for the whole run"
        return cls.filled("renewed at least every {recluster_every}", keys)

    @classmethod
    def describe_clustering(cls, keys: KeysInResults) -> str:
        """What is clustered and how, if anything is."""
        return ""


# The shortest stay delivers this share of a usable battery at peak power. Without a minimum, time would
# stop advancing when two times to live meet.
LEAST_DOSE = 0.01
# Stops are looked at again once this share of the least time to live has passed.
PATIENCE = 0.25
# Need has not shifted while the most urgent node has a stop that gives it this share of the peak power.
WELL_SERVED = 0.9
# Up to this many pairs of a node and a stop, a table of all distances is quicker than a tree.
_TABLE_PAIRS = 20_000


@dataclass(frozen=True, eq=False)
class Stops:
    """One placement of stops. `nearest`, `power` and `reachable` have a row per node."""

    positions: Floats
    nodes: Indices  # the rows of `memberships`
    _source: Placed = field(repr=False)
    nearest: Indices  # the stop that gives the node most power
    power: Floats  # watts that it receives there
    reachable: Mask
    placed: float
    expires: float
    anchor: Anchor | None  # of the prices, if the placement sets one
    most: int | None  # stops in any placement of this run, if that is known

    @property
    def memberships(self) -> Floats | None:
        return self._source.memberships


def shortest_stay(usable_capacity: Floats, peak_power: float) -> float:
    return LEAST_DOSE * float(usable_capacity.min()) / peak_power


class StopKeeper:
    """Places stops before a decision: the first, one after a death or revival, and one after they expire.

    Whether the scheduler looks at them makes no difference. With `recluster_every: never` the first ones
    stay, in their order, and only what they give the nodes is brought up to date.
    """

    def __init__(self, placement: Placement, state: NetworkState) -> None:
        self._placement, self._state = placement, state
        self._every: float = placement.keys.recluster_every
        self._shortest = shortest_stay(state.network.capacity - state.network.floor, state.transfer.peak)
        self._turnover = 0
        self._stops_set_drains, self._routes = state.buffered is not None, state.routes
        self.latest: Stops | None = None
        self.first: Stops | None = None
        self.reach_shares: list[float] = []
        self._by_transfer: dict[Transfer, tuple[Stops, Stops]] = {}  # the stops, and what it makes of them

    def refresh(self) -> None:
        if self._stops_set_drains:
            self._expire_by_new_drains()
        state, stops = self._state, self.latest
        if stops is not None and state.turnover == self._turnover:
            if state.now < stops.expires:
                return
            if self._may_keep(stops):
                self.latest = replace(stops, expires=self._expiry(stops.placed))
                return
        self.latest = self._renew()
        self.first = self.first or self.latest
        self._turnover = state.turnover

    def served_by(self, transfer: Transfer) -> Stops:
        """The latest stops, with what a charger of this kind gives the nodes from them."""
        stops, state = self.latest, self._state
        assert stops is not None
        if transfer not in self._by_transfer or self._by_transfer[transfer][0] is not stops:
            places, nodes = stops.positions[stops.nearest], state.network.positions
            power = transfer.power(np.hypot(*(nodes - places).T), places, nodes) * state.chargeable
            own = replace(stops, power=read_only(power), reachable=read_only(power > 0))
            self._by_transfer[transfer] = stops, own
        return self._by_transfer[transfer][1]

    def _expire_by_new_drains(self) -> None:
        """Makes the stops expire sooner if new routes have made a node more urgent."""
        if self.latest and self._routes is not self._state.routes:
            expires = min(self.latest.expires, self._expiry(self.latest.placed))
            self.latest, self._routes = replace(self.latest, expires=expires), self._state.routes

    def _may_keep(self, stops: Stops) -> bool:
        """Whether stops that expired early may stay. They may while the most urgent node is well served."""
        state = self._state
        if self._every == math.inf:
            return True
        if self._stops_set_drains:  # a stop beside the most urgent node may be what drains it
            return False
        if not self._placement.keeps_good_stops or state.now >= stops.placed + self._every:
            return False
        most_urgent = state.lives_of_the_living().argmin()
        return stops.power.item(most_urgent) >= WELL_SERVED * state.transfer.peak

    def _expiry(self, placed: float) -> float:
        patience = max(PATIENCE * float(self._state.lives_of_the_living().min()), self._shortest)
        return min(placed + self._every, self._state.now + patience)

    def _renew(self) -> Stops:
        state = self._state
        if self.first and self._every == math.inf:
            source = Placed(self.first.positions, self.first.memberships)
            nodes, placed = self.first.nodes, self.first.placed
        else:
            source = self._placement.place()
            nodes, placed = state.chargeable.nonzero()[0], state.now
        positions, anchor = state.network.scenario.for_parking(source.positions), source.anchor
        state.router.anchor_prices(anchor)
        distance, nearest = _nearest_stops(state.network.positions, positions)
        power = state.transfer.power(distance, positions[nearest], state.network.positions) * state.chargeable
        reachable = power > 0
        self.reach_shares.append(int(np.count_nonzero(reachable)) / int(np.count_nonzero(state.chargeable)))

        for array in (positions, nodes, nearest, power, reachable, *(anchor or ())):
            array.flags.writeable = False
        expires, most = self._expiry(placed), self._placement.most_stops
        return Stops(positions, nodes, source, nearest, power, reachable, placed, expires, anchor, most)


def _nearest_stops(nodes: Floats, stops: Floats) -> tuple[Floats, Indices]:
    """Each node's distance from its nearest stop, and which that is."""
    if len(nodes) * len(stops) > _TABLE_PAIRS:
        distance, nearest = KDTree(stops).query(nodes)
        return distance, nearest
    table = cdist(nodes, stops)
    nearest = table.argmin(axis=1)
    return table[np.arange(len(nodes)), nearest], nearest
