"""All the chargers of a scenario, whether it has one section of them or a list."""

import math
from dataclasses import dataclass
from typing import Any

from wrsn.scenario.sections.chargers import ChargersSection


@dataclass(frozen=True)
class Fleet:
    """The chargers of one section are a kind. They are numbered from 0, in the order of the kinds."""

    kinds: tuple[ChargersSection, ...]
    is_listed: bool  # whether the scenario writes them as a list

    @property
    def count(self) -> int:
        return sum(kind.count for kind in self.kinds)

    @property
    def each(self) -> list[ChargersSection]:
        """The kind of each charger."""
        return [kind for kind in self.kinds for _ in range(kind.count)]

    @property
    def moving(self) -> list[ChargersSection]:
        """The kinds that do not stand."""
        return [kind for kind in self.kinds if not kind.stands]

    @property
    def moving_count(self) -> int:
        return sum(kind.count for kind in self.moving)

    @property
    def placed_count(self) -> int:
        """How many stand where a strategy's method puts them."""
        return sum(kind.count for kind in self.kinds if kind.is_placed)

    @property
    def first_alike(self) -> list[int]:
        """For each section, the row of the first section with the same depot and figures."""
        figures = [(kind.model_dump(exclude={"count"}), kind.is_placed) for kind in self.kinds]
        return [figures.index(one) for one in figures]

    @property
    def moves_alike(self) -> bool:
        """Whether the chargers that move have the same depot and figures."""
        return len({row for row in self.first_alike if not self.kinds[row].stands}) <= 1

    @property
    def is_plain(self) -> bool:
        """Whether all chargers are alike, move, and charge in all directions."""
        kind = self.kinds[0]
        return not (any(self.first_alike) or kind.stands or kind.transfer_model().is_directional)

    @property
    def peak_power(self) -> float:
        """The watts that a node would receive with every charger at its position."""
        return math.fsum(kind.count * kind.transfer_model().peak for kind in self.kinds)

    @property
    def farthest_reaching(self) -> ChargersSection:
        """The kind that stops are placed for: of those that move, if any do, the first of longest range."""
        return max(self.moving or self.kinds, key=lambda kind: kind.transfer_model().range)

    def by_key(self) -> list[tuple[tuple[Any, ...], ChargersSection]]:
        """Each kind, after its place in the scenario."""
        if not self.is_listed:
            return [(("chargers",), self.kinds[0])]
        return [(("chargers", row), kind) for row, kind in enumerate(self.kinds)]
