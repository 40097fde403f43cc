"""The options that the environments and `as_scheduler` share. docs/learning.md describes each."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from io import BytesIO
from types import FunctionType
from typing import Any

import numpy as np

from wrsn.common.limits import SEED_LIMIT
from wrsn.errors import InputError, Problem, RunError, suggest, whole_number
from wrsn.experiment.plugins.copying import Copier
from wrsn.strategies import PRESETS, StrategyKeys, View
from wrsn.strategies.schedulers.candidates import USUAL_STAY, Stay, read_stay

_ACTIONS = ("discrete", "continuous")
_FUNCTIONS = {"observation": "(view)", "reward": "(view, seconds)"}
# The policy takes the place of these.
_SCHEDULING_KEYS = ("scheduler", "service", "preset")


@dataclass(frozen=True)
class LearningOptions:
    strategy: Mapping[str, Any]
    action: str = "discrete"
    stay: Stay = USUAL_STAY
    most_urgent: int | None = None
    flat: bool = False
    observation: Callable[[View], Any] | None = None
    # Only an environment uses the rest.
    observation_space: Any = None
    reward: Callable[[View, float], float] | None = None
    plugins: Any = None

    @property
    def is_continuous(self) -> bool:
        return self.action == "continuous"


def read_options(given: Mapping[str, Any]) -> LearningOptions:
    values = {name: value for name, value in given.items() if value is not None}
    known = [field.name for field in fields(LearningOptions)]
    for name in values:
        if name not in known:  # a TypeError, on which Stable-Baselines3 tries again without its render_mode
            raise TypeError(f"there is no option '{name}'. {suggest(name, known)}")
    if problems := list(_problems(values)):
        raise InputError(*problems)
    if "most_urgent" in values:
        values["most_urgent"] = whole_number(values["most_urgent"], "most_urgent", least=1)
    if "stay" in values:
        try:
            values["stay"] = read_stay(values["stay"])
        except ValueError as error:
            cause, _, remedy = str(error).rpartition(". ")
            raise InputError(Problem("stay", cause, remedy)) from None
    return LearningOptions(**{**values, "strategy": _strategy_keys(values.get("strategy", {}))})


def _problems(values: Mapping[str, Any]) -> Iterator[Problem]:
    if (action := values.get("action", "discrete")) not in _ACTIONS:
        yield Problem("action", f"{action!r} is not a kind of action", suggest(str(action), _ACTIONS))
    if action == "continuous" and values.get("stay") == "full":
        yield Problem("stay", "a continuous action names no node to fill", "Give a time, or a share.")
    for name, arguments in _FUNCTIONS.items():
        if name in values and not callable(values[name]):
            yield Problem(name, f"{values[name]!r:.60} cannot be called", f"Give a function of {arguments}.")
    if "observation" in values:
        for name in ("most_urgent", "flat"):
            if values.get(name):
                yield Problem(name, "this shapes only the built-in observation", "Leave one of the two out.")
    elif "observation_space" in values:
        yield Problem("observation_space", "this is for an observation of your own", "Add `observation`.")


def _strategy_keys(strategy: Any) -> dict[str, Any]:
    """The option `strategy` as keys, with those of a preset written out."""
    if not isinstance(strategy, str | Mapping):
        remedy = "Give a preset's name, or a mapping of strategy keys."
        raise InputError(Problem("strategy", f"{strategy!r:.60} is not a strategy", remedy))
    keys = {"from": strategy} if isinstance(strategy, str) else dict(strategy)
    known = ["from", *(key for key in StrategyKeys.model_fields if key not in _SCHEDULING_KEYS)]
    for key in keys:
        if key not in known:
            raise InputError(Problem("strategy", f"a policy has no key {key!r}", suggest(str(key), known)))
    if (preset := keys.pop("from", None)) is None:
        return keys
    with_stops = [name for name, own in PRESETS.items() if "method" in own]
    if preset not in with_stops:
        cause = f"no preset with stops is called {preset!r}"
        raise InputError(Problem("strategy", cause, suggest(str(preset), with_stops)))
    return {key: value for key, value in PRESETS[preset].items() if key in known} | keys


# Copying the user's `observation` and `reward` along with an environment.
#
# pickle refuses a lambda, and deepcopy would let the copy share what a function remembers between steps.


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


def training_seed(rng: np.random.Generator) -> int:
    """A seed that no scenario can list, so that no result is ever about a network that was trained on."""
    return SEED_LIMIT + int(rng.integers(SEED_LIMIT))
