"""The data that waits in the nodes. A buffer needs no event: it is worked out when it is read."""

import math
from typing import NamedTuple

import numpy as np

from wrsn.arrays import Floats, Indices


class Batch(NamedTuple):
    """Data, with a row for each node that it came from."""

    bits: Floats
    born: Floats  # the times at which those bits were made, summed over them, in bit-seconds
    oldest: Floats  # when the first of them was made; infinite where there are none

    def rows(self, chosen: Indices) -> "Batch":
        return Batch(self.bits[chosen], self.born[chosen], self.oldest[chosen])

    def thinned(self, share: Floats) -> "Batch":
        """A share of each row, taken evenly from old and new."""
        return Batch(self.bits * share, self.born * share, self.oldest)

    def split(self, share: Floats | float, newest: float) -> tuple["Batch", "Batch"]:
        """The oldest `share` of each row, and the rest. None of it was made after the time `newest`.

        The bits are taken to be spread evenly around their mean time, as they are while a rate holds.
        """
        mean = np.divide(self.born, self.bits, out=np.full(len(self.bits), newest), where=self.bits > 0)
        reach = np.maximum(np.minimum(mean - self.oldest, newest - mean), 0.0)
        first, rest = self.bits * share, self.bits * (1 - share)
        cut = mean + (2 * share - 1) * reach
        rest_oldest = np.where(first > 0, cut, self.oldest)
        return (
            Batch(first, first * (mean - (1 - share) * reach), np.where(first > 0, self.oldest, math.inf)),
            Batch(rest, rest * (mean + share * reach), np.where(rest > 0, rest_oldest, math.inf)),
        )


class Buffers:
    """Each fills at its node's rate until it holds `size` bits, and then drops what is new."""

    def __init__(self, count: int, size: float) -> None:
        self.size = size
        self._held = Batch(np.zeros(count), np.zeros(count), np.full(count, math.inf))
        self._since = np.zeros(count)  # when each row of `_held` was true
        self._rates = np.zeros(count)
        self._dropped = 0.0
        self._fullest = np.zeros(count)
        self._everyone = np.arange(count)

    @property
    def rates(self) -> Floats:
        return self._rates

    def held(self, now: float) -> Batch:
        return self._filled(self._everyone, now)[0]

    def fullest(self, now: float) -> Floats:
        """The most bits that each has held."""
        return np.maximum(self._fullest, self.held(now).bits)

    def dropped(self, now: float) -> float:
        """The bits that have found their buffer full."""
        return self._dropped + self._filled(self._everyone, now)[1]

    def set_rates(self, now: float, rates: Floats) -> None:
        self._catch_up(self._everyone, now)
        self._rates = rates

    def take(self, nodes: Indices, now: float) -> Batch:
        """Empty these nodes' buffers."""
        batch = self._catch_up(nodes, now)
        self._held.bits[nodes], self._held.born[nodes], self._held.oldest[nodes] = 0.0, 0.0, math.inf
        return batch

    def put_back(self, nodes: Indices, batch: Batch, now: float) -> None:
        """Data that was taken and not sent. Where it does not fit, it pushes out what has come since."""
        newer = self._catch_up(nodes, now)
        fitting = np.clip(self.size - batch.bits, 0.0, newer.bits)
        share = np.divide(fitting, newer.bits, out=np.zeros(len(nodes)), where=newer.bits > 0)
        kept, dropped = newer.split(share, now)
        self._dropped += float(dropped.bits.sum())
        self._held.bits[nodes] = batch.bits + kept.bits
        self._held.born[nodes] = batch.born + kept.born
        self._held.oldest[nodes] = np.minimum(batch.oldest, kept.oldest)

    def _catch_up(self, nodes: Indices, now: float) -> Batch:
        batch, dropped = self._filled(nodes, now)
        self._held.bits[nodes], self._held.born[nodes], self._held.oldest[nodes] = batch
        self._since[nodes] = now
        self._dropped += dropped
        self._fullest[nodes] = np.maximum(self._fullest[nodes], batch.bits)
        return batch

    def _filled(self, nodes: Indices, now: float) -> tuple[Batch, float]:
        """What these nodes hold by `now`, and the bits that they have dropped since they were last read."""
        before, since, rates = self._held.rows(nodes), self._since[nodes], self._rates[nodes]
        made = rates * (now - since)
        kept = np.minimum(made, np.maximum(self.size - before.bits, 0.0))
        filling = np.divide(kept, rates, out=np.zeros(len(nodes)), where=kept > 0)  # seconds
        born = before.born + kept * (since + filling / 2)
        oldest = np.minimum(before.oldest, np.where(kept > 0, since, math.inf))
        return Batch(before.bits + kept, born, oldest), float((made - kept).sum())
