"""The rules that elect cluster heads: what a rule may know, the built-in ones, and a user's own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from wrsn.common.arrays import Floats, Indices, Mask, read_only
from wrsn.common.clock import HOUR
from wrsn.common.model import Code, Conflict, KeysInResults, Plugin, PluginKeys, describe_parameters
from wrsn.common.quantities import Count, Duration, Section
from wrsn.common.scales import quantity
from wrsn.errors import RunError
from wrsn.models.routing.aggregation import Join
from wrsn.scenario import Scenario
from wrsn.strategies.cluster_count import default_clusters, too_many_clusters
from wrsn.strategies.fcm import MinMembership
from wrsn.strategies.heads.medoids import well_spread
from wrsn.strategies.nodes import rows_of
from wrsn.strategies.stops import StrategyModel

# Each election works out a table of nodes by heads.
MOST_PAIRS = 20_000_000

_ASK_FOR_CLUSTERS = "Set `needs_clusters = True` in your class, and give the strategy a method."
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
    column: Callable[[str], Floats]  # of the node file, by its name
    clusters: Clusters | None  # for a rule that needs them

    @property
    def memberships(self) -> Floats:
        """(n, c), and 0 for a node that was not clustered."""
        return read_only(self._needed_clusters.memberships)

    @property
    def cluster(self) -> Indices:
        """The cluster in which each node has its largest membership, or -1."""
        return np.where(self.memberships.any(axis=1), self.memberships.argmax(axis=1), -1)

    @property
    def in_range(self) -> Mask:
        """(n, c): whether a charger that parks at the cluster's stop would reach the node."""
        return read_only(self._needed_clusters.in_range)

    @property
    def _needed_clusters(self) -> Clusters:
        if self.clusters is None:
            raise RunError(f"this rule is not given the clusters. {_ASK_FOR_CLUSTERS}")
        return self.clusters


class Elected(NamedTuple):
    heads: Indices
    wishes: Floats | None = None  # (heads, n): the share of each node's data that its clusters send there


class HeadRule(StrategyModel, ABC):
    """The base of the rules that elect heads.

    Its `sentence` completes "the heads are ...". One is built for each run.
    """

    needs_clusters: ClassVar[bool] = False  # whether the strategy must have a `method` that makes them

    class Keys(Section):
        round: Duration = Field(
            default=HOUR,
            description="Cluster heads are elected with this period. The default is `network.round` if that"
            f" is set, and else `{quantity(HOUR, 's')}`.",
        )
        join: Join = Field(
            default="nearest",
            description="A node sends to the `nearest` head, or with `nearest_or_sink` to a sink that is"
            " nearer. With `heads: richest`, it can also send to the head of its own `cluster`, or `split`"
            " its data by membership.",
        )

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
            remedy = "Use `heads: richest`, or join nearest or nearest_or_sink."
            yield Conflict("join", cause, _ASK_FOR_CLUSTERS if issubclass(cls, Plugin) else remedy)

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


class Leach(CountedHeads):
    """LEACH. Each node is head once in an epoch of 1 / p rounds. Its chance grows as the epoch runs out."""

    name = "leach"
    sentence = "drawn by LEACH's rotation, {clusters} on average"

    def elect(self, view: ElectionView) -> Elected:
        if view.round == 0:
            self._p = self.shares(view)
            self._epoch = np.floor(1 / self._p + 0.5)
            self._has_served = np.zeros(len(view.alive), bool)
        into_epoch = view.round % self._epoch
        self._has_served &= into_epoch > 0
        chosen = view.alive & ~self._has_served & (view.draws < self._p / (1 - self._p * into_epoch))
        self._has_served |= chosen
        return Elected(np.flatnonzero(chosen))

    def shares(self, view: ElectionView) -> Floats:
        """p: the share of rounds in which each node is to be head."""
        return np.full(len(view.alive), self.keys.clusters / len(view.alive))


class Sep(Leach):
    """SEP: as LEACH, but a node that starts with more energy is head that much more often."""

    name = "sep"
    sentence = "drawn by SEP's rotation, in proportion to initial energy and {clusters} on average"

    def shares(self, view: ElectionView) -> Floats:
        return np.asarray(np.minimum(super().shares(view) * view.initial / view.initial.mean(), 1))


# Each round works on a table of nodes by candidates.
MOST_NODES = 2000
# Differences below this share are rounding, so equal batteries all have the mean.
_ROUNDING = 1e-12


