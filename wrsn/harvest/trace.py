"""Power over time, from a user's file."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PrivateAttr, StrictInt

from wrsn.arrays import Floats
from wrsn.errors import Problem
from wrsn.harvest.profile import Profile
from wrsn.harvest.source import HarvestSource
from wrsn.values.model import Conflict, KeysInResults
from wrsn.values.quantities import Count, Duration, Section, Text
from wrsn.values.scales import quantity


@dataclass(frozen=True, eq=False)
class TraceTable:
    """From each of the increasing `times`, in s, the power is that row's `watts`."""

    times: Floats
    watts: Floats
    source: str
    reading: tuple[str, ...]  # how the file was read, in lines for its owner
    doubts: tuple[Problem, ...]

    def digest(self) -> str:
        return hashlib.sha256(np.array([self.times, self.watts], "<f8").tobytes()).hexdigest()


class TraceColumns(Section):
    """The file's names for them, or their numbers from 1."""

    time: Text | None = None
    power: Text | None = None


class Trace(HarvestSource):
    """Before the first row there is none, unless the trace repeats: then the last row holds until it."""

    name = "file"

    class Keys(Section):
        file: Text | None = Field(default=None, title="Harvest trace", description="Relative to the scenario")
        repeat_every: Duration | None = Field(default=None, title="Period of the trace")
        columns: TraceColumns | None = None
        skip_rows: Annotated[Count, Field(ge=0)] = 0
        sheet: StrictInt | Text | None = None
        decimal: Literal["point", "comma"] | None = None
        encoding: str | None = None
        _table: TraceTable | None = PrivateAttr(None)

        @property
        def table(self) -> TraceTable | None:
            return self._table

    def profile(self) -> Profile:
        table, period = self.keys.table, self.keys.repeat_every
        # A last row at the very end of a period only closes it.
        before = table.watts[table.times < period][-1] if period else 0.0
        return Profile.of(np.append(0.0, table.times), np.append(before, table.watts), period or math.inf)

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        table, period = keys.table, keys.repeat_every
        if table and period and (table.times[-1] > period or table.times[0] == period):
            cause = f"the trace's last row is at {quantity(table.times[-1], 's')}, beyond this period"
            yield Conflict("repeat_every", cause, "Lengthen it, or shorten the trace.")

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        afterward = "with its last value held"
        if keys.value("repeat_every"):
            afterward = f"repeated every {keys.text('repeat_every', 's', 'never')}"
        return f"the power listed in {keys.text('file')}, {afterward}"
