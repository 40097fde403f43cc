"""What every placement of stops does."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np

from wrsn.arrays import Floats, read_only
from wrsn.network.state import NetworkState
from wrsn.routing.prices import Anchor
from wrsn.strategies.model import StrategyModel
from wrsn.values.model import KeysInResults
from wrsn.values.quantities import Measured, Section

# Those of a large network take longer to work out than its stops, and most schedulers never ask for them.
Memberships = Floats | Callable[[], Floats]


@dataclass(frozen=True, eq=False)
class Placed:
    """(c, 2) stops and, if they stand for clusters, the (k, c) memberships of the k chargeable nodes."""

    positions: Floats
    _memberships: Memberships | None = None
    anchor: Anchor | None = None  # for the prices that routes and the scheduler follow

    @cached_property
    def memberships(self) -> Floats | None:
        found = self._memberships() if callable(self._memberships) else self._memberships
        return None if found is None else read_only(found)


class Placement(StrategyModel, ABC):
    """Its `sentence` completes "chargers park at ..."."""

    makes_clusters: ClassVar[bool] = False
    partial_memberships: ClassVar[bool] = False  # whether a node can belong to more than one cluster
    # Whether stops that expire early are kept while the most urgent node is well served by them.
    thrifty: ClassVar[bool] = True

    class Keys(Section):
        recluster_every: Annotated[float, Measured("duration", positive=True, infinite="never")] = 86400.0

    def __init__(self, keys: Any, state: NetworkState, rng: np.random.Generator) -> None:
        super().__init__(keys)
        self._state, self._rng = state, rng

    @classmethod
    def periods(cls, keys: Keys) -> dict[str, float]:
        return {"recluster_every": keys.recluster_every}

    @abstractmethod
    def place(self) -> Placed:
        """Stops for the chargeable nodes, as they are now."""

    @property
    def most_stops(self) -> int | None:
        """How many stops it ever gives at once, if that is known."""
        return None

    @classmethod
    def describe_renewal(cls, keys: KeysInResults) -> str:
        if keys.value("recluster_every") == "never":
            return "fixed for the whole run"
        return cls.filled("renewed at least every {recluster_every}", keys)

    @classmethod
    def describe_clustering(cls, keys: KeysInResults) -> str:
        """What is clustered and how, if anything is."""
        return ""
