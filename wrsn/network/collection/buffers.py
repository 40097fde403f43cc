"""Where buffered data is: in the nodes, on its way up to a charger, on board, or delivered."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Indices, Point


class Batch(NamedTuple):
    """Data, with a row for each node that holds it."""

    bits: Floats  # as they were sensed
    size: Floats  # the bits that they take in a buffer and on the air: fewer, if a head has shrunk them
    born: Floats  # the times at which the sensed bits were made, summed over them, in bit-seconds
    oldest: Floats  # when the first of them was made; infinite where there are none

    def rows(self, chosen: Indices) -> "Batch":
        """The data of these rows alone."""
        return Batch(self.bits[chosen], self.size[chosen], self.born[chosen], self.oldest[chosen])

    def thinned(self, share: Floats) -> "Batch":
        """A share of each row, taken evenly from old and new."""
        return Batch(self.bits * share, self.size * share, self.born * share, self.oldest)

    def joined(self, other: "Batch") -> "Batch":
        """This data and the other's together, row by row."""
        oldest = np.minimum(self.oldest, other.oldest)
        return Batch(self.bits + other.bits, self.size + other.size, self.born + other.born, oldest)

    def split(self, share: Floats | float, newest: float) -> tuple["Batch", "Batch"]:
        """The oldest `share` of each row, and the rest. None of it was made after the time `newest`.

        The bits are taken to be spread evenly around their mean time, as they are while a rate holds.
        """
        mean = np.divide(self.born, self.bits, out=np.full(len(self.bits), newest), where=self.bits > 0)
        reach = np.maximum(np.minimum(mean - self.oldest, newest - mean), 0.0)
        first, rest = self.bits * share, self.bits * (1 - share)
        cut = mean + (2 * share - 1) * reach
        first_oldest = np.where(first > 0, self.oldest, math.inf)
        rest_oldest = np.where(rest > 0, np.where(first > 0, cut, self.oldest), math.inf)
        return (
            Batch(first, self.size * share, first * (mean - (1 - share) * reach), first_oldest),
            Batch(rest, self.size * (1 - share), rest * (mean + share * reach), rest_oldest),
        )


class Buffers:
    """The nodes' buffers.

    Each fills at its node's rate until it holds `size` bits, and then drops new data.
    """

    def __init__(self, count: int, size: float) -> None:
        self.size = size
        self.rates = np.zeros(count)  # the bit/s by which each fills
        self._sensed = np.zeros(count)  # the bit/s that those stand for
        self._held = Batch(np.zeros(count), np.zeros(count), np.zeros(count), np.full(count, math.inf))
        self._since = np.zeros(count)  # when each row of `_held` was true
        self._dropped = 0.0
        self._fullest = np.zeros(count)
        self._everyone = np.arange(count)

    def held(self, now: float) -> Batch:
        """What every node holds."""
        return self._filled(self._everyone, now)[0]

    def fullest(self, now: float) -> Floats:
        """The most bits that each buffer has held."""
        return np.maximum(self._fullest, self.held(now).size)

    def dropped(self, now: float) -> float:
        """The sensed bits that have found their buffer full."""
        return self._dropped + self._filled(self._everyone, now)[1]

    def set_rates(self, now: float, rates: Floats, sensed: Floats) -> None:
        """Makes each buffer fill by `rates` bit/s, which were `sensed` bit/s before aggregation."""
        self._catch_up(self._everyone, now)
        self.rates, self._sensed = rates, sensed

    def take(self, nodes: Indices, now: float) -> Batch:
        """Empty these nodes' buffers."""
        batch = self._catch_up(nodes, now)
        self._put(nodes, (0.0, 0.0, 0.0, math.inf))
        return batch

    def put_back(self, nodes: Indices, batch: Batch, now: float) -> None:
        """Return data that was taken and not sent. Where it does not fit, it pushes out newer data."""
        newer = self._catch_up(nodes, now)
        fitting = np.clip(self.size - batch.size, 0.0, newer.size)
        share = np.divide(fitting, newer.size, out=np.ones(len(nodes)), where=newer.size > 0)
        kept, dropped = newer.split(share, now)
        self._dropped += float(dropped.bits.sum())
        self._put(nodes, batch.joined(kept))

    def _put(self, nodes: Indices, batch: tuple[Floats | float, ...]) -> None:
        for column, values in zip(self._held, batch, strict=True):
            column[nodes] = values

    def _catch_up(self, nodes: Indices, now: float) -> Batch:
        batch, dropped = self._filled(nodes, now)
        self._put(nodes, batch)
        self._since[nodes] = now
        self._dropped += dropped
        self._fullest[nodes] = np.maximum(self._fullest[nodes], batch.size)
        return batch

    def _filled(self, nodes: Indices, now: float) -> tuple[Batch, float]:
        """What these nodes hold by `now`, and the bits that they have dropped since they were last read."""
        before, since = self._held.rows(nodes), self._since[nodes]
        rates, sensed, seconds = self.rates[nodes], self._sensed[nodes], now - since
        room = np.maximum(self.size - before.size, 0.0)
        filling = np.divide(room, rates, out=seconds.copy(), where=rates * seconds > room)  # seconds
        kept, oldest = sensed * filling, np.where(sensed * filling > 0, since, math.inf)
        new = Batch(kept, np.minimum(rates * seconds, room), kept * (since + filling / 2), oldest)
        return before.joined(new), float(sensed @ (seconds - filling))


class Uploading(NamedTuple):
    """An upload in progress.

    Each of `nodes` sends its row of `batch` at a constant rate, from `start` to `end`.
    """

    place: Point
    stop: int
    nodes: Indices
    batch: Batch
    start: float
    end: float
    arriving: Floats  # the share of each row that the links do not drop

    @property
    def flows(self) -> Floats:
        """The bit/s that each of its nodes sends."""
        return self.batch.size / (self.end - self.start)

    def progress(self, now: float) -> float:
        """The share that has been sent."""
        return 1.0 if now >= self.end else (now - self.start) / (self.end - self.start)

    def of(self, rows: Indices) -> "Uploading":
        return self._replace(
            nodes=self.nodes[rows], batch=self.batch.rows(rows), arriving=self.arriving[rows]
        )


@dataclass
class Cargo:
    """What one charger has on board. The fields are those of a `Batch`, over all its nodes."""

    bits: float = 0.0
    born: float = 0.0
    oldest: float = math.inf

    def add(self, batch: Batch) -> None:
        self.bits += float(batch.bits.sum())
        self.born += float(batch.born.sum())
        self.oldest = min(self.oldest, float(batch.oldest.min(initial=math.inf)))


@dataclass
class Deliveries:
    """What has reached a sink."""

    bits: float = 0.0
    waited: float = 0.0  # bit-seconds
    longest_wait: float = 0.0

    def add(self, cargo: Cargo, now: float) -> None:
        self.bits += cargo.bits
        self.waited += cargo.bits * now - cargo.born
        self.longest_wait = max(self.longest_wait, now - cargo.oldest)
