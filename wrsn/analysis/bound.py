"""A proven upper bound on the time of the first death, whatever the strategy."""

from dataclasses import dataclass

from wrsn.charging.parking import best_parking
from wrsn.network import Network
from wrsn.scenario import Scenario

# The bound is tightened until it is this close to the same LP over real parking points.
GAP = 0.002


@dataclass(frozen=True)
class Bound:
    """`seconds` is infinite where living forever is not ruled out, and None, for `reason`, where the bound
    does not apply."""

    seconds: float | None
    reason: str | None = None


def changing_drains(scenario: Scenario) -> str | None:
    """Why the drains may change before the first death, if some model does not promise that they stay."""
    traffic, rule = scenario.network.traffic, scenario.network.routing_rule()
    if not all(pattern.fixes_drains(traffic) for pattern in traffic.patterns):
        return "this traffic changes over time"
    if not rule.fixes_drains(rule.keys):
        return f"{rule.name} routes change over time"
    return None


def upper_bound(scenario: Scenario, network: Network) -> Bound:
    """The best that the chargers could do if they moved in no time and batteries never overflowed."""
    if reason := changing_drains(scenario):
        return Bound(None, f"the bound needs fixed drains, and {reason}")
    transfer = scenario.chargers.transfer_model()
    if not (transfer.fades and transfer.fixes_drains(transfer.keys)):
        return Bound(
            None, f"the transfer model {transfer.name} does not promise that power fades with distance"
        )
    usable, chargers = network.initial - network.floor, scenario.chargers.count
    return Bound(best_parking(network.positions, network.drain, usable, transfer, chargers, GAP).ceiling)
