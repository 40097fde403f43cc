"""What fitting clusters on a sample saves, and whether it moves the first death of any method."""

import time

import numpy as np

import wrsn
from benchmarks.engine import MAIN
from benchmarks.fields import field
from benchmarks.verdict import report

SEEDS = 30


def first_deaths(strategy, sample):
    """Their logarithms, and the CPU seconds that all took."""
    changes = {"run_until": "lifetime", "strategy_defaults.sample": sample}
    scenario = wrsn.load(MAIN).with_changes(field(1000, 40, 3, 365, 0.4) | changes)
    started = time.process_time()
    runs = (wrsn.simulate(scenario, strategy, seed) for seed in range(SEEDS))
    return np.log([run.summary["first_death_s"] for run in runs]), time.process_time() - started


def main():
    for strategy in ("kmeans", "hcm", "fcm"):
        (sampled, seconds), (whole, all_seconds) = first_deaths(strategy, 5), first_deaths(strategy, "all")
        ratio = np.exp(np.mean(sampled - whole))
        low, high = np.exp([min(sampled - whole), max(sampled - whole)])
        report(
            f"first death with a sample over without, {strategy}, 1,000 nodes, 40 clusters, {SEEDS} seeds",
            f"{ratio:.4f}, single seeds from {low:.4f} to {high:.4f},"
            f" in {seconds / all_seconds:.2f} of the time",
            "within 1 %",
            abs(ratio - 1) <= 0.01,
        )


if __name__ == "__main__":
    main()
