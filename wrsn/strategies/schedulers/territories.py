"""How the chargers of a fleet share the nodes."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np

from wrsn.arrays import Mask, distinct_places
from wrsn.strategies.fleet.balancing import balanced
from wrsn.strategies.fleet.matching import matched_to_chargers
from wrsn.strategies.schedulers.base import PlacementClass, Scheduler
from wrsn.strategies.stops.cmeans import Fuzzifier, MinMembership, Restarts, cmeans
from wrsn.strategies.stops.methods.fuzzy import FuzzyCMeans
from wrsn.strategies.view import View
from wrsn.values.model import KeysInResults
from wrsn.values.quantities import Section


class FleetKeys(Section):
    fleet: Literal["pooled", "territory"] = "pooled"
    method: str | None = None
    restarts: Restarts = 1
    fuzzifier: Fuzzifier = 2.0
    min_membership: MinMembership = 0.3


class FleetScheduler(Scheduler):
    """A scheduler whose chargers pool all nodes, or each have a territory."""

    always_divides: ClassVar[bool] = False  # whether it has territories whatever `fleet` says
    balances_drain: ClassVar[bool] = True  # whether drain is the measure of a territory's work

    class Keys(FleetKeys):
        pass

    def territories(self, view: View) -> tuple[Mask, Mask]:
        """Each charger's own nodes, and those with the ones that it may help with: both (chargers, n).

        Pooled chargers own every node. Otherwise positions are clustered once, weighted by drain, and
        heavy territories hand nodes to light ones. Only fuzzy c-means leaves nodes that belong enough to a
        second territory.
        """
        keys: FleetKeys = self.keys
        if view.chargers == 1 or (keys.fleet == "pooled" and not self.always_divides):
            everything = np.ones((view.chargers, len(view.positions)), bool)
            return everything, everything
        count = min(view.chargers, len(distinct_places(view.positions)))
        fuzzifier = keys.fuzzifier if keys.method == FuzzyCMeans.name else None
        fit = cmeans(view.positions, count, view.drain, view.rng, keys.restarts, fuzzifier)
        clusters = np.arange(view.chargers) % count
        labels = fit.labels
        if self.balances_drain:
            weakest = min(other.peak_power for other in view.fleet)
            labels = balanced(view.positions, view.drain, labels, fit.centers, weakest)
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
