"""What an itinerary is made of."""

import math
from dataclasses import KW_ONLY, dataclass

from wrsn.arrays import Floats, Point
from wrsn.errors import RunError
from wrsn.strategies.actions import Move, Refill, Until, Wait


@dataclass(frozen=True, slots=True)
class Visit:
    """Drive to `place`, or else to `node`, and transmit there until the first of the limits is reached.

    With no limit, that is until the node is full. Naming a node claims it, and ends the visit if it dies.
    """

    node: int | None = None
    _: KW_ONLY
    place: Point | Floats | None = None
    seconds: float = math.inf  # of transmitting; drives and refills do not count
    joules: float = math.inf  # that reach the node from this charger
    level: float | None = None  # joules in the node's battery; more than it holds means full
    until: Until | None = None  # what else ends the stay
    heading: float | None = None  # of a directional beam, as for a `Charge`

    def __post_init__(self) -> None:
        if not (self.seconds >= 0 and self.joules >= 0):
            raise RunError(f"impossible step: {self!r}. Give seconds and joules of 0 or more.")
        if self.node is not None:
            return
        if self.place is None:
            raise RunError("impossible step: a Visit leads nowhere. Give it a node or a place.")
        if self.joules < math.inf or self.level is not None or not self.has_limit:
            raise RunError(
                f"impossible step: the Visit to {self.place} has no node to fill."
                " Name one, or limit the stay by seconds or until alone."
            )

    @property
    def has_limit(self) -> bool:
        return min(self.seconds, self.joules) < math.inf or self.level is not None or self.until is not None


@dataclass(frozen=True, slots=True)
class Rest:
    """A `Wait` until this time, except that a drone lands and a charger that is low has a slow refill."""

    time: float


Step = Visit | Move | Wait | Refill | Rest
