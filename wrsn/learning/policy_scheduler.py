"""A trained policy as a scheduler, so that it can be compared like any other."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from wrsn.errors import InputError, Problem
from wrsn.learning.controls import Controls, Question
from wrsn.learning.options import LearningOptions, read_options
from wrsn.strategies import Action, View
from wrsn.strategies.schedulers.plugin import KeyedFactory


def as_scheduler(policy: Callable[..., Any], *, with_mask: bool = False, **options: Any) -> KeyedFactory:
    """A scheduler for `wrsn.simulate` and `wrsn.run` that asks `policy(observation)` for each action.

    `options` are those of the environment that it was trained in. With `with_mask`, the call is
    `policy(observation, mask)`.
    """
    if not callable(policy):
        remedy = "Give a function from an observation to an action."
        raise InputError(Problem("policy", f"{policy!r:.60} cannot be called", remedy))
    # What only an environment uses is no part of a run's key.
    used = replace(read_options(options), observation_space=None, reward=None, plugins=None)
    return KeyedFactory(partial(PolicyScheduler, policy, with_mask, used), used.strategy)


class PolicyScheduler:
    def __init__(self, policy: Callable[..., Any], with_mask: bool, options: LearningOptions) -> None:
        self._policy, self._with_mask, self._options = policy, with_mask, options
        self._controls: Controls | None = None

    def decide(self, view: View) -> Action:
        if self._controls is None:
            self._controls = Controls(self._options, view)
        step = self._controls.next_step(view)
        if not isinstance(step, Question):
            return step
        if self._with_mask:
            answer = self._policy(step.observation, step.mask.copy())
        else:
            answer = self._policy(step.observation)
        return self._controls.begin(view, self._controls.order_for(view, step, answer))
