"""The environments against their libraries' own checks, against stories worked by hand, and against the same
policy as a scheduler."""

import ast
import math
import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import wrsn
from tests.worlds import CONTACT, by_hand, small
from wrsn.learning import FEATURES, ChargingEnv, FleetEnv, as_scheduler

BUSY = {"network.traffic.scale": 2.5, "chargers.capacity": 1500, "horizon": 4000}
FLEET = {**BUSY, "network.traffic.scale": 6, "chargers.count": 3}
# Batteries hold 1000 J, and the charger drives 1 m/s and gives 5 W, so the usual stay is 6 s.
TWO = {"x": [40, 0], "y": [0, 30], "drain": [1, 0.5], "energy": [500, 400]}


def energies(view):
    return view.energy


def by_observation(observation, mask):
    """Any allowed action, but always the same for one observation."""
    return np.flatnonzero(mask)[int(np.sum(observation) * 1e4) % mask.sum()] if mask.any() else 0


def by_urgency(observation, mask):
    return (observation.reshape(len(mask), -1)[:, FEATURES.index("urgency")] * mask).argmax()


def toward_urgency(observation, mask):
    x, y = observation[observation[:, FEATURES.index("urgency")].argmax(), -2:]
    return np.array([2 * x - 1, 2 * y - 1, 0.2], np.float32)


KINDS = {
    "nodes": (by_urgency, {}),
    "any node": (by_observation, {"stay": "full"}),
    "masked": (lambda observation, mask: 3, {}),
    "most urgent": (by_urgency, {"most_urgent": 4, "flat": True, "stay": "20 s"}),
    "stops": (by_urgency, {"strategy": "fcm"}),
    "fewer stops than rows": (by_urgency, {"strategy": {"from": "kmeans", "clusters": "cover"}}),
    "priced routes": (by_urgency, {"strategy": {"routing": "priced"}}),
    "continuous": (toward_urgency, {"action": "continuous"}),
    "own": (lambda energy, mask: energy.argmin(), {"observation": energies, "reward": lambda view, s: s}),
}


@pytest.mark.filterwarnings("error", "ignore:.*infinity")
@pytest.mark.parametrize("kind", ["nodes", "most urgent", "stops", "continuous", "own"])
def test_gymnasiums_check(kind):
    check_env(gymnasium.make("wrsn/Charging-v0", scenario=small(BUSY), **KINDS[kind][1]).unwrapped)


@pytest.mark.parametrize("kind", ["nodes", "stops", "continuous", "own"])
def test_pettingzoos_checks(kind):
    api_test(FleetEnv(small(FLEET), **KINDS[kind][1]), num_cycles=60)
    seed_test(lambda: FleetEnv(small(FLEET), **KINDS[kind][1]), num_cycles=5)


