"""Copying the user's `observation` and `reward` along with an environment.

pickle refuses a lambda, and deepcopy would let the copy share what a function remembers between steps.
"""

import pickle
from dataclasses import dataclass, replace
from io import BytesIO
from types import FunctionType
from typing import Any

from wrsn.errors import RunError
from wrsn.experiment.plugins.copying import Copier
from wrsn.learning.options import LearningOptions


@dataclass(frozen=True)
class PackedOptions:
    """The options of an environment, in a form that pickle and deepcopy can copy."""

    others: LearningOptions
    functions: bytes
    environments: list[Any]  # that the functions refer to. Whoever copies this copies them too, once

    @classmethod
    def of(cls, options: LearningOptions) -> "PackedOptions":
        functions = {name: value for name, value in vars(options).items() if isinstance(value, FunctionType)}
        file = BytesIO()
        writer = _Writer(file)
        try:
            writer.dump(functions)
        except (TypeError, pickle.PicklingError) as error:
            raise RunError(
                f"the environment's {' or '.join(functions)} cannot be copied: {error}."
                " Keep files and connections out of the function."
            ) from error
        blanks: dict[str, Any] = dict.fromkeys(functions)
        return cls(replace(options, **blanks), file.getvalue(), writer.environments)

    def unpacked(self) -> LearningOptions:
        return replace(self.others, **_Reader(BytesIO(self.functions), self.environments).load())


class _Writer(Copier):
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file, packages=())
        self.environments: list[Any] = []

    def persistent_id(self, value: Any) -> int | None:
        if not hasattr(type(value), "unwrapped"):  # as environments and wrappers of both libraries have
            return None
        self.environments.append(value)
        return len(self.environments) - 1


class _Reader(pickle.Unpickler):
    def __init__(self, file: BytesIO, environments: list[Any]) -> None:
        super().__init__(file)
        self._environments = environments

    def persistent_load(self, row: int) -> Any:
        return self._environments[row]
