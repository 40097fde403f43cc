"""A script that times some work under whichever wrsn is first on the path. JSON goes in, and comes out."""

import json
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import wrsn
from wrsn.analysis.bound import Terms, upper_bound
from wrsn.network import deploy

# Each of these prepares the work for one seed, and gives the function that is timed.


def run(scenario, strategy, seed, folder):
    return lambda: wrsn.simulate(scenario, strategy, seed).summary


def bound(scenario, strategy, seed, folder):
    return partial(upper_bound, scenario, deploy(scenario, seed), Terms())


def report(scenario, strategy, seed, folder):
    keys = {"seeds": [seed, seed + 1, seed + 2], "strategies": ["kmeans", strategy], "bound": False}
    return partial(
        wrsn.report.write_report, wrsn.run(scenario.with_changes(keys), folder, jobs=1, report=False)
    )


def tune(scenario, strategy, seed, folder):
    return partial(wrsn.tune, scenario, folder, trials=8, networks=2, jobs=1)


def explore(scenario, strategy, seed, folder):
    return lambda: wrsn.simulate(scenario, strategy, seed, trace=True).explore(folder / "page.html")


WORK = {work.__name__: work for work in (run, bound, report, tune, explore)}


def timed(work, scenario, strategy, seed):
    with tempfile.TemporaryDirectory() as folder:
        prepared = WORK[work](scenario, strategy, seed, Path(folder))
        started = time.process_time()
        result = prepared()
        return time.process_time() - started, result


def main(path, work, strategy, changes, seeds):
    scenario = wrsn.load(path).with_changes({"strategies": [strategy], "baseline": None, "report": {}})
    timed(work, scenario.with_changes({"horizon": "100 s"}), strategy, 0)  # so that no import is timed
    scenario = scenario.with_changes(changes)
    seconds, results = zip(*(timed(work, scenario, strategy, seed) for seed in range(seeds)), strict=True)
    found = {"package": wrsn.__file__, "by_seed": seconds}
    if work == "run":
        found |= {key: results[0][key] for key in ("dead_nodes", "first_death_s")}
        found["visits"] = sum(summary["visits"] for summary in results) / seeds
    print(json.dumps(found))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
