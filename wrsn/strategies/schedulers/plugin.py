"""A user's scheduler: any object with `decide(view)`, made by a class or a function."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from wrsn.common.model import Code, Conflict, KeysInResults, Plugin, PluginKeys, describe_parameters
from wrsn.errors import RunError
from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action
from wrsn.strategies.scheduler import PlacementClass, RequestKeys, Scheduler
from wrsn.strategies.view import View


@dataclass(frozen=True)
class KeyedFactory:
    """Makes a scheduler that needs certain strategy keys, such as a `method`. They are its preset."""

    make: Callable[[], Any]
    keys: Mapping[str, Any]
    __name__ = "policy"  # what `simulate` calls the strategy

    def __call__(self) -> Any:
        return self.make()


def keys_of(code: Code) -> Mapping[str, Any]:
    return code.keys if isinstance(code, KeyedFactory) else {}


class PluginScheduler(Scheduler, Plugin):
    fixed_drains = True  # no action touches a drain
    stops = "optional"
    supports_mixed_fleet = supports_beams = True  # it is asked for every charger, and shown each as it is

    class Keys(PluginKeys, RequestKeys):
        pass

    def __init__(self, keys: Keys, view: View, code: Code) -> None:
        super().__init__(keys, view)
        self._theirs = code(**keys.fresh_parameters())
        if not callable(getattr(self._theirs, "decide", None)):
            raise RunError(
                f"the plug-in made {self._theirs!r:.60}, which has no method decide(view). Give it one."
            )

    def decide(self, view: View) -> Action:
        action: Action = self._theirs.decide(view)
        return action

    def finish(self, view: View) -> None:
        if _has_finish(self._theirs):
            self._theirs.finish(view)

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        return keys.threshold_conflicts(scenario)

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text = f"follow the scheduler {keys.value('scheduler')}{describe_parameters(keys)}"
        if placement:
            text += f", given {placement.describe(keys).removesuffix(',')}"
        return text


def _has_finish(scheduler: Any) -> bool:
    """Whether its `finish` takes the view. One such as `finish(node)` is a helper of the scheduler's own."""
    if not callable(getattr(scheduler, "finish", None)):
        return False
    taken = list(inspect.signature(scheduler.finish).parameters)
    names = {"view", "_view", "_", *inspect.signature(scheduler.decide).parameters}
    return len(taken) == 1 and taken[0] in names