class LeachC(CountedHeads):
    """LEACH-C: the sink picks well-spread heads among the nodes with at least the mean energy."""

    name = "leach_c"
    sentence = (
        "the {clusters} nodes, of those with at least the mean energy, that a search by swaps finds to give"
        " the least summed squared distance to the nearest head"
    )

    def elect(self, view: ElectionView) -> Elected:
        nodes = np.flatnonzero(view.connected)
        if not len(nodes):
            return Elected(nodes)
        candidates = nodes[view.usable[nodes] >= view.usable[nodes].mean() * (1 - _ROUNDING)]
        if len(candidates) <= self.keys.clusters:
            return Elected(candidates)
        rows = well_spread(view.positions[candidates], view.positions[nodes], self.keys.clusters)
        return Elected(np.sort(candidates[rows]))

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: CountedHeads.Keys) -> Iterator[Conflict]:
        yield from super().conflicts_in(scenario, keys)
        if scenario.network.nodes.count > MOST_NODES:
            yield Conflict("heads", f"leach_c takes {MOST_NODES:,} nodes at most", "Use `heads: richest`.")


class HeadOfEachCluster(HeadRule):
    """A rule that elects a head for each cluster of the strategy's method."""

    needs_clusters = True

    class Keys(HeadRule.Keys):
        min_membership: MinMembership = 0.3

    def with_wishes(self, view: ElectionView, heads: Indices, clusters: Indices) -> Elected:
        """The heads of these clusters, with the shares of data that the nodes send them under `join`."""
        if self.keys.join not in ("cluster", "split"):
            return Elected(heads)
        memberships = view.memberships
        counts = view.cluster[:, None] == np.arange(memberships.shape[1])
        if self.keys.join == "split":
            counts |= memberships >= self.keys.min_membership
        wishes = (memberships * counts)[:, clusters].T
        totals = wishes.sum(axis=0)
        return Elected(heads, wishes / np.where(totals > 0, totals, 1))

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        used = super().used_keys(given)
        return used if given["join"] == "split" else used - {"min_membership"}


class Richest(HeadOfEachCluster):
    """In each cluster, the member with the most energy.

    Where a charger parks at its stop, the richest that it reaches.
    """

    name = "richest"
    sentence = "the members with the most energy, one in each cluster"

    def elect(self, view: ElectionView) -> Elected:
        labels = view.memberships.argmax(axis=1)
        ranked = np.lexsort([-view.usable, ~view.in_range[np.arange(len(labels)), labels]])
        ranked = ranked[view.connected[ranked]]
        clusters, firsts = np.unique(labels[ranked], return_index=True)
        return self.with_wishes(view, ranked[firsts], clusters)


class PluginHeads(HeadRule, Plugin):
    """A user's rule for cluster heads: an object with `elect(view)`."""

    class Keys(PluginKeys, HeadRule.Keys):
        pass

    def __init__(self, keys: Keys, code: Code) -> None:
        super().__init__(keys)
        self._theirs = code(**keys.fresh_parameters())
        if not hasattr(self._theirs, "elect"):
            raise RunError("a rule for heads needs the method elect(view). Give it one.")

    def elect(self, view: ElectionView) -> Elected:
        heads = rows_of(self._theirs.elect(view), len(view.alive), "elect()")
        for node in heads.tolist():
            if not view.alive[node]:
                raise RunError(f"elect() chose {node}, which is no live node. Choose where view.alive holds.")
        return Elected(heads)

    @classmethod
    def describe_heads(cls, keys: KeysInResults) -> str:
        return f"chosen by the rule {keys.value('heads')}{describe_parameters(keys)}"


class PluginHeadsOfClusters(HeadOfEachCluster, PluginHeads):
    """A user's rule whose class has `needs_clusters = True`. A head serves the cluster that it belongs to."""

    class Keys(PluginKeys, HeadOfEachCluster.Keys):
        pass

    def elect(self, view: ElectionView) -> Elected:
        heads = super().elect(view).heads
        clusters = view.memberships[heads].argmax(axis=1)
        if self.keys.join in ("cluster", "split") and len(twice := np.flatnonzero(np.bincount(clusters) > 1)):
            cause = (
                f"elect() chose several heads in cluster {twice[0]}, and `join: {self.keys.join}` needs one"
            )
            raise RunError(f"{cause}. Choose one at most for each value of view.cluster.")
        return self.with_wishes(view, heads, clusters)
