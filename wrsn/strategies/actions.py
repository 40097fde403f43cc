"""What a scheduler can tell a charger to do. A node is named by its row in the view's arrays."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from wrsn.common.arrays import Floats, Point


@dataclass(slots=True, kw_only=True)
class Until:
    """What ends an action early: whichever of these comes first. One that already holds ends it at once."""

    time: float = math.inf  # seconds since the start of the run
    above: Mapping[int, float] | None = None  # a node holds at least so many joules
    below: Mapping[int, float] | None = None  # a node holds at most so many joules
    death: bool = False  # a node dies or is revived
    traffic_change: bool = False  # the clock brings other rates or routes
    request: bool = False  # a node asks for charge
    handover: bool = False  # another charger leaves a node that it had named


@dataclass(slots=True)
class Move:
    """Drive straight `to` (x, y). Naming a `node` claims it, and ends the drive if it dies."""

    to: Point | Floats
    node: int | None = None
    until: Until | None = None


@dataclass(slots=True)
class Charge:
    """Transmit from here to every node in range.

    Naming a `node` claims it and ends the stay if it dies; with no `until`, also when it is full.
    A directional beam points along `heading`, in radians from the x axis: by default at the node, or else
    as it last did.
    """

    node: int | None = None
    until: Until | None = None
    heading: float | None = None


@dataclass(slots=True)
class Wait:
    """Stay here without transmitting. With no `until`, for good."""

    until: Until | None = None


@dataclass(slots=True)
class Refill:
    """Drive to the depot and fill the charger's own battery."""

    until: Until | None = None


@dataclass(slots=True)
class BeginTour:
    """Buffered data is to be collected at these (k, 2) stops. It takes no time, and is for `tour` alone."""

    stops: Floats


@dataclass(slots=True)
class Upload:
    """The nodes of this stop begin to send their buffers, and go on while the charger stays where it is."""

    stop: int


Action = Move | Charge | Wait | Refill | BeginTour | Upload


Ending = Literal[
    # The action was done.
    "arrival",
    "full",
    "refill",
    "at_once",
    # Its `Until` held: the name of the field.
    "time",
    "above",
    "below",
    "death",
    "traffic_change",
    "request",
    "handover",
    # The engine stepped in.
    "node_death",
    "low_battery",
    "forced_refill",
    # The run is over.
    "lifetime",
    "horizon",
]
