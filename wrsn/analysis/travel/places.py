"""The places between which chargers drive, and what must be done at each."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from wrsn.analysis.travel.workload import Chargers, Workload
from wrsn.arrays import Floats, Indices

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
