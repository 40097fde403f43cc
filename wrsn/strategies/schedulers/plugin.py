"""A user's scheduler: any object with `decide(view)`, made by a class or a function."""

from collections.abc import Iterator

from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action
from wrsn.strategies.schedulers.base import PlacementClass, Scheduler
from wrsn.strategies.schedulers.requests import RequestKeys
from wrsn.strategies.view import View
from wrsn.values.model import Conflict, KeysInResults
from wrsn.values.plugin import Code, Plugin, PluginKeys, describe_parameters


class PluginScheduler(Scheduler, Plugin):
    fixed_drains = True  # no action touches a drain
    stops = "optional"

    class Keys(PluginKeys, RequestKeys):
        pass

    def __init__(self, keys: Keys, view: View, code: Code) -> None:
        super().__init__(keys, view)
        self._theirs = code(**keys.fresh_parameters())

    def decide(self, view: View) -> Action:
        action: Action = self._theirs.decide(view)
        return action

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        return keys.threshold_conflicts(scenario)

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text = f"follow the scheduler {keys.value('scheduler')}{describe_parameters(keys)}"
        if placement:
            text += f", given {placement.describe(keys).removesuffix(',')}"
        return text
