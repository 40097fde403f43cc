"""Data that has left the buffers: on its way up to a charger, on board, or delivered."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from wrsn.arrays import Floats, Indices, Point
from wrsn.network.collection.buffers import Batch


class Uploading(NamedTuple):
    """Each of `nodes` sends its row of `batch` at a constant rate, from `start` to `end`."""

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
