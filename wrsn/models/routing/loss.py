"""Links that lose packets, and the attempts that it takes to get one across."""

import itertools
import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    PlainSerializer,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from wrsn.common.arrays import Floats, Mask
from wrsn.common.quantities import Measured, Section, Share, as_percent, read_count

MOST_RETRIES = 1_000_000


def _below_all(share: float) -> float:
    if share == 1:
        raise ValueError(
            "nothing would ever get across. Give less than 100 %, and end links with radio.range."
        )
    return share


def _retries(value: Any) -> int | str:
    if isinstance(value, str) and value.strip().lower() == "unlimited":
        return "unlimited"
    try:
        count = read_count(value)
    except ValueError as error:
        raise ValueError(f"{error} Or write unlimited.") from None
    if not 0 <= count <= MOST_RETRIES:
        raise ValueError(f"{value} is out of range. Give 0 to {MOST_RETRIES:,}, or write unlimited.")
    return count


LostShare = Annotated[Share, AfterValidator(_below_all), PlainSerializer(as_percent)]
Retries = Annotated[int | Literal["unlimited"], BeforeValidator(_retries)]


class LossAt(Section):
    distance: Annotated[float, Measured("length")]
    loss: LostShare


class Loss(Section):
    """The chance that one attempt fails: a share, or a list of points joined by straight lines."""

    constant: LostShare | None = None
    points: tuple[LossAt, ...] | None = None

    @model_validator(mode="before")
    @classmethod
    def _one_kind(cls, value: Any) -> Any:
        is_list = isinstance(value, list | tuple)
        if isinstance(value, dict) or (
            is_list and not (value and all(isinstance(one, dict) for one in value))
        ):
            raise ValueError(
                "this is neither a share nor a curve. Write 20 %, or a list such as"
                " [{distance: 20 m, loss: 0 %}, {distance: 45 m, loss: 60 %}]."
            )
        return {"points" if is_list else "constant": value}

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if any(near.distance >= far.distance for near, far in itertools.pairwise(self.points or ())):
            raise ValueError("the distances do not increase. List the points in order.")
        return self

    @model_serializer(mode="wrap")
    def _as_typed(self, handler: SerializerFunctionWrapHandler) -> Any:
        return handler(self)["points" if self.points else "constant"]

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        kinds = handler.resolve_ref_schema(handler(schema))["properties"]
        return {"anyOf": list(kinds.values())}

    def with_retries(self, retries: int | str | None) -> "LinkLoss | None":
        """The loss on links with this many retries, or None if nothing is ever lost."""
        points = [(point.distance, point.loss) for point in self.points or ()] or [
            (0.0, self.constant or 0.0)
        ]
        distances, shares = np.array(points).T
        most_attempts = retries + 1 if isinstance(retries, int) else math.inf
        return LinkLoss(distances, shares, most_attempts) if shares.any() else None


class LossyHops(NamedTuple):
    """The loss and the attempts on each node's link to its next hop."""

    loss: Floats  # the chance that an attempt fails
    through: Floats  # the share of what is sent that gets across, retries and all


@dataclass(frozen=True, eq=False)
class LinkLoss:
    """The loss on links, and what retries make of it.

    Attempts fail independently, each with the chance p that the link's length gives.

    With k attempts at most, the share `1 - p**k` gets across, for `(1 - p**k) / (1 - p)` attempts. So
    whatever k is, each bit that gets across has cost `1 / (1 - p)`. Link costs are for such a bit: by the bit
    sent, a link would look the cheaper the more it dropped.
    """

    distances: Floats
    shares: Floats
    most_attempts: float

    @property
    def drops_data(self) -> bool:
        return self.most_attempts < math.inf

    def at(self, length: Floats) -> Floats:
        return np.asarray(np.interp(length, self.distances, self.shares))

    def hops(self, length: Floats, sending: Mask) -> LossyHops:
        """The loss on each node's link to its next hop.

        `sending` marks the nodes that have a hop. The others lose nothing.
        """
        loss = self.at(length) * sending
        return LossyHops(loss, 1 - loss**self.most_attempts)
