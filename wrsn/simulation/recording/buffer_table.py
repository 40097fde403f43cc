"""What a run under buffered collection keeps of each node, for the maps."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.network.collection import Buffered
from wrsn.network.state import NetworkState


def buffer_table(state: NetworkState, buffered: Buffered) -> dict[str, Floats]:
    """The most that it held, and the place of its next hop on the first tour: NaN if it had none.

    Where links are lossy, also the loss on that hop.
    """
    hops = np.full((len(state.alive), 2), np.nan)
    lossy = None
    if buffered.first_tour:
        stops, routes = buffered.first_tour
        hops = np.vstack([state.network.positions, stops, [np.nan, np.nan]])[routes.next_hop]
        lossy = routes.lossy
    table = {"fullest_bit": buffered.buffers.fullest(state.now), "to_x_m": hops[:, 0], "to_y_m": hops[:, 1]}
    return table | {"hop_loss": lossy.loss} if lossy else table
