"""CPU time beside that of version 0.2.0, which is taken from the project's git history.

`python -m benchmarks.release` takes about ten minutes. Name any of `main`, `visit`, `deaths` and `growth` to
run only those.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace
from typing import NamedTuple

from benchmarks.engine import MAIN, bare_timeout
from benchmarks.fields import field
from benchmarks.heads import CLASSIC
from benchmarks.verdict import at_most

RELEASE = "ffb9db8"
TODAY = Path(__file__).resolve().parents[1]
ROUNDS = 3

# Idle nodes drain more than a charger can make up, so all are dead long before the horizon.
_DOOMED = {"network.radio.idle": "100 mW"}
_BRIEF = {"horizon": "1 d", "run_until": "horizon", "network.traffic.scale": 0.1}


def _hot_spots(count):
    spots = {"every": 86400 / count, "duration": "1 d", "radius": 30, "factor": 2}
    return {**_BRIEF, "network.traffic.hot_spots": spots}


def _targets(nodes, count):
    targets = {"count": count, "sensing_range": 100}
    return {**_BRIEF, "horizon": "1 s", "network.nodes.count": nodes, "network.targets": targets}


def _to_five_days(nodes):
    return field(nodes, 20, 1, 5, 10 / nodes)


def _until_all_are_dead(nodes):
    return field(nodes, 20, 1, 365, 1) | _DOOMED


def _equal_traffic(nodes):
    return field(nodes, 20, 1, 365, 100 / nodes)


def _hundred_rounds(nodes):
    return {"network.nodes.count": nodes, "horizon": "100 rounds"}


class Growth(NamedTuple):
    """Work that is timed at `size`, and at ten times that."""

    what: str
    strategy: str
    size: int
    changes: Callable[[int], dict]
    work: str = "run"
    most: int = 15
    path: Path = MAIN


GROWTH = [
    Growth("nodes, 100 rounds with 5 heads", "leach-c", 100, _hundred_rounds, most=30, path=CLASSIC),
    Growth("nodes, the bound over all routings", "joint", 100, _equal_traffic, "bound", most=30),
    *(Growth(f"nodes, {work}", "fcm", 1000, _to_five_days, work) for work in ("report", "tune", "explore")),
    *(Growth("nodes until all are dead", name, 100, _until_all_are_dead) for name in ("fcm", "edf", "lp")),
    Growth("nodes under clusters: cover, 5 days", "fcm", 100, lambda n: field(n, "cover", 1, 5, 10 / n)),
    Growth("day-long hot spots in a day", "none", 500, _hot_spots),
    Growth("generated targets among 1,000 nodes", "none", 3000, lambda size: _targets(1000, size)),
    Growth("nodes that sense 3,000 generated targets", "none", 100, lambda size: _targets(size, 3000)),
]
NOT_IN_RELEASE = ("tune", "explore")


def unpack_release(folder):
    archive = folder / "release.zip"
    command = ["git", "-C", TODAY, "archive", "--output", archive, RELEASE, "wrsn"]
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(
            f"Nothing was measured: git cannot give commit {RELEASE} from {TODAY}. This benchmark needs git"
            " and a clone with the whole history. In a shallow clone, run `git fetch --unshallow`."
        )
    shutil.unpack_archive(archive, folder)


def timed(tree, strategy, changes, seeds=1, work="run", path=MAIN):
    """The mean CPU seconds for a seed, under the wrsn in `tree` and in a new process."""
    job = json.dumps([str(path), work, strategy, changes, seeds])
    command = [sys.executable, Path(__file__).with_name("timed_runs.py"), job]
    environment = os.environ | {"PYTHONPATH": str(tree), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    result = SimpleNamespace(**json.loads(done.stdout))
    result.seconds = fmean(result.by_seed)
    assert Path(result.package).is_relative_to(tree), f"{result.package} was timed in place of {tree}"
    return result


def best_of(rounds, release, *job):
    """The release's result and today's, with each seed's least time.

    The two take turns, so that a busy machine slows both.
    """
    results = [[timed(tree, *job) for tree in (release, TODAY)] for _ in range(rounds)]
    for first, side in zip(results[0], zip(*results, strict=True), strict=True):
        first.seconds = fmean(map(min, zip(*(result.by_seed for result in side), strict=True)))
    return results[0]


def main_scenario(release):
    old, new = (result.seconds for result in best_of(10, release, "fcm", {}, 30))
    at_most(f"time over the release's, fcm, main scenario ({new:.3f} s against {old:.3f} s)", new / old, 1)


def visit(release):
    """Under the main scenario's own load edf is over within 40 visits, so setting up would be timed."""
    cases = {
        "contact at 5 W": {"chargers.transfer": {"model": "contact", "received": 5}, "chargers.power": None},
        "friis, traffic 20 %": {"network.traffic.scale": 0.2, "horizon": "3650 d"},
    }
    for label, changes in cases.items():
        results, unit = best_of(10, release, "edf", changes, 3), min(bare_timeout() for _ in range(50))
        old, new = (result.seconds / result.visits / unit for result in results)
        at_most(f"timeouts a visit, edf, {label} (release: {old:.0f})", new, 100)


def many_deaths(release):
    # One sink would be cut off after some thirty deaths, and then no more nodes would die for months.
    changes = field(10_000, 200, 10, 3, 1, sinks_a_side=3)
    for strategy, rounds in (("fcm", 1), ("edf", ROUNDS)):
        old, new = best_of(rounds, release, strategy, changes)
        case = f"{strategy}, 10,000 nodes, 200 clusters, 10 chargers"
        work = (
            f"{new.dead_nodes} deaths in {new.seconds:.1f} s against {old.dead_nodes} in {old.seconds:.1f} s"
        )
        at_most(f"time over the release's, {case} ({work})", new.seconds / old.seconds, 1.1)
        moved = 100 * abs(new.first_death_s / old.first_death_s - 1)
        at_most(f"% that the first death moves, {case}", moved, 1)


def growth(release):
    for case in GROWTH:
        small, large = _at_both_sizes(TODAY, case)
        times = f"{large:.2f} s over {small:.2f} s"
        if case.work not in NOT_IN_RELEASE:
            old_small, old_large = _at_both_sizes(release, case)
            times += f"; release: {old_large / old_small:.0f} times"
        what = f"{10 * case.size:,} over {case.size:,} {case.what}, {case.strategy}"
        at_most(f"time for {what} ({times})", large / small, case.most)


def _at_both_sizes(tree, case):
    """The small case is brief, so it gets more seeds."""
    return [
        timed(tree, case.strategy, case.changes(size), seeds, case.work, case.path).seconds
        for size, seeds in ((case.size, ROUNDS), (10 * case.size, 1))
    ]


PARTS = {"main": main_scenario, "visit": visit, "deaths": many_deaths, "growth": growth}


def main(names):
    if unknown := set(names) - PARTS.keys():
        sys.exit(f"There is no part called {min(unknown)}. Choose among {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as folder:
        release = Path(folder).resolve()
        unpack_release(release)
        for name in names or PARTS:
            PARTS[name](release)


if __name__ == "__main__":
    main(sys.argv[1:])
