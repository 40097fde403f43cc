"""The weather files that pvlib reads: TMY3, EPW, NSRDB and PVGIS."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wrsn.common.clock import HOUR, clock_seconds
from wrsn.readers import Table
from wrsn.readers.cells import Stored
from wrsn.readers.source import TableFile

_HEAD = 1 << 12  # bytes that tell the format


class Weather(NamedTuple):
    """A weather file. Its irradiances are in W/m²."""

    columns: pd.DataFrame
    irradiance: str
    """The column of the global irradiance."""
    starts: pd.DatetimeIndex
    """When each row begins, on the file's clock."""
    utc_offset: float
    """The hours by which that clock is ahead of UTC."""
    longitude: float


def _tmy3(iotools: Any, text: str) -> Weather:
    data, site = iotools.read_tmy3(io.StringIO(text), map_variables=False)
    # Each row is the hour that ends at its time. pvlib's index is a day off after a leap year's 28 February.
    days, clock = data.pop("Date (MM/DD/YYYY)"), data.pop("Time (HH:MM)").map(clock_seconds)
    starts = pd.to_datetime(days, format="%m/%d/%Y") + pd.to_timedelta(clock - HOUR, unit="s")
    return Weather(data, "GHI (W/m^2)", pd.DatetimeIndex(starts), site["TZ"], site["longitude"])


def _epw(iotools: Any, text: str) -> Weather:
    data, site = iotools.read_epw(io.StringIO(text))
    hours = data.groupby(level=0)["hour"]  # pvlib gives all rows of an hour the same time
    within = pd.to_timedelta((hours.cumcount() / hours.transform("size")).to_numpy() * HOUR, unit="s")
    starts = data.index.tz_localize(None) + within
    return Weather(data.loc[:, "temp_air":], "ghi", starts, site["TZ"], site["longitude"])


def _nsrdb(iotools: Any, text: str) -> Weather:
    data, site = iotools.read_nsrdb_psm4(io.StringIO(text), map_variables=False)
    starts = data.index.tz_localize(None)
    if (starts.minute == 30).all():  # hourly rows bear the middle of their hour
        starts = starts.floor("h")
    data = data.drop(columns=["Year", "Month", "Day", "Hour", "Minute"])
    return Weather(data, "GHI", starts, site["Time Zone"], site["Longitude"])


def _pvgis(iotools: Any, text: str) -> Weather:
    form = "json" if text.startswith("{") else "csv"
    if "time(UTC)" in text:
        data, about = iotools.read_pvgis_tmy(io.BytesIO(text.encode()), form, map_variables=False)
    else:
        data, about = iotools.read_pvgis_hourly(io.StringIO(text), form, map_variables=False)
    irradiance = next((name for name in ("G(h)", "G(i)") if name in data), "Gb(i) + Gd(i) + Gr(i)")
    if irradiance not in data:
        data[irradiance] = sum(data.pop(name) for name in irradiance.split(" + "))
    site = about["inputs"].get("location", about["inputs"])
    # A row bears the minute of the satellite's picture, and stands for the hour.
    return Weather(data, irradiance, data.index.tz_localize(None).floor("h"), 0, site["longitude"])


class _Format(NamedTuple):
    name: str
    beginning: bytes
    read: Callable[[Any, str], Weather]
    is_plain_table: bool = True
    """Whether it has a header, so that it can still be read when it has been edited."""


_FORMATS = (
    _Format("TMY3", rb"[^\r\n]*\r?\nDate \(MM/DD/YYYY\),Time \(HH:MM\),", _tmy3),
    _Format("EPW", rb"LOCATION,.*\r?\nDESIGN CONDITIONS", _epw, False),
    _Format("NSRDB", rb"Source,Location ID,", _nsrdb),
    _Format("PVGIS", rb"Latitude \(decimal degrees\):", _pvgis),
    _Format("PVGIS", rb'\{\s*"inputs":\s*\{\s*"location"', _pvgis, False),
)


def read_weather(source: TableFile, wanted: str | None) -> tuple[Weather, Table] | None:
    """The file, and its global irradiance or the `wanted` column as a table. None for any other file."""
    with source.path.open("rb") as file:
        head = file.read(_HEAD).removeprefix(b"\xef\xbb\xbf")
    form = next((form for form in _FORMATS if re.match(form.beginning, head)), None)
    if form is None:
        return None
    try:
        from pvlib import iotools
    except ImportError:
        raise source.error(
            f"{form.name} files need pvlib", 'Install it with pip install "wrsn[solar]".'
        ) from None
    # Only the names of places and people are not ASCII, and they are not used.
    text = source.path.read_text(encoding="utf-8-sig", errors="replace").rstrip() + "\n"
    try:
        with warnings.catch_warnings(action="ignore"):
            weather = form.read(iotools, text)
        name = wanted or weather.irradiance
        names = {str(theirs).casefold(): theirs for theirs in weather.columns}
        names = {key.partition(" (")[0]: theirs for key, theirs in names.items()} | names
        values = weather.columns[names[name.casefold()]].to_numpy(float)
        first = len(values) and weather.starts.notna().all()
    except Exception:  # pvlib passes on whatever pandas, json and its own indexing raise
        first = False
    if not first:
        if form.is_plain_table:
            return None
        column = f"a column {wanted!r}" if wanted else "irradiance"
        cause = f"pvlib cannot read {column} from this {form.name} file"
        raise source.error(cause, "Use the file as it was downloaded, and leave out `columns`.")
    source.check_rows(len(values))
    data_line = re.search(r"^([0-9]{8}:|[0-9]{4},[0-9]+,[0-9]+,|[0-9]+/[0-9]+/)", text, re.MULTILINE)
    row = 1 + (text.count("\n", 0, data_line.start()) if data_line else 0)
    cells = tuple("" if np.isnan(value) else Stored.of(value) for value in values.tolist())
    rows, name = tuple(range(row, row + len(cells))), names[name.casefold()]
    return weather, Table(source, (name,), (name,), (cells,), rows, (f"a weather file of {form.name}",))
