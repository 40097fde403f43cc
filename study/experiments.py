"""Runs the experiments of experiments.yaml. A study that was interrupted goes on where it stopped."""

import hashlib
import sys
import time
from pathlib import Path

from ruamel.yaml import YAML

import wrsn

ROOT = Path(__file__).parents[1]
PLUGINS = [ROOT / "study/seeding_only.py"]
KINDS = ("lifetimes", "stops", "regimes", "overload", "requests", "sustain")


def tuned(name):
    """What the study calls a strategy with its tuned keys."""
    return f"{name}-tuned"


def stores():
    """The folder for the runs. Each state of the source has its own, so that no study mixes two."""
    source = b"".join(file.read_bytes() for file in sorted(ROOT.glob("wrsn/**/*.py")))
    return ROOT / "results/study-runs" / hashlib.sha256(source).hexdigest()[:12]


class Searches:
    """The most traffic that each strategy sustains."""

    def __init__(self, scenario, folder):
        self._scenario, self._folder = scenario, folder
        self.results = wrsn.sustain(scenario, folder, report=False)
        self.table = self.results.sustain.set_index("strategy")

    def against(self, baseline):
        """The same table with another baseline, from the same stored searches."""
        scenario = self._scenario.with_changes({"baseline": baseline})
        return wrsn.sustain(scenario, self._folder, report=False).sustain.set_index("strategy")


def tune(scenario, folder, strategies, **budget):
    """The best keys of each of these strategies. One that has none to tune gets none."""
    own = {name: scenario.strategies[name] for name in strategies}
    scenario = scenario.with_changes({"strategies": own, "baseline": None, "report": {}})
    found = wrsn.tune(scenario, folder, plugins=PLUGINS, report=False, **budget)
    for note in found.notes:
        print(f"  {note}", file=sys.stderr)
    return {name: found.keys.get(name, {}) for name in strategies}


def with_tuned(scenario, keys):
    """The scenario with a tuned twin for each of its strategies that `keys` names."""
    own = scenario.strategies
    twins = {tuned(name): {"from": name, **own[name], **keys[name]} for name in own if name in keys}
    return scenario.with_changes({"strategies": {**own, **twins}, "tune": None})


def run_all():
    """{kind: {name: its results}}, and under "keys" the tuned keys by kind and name."""
    plan, home = YAML(typ="safe").load(ROOT / "study/experiments.yaml"), stores()
    found = {kind: {} for kind in (*KINDS, "keys")}
    for kind in KINDS:
        for name, changes in plan[kind].items():
            started, changes = time.monotonic(), dict(changes)
            path, tuning = ROOT / f"scenarios/{changes.pop('scenario')}.yaml", changes.pop("tuning", None)
            folder = home / f"{kind}-{name}".replace(", ", "-").replace(" ", "-")
            scenario = wrsn.load(path, changes)
            if kind == "sustain":
                found[kind][name] = Searches(with_tuned(scenario, found["keys"]["lifetimes", name]), folder)
            else:
                if tuning:
                    keys = found["keys"][kind, name] = tune(scenario, f"{folder}-tuning", **tuning)
                    scenario = with_tuned(scenario, keys)
                found[kind][name] = wrsn.run(scenario, folder, plugins=PLUGINS, report=False)
            print(f"{kind}, {name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    return found
