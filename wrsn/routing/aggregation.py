"""How a node shrinks the data that it gathers, and the routes on which every relay does so."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from wrsn.arrays import Floats, Mask
from wrsn.routing.routes import Routes
from wrsn.values.quantities import Measured, Section, ShownIn, as_percent, read_share


def _output(value: Any) -> float | str:
    if value == "max":
        return "max"
    try:
        return read_share(value)
    except ValueError as error:
        raise ValueError(f"{error} Or write max.") from None


class Aggregation(Section):
    """By default a node sends one packet for all that it gathers, as a head does in LEACH."""

    output: Annotated[
        float | Literal["max"],
        PlainValidator(_output),
        PlainSerializer(lambda output: output if output == "max" else as_percent(output)),
        WithJsonSchema({"type": "string", "examples": ["10 %", "max"]}),
        ShownIn("%"),
    ] = Field(default="max", title="Output of aggregation")
    cost: Annotated[float, Measured("energy per bit")] = Field(default=0.0, title="Cost of aggregation")

    def shrunk(self, gathered: Any, fastest: Any) -> Any:
        """The bit/s that leave a node which gathers so many in all, and so many from its fastest input."""
        return fastest if self.output == "max" else self.output * gathered


@dataclass(frozen=True)
class MergingRoutes(Routes):
    """Every node that receives data shrinks it, together with its own."""

    aggregation: Aggregation

    def load(self, own: Floats, receive: float, uploads: Floats | None = None) -> tuple[Floats, Floats]:
        assert uploads is None, "relays cannot merge data that waits in buffers"
        return self.merge(own, own, np.zeros(len(own), bool), receive)

    def merge(self, own: Floats, fastest: Floats, always: Mask, receive: float) -> tuple[Floats, Floats]:
        """As `load`, where `own` came in streams of up to `fastest`, and some nodes `always` shrink."""
        count, next_hop = len(own), self.next_hop.tolist()
        gathered, largest, merges = (own * self.routed).tolist(), fastest.tolist(), always.tolist()
        through = self.lossy.through.tolist() if self.lossy else [1.0] * count
        across = [0.0] * count
        for node in np.argsort(-self.hops())[: np.count_nonzero(self.routed)].tolist():
            out = self.aggregation.shrunk(gathered[node], largest[node]) if merges[node] else gathered[node]
            out *= through[node]
            across[node], parent = out, next_hop[node]
            if parent < count and out > 0:
                gathered[parent] += out
                largest[parent] = max(largest[parent], out)
                merges[parent] = True
        traffic = np.array(gathered)
        heard = traffic - own * self.routed
        if self.lossy:
            heard = np.bincount(self._parents()[:count], across / (1 - self.lossy.loss), count + 1)[:count]
        merging = traffic * merges * self.aggregation.cost
        return traffic, across * self.send_cost + heard * receive + merging
