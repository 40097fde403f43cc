"""One run as results, so that whatever draws results can draw it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from wrsn.errors import InputError, Problem
from wrsn.experiment.results.results import Results
from wrsn.experiment.storage.arrays import Tables
from wrsn.experiment.storage.manifest import Entry, Manifest, SweepPoint
from wrsn.experiment.storage.store import Address, Outcome, open_store
from wrsn.simulation import Run
from wrsn.simulation.recording.catalog import LIFETIME

_KEY = "run"


class SingleRun(Results):
    """One run as `Results`. Its store lasts only while it is read, and its `folder` is the current one."""

    def __init__(self, run: Run) -> None:
        name, seed, scenario = run.summary["strategy"], run.summary["seed"], run._network.scenario
        options = dict(run._options)
        entry = Entry(name, _KEY, options.get("scheduler") != "none", options)
        point = SweepPoint({}, "", scenario.horizon, name, [entry], scenario.identity())
        resolved = scenario.resolved() | {"strategies": {name: options}, "baseline": name, "sweep": {}}
        # The scenario's `report` and `metrics` are about its comparison, and name other strategies.
        resolved |= {"report": {}, "metrics": [LIFETIME]}
        outcome = Outcome({"summary": dict(run.summary), "warnings": []})
        with TemporaryDirectory() as folder:
            with open_store(Path(folder), write=True) as store:
                store.set_manifest(Manifest(scenario.name, resolved, [seed], False, {}, [point]))
                store.record([(Address("run", _KEY, seed), outcome)])
            super().__init__(folder)
        self.folder, self._arrays = Path(), run.arrays

    def detail(self, row: int) -> Tables:
        return self._arrays


def as_results(given: Results | Run) -> Results:
    """What a figure was given to draw, as `Results`."""
    if isinstance(given, Run):
        return SingleRun(given)
    if not isinstance(given, Results):
        remedy = "Give what wrsn.run, wrsn.open_results or wrsn.simulate returns."
        raise InputError(Problem("results", f"a {type(given).__name__} cannot be drawn", remedy))
    return given
