"""The ways in which nodes gain energy from their surroundings, a file for each."""

from wrsn.harvest.constant import Constant
from wrsn.harvest.daylight import Daylight
from wrsn.harvest.source import HarvestSource
from wrsn.harvest.trace import Trace
from wrsn.values.model import by_name

__all__ = ["HARVEST_SOURCES", "HarvestSource"]

HARVEST_SOURCES: dict[str, type[HarvestSource]] = by_name(Constant, Daylight, Trace)
