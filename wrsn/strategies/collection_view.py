"""What the `tour` scheduler may know of the data that waits for it."""

import numpy as np

from wrsn.arrays import Floats, Indices, read_only
from wrsn.network.collection import Buffered
from wrsn.network.state import NetworkState


class CollectionView:
    """Read-only, and as one charger sees it. Arrays have a row per node."""

    def __init__(self, state: NetworkState, buffered: Buffered, charger: int) -> None:
        self._state, self._buffered, self._charger = state, buffered, charger
        self.upload_rate = buffered.upload_rate
        self.room: Floats = read_only(np.full(len(state.alive), buffered.buffers.size))  # bits
        self.mean_drain: Floats = read_only(state.demand)  # watts over a tour, uploads and all

    @property
    def held(self) -> Floats:
        """The bits in each node's buffer."""
        return self._buffered.buffers.held(self._state.now).size

    @property
    def rates(self) -> Floats:
        """The bit/s by which each buffer fills."""
        return read_only(self._buffered.buffers.rates)

    @property
    def stop_of(self) -> Indices:
        """The stop at which each node uploads, or -1 if it has a route to none."""
        return read_only(self._buffered.stop_of)

    @property
    def upload_ends(self) -> float:
        """When this charger's upload is over: now, if it has none."""
        upload = self._buffered.uploads.get(self._charger)
        return self._state.now if upload is None else upload.end
