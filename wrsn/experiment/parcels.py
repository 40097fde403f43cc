"""Packing a scenario and a strategy for a worker that has wrsn installed and none of the user's files."""

import functools
import marshal
import sys
from io import BytesIO
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from wrsn.errors import InputError
from wrsn.experiment.fingerprint import is_own
from wrsn.scenario import Scenario
from wrsn.strategies import Strategy

_CACHED_FUNCTION = type(functools.cache(len))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends by value whatever comes from the user's own modules."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.registered: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, which a failure must give
            return marshal.loads, (marshal.dumps(value),)
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if not isinstance(name, str) or not is_own(name):
            return super().reducer_override(value)
        if isinstance(value, _CACHED_FUNCTION):  # pickle would look it up by name
            return _cache_again, (value.__wrapped__, value.cache_parameters())
        if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            self.registered.append(sys.modules[name])
        return super().reducer_override(value)


def _cache_again(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def pack_parcel(scenario: Scenario, strategy: Strategy | None) -> bytes:
    file = BytesIO()
    pickler = _Pickler(file)
    try:
        pickler.dump((scenario, strategy))
    except Exception as error:
        if strategy is None or not strategy.code:
            raise
        cause = f"the code of '{strategy.name}' cannot be sent to a worker: {error}"
        remedy = "Make files, locks and connections inside the scheduler or method, not beside it."
        raise InputError(scenario.problem(("strategies", strategy.name), cause, remedy)) from error
    finally:
        for module in pickler.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()
