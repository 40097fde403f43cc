"""What a scheduler can tell a charger to do. A node is named by its row in the view's arrays."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from wrsn.common.arrays import Floats, Point


@dataclass(slots=True, kw_only=True)
class Until:
    """What ends an action early: whichever of these comes first. One that already holds ends it at once.

    Attributes:
        time: the run reaches this many seconds since its start.
        above: one of these nodes holds at least so many joules, as {row: joules}.
        below: one of these nodes holds at most so many joules, likewise.
        death: a node dies or is revived.
        traffic_change: the data rates or the routes change at a set time.
        request: a node asks for charge.
        handover: another charger leaves a node that it had claimed.
    """

    time: float = math.inf
    above: Mapping[int, float] | None = None
    below: Mapping[int, float] | None = None
    death: bool = False
    traffic_change: bool = False
    request: bool = False
    handover: bool = False


@dataclass(slots=True)
class Move:
    """The action of driving to a place.

    Attributes:
        to: (x, y) in meters.
        node: the row of a node to claim, so that other chargers leave it alone. Its death ends the drive.
        until: what ends the drive before the charger arrives.
    """

    to: Point | Floats
    node: int | None = None
    until: Until | None = None


@dataclass(slots=True)
class Charge:
    """The action of transmitting power from where the charger is, to every node in range.

    Attributes:
        node: the row of a node to claim. Its death ends the stay. With no `until`, so does its full battery.
        until: what ends the stay.
        heading: where a directional beam points, in radians from the x axis. By default it points at `node`,
            or else where it last did.
        power: the share of full power, above 0 and up to 1. It scales what is drawn and what is received.
    """

    node: int | None = None
    until: Until | None = None
    heading: float | None = None
    power: float | None = None


@dataclass(slots=True)
class Wait:
    """The action of staying in place without transmitting.

    Attributes:
        until: what ends the wait. With None, the charger waits to the end of the run.
    """

    until: Until | None = None


@dataclass(slots=True)
class Refill:
    """The action of driving to the depot and filling the charger's own battery.

    Attributes:
        until: what ends it before the battery is full.
    """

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
