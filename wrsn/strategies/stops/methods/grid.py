"""Stops at the nodes, and at every point of a fine grid from which several nodes can be charged."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.strategies.stops.placement import Placed, Placement

# Grid points to a charging range.
FINENESS = 6


class FineGrid(Placement):
    name = "grid"
    sentence = "the nodes and the points of a fine grid between them"
    fixed_drains = True

    _stops: Floats | None = None

    def place(self) -> Placed:
        if self._stops is None:
            positions = self._state.network.positions
            self._stops = np.unique(np.vstack([positions, self._between(positions)]), axis=0)
        return Placed(self._stops)

    def _between(self, positions: Floats) -> Floats:
        transfer = self._state.transfer
        if transfer.serves_one:
            return np.empty((0, 2))
        # A range that is wider than the field would leave the grid too coarse.
        corner, extent = positions.min(axis=0), float(np.ptp(positions, axis=0).max())
        spacing = min(transfer.range, extent or transfer.range) / FINENESS
        steps = np.arange(-FINENESS, FINENESS + 1)
        around = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 1, 2)
        cells = np.unique(np.rint((positions - corner) / spacing), axis=0)
        points = corner + np.unique((cells + around).reshape(-1, 2), axis=0) * spacing
        reached = (transfer.gains(positions, points) > 0).sum(axis=0)
        return np.asarray(points[reached > 1])
