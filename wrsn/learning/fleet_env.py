"""The PettingZoo environment."""

import copy
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Dict, Space
from pettingzoo import AECEnv

from wrsn.learning import spaces
from wrsn.learning.episodes import Episodes
from wrsn.scenario import ScenarioLike
from wrsn.strategies import View


class FleetEnv(AECEnv):  # type: ignore[misc]
    """A PettingZoo environment in which each charger is an agent, and has its turn when it is free.

    All get the same reward. With discrete actions, an observation is a mapping of `observation` and
    `action_mask`.

    Args:
        scenario, **options: as for `ChargingEnv`.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "wrsn_fleet_v0",
        "render_modes": [],
        "is_parallelizable": False,
    }
    render_mode = None

    def __init__(self, scenario: ScenarioLike | None = None, **options: Any) -> None:
        super().__init__()
        self._episodes = Episodes(scenario, options)
        self._rng = np.random.default_rng()
        sample = self._episodes.sample
        self.possible_agents = [f"charger_{view.charger}" for view in sample.views]
        seen = spaces.observation_space(self._episodes)
        if not self._episodes.options.is_continuous:
            seen = Dict(observation=seen, action_mask=Box(0, 1, sample.question.mask.shape, np.int8))
        self.observation_spaces = {agent: copy.deepcopy(seen) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.action_space(self._episodes) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins an episode.

        `seed` decides which new networks follow. `options={"seed": n}` picks the scenario's network n.
        """
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episodes.begin(self._rng, options)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._tell_agents(reward=0.0)

    def observe(self, agent: str) -> Any:
        episode = self._episodes.latest
        view = episode.views[self.possible_agents.index(agent)]
        question = episode.question if view is episode.view else episode.controls.question(view)
        observation = copy.deepcopy(question.observation)
        if self._episodes.options.is_continuous:
            return observation
        return {"observation": observation, "action_mask": question.mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        episode = self._episodes.latest
        if episode.terminated or episode.truncated:
            self._was_dead_step(action)
            return
        reward = episode.step(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._tell_agents(reward)
        self._accumulate_rewards()

    @property
    def view(self) -> View:
        """All that a scheduler would know now, for the charger whose turn it is."""
        return self._episodes.latest.view

    def _tell_agents(self, reward: float) -> None:
        episode = self._episodes.latest
        self.agent_selection: str = self.possible_agents[episode.view.charger]
        self.rewards = dict.fromkeys(self.agents, reward)
        self.terminations = dict.fromkeys(self.agents, episode.terminated)
        self.truncations = dict.fromkeys(self.agents, episode.truncated)
        self.infos = {agent: episode.info() for agent in self.agents}
