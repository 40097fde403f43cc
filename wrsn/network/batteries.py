"""The nodes' batteries. Between two events each is a straight line, cut off at its capacity."""

import math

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
        self._joules = self.energy.data  # the same memory, several times quicker to read one item from
        self.drain, self.fall = np.zeros_like(self.energy), np.zeros_like(self.energy)
        self.alarm = np.full_like(self.energy, floor)
        # Levels this close are one level, so that twins die together whatever the rounding.
        self.tolerance = 1e-12 * float(capacity.max())
        self.consumed = self.received = self.overflow = 0.0
        self._draining = self._receiving = 0.0
        self._beams: dict[int, Beam] = {}
        self._first = np.intp(0)
        self._quiet_until = 0.0  # no battery can get near its alarm before this, charged or not

    def set_drain(self, drain: Floats) -> None:
        self.drain[:] = drain
        self._draining, self._quiet_until = float(drain.sum()), 0.0
        self._add_up_beams()

    def set_beam(self, charger: int, beam: Beam | None) -> None:
        if beam is None:
            del self._beams[charger]
        else:
            self._beams[charger] = beam
        self._add_up_beams()

    def _add_up_beams(self) -> None:
        # From the drain up, since adding a beam and taking it off again would leave a residue.
        fall, self._receiving = self.fall, 0.0
        fall[:] = self.drain
        for beam in self._beams.values():
            fall[beam.nodes] -= beam.watts
            self._receiving += beam.received

    def raise_alarm(self, node: int, level: float) -> None:
        self.alarm[node], self._quiet_until = level, 0.0

    def after(self, seconds: float) -> Floats:
        """The energies that `seconds` from now will bring, if no event comes first."""
        later: Floats = np.minimum(self.energy - self.fall * seconds, self.capacity)
        return later

    def advance(self, seconds: float, to_alarm: bool) -> None:
        energy = self.energy
        energy -= self.fall * seconds
        if to_alarm:  # exactly on its level, which the clock can miss by a bit
            energy[self._first] = self.alarm[self._first]
        self.consumed += self._draining * seconds
        self.received += self._receiving * seconds
        # Filling up needs no event: a line that ends above capacity spilled exactly its excess.
        for beam in self._beams.values():
            for node, capacity in beam.capacities.items():
                if (excess := self._joules[node] - capacity) > 0:
                    self.overflow += excess
                    energy[node] = capacity

    def next_alarm(self, now: float, before: float) -> float:
        """When a battery next falls to its alarm, or infinity if none can get near it `before` then.

        Every battery must be above its own.
        """
        if before < self._quiet_until:
            return math.inf
        pace = self.fall / (self.energy - self.alarm)
        self._first = first = pace.argmax()
        fastest = pace.item(first)
        seconds = 1 / fastest if fastest > 1e-200 else 1e200
        if not self._beams:
            self._quiet_until = now + seconds / 2  # the half leaves room for any rounding
        return math.inf if before < now + seconds / 2 else now + seconds

    def at_alarm(self) -> list[int]:
        gap = self.energy - self.alarm
        if gap.item(gap.argmin()) > self.tolerance:
            return []
        nodes: list[int] = (gap <= self.tolerance).nonzero()[0].tolist()
        return nodes
