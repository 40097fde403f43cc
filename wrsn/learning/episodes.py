"""The engine, stepped from one choice of a policy to the next. Both environments are thin layers on this."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem, RunError, whole_number
from wrsn.experiment.plugins.discovery import load_plugins
from wrsn.experiment.plugins.packing import fresh_copy, pack
from wrsn.learning.controls import Controls, Question
from wrsn.learning.options import LearningOptions, PackedOptions, read_options, training_seed
from wrsn.network import deploy
from wrsn.scenario import Scenario, ScenarioLike, as_scenario
from wrsn.scenario.loading import starter_scenario
from wrsn.simulation import Engine
from wrsn.strategies import resolve
from wrsn.strategies.schedulers.itinerary import Step
from wrsn.strategies.schedulers.plugin import KeyedFactory

_DAY = 86400.0
_NAME = "policy"


def with_one_strategy(scenario: Scenario, name: str, keys: Mapping[str, Any]) -> Scenario:
    """The scenario as a learner meets it: nothing after the end of the lifetime counts."""
    changes = {"strategies": {name: keys}, "baseline": None, "sweep": {}, "run_until": "lifetime"}
    return scenario.with_changes(changes)


def _refuse_doubtful_name(scenario: Scenario, strategy: object) -> None:
    """Refuses a name that the scenario also defines.

    `as_scheduler` knows no scenario, and must mean the same by it.
    """
    if isinstance(strategy, str) and (keys := scenario.strategies.get(strategy)):
        preset = {"from": strategy}
        if (own := preset | dict(keys)) != preset:
            cause = f"strategy={strategy!r} may mean the preset, or this strategy with its {listed(keys)}"
            remedy = f"Write strategy={preset} for the preset, or strategy={own} for this one."
            raise InputError(scenario.problem(("strategies", strategy), cause, remedy))


class _Past(NamedTuple):
    """All that it takes to bring a new episode to where another one is."""

    seed: int
    orders: list[tuple[Step, Mapping[str, Any]]]  # each with the state of `view.rng` when it was given
    rng: Mapping[str, Any]
    observation: Any
    rewarded_until: float
    terminated: bool
    truncated: bool
    energy: Floats  # to check that the new one has come to the same state


class Episode:
    """One run. `view` and `question` are those of the charger that must choose, or that chose last."""

    def __init__(self, packed: bytes, options: LearningOptions, seed: int) -> None:
        scenario, strategy = fresh_copy(packed)
        self._seed, self._reward = seed, options.reward
        self._orders: list[tuple[Step, Mapping[str, Any]]] = []
        self._engine = Engine(deploy(scenario, seed), strategy, frames=False)
        self._decisions = self._engine.decisions()
        self.views = self._engine.views
        self.view = self.views[0]
        self.controls = Controls(options, self.view)
        self._rewarded_until = 0.0
        self._summary: Mapping[str, Any] | None = None  # once the run is over
        self.terminated = self.truncated = False
        self._naming_failures = self._engine.naming_failures()
        with self._naming_failures:
            self.question = self._next_question()

    def step(self, answer: Any) -> float:
        """Carries the answer out, goes on to the next choice or to the end, and gives the reward."""
        if self.terminated or self.truncated:
            raise RunError("the episode is over. Call reset() to begin another.")
        # A run can end with nothing ever to choose. Its one step then only tells of that.
        if self._summary is None:
            self._carry_out(self.controls.order_for(self.view, self.question, answer))
        if self._summary is not None:
            self.truncated = self._summary["censored"]
            self.terminated = not self.truncated
        seconds, self._rewarded_until = self.view.now - self._rewarded_until, self.view.now
        return seconds / _DAY if self._reward is None else float(self._reward(self.view, seconds))

    def info(self) -> dict[str, Any]:
        info: dict[str, Any] = {"seed": self._seed, "time_s": self.view.now, "charger": self.view.charger}
        if self._summary and (self.terminated or self.truncated):
            info["summary"] = dict(self._summary)
        return info

    def past(self) -> _Past:
        return _Past(
            self._seed,
            self._orders,
            self.view.rng.bit_generator.state,
            self.question.observation,
            self._rewarded_until,
            self.terminated,
            self.truncated,
            self.view.energy.copy(),
        )

    @classmethod
    def replayed(cls, packed: bytes, options: LearningOptions, past: _Past) -> "Episode":
        """A copy of this episode.

        The engine's loop is a generator, which cannot be copied, so a copy is run again.

        The user's functions are not called meanwhile, since they may remember what they have seen.
        """
        episode = cls(packed, replace(options, observation=None), past.seed)
        generator = episode.view.rng.bit_generator
        for order, generator.state in past.orders:
            if episode._summary is None:
                episode._carry_out(order)
        if not np.array_equal(episode.view.energy, past.energy):
            raise RunError(
                "the environment cannot be copied, since the same actions gave another episode."
                " Let plug-ins draw random numbers only from the `rng` that they are given."
            )
        generator.state = past.rng
        episode.controls.options = options
        episode.question = episode.question._replace(observation=past.observation)
        episode._rewarded_until = past.rewarded_until
        episode.terminated, episode.truncated = past.terminated, past.truncated
        return episode

    def _carry_out(self, order: Step) -> None:
        rng = self.view.rng.bit_generator.state  # the user's code may have drawn from it
        if self._orders and self._orders[-1][1] == rng:
            rng = self._orders[-1][1]  # saves memory in a long episode
        self._orders.append((order, rng))
        with self._naming_failures:
            self._engine.act(self.controls.begin(self.view, order))
            self.question = self._next_question()

    def _next_question(self) -> Question:
        for view in self._decisions:
            step = self.controls.next_step(view)
            if isinstance(step, Question):
                self.view = view
                return step
            self._engine.act(step)
        self._summary = self._engine.result().summary
        return self.controls.question(self.view)


class Episodes:
    """Begins the episodes of one environment. Each has a new copy of the plug-ins."""

    def __init__(self, scenario: ScenarioLike | None, options: Mapping[str, Any]) -> None:
        self.options = read_options(options)
        given = starter_scenario() if scenario is None else as_scenario(scenario)
        _refuse_doubtful_name(given, options.get("strategy"))
        own = with_one_strategy(given, _NAME, {**self.options.strategy, "scheduler": _NAME})
        # The strategy is a plug-in's, as under `as_scheduler`. Its scheduler is never built.
        policy = KeyedFactory(object, {})
        registry = replace(load_plugins(self.options.plugins).registry, schedulers={_NAME: policy})
        own = own.with_transfers(registry.transfers)
        strategy = resolve(own, _NAME, registry)
        self._packed = pack(own, strategy)
        self._latest: Episode | None = None

        if self.sample.view.has_stops and not (self.sample.view.stops.most or self.options.most_urgent):
            cause = f"the method {strategy.options['method']} gives no fixed number of stops"
            raise InputError(Problem("strategy", cause, "Use a clustering method, or set most_urgent."))

    def __getstate__(self) -> tuple[bytes, PackedOptions, _Past | None]:
        return self._packed, PackedOptions.of(self.options), self._latest.past() if self._latest else None

    def __setstate__(self, state: tuple[bytes, PackedOptions, _Past | None]) -> None:
        self._packed, options, past = state
        self.options = options.unpacked()
        self._latest = Episode.replayed(self._packed, self.options, past) if past else None

    @cached_property
    def sample(self) -> Episode:
        """An episode to take the shapes of spaces from."""
        return self._episode(training_seed(np.random.default_rng(0)))

    def begin(self, rng: np.random.Generator, reset_options: Mapping[str, Any] | None) -> Episode:
        """Begins an episode on the network of `reset_options["seed"]`, or else on a new network."""
        seed = (reset_options or {}).get("seed")
        self._latest = self._episode(training_seed(rng) if seed is None else whole_number(seed, "seed", 0))
        return self._latest

    @property
    def latest(self) -> Episode:
        if self._latest is None:
            raise RunError("no episode has begun. Call reset() first.")
        return self._latest

    def _episode(self, seed: int) -> Episode:
        return Episode(self._packed, self.options, seed)
