"""Campaigns: two jobs against one, and the coordinator's memory as the campaign grows."""

import subprocess
import sys
import tempfile
import time

import wrsn
from benchmarks.engine import MAIN
from benchmarks.verdict import at_most, report

# A fresh process for each size, since a process's peak memory never falls.
COORDINATOR = """
import resource, sys, wrsn
scenario, runs, out = sys.argv[1:]
small = {"network.nodes.count": 10, "network.radio.range": "unlimited", "horizon": "1 d"}
small |= {"strategies": ["none", "edf"], "baseline": "edf", "seeds": int(runs) // 2}
scenario = wrsn.load(scenario, small)
assert len(wrsn.run(scenario, out, jobs=2, report=False).runs) == int(runs)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def seconds(scenario: wrsn.Scenario, jobs: int) -> float:
    """From the plan to the CSV files, with the start of the workers."""
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        wrsn.run(scenario, out, jobs=jobs, report=False)
        return time.perf_counter() - start


def peak_megabytes(runs: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-c", COORDINATOR, str(MAIN), str(runs), out]
        return int(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout) / 1e6


def main() -> None:
    seconds(wrsn.load(MAIN, {"seeds": 1}), jobs=1)  # imports that only the first campaign would pay for
    for seeds in (30, 120):  # starting the workers is a fixed cost, which weighs more on a short campaign
        scenario = wrsn.load(MAIN, {"seeds": seeds})
        one, two = seconds(scenario, jobs=1), seconds(scenario, jobs=2)
        measured = f"{one / two:.2f} times, {one:.1f} s to {two:.1f} s"
        report(f"2 jobs against 1, main scenario, {seeds} seeds", measured, "at least 1.7", one / two >= 1.7)
    few, many = peak_megabytes(1_000), peak_megabytes(10_000)
    at_most(f"coordinator's peak memory at 10,000 runs ({many:.0f} MB) over 1,000", many / few, 1.1)


if __name__ == "__main__":
    main()
