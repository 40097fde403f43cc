"""A strategy with every key settled, ready to build fresh models for each run."""

import copy
import math
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np

from wrsn.common.arrays import Floats, Point
from wrsn.common.model import Code, Model
from wrsn.common.random_streams import Purpose, stream
from wrsn.common.wording import counted
from wrsn.errors import Problem, RunError
from wrsn.models.routing.router import Router
from wrsn.models.routing.rules import RoutingRule
from wrsn.network import Network
from wrsn.network.collection import COLLECTIONS, Collection
from wrsn.network.state import NetworkState
from wrsn.strategies.actions import Action
from wrsn.strategies.heads.elections import ChargersClusters, Elections, OwnClusters
from wrsn.strategies.heads.rules import HeadRule
from wrsn.strategies.levels import LEAST_CHARGE, level_by
from wrsn.strategies.methods.clustered import Clustered, ClusteringLog
from wrsn.strategies.scheduler import Scheduler
from wrsn.strategies.schedulers.aiming import aimed
from wrsn.strategies.schedulers.standing import Standing
from wrsn.strategies.sleep import SleepRule, Watch
from wrsn.strategies.stops import Placement, StopKeeper
from wrsn.strategies.view import View, views_among, views_by_likeness

_Kind = TypeVar("_Kind", bound=Model)


@dataclass(frozen=True)
class Part(Generic[_Kind]):
    """A model with its validated keys and, if it is a plug-in, the user's code."""

    model: type[_Kind]
    keys: Any
    code: Code | None = None

    def build(self, *arguments: Any) -> _Kind:
        if self.code is not None:
            arguments = (*arguments, self.code)
        return self.model(self.keys, *arguments)


