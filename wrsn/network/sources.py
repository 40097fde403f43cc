"""Where data comes from: the nodes themselves, or targets that nodes sense."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from wrsn.common.arrays import INCLUSIVE, Floats, Indices, Mask
from wrsn.common.limits import MAX_SENSING_PAIRS
from wrsn.common.random_streams import Purpose, stream
from wrsn.common.wording import name_some
from wrsn.errors import InputError
from wrsn.network.layouts import around_origin
from wrsn.scenario import Scenario
from wrsn.scenario.sections.network import Targets

# The sensing range is this many cells of the grid that spares most proposed targets a count of their nodes.
_CELLS_IN_RANGE = 8
# So many points are drawn to estimate how many nodes sense a target.
_TRIAL_POINTS = 256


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

    def coverage(self, nodes: int) -> csr_array:
        """Which nodes are placed to sense each source, as a sparse (sources, nodes) array."""
        pairs = self.reported, self.reporter
        return csr_array((np.ones(len(self.reported), bool), pairs), shape=(len(self.rates), nodes))

    def heard(self, routed: Mask) -> Mask:
        """Which sources reach a sink, given the nodes that do."""
        return np.bincount(self.reported, routed[self.reporter], len(self.rates)) > 0

    def delivered(self, arriving: Floats) -> Floats:
        """The share of each source's data of which some node's copy arrives. Each is lost on its own."""
        missed = np.ones(len(self.rates))
        np.multiply.at(missed, self.reported, 1 - arriving[self.reporter])
        return 1 - missed


def place_sources(scenario: Scenario, positions: Floats, seed: int) -> Sources:
    """The sources of a network's data, with the rates as drawn or as a file gives them."""
    targets = scenario.network.targets
    if targets is None:
        table = scenario.network.nodes.table
        rates = _rates(scenario, None if table is None else table.rate, len(positions), seed)
        everyone = np.arange(len(positions))
        # A pure relay has no data of its own to lose, unless no node has any.
        return Sources(positions, rates, everyone, everyone, (rates > 0) | (not rates.any()))

    tree = KDTree(positions)
    if len(positions) * targets.count > MAX_SENSING_PAIRS:
        _refuse_too_many_pairs(scenario, tree, targets, seed)
    if targets.table is None:
        places = _sensed_places(tree, targets.count, targets.sensing_range, stream(seed, Purpose.TARGETS))
    else:
        places = targets.table.positions
        _refuse_unsensed(scenario, targets.table.ids, tree.query(places)[0], targets.sensing_range)
    pairs = tree.sparse_distance_matrix(
        KDTree(places), targets.sensing_range * INCLUSIVE, output_type="ndarray"
    )
    reporter, reported = np.divmod(np.sort(pairs["i"] * len(places) + pairs["j"]), len(places))
    rates = _rates(scenario, None if targets.table is None else targets.table.rate, len(places), seed)
    return Sources(places, rates, reporter, reported, np.ones(len(places), bool))


def _rates(scenario: Scenario, given: Floats | None, count: int, seed: int) -> Floats:
    traffic = scenario.network.traffic
    rates = traffic.rate.draw(stream(seed, Purpose.TRAFFIC), count) if given is None else given
    return np.asarray(rates, dtype=float)


def _sensed_places(nodes: KDTree, count: int, reach: float, rng: np.random.Generator) -> Floats:
    """Points drawn uniformly from the area that at least one node senses."""
    grid, found, missing = _SensingGrid(nodes, reach, count), [], count
    while missing > 0:
        tries = _near_random_nodes(nodes, count, reach, rng)
        # A point that k nodes sense is proposed k times as often, and so is kept once in k times.
        draws = rng.random(count)
        hopeful = draws * grid.fewest_sensing(tries) < 1
        tries, draws = tries[hopeful], draws[hopeful]
        found.append(tries[draws * nodes.query_ball_point(tries, reach, return_length=True) < 1])
        missing -= len(found[-1])
    return np.vstack(found)[:count]


def _near_random_nodes(nodes: KDTree, count: int, reach: float, rng: np.random.Generator) -> Floats:
    centers = nodes.data.take(rng.integers(nodes.n, size=count), axis=0)
    return np.asarray(centers + around_origin(reach * np.sqrt(rng.random(count)), rng))


def _refuse_too_many_pairs(scenario: Scenario, nodes: KDTree, targets: Targets, seed: int) -> None:
    """Refuses too many pairs of a node and a target that it senses.

    For drawn targets the count is estimated, to save time.
    """
    reach = targets.sensing_range * INCLUSIVE
    if targets.table is None:
        points = _near_random_nodes(
            nodes, _TRIAL_POINTS, targets.sensing_range, stream(seed, Purpose.TARGETS)
        )
        pairs = targets.count / np.mean(1 / nodes.query_ball_point(points, reach, return_length=True))
    else:
        pairs = nodes.count_neighbors(KDTree(targets.table.positions, balanced_tree=False), reach)
    if pairs > MAX_SENSING_PAIRS:
        cause = (
            f"there are about {pairs:,.0f} pairs of a target and a node that senses it, and the limit is"
            f" {MAX_SENSING_PAIRS:,}"
        )
        remedy = "Use fewer targets, or a shorter sensing_range."
        raise InputError(scenario.problem("network.targets", cause, remedy))


class _SensingGrid:
    """About `most` square cells over the sensed area, and how many nodes sense the whole of each."""

    def __init__(self, nodes: KDTree, reach: float, most: int) -> None:
        self._corner, extent = nodes.mins - reach, nodes.maxes - nodes.mins + 2 * reach
        self._side = max(reach / _CELLS_IN_RANGE, float(extent.max()) / math.sqrt(most))
        self._counts = np.zeros((extent / self._side).astype(np.intp) + 2, np.intp)
        if self._side < reach:  # no point of a cell is as far from its center as one side
            centers = self._corner + (np.moveaxis(np.indices(self._counts.shape), 0, -1) + 0.5) * self._side
            self._counts[:] = nodes.query_ball_point(centers, reach - self._side, return_length=True)

    def fewest_sensing(self, places: Floats) -> Indices:
        columns, rows = ((places - self._corner) / self._side).astype(np.intp).T
        return np.asarray(self._counts[columns, rows])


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
    """A range to suggest in a message, rounded up, since a smaller one would leave the fault in place."""
    return f"{np.ceil(meters * 100) / 100:.12g}"


class Traffic:
    """The sources' rates during one run. `rates` are in bit/s, and hold until `next_change`."""

    def __init__(self, scenario: Scenario, sources: Sources, seed: int) -> None:
        keys, self._base = scenario.network.traffic, sources.rates
        self._patterns = [pattern(keys, sources.positions, seed) for pattern in keys.patterns]
        self.advance_to(0.0)

    def advance_to(self, now: float) -> None:
        rates = self._base
        for pattern in self._patterns:
            rates = rates * pattern.advance_to(now)
        self.rates = rates
        self.next_change = min((pattern.next_change for pattern in self._patterns), default=math.inf)
