"""A proven upper bound on the time of the first death, whatever the strategy."""

from dataclasses import dataclass

from wrsn.network import Network
from wrsn.network.transfer import Transfer
from wrsn.scenario import Scenario
from wrsn.strategies.parking import best_parking

# The bound is tightened until it is this close to the same LP over real parking points.
GAP = 0.002


@dataclass(frozen=True)
class Bound:
    """`seconds` is infinite where living forever is not ruled out, and None, for `reason`, where the bound
    does not apply."""

    seconds: float | None
    reason: str | None = None


def upper_bound(scenario: Scenario, network: Network) -> Bound:
    """The best that the chargers could do if they moved in no time and batteries never overflowed."""
    traffic = scenario.network.traffic
    if traffic.hot_spots or any(step.at > 0 for step in traffic.steps):
        return Bound(None, "the bound needs fixed drains, and this traffic changes over time")
    if scenario.network.routing == "energy_aware":
        return Bound(None, "the bound needs fixed drains, and energy-aware routes change over time")
    usable, chargers = network.initial - network.floor, scenario.chargers.count
    return Bound(
        best_parking(network.positions, network.drain, usable, Transfer(scenario), chargers, GAP).ceiling
    )
