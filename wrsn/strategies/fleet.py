"""How the chargers of a fleet share the nodes."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist

from wrsn.common.arrays import Floats, Indices, Mask, distinct_places
from wrsn.common.model import KeysInResults
from wrsn.common.quantities import Section
from wrsn.strategies.fcm import Fuzzifier, MinMembership, Restarts, cmeans
from wrsn.strategies.methods.clustered import FuzzyCMeans
from wrsn.strategies.scheduler import PlacementClass, Scheduler
from wrsn.strategies.view import View


class FleetKeys(Section):
    fleet: Literal["pooled", "territory"] = Field(
        default="pooled",
        description="Any charger serves any node (`pooled`), or each charger has its own `territory`.",
    )
    method: str | None = None
    restarts: Restarts = 1
    fuzzifier: Fuzzifier = 2.0
    min_membership: MinMembership = Field(
        default=0.3,
        description="A node also belongs to each other fuzzy cluster or territory in which its membership is"
        " at least this value.",
    )


class FleetScheduler(Scheduler):
    """A scheduler whose chargers pool all nodes, or each have a territory."""

    always_divides: ClassVar[bool] = False  # whether it has territories whatever `fleet` says
    balances_drain: ClassVar[bool] = True  # whether drain is the measure of a territory's work

    class Keys(FleetKeys):
        pass

    def territories(self, view: View) -> tuple[Mask, Mask]:
        """Two (chargers, n) masks: each charger's own nodes, and all that it may serve.

        Pooled chargers own every node. Otherwise positions are clustered once, weighted by drain, and heavy
        territories hand nodes to light ones. Only fuzzy c-means leaves nodes that belong enough to a second
        territory.
        """
        keys: FleetKeys = self.keys
        if view.chargers == 1 or (keys.fleet == "pooled" and not self.always_divides):
            everything = np.ones((view.chargers, len(view.positions)), bool)
            return everything, everything
        count = min(view.chargers, len(distinct_places(view.positions)))
        fuzzifier = keys.fuzzifier if keys.method == FuzzyCMeans.name else None
        drain = view.collection.mean_drain if view.collection else view.drain
        fit = cmeans(view.positions, count, drain, view.rng, keys.restarts, fuzzifier)
        clusters = np.arange(view.chargers) % count
        labels = fit.labels
        if self.balances_drain:
            weakest = min(other.peak_power for other in view.fleet)
            labels = balanced(view.positions, drain, labels, fit.centers, weakest)
        own = labels == clusters[:, None]
        if fuzzifier is None:
            return matched_to_chargers(view, own, own)
        return matched_to_chargers(view, own, own | (fit.memberships.T[clusters] >= keys.min_membership))

    @classmethod
    def used_keys(
        cls, given: Mapping[str, Any], placement: PlacementClass = None, fleet: bool = False
    ) -> set[str]:
        used = super().used_keys(given) - FleetKeys.model_fields.keys()
        if placement:
            used |= placement.used_keys(given)
        if fleet and not cls.always_divides:
            used.add("fleet")
        if fleet and (cls.always_divides or given["fleet"] == "territory"):
            used.add("restarts")
            if given["method"]:
                used.add("method")
            if given["method"] == FuzzyCMeans.name:
                used |= {"fuzzifier", "min_membership"}
        return used

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text = super().describe(keys, placement)
        return (
            f"{text}, each in its own territory, with heavy ones evened out by drain"
            if keys.value("fleet") == "territory"
            else text
        )


# A territory may drain this many times the mean. Closer than that, nodes would move for next to nothing.
UNEVEN = 1.05
# A territory that drains less than this share of a charger's peak power is best left compact.
LIGHT = 0.25
# A move that gains less than this share only swaps two loads, and the gain is rounding.
_ROUNDING = 1e-12


def balanced(
    positions: Floats, drain: Floats, labels: Indices, centers: Floats, peak_power: float
) -> Indices:
    """Each node's territory, after those that drain too much have handed nodes to those that drain little.

    One node moves at a time: the one whose squared distance to its territory's center grows least. A move
    must leave the taker lighter than the giver was, so the sum of the squared loads falls, and this ends.
    """
    labels, centers, count = labels.copy(), centers.copy(), len(centers)
    mean = float(drain.sum()) / count
    limit = max(UNEVEN * mean, LIGHT * peak_power)
    while True:
        loads = np.bincount(labels, drain, count)
        givers, takers = np.flatnonzero((loads[labels] > limit) & (drain > 0)), np.flatnonzero(loads < mean)
        helps = loads[takers] + drain[givers, None] < loads[labels[givers], None] * (1 - _ROUNDING)
        if not helps.any():
            return labels
        for axis in range(2):
            moments = np.bincount(labels, drain * positions[:, axis], count)
            np.divide(moments, loads, out=centers[:, axis], where=loads > 0)
        now = ((positions[givers] - centers[labels[givers]]) ** 2).sum(axis=1)
        growth = cdist(positions[givers], centers[takers], "sqeuclidean") - now[:, None]
        giver, taker = np.unravel_index(np.where(helps, growth, np.inf).argmin(), helps.shape)
        labels[givers[giver]] = takers[taker]


def matched_to_chargers(view: View, own: Mask, shared: Mask) -> tuple[Mask, Mask]:
    """The territories, both (chargers, n), dealt out so that nodes are nearest to their charger's depot.

    A node that its own charger cannot get to goes to the one with the nearest depot among those that can.
    """
    if all(other.kind == view.kind for other in view.fleet):
        return own, shared
    from scipy.optimize import linear_sum_assignment

    meters = np.array([other.travel.lengths(other.depot, view.positions) for other in view.fleet])
    dealt = linear_sum_assignment(meters @ own.T)[1]
    own, shared = own[dealt], shared[dealt]
    can = np.array([other.within_trip(view.positions) for other in view.fleet])
    stranded = np.flatnonzero(can.any(axis=0) & ~(own & can).any(axis=0))
    own[:, stranded] = False
    own[np.where(can, meters, np.inf).argmin(axis=0)[stranded], stranded] = True
    return own, shared | own
