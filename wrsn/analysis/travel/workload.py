"""What chargers that serve one node at a time must do for every node to live until some time."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from wrsn.common.arrays import Floats, Indices, Mask, seconds_to_use
from wrsn.models.travel import Travel
from wrsn.models.vehicle import FixedTime
from wrsn.network import Network

# Whatever is compared or rounded up is first lowered by this share, so that rounding error proves nothing.
MARGIN = 1e-9


@dataclass(frozen=True)
class Chargers:
    """A fleet of identical chargers, in SI units."""

    count: int
    depot: Floats
    travel: Travel
    speed: float
    reach: float  # within which a node can be charged
    peak: float  # that the node then receives
    battery: float
    charging_draw: float
    driving_draw: float
    refill: float

    @classmethod
    def of(cls, network: Network) -> Self:
        fleet = network.scenario.fleet
        keys, transfer = fleet.kinds[0], fleet.kinds[0].transfer_model()
        return cls(
            count=fleet.count,
            depot=np.array(keys.depot, dtype=float),
            travel=network.scenario.travel_of(keys),
            speed=keys.speed,
            reach=transfer.reach,
            peak=transfer.peak,
            battery=keys.capacity,
            charging_draw=(keys.power or transfer.peak) + keys.hover,
            driving_draw=keys.move_cost * keys.speed,
            # A refill of fixed time brings a whole battery at most.
            refill=keys.capacity / keys.refill.seconds if isinstance(keys.refill, FixedTime) else keys.refill,
        )

    def drive(self, meters: Floats) -> Floats:
        """The least seconds between serving two points that are this far apart."""
        return np.maximum(meters - 2 * self.reach, 0) / self.speed

    def charging_in_a_trip(self, way_home: Floats) -> Floats:
        """The most seconds that one battery can charge for, at a drive of `way_home` from the depot."""
        spare = np.maximum(self.battery - 2 * self.driving_draw * way_home, MARGIN * self.battery)
        return spare / self.charging_draw

    def refilling(self, charging: float, driving: float) -> float:
        """The seconds of refilling that this much work takes. Below 0, the first batteries cover it."""
        if math.isinf(self.battery) or not self.refill:  # with no refills, the bound is that of instant ones
            return 0.0
        drawn = self.charging_draw * charging + self.driving_draw * driving
        return (drawn - self.count * self.battery) / self.refill


@dataclass(frozen=True)
class Workload:
    """Nodes with fixed drains. Arrays have a row for each."""

    chargers: Chargers
    positions: Floats
    drain: Floats
    first_life: Floats  # seconds that each lasts from the start, uncharged
    full_life: Floats  # and from full

    @classmethod
    def of(cls, network: Network, drain: Floats) -> Self:
        first, full = (
            seconds_to_use(joules - network.floor, drain) for joules in (network.initial, network.capacity)
        )
        return cls(Chargers.of(network), network.positions, drain, first, full)

    @cached_property
    def way_home(self) -> Floats:
        """Seconds between each node and the depot."""
        return self.chargers.drive(self.chargers.travel.lengths(self.chargers.depot, self.positions))

    def needy(self, until: float) -> Mask:
        """The nodes that must be charged."""
        return self.first_life < until * (1 - MARGIN)

    def charging(self, until: float) -> Floats:
        """The seconds for which each node must be charged."""
        uncovered = np.where(self.needy(until), until - self.first_life, 0.0)
        return uncovered * self.drain / self.chargers.peak

    def spare_time(self, until: float) -> float:
        """The seconds that the chargers have left after the charging that the nodes need."""
        return self.chargers.count * until * (1 + MARGIN) - float(self.charging(until).sum())


def rounded_up(count: Floats) -> Floats:
    whole: Floats = np.ceil(count - MARGIN * (1 + np.abs(count)))
    return whole


DEPOT = 0
# Points closer than this share of the longest drive are one place. Then no leg is free, as the proof needs.
_SAME_PLACE = 1e-4


@dataclass(frozen=True)
class Places:
    """The depot's place, and those with a node that must be charged before `until`. Times are in seconds."""

    chargers: Chargers
    until: float
    points: Indices  # one of each place: 0 for the depot, and 1 + i for node i
    drives: Floats  # (places, places)
    work: Floats  # charging, and at the depot the refilling that all charging takes
    spare_refilling: float  # that the first batteries save, beyond what charging takes
    first_life: Floats  # of the place's hungriest node, or infinite where it has none
    full_life: Floats

    @property
    def hunger(self) -> Floats:
        """How many full batteries the hungriest node goes through."""
        return _batteries_used(self.until, self.first_life, self.full_life)


def places_of(work: Workload, until: float) -> Places:
    chargers, nodes = work.chargers, np.flatnonzero(work.needy(until))
    points = np.vstack([chargers.depot, work.positions[nodes]])
    drives = chargers.drive(chargers.travel.table(points, points))
    place = connected_components(drives <= _SAME_PLACE * drives.max(), directed=False)[1]
    first_life = np.append(np.inf, work.first_life[nodes])
    full_life = np.append(np.inf, work.full_life[nodes])

    # By place with the depot's first, and within each the hungriest first.
    place = np.where(place == place[0], -1, place)
    order = np.lexsort((-_batteries_used(until, first_life, full_life), place))
    starts = np.unique(place[order], return_index=True)[1]
    drives = np.minimum.reduceat(np.minimum.reduceat(drives[order][:, order], starts), starts, axis=1)
    seconds = np.add.reduceat(np.append(0.0, work.charging(until)[nodes])[order], starts)
    refilling = chargers.refilling(float(seconds.sum()), 0.0)
    seconds[DEPOT] += max(refilling, 0.0)
    hungriest = order[starts]
    named = np.append(0, np.append(0, 1 + nodes)[hungriest[1:]])
    lives = first_life[hungriest], full_life[hungriest]
    return Places(chargers, until, named, drives, seconds, max(-refilling, 0.0), *lives)


def _batteries_used(until: float, first_life: Floats, full_life: Floats) -> Floats:
    return np.maximum(until - first_life, 0) / full_life
