"""The key of every scheduler whose nodes ask for charge."""

from collections.abc import Iterator

from pydantic import Field

from wrsn.scenario import Scenario
from wrsn.values.model import Conflict
from wrsn.values.quantities import Section, Share


class RequestKeys(Section):
    threshold: Share = Field(default=0.4, title="Battery level at which a node asks")

    def threshold_conflicts(self, scenario: Scenario) -> Iterator[Conflict]:
        battery, table = scenario.network.battery, scenario.network.nodes.table
        capacity = battery.capacity if table is None or table.capacity is None else table.capacity.min()
        if self.threshold * capacity <= battery.floor < capacity:  # a higher floor has its own message
            cause = f"at {100 * self.threshold:g} % a node is already dead, so it would never ask"
            yield Conflict("threshold", cause, f"Raise it above {100 * battery.floor / capacity:g} %.")
