"""What every rule for cluster heads does, and what it may know."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from wrsn.arrays import Floats, Indices, Mask
from wrsn.routing.head_routes import Join
from wrsn.scenario import Scenario
from wrsn.strategies.cluster_count import default_clusters, too_many_clusters
from wrsn.strategies.model import StrategyModel
from wrsn.values.model import Conflict, KeysInResults
from wrsn.values.quantities import Count, Duration, Section

# Each election works out a table of nodes by heads.
MOST_PAIRS = 20_000_000

_JOINS = {
    "nearest": "the nearest head",
    "nearest_or_sink": "the nearest head, or to a sink if that is nearer",
    "cluster": "the head of its cluster",
    "split": "the heads of its clusters, in proportion to its memberships",
}


class Clusters(NamedTuple):
    memberships: Floats  # (n, c); 0 for a node that was not clustered
    in_range: Mask  # (n, c): whether a charger at the cluster's stop would reach the node


@dataclass(frozen=True, eq=False, repr=False)
class ElectionView:
    """The network at the start of a round, read-only and in SI. Arrays have a row per node."""

    now: float
    round: int  # from 0
    rng: np.random.Generator
    draws: Floats  # uniform on [0, 1), and the same for every rule on this seed
    positions: Floats
    sinks: Floats
    alive: Mask
    connected: Mask  # alive, and with a way to a sink. No other node can serve as head
    usable: Floats  # joules above the floor
    initial: Floats  # those that it began with
    clusters: Clusters | None  # for a rule that needs them


class Elected(NamedTuple):
    heads: Indices
    wishes: Floats | None = None  # (heads, n): the share of each node's data that its clusters send there


class HeadRule(StrategyModel, ABC):
    """Its `sentence` completes "the heads are ...". One is built for each run."""

    needs_clusters: ClassVar[bool] = False  # whether the strategy must have a `method` that makes them

    class Keys(Section):
        round: Duration = 3600.0
        join: Join = "nearest"

    @abstractmethod
    def elect(self, view: ElectionView) -> Elected:
        """The heads of this round, all alive. There may be none."""

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"round": keys.round}

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.join in ("cluster", "split") and not cls.needs_clusters:
            cause = f"`join: {keys.join}` needs a head for each cluster of a method"
            yield Conflict("join", cause, "Use `heads: richest`, or join nearest or nearest_or_sink.")

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        return (
            f"in each round of {keys.text('round', 's')} the heads are {cls.describe_heads(keys)},"
            f" and each other node sends to {_JOINS[keys.value('join')]}"
        )

    @classmethod
    def describe_heads(cls, keys: KeysInResults) -> str:
        return cls.filled(cls.sentence, keys)


class CountedHeads(HeadRule):
    """A rule that aims at `clusters` heads a round."""

    class Keys(HeadRule.Keys):
        clusters: Annotated[Count, Field(ge=1)] = 1

    @classmethod
    def defaults_in(cls, scenario: Scenario) -> dict[str, Any]:
        return {"clusters": default_clusters(scenario)}

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        yield from too_many_clusters(scenario, keys.clusters)
        nodes = scenario.network.nodes.count
        if keys.clusters <= nodes and keys.clusters * nodes > MOST_PAIRS:
            cause = f"{keys.clusters:,} heads for {nodes:,} nodes pass the limit of {MOST_PAIRS:,} pairs"
            yield Conflict("clusters", cause, f"Use at most {MOST_PAIRS // nodes:,}.")
