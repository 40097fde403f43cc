"""One network: where its nodes are, and their batteries, traffic and requests as a run changes them."""

from wrsn.network.deployment import Network, deploy

__all__ = ["Network", "deploy"]
