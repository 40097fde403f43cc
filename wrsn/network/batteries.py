"""The nodes' batteries. Between two events each is a straight line, cut off at its capacity."""

import math

import numpy as np

from wrsn.common.arrays import NEGLIGIBLE, Floats
from wrsn.models.beams import Beam

# Levels within this share of the largest battery are one level, so that twins die together.
_SAME_LEVEL = 1e-12
# An alarm is looked for in earnest once this share of the time to it has passed. The rest is margin.
_QUIET_SHARE = 0.5


class Batteries:
    """Energy in joules, which falls at `fall` watts: the drain less the harvest and what chargers deliver.

    Each node has one alarm, the next level on its way down at which something happens. Only this class
    writes its arrays. It changes them in place, so a view of one stays current.
    """

    def __init__(self, initial: Floats, capacity: Floats, floor: float) -> None:
        self.energy: Floats = initial.astype(float)
        self.capacity, self.floor = capacity, floor
        self.drain, self.fall = np.zeros_like(self.energy), np.zeros_like(self.energy)
        self.tolerance = _SAME_LEVEL * float(capacity.max())
        self.consumed = self.received = self.overflow = 0.0  # joules so far
        self._draining = self._receiving = 0.0  # watts, over all nodes
        self._beams: dict[int, Beam] = {}

        self.harvest = np.zeros_like(self.energy)  # watts on offer, which a full battery does not take
        self.harvested = self.spilled = 0.0  # joules of it so far: all, and those that found no room
        self._harvesting = 0.0  # watts, over all nodes

        self._alarm = np.full_like(self.energy, floor)
        self._first = 0  # the node whose alarm comes next
        self._quiet_until = 0.0  # no battery can get near its alarm before this, charged or not

    def set_drain(self, drain: Floats) -> None:
        self.drain[:] = drain
        self._draining, self._quiet_until = float(drain.sum()), 0.0
        self._add_up_beams()

    def set_harvest(self, watts: Floats) -> None:
        self.harvest[:] = watts
        self._harvesting, self._quiet_until = float(watts.sum()), 0.0
        self._add_up_beams()

    def set_beam(self, charger: int, beam: Beam) -> None:
        self._beams[charger] = beam
        self._add_up_beams()

    def clear_beam(self, charger: int) -> None:
        del self._beams[charger]
        self._add_up_beams()

    def _add_up_beams(self) -> None:
        # From the drain up, since adding a beam and taking it off again would leave a residue.
        self.fall[:] = self.drain
        if self._harvesting:
            self.fall -= self.harvest
        self._receiving = 0.0
        for beam in self._beams.values():
            self.fall[beam.nodes] -= beam.watts
            self._receiving += beam.received

    def set_alarm(self, nodes: int | slice, level: Floats | float) -> None:
        self._alarm[nodes] = level
        self._quiet_until = 0.0

    def empty(self, nodes: list[int]) -> None:
        """Empties the batteries of nodes that have died. They drain nothing more, so they need no alarm."""
        self.energy[nodes] = self.floor
        self._alarm[nodes] = -math.inf

    def put_on(self, node: int, level: float) -> None:
        """Puts a battery exactly on the `level` that it should reach now, which rounding can miss."""
        self.energy[node] = level

    def after(self, seconds: float) -> Floats:
        """The energies that `seconds` from now will bring, if no event comes first."""
        later: Floats = np.minimum(self.energy - self.fall * seconds, self.capacity)
        return later

    def advance(self, seconds: float, to_alarm: bool) -> None:
        """Let time pass. `to_alarm` says that it is the time to the alarm that `next_alarm` foresaw."""
        energy = self.energy
        energy -= self.fall * seconds
        if to_alarm:
            self.put_on(self._first, self._alarm.item(self._first))
        self.consumed += self._draining * seconds
        self.received += self._receiving * seconds
        # Filling up needs no event: a line that ends above capacity spilled exactly its excess.
        if self._harvesting:
            self.harvested += self._harvesting * seconds
            self._spill()
            return
        for beam in self._beams.values():
            for node, capacity in beam.capacities.items():
                excess = energy.item(node) - capacity
                if excess > 0:
                    self.overflow += excess
                    energy[node] = capacity

    def _spill(self) -> None:
        """Counts the power that full batteries turn away.

        The harvest would have come anyway, so a full battery turns a charger's power away first.
        """
        full = np.flatnonzero(self.energy > self.capacity)
        if not len(full):
            return
        excess, rise = self.energy[full] - self.capacity[full], -self.fall[full]
        own_rise = np.maximum(self.harvest[full] - self.drain[full], 0)
        spilled = excess * np.divide(own_rise, rise, out=np.ones(len(full)), where=rise > own_rise)
        self.spilled += float(spilled.sum())
        self.overflow += float((excess - spilled).sum())
        self.energy[full] = self.capacity[full]

    def next_alarm(self, now: float, before: float) -> float:
        """When a battery next falls to its alarm, or infinity if none can get near it `before` then.

        Every battery must be above its own.
        """
        if before < self._quiet_until:
            return math.inf
        pace = self.fall / (self.energy - self._alarm)
        self._first = int(pace.argmax())
        seconds = 1 / max(pace.item(self._first), NEGLIGIBLE)
        quiet_until = now + _QUIET_SHARE * seconds
        if not self._beams:  # a beam that ends would bring it nearer
            self._quiet_until = quiet_until
        return math.inf if before < quiet_until else now + seconds

    def at_alarm(self) -> list[int]:
        nodes: list[int] = (self.energy - self._alarm <= self.tolerance).nonzero()[0].tolist()
        return nodes

    def is_empty(self, node: int) -> bool:
        return self.energy.item(node) <= self.floor + self.tolerance

    def is_above(self, node: int, level: float) -> bool:
        """Whether a battery is far enough above `level` that an alarm there would not go off at once."""
        return self.energy.item(node) > level + 2 * self.tolerance
