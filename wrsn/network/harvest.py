"""What the nodes of one network are offered by their surroundings."""

from dataclasses import dataclass

from wrsn.common.arrays import Floats
from wrsn.common.random_streams import Purpose, stream
from wrsn.models.harvest.profile import Profile
from wrsn.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Harvest:
    """The harvest of one network. Each node is offered the profile's watts times its factor."""

    profile: Profile
    factors: Floats

    @property
    def guaranteed(self) -> Floats:
        """The watts that each node can count on at any time."""
        return self.factors * self.profile.least

    def mean_until(self, time: float) -> Floats:
        """The watts that each node is offered on average, from 0 to `time`."""
        return self.factors * self.profile.mean_until(time)


def draw_harvest(scenario: Scenario, seed: int) -> Harvest | None:
    keys, nodes = scenario.network.harvest, scenario.network.nodes
    if keys is None:
        return None
    if nodes.table is not None and nodes.table.harvest_factor is not None:
        return Harvest(keys.profile(), nodes.table.harvest_factor)
    return Harvest(keys.profile(), keys.factor.draw(stream(seed, Purpose.HARVEST), nodes.count))


class HarvestClock:
    """The harvest during one run. Each node is offered its `watts` until `next_change`."""

    def __init__(self, harvest: Harvest) -> None:
        self._factors, self._steps = harvest.factors, harvest.profile.steps()
        self._next_step()

    def advance_to(self, now: float) -> None:
        """Move on to the step that holds at this time."""
        while self.next_change <= now:
            self._next_step()

    def _next_step(self) -> None:
        watts, self.next_change = next(self._steps)
        self.watts: Floats = watts * self._factors
