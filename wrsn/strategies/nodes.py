"""The nodes as a feature or a clustering method sees them, and those that a user's rule names."""

import math
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from wrsn.common.arrays import INCLUSIVE, Floats, Indices, Mask, read_only, seconds_to_use
from wrsn.errors import RunError
from wrsn.network.state import NetworkState

# Usable energy counts as at least this share of a full battery's, which keeps urgency finite at the floor.
NEARLY_EMPTY = 1e-3


class Nodes:
    """The n nodes that can be charged now. Arrays are read-only, in SI units, and have a row for each.

    Attributes:
        rows: (n,) each node's row in the whole network, as in `run.nodes`.
        positions: (n, 2) in meters.
        sinks: (k, 2) the positions of the sinks.
        radio_range: in meters. It may be infinite.
    """

    def __init__(self, state: NetworkState) -> None:
        self._state, self._network = state, state.network
        self.rows: Indices = read_only(state.chargeable.nonzero()[0])
        self.positions = self._of(self._network.positions)
        self.sinks = read_only(self._network.sinks)
        self.radio_range: float = self._network.scenario.network.radio.range

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ids(self) -> list[str]:
        """The nodes' ids."""
        return [self._network.ids[row] for row in self.rows]

    @property
    def alive(self) -> Mask:
        """Whether each node is alive. The others await revival."""
        return read_only(self._state.alive[self.rows])

    @property
    def energy(self) -> Floats:
        """The joules in each battery."""
        return self._of(self._state.batteries.energy)

    @property
    def capacity(self) -> Floats:
        """The joules in each battery when it is full."""
        return self._of(self._network.capacity)

    @cached_property
    def usable(self) -> Floats:
        """The joules above the battery's floor. They are never quite 0, so it is safe to divide by them."""
        floor = self._network.floor
        least = NEARLY_EMPTY * (self._network.capacity - floor)
        return self._of(np.maximum(self._state.batteries.energy - floor, least))

    @cached_property
    def drain(self) -> Floats:
        """The watts that each node uses. Under cluster heads or buffered data, this is a mean over time."""
        return self._of(self._state.demand)

    @property
    def traffic(self) -> Floats:
        """The bit/s that each node sends: its own data, and what it relays."""
        return self._of(self._state.traffic)

    @cached_property
    def time_to_live(self) -> Floats:
        """The seconds that each node lives with no charge.

        With no drain, it is the longest of the others'.
        """
        seconds = seconds_to_use(self.usable, self.drain)
        return read_only(seconds.clip(max=seconds.max(where=seconds < math.inf, initial=0.0)))

    @cached_property
    def sink_distance(self) -> Floats:
        """The meters from each node to the nearest sink."""
        return read_only(np.asarray(KDTree(self.sinks).query(self.positions)[0]))

    @cached_property
    def hops(self) -> Indices:
        """The hops on each node's present route. A node with no route has one more than the longest route."""
        count, next_hop = len(self._state.alive), self._state.routes.next_hop
        # Two more vertices stand for every sink and for nowhere. Each pass doubles the part of a route seen.
        ahead = np.append(np.where(next_hop < 0, count + 1, np.minimum(next_hop, count)), [count, count + 1])
        hops = np.append(np.ones(count, np.intp), [0, 0])
        for _ in range(count.bit_length()):
            hops, ahead = hops + hops[ahead], ahead[ahead]
        hops, arrives = hops[self.rows], ahead[self.rows] == count
        return read_only(np.where(arrives, hops, hops.max(where=arrives, initial=0) + 1))

    @cached_property
    def degree(self) -> Indices:
        """The number of other live nodes within each node's radio range. Sinks do not count."""
        living = KDTree(self.positions[self.alive])
        within = living.query_ball_point(self.positions, self.radio_range * INCLUSIVE, return_length=True)
        return read_only(np.asarray(within - self.alive))

    def column(self, name: str) -> Floats:
        """The numbers in a column of the node file."""
        return self._of(self._network.column(name))

    def neediest_first(self) -> Indices:
        """The order of the nodes from the least time to live on. Of two equals, the emptier comes first."""
        return np.lexsort([self.energy, self._state.time_to_live()[self.rows]])

    def _of(self, values: Floats) -> Floats:
        return read_only(values[self.rows])


def rows_of(answer: object, count: int, method: str) -> Indices:
    """The nodes that a user's `method` has named, as rows or with True or False for each."""
    rows = np.asarray(sorted(answer) if isinstance(answer, set) else answer)
    if rows.dtype == bool and rows.shape == (count,):
        return np.flatnonzero(rows)
    if rows.ndim != 1 or (
        len(rows) and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= count)
    ):
        remedy = f"Give rows from 0 to {count - 1}, or True or False for each of the {count} nodes."
        raise RunError(f"{method} gave {answer!r:.60}. {remedy}")
    distinct = np.unique(rows).astype(np.intp)
    if len(rows) == count > len(distinct) and distinct[-1] <= 1:
        raise RunError(f"{method} gave 0 or 1 for each node, which could also be rows. Give True or False.")
    return distinct
