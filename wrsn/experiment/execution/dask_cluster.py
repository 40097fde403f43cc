"""An existing Dask cluster as the workers of a campaign."""

import logging
import platform
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

from wrsn.errors import InputError, Problem
from wrsn.experiment.execution.workers import Borrowed

_RECOUNT_AFTER = 5.0  # seconds


class Cluster(Borrowed):
    """Dask's workers, however many have joined by now."""

    def __init__(self, client: Any) -> None:
        super().__init__(client.get_executor(pure=False))
        self._client = client
        self._counted = -_RECOUNT_AFTER

    @property
    def window(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_AFTER:
            with suppress(OSError):  # a lost scheduler shows when the tasks are cancelled
                self.size = max(2, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return super().window


@contextmanager
def connect(address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    """Connects to the scheduler at `address`, and checks that its workers have our version of wrsn."""
    place = f"--dask {address}"
    try:
        import distributed
    except ModuleNotFoundError as error:
        if error.name != "distributed":  # it is there, and broken
            raise
        raise InputError(Problem(place, "Dask is not installed", 'pip install "wrsn[dask]"')) from error
    try:
        client: Any = distributed.Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        remedy = "Start one with `dask scheduler`, and give the address that it prints."
        raise InputError(Problem(place, f"no Dask scheduler answers there ({error})", remedy)) from error
    with _quiet(), client:
        if not client.nthreads():
            say(f"The cluster has no workers yet. Waiting for one: dask worker {address}")
            client.wait_for_workers(1)
        ours = version("wrsn")
        for worker, theirs in client.run(version, "wrsn", on_error="return").items():
            if theirs != ours:
                has = f"wrsn {theirs}" if isinstance(theirs, str) else "no wrsn"
                remedy = f"Install wrsn {ours} on every worker, and restart them."
                raise InputError(Problem(place, f"the worker {worker} has {has}", remedy))
        _compare_pythons(client, say)
        yield Cluster(client)


def _compare_pythons(client: Any, say: Callable[[str], None]) -> None:
    """Checks the workers' version of Python.

    Built-in strategies run on any Python. A worker refuses the compiled code of a plug-in itself.
    """
    ours = platform.python_version_tuple()[:2]
    for worker, theirs in client.run(platform.python_version_tuple).items():
        if tuple(theirs[:2]) != ours:
            say(
                f"The worker {worker} has Python {'.'.join(theirs[:2])}, and this is {'.'.join(ours)}."
                " Plug-ins cannot run there. Use the same version on every machine."
            )


@contextmanager
def _quiet() -> Iterator[None]:
    """Silences Dask's traceback on losing its scheduler, which the campaign reports in one line."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
