"""What a run under buffered collection keeps of each node, for the maps."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.network.collection.buffered import BufferedState


def buffer_table(state: BufferedState) -> dict[str, Floats]:
    """The most that it held, and the place of its next hop on the first tour: NaN if it had none."""
    hops = np.full((len(state.alive), 2), np.nan)
    if state.first_tour:
        stops, next_hop = state.first_tour
        hops = np.vstack([state.network.positions, stops, [np.nan, np.nan]])[next_hop]
    return {"fullest_bit": state.buffers.fullest(state.now), "to_x_m": hops[:, 0], "to_y_m": hops[:, 1]}
