"""A copy of an environment steps as the original does, and neither disturbs the other."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.utils import OrderEnforcingWrapper

import wrsn
from tests.worlds import small
from wrsn.learning import ChargingEnv, FleetEnv

SPOTS = {"every": "100 s", "duration": "100 s", "radius": "20 m", "factor": 2}
WORLD = {"chargers.capacity": 1500, "horizon": 4000, "network.traffic.hot_spots": SPOTS}
RECLUSTERING = {"from": "fcm", "recluster_every": "30 s"}

both_ways = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))], ids=["deepcopy", "pickle"]
)


def noisy_and_counting():
    calls = []
    return {
        "observation": lambda view: view.energy + view.rng.random(),
        "reward": lambda view, seconds: calls.append(seconds) or len(calls),
        "strategy": RECLUSTERING,
    }


def steps(env, count):
    """Random actions, and a new episode after the end, so that every random stream plays a part."""
    seen = []
    for _ in range(count):
        seen.append(env.step(env.action_space.sample()))
        if seen[-1][2] or seen[-1][3]:
            seen.append(env.reset())
    return [*seen, env.reset()]


@both_ways
@pytest.mark.parametrize(
    "options",
    [dict, lambda: {"action": "continuous"}, lambda: {"strategy": RECLUSTERING}, noisy_and_counting],
    ids=["nodes", "continuous", "stops", "own"],
)
def test_a_copy_in_the_middle_of_an_episode(copied, options):
    env = ChargingEnv(small(WORLD), **options())
    env.reset(seed=1)
    env.action_space.seed(2)
    for _ in range(6):
        env.step(env.action_space.sample())
        env.view.rng.random()
    twin = copied(copied(env))
    assert twin.view.now == env.view.now > 0
    assert data_equivalence(steps(twin, 8), steps(env, 8), exact=True)


@both_ways
def test_wrappers_and_action_masks(copied):
    env = gymnasium.make("wrsn/Charging-v0", scenario=small(WORLD), max_episode_steps=5)
    assert data_equivalence(copied(env).reset(seed=3), env.reset(seed=3), exact=True)
    env.action_space.seed(0)
    env.step(env.unwrapped.action_masks().argmax())
    assert (copied(env.unwrapped.action_masks)() == env.unwrapped.action_masks()).all()
    assert data_equivalence(steps(copied(env), 8), steps(env, 8), exact=True)


@both_ways
def test_a_copy_of_an_episode_that_is_over(copied):
    env = ChargingEnv(small({"horizon": 20}))
    env.reset(seed=0)
    while not env.step(0)[3]:
        pass
    with pytest.raises(wrsn.RunError, match="the episode is over"):
        copied(env).step(0)


@both_ways
def test_a_function_that_refers_to_its_environment_follows_the_copy(copied):
    env = ChargingEnv(small(WORLD), reward=lambda view, seconds: env.view.now)
    env.reset(seed=0)
    _, reward, _, _, info = copied(env).step(0)
    assert reward == info["time_s"] > env.view.now == 0


@both_ways
def test_a_fleet(copied):
    def turns(env, count):
        seen = []
        for agent in env.agent_iter(count):
            seen.append((agent, env.last()))
            env.step(env.action_space(agent).sample(env.last()[0]["action_mask"]))
        return seen

    env = OrderEnforcingWrapper(FleetEnv(small({**WORLD, "chargers.count": 3}), strategy=RECLUSTERING))
    env.reset(seed=0)
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(number)
    turns(env, 7)
    twin = copied(env)
    assert data_equivalence(turns(twin, 9), turns(env, 9), exact=True)
    twin.reset(), env.reset()
    assert twin.infos == env.infos


def with_router(tmp_path, costs):
    (tmp_path / "helper.py").write_text("calls = []\n")
    (tmp_path / "plugin.py").write_text(
        "import numpy\nclass Mine:\n    def link_costs(self, view):\n        import helper\n"
        f"        helper.calls.append(1)\n        return {costs}\nROUTERS = {{'mine': Mine}}\n"
    )
    strategy = {"routing": "mine", "reroute_every": "10 s"}
    env = ChargingEnv(small(WORLD), strategy=strategy, plugins=[tmp_path / "plugin.py"])
    env.reset(seed=0)
    for action in range(4):
        env.step(action)
    return env


@pytest.mark.thorough
def test_a_plugin_that_keeps_state_goes_along_to_another_process(tmp_path):
    env = with_router(tmp_path, "view.length ** (len(helper.calls) % 3)")
    script = "import pickle, sys; e = pickle.load(sys.stdin.buffer); e.step(5); print(e.view.energy.tolist())"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(env), capture_output=True)
    env.step(5)
    assert done.stdout.decode().strip() == str(env.view.energy.tolist()), done.stderr


def test_an_episode_that_cannot_be_repeated_is_refused(tmp_path):
    env = with_router(tmp_path, "numpy.random.default_rng().random(len(view.length))")
    with pytest.raises(wrsn.RunError, match="the same actions gave another episode"):
        copy.deepcopy(env)
