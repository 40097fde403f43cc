"""The engine's cost in bare SimPy timeouts, so that the figures mean the same on any machine."""

import os
import time
from pathlib import Path

import simpy

import wrsn
from benchmarks.verdict import at_most

MAIN = Path(__file__).parents[1] / "scenarios/fcm_vs_kmeans.yaml"
ROUNDS = 5


def bare_timeout():
    """Seconds for a process to sleep once."""

    def sleeper(env):
        for _ in range(100_000):
            yield env.timeout(1)

    env = simpy.Environment()
    env.process(sleeper(env))
    started = time.process_time()
    env.run()
    return (time.process_time() - started) / 100_000


def timeouts_for(scenario, strategy, seeds):
    """The cost of whole runs, deployment and recording included, and their summaries."""
    units, costs = [], []
    for _ in range(ROUNDS):
        units.append(bare_timeout())
        started = time.process_time()
        summaries = [wrsn.simulate(scenario, strategy, seed).summary for seed in seeds]
        costs.append(time.process_time() - started)
    return min(costs) / min(units), summaries


def main():
    scenario = wrsn.load(MAIN)
    cost, summaries = timeouts_for(scenario, "fcm", range(30))
    at_most("timeouts a run, fcm, main scenario", cost / len(summaries), 60_000)

    if folder := os.environ.get("WRSN_REFERENCE_DATA"):
        transfer = {"model": "friis", "alpha": 4500, "beta": 30, "range": 27}
        changes = {"chargers": {"count": 3, "transfer": transfer}, "run_until": "lifetime"}
        hanoi = wrsn.load(Path(folder) / "networks/hanoi1000n50.yaml").with_changes(changes)
        cost, (summary,) = timeouts_for(hanoi, "every-node", [0])
        span = f"{summary['ended_s']:.0f} s"
        at_most(
            f"timeouts a simulated second, every-node, hanoi1000n50, {span}", cost / summary["ended_s"], 5
        )
    else:
        print("hanoi1000n50 is left out: WRSN_REFERENCE_DATA is not set")


if __name__ == "__main__":
    main()
