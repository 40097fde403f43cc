"""The engine, stepped from one choice of a policy to the next. Both environments are thin layers on this."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from wrsn.arguments import whole_number
from wrsn.errors import InputError, Problem, RunError, warn_of
from wrsn.experiment.plugins.discovery import load_plugins
from wrsn.learning.controls import Controls, Question
from wrsn.learning.options import LearningOptions, read_options
from wrsn.learning.training_seeds import training_seed
from wrsn.network import deploy
from wrsn.scenario import Scenario, ScenarioLike, as_scenario, file_warnings
from wrsn.scenario.starter import starter_scenario
from wrsn.simulation import Engine
from wrsn.strategies import Strategy, resolve
from wrsn.strategies.schedulers.plugin import KeyedFactory
from wrsn.wording import listed

_DAY = 86400.0
_NAME = "policy"


def with_one_strategy(scenario: Scenario, name: str, keys: Mapping[str, Any]) -> Scenario:
    """The scenario as a learner meets it: nothing after the end of the lifetime counts."""
    changes = {"strategies": {name: keys}, "baseline": None, "sweep": {}, "run_until": "lifetime"}
    return scenario.with_changes(changes)


def _unused_keys(scenario: Scenario, strategy: object) -> Iterator[Problem]:
    """A name means the preset here, as it must for `as_scheduler`, which knows no scenario."""
    if isinstance(strategy, str) and (keys := scenario.strategies.get(strategy)):
        cause = f"strategy={strategy!r} means the preset, without the scenario's {listed(keys)}"
        yield scenario.problem(("strategies", strategy), cause, "Give `strategy` a mapping of the keys.")


class Episode:
    """One run. `view` and `question` are those of the charger that must choose, or that chose last."""

    def __init__(self, scenario: Scenario, strategy: Strategy, options: LearningOptions, seed: int) -> None:
        self._seed, self._reward = seed, options.reward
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
            order = self.controls.order_for(self.view, self.question, answer)
            with self._naming_failures:
                self._engine.act(self.controls.begin(self.view, order))
                self.question = self._next_question()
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
    """Begins the episodes of one environment. `sample` is one of them, to take the shapes of spaces from."""

    def __init__(self, scenario: ScenarioLike | None, options: Mapping[str, Any]) -> None:
        self.options = read_options(options)
        given = starter_scenario() if scenario is None else as_scenario(scenario)
        self._scenario = with_one_strategy(given, _NAME, {**self.options.strategy, "scheduler": _NAME})
        # The strategy is a plug-in's, as under `as_scheduler`. Its scheduler is never built.
        policy = KeyedFactory(object, {})
        registry = replace(load_plugins(self.options.plugins).registry, schedulers={_NAME: policy})
        self._scenario = self._scenario.with_transfers(registry.transfers)
        self._strategy = resolve(self._scenario, _NAME, registry)
        unused = _unused_keys(given, options.get("strategy"))
        warn_of((*file_warnings(given), *unused, *self._strategy.warnings), stacklevel=3)
        self._latest: Episode | None = None

        self.sample = self._episode(training_seed(np.random.default_rng(0)))
        if self.sample.view.has_stops and not (self.sample.view.stops.most or self.options.most_urgent):
            cause = f"the method {self._strategy.options['method']} gives no fixed number of stops"
            raise InputError(Problem("strategy", cause, "Use a clustering method, or set most_urgent."))

    def begin(self, rng: np.random.Generator, reset_options: Mapping[str, Any] | None) -> Episode:
        """On the network of `reset_options["seed"]`, or else on a new one."""
        seed = (reset_options or {}).get("seed")
        self._latest = self._episode(training_seed(rng) if seed is None else whole_number(seed, "seed", 0))
        return self._latest

    @property
    def latest(self) -> Episode:
        if self._latest is None:
            raise RunError("no episode has begun. Call reset() first.")
        return self._latest

    def _episode(self, seed: int) -> Episode:
        return Episode(self._scenario, self._strategy, self.options, seed)
