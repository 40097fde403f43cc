"""The part of a plan that the store does not hold yet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from wrsn.analysis.bound import Terms, terms_of
from wrsn.errors import InputError, Problem
from wrsn.experiment.execution.search import fleet_strategies
from wrsn.experiment.execution.tasks import Task
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.plugins.outside_state import file_digest
from wrsn.experiment.plugins.packing import pack
from wrsn.experiment.storage.manifest import label
from wrsn.experiment.storage.store import Address, Store
from wrsn.scenario import Scenario
from wrsn.strategies import Strategy


@dataclass(frozen=True)
class _Series:
    """One kind of work at one sweep point, for the seeds that lack it."""

    kind: str
    key: str
    subject: Strategy | Terms  # the terms are those of a bound
    seeds: set[int]


class MissingWork:
    """Runs, bounds and, for a `search` of "traffic" or "chargers", the sustain searches.

    Work that several sweep points or strategies have in common is done, and counted, once.
    """

    def __init__(
        self, plan: Plan, store: Store, search: str | None = None, keeps_arrays: bool = True
    ) -> None:
        self._plan, self._keeps_arrays = plan, keeps_arrays
        self._digest = cache(file_digest)
        self._points: list[list[_Series]] = []
        seeds, seen = set(plan.manifest.seeds), set()
        for index in range(len(plan.scenarios)):
            self._points.append([])
            for kind, key, subject in self._work(index, search):
                if (kind, key) not in seen:
                    seen.add((kind, key))
                    self._refuse_changed_files(store, kind, key, subject)
                    if missing := seeds - store.seeds(kind, key):
                        self._points[-1].append(_Series(kind, key, subject, missing))
        self.total = len(seen) * len(seeds)
        self.missing = sum(len(series.seeds) for point in self._points for series in point)

    def check_networks(self) -> None:
        """Refuses a network that cannot be deployed, before any run starts."""
        self._plan.check_networks([set().union(*(s.seeds for s in point)) for point in self._points])

    def __iter__(self) -> Iterator[Task]:
        """Gives the tasks seed by seed.

        A broken strategy then shows early, and a half-done campaign is balanced.
        """
        plan = self._plan
        for scenario, point, work in zip(plan.scenarios, plan.manifest.points, self._points, strict=True):
            where = label(point.values, plan.manifest.swept)
            makers = [self._task_maker(series, scenario, where) for series in work]
            for seed in plan.manifest.seeds if work else ():
                for series, make_task in zip(work, makers, strict=True):
                    if seed in series.seeds:
                        yield make_task(Address(series.kind, series.key, seed))

    def _refuse_changed_files(self, store: Store, kind: str, key: str, subject: Strategy | Terms) -> None:
        """Refuses to go on if a file that a plug-in read in a stored run has changed.

        Such a file is known only after the run, so it is not in the run's key.
        """
        if isinstance(subject, Terms) or not (subject.code or self._plan.measures):
            return
        for _, values, _ in store.values(kind, key, self._plan.manifest.seeds):
            for path, digest in values.get("files_read", {}).items():
                if self._digest(path) != digest:
                    state = "has changed" if self._digest(path) else "is missing"
                    cause = f"a plug-in read this file in the stored runs of '{subject.name}', and it {state}"
                    remedy = (
                        "Restore it, or use another folder for the results. If the plug-in reads it at its"
                        " top instead, each edit gets new runs."
                    )
                    raise InputError(Problem(path, cause, remedy))

    def _work(self, index: int, search: str | None) -> Iterator[tuple[str, str, Strategy | Terms]]:
        scenario, point = self._plan.scenarios[index], self._plan.manifest.points[index]
        strategies = list(zip(point.entries, self._plan.strategies[index], strict=True))
        bounds = {entry.bound_key: terms_of(scenario, strategy) for entry, strategy in strategies}
        if search == "traffic":
            for key, terms in bounds.items():
                yield search, key, terms
            for entry, strategy in strategies:
                yield search, entry.key_for(search), strategy
        elif search:
            for key, terms in bounds.items():
                if terms.charges:
                    yield search, key, terms
            fleets = fleet_strategies(scenario, self._plan.registry)
            for entry in point.entries:
                if entry.charges:
                    yield search, entry.fleet_key, fleets[entry.name]
        if self._plan.manifest.bound:
            for key, terms in bounds.items():
                yield "bound", key, terms
        for entry, strategy in strategies:
            yield "run", entry.key, strategy

    def _task_maker(self, series: _Series, scenario: Scenario, where: str) -> Callable[[Address], Task]:
        """A function that makes the task for a seed.

        The scenario and the strategy are packed once for all seeds.
        """
        subject = series.subject
        if isinstance(subject, Terms):
            return partial(Task, name="the bound", point=where, packed=pack(scenario, None), terms=subject)
        metrics = self._plan.measures if series.kind == "run" else {}
        packed = pack(scenario, subject, metrics)
        return partial(Task, name=subject.name, point=where, packed=packed, keeps_arrays=self._keeps_arrays)
