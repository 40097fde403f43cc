"""Power over time, from a user's file."""

import hashlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PrivateAttr, StrictInt

from wrsn.common.arrays import Floats
from wrsn.common.model import Conflict, KeysInResults
from wrsn.common.quantities import Count, Measured, OpenShare, Section, Text
from wrsn.common.scales import quantity
from wrsn.models.harvest.profile import Profile
from wrsn.models.harvest.sources import HarvestSource

COLUMN_KEY = re.compile(r"(time|power)(?: ?\((.+)\))?")
"""A key under `columns`: our name, and perhaps the unit."""


@dataclass(frozen=True)
class TraceColumn:
    """Where the times or the power were read, and who stated their unit."""

    name: str
    unit_from: Literal["scenario", "file"] | None
    unit: str = ""


@dataclass(frozen=True, eq=False)
class TraceTable:
    """A trace as it was read. From each of the increasing `times`, in s, the power is that row's `watts`."""

    times: Floats
    watts: Floats
    source: str
    reading: tuple[str, ...]  # how the file was read, in lines for its owner
    unread: tuple[str, ...]  # the names of the other columns
    time: TraceColumn
    power: TraceColumn
    period: float | None = None  # of a typical year, which repeats by its nature

    def digest(self) -> str:
        return hashlib.sha256(np.array([self.times, self.watts], "<f8").tobytes()).hexdigest()


def _area_with_unit(value: Any) -> Any:
    if isinstance(value, int | float) and value > 1:
        raise ValueError(f"with no unit this is {value:g} m². Write {value:g} cm^2 or {value:g} m^2.")
    return value


def _at_most_all(share: float) -> float:
    if share > 1:
        raise ValueError("this is above 100 %. Give a share such as 15 %.")
    return share


class Panel(Section):
    """A solar panel, which turns an irradiance into the power that reaches the battery."""

    area: Annotated[
        float,
        Measured("area", positive=True),
        BeforeValidator(_area_with_unit),
        PlainSerializer(lambda area: f"{area!r} m^2" if area > 1 else area),
    ] = Field(title="Panel area", description="The panel has this area.")
    efficiency: Annotated[OpenShare, AfterValidator(_at_most_all)] = Field(
        title="Panel efficiency", description="This share of the light's power reaches the battery."
    )


def _our_columns(columns: dict[str, Any]) -> dict[str, Any]:
    names = [found and found[1] for found in map(COLUMN_KEY.fullmatch, columns)]
    if None in names or len(set(names)) < len(names):
        raise ValueError("a trace has one time and one power. Write such as {time (h): Zeit, power (mW): 2}.")
    if any(
        isinstance(theirs, list) and (ours.startswith("power") or not theirs)
        for ours, theirs in columns.items()
    ):
        raise ValueError(
            "only the time can have a list of columns. Write such as {time: [Date, Hour], power: P}."
        )
    return {ours: theirs for ours, theirs in columns.items() if theirs is not None}


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone. Write one such as Europe/Berlin or UTC.") from None
    return name


class Trace(HarvestSource):
    """Power from a file.

    Before its first row there is no power, unless the trace repeats: then the last row's holds.
    """

    name = "file"

    class Keys(Section):
        file: Text | None = Field(
            default=None,
            title="Harvest trace",
            description="The harvest follows this measured trace or weather file. The path is relative to"
            " the scenario.",
        )
        panel: Panel | None = Field(
            default=None,
            description="This section describes the solar panel, for a `file` that gives irradiance.",
        )
        repeat_every: Annotated[float, Measured("duration", positive=True, infinite="never")] | None = Field(
            default=None,
            title="Period of the trace",
            description="The trace repeats with this period. With `never`, its last row holds forever."
            " Without this key, a trace that ends before the horizon is refused, but a typical"
            " meteorological year repeats.",
        )
        gaps: Literal["hold", "zero"] | None = Field(
            default=None,
            description="A missing value or a long gap is filled with the power before it (`hold`) or"
            " with nothing (`zero`). Without this key, such a trace is refused.",
        )
        time_zone: Annotated[str, AfterValidator(_known_zone)] | None = Field(
            default=None,
            description="Dates that state no offset from UTC are in this zone, such as `Europe/Berlin`.",
        )
        columns: Annotated[dict[str, Text | list[Text] | None], AfterValidator(_our_columns)] | None = Field(
            default=None,
            description="This mapping gives the file's names, or column numbers from 1, as in"
            " `{time (h): Zeit, power (mW): 2}`.",
        )
        skip_rows: Annotated[Count, Field(ge=0)] | None = Field(
            default=None,
            description="This many lines at the top of the `file` are skipped. The default is found from the"
            " file.",
        )
        sheet: StrictInt | Text | None = Field(
            default=None, description="This sheet of the `file` holds the trace."
        )
        decimal: Literal["point", "comma"] | None = Field(
            default=None,
            description="The decimal mark of the `file` is a `point` or a `comma`. The default is found from"
            " the file.",
        )
        encoding: str | None = Field(
            default=None,
            description="The text of the `file` has this encoding, such as `gbk`. The default is UTF-8.",
        )
        _table: TraceTable | None = PrivateAttr(None)

        @property
        def table(self) -> TraceTable | None:
            return self._table

        @property
        def period(self) -> float:
            """The seconds after which the trace repeats, which are infinite if it does not."""
            return self.repeat_every or math.inf

    def profile(self) -> Profile:
        times, watts, period = self.keys.table.times, self.keys.table.watts, self.keys.period
        if period == math.inf:
            return Profile.of(np.append(0.0, times), np.append(0.0, watts), period)
        # A row that comes a whole period after the first only closes it.
        starts, rows = np.unique(times % period, return_index=True)
        return Profile.of(np.append(0.0, starts), np.append(watts[rows[-1]], watts[rows]), period)

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.table and (span := keys.table.times[-1] - keys.table.times[0]) > keys.period:
            cause = f"the trace's rows span {quantity(span, 's')}, which is beyond this period"
            yield Conflict("repeat_every", cause, "Lengthen it, or shorten the trace.")

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        words = [f"the power listed in {keys.text('file')}"]
        if keys.value("panel"):
            panel = f"{keys.text('panel.area', 'm²')} and {keys.text('panel.efficiency', '%')} efficiency"
            words = [f"what a panel of {panel} makes of the irradiance in {keys.text('file')}"]
        if gaps := keys.value("gaps"):
            words.append(
                f"with {'nothing' if gaps == 'zero' else 'the value before'} in each gap of the data"
            )
        if keys.value("repeat_every") == "never":
            words.append("with its last value held")
        elif keys.value("repeat_every"):
            words.append(f"repeated every {keys.text('repeat_every', 's', 'never')}")
        return ", ".join(words)
