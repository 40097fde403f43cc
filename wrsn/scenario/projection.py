"""Latitude and longitude to meters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Projection:
    """Azimuthal equidistant on WGS 84 about (`latitude`, `longitude`), with x east and y north.

    The center lies at (`east`, `north`) m. Within 100 km of it, distances are true to 0.005 %.
    """

    latitude: float
    longitude: float
    east: float = 0.0
    north: float = 0.0

    @classmethod
    def around(cls, latitudes: Floats, longitudes: Floats) -> "Projection":
        """Centered on the given places, whose least x and least y become 0."""
        # A mean of directions, since the mean of 179° and -179° is on the wrong side of the Earth.
        longitude = np.angle(np.exp(1j * np.radians(longitudes)).mean(), deg=True)
        # Rounded, so that the order of the rows leaves no trace in the last digits.
        center = round(float(latitudes.mean()), 4), round(float(longitude), 4)
        east, north = -cls(*center).positions(latitudes, longitudes).min(axis=0)
        return cls(*center, float(east), float(north))

    def positions(self, latitudes: Floats, longitudes: Floats) -> Floats:
        """(n, 2) in m, from degrees."""
        return np.column_stack(self._project(latitudes.tolist(), longitudes.tolist()))

    def to_meters(self, latitude: float, longitude: float) -> tuple[float, float]:
        """(x, y) in m of one place, from degrees."""
        x, y = self._project(latitude, longitude)
        return float(x), float(y)

    def _project(self, latitudes: Any, longitudes: Any) -> tuple[Any, Any]:
        from pyproj import Proj

        plane = Proj(proj="aeqd", lat_0=self.latitude, lon_0=self.longitude, ellps="WGS84")
        x, y = plane(longitudes, latitudes)
        return np.add(x, self.east), np.add(y, self.north)