@pytest.mark.parametrize("world", [BUSY, {**FLEET, "chargers.transfer": CONTACT}], ids=["one", "fleet"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.thorough
def test_a_policy_gives_the_same_run_in_both_environments_and_as_a_scheduler(kind, world):
    (policy, options), scenario = KINDS[kind], small({**world, "run_until": "lifetime"})
    expected = wrsn.simulate(scenario, as_scheduler(policy, with_mask=True, **options), seed=2).summary
    assert not expected["censored"]
    lifetime = pytest.approx(expected["lifetime_s"] / (1 if "reward" in options else 86400), rel=1e-9)

    env = ChargingEnv(scenario, **options)
    (observation, info), total = env.reset(options={"seed": 2}), 0
    while "summary" not in info:
        observation, reward, terminated, truncated, info = env.step(policy(observation, env.action_masks()))
        assert observation in env.observation_space
        total += reward
    assert (total, terminated, truncated, info["summary"]) == (lifetime, True, False, expected)

    fleet = FleetEnv(scenario, **options)
    fleet.reset(options={"seed": 2})
    totals = dict.fromkeys(fleet.agents, 0)
    for agent in fleet.agent_iter():
        seen, reward, terminated, _, info = fleet.last()
        totals[agent] += reward
        arguments = (seen, None) if kind == "continuous" else (seen["observation"], seen["action_mask"])
        fleet.step(None if terminated else policy(*arguments))
    assert (list(totals.values()), info["summary"]) == ([lifetime] * len(totals), expected)


def test_the_observation_and_one_step(tmp_path):
    env = ChargingEnv(by_hand(tmp_path, TWO, {"chargers.capacity": 1000}))
    first, _ = env.reset()
    lives = [(math.log10(seconds / 6) + 3) / 10 for seconds in (500, 800)]
    expected = [[0.5, 0.2, lives[0], 1, 0.8, 1, 0, 1], [0.4, 0.1, lives[1], 0.625, 0.6, 0.625, 0, 1]]
    second, reward, *_ = env.step(0)
    assert first == pytest.approx(np.array(expected))
    # It drove 40 m and gave 30 J.
    assert reward * 86400 == pytest.approx(46)
    assert second[:, [0, 4, 7]] == pytest.approx(np.array([[0.484, 0, 0.93], [0.377, 1, 0.93]]))


def test_beam_urgency_adds_up_the_neighbors(tmp_path):
    friis = {"model": "friis", "alpha": 400, "beta": 10, "range": 10}  # 4 W at 0 m, 1 W at 10 m
    nodes = {"x": [0, 10, 50], "y": [0, 0, 0], "drain": [1, 0.5, 1], "energy": [500] * 3}
    observation, _ = ChargingEnv(by_hand(tmp_path, nodes, {"chargers.transfer": friis})).reset()
    assert observation[:, FEATURES.index("beam_urgency")] == pytest.approx([1, 3 / 4.5, 4 / 4.5])


def test_a_stop_stands_for_its_most_urgent_node(tmp_path):
    friis = {"model": "friis", "alpha": 400, "beta": 10, "range": 10}
    nodes = {"x": [10, 20, 80], "y": [0, 0, 0], "drain": [0.5, 1, 0.1], "energy": [300, 400, 900]}
    env = ChargingEnv(
        by_hand(tmp_path, nodes, {"chargers.transfer": friis}), strategy={"from": "kmeans", "clusters": 2}
    )
    observation, _ = env.reset()
    near = observation[:, 4].argmin()
    assert observation[[near, 1 - near]][:, [0, 4]] == pytest.approx(np.array([[0.4, 15 / 80], [0.9, 1]]))
    env.step(near)
    assert env.view.position == pytest.approx((15, 0))


def test_the_most_urgent_come_first_and_spare_rows_are_masked(tmp_path):
    env = ChargingEnv(by_hand(tmp_path, TWO | {"drain": [0.5, 1]}), most_urgent=3)
    observation, _ = env.reset()
    assert observation[:, 0] == pytest.approx([0.4, 0.5, 0])
    assert env.action_masks().tolist() == [True, True, False]
    env.step(0)
    assert env.view.position == (0, 30)


def test_a_masked_action_waits_for_the_usual_stay(tmp_path):
    env = ChargingEnv(by_hand(tmp_path, TWO | {"energy": [500, 1000]}), stay="1 h")
    env.reset()
    assert env.action_masks().tolist() == [True, False]
    assert (env.step(1)[4]["time_s"], env.view.position) == (6, (0, 0))


@pytest.mark.parametrize(
    ("transfer", "action", "place", "seconds"),
    [
        ("friis", [-1, 0, 1], (0, 15), 15 + 100),
        ("friis", [9, -9, -1], (40, 0), 40 + 1),
        (CONTACT, [-0.8, 0.5, 0], (0, 30), 30 + 10),
    ],
)
def test_a_continuous_action_is_a_place_and_a_stay(tmp_path, transfer, action, place, seconds):
    env = ChargingEnv(by_hand(tmp_path, TWO, {"chargers.transfer": transfer}), action="continuous", stay=10)
    env.reset()
    assert (env.step(action)[4]["time_s"], env.view.position) == (pytest.approx(seconds), place)


def test_a_claimed_node_is_masked_and_the_free_charger_is_next(tmp_path):
    env = FleetEnv(by_hand(tmp_path, TWO, {"chargers.count": 2}))
    env.reset()
    env.step(0)
    seen = env.observe(env.agent_selection)
    assert (env.agent_selection, seen["action_mask"].tolist()) == ("charger_1", [0, 1])
    assert seen["observation"][:, FEATURES.index("claimed")].tolist() == [1, 0]
    env.step(1)
    assert (env.agent_selection, env.view.now) == ("charger_1", 36)


def test_the_horizon_truncates_even_if_there_was_never_a_choice(tmp_path):
    env = ChargingEnv(by_hand(tmp_path, {"x": [5], "y": [0], "drain": [0]}, {"horizon": "2 d"}))
    env.reset()
    assert env.step(0)[1:4] == (2, False, True)
    with pytest.raises(wrsn.RunError, match="episode is over"):
        env.step(0)


def test_each_episode_has_a_new_network_that_no_scenario_can_list():
    env = ChargingEnv(small())
    seeds = [env.reset(seed=5)[1]["seed"], env.reset()[1]["seed"], env.reset(seed=5)[1]["seed"]]
    assert seeds[0] == seeds[2] != seeds[1]
    for seed in seeds:
        with pytest.raises(wrsn.InputError, match="not seeds"):
            small({"seeds": [seed]})


def test_an_observation_of_ones_own_does_not_change_afterward(tmp_path):
    env = ChargingEnv(by_hand(tmp_path, TWO), observation=energies)
    first, _ = env.reset()
    env.step(0)
    assert first.tolist() == [500, 400]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"most_urgent": 0}, "most_urgent: 0 is not allowed"),
        ({"stay": "3 m"}, "stay: '3 m' is not a stay. Give a time"),
        ({"action": "continous"}, "Did you mean 'continuous'"),
        ({"action": "continuous", "stay": "full"}, "no node to fill"),
        ({"reward": 1}, r"function of \(view, seconds\)"),
        ({"observation": energies, "flat": True}, "only the built-in observation"),
        ({"observation": lambda view: {"now": view.now}}, "give `observation_space` too"),
        ({"strategy": "fmc"}, "Did you mean 'fcm'"),
        ({"strategy": {"cluster": 3}}, "Did you mean 'clusters'"),
        ({"strategy": "lp"}, "no fixed number of stops"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(wrsn.InputError, match=message):
        ChargingEnv(small(), **options)


def test_a_name_that_the_scenario_gives_other_keys_is_refused_with_both_readings():
    scenario = small({"strategies": {"fcm": {"clusters": 7}, "hcm": {"from": "hcm"}}})
    with pytest.raises(wrsn.InputError, match="may mean the preset") as refused:
        ChargingEnv(scenario, strategy="fcm")
    offered = [ast.literal_eval(keys) for keys in re.findall(r"strategy=(\{.*?\})", str(refused.value))]
    # The preset has ⌊√12⌋ clusters.
    assert [ChargingEnv(scenario, strategy=keys).action_space.n for keys in [*offered, "hcm"]] == [3, 7, 3]


def test_an_unknown_option_is_a_type_error():
    with pytest.raises(TypeError, match="Did you mean 'most_urgent'"):
        ChargingEnv(small(), most_urgnet=3)


def test_several_environments_run_side_by_side():
    envs = gymnasium.make_vec("wrsn/Charging-v0", num_envs=2, scenario=small(BUSY))
    seeds = set(envs.reset(seed=0)[1]["seed"])
    for _ in range(100):
        seeds.update(envs.step([0, 1])[4]["seed"])
    assert len(seeds) > 2


@pytest.mark.parametrize("action", [-1, 2, 0.5, None, [0, 1]])
def test_a_bad_action_is_refused_and_the_episode_goes_on(tmp_path, action):
    env = ChargingEnv(by_hand(tmp_path, TWO))
    with pytest.raises(wrsn.RunError, match=r"Call reset\(\) first"):
        env.step(0)
    env.reset()
    with pytest.raises(wrsn.RunError, match="from 0 to 1"):
        env.step(action)
    assert env.step(np.array(0))[4]["time_s"] == 46


def test_a_policy_keeps_its_stops_and_routes_when_it_is_named_as_a_scheduler():
    mine = {"mine": as_scheduler(by_urgency, with_mask=True, strategy="fcm-joint")}
    strategies = {"named": {"scheduler": "mine"}, "hard": {"scheduler": "mine", "method": "hard"}}
    scenario = small({"strategies": strategies, "horizon": 10})
    whole, named, hard = (
        wrsn.simulate(scenario, name, schedulers=mine)._options for name in ("mine", "named", "hard")
    )
    assert named == whole and (named["method"], named["routing"]) == ("fuzzy", "priced")
    assert (hard["method"], hard["routing"]) == ("hard", "priced")


def test_a_policys_numbers_and_options_are_in_the_runs_key(tmp_path):
    def key(weights, **options):
        scheduler = as_scheduler(lambda observation: (observation @ weights).argmax(), **options)
        scenario = small({"strategies": ["mine"], "horizon": 100})
        results = wrsn.run(scenario, tmp_path, schedulers={"mine": scheduler}, jobs=1, report=False)
        return results.points[0].entries[0].key

    ones = np.ones(len(FEATURES))
    plain = key(ones)
    assert plain == key(ones.copy(), reward=max)
    assert len({plain, key(2 * ones), key(ones, stay="9 %"), key(ones, strategy="fcm")}) == 4


@pytest.mark.thorough
def test_without_the_extra_only_the_environments_are_missing():
    program = """
import sys
sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
from wrsn.learning import as_scheduler, train
from wrsn.learning import ChargingEnv
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert done.stderr.endswith('gymnasium, which is not installed. Run: pip install "wrsn[learning]"\n')
