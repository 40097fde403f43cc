"""From views to observations, and from a policy's answers to the engine's actions.

The environments and `as_scheduler` both go through here, which is why they give the same runs.
"""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wrsn.common.arrays import Indices, Mask
from wrsn.errors import InputError, Problem, RunError
from wrsn.learning.options import LearningOptions, read_options
from wrsn.strategies import Action, View
from wrsn.strategies.scheduler import place_of
from wrsn.strategies.schedulers.aiming import aimed
from wrsn.strategies.schedulers.candidates import FEATURES, USUAL_STAY, Candidates, Choices
from wrsn.strategies.schedulers.itinerary import Itinerary, Rest, Step, Visit
from wrsn.strategies.schedulers.plugin import KeyedFactory

# A continuous action's third number shortens or lengthens the stay by up to this factor.
STAY_RANGE = 10.0
_TIME_TO_LIVE = FEATURES.index("time_to_live")


class Question(NamedTuple):
    """What a policy is shown, and what its answer will mean."""

    observation: Any
    mask: Mask
    choices: Choices
    shown: Indices | None  # the rows of `choices` in the order shown, unless that is their own


class Controls:
    """Turns views into a policy's observations, and its answers into actions, for one run."""

    def __init__(self, options: LearningOptions, view: View) -> None:
        self.options = options
        self._candidates = Candidates(view)
        self._itineraries = [Itinerary() for _ in range(view.chargers)]
        self._stay = options.stay.seconds(view)
        self._pause = USUAL_STAY.seconds(view)  # the rest that follows an action that is not allowed
        self._corner = view.positions.min(axis=0)
        self._extent = view.positions.max(axis=0) - self._corner

    def next_step(self, view: View) -> Action | Question:
        """The charger's next action, if there is nothing to choose. Otherwise the question to answer."""
        if action := self._itineraries[view.charger].resume(view):
            return aimed(view, action)
        choices = self._candidates.choices(view)
        if not (np.count_nonzero(choices.allowed) or self.options.is_continuous):
            return self._candidates.rest(view)
        return self._show(view, choices)

    def question(self, view: View) -> Question:
        """What the charger would be shown now, whether or not it has a choice to make."""
        return self._show(view, self._candidates.choices(view))

    def _show(self, view: View, choices: Choices) -> Question:
        options, features, mask, shown = self.options, choices.features, choices.allowed, None
        if options.is_continuous:
            places = (choices.places - self._corner) / np.where(self._extent > 0, self._extent, 1)
            features = np.hstack([features, places.clip(0, 1)], dtype=np.float32)
        rows = view.stops.most if view.has_stops else None
        if options.most_urgent:
            rows = options.most_urgent
            shown = np.lexsort([features[:, _TIME_TO_LIVE], ~mask])[:rows]
            features, mask = features[shown], mask[shown]
        if rows is not None and rows > len(mask):
            missing = 0, rows - len(mask)
            features, mask = np.pad(features, (missing, (0, 0))), np.pad(mask, missing)

        if options.observation:
            observation = options.observation(view)
            if isinstance(observation, np.ndarray):  # one of the view's own would go on changing
                observation = observation.copy()
        else:
            observation = features.ravel() if options.flat else features
        return Question(observation, mask, choices, shown)

    def order_for(self, view: View, question: Question, answer: Any) -> Step:
        """What an answer tells the charger to do.

        This changes nothing, so a refused answer can be given again.
        """
        if self.options.is_continuous:
            return self._continuous_order(view, answer)
        row = _checked_row(answer, len(question.mask))
        if not question.mask[row]:
            return Rest(view.now + self._pause)
        return question.choices.visit(row if question.shown is None else question.shown.item(row), self._stay)

    def begin(self, view: View, order: Step) -> Action:
        return aimed(view, self._itineraries[view.charger].begin(view, order))

    def _continuous_order(self, view: View, answer: Any) -> Step:
        x, y, stretch = _checked_triple(answer)
        spot = self._corner + self._extent * (np.array([x, y]) + 1) / 2
        place = place_of(view.travel.outside(spot[None]), 0)
        node = None
        if view.serves_one:  # no policy could hit a node exactly
            node = int(np.where(view.chargeable, np.hypot(*(view.positions - spot).T), np.inf).argmin())
            place = place_of(view.positions, node)
        if not view.within_trip(np.array([place])).item():
            return Rest(view.now + self._pause)
        return Visit(node, place=place, seconds=self._stay * STAY_RANGE**stretch)


def _checked_row(answer: Any, rows: int) -> int:
    try:
        row = operator.index(answer)
    except TypeError:
        row = -1
    if not 0 <= row < rows:
        raise RunError(f"{answer!r:.60} is not an action. Give a whole number from 0 to {rows - 1}.")
    return row


def _checked_triple(answer: Any) -> list[float]:
    """The three numbers of a continuous action, cut to -1 to 1, since policies add noise to theirs."""
    try:
        numbers = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if numbers.shape != (3,) or np.isnan(numbers).any():
        raise RunError(f"{answer!r:.60} is not an action. Give x, y and a stay, each from -1 to 1.")
    triple: list[float] = numbers.clip(-1, 1).tolist()
    return triple


def as_scheduler(policy: Callable[..., Any], *, with_mask: bool = False, **options: Any) -> KeyedFactory:
    """Makes a scheduler of a trained policy, so that it can be compared with the other strategies.

    Args:
        policy: a function from an observation to an action.
        with_mask: whether to call it as `policy(observation, mask)`, with the actions that are allowed.
        **options: those of the environment that it was trained in.

    Returns:
        A scheduler's factory, for `wrsn.simulate` or the `schedulers` of `wrsn.run`.

    Examples:
        With `most_urgent`, action 0 is the node with the least time to live.

        >>> import wrsn
        >>> neediest = wrsn.learning.as_scheduler(lambda observation: 0, most_urgent=5)
        >>> run = wrsn.simulate({"horizon": "1 d", "network": {"nodes": {"count": 100}}}, neediest)
        >>> run.summary["visits"] > 0
        True
    """
    if not callable(policy):
        remedy = "Give a function from an observation to an action."
        raise InputError(Problem("policy", f"{policy!r:.60} cannot be called", remedy))
    # What only an environment uses is no part of a run's key.
    used = replace(read_options(options), observation_space=None, reward=None, plugins=None)
    return KeyedFactory(partial(PolicyScheduler, policy, with_mask, used), used.strategy)


class PolicyScheduler:
    """A trained policy as a scheduler, so that it can be compared like any other."""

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
