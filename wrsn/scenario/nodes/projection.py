"""Latitude and longitude to meters."""

from dataclasses import dataclass

import numpy as np

from wrsn.arrays import Floats

# Meters from the center. At a radius r, lengths are stretched by at most (r / R)² / 6: here 0.4 %.
MAX_RADIUS = 1_000_000.0


@dataclass(frozen=True)
class Projection:
    """Azimuthal equidistant on WGS 84: meters east and north of (`latitude`, `longitude`)."""

    latitude: float
    longitude: float

    @classmethod
    def around(cls, latitudes: Floats, longitudes: Floats) -> "Projection":
        """Centered on the given places."""
        # A mean of directions, since the mean of 179° and -179° is on the wrong side of the Earth.
        longitude = np.angle(np.exp(1j * np.radians(longitudes)).mean(), deg=True)
        # Rounded, so that the order of the rows leaves no trace in the last digits.
        return cls(round(float(latitudes.mean()), 5), round(float(longitude), 5))

    def positions(self, latitudes: Floats, longitudes: Floats) -> Floats:
        """(n, 2) in m, from degrees."""
        from pyproj import Proj

        plane = Proj(proj="aeqd", lat_0=self.latitude, lon_0=self.longitude, ellps="WGS84")
        return np.column_stack(plane(longitudes.tolist(), latitudes.tolist()))

    def to_meters(self, latitude: float, longitude: float) -> tuple[float, float]:
        """(x, y) in m of one place, from degrees."""
        [(x, y)] = self.positions(np.array([latitude]), np.array([longitude])).tolist()
        return x, y
