"""The nodes' batteries. Between two events each is a straight line, cut off at its capacity."""

import math
import operator
from collections.abc import Sequence

import numpy as np

from wrsn.network.arrays import Floats
from wrsn.network.transfer import Beam


class Batteries:
    """Energy in joules, which falls at `fall` watts: the drain less what chargers deliver.

    Each node has one `alarm`, the next level on its way down at which something happens. Arrays are
    changed in place, so a view of one stays current.
    """

    def __init__(self, initial: Floats, capacity: Floats, floor: float) -> None:
        self.energy, self.capacity = initial.astype(float), capacity
        self.drain, self.fall = np.zeros_like(self.energy), np.zeros_like(self.energy)
        self.alarm = np.full_like(self.energy, floor)
        # Levels this close are one level, so that twins die together whatever the rounding.
        self.tolerance = 1e-12 * float(capacity.max())
        self.consumed = self.received = self.overflow = 0.0
        self._draining = self._receiving = 0.0
        self._beams: Sequence[Beam] = ()
        self._first = -1

    def set_drain(self, drain: Floats) -> None:
        self.drain[:] = drain
        self._draining = float(drain.sum())
        self.set_beams(self._beams)

    def set_beams(self, beams: Sequence[Beam]) -> None:
        # Rebuilt from the drain, since adding a beam and taking it off again would leave a residue.
        self._beams, self._receiving = beams, 0.0
        self.fall[:] = self.drain
        for beam in beams:
            self.fall[beam.nodes] -= beam.watts
            self._receiving += beam.received

    def differ_from(self, beams: Sequence[Beam]) -> bool:
        return len(beams) != len(self._beams) or not all(map(operator.is_, beams, self._beams))

    def after(self, seconds: float) -> Floats:
        """The energies that `seconds` from now will bring, if no event comes first."""
        return np.minimum(self.energy - self.fall * seconds, self.capacity)

    def advance(self, seconds: float) -> None:
        energy = self.energy
        energy -= self.fall * seconds
        self.consumed += self._draining * seconds
        if self._receiving:
            self.received += self._receiving * seconds
            # Filling up needs no event: a line that ends above capacity spilled exactly its excess.
            excess = energy - self.capacity
            if excess.item(excess.argmax()) > 0:
                self.overflow += math.fsum(excess[excess > 0].tolist())
                np.minimum(energy, self.capacity, out=energy)

    def time_to_alarm(self) -> float:
        """Seconds until a battery falls to its alarm. Every battery must be above its own."""
        pace = self.fall / (self.energy - self.alarm)
        self._first = int(pace.argmax())
        fastest = pace.item(self._first)
        return 1 / fastest if fastest > 0 else math.inf

    def reach_alarm(self) -> None:
        """Put the battery that `time_to_alarm` foresaw on its level, which the clock can miss by a bit."""
        self.energy[self._first] = self.alarm[self._first]

    def at_alarm(self) -> list[int]:
        gap = self.energy - self.alarm
        if gap.item(gap.argmin()) > self.tolerance:
            return []
        nodes: list[int] = (gap <= self.tolerance).nonzero()[0].tolist()
        return nodes

    def time_to_rise(self, node: int, level: float) -> float:
        """Seconds until the node holds at least `level` joules."""
        missing, fall = level - self.energy.item(node), self.fall.item(node)
        return 0.0 if missing <= 0 else missing / -fall if fall < 0 else math.inf

    def time_to_fall(self, node: int, level: float) -> float:
        """Seconds until the node holds at most `level` joules."""
        surplus, fall = self.energy.item(node) - level, self.fall.item(node)
        return 0.0 if surplus <= 0 else surplus / fall if fall > 0 else math.inf
