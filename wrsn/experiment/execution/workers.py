"""Where tasks run: in this process, on the local cores, or on an executor that the user brings."""

import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from itertools import chain, islice
from multiprocessing import resource_tracker

import loky
import psutil

from wrsn.errors import RunError
from wrsn.experiment.execution.tasks import Task, perform
from wrsn.experiment.storage.store import Outcome

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_QUEUED = 4  # tasks handed out for each worker, so that none waits while results are stored
_LOOK_EVERY = 0.5  # seconds between a worker's looks at whether the coordinator lives


class Workers:
    """Runs each task in this process as it is handed over, where a debugger can follow it."""

    size = 1
    replaceable = False

    @property
    def window(self) -> int:
        """How many tasks may be under way at once. Memory depends on this, not on the campaign."""
        return 1

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(perform(task))
        return future

    def stop(self) -> None:
        """Ends the processes that were started here, if any."""


class Borrowed(Workers):
    """A user's executor, which stays theirs to shut down."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self.size = getattr(executor, "_max_workers", 64)  # the interface has no way to ask

    @property
    def window(self) -> int:
        return _QUEUED * self.size

    def submit(self, task: Task) -> Future[Outcome]:
        return self._executor.submit(perform, task)


class LocalPool(Workers):
    """Processes on this machine, started on first use and again after `stop`.

    loky starts them without importing `__main__`, so scripts need no guard and notebooks work.
    """

    replaceable = True

    def __init__(self, size: int) -> None:
        self.size = size
        self._pool: loky.ProcessPoolExecutor | None = None

    @property
    def window(self) -> int:
        return _QUEUED * self.size

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome]
        if self._pool is not None:
            future = self._pool.submit(perform, task)
            return future
        with _ctrl_c_deferred():
            self._pool = loky.ProcessPoolExecutor(
                self.size, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD
            )
            with _ctrl_c_blocked():
                future = self._pool.submit(perform, task)
        return future

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


def local_workers(jobs: int | None, tasks: int) -> Workers:
    """`jobs` processes, or one for each core that we may use, but no more than there are tasks."""
    return Workers() if jobs == 1 else LocalPool(min(jobs or loky.cpu_count(), tasks))


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Puts off Ctrl-C until the block ends, when every started process is known and can be ended."""
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or previous is None:
        yield
        return
    pressed = []
    signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if pressed:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Blocks Ctrl-C.

    Processes started meanwhile inherit this, so it cannot stop one that is still importing.
    """
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # loky would start it later, and starting it lifts the block
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _serve(coordinator: int) -> None:
    """Prepares a worker: it leaves Ctrl-C to the coordinator, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(coordinator,), daemon=True).start()


def _exit_after(coordinator: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(coordinator)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_LOOK_EVERY)
    os._exit(1)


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
    """Yields outcomes until the tasks run out or the pool breaks.

    Returns the tasks that were lost with it.
    """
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
