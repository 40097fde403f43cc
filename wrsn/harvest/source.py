"""What every source of harvest does."""

from abc import ABC, abstractmethod

from wrsn.harvest.profile import Profile
from wrsn.values.model import Model


class HarvestSource(Model, ABC):
    """Its keys stand under `network.harvest`. It is in use when the one that has its `name` is set.

    Its `sentence` completes "Each node harvests ...".
    """

    @abstractmethod
    def profile(self) -> Profile:
        """What a node with a factor of 1 is offered."""
