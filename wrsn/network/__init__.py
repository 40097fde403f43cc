"""The physical model: deployment, radio, routing, traffic, batteries and power transfer."""

from wrsn.network.deployment import Network, deploy

__all__ = ["Network", "deploy"]
