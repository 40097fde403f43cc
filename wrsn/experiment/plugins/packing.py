"""Packing a scenario and a strategy for a worker that has wrsn installed and none of the user's files.

What is packed is a row of pickles: the scenario and the strategy, and then one for each module that the
plug-in imports while it runs.
"""

import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from types import ModuleType

from wrsn.common.wording import listed
from wrsn.errors import InputError
from wrsn.experiment.plugins.copying import Copier
from wrsn.experiment.plugins.neighbors import IMPORTS
from wrsn.experiment.plugins.ownership import installed_packages, is_own
from wrsn.scenario import Scenario
from wrsn.simulation.recording.plugin_metrics import Measure
from wrsn.strategies import Strategy

_Contents = tuple[Scenario, Strategy | None, dict[str, Measure]]
_Imports = dict[str, ModuleType | None]  # None stands for a module that was not loaded at the call


def pack(
    scenario: Scenario, strategy: Strategy | None, metrics: Mapping[str, Measure] | None = None
) -> bytes:
    """The scenario, the strategy and the user's metrics, with their code and values as they are now."""
    metrics = dict(metrics or {})
    contents = scenario, strategy, metrics
    if strategy is None or not (strategy.code or metrics):
        return _pack_alone(contents)
    owners = [strategy.name, *metrics] if strategy.code else list(metrics)
    owner = listed((f"'{name}'" for name in owners), "or")
    try:
        with IMPORTS:
            return _pack_with_modules(contents, installed_packages(*strategy.code, *metrics.values()))
    except InputError:
        raise
    except Exception as error:  # an object may refuse to be pickled with any error
        cause = f"the code of {owner} cannot be copied for each run: {error}"
        remedy = "Open files and connections inside the scheduler or method, not beside it."
        key = ("strategies", strategy.name) if strategy.code else ("metrics",)
        raise InputError(scenario.problem(key, cause, remedy)) from error


@contextmanager
def unpacked(packed: bytes) -> Iterator[_Contents]:
    """A new copy of what `pack` packed. Nothing that a run leaves in it reaches the caller or another run."""
    contents, imports = _load(packed)
    if not imports:
        yield contents
        return
    with IMPORTS:
        before = sys.modules.copy()
        for name, module in imports.items():
            if module is None:
                sys.modules.pop(name, None)
            else:
                sys.modules[name] = module
        try:
            yield contents
        finally:
            if None in imports.values():
                _unload([name for name in sys.modules.copy() if name not in before and is_own(name)])
            _unload([name for name in imports if name in sys.modules and name not in before])
            sys.modules.update({name: before[name] for name in imports if name in before})


def fresh_copy(packed: bytes) -> tuple[Scenario, Strategy]:
    """A new copy for a run that the caller steps, during which `sys.modules` must stay the caller's."""
    (scenario, strategy, _), _ = _load(packed)
    assert strategy is not None
    return scenario, strategy


def _pack_alone(contents: _Contents) -> bytes:
    file = BytesIO()
    Copier(file, packages=()).dump(contents)
    return file.getvalue()


def _pack_with_modules(contents: _Contents, packages: set[str]) -> bytes:
    file = BytesIO()
    copier = Copier(file, packages)
    copier.dump(contents)
    sent: set[str] = set()
    while missing := copier.imports - sent:
        copier.dump({name: sys.modules.get(name) for name in sorted(missing)})
        sent |= missing
    if packages or sent:
        _load(file.getvalue())  # some objects fail only here
    return file.getvalue()


def _load(packed: bytes) -> tuple[_Contents, _Imports]:
    file = BytesIO(packed)
    unpickler = pickle.Unpickler(file)
    contents = unpickler.load()
    imports: _Imports = {}
    while file.tell() < len(packed):
        imports |= unpickler.load()
    return contents, imports


def _unload(names: list[str]) -> None:
    for name in names:
        del sys.modules[name]
        package, _, last = name.rpartition(".")
        if package in sys.modules:
            vars(sys.modules[package]).pop(last, None)
