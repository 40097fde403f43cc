"""LEACH-C: the sink picks well-spread heads among the nodes with at least the mean energy."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.arrays import Floats
from wrsn.scenario import Scenario
from wrsn.strategies.heads.rule import CountedHeads, Elected, ElectionView
from wrsn.values.model import Conflict

# Each round works on a table of nodes by candidates.
MOST_NODES = 2000
# Differences below this share are rounding: equal batteries all have the mean, and a swap must gain more.
_ROUNDING = 1e-12


class LeachC(CountedHeads):
    name = "leach_c"
    sentence = (
        "the {clusters} nodes, of those with at least the mean energy, that a search by swaps finds to give"
        " the least summed squared distance to the nearest head"
    )

    def elect(self, view: ElectionView) -> Elected:
        nodes = np.flatnonzero(view.connected)
        if not len(nodes):
            return Elected(nodes)
        candidates = nodes[view.usable[nodes] >= view.usable[nodes].mean() * (1 - _ROUNDING)]
        if len(candidates) <= self.keys.clusters:
            return Elected(candidates)
        squared = cdist(view.positions[candidates], view.positions[nodes], "sqeuclidean")
        return Elected(np.sort(candidates[_medoids(squared, self.keys.clusters)]))

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: CountedHeads.Keys) -> Iterator[Conflict]:
        yield from super().conflicts_in(scenario, keys)
        if scenario.network.nodes.count > MOST_NODES:
            yield Conflict("heads", f"leach_c takes {MOST_NODES:,} nodes at most", "Use `heads: richest`.")


def _medoids(costs: Floats, count: int) -> list[int]:
    """Rows whose least costs, summed over the columns, are small: greedy at first, then the best swaps."""
    chosen: list[int] = []
    best = np.full(costs.shape[1], np.inf)
    for _ in range(count):
        totals = np.minimum(costs, best).sum(axis=1)
        totals[chosen] = np.inf
        chosen.append(int(totals.argmin()))
        best = np.minimum(best, costs[chosen[-1]])

    while count > 1:
        best, second = np.partition(costs[chosen], 1, axis=0)[:2]
        served_by = np.eye(count)[costs[chosen].argmin(axis=0)]
        # With a new row added, and then what its own columns lose when each old row goes.
        added = np.minimum(costs, best)
        totals = added.sum(axis=1)[:, None] + (np.minimum(costs, second) - added) @ served_by
        new, old = np.unravel_index(totals.argmin(), totals.shape)
        if totals[new, old] >= best.sum() * (1 - _ROUNDING):
            break
        chosen[old] = int(new)
    return chosen
