"""The Gymnasium environment."""

from typing import Any

import gymnasium

from wrsn.common.arrays import Mask
from wrsn.learning import spaces
from wrsn.learning.episodes import Episodes
from wrsn.scenario import ScenarioLike
from wrsn.strategies import View


class ChargingEnv(gymnasium.Env[Any, Any]):
    """A Gymnasium environment in which a step is one visit of a charger.

    The action says where the charger goes, and the reward is the days that pass until the next choice. With
    several chargers, each step is for whichever is free.

    Args:
        scenario: a path, a mapping or a loaded scenario; by default the one that `wrsn new` writes.
        **options: such as `stay`, `most_urgent` and `reward`. docs/learning.md describes them.
    """

    def __init__(self, scenario: ScenarioLike | None = None, **options: Any) -> None:
        self._episodes = Episodes(scenario, options)
        self.action_space = spaces.action_space(self._episodes)
        self.observation_space = spaces.observation_space(self._episodes)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begins an episode.

        `seed` decides which new networks follow. `options={"seed": n}` picks the scenario's network n.
        """
        super().reset(seed=seed)
        episode = self._episodes.begin(self.np_random, options)
        return episode.question.observation, episode.info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self._episodes.latest
        reward = episode.step(action)
        return episode.question.observation, reward, episode.terminated, episode.truncated, episode.info()

    def action_masks(self) -> Mask:
        """Which actions are allowed now. MaskablePPO calls it by this name."""
        return self._episodes.latest.question.mask.copy()

    @property
    def view(self) -> View:
        """All that a scheduler would know now."""
        return self._episodes.latest.view
