"""YAML and node files to a frozen `Scenario` in SI units."""

from wrsn.scenario.loading import from_mapping, load, parse_override
from wrsn.scenario.model import Scenario
from wrsn.scenario.parsing.cross_checks import file_warnings

__all__ = ["Scenario", "file_warnings", "from_mapping", "load", "parse_override"]
