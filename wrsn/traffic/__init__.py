"""The ways in which the sources' rates change over time. Between changes they are constant."""

from wrsn.traffic.hot_spots import HotSpots
from wrsn.traffic.pattern import TrafficPattern
from wrsn.traffic.steps import Steps
from wrsn.values.model import by_name

__all__ = ["TRAFFIC_PATTERNS", "TrafficPattern"]

TRAFFIC_PATTERNS: dict[str, type[TrafficPattern]] = by_name(Steps, HotSpots)
