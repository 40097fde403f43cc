"""The public functions, which `wrsn` exports."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Literal, Protocol

from wrsn import simulation
from wrsn.common.files import Folder
from wrsn.common.wording import counted
from wrsn.errors import InputError, Problem, RunError, suggest, warn_of, whole_number
from wrsn.experiment import Results
from wrsn.experiment.campaign import Campaign, Listener
from wrsn.experiment.execution.tasks import one_thread
from wrsn.experiment.outputs import default_folder
from wrsn.experiment.planning.plan import make_plan
from wrsn.experiment.plugins.discovery import Code, load_plugins
from wrsn.experiment.plugins.outside_state import seeded_globals
from wrsn.experiment.results.similar_messages import tally
from wrsn.experiment.results.sustain_table import QUANTITIES
from wrsn.experiment.tuning.outcome import GAINS_TABLE, TRIALS_TABLE, TUNED, Tuning
from wrsn.experiment.tuning.search import NETWORKS, TRIALS, Search
from wrsn.report.upkeep import refresh_report, running
from wrsn.scenario import ScenarioLike, as_scenario, load
from wrsn.simulation.recording.plugin_metrics import with_metrics
from wrsn.strategies import Action, View, resolve

__all__ = ["load", "run", "simulate", "sustain", "tune"]

File = str | PathLike[str]


class Decider(Protocol):
    """A user's scheduler."""

    def decide(self, view: View) -> Action: ...


def simulate(
    scenario: ScenarioLike,
    strategy: str | Code | Decider = "fcm",
    seed: int | None = None,
    *,
    plugins: Iterable[File] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    heads: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
    transfers: Mapping[str, Code] | None = None,
    features: Mapping[str, Code] | None = None,
    level_rules: Mapping[str, Code] | None = None,
    sleep: Mapping[str, Code] | None = None,
    trace: bool = False,
) -> simulation.Run:
    """Simulates one strategy on one network, in this process. It writes no files and ignores a sweep.

    Args:
        scenario: a loaded scenario, the path of one, or a mapping of its keys.
        strategy: the name of a preset or of one of the scenario's strategies. It may also be a scheduler's
            class or factory, or a scheduler itself, which keeps whatever the run leaves in it.
        seed: decides the network; by default the scenario's first.
        plugins, schedulers, methods, routers, heads, metrics, transfers, features, level_rules, sleep: your
            own code, as for `run`.
        trace: whether to keep every decision and every clustering.

    Returns:
        The run, with its metrics in `summary`.

    Examples:
        With no charger, a node that drains 1 W uses the 10,260 J above its floor in as many seconds.

        >>> import wrsn
        >>> network = {"nodes": {"count": 100}, "drain": "1 W", "battery": {"initial": "100 %"}}
        >>> wrsn.simulate({"network": network}, "none").summary["lifetime_s"]
        10260.0
    """
    if not isinstance(strategy, str):
        strategy, factory = _named_factory(strategy)
        schedulers = {**(schedulers or {}), strategy: factory}
    scenario = as_scenario(scenario)
    seed = scenario.seeds[0] if seed is None else whole_number(seed, "seed", least=0)
    loaded = load_plugins(
        plugins, schedulers, methods, routers, metrics, heads, transfers, features, level_rules, sleep
    )
    scenario = scenario.with_transfers(loaded.registry.transfers)
    resolved = resolve(scenario, strategy, loaded.registry)
    warn_of(resolved.warnings, stacklevel=2)
    with one_thread(), seeded_globals(seed) if resolved.code or loaded.metrics else nullcontext():
        return with_metrics(simulation.simulate(scenario, resolved, seed, trace=trace), loaded.measures)


def run(
    scenario: ScenarioLike,
    out: File | None = None,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    plugins: Iterable[File] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    heads: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
    transfers: Mapping[str, Code] | None = None,
    features: Mapping[str, Code] | None = None,
    level_rules: Mapping[str, Code] | None = None,
    sleep: Mapping[str, Code] | None = None,
    report: bool = True,
) -> Results:
    """Does the runs that `out` does not hold yet, and writes the tables and the report.

    Args:
        scenario: a loaded scenario, the path of one, or a mapping of its keys.
        out: the folder for results; by default results/NAME.
        jobs: processes to use; by default one for each core. With 1, runs happen in this process.
        executor: any `concurrent.futures.Executor` to use instead. It is not shut down.
        plugins: Python files that declare SCHEDULERS, METHODS, ROUTERS, HEADS, METRICS, TRANSFERS,
            FEATURES, LEVEL_RULES or SLEEP.
        schedulers: your own schedulers' classes or factories, by the names that the scenario uses.
        methods: your own clustering methods, likewise.
        routers: your own routing rules, likewise.
        heads: your own rules for cluster heads, likewise.
        metrics: your own functions of a `Run`, by the names of the columns that they add to runs.csv.
        transfers: your own transfer models, by the names that the scenario uses.
        features: your own features to cluster by, likewise. Each is a function of the nodes.
        level_rules: your own functions for `ask_level` and `safe_level`, likewise.
        sleep: your own rules for who is awake, likewise.
        report: whether to write figures/, tables/ and report.html.

    Returns:
        The results, which are also stored in `out`.

    Raises:
        InputError: before any run, if the scenario, a plug-in or the folder is at fault.
        RunError: after all other runs are done and stored, if any failed.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> results = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> results.comparison.strategy.tolist()
        ['kmeans', 'fcm']
    """
    plan = make_plan(
        as_scenario(scenario),
        load_plugins(
            plugins, schedulers, methods, routers, metrics, heads, transfers, features, level_rules, sleep
        ),
    )
    return _finish(Campaign(plan, _folder(out, plan.manifest.name), *_workers(jobs, executor)), report)


