"""The ways in which nodes gain energy from their surroundings."""

from wrsn.common.model import by_name
from wrsn.models.harvest.sources import Constant, Daylight, HarvestSource
from wrsn.models.harvest.trace import Trace

__all__ = ["HARVEST_SOURCES", "HarvestSource"]

HARVEST_SOURCES: dict[str, type[HarvestSource]] = by_name(Constant, Daylight, Trace)
