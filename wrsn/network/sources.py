"""Where data comes from: the nodes themselves, or targets that nodes sense."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from wrsn.arrays import INCLUSIVE, Floats, Indices, Mask
from wrsn.errors import InputError
from wrsn.network.layouts import around_origin
from wrsn.random_streams import Purpose, stream
from wrsn.scenario import Scenario
from wrsn.wording import name_some


@dataclass(frozen=True)
class Sources:
    """Places that produce `rates` bit/s. For every k, node `reporter[k]` reports source `reported[k]`."""

    positions: Floats
    rates: Floats
    reporter: Indices
    reported: Indices
    watched: Mask  # the sources whose silence is a loss of coverage

    def own_rates(self, rates: Floats, nodes: int) -> Floats:
        """The bit/s that each node produces while the sources run at `rates`."""
        return np.bincount(self.reporter, rates[self.reported], nodes).astype(float)

    def heard(self, routed: Mask) -> Mask:
        """Which sources reach a sink, given the nodes that do."""
        return np.bincount(self.reported, routed[self.reporter], len(self.rates)) > 0


def place_sources(scenario: Scenario, positions: Floats, seed: int) -> Sources:
    """With the rates as drawn, or as a file gives them."""
    targets = scenario.network.targets
    if targets is None:
        table = scenario.network.nodes.table
        rates = _rates(scenario, None if table is None else table.rate, len(positions), seed)
        everyone = np.arange(len(positions))
        # A pure relay has no data of its own to lose, unless no node has any.
        return Sources(positions, rates, everyone, everyone, (rates > 0) | (not rates.any()))

    tree = KDTree(positions)
    if targets.table is None:
        places = _sensed_places(tree, targets.count, targets.sensing_range, stream(seed, Purpose.TARGETS))
    else:
        places = targets.table.positions
        _refuse_unsensed(scenario, targets.table.ids, tree.query(places)[0], targets.sensing_range)
    pairs = tree.sparse_distance_matrix(
        KDTree(places), targets.sensing_range * INCLUSIVE, output_type="ndarray"
    )
    pairs.sort()
    rates = _rates(scenario, None if targets.table is None else targets.table.rate, len(places), seed)
    return Sources(places, rates, pairs["i"], pairs["j"], np.ones(len(places), bool))


def _rates(scenario: Scenario, given: Floats | None, count: int, seed: int) -> Floats:
    traffic = scenario.network.traffic
    rates = traffic.rate.draw(stream(seed, Purpose.TRAFFIC), count) if given is None else given
    return np.asarray(rates, dtype=float)


def _sensed_places(nodes: KDTree, count: int, reach: float, rng: np.random.Generator) -> Floats:
    """Points drawn uniformly from the area that at least one node senses."""
    places = np.empty((0, 2))
    while len(places) < count:
        tries = nodes.data[rng.integers(nodes.n, size=count)]
        tries += around_origin(reach * np.sqrt(rng.random(count)), rng)
        # A point that k nodes sense is proposed k times as often.
        kept = rng.random(count) * nodes.query_ball_point(tries, reach, return_length=True) < 1
        places = np.vstack([places, tries[kept]])
    return places[:count]


def _refuse_unsensed(scenario: Scenario, ids: tuple[str, ...], gaps: Floats, reach: float) -> None:
    unsensed = np.flatnonzero(gaps > reach * INCLUSIVE)
    if len(unsensed):
        raise InputError(
            scenario.problem(
                "network.targets.sensing_range",
                f"no node is within {reach:g} m of {name_some('target', ids, unsensed)}",
                f"Raise the sensing range to {rounded_up(gaps.max())} m, or remove them from the file.",
            )
        )


def rounded_up(meters: float) -> str:
    """A range to suggest: rounding it down would leave the fault in place."""
    return f"{np.ceil(meters * 100) / 100:.12g}"
