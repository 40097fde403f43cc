"""The Gymnasium spaces of an environment."""

from typing import Any

import numpy as np
from gymnasium import spaces

from wrsn.errors import InputError, Problem
from wrsn.learning.episodes import Episodes


def action_space(episodes: Episodes) -> spaces.Space[Any]:
    if episodes.options.is_continuous:
        return spaces.Box(-1, 1, (3,), np.float32)
    return spaces.Discrete(len(episodes.sample.question.mask))


def observation_space(episodes: Episodes) -> spaces.Space[Any]:
    options, sample = episodes.options, episodes.sample.question.observation
    if options.observation is None:
        return spaces.Box(0, 1, sample.shape, np.float32)
    if options.observation_space is not None:
        theirs: spaces.Space[Any] = options.observation_space
        return theirs
    if not isinstance(sample, np.ndarray) or sample.dtype.kind != "f":
        remedy = "Return a NumPy array of floats, or give `observation_space` too."
        raise InputError(Problem("observation", f"the space of {sample!r:.60} is not known", remedy))
    return spaces.Box(-np.inf, np.inf, sample.shape, sample.dtype.type)
