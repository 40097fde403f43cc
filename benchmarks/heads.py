"""The cost of a LEACH run to the last death."""

import time
from pathlib import Path

import wrsn
from benchmarks.engine import bare_timeout
from benchmarks.verdict import at_most

CLASSIC = Path(__file__).parents[1] / "scenarios/leach.yaml"
SEEDS = range(3)


def main():
    scenario = wrsn.load(CLASSIC)
    wrsn.simulate(scenario, "direct")  # so that no import is timed
    started = time.process_time()
    for seed in SEEDS:
        assert wrsn.simulate(scenario, "leach", seed).summary["dead_nodes"] == 100
    seconds = (time.process_time() - started) / len(SEEDS)
    unit = min(bare_timeout() for _ in range(5))
    at_most(f"timeouts a LEACH run to the last death, of {seconds:.2f} s", seconds / unit, 1_000_000)


if __name__ == "__main__":
    main()
