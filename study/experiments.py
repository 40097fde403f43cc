"""Runs the experiments of experiments.yaml. What is already in their stores is not run again."""

import sys
import time
from pathlib import Path

from ruamel.yaml import YAML

import wrsn

ROOT = Path(__file__).parents[1]
STORES = ROOT / "results/study-runs"
KINDS = ("lifetimes", "requests", "sustain", "sweeps", "regimes")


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


def run_experiment(kind, name, changes):
    changes = dict(changes)
    scenario = wrsn.load(ROOT / f"scenarios/{changes.pop('scenario')}.yaml", changes)
    started = time.monotonic()
    folder = STORES / f"{kind}-{name.replace(', ', '-').replace(' ', '-')}"
    found = Searches(scenario, folder) if kind == "sustain" else wrsn.run(scenario, folder, report=False)
    print(f"{kind}, {name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    return found


def run_all():
    """{kind: {name: its results}}"""
    plan = YAML(typ="safe").load(ROOT / "study/experiments.yaml")
    return {
        kind: {name: run_experiment(kind, name, keys) for name, keys in plan[kind].items()} for kind in KINDS
    }
