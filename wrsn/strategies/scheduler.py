"""What every scheduler does, and what the built-in ones share: requests, refills and rests."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from wrsn.common.arrays import Floats, Point
from wrsn.common.model import Code, Conflict, KeysInResults
from wrsn.common.quantities import Section, Share, Tunable
from wrsn.models.vehicle import NEXT_TO_NOTHING
from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action, Move, Refill, Until, Wait
from wrsn.strategies.levels import LEVEL_KEYS
from wrsn.strategies.stops import Placement, StrategyModel
from wrsn.strategies.view import View

PlacementClass = type[Placement] | None


class Scheduler(StrategyModel, ABC):
    """The base of the built-in schedulers.

    A run builds one for each kind of charger that moves, and it decides for all chargers of that kind.
    Its `sentence` follows "chargers", and `{stops}` in it stands for the words of the placement.
    """

    charges: ClassVar[bool] = True
    # Whether it needs a `method` to place stops, takes them if there is one, or has no use for them.
    stops: ClassVar[Literal["needed", "optional", "unused"]] = "unused"
    visits_nodes: ClassVar[bool] = False  # whether it goes to the nodes themselves, and so reaches all
    # Whether it copes with chargers that differ. There is then one of it for each kind; see `work_with`.
    supports_mixed_fleet: ClassVar[bool] = False
    # Whether it copes with a beam that reaches only some of the nodes in range. The beam is aimed for it.
    supports_beams: ClassVar[bool] = False
    needs_refills: ClassVar[bool] = False  # whether it cannot do with `refill: never`
    needs_range: ClassVar[bool] = False  # whether it cannot do with chargers that serve one node at a time
    own_levels: Mapping[str, Code] = {}  # the user's functions, by the keys that name them

    def __init__(self, keys: Any, view: View) -> None:
        """`view` is that of the first charger that it decides for, at the start of the run."""
        super().__init__(keys)

    @abstractmethod
    def decide(self, view: View) -> Action:
        """What the charger of this view does next."""

    def work_with(self, first: Self) -> None:
        """Override this to share state with `first`, the scheduler of a mixed fleet's first kind."""

    def finish(self, view: View) -> None:
        """Hears that the run is over. `view` is the first charger's."""

    @classmethod
    def used_keys(
        cls, given: Mapping[str, Any], placement: PlacementClass = None, fleet: bool = False
    ) -> set[str]:
        """The keys that have an effect, with those of the placement.

        `fleet` says whether there are several chargers.
        """
        own = super().used_keys(given)
        own -= {usual if given[key] else key for key, usual in LEVEL_KEYS.items() if key in own}
        return own | placement.used_keys(given) if placement else own

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text = super().describe(keys)
        if level := keys.value("ask_level"):
            text += f" (nodes ask at the levels that the function {level} gives)"
        return text.replace("{stops}", placement.describe(keys)) if placement else text


class NoCharger(Scheduler):
    """The control: a network left to itself."""

    name = "none"
    sentence = "are not used"
    fixed_drains = True
    charges = False

    def decide(self, view: View) -> Action:
        return Wait()


class RequestKeys(Section):
    """The keys of every scheduler whose nodes ask for charge."""

    threshold: Annotated[Share, Tunable(0.1, 0.95)] = Field(
        default=0.4,
        title="Battery level at which a node asks",
        description="A node asks for charge when its battery falls to this share of its capacity.",
    )
    ask_level: str | None = Field(
        default=None,
        description="This function of a plug-in gives each node's level for asking, in place of `threshold`.",
    )

    def threshold_conflicts(self, scenario: Scenario) -> Iterator[Conflict]:
        battery, table = scenario.network.battery, scenario.network.nodes.table
        capacity = battery.capacity if table is None or table.capacity is None else table.capacity.min()
        # A floor above the capacity has its own message.
        if not self.ask_level and self.threshold * capacity <= battery.floor < capacity:
            cause = f"at {100 * self.threshold:g} % a node is already dead, so it would never ask"
            yield Conflict("threshold", cause, f"Raise it above {100 * battery.floor / capacity:g} %.")


# An idle charger with less than this share of its battery uses the time for a slow refill.
RUNNING_LOW = 0.5


def place_of(places: Floats, row: int) -> Point:
    return places.item(row, 0), places.item(row, 1)


def draw_of(view: View) -> float:
    """Watts from a charger's battery while it charges one node."""
    return view.hover + (view.charger_power or view.peak_power)


def set_out(view: View, place: Point, node: int | None, until: Until | None = None) -> Action:
    """Drive to `place`, or first to the depot if the charger would arrive with next to nothing."""
    if_full = view.charger_capacity - 2 * view.travel.length(view.depot, place) * view.move_cost
    least = NEXT_TO_NOTHING * if_full if view.refill_power else 0
    if if_full >= 0 and view.spare_at(place) < least:  # no refill helps beyond a trip
        return Refill()
    return Move(place, node, until)


def idle(view: View, until: Until) -> Action:
    """Wait here. But a drone waits on the ground at the depot, and a slow refill is best done while idle."""
    if 0 < view.refill_power < math.inf and view.charger_energy < RUNNING_LOW * view.charger_capacity:
        return Refill(until)
    if view.hover and not is_home_and_full(view):
        return Refill(until)
    return Wait(until)


def is_home_and_full(view: View) -> bool:
    return view.position == view.depot and view.charger_energy >= view.charger_capacity
