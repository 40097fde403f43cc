"""A script that times runs under whichever wrsn is first on the path. JSON goes in, and comes out."""

import json
import sys
import time

import wrsn


def main(path, strategy, changes, seeds):
    scenario = wrsn.load(path).with_changes({"strategies": [strategy], "baseline": None})
    wrsn.simulate(scenario.with_changes({"horizon": "1 h"}), strategy)  # so that no import is timed
    scenario = scenario.with_changes(changes)
    started = time.process_time()
    summaries = [wrsn.simulate(scenario, strategy, seed).summary for seed in range(seeds)]
    seconds = (time.process_time() - started) / seeds
    first = {key: summaries[0][key] for key in ("dead_nodes", "first_death_s")}
    print(json.dumps({"package": wrsn.__file__, "seconds": seconds, **first}))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
