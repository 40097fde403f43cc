"""Nodes' requests for charge."""

from collections.abc import Set

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.network.state import NetworkState


class Requests:
    """The nodes that ask for charge.

    A node asks when it falls to its threshold, and keeps asking until it is above that.

    A request is served, and its wait ends, when a charger starts to charge that node by name. Failing that,
    it is served from the start of the visit that lifts it over the threshold as a neighbor. One that its own
    harvest lifts over it takes its request back, unserved.

    So a live node's alarm is at its threshold, and at the floor while it is asking.
    """

    def __init__(self, state: NetworkState) -> None:
        self._state, self._batteries = state, state.batteries
        self.levels = np.full(len(state.alive), state.network.floor)  # joules; at the floor, none asks
        self.open: dict[int, float] = {}  # node -> when it asked, oldest first
        self._unserved: set[int] = set()
        self.made = self.served = 0
        self.waited = 0.0
        self._just_served: list[tuple[int, float]] = []  # node and when it asked, until a visit takes them

    def set_levels(self, joules: Floats) -> None:
        """Sets the thresholds, before the run begins."""
        self.levels[:] = np.maximum(joules, self._batteries.floor)
        self._batteries.set_alarm(slice(None), self.levels)

    def ask(self, node: int) -> None:
        self.open[node] = self._state.now
        self._unserved.add(node)
        self._batteries.set_alarm(node, self._batteries.floor)
        self.made += 1

    def serve(self, node: int, time: float) -> None:
        if node in self._unserved:
            self._unserved.remove(node)
            self.served += 1
            self.waited += max(time - self.open[node], 0.0)
            self._just_served.append((node, self.open[node]))

    def just_served(self) -> list[float]:
        """The times of the requests that have been served, and that no visit has been credited with yet."""
        return [asked for _, asked in self._just_served]

    def take_served(self, charged: Set[int]) -> list[float]:
        """The times in `just_served` that are from these nodes. Each is given once."""
        taken, others = [], []
        for node, asked in self._just_served:
            if node in charged:
                taken.append(asked)
            else:
                others.append((node, asked))
        self._just_served = others
        return taken

    def met_among(self, charged: Set[int]) -> list[int]:
        """The nodes among these that are asking, and are now above the threshold. Dead nodes go on asking."""
        met = []
        for node in self.open.keys() & charged:
            if self._batteries.is_above(node, self.levels.item(node)) and self._state.alive.item(node):
                met.append(node)
        met.sort()
        return met

    def is_unserved(self, node: int) -> bool:
        return node in self._unserved

    def close(self, node: int) -> None:
        del self.open[node]
        self._unserved.discard(node)
        self._batteries.set_alarm(node, self.levels.item(node))

    def on_death(self, node: int) -> None:
        if self._state.revive_at is None:
            self.open.pop(node, None)
            self._unserved.discard(node)

    def on_revival(self, node: int) -> None:
        self._batteries.set_alarm(node, self._batteries.floor)
