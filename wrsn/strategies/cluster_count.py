"""The key `clusters`, which counts a placement's stops and a round's heads alike."""

import math
from collections.abc import Iterator

from wrsn.scenario import Scenario
from wrsn.values.model import Conflict


def default_clusters(scenario: Scenario) -> int:
    return math.isqrt(scenario.network.nodes.count)


def too_many_clusters(scenario: Scenario, clusters: int) -> Iterator[Conflict]:
    nodes = scenario.network.nodes.count
    if clusters > nodes:
        cause = f"{clusters} clusters are more than the {nodes} nodes"
        yield Conflict("clusters", cause, f"Use at most {nodes}.")
