"""The base of placements and schedulers."""

from collections.abc import Iterator
from typing import Any

from wrsn.scenario import Scenario
from wrsn.values.model import Conflict, Model


class StrategyModel(Model):
    """A model whose keys are a strategy's, and so are checked when the rest of the scenario is known."""

    @classmethod
    def defaults_in(cls, scenario: Scenario) -> dict[str, Any]:
        """The defaults that depend on the scenario."""
        return {}

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Any) -> Iterator[Conflict]:
        yield from ()
