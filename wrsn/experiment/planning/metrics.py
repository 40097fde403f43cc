"""The metrics of a campaign, checked before any run."""

from wrsn.errors import InputError, suggest
from wrsn.experiment.storage.manifest import Manifest
from wrsn.scenario import Scenario
from wrsn.simulation.recording.catalog import BOUND_METRICS


def check_metrics(scenario: Scenario, manifest: Manifest) -> None:
    """Refuses a name under `metrics` that will be no column of runs.csv."""
    known, problems = manifest.metrics, []
    for name in scenario.metrics:
        if name in known:
            continue
        remedy = suggest(name, known)
        if name in BOUND_METRICS:
            remedy = "It is one with `bound: true`."
        elif not remedy.startswith("Did you mean"):
            remedy += " For a metric of your own, load its plug-in."
        problems.append(scenario.problem("metrics", f"'{name}' is not a metric", remedy))
    if problems:
        raise InputError(*problems)
