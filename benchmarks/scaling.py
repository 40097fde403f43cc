"""How time and memory grow with nodes and horizon, and how quickly the command starts."""

import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import wrsn
from benchmarks.engine import MAIN
from benchmarks.fields import field
from benchmarks.verdict import at_most


def field_of(*size):
    return wrsn.load(MAIN).with_changes(field(*size))


def timed(scenario, rounds=1):
    seconds = []
    for _ in range(rounds):
        started = time.process_time()
        summary = wrsn.simulate(scenario, "fcm", 0).summary
        seconds.append(time.process_time() - started)
    return min(seconds), f"{summary['visits']} visits, {summary['dead_nodes']} deaths"


def at_scale(changes):
    seconds, work = timed(wrsn.load(MAIN).with_changes(changes))
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return seconds, work, kilobytes / 1000


def in_a_fresh_process(changes):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(at_scale, changes).result()


def a_year_of_100_000_nodes():
    # At the main scenario's idle power these nodes would drain 20 W, which ten chargers cannot bring them.
    changes = field(100_000, 200, 10, 365, 0.0001) | {"network.radio.idle": "0.002 mW"}
    seconds, work, megabytes = in_a_fresh_process(changes)
    case = "100,000 nodes, 200 clusters, 10 chargers, a year"
    at_most(f"MB for {case} ({seconds:.0f} s, {work})", megabytes, 2000)


def start_up(*command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main():
    # The whole field's traffic is the same at both sizes, since all of it passes the one sink. Under the
    # heavier load nodes die, more of them in the larger field, and each death brings a reclustering.
    for load in (0.15, 1):
        small, work = timed(field_of(1000, 50, 3, 30, load / 10), 3)
        large, more_work = timed(field_of(10_000, 50, 3, 30, load / 100), 3)
        at_most(f"time for 10,000 nodes ({more_work}) over 1,000 ({work})", large / small, 12)

    short, work = timed(field_of(100, 20, 3, 100, 0.5), 3)
    long, more_work = timed(field_of(100, 20, 3, 1000, 0.5), 3)
    at_most(f"time for 1000 days ({more_work}) over 100 ({work})", long / short, 12)

    seconds, work, megabytes = in_a_fresh_process(field(10_000, 200, 10, 30, 0.05))
    at_most(
        f"MB for 10,000 nodes, 200 clusters, 10 chargers, 30 days ({seconds:.0f} s, {work})", megabytes, 1000
    )
    a_year_of_100_000_nodes()

    command = Path(sys.executable).with_name("wrsn")
    pairs = [(start_up(command, "--help"), start_up(sys.executable, "-c", "import numpy")) for _ in range(10)]
    ours, numpy = map(min, zip(*pairs, strict=True))
    at_most("wrsn --help over importing NumPy", ours / numpy, 3)


if __name__ == "__main__":
    main()
