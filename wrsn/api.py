"""The public functions, which `wrsn` exports."""

import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Literal

from wrsn import simulation
from wrsn.errors import InputError, Problem, RunError, suggest
from wrsn.experiment import Results
from wrsn.experiment.campaign import Campaign, Listener
from wrsn.experiment.execution.tasks import one_thread
from wrsn.experiment.output_folder import default_folder
from wrsn.experiment.planning.plan import make_plan
from wrsn.experiment.plugins.discovery import Code, load_plugins
from wrsn.experiment.results.similar_messages import tally
from wrsn.experiment.results.sustain_table import QUANTITIES
from wrsn.report.upkeep import check_report, refresh_report
from wrsn.scenario import Scenario, file_warnings, load
from wrsn.simulation.recording.plugin_metrics import with_metrics
from wrsn.strategies import resolve
from wrsn.wording import counted

__all__ = ["load", "run", "simulate", "sustain"]

File = str | PathLike[str]


def simulate(
    scenario: Scenario | File,
    strategy: str | Code = "fcm",
    seed: int = 0,
    *,
    plugins: Iterable[File] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
) -> simulation.Run:
    """Simulates one strategy on one seed, in this process. It writes no files and ignores a sweep.

    `strategy` names one of the scenario's strategies or a preset, or is a scheduler's class or factory.
    The other arguments are those of `run`.
    """
    seed = _whole(seed, "seed", least=0)
    if callable(strategy):
        name = str(getattr(getattr(strategy, "func", strategy), "__name__", "custom"))
        schedulers = {**(schedulers or {}), name: strategy}
        strategy = name
    scenario = _loaded(scenario)
    loaded = load_plugins(plugins, schedulers, methods, routers, metrics)
    resolved = resolve(scenario, strategy, loaded.registry)
    for warning in (*file_warnings(scenario), *resolved.warnings):
        warnings.warn(str(warning), stacklevel=2)
    with one_thread():
        return with_metrics(simulation.simulate(scenario, resolved, seed), loaded.measures)


def run(
    scenario: Scenario | File,
    out: File | None = None,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    plugins: Iterable[File] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
    report: bool = True,
) -> Results:
    """Does the runs that `out` does not hold yet, and writes the tables and the report.

    Args:
        scenario: a loaded scenario, or the path of one.
        out: the folder for results; by default results/NAME.
        jobs: processes to use; by default one for each core. With 1, runs happen in this process.
        executor: any `concurrent.futures.Executor` to use instead. It is not shut down.
        plugins: Python files that declare SCHEDULERS, METHODS, ROUTERS or METRICS.
        schedulers: your own schedulers' classes or factories, by the names that the scenario uses.
        methods: your own clustering methods, likewise.
        routers: your own routing rules, likewise.
        metrics: your own functions of a `Run`, by the names of the columns that they add to runs.csv.
        report: whether to write figures/, tables/ and report.html.

    Raises:
        InputError: before any run, if the scenario, a plug-in or the folder is at fault.
        RunError: after all other runs are done and stored, if any failed.
    """
    plan = make_plan(_loaded(scenario), load_plugins(plugins, schedulers, methods, routers, metrics))
    return _finish(Campaign(plan, _folder(out, plan.manifest.name), *_workers(jobs, executor)), report)


def sustain(
    scenario: Scenario | File,
    out: File | None = None,
    *,
    find: Literal["traffic", "chargers"] = "traffic",
    jobs: int | None = None,
    executor: Executor | None = None,
    plugins: Iterable[File] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
    report: bool = True,
) -> Results:
    """Like `run`, and also finds the most traffic, or the fewest chargers, that outlive the horizon.

    The answer is the `sustain` table of the results.
    """
    if find not in QUANTITIES:
        raise InputError(Problem("find", f"'{find}' cannot be searched", suggest(str(find), QUANTITIES)))
    plan = make_plan(_loaded(scenario), load_plugins(plugins, schedulers, methods, routers, metrics))
    folder = _folder(out, plan.manifest.name)
    return _finish(Campaign(plan, folder, *_workers(jobs, executor), search=find), report)


def raise_failures(results: Results) -> None:
    """Raises one error for all that failed, with each kind of failure once."""
    if count := len(results.failures):
        kinds = [
            f"  {text} (and {alike - 1} like it)" if alike > 1 else f"  {text}"
            for text, alike in tally(results.failures)
        ]
        advice = f"The others are stored in {results.folder}. Running again tries only the failed ones."
        raise RunError("\n".join([f"{counted(count, 'run')} failed:", *kinds, advice]))


def _finish(campaign: Campaign, report: bool) -> Results:
    with campaign.run(Listener(), check_report if report else None) as results:
        if report:
            refresh_report(results, campaign.plan.inputs)
    raise_failures(results)
    return results


def _loaded(scenario: Scenario | File) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else load(Path(scenario))


def _folder(out: File | None, name: str) -> Path:
    return default_folder(name) if out is None else Path(out)


def _workers(jobs: int | None, executor: Executor | None) -> tuple[int | None, Executor | None]:
    if jobs is not None and executor is not None:
        raise InputError(Problem("jobs", "an executor has its own number of workers", "Give one of the two."))
    if executor is not None and not isinstance(executor, Executor):
        remedy = "Give a concurrent.futures.Executor; for Dask, that is client.get_executor()."
        raise InputError(Problem("executor", f"a {type(executor).__name__} is not an executor", remedy))
    return None if jobs is None else _whole(jobs, "jobs", least=1), executor


def _whole(value: object, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(Problem(name, f"{value!r} is not allowed", f"Give a whole number from {least} up."))
    return int(value)
