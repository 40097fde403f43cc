"""What every scheduler does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self

from wrsn.strategies.actions import Action
from wrsn.strategies.model import StrategyModel
from wrsn.strategies.stops.placement import Placement
from wrsn.strategies.view import View
from wrsn.values.model import KeysInResults

PlacementClass = type[Placement] | None


class Scheduler(StrategyModel, ABC):
    """One is built for each run, and decides for every charger in it.

    Its `sentence` follows "chargers", and `{stops}` in it stands for the words of the placement.
    """

    charges: ClassVar[bool] = True
    # Whether it needs a `method` to place stops, takes them if there is one, or has no use for them.
    stops: ClassVar[Literal["needed", "optional", "unused"]] = "unused"
    visits_nodes: ClassVar[bool] = False  # whether it goes to the nodes themselves, and so reaches all
    # Whether it copes with chargers that differ. There is then one of it for each kind; see `work_with`.
    drives_unlike: ClassVar[bool] = False
    # Whether it copes with a beam that reaches only some of the nodes in range. The beam is aimed for it.
    aims_beams: ClassVar[bool] = False

    def __init__(self, keys: Any, view: View) -> None:
        """`view` is that of the first charger that it decides for, at the start of the run."""
        super().__init__(keys)

    @abstractmethod
    def decide(self, view: View) -> Action:
        """What the charger of this view does next."""

    def work_with(self, first: Self) -> None:
        """Takes over what it must share with the scheduler of the first kind of charger."""

    def finish(self, view: View) -> None:
        """Hears that the run is over. `view` is the first charger's."""

    @classmethod
    def used_keys(
        cls, given: Mapping[str, Any], placement: PlacementClass = None, fleet: bool = False
    ) -> set[str]:
        """With those of the placement. `fleet` says whether there are several chargers."""
        own = super().used_keys(given)
        return own | placement.used_keys(given) if placement else own

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text = super().describe(keys)
        return text.replace("{stops}", placement.describe(keys)) if placement else text
