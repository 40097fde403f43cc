"""A strategy with every key settled, ready to build a fresh scheduler for each run."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wrsn.errors import InputError, Problem
from wrsn.network.state import NetworkState
from wrsn.strategies.members import Members
from wrsn.strategies.on_demand import OnDemand
from wrsn.strategies.options import Options
from wrsn.strategies.periodic import PeriodicTour
from wrsn.strategies.placement import Method, Placer
from wrsn.strategies.planned import Planned
from wrsn.strategies.presets import LATER_PRESETS, METHODS, NODE_VISITING, PRESETS, STOP_VISITING
from wrsn.strategies.rules import RULES
from wrsn.strategies.stops import StopKeeper
from wrsn.strategies.urgent import Urgent
from wrsn.strategies.view import Scheduler, View

Factory = Callable[..., Scheduler]

_BUILT_IN: dict[str, Callable[[Options, View], Scheduler]] = {
    "urgent": Urgent,
    "planned": Planned,
    "periodic-tsp": PeriodicTour,
    **dict.fromkeys(RULES, OnDemand),
}


@dataclass(frozen=True)
class Registry:
    """A user's own schedulers and clustering methods, by the names that scenarios call them."""

    schedulers: Mapping[str, Factory] = field(default_factory=dict)
    methods: Mapping[str, Method] = field(default_factory=dict)

    def __post_init__(self) -> None:
        problems = []
        for name, code in (*self.schedulers.items(), *self.methods.items()):
            place = f"plug-in {name!r}"
            if name in (*PRESETS, *STOP_VISITING, *METHODS) and name not in LATER_PRESETS:
                problems.append(Problem(place, "that name is built in", "Choose another."))
            elif not callable(code):
                remedy = "Give the class or function itself, so that each run starts afresh."
                problems.append(Problem(place, f"{code!r} cannot be called", remedy))
        if problems:
            raise InputError(*problems)


@dataclass(frozen=True, eq=False)
class Strategy:
    name: str
    options: dict[str, Any]  # just the keys that it uses, in SI: its identity
    warnings: tuple[Problem, ...]  # about keys that it was given and does not use
    _typed: dict[str, Any] = field(repr=False)
    _settings: Options = field(repr=False)
    _factory: Factory | None = field(repr=False)
    _method: Method | None = field(repr=False)

    def written(self) -> dict[str, Any]:
        """Keys that, as a strategy's own, give this strategy again."""
        return copy.deepcopy(self._typed)

    @property
    def code(self) -> tuple[Callable[..., Any], ...]:
        """The user's own callables that it runs."""
        return tuple(code for code in (self._factory, self._method) if code is not None)

    @property
    def charges(self) -> bool:
        return self._settings.scheduler != "none"

    @property
    def visits_nodes(self) -> bool:
        return self._settings.scheduler in NODE_VISITING or self._settings.service == "members"

    @property
    def threshold(self) -> float | None:
        """The share of capacity at which a node asks for charge, if nodes ask."""
        return self._settings.threshold if "threshold" in self.options else None

    def stop_keeper(self, state: NetworkState, rng: np.random.Generator) -> StopKeeper | None:
        if "recluster_every" not in self.options:
            return None
        placer = Placer(self._settings, self._method, state, rng)
        return StopKeeper(placer, state, self._settings.recluster_every, self._settings.method != "anywhere")

    def scheduler(self, view: View) -> Scheduler:
        settings = self._settings
        if self._factory is not None:
            return self._factory(**copy.deepcopy(settings.parameters))
        return (Members if settings.service == "members" else _BUILT_IN[settings.scheduler])(settings, view)