@dataclass(frozen=True, eq=False)
class Strategy:
    name: str
    options: dict[str, Any]  # just the keys that it uses, in SI: its identity
    warnings: tuple[Problem, ...]  # about what is easy to misread in its results
    # Two kinds of warning that a plan drops if another sweep point uses the key. Otherwise the plan passes on
    # those about keys that another setting would use, and refuses the others.
    ignored_keys: tuple[Problem, ...]
    idle_keys: tuple[Problem, ...]
    _typed: dict[str, Any] = field(repr=False)
    _scheduler: Part[Scheduler] = field(repr=False)
    _placement: Part[Placement] | None = field(repr=False)
    routing: Part[RoutingRule] | None = field(repr=False)  # unless it is the scenario's own
    _heads: Part[HeadRule] | None = field(repr=False)
    _heads_placement: Part[Placement] | None = field(repr=False)  # where the chargers' makes no clusters
    _sleep: Part[SleepRule] | None = field(repr=False)
    _transfers: tuple[Code, ...] = field(repr=False)  # the user's own that the scenario's chargers have
    _levels: Mapping[str, Code] = field(repr=False)  # the user's own, by the keys that name them
    _features: Mapping[str, Code] = field(repr=False)  # the user's own that it clusters on
    columns_digest: str = field(repr=False)  # of the node file's further columns, if it may read them

    def written(self) -> dict[str, Any]:
        """Keys that, as a strategy's own, give this strategy again."""
        return copy.deepcopy(self._typed)

    @property
    def charging_parts(self) -> list[Part[Any]]:
        return [part for part in (self._scheduler, self._placement) if part is not None]

    @property
    def code(self) -> tuple[Code, ...]:
        """The user's own callables that it runs."""
        parts = [*self.charging_parts, self.routing, self._heads, self._heads_placement, self._sleep]
        codes = (part.code for part in parts if part and part.code is not None)
        return *codes, *self._transfers, *self._levels.values(), *self._features.values()

    @property
    def parameters(self) -> dict[str, Any]:
        """The keywords that its plug-ins take, with the values that they get."""
        parts: list[Any] = [
            *self.charging_parts,
            self.routing,
            self._heads,
            self._heads_placement,
            self._sleep,
        ]
        defaults = [part.model.defaults_of(part.code) for part in parts if part and part.code is not None]
        return {**ChainMap(*defaults), **self._typed.get("parameters", {})}

    @property
    def aggregates(self) -> bool:
        """Whether data goes through heads, or through relays that shrink it."""
        return self._heads is not None or self.options.get("aggregate") == "relays"

    @property
    def sleeps(self) -> bool:
        """Whether it has a rule that lets nodes sleep."""
        return self._sleep is not None

    @property
    def charges(self) -> bool:
        return self._scheduler.model.charges

    @property
    def visits_nodes(self) -> bool:
        return self._scheduler.model.visits_nodes

    @property
    def asks(self) -> bool:
        """Whether nodes ask for charge."""
        return "threshold" in self.options or "ask_level" in self.options

    def ask_levels(self, view: View) -> Floats:
        """The (n,) joules at which the nodes ask, given the view at the start of a run."""
        if code := self._levels.get("ask_level"):
            highest = (self.options.get("charge_to", 1) - LEAST_CHARGE) * view.capacity
            return np.asarray(np.minimum(level_by("ask_level", code, view), highest))
        return np.asarray(view.capacity * self.options["threshold"])

    @property
    def collection(self) -> type[Collection] | None:
        """How its chargers collect data, if they do."""
        return COLLECTIONS.get(self.options.get("collect", ""))

    def problem_with(self, network: Network) -> Problem | None:
        """Why it cannot run on this network, if it cannot."""
        return self.collection.problem_with(network, self._heads is not None) if self.collection else None

    def network_state(self, network: Network) -> NetworkState:
        state = NetworkState(network, self.router(network), self.collection, self.charges)
        if self._sleep:
            state.use_sleep(Watch(self._sleep.build(), state))
        return state

    def router(self, network: Network) -> Router:
        rule = self.routing.build() if self.routing else None
        return network.router(rule, relays_aggregate=self.options.get("aggregate") == "relays")

    def elect_heads(self, state: NetworkState, stops: StopKeeper | None, log: ClusteringLog) -> None:
        """Holds the first election, if the strategy has heads. The state then asks for the others."""
        if self._heads is None:
            return
        clusters: ChargersClusters | OwnClusters | None = None
        if self._heads_placement:
            rng = stream(state.network.seed, Purpose.HEAD_CLUSTERS)
            clusters = OwnClusters(state, self._built(self._heads_placement, state, rng, log))
        elif stops and self._heads.model.needs_clusters:
            clusters = ChargersClusters(state, stops, parks=self.options.get("service") != "members")
        state.use_heads(Elections(self._heads.build(), state, clusters))

    def stop_keeper(
        self, state: NetworkState, rng: np.random.Generator, log: ClusteringLog
    ) -> StopKeeper | None:
        """The keeper of the stops in one run, if the strategy has a method."""
        if self._placement is None:
            return None
        fleet = state.network.scenario.fleet
        if fleet.placed_count and not fleet.moving:
            return StopKeeper(self._placement_of_standing(state, log), state)
        return StopKeeper(self._built(self._placement, state, rng, log), state)

    def standing_places(self, state: NetworkState, stops: StopKeeper | None) -> list[Point]:
        """The places of the standing chargers that have no depot. Where clusters are too few, they share."""
        fleet = state.network.scenario.fleet
        if not (fleet.placed_count and stops):
            return []
        if fleet.moving:  # then the stops are theirs
            places = state.network.scenario.for_parking(
                self._placement_of_standing(state, None).place().positions
            )
        else:
            stops.refresh()
            assert stops.latest is not None
            places = stops.latest.positions
        if len(places) > fleet.placed_count:
            chargers = counted(fleet.placed_count, "standing charger")
            raise RunError(f"the method gave {len(places)} clusters for {chargers}. Give no more than asked.")
        return [(x, y) for x, y in np.resize(places, (fleet.placed_count, 2)).tolist()]

    def _placement_of_standing(self, state: NetworkState, log: ClusteringLog | None) -> Placement:
        assert self._placement is not None
        once = {"clusters": state.network.scenario.fleet.placed_count, "recluster_every": math.inf}
        part = replace(self._placement, keys=self._placement.keys.model_copy(update=once))
        return self._built(part, state, stream(state.network.seed, Purpose.STANDING_CHARGERS), log)

    def _built(
        self, part: Part[Placement], state: NetworkState, rng: np.random.Generator, log: ClusteringLog | None
    ) -> Placement:
        placement = part.build(state, rng)
        if isinstance(placement, Clustered):
            placement.own_features, placement.log = self._features, log
        return placement

    def scheduler(self, view: View) -> "Scheduler | Dispatcher":
        is_plain = all(one.kind == 0 and one.speed and not one.is_directional for one in view.fleet)
        if is_plain or self._scheduler.code is not None:
            return self._scheduler_for(view)
        return Dispatcher(self._scheduler_for, view)

    def _scheduler_for(self, view: View) -> Scheduler:
        scheduler = self._scheduler.build(view)
        scheduler.own_levels = self._levels
        return scheduler


class Dispatcher:
    """So a built-in scheduler may take its figures from the view that it is built with, and ignore headings.

    It sees only the chargers that move, numbered among themselves. Those that stand follow `Standing`.
    Chargers that are alike are of one kind to it, whether the scenario has them in one section or in several.
    """

    def __init__(self, build: Callable[[View], Scheduler], view: View) -> None:
        fleet = views_by_likeness(view)
        moving = [one for one in fleet if one.speed]
        renumbered = dict(zip((one.charger for one in moving), views_among(moving), strict=True))
        self._views = [renumbered.get(one.charger, one) for one in fleet]
        self._of_kind: dict[int, Scheduler] = {}
        self._first: View | None = None
        draws = view.rng.bit_generator.state
        for own in self._views:
            if own.kind in self._of_kind:
                continue
            if not own.speed:
                self._of_kind[own.kind] = Standing(Standing.Keys(), own)
                continue
            view.rng.bit_generator.state = draws  # so that all kinds come to the same territories
            self._of_kind[own.kind] = scheduler = build(own)
            if self._first:
                scheduler.work_with(self._of_kind[self._first.kind])
            self._first = self._first or own

    def decide(self, view: View) -> Action:
        own = self._views[view.charger]
        return aimed(own, self._of_kind[own.kind].decide(own))

    def finish(self, view: View) -> None:
        if self._first:
            self._of_kind[self._first.kind].finish(self._first)
