"""What every placement of stops does."""

from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from wrsn.arrays import Floats
from wrsn.network.state import NetworkState
from wrsn.routing.prices import Anchor
from wrsn.strategies.model import StrategyModel
from wrsn.values.model import KeysInResults
from wrsn.values.quantities import Measured, Section


class Placed(NamedTuple):
    """(c, 2) stops and, if they stand for clusters, the (k, c) memberships of the k chargeable nodes."""

    positions: Floats
    memberships: Floats | None = None
    anchor: Anchor | None = None  # for the prices that routes and the scheduler follow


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
