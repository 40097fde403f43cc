"""What it costs to choose routes with the charging, in runs of `fcm` on the same networks."""

import time

import wrsn
from benchmarks.engine import MAIN
from benchmarks.verdict import at_most

SEEDS = range(6)


def main():
    scenario = wrsn.load(MAIN)
    wrsn.simulate(scenario, "joint")  # so that no import is timed
    seconds = dict.fromkeys(["fcm", "fcm-joint", "joint"], 0.0)
    for seed in SEEDS:
        for strategy in seconds:
            started = time.process_time()
            wrsn.simulate(scenario, strategy, seed)
            seconds[strategy] += time.process_time() - started
    at_most("fcm runs for one of fcm-joint", seconds["fcm-joint"] / seconds["fcm"], 40)
    print(f"fcm runs for one of joint: {seconds['joint'] / seconds['fcm']:.0f}")


if __name__ == "__main__":
    main()
