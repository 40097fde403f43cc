"""What a node pays, in watts. Runs, collection, the load and the bounds all get their drains from here."""

from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Mask
from wrsn.models.routing.routes import Routes


class Hardware(NamedTuple):
    """What the nodes pay besides sending. The cost of sending depends on the hop, so routes have it."""

    idle: float  # W
    receive: float  # J/bit
    fixed: Floats | None  # each node's W, where a file or the scenario gives them in place of the radio's
    sleep: float  # W, in place of all else


class Load(NamedTuple):
    """Each node's traffic in bit/s, and its drain in watts."""

    traffic: Floats  # bit/s, own plus relayed
    drain: Floats  # W, while it is alive


def node_load(
    routes: Routes,
    rates: Floats,
    hardware: Hardware,
    uploads: Floats | None = None,
    asleep: Mask | None = None,
) -> Load:
    """Each node's traffic and drain while it makes `rates` bit/s.

    Where data waits in buffers, `uploads` are the bit/s that leave each buffer now.
    """
    traffic, radio = routes.load(rates, hardware.receive, uploads)
    drain = hardware.idle + radio if hardware.fixed is None else hardware.fixed
    if asleep is not None:
        drain = np.where(asleep, hardware.sleep, drain)
    return Load(traffic, drain)  # add here what every node pays, whether or not its drain is fixed


def drain_with_no_traffic(nodes: int, hardware: Hardware) -> Floats:
    """The part of each node's drain that no choice of routes can change."""
    return node_load(Routes.nowhere(nodes), np.zeros(nodes), hardware).drain
