"""Handing tasks to workers, a few at a time, and carrying on when a worker dies."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import chain, islice

from wrsn.errors import RunError
from wrsn.experiment.execution.tasks import Task
from wrsn.experiment.execution.workers import Workers
from wrsn.experiment.storage.store import Outcome

Finished = list[tuple[Task, Outcome]]

_DIED = "the worker process died. It may have run out of memory, or a plug-in may have crashed it."


def dispatch(tasks: Iterable[Task], workers: Workers) -> Generator[Finished, None, None]:
    """The outcome of every task, in groups, as soon as each is known."""
    waiting = iter(tasks)
    try:
        while lost := (yield from _until_broken(waiting, workers)):
            if not workers.replaceable:
                raise _gone("a worker died and broke the executor")
            workers.stop()
            # Tasks start in order, so the one that killed its worker is among the first. Alone, it shows.
            for suspect in lost[: workers.size]:
                if (yield from _until_broken(iter([suspect]), workers)):
                    workers.stop()
                    yield [(suspect, suspect.failed(_DIED))]
            waiting = chain(lost[workers.size :], waiting)
    finally:
        workers.stop()


def _until_broken(waiting: Iterator[Task], workers: Workers) -> Generator[Finished, None, list[Task]]:
    """Yields outcomes until the tasks run out or the pool breaks. Returns the tasks that it took along."""
    running: dict[Future[Outcome], Task] = {}
    lost: list[Task] = []
    try:
        while True:
            if not lost:
                _top_up(running, waiting, workers)
            if not running:
                return lost
            # The timeout lets Ctrl-C through on Windows, and lets a growing cluster be filled.
            done = wait(running, timeout=1, return_when=FIRST_COMPLETED).done
            finished, cancelled = [], False
            for future in [future for future in running if future in done]:
                task = running.pop(future)
                if future.cancelled():
                    cancelled = True
                elif isinstance(error := future.exception(), BrokenExecutor):
                    lost.append(task)
                else:
                    finished.append((task, _failure(task, error) if error else future.result()))
            if finished:
                yield finished
            if cancelled:
                raise _gone("the workers were shut down or cannot be reached")
    finally:
        if not workers.replaceable:  # our own pool is killed instead
            for future in running:
                future.cancel()


def _top_up(running: dict[Future[Outcome], Task], waiting: Iterator[Task], workers: Workers) -> None:
    for task in islice(waiting, max(0, workers.window - len(running))):
        try:
            future = workers.submit(task)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        except Exception as error:
            raise _gone(f"the workers take no tasks ({error})") from error
        running[future] = task


def _failure(task: Task, error: BaseException) -> Outcome:
    # Dask replaces dead workers itself, and gives up on a task that has killed several.
    return task.failed(
        _DIED if type(error).__name__ == "KilledWorker" else f"{type(error).__name__}: {error}"
    )


def _gone(cause: str) -> RunError:
    return RunError(
        f"The campaign stopped: {cause}. Every finished run is kept; run it again to do the rest."
    )
