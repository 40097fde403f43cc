"""CPU time beside that of version 0.1.0, which is taken from the project's git history.

`python -m benchmarks.release` takes about ten minutes, most of them on the old version's side. Name any of
`main`, `deaths` and `growth` to run only those.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from benchmarks.engine import MAIN
from benchmarks.fields import field
from benchmarks.verdict import at_least, at_most

RELEASE = "946846d"
TODAY = Path(__file__).resolve().parents[1]
ROUNDS = 3
# Seconds that the release gets for one case of growth. Some would take it hours.
PATIENCE = 60

# Idle nodes drain more than a charger can make up, so all are dead long before the horizon.
_DOOMED = {"network.radio.idle": "100 mW"}
_BRIEF = {"horizon": "1 d", "run_until": "horizon", "network.traffic.scale": 0.1}


def _hot_spots(count):
    spots = {"every": 86400 / count, "duration": "1 d", "radius": 30, "factor": 2}
    return {**_BRIEF, "network.traffic.hot_spots": spots}


def _targets(nodes, count):
    targets = {"count": count, "sensing_range": 100}
    return {**_BRIEF, "horizon": "1 s", "network.nodes.count": nodes, "network.targets": targets}


# What grows, the strategy, the smaller size, and the changes that give a size.
GROWTH = [
    ("nodes under clusters: cover, 5 days", "fcm", 100, lambda size: field(size, "cover", 1, 5, 10 / size)),
    ("day-long hot spots in a day", "none", 500, _hot_spots),
    ("generated targets among 1,000 nodes", "none", 3000, lambda size: _targets(1000, size)),
    ("nodes that sense 3,000 generated targets", "none", 100, lambda size: _targets(size, 3000)),
    *(
        ("nodes until all are dead", strategy, 100, lambda size: field(size, 20, 1, 365, 1) | _DOOMED)
        for strategy in ("fcm", "edf", "lp")
    ),
]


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


def timed(tree, strategy, changes, seeds=1, patience=None):
    """Mean CPU seconds a run and the first seed's deaths, under the wrsn in `tree` and in a new process."""
    job = json.dumps([str(MAIN), strategy, changes, seeds])
    command = [sys.executable, Path(__file__).with_name("timed_runs.py"), job]
    environment = os.environ | {"PYTHONPATH": str(tree), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, timeout=patience)
    result = SimpleNamespace(**json.loads(done.stdout))
    assert Path(result.package).is_relative_to(tree), f"{result.package} was timed in place of {tree}"
    return result


def best_of(rounds, release, *job):
    """The release's quickest result, and today's. They take turns, so that a busy machine slows both."""
    results = [[timed(tree, *job) for tree in (release, TODAY)] for _ in range(rounds)]
    return [min(side, key=lambda result: result.seconds) for side in zip(*results, strict=True)]


def main_scenario(release):
    old, new = (result.seconds for result in best_of(ROUNDS, release, "fcm", {}, 30))
    at_least(f"times as fast, fcm, main scenario ({new:.3f} s a run against {old:.3f} s)", old / new, 0.9)


def many_deaths(release):
    # One sink would be cut off after some thirty deaths, and then no more nodes would die for months.
    changes = field(10_000, 200, 10, 3, 1, sinks_a_side=3)
    for strategy, target, rounds in (("fcm", 4, 1), ("edf", 2, ROUNDS)):
        old, new = best_of(rounds, release, strategy, changes)
        case = f"{strategy}, 10,000 nodes, 200 clusters, 10 chargers"
        work = (
            f"{new.dead_nodes} deaths in {new.seconds:.1f} s against {old.dead_nodes} in {old.seconds:.1f} s"
        )
        at_least(f"times as fast, {case} ({work})", old.seconds / new.seconds, target)
        at_most(
            f"% that the first death moves, {case}", 100 * abs(new.first_death_s / old.first_death_s - 1), 1
        )


def growth(release):
    for what, strategy, size, changes in GROWTH:
        try:
            small, large = _at_both_sizes(release, strategy, changes(size), changes(10 * size), PATIENCE)
            before = f"{large / small:.0f} times"
        except subprocess.TimeoutExpired:
            before = f"unfinished after {PATIENCE} s"
        small, large = _at_both_sizes(TODAY, strategy, changes(size), changes(10 * size))
        case = f"{10 * size:,} over {size:,} {what}, {strategy}"
        at_most(f"time for {case} ({large:.2f} s over {small:.2f} s; release: {before})", large / small, 15)


def _at_both_sizes(tree, strategy, small, large, patience=None):
    """The small case is brief, so it gets more seeds."""
    return timed(tree, strategy, small, ROUNDS, patience).seconds, timed(
        tree, strategy, large, 1, patience
    ).seconds


PARTS = {"main": main_scenario, "deaths": many_deaths, "growth": growth}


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
