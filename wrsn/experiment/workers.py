"""Where tasks run: in this process, on the local cores, or on an executor that the user brings."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager

import loky

from wrsn.experiment.store import Outcome
from wrsn.experiment.tasks import Task, perform

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_QUEUED = 4  # tasks handed out for each worker, so that none waits while results are stored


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
        with _deaf_to_ctrl_c():
            self._pool = loky.ProcessPoolExecutor(
                self.size, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD
            )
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
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit this, so Ctrl-C cannot catch one while it is still importing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _serve(coordinator: int) -> None:
    """Prepares a worker: it leaves Ctrl-C to the coordinator, and does not outlive it."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # On Windows the parent may be a launcher that stands between us and the coordinator.
    parent = coordinator if os.name == "posix" else os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
