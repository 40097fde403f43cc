"""The cost of an environment's step in bare SimPy timeouts, and what `wrsn train` reaches by default."""

import time

import numpy as np

import wrsn
from benchmarks.engine import MAIN, bare_timeout
from benchmarks.verdict import at_most, report
from wrsn.learning import FEATURES, ChargingEnv, train

URGENCY = FEATURES.index("urgency")
ROUNDS = 15


def seconds_a_step(env):
    """Whole episodes under a policy that takes the most urgent node, with the policy and resets included."""
    started, steps = time.process_time(), 0
    for seed in range(5):
        observation, _ = env.reset(options={"seed": seed})
        terminated = truncated = False
        while not (terminated or truncated):
            action = (observation[:, URGENCY] * env.action_masks()).argmax()
            observation, _, terminated, truncated, _ = env.step(action)
            steps += 1
    return (time.process_time() - started) / steps


def main():
    scenario = wrsn.load(MAIN)
    env = ChargingEnv(scenario)
    timeouts = np.median([seconds_a_step(env) / bare_timeout() for _ in range(ROUNDS)])
    at_most("timeouts a step, ChargingEnv, main scenario", timeouts, 200)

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
