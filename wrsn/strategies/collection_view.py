"""What the `tour` scheduler may know of the data that waits for it."""

import numpy as np

from wrsn.arrays import Floats, Indices, read_only
from wrsn.network.collection.buffered import BufferedState


class CollectionView:
    """Read-only, and as one charger sees it. Arrays have a row per node."""

    def __init__(self, state: BufferedState, charger: int) -> None:
        self._state, self._charger = state, charger
        self.upload_rate = state.upload_rate
        self.room: Floats = read_only(np.full(len(state.alive), state.buffers.size))  # bits
        self.mean_drain: Floats = read_only(state.demand)  # watts over a tour, uploads and all

    @property
    def held(self) -> Floats:
        """In bits."""
        return self._state.buffers.held(self._state.now).bits

    @property
    def rates(self) -> Floats:
        """The bit/s that each node makes."""
        return read_only(self._state.buffers.rates)

    @property
    def stop_of(self) -> Indices:
        """The stop at which each node uploads, or -1 if it has a route to none."""
        return read_only(self._state.stop_of)

    @property
    def upload_ends(self) -> float:
        """When this charger's upload is over: now, if it has none."""
        upload = self._state.uploads.get(self._charger)
        return self._state.now if upload is None else upload.end
