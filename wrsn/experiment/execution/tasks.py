"""One piece of work, as it is carried out in a worker."""

import json
import platform
import sys
import threading
import traceback
import warnings
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from threadpoolctl import ThreadpoolController

from wrsn.analysis.bound import Terms, upper_bound
from wrsn.analysis.dead_bound import dead_bound
from wrsn.errors import InputError, RunError
from wrsn.experiment.execution.search import SEARCHES
from wrsn.experiment.plugins.outside_state import files_read, seeded_globals
from wrsn.experiment.plugins.packing import unpacked
from wrsn.experiment.storage.arrays import pack
from wrsn.experiment.storage.store import Address, Outcome
from wrsn.network import deploy
from wrsn.simulation import MODEL_VERSION, simulate
from wrsn.simulation.recording.plugin_metrics import Measure, with_metrics
from wrsn.strategies.schedulers.tours import has_pyvrp

_PACKAGES = ("wrsn", "numpy", "scipy", "simpy")
_FOR_DEVELOPERS = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)

# Warning filters and thread limits belong to the whole process, so the threads of one take turns.
_TURN = threading.Lock()


@dataclass(frozen=True)
class Task:
    """A run, a network's bound, or a sustain search. `packed` holds the scenario and the strategy."""

    address: Address
    name: str
    point: str
    packed: bytes
    model_version: int = MODEL_VERSION
    terms: Terms | None = None  # of a bound, which has no strategy
    keeps_arrays: bool = True  # of a run. A trial of `wrsn tune` needs only its summary

    def failed(self, cause: str, *, named: bool = False) -> Outcome:
        """The outcome of this task when it has failed.

        `named` says that `cause` names the strategy and seed itself.
        """
        message = cause if named else f"{self.name}, seed {self.address.seed}: {cause}"
        return Outcome(failure=f"{self.point}: {message}" if self.point else message)


def perform(task: Task) -> Outcome:
    """Carries out `task` on one thread. Whatever goes wrong comes back as text."""
    if task.model_version != MODEL_VERSION:
        return task.failed(
            f"a worker has wrsn {version('wrsn')}, with another model. Install the same version."
        )
    with _TURN, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        for category in _FOR_DEVELOPERS:
            warnings.simplefilter("ignore", category)
        try:
            with unpacked(task.packed) as (scenario, strategy, metrics), one_thread():
                is_plugin = bool(metrics or (strategy and strategy.code))
                watch: AbstractContextManager[Any] = files_read() if is_plugin else nullcontext({})
                with watch as read:
                    values, detail = _compute(task, scenario, strategy or task.terms, metrics)
        except RunError as error:
            return task.failed(str(error), named=True)
        except InputError as error:
            return task.failed(str(error))
        except (Exception, SystemExit) as error:
            origin = traceback.extract_tb(error.__traceback__)[-1]
            return task.failed(f"{type(error).__name__}: {error} ({origin.filename}:{origin.lineno})")
    values["warnings"] = list(dict.fromkeys(str(warning.message) for warning in caught))[:20]
    if read:
        values["files_read"] = read
    return Outcome(values, detail, _versions())


def one_thread() -> AbstractContextManager[object]:
    """Holds BLAS and OpenMP to one thread: workers do not crowd each other, and sums keep one order."""
    limit: AbstractContextManager[object] = _thread_pools(len(sys.modules)).limit(limits=1)
    return limit


def _compute(
    task: Task, scenario: Any, subject: Any, metrics: dict[str, Measure]
) -> tuple[dict[str, Any], bytes | None]:
    address, scenario = task.address, scenario.for_seed(task.address.seed)
    if address.kind == "run":
        with seeded_globals(address.seed) if subject.code or metrics else nullcontext():
            run = simulate(scenario, subject, address.seed, frames=task.keeps_arrays or bool(metrics))
            run = with_metrics(run, metrics)
        return {"summary": dict(run.summary)}, pack(run.arrays) if task.keeps_arrays else None
    if address.kind == "bound":
        network = deploy(scenario, address.seed)
        bound = upper_bound(scenario, network, subject)
        dead = {"dead": dead_bound(network, subject)} if scenario.run_until == "horizon" else {}
        return {"seconds": bound.seconds, "reason": bound.reason, **dead}, None
    return SEARCHES[address.kind](scenario, subject, address.seed), None


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """The libraries' thread pools. They are cached: finding them is slow, and only an import can add one."""
    return ThreadpoolController()


@cache
def _versions() -> str:
    packages = {package: version(package) for package in _PACKAGES}
    packages["pyvrp"] = version("pyvrp") if has_pyvrp() else "absent (tours by 2-opt)"
    with suppress(PackageNotFoundError):  # only the planner needs it
        packages["numba"] = version("numba")
    return json.dumps({"model": str(MODEL_VERSION), "python": platform.python_version(), **packages})
