"""Fuzzy c-means beside scikit-fuzzy, in one process on one thread: python -m benchmarks.clustering."""

import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from skfuzzy import cmeans
from threadpoolctl import threadpool_limits

from benchmarks.verdict import report
from wrsn.clustering import CollapseWarning, fuzzy_cmeans, fuzzy_equivalence, hard_cmeans

# Points, clusters, features; then iterations a fit, and rounds.
CASES = [(500, 20, 4, 20, 60), (10_000, 100, 4, 10, 3), (1_000_000, 10, 3, 4, 2)]
SPEEDUPS = {2.0: 4.0, 1.7: 2.5}


def best_times(calls: list[Callable[[], object]], rounds: int) -> list[float]:
    """The least CPU time of each call. They take turns, so that a busy machine slows them alike."""
    times = np.empty((rounds, len(calls)))
    for round_, which in np.ndindex(times.shape):
        start = time.process_time()
        calls[which]()
        times[round_, which] = time.process_time() - start
    return times.min(axis=0).tolist()


def peak_bytes(call: Callable[[], object]) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def beside_scikit_fuzzy(count: int, clusters: int, features: int, iterations: int, rounds: int) -> None:
    points = np.random.default_rng(0).random((count, features))
    for fuzzifier, target in SPEEDUPS.items():
        ours = partial(fuzzy_cmeans, points, clusters, fuzzifier, restarts=1, tolerance=0)
        theirs = partial(cmeans, points.T, clusters, fuzzifier, error=0, seed=0)
        short = partial(ours, max_iterations=1)
        long = partial(ours, max_iterations=1 + iterations)
        assert long().iterations == 1 + iterations
        # The difference between a long and a short fit leaves out each side's start and finish.
        calls = [short, long, partial(theirs, maxiter=1), partial(theirs, maxiter=1 + iterations)]
        our_short, our_long, their_short, their_long = best_times(calls, rounds)
        mine, other = (our_long - our_short) / iterations, (their_long - their_short) / iterations
        case = f"fuzzy c-means ({count}, {clusters}, {features}), m = {fuzzifier:g}"
        speed = f"{other / mine:.1f} times as fast, {1e3 * mine:.3g} ms against {1e3 * other:.3g} ms"
        report(f"{case}, an iteration", speed, f"at least {target:g}", other / mine >= target)
        matrix = 8 * count * clusters
        held, their_held = peak_bytes(short) / matrix, peak_bytes(calls[2]) / matrix
        memory = f"{held:.2f} membership matrices against {their_held:.1f}"
        report(f"{case}, peak memory", memory, "under 2", held < 2)


def as_in_a_run() -> None:
    """A whole small weighted fit, seeding included, as a simulation makes one at each reclustering."""
    rng = np.random.default_rng(0)
    points, weights = rng.random((100, 4)) * [1, 1, 0.3, 0.3], rng.lognormal(0, 2, 100)
    fuzzy = partial(fuzzy_cmeans, points, 20, weights=weights, restarts=1, tolerance=0, max_iterations=20)
    hard = partial(hard_cmeans, points, 20, weights=weights, restarts=1, tolerance=0, max_iterations=20)
    theirs = partial(cmeans, points.T, 20, 2.0, error=0, maxiter=20, seed=0)
    ours, ours_hard, other = best_times([fuzzy, hard, theirs], 200)
    speed = f"{other / ours:.1f} times as fast, {1e3 * ours:.2f} ms (hard c-means {1e3 * ours_hard:.2f} ms)"
    report("seeding and 20 iterations at (100, 20, 4)", speed, "at least 1", other >= ours)


def equivalence() -> None:
    count = 10_000
    call = partial(fuzzy_equivalence, np.random.default_rng(0).random((count, 4)))
    share = peak_bytes(call) / (8 * count * count)
    measured = f"{share:.2%} of an n by n matrix, in {best_times([call], 2)[0]:.2f} s"
    report(f"fuzzy equivalence of {count} points, peak memory", measured, "under 1%", share < 0.01)


def main() -> None:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=CollapseWarning):
        as_in_a_run()
        for case in CASES:
            beside_scikit_fuzzy(*case)
        equivalence()


if __name__ == "__main__":
    main()
