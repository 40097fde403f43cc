"""YAML and node files to a frozen `Scenario` in SI units."""

from wrsn.scenario.loading import ScenarioLike, as_scenario, from_mapping, load, parse_override
from wrsn.scenario.model import Scenario
from wrsn.scenario.parsing.cross_checks import file_warnings

__all__ = [
    "Scenario",
    "ScenarioLike",
    "as_scenario",
    "file_warnings",
    "from_mapping",
    "load",
    "parse_override",
]
