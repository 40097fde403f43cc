"""The nodes or targets of a file in SI units, and the projection of their degrees to meters."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.errors import RunError, suggest
from wrsn.readers import write_csv
from wrsn.readers.source import column_label

# Meters from the center. At a radius r, lengths are stretched by at most (r / R)² / 6: here 0.4 %.
MAX_RADIUS = 1_000_000.0
_UNIT = re.compile(r"\s*[(\[].*[)\]]$")


@dataclass(frozen=True)
class Projection:
    """Azimuthal equidistant on WGS 84: meters east and north of (`latitude`, `longitude`)."""

    latitude: float
    longitude: float

    @classmethod
    def around(cls, latitudes: Floats, longitudes: Floats) -> "Projection":
        """The projection that is centered on these places."""
        # A mean of directions, since the mean of 179° and -179° is on the wrong side of the Earth.
        longitude = np.angle(np.exp(1j * np.radians(longitudes)).mean(), deg=True)
        # Rounded, so that the order of the rows leaves no trace in the last digits.
        return cls(round(float(latitudes.mean()), 5), round(float(longitude), 5))

    def positions(self, latitudes: Floats, longitudes: Floats) -> Floats:
        """The (n, 2) positions in meters of places in degrees."""
        from pyproj import Proj

        plane = Proj(proj="aeqd", lat_0=self.latitude, lon_0=self.longitude, ellps="WGS84")
        return np.column_stack(plane(longitudes.tolist(), latitudes.tolist()))

    def to_meters(self, latitude: float, longitude: float) -> tuple[float, float]:
        """(x, y) in m of one place, from degrees."""
        [(x, y)] = self.positions(np.array([latitude]), np.array([longitude])).tolist()
        return x, y


@dataclass(frozen=True, eq=False)
class NodeTable:
    """The nodes of a file, a row for each. A quantity that the file does not give is None."""

    ids: tuple[str, ...]
    positions: Floats
    """(n, 2), in m."""
    rate: Floats | None = None
    """(n,), in bit/s."""
    energy: Floats | None = None
    """(n,), in J at time 0."""
    capacity: Floats | None = None
    """(n,), in J."""
    drain: Floats | None = None
    """(n,), in W."""
    sinks: tuple[tuple[float, float], ...] = ()
    """Where the rows lie that were named as sinks, in the order of naming. They are not nodes."""
    projection: Projection | None = None
    """How latitude and longitude became meters, if the file has them."""
    reading: tuple[str, ...] = ()
    """How the file was read, in lines for its owner."""
    source: str = "the node table"
    rows: tuple[int, ...] = ()
    """Each node's row in the file, counted from 1."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The file's names for our columns."""
    leave_out: Mapping[str, str] = field(default_factory=dict)
    """For each of our columns, the setting that leaves it out."""
    unread: tuple[str, ...] = ()
    """The file's columns that are not read."""
    heights: Floats | None = None
    """(k, 3) in m, of the rows that have a height. The model is flat, so they are only checked."""
    harvest_factor: Floats | None = None
    """(n,), from the column that the scenario names."""

    columns: Mapping[str, Floats] = field(default_factory=dict)
    """(n,) for each column of numbers, by the file's name.

    One that holds a quantity of ours is in SI units.
    """
    faults: Mapping[str, str] = field(default_factory=dict)
    """For each column that is not read and is not all numbers, the first cell at fault."""

    def find(self, name: str) -> str | None:
        """The column that a user means: by its name in any case, with or without the unit in brackets."""
        names = [*self.columns, *self.faults]
        bare = [
            each for each in names if name.casefold() in (each.casefold(), _UNIT.sub("", each).casefold())
        ]
        return name if name in names else bare[0] if len(bare) == 1 else None

    def column(self, name: str) -> Floats:
        """The numbers of a column. Raises a `RunError` if there is none such."""
        found = self.find(name)
        if found is None:
            raise RunError(f"the node file has no column {name!r}. {suggest(name, self.columns)}")
        if found in self.faults:
            raise RunError(self.faults[found])
        return self.columns[found]

    def digest_of_unread(self) -> str:
        """A digest of the columns that only a feature or a plug-in reads, or "" if there are none."""
        unread = {name: values for name, values in self.columns.items() if name in self.unread}
        parts = (
            name.encode() + np.ascontiguousarray(unread[name], "<f8").tobytes() for name in sorted(unread)
        )
        return hashlib.sha256(b"".join(parts)).hexdigest() if unread else ""

    def place(self, row: int, column: str) -> str:
        """Where in the file the value of our `column` stands for the node with index `row`."""
        number = self.rows[row] if self.rows else row + 1
        return f"{self.source}, row {number}, {column_label(self.headers.get(column, column))}"

    def digest(self) -> str:
        """A digest of the ids and of the quantities that were read."""
        digest = hashlib.sha256(repr(self.ids).encode())
        for name in ("positions", "rate", "energy", "capacity", "drain", "harvest_factor"):
            if (column := getattr(self, name)) is not None:
                digest.update(name.encode() + np.ascontiguousarray(column, "<f8").tobytes())
        return digest.hexdigest()

    def write(self, path: Path | str) -> None:
        """Write a plain CSV file that reads back to the same ids and floats."""
        import pandas as pd

        columns = {
            "id": self.ids,
            "x_m": self.positions[:, 0],
            "y_m": self.positions[:, 1],
            "rate_bps": self.rate,
            "energy_j": self.energy,
            "capacity_j": self.capacity,
            "drain_w": self.drain,
        }
        write_csv(pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None}), path)
