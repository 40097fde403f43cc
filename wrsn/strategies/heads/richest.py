"""In each cluster of the strategy's method, the member with the most energy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wrsn.strategies.heads.rule import Elected, ElectionView, HeadRule
from wrsn.strategies.stops.cmeans import MinMembership


class Richest(HeadRule):
    """Where a charger parks at the cluster's stop, the richest of the members that it reaches."""

    name = "richest"
    sentence = "the members with the most energy, one in each cluster"
    needs_clusters = True

    class Keys(HeadRule.Keys):
        min_membership: MinMembership = 0.3

    keys: Keys

    def elect(self, view: ElectionView) -> Elected:
        assert view.clusters is not None
        memberships, nodes = view.clusters.memberships, np.arange(len(view.alive))
        labels = memberships.argmax(axis=1)
        ranked = np.lexsort([-view.usable, ~view.clusters.in_range[nodes, labels]])
        ranked = ranked[view.connected[ranked]]
        clusters, firsts = np.unique(labels[ranked], return_index=True)
        if self.keys.join not in ("cluster", "split"):
            return Elected(ranked[firsts])

        counts = np.zeros(memberships.shape, bool)
        counts[nodes, labels] = True
        if self.keys.join == "split":
            counts |= memberships >= self.keys.min_membership
        wishes = (memberships * counts)[:, clusters].T
        totals = wishes.sum(axis=0)
        return Elected(ranked[firsts], wishes / np.where(totals > 0, totals, 1))

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        used = super().used_keys(given)
        return used if given["join"] == "split" else used - {"min_membership"}