def sustain(
    scenario: ScenarioLike,
    out: File | None = None,
    *,
    find: Literal["traffic", "chargers"] = "traffic",
    jobs: int | None = None,
    executor: Executor | None = None,
    plugins: Iterable[File] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    heads: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
    transfers: Mapping[str, Code] | None = None,
    features: Mapping[str, Code] | None = None,
    level_rules: Mapping[str, Code] | None = None,
    sleep: Mapping[str, Code] | None = None,
    report: bool = True,
) -> Results:
    """Does what `run` does, and also finds the most traffic or the fewest chargers that outlive the horizon.

    Args:
        scenario, out, jobs, executor, report: as for `run`.
        find: "traffic" for a factor on the scenario's traffic, or "chargers" for their number.
        plugins, schedulers, methods, routers, heads, metrics, transfers, features, level_rules, sleep: your
            own code, as for `run`.

    Returns:
        The results. Their `sustain` table has the answer for each strategy.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 2, "network": {"nodes": {"count": 100}}, "strategies": ["none"]}
        >>> wrsn.sustain(scenario, "searched", jobs=1, report=False).sustain.strategy.tolist()
        ['none', 'bound']
    """
    if find not in QUANTITIES:
        raise InputError(Problem("find", f"'{find}' cannot be searched", suggest(str(find), QUANTITIES)))
    plan = make_plan(
        as_scenario(scenario),
        load_plugins(
            plugins, schedulers, methods, routers, metrics, heads, transfers, features, level_rules, sleep
        ),
    )
    folder = _folder(out, plan.manifest.name)
    return _finish(Campaign(plan, folder, *_workers(jobs, executor), search=find), report)


def tune(
    scenario: ScenarioLike,
    out: File | None = None,
    *,
    trials: int = TRIALS,
    networks: int = NETWORKS,
    jobs: int | None = None,
    executor: Executor | None = None,
    plugins: Iterable[File] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    heads: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
    transfers: Mapping[str, Code] | None = None,
    features: Mapping[str, Code] | None = None,
    level_rules: Mapping[str, Code] | None = None,
    sleep: Mapping[str, Code] | None = None,
    report: bool = True,
) -> Tuning:
    """Searches the best keys of every strategy with the same budget, for the scenario's first metric.

    Args:
        scenario, jobs, executor: as for `run`.
        out: the folder for tuned.yaml and the trials; by default results/NAME-tuning.
        trials: how many sets of keys each strategy tries, its defaults included.
        networks: how many networks each trial runs on. The run-off has four times as many.
        plugins, schedulers, methods, routers, heads, metrics, transfers, features, level_rules, sleep: your
            own code, as for `run`.
        report: whether to draw the figure of each strategy's trials.

    Returns:
        The tuned `scenario`, with the `trials` and the `gains`.

    Examples:
        >>> import wrsn
        >>> scenario = {"network": {"nodes": {"count": 100}}, "strategies": ["edf"]}
        >>> found = wrsn.tune(scenario, "tuning", trials=4, networks=2, jobs=1, report=False)
        >>> list(found.keys["edf"])
        ['threshold', 'charge_to']
    """
    loaded = load_plugins(
        plugins, schedulers, methods, routers, metrics, heads, transfers, features, level_rules, sleep
    )
    plan = make_plan(as_scenario(scenario), loaded)
    campaign = Campaign(plan, _folder(out, f"{plan.manifest.name}-tuning"), *_workers(jobs, executor))
    return tune_and_write(Search(campaign, loaded, trials, networks), Listener(), report)


def tune_and_write(search: Search, listener: Listener, report: bool) -> Tuning:
    """Runs a search and writes its files.

    It first refuses a folder in which a file of the user's is in the way.
    """
    from wrsn.report.figures.trials import figure_names, tuning_files

    folder = Folder(search.campaign.folder, "tuning", search.campaign.plan.inputs)
    figures = figure_names(search.ranges).values() if report else ()
    folder.check([TUNED, TRIALS_TABLE, GAINS_TABLE])
    folder.check(f"{name}.{suffix}" for name in figures for suffix in ("pdf", "png", "csv"))
    with search.run(listener) as found:
        files = found.files() | (tuning_files(found) if report else {})
        table = found.folder / TRIALS_TABLE
        is_same = table.is_file() and table.read_bytes() == files[TRIALS_TABLE]  # so its figures still hold
        folder.write(files, remove=[] if is_same else [file.name for file in folder.recorded()])
    return found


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
    with running(campaign, Listener(), report=report) as results:
        if report:
            refresh_report(results, campaign.plan.inputs)
    raise_failures(results)
    return results


def _named_factory(scheduler: Code | Decider) -> tuple[str, Code]:
    if callable(scheduler):
        return str(getattr(getattr(scheduler, "func", scheduler), "__name__", "custom")), scheduler
    if not callable(getattr(scheduler, "decide", None)):
        remedy = "Give a strategy's name, or a class or an object with a method decide(view)."
        raise InputError(Problem("strategy", f"{scheduler!r:.60} is not a strategy", remedy))
    return type(scheduler).__name__, lambda: scheduler


def _folder(out: File | None, name: str) -> Path:
    return default_folder(name) if out is None else Path(out)


def _workers(jobs: int | None, executor: Executor | None) -> tuple[int | None, Executor | None]:
    if jobs is not None and executor is not None:
        raise InputError(Problem("jobs", "an executor has its own number of workers", "Give one of the two."))
    if executor is not None and not isinstance(executor, Executor):
        remedy = "Give a concurrent.futures.Executor; for Dask, that is client.get_executor()."
        raise InputError(Problem("executor", f"a {type(executor).__name__} is not an executor", remedy))
    return None if jobs is None else whole_number(jobs, "jobs", least=1), executor
