"""A fleet as the upper bound takes it: chargers that give at least what the real ones can."""

import numpy as np

from wrsn.arrays import Floats
from wrsn.charging.transfer import Transfer
from wrsn.network import Network
from wrsn.scenario.sections.chargers import ChargersSection
from wrsn.scenario.sections.fleet import Fleet


class Strongest(Transfer):
    """At each distance, the most that any of several models gives. It fades if they all do."""

    name = "strongest"
    fades = True

    def __init__(self, models: list[Transfer]) -> None:
        super().__init__(self.Keys())
        self._models = models

    @property
    def range(self) -> float:
        return max(model.range for model in self._models)

    def within_range(self, distance: Floats) -> Floats:
        return np.asarray(np.max([model.power(distance) for model in self._models], axis=0))


def free_chargers(fleet: Fleet) -> tuple[Transfer, int]:
    """Those that move, and those that a strategy may put anywhere, each as strong as the strongest.

    The bound has no use for headings: a beam gives no node more than the same charger would with none.
    """
    free = [kind for kind in fleet.kinds if not _is_fixed(kind)]
    models = [kind.transfer_model() for kind in free or fleet.kinds]
    count = sum(kind.count for kind in free)
    if all(model.keys == models[0].keys for model in models):
        return models[0], count
    if all(model.serves_one and not model.range for model in models):
        return max(models, key=lambda model: model.peak), count
    return Strongest(models), count


def fixed_supply(network: Network) -> Floats:
    """The most watts that each node can get from the chargers that stand at their depots."""
    watts = np.zeros(len(network.ids))
    for kind in filter(_is_fixed, network.scenario.fleet.kinds):
        watts += kind.count * kind.transfer_model().power(np.hypot(*(network.positions - kind.depot).T))
    return watts


def _is_fixed(kind: ChargersSection) -> bool:
    return kind.stands and not kind.is_placed
