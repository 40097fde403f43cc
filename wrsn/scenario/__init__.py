"""YAML and node files to a frozen `Scenario` in SI units."""

from wrsn.scenario.loading import ScenarioLike, as_scenario, from_mapping, load, parse_override
from wrsn.scenario.model import Scenario

__all__ = [
    "Scenario",
    "ScenarioLike",
    "as_scenario",
    "from_mapping",
    "load",
    "parse_override",
]
