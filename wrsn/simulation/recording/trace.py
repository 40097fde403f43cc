"""A row for each decision: what the scheduler asked, what the charger did, and what ended it."""

import copy
import math
from collections.abc import Mapping
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wrsn.models.vehicle import Vehicle
from wrsn.network import Network
from wrsn.simulation.recording.words import in_words
from wrsn.strategies import Action, Until
from wrsn.strategies.actions import Ending


class Decision(NamedTuple):
    """One decision.

    The place and the battery are the charger's when it was asked, and the three totals count from then.
    """

    time_s: float
    charger: int
    x_m: float
    y_m: float
    charger_j: float
    asked: str
    did: str
    ended_s: float
    ended_by: str
    travel_m: float
    transmitted_j: float
    refilled_j: float
    in_words: str


class _UnderWay(NamedTuple):
    number: int
    asked: str
    action: Action
    vehicle: Vehicle  # a copy, from when the action began


class Trace:
    """The decisions of one run."""

    def __init__(self, network: Network) -> None:
        self._network, self._begun = network, 0
        self._under_way: dict[int, _UnderWay] = {}
        self._ended: dict[int, Decision] = {}

    def begin(self, charger: int, vehicle: Vehicle, now: float, action: Action) -> None:
        self._under_way[charger] = _UnderWay(
            self._begun, as_text(action), copy.deepcopy(action), vehicle.as_of(now)
        )
        self._begun += 1

    def end(self, charger: int, vehicle: Vehicle, did: str, ended_by: Ending | None) -> None:
        """Records the end of a charger's last action, if it had one. The vehicle must have halted."""
        if charger not in self._under_way:
            return
        number, asked, action, before = self._under_way.pop(charger)
        self._ended[number] = Decision(
            time_s=before.since,
            charger=charger,
            x_m=before.position[0],
            y_m=before.position[1],
            charger_j=before.capacity - before.used,
            asked=asked,
            did=did,
            ended_s=vehicle.since,
            ended_by=str(ended_by),
            travel_m=vehicle.distance - before.distance,
            transmitted_j=vehicle.transmitted - before.transmitted,
            refilled_j=vehicle.refilled - before.refilled,
            in_words=in_words(action, str(ended_by), self._network, before.since),
        )

    def columns(self) -> dict[str, NDArray[Any]]:
        """The decisions as columns, in the order in which they were made."""
        rows = [self._ended[number] for number in sorted(self._ended)]
        return {
            name: np.array([getattr(row, name) for row in rows], dtype=kind)
            for name, kind in Decision.__annotations__.items()
        }


def as_text(value: object) -> str:
    """An action much as it was typed, without the arguments that were left out."""
    if isinstance(value, Action | Until):
        given = [(field.name, getattr(value, field.name)) for field in fields(value)]
        arguments = [f"{name}={as_text(item)}" for name, item in given if not _is_left_out(item)]
        return f"{type(value).__name__}({', '.join(arguments)})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{as_text(key)}: {as_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, np.ndarray):
        return as_text(value.tolist())
    if isinstance(value, tuple | list):
        return f"({', '.join(map(as_text, value))})"
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{float(value):.7g}"
    return str(value)


def _is_left_out(argument: object) -> bool:
    return argument is None or argument is False or (isinstance(argument, float) and argument == math.inf)
