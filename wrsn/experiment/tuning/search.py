"""The search for each strategy's best keys. Every strategy gets the same.

1. Trials. Its defaults and the points of a Sobol sequence are each run on the same few networks.
2. A run-off. The best few and the defaults are run on four times as many other networks, since the best of
   many trials on few networks may owe its lead to chance.
3. The best in the run-off is chosen. In a tie, the defaults stay.

The networks come from seeds that no scenario can list. Runs go through a campaign's own workers and store.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from wrsn.common.limits import SEED_LIMIT
from wrsn.errors import InputError, Problem, RunError, whole_number
from wrsn.experiment.campaign import Campaign, Listener, work_off
from wrsn.experiment.outputs import claim
from wrsn.experiment.planning.missing_work import MissingWork
from wrsn.experiment.planning.plan import Plan, make_plan
from wrsn.experiment.plugins.discovery import Plugins
from wrsn.experiment.results.caveats import OF_SURVIVAL
from wrsn.experiment.results.runs_table import RunsTable
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.storage.store import Store, open_store
from wrsn.experiment.tuning.outcome import Trial, Tuned, Tuning, conclude
from wrsn.experiment.tuning.ranges import ranges_of_all, trials_of
from wrsn.scenario import Scenario
from wrsn.scenario.sections.tuning import TuningRecord
from wrsn.simulation.recording.catalog import BOUND_METRICS, BUILT_IN_METRICS, LIFETIME
from wrsn.strategies import Strategy, resolve_all

TRIALS, NETWORKS = 40, 6
_MOST_RUNS = 100_000
FINALISTS = 5
RUNOFF_FACTOR = 4  # the run-off has this many times as many networks
_STORE = "trials.sqlite"
_FIRST_SEED, _FIRST_RUNOFF_SEED = SEED_LIMIT, 2 * SEED_LIMIT


class Search:
    """The tuning of a campaign's strategies. Making one checks the scenario, and runs nothing."""

    def __init__(self, campaign: Campaign, plugins: Plugins, trials: int, networks: int) -> None:
        trials, networks = (
            whole_number(trials, "trials", least=2),
            whole_number(networks, "networks", least=1),
        )
        if trials * networks > _MOST_RUNS:
            cause = (
                f"{trials:,} trials on {networks:,} networks are more than {_MOST_RUNS:,} runs of a strategy"
            )
            raise InputError(Problem("trials", cause, "Use fewer."))
        self.campaign, self._plugins = campaign, plugins
        self._scenario = scenario = campaign.plan.scenario
        self._metric = scenario.metrics[0]
        self._info = campaign.plan.manifest.metrics[self._metric]
        self._refuse_unfit_metric()
        if scenario.tuned:
            remedy = "Tune the first scenario again, with more --trials. Only the new trials are run."
            raise InputError(scenario.problem("tuned", "these strategies are tuned already", remedy))
        self.budget = TuningRecord(
            metric=self._metric,
            trials=trials,
            networks=networks,
            finalists=min(FINALISTS, trials - 1),
            runoff_networks=RUNOFF_FACTOR * networks,
            strategies={},
        )
        self._strategies = {one.name: one for one in resolve_all(scenario, plugins.registry)}
        ranges = ranges_of_all(scenario, list(self._strategies.values()), plugins.registry)
        self.ranges = {name: own for name, own in ranges.items() if own}
        if not self.ranges:
            remedy = (
                "Name the keys under `tune`. One that is written on a strategy is otherwise left as it is."
            )
            raise InputError(scenario.problem("strategies", "no strategy has a key to tune", remedy))
        self._keys = {
            name: trials_of(self._settings(name), own, trials, plugins.registry)
            for name, own in self.ranges.items()
        }
        self._first = self._plan({name: list(range(trials)) for name in self._keys}, _FIRST_SEED, networks)
        self._first.check_networks()

    @contextmanager
    def run(self, listener: Listener) -> Iterator[Tuning]:
        """Does the runs that the folder lacks, and gives the outcome. The folder stays locked meanwhile."""
        folder = self.campaign.folder
        with claim(folder), open_store(folder, write=True, name=_STORE) as store:
            tuned = self._trials(store, listener)
            self._run_off(tuned, store, listener)
            yield conclude(self.campaign, self._plugins, self.budget, tuned)

    def _settings(self, name: str) -> list[tuple[Scenario, Strategy]]:
        """A strategy in the scenario as it is written, and then at each sweep point that changes its keys."""
        plan, settings = self.campaign.plan, [(self._scenario, self._strategies[name])]
        for scenario, strategies in zip(plan.scenarios, plan.strategies, strict=True):
            own = next(one for one in strategies if one.name == name)
            if all(own.options != other.options for _, other in settings):
                settings.append((scenario, own))
        return settings

    def _trials(self, store: Store, listener: Listener) -> dict[str, Tuned]:
        samples, strategies = self._samples(self._first, store, listener), iter(self._first.strategies[0])
        tuned = {}
        for name, trials in self._keys.items():
            found = [Trial(row, keys, next(strategies), next(samples)) for row, keys in enumerate(trials)]
            if math.isnan(self._score(found[0].search, self.budget.networks)):
                cause = (
                    f"'{name}' cannot be tuned, since with its defaults it failed or had no {self._metric}"
                )
                raise RunError(f"{cause} on some network. Mend that first; `wrsn run` shows it.")
            tuned[name] = Tuned(self.ranges[name], found, found[0])
        return tuned

    def _run_off(self, tuned: Mapping[str, Tuned], store: Store, listener: Listener) -> None:
        finalists = {name: self._finalists(own) for name, own in tuned.items() if not own.is_censored}
        if not finalists:
            return
        numbers = {name: [trial.number for trial in trials] for name, trials in finalists.items()}
        plan = self._plan(numbers, _FIRST_RUNOFF_SEED, self.budget.runoff_networks)
        plan.check_networks()
        samples = self._samples(plan, store, listener)
        for name, trials in finalists.items():
            for trial in trials:
                trial.runoff = next(samples)
            networks, usual = self.budget.runoff_networks, trials[0].runoff
            scores = [self._score(trial.runoff, networks, usual) for trial in trials]
            if tuned[name].defaults_outside:
                scores[0] = math.nan
            tuned[name].chosen = trials[int(np.nan_to_num(scores, nan=-math.inf).argmax())]

    def _finalists(self, tuned: Tuned) -> list[Trial]:
        """The defaults, and then the best distinct trials that have a value on every network."""
        default, *others = tuned.trials
        distinct = {trial.search.entry.key: trial for trial in reversed(others)}
        distinct.pop(default.search.entry.key, None)
        networks = self.budget.networks
        scores = {one.number: self._score(one.search, networks, default.search) for one in distinct.values()}
        best = sorted((-score, number) for number, score in scores.items() if not math.isnan(score))
        return [default, *(tuned.trials[number] for _, number in best[:FINALISTS])]

    def _score(self, sample: Sample | None, networks: int, usual: Sample | None = None) -> float:
        """Higher is better. It is NaN if a run failed or has no value.

        A cost or a wait falls when nodes are left to die. So for such metrics it is also NaN where more nodes
        die than in the `usual` runs.
        """
        if sample is None or len(sample.seeds) < networks:
            return math.nan
        is_guarded = self._metric in BUILT_IN_METRICS and not (
            self._metric in OF_SURVIVAL or self._info.event
        )
        if is_guarded and usual and sample.columns["deaths"].mean() > usual.columns["deaths"].mean():
            return math.nan
        if self._metric == LIFETIME:
            return round(float(np.log(np.maximum(sample.values, 1e-9)).mean()), 9)
        return float(sample.values.mean()) * (-1 if self._info.better == "lower" else 1)

    def _plan(self, numbers: Mapping[str, list[int]], first_seed: int, networks: int) -> Plan:
        """A plan whose strategies are these trials, in the scenario as it is written, without its sweep."""
        strategies = {
            f"{name}, trial {number}": self._strategies[name].written() | self._keys[name][number]
            for name, own in numbers.items()
            for number in own
        }
        changes: dict[str, Any] = {"strategies": strategies, "baseline": None, "sweep": {}, "report": {}}
        changes |= {"metrics": [self._metric], "bound": self._metric in BOUND_METRICS}
        if self._metric == LIFETIME:  # what comes after it cannot change it
            changes["run_until"] = "lifetime"
        plan = make_plan(self._scenario.with_changes(changes), self._plugins)
        seeds = list(range(first_seed, first_seed + networks))
        return replace(plan, manifest=replace(plan.manifest, seeds=seeds))

    def _samples(self, plan: Plan, store: Store, listener: Listener) -> Iterator[Sample]:
        """Does the plan's missing runs, and gives each strategy's values of the metric."""
        work = MissingWork(plan, store, keeps_arrays=False)
        with self.campaign.workers(work.missing, listener) as workers:
            work_off(work, workers, store, listener)
        runs = RunsTable(store, plan.manifest)
        return iter(
            (runs.samples() if self._metric == LIFETIME else runs.samples_of(self._metric, self._info))[0]
        )

    def _refuse_unfit_metric(self) -> None:
        scenario, metric = self._scenario, self._metric
        if self._info.better is None:
            cause = f"tuning is for the first metric, and of {metric} neither more nor less is better"
            raise InputError(scenario.problem("metrics", cause, "Put another metric first."))
        if self._info.depends_on_end and scenario.run_until != "horizon":
            cause = f"{metric} depends on when a run ends, so tuning could win by letting the network die"
            raise InputError(scenario.problem("metrics", cause, "Set `run_until: horizon`."))
