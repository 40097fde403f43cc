"""The cost of an environment's step in bare SimPy timeouts, and what `wrsn train` reaches by default."""

import time

import numpy as np

import wrsn
from benchmarks.engine import MAIN, bare_timeout
from benchmarks.verdict import at_most, report
from wrsn.learning import FEATURES, ChargingEnv, train

URGENCY = FEATURES.index("urgency")
ROUNDS = 15


def most_urgent_first(env, seed):
    """The actions of one episode."""
    (observation, info), actions = env.reset(options={"seed": seed}), []
    while "summary" not in info:
        actions.append((observation[:, URGENCY] * env.action_masks()).argmax())
        observation, *_, info = env.step(actions[-1])
    return actions


def seconds_a_step(env, episodes):
    """Over whole episodes, with their refills and their ends. The actions were chosen beforehand."""
    seconds = 0
    for seed, actions in episodes.items():
        env.reset(options={"seed": seed})
        started = time.process_time()
        for action in actions:
            env.step(action)
        seconds += time.process_time() - started
    return seconds / sum(map(len, episodes.values()))


def seconds_a_reset(env):
    started = time.process_time()
    for seed in range(10):
        env.reset(options={"seed": seed})
    return (time.process_time() - started) / 10


def main():
    scenario = wrsn.load(MAIN)
    env = ChargingEnv(scenario)
    episodes = {seed: most_urgent_first(env, seed) for seed in range(5)}
    rounds = [(seconds_a_step(env, episodes), bare_timeout(), seconds_a_reset(env)) for _ in range(ROUNDS)]
    step, reset = np.median([(step / unit, reset / unit) for step, unit, reset in rounds], axis=0)
    at_most("timeouts a step, ChargingEnv, main scenario", step, 200)
    print(f"timeouts a reset, which deploys a new network: {reset:,.0f}", flush=True)

    started = time.process_time()
    policy = train(scenario).policy
    seconds = time.process_time() - started
    scenario = scenario.with_changes({"strategies.learned.policy": policy})
    learned, fcm = (
        np.array([wrsn.simulate(scenario, name, seed).summary["lifetime_s"] for seed in scenario.seeds])
        for name in ("learned", "fcm")
    )
    ratio = np.exp(np.log(learned / fcm).mean())
    report(
        f"learned over fcm, after {seconds:.0f} s of training", f"{ratio:.3f}", "at least 0.97", ratio >= 0.97
    )


if __name__ == "__main__":
    main()
