"""Who is awake: what a rule may know, the rule `cover`, a user's own, and when they are asked."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from wrsn.common.arrays import Floats, Mask, read_only
from wrsn.common.model import Code, Conflict, KeysInResults, Plugin, PluginKeys, by_name, describe_parameters
from wrsn.common.quantities import Duration, Section
from wrsn.common.random_streams import Purpose, stream
from wrsn.errors import RunError
from wrsn.network.state import NetworkState
from wrsn.scenario import Scenario
from wrsn.strategies.nodes import rows_of
from wrsn.strategies.stops import StrategyModel

ALL_AWAKE = "all"


@dataclass(frozen=True, eq=False, repr=False)
class SleepView:
    """The network when a rule chooses, read-only and in SI. Arrays have a row for each of the n nodes."""

    now: float
    rng: np.random.Generator
    positions: Floats
    sinks: Floats
    alive: Mask
    awake: Mask  # until now
    usable: Floats  # joules above the floor
    coverage: csr_array  # (targets, n): which nodes are placed to sense each target
    links: csr_array  # (n, n + sinks): to whom each node can send, whether they live or not
    column: Callable[[str], Floats]  # of the node file, by its name


class SleepRule(StrategyModel, ABC):
    """The base of the rules for who is awake. Its `sentence` completes "the nodes that are awake are ..."."""

    class Keys(Section):
        awake_every: Duration = Field(
            default=3600.0, description="The nodes that are awake are chosen again with this period."
        )

    @abstractmethod
    def choose(self, view: SleepView) -> Mask:
        """Which nodes are awake from now on."""

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"awake_every": keys.awake_every}

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        every = keys.text("awake_every", "s")
        when = f"The choice is made every {every} and at each death"
        return f"the nodes that are awake are {cls.describe_nodes(keys)}. {when}"

    @classmethod
    def describe_nodes(cls, keys: KeysInResults) -> str:
        return cls.sentence


class Cover(SleepRule):
    """Puts the nodes to sleep, emptiest first, as long as the data of the same targets reaches a sink.

    So every node that stays awake is needed. Sets of nodes and of targets are the bits of Python integers,
    which makes the many small searches quick.
    """

    name = "cover"
    sentence = "a small set that senses every target and reaches a sink, with the fullest nodes preferred"

    def __init__(self, keys: SleepRule.Keys) -> None:
        super().__init__(keys)
        self._senders: list[int] = []  # for each node and sink, the nodes that can send to it
        self._senses: list[int] = []  # for each node, its targets

    def choose(self, view: SleepView) -> Mask:
        if not self._senses:
            self._senders, self._senses = _rows_as_bits(view.links.T), _rows_as_bits(view.coverage.T)
        living = np.flatnonzero(view.alive)
        awake = _as_bits(living.tolist())
        wanted, needed = self._search(awake, wanted=-1)
        for node in living[np.argsort(view.usable[living], kind="stable")].tolist():
            fewer = awake & ~(1 << node)
            if needed >> node & 1:
                heard, others = self._search(fewer, wanted)
                if heard != wanted:
                    continue
                needed = others
            awake = fewer
        return np.array([awake >> node & 1 for node in range(len(view.alive))], bool)

    def _search(self, awake: int, wanted: int) -> tuple[int, int]:
        """The targets that are heard through these nodes, and some nodes that are enough for that.

        It goes outward from the sinks, and ends once the `wanted` targets are heard.
        """
        heard = enough = 0
        queue = [(sink, 0) for sink in range(len(self._senses), len(self._senders))]
        for vertex, way in queue:
            senders = self._senders[vertex] & awake
            awake &= ~senders
            while senders:
                bit = senders & -senders
                senders, node = senders ^ bit, bit.bit_length() - 1
                queue.append((node, way | bit))
                if self._senses[node] & ~heard:
                    heard, enough = heard | self._senses[node], enough | way | bit
            if heard == wanted:
                break
        return heard, enough

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: SleepRule.Keys) -> Iterator[Conflict]:
        if scenario.network.targets is None:
            cause = "without targets every node has data of its own, so cover could let none sleep"
            yield Conflict("awake", cause, "Add network.targets.")


def _as_bits(rows: Iterable[int]) -> int:
    return sum(1 << row for row in rows)


def _rows_as_bits(matrix: csr_array) -> list[int]:
    return [_as_bits(row) for row in matrix.tolil().rows]


class PluginSleep(SleepRule, Plugin):
    """A user's rule for who is awake: an object with `choose(view)`."""

    class Keys(PluginKeys, SleepRule.Keys):
        pass

    def __init__(self, keys: Keys, code: Code) -> None:
        super().__init__(keys)
        self._theirs = code(**keys.fresh_parameters())
        if not hasattr(self._theirs, "choose"):
            raise RunError("a rule for who is awake needs the method choose(view). Give it one.")

    def choose(self, view: SleepView) -> Mask:
        awake = np.zeros(len(view.alive), bool)
        awake[rows_of(self._theirs.choose(view), len(awake), "choose()")] = True
        return awake

    @classmethod
    def describe_nodes(cls, keys: KeysInResults) -> str:
        return f"chosen by the rule {keys.value('awake')}{describe_parameters(keys)}"


SLEEP_RULES: dict[str, type[SleepRule]] = by_name(Cover)


class Watch:
    """Asks the rule of one run who is awake. `next_change` is when its period next ends."""

    def __init__(self, rule: SleepRule, state: NetworkState) -> None:
        self._rule, self._state = rule, state
        self._rng = stream(state.network.seed, Purpose.SLEEP)
        self._periods, self.next_change = 0, 0.0

    def asleep(self) -> Mask:
        """The live nodes that sleep from now on."""
        state, network = self._state, self._state.network
        if self.next_change <= state.now:
            self._periods += 1
            self.next_change = math.inf if state.extinct else self._periods * self._rule.keys.awake_every
        if not state.alive.any():
            return np.zeros(len(state.alive), bool)
        view = SleepView(
            now=state.now,
            rng=self._rng,
            positions=read_only(network.positions),
            sinks=read_only(network.sinks),
            alive=read_only(state.alive),
            awake=read_only(state.working),
            usable=read_only(state.batteries.energy - network.floor),
            coverage=self._coverage.copy(),
            links=self._links.copy(),
            column=network.column,
        )
        return state.alive & ~self._rule.choose(view)

    @cached_property
    def _coverage(self) -> csr_array:
        return self._state.network.sources.coverage(len(self._state.alive))

    @cached_property
    def _links(self) -> csr_array:
        graph = self._state.network.link_graph(type(self._state.router.rule))
        ends = graph.sender, graph.receiver
        return csr_array((np.ones(len(graph.sender), bool), ends), shape=(graph.nodes, graph.vertices))
