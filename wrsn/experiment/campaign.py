"""Doing what a plan still lacks, and writing the tables."""

import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from wrsn.common.files import writing
from wrsn.experiment.earlier import EarlierResults
from wrsn.experiment.execution.search import fleet_strategies
from wrsn.experiment.execution.workers import Borrowed, Finished, Workers, dispatch, local_workers
from wrsn.experiment.outputs import Outputs, claim
from wrsn.experiment.planning.missing_work import MissingWork
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.results.results import Results
from wrsn.experiment.results.similar_messages import gist
from wrsn.experiment.storage.file_names import manifest_without_folders
from wrsn.experiment.storage.manifest import Description
from wrsn.experiment.storage.store import FILE_NAME, Store, open_store


class Listener:
    """Hears how a campaign goes. This one passes on failures and warnings as Python warnings."""

    def started(self, total: int, missing: int) -> None:
        """The campaign has `total` pieces of work, of which `missing` are not stored yet."""

    def advanced(self, stored: int, failed: int) -> None:
        """Hears how many more pieces of work are stored, and how many more have failed."""

    def ended(self) -> None:
        """No more work will be done."""

    def say(self, message: str) -> None:
        """Hears a message to show at once. Each kind of failure or warning comes once."""
        warnings.warn(message, stacklevel=2)


@dataclass(frozen=True)
class Campaign:
    """A plan, the folder for its results, and where it runs: on `jobs` cores, an executor, or Dask."""

    plan: Plan
    folder: Path
    jobs: int | None = None
    executor: Executor | None = None
    dask: str | None = None
    search: str | None = None
    prune: bool = False

    @contextmanager
    def run(
        self,
        listener: Listener,
        describe: Callable[[Results], Description],
        check: Callable[["Campaign", Collection[str]], None] | None = None,
    ) -> Iterator[Results]:
        """Does the missing work and gives the results. The folder stays locked while they are in use.

        Args:
            listener: hears how it goes.
            describe: puts what was simulated into words, which are stored with the runs.
            check: may refuse the folder, while the store is still about the scenario that was run last.
                It also gets the names of the files that are about to move to `earlier/`.
        """
        for warning in self.plan.warnings:
            listener.say(f"Warning: {warning}")
        outputs = Outputs(self.plan, self.folder, self.search)
        with writing(self.folder):
            is_new = not (self.folder / FILE_NAME).exists()
        if is_new:  # so that bad input leaves nothing behind
            outputs.check(None)
            if self.search == "chargers":
                for scenario in self.plan.scenarios:
                    fleet_strategies(scenario, self.plan.registry)
            if check:
                check(self, ())
            self.plan.check_networks()
        with claim(self.folder):
            with open_store(self.folder, write=True) as store:
                work = MissingWork(self.plan, store, self.search)
                stored, earlier = store.manifest(), None
                if stored and stored.model != self.plan.model_version:
                    earlier = EarlierResults(self.folder, store, outputs.is_input)
                if not is_new:
                    leaving = earlier.leaving if earlier else []
                    outputs.check(store, leaving)
                    if check:
                        check(self, leaving)
                    work.check_networks()
                with self.workers(work.missing, listener) as workers:
                    if earlier:
                        self._set_aside(earlier, listener)
                    self._adopt(store, outputs, listener)
                    work_off(work, workers, store, listener)
                if self.prune:
                    store.prune(self.plan.manifest)
                results = Results(self.folder)
                outputs.write_tables(results)
                if len(results.runs) and (words := describe(results)) != results.manifest.description:
                    results.manifest = replace(results.manifest, description=words)
                    store.set_manifest(results.manifest)
            yield results

    def workers(self, tasks: int, listener: Listener) -> AbstractContextManager[Workers]:
        """The workers for so many tasks."""
        if self.dask is not None and tasks:
            from wrsn.experiment.execution.dask_cluster import connect

            return connect(self.dask, listener.say)
        return nullcontext(Borrowed(self.executor) if self.executor else local_workers(self.jobs, tasks))

    def _adopt(self, store: Store, outputs: Outputs, listener: Listener) -> None:
        """Makes this the folder's plan, so that even after a kill no file shows an earlier plan."""
        plan, stored = self.plan, store.manifest()
        warnings = [*plan.manifest.warnings, *map(str, plan.warnings)]
        manifest = manifest_without_folders(
            replace(plan.manifest, warnings=warnings, model=plan.model_version)
        )
        if stored is None or not stored.has_plan_of(manifest):
            outputs.clear_tables()
            store.set_manifest(manifest)
        outputs.write_resolved(listener.say)

    def _set_aside(self, earlier: EarlierResults, listener: Listener) -> None:
        target, old = earlier.move(), earlier.results
        listener.say(
            f"The model is now version {self.plan.model_version}, so the stored runs of version"
            f" {old.manifest.model} ({len(old.runs):,}) are stale. Their tables and figures have moved to"
            f" {target}, with a copy of the store."
            + ("" if self.prune else " The runs also stay in the store here, until you give --prune.")
        )


def work_off(work: MissingWork, workers: Workers, store: Store, listener: Listener) -> None:
    """Does the missing work, and stores each piece as it ends."""
    said: set[str] = set()
    listener.started(work.total, work.missing)
    try:
        with closing(dispatch(work, workers)) as outcomes:
            for finished in outcomes:
                store.record((task.address, outcome) for task, outcome in finished)
                failed = sum(outcome.failure is not None for _, outcome in finished)
                listener.advanced(len(finished) - failed, failed)
                for heading, text in _messages(finished):
                    if gist(text) not in said:
                        said.add(gist(text))
                        listener.say(f"{heading}: {text}")
    finally:
        listener.ended()


def _messages(finished: Finished) -> Iterator[tuple[str, str]]:
    for task, outcome in finished:
        if outcome.failure is not None:
            yield "Failed", outcome.failure
        for text in (outcome.values or {}).get("warnings", ()):
            yield f"Warning from {task.name}, seed {task.address.seed}", text
