"""A scenario and a seed give one network, the same for every strategy."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wrsn.common.arrays import Floats, Indices, Mask, read_only, seconds_to_use
from wrsn.common.limits import MAX_LINKS
from wrsn.common.random_streams import Purpose, stream
from wrsn.common.wording import listed, name_some
from wrsn.errors import InputError, RunError
from wrsn.models.harvest.profile import lifetimes
from wrsn.models.routing.links import (
    LinkGraph,
    Links,
    connecting_range,
    count_links,
    links_in_range,
    links_to_sinks,
    reaches_a_sink,
)
from wrsn.models.routing.router import Router
from wrsn.models.routing.routes import Routes
from wrsn.models.routing.rules import RoutingRule
from wrsn.network.drain import Hardware, node_load
from wrsn.network.harvest import Harvest, draw_harvest
from wrsn.network.layouts import draw_layout
from wrsn.network.load import as_basis_of_load, load_factor
from wrsn.network.sources import Sources, Traffic, place_sources, rounded_up
from wrsn.scenario import Scenario

if TYPE_CHECKING:
    import networkx

# How often a layout is drawn to get a connected one. Large ones are slow to draw, and much like each other.
_FEWEST_DRAWS, _MOST_DRAWS, _NODES_DRAWN = 5, 1000, 200_000
_OR_ALLOW = ", or set network.allow_disconnected: true."


@dataclass(frozen=True, eq=False)
class Network:
    """The network at time 0. Arrays have a row per node, in meters, joules and watts."""

    scenario: Scenario
    seed: int
    ids: tuple[str, ...]
    positions: Floats
    sinks: Floats
    links: Links
    sources: Sources
    capacity: Floats
    floor: float
    initial: Floats
    load_factor: float = 1.0  # what `traffic.load` has multiplied the rates by

    _graphs: dict[tuple[bool, bool], LinkGraph] = field(default_factory=dict, repr=False)

    def column(self, name: str) -> Floats:
        """The (n,) numbers in a column of the node file, for a plug-in."""
        table = self.scenario.network.nodes.table
        if table is None:
            raise RunError(f"there is no column {name!r}, since the nodes do not come from a file")
        return read_only(table.column(name))

    def router(self, rule: RoutingRule | None = None, relays_aggregate: bool = False) -> Router:
        """A new router for one run, under the scenario's rule unless another is given."""
        rule = rule or self.scenario.network.routing_rule()
        rng = stream(self.seed, Purpose.ROUTING)
        aggregation = self.scenario.network.aggregation if relays_aggregate else None
        return Router(
            rule, self.link_graph(type(rule)), self.positions, self.sinks, rng, self.column, aggregation
        )

    def link_graph(self, rule: type[RoutingRule]) -> LinkGraph:
        radio = self.scenario.network.radio
        kind = rule.sends_direct(radio.range), rule.shortest_first
        if kind not in self._graphs:
            counts = len(self.ids), len(self.sinks)
            self._graphs[kind] = LinkGraph(self._links_for(kind[0]), radio, *counts, rule.shortest_first)
        return self._graphs[kind]

    def _links_for(self, direct: bool) -> Links:
        """The links that a rule needs.

        A strategy may relay where the scenario sends direct, and the other way round.
        """
        network = self.scenario.network
        if direct == network.routing_rule().sends_direct(network.radio.range):
            return self.links
        links = _links(self.scenario, self.positions, self.sinks, direct)
        if not network.allow_disconnected and not reaches_a_sink(links, len(self.ids), len(self.sinks)).all():
            cause = f"a strategy relays, and the network of seed {self.seed} is disconnected"
            raise _disconnected(self.scenario, self.positions, self.sinks, links, cause)
        return links

    @cached_property
    def rates(self) -> Floats:
        """The sources' bit/s."""
        return Traffic(self.scenario, self.sources, self.seed).rates

    @cached_property
    def own_rates(self) -> Floats:
        """The bit/s that each node produces."""
        return self.sources.own_rates(self.rates, len(self.ids))

    def routes_under(self, rule: RoutingRule | None) -> Routes:
        return self.router(rule).route(
            0.0, np.ones(len(self.ids), bool), self.initial - self.floor, self.own_rates
        )

    def drain_along(self, routes: Routes) -> Floats:
        """Each node's watts at time 0, if data takes these routes."""
        return node_load(routes, self.own_rates, self.hardware).drain

    @cached_property
    def routes(self) -> Routes:
        """The routes at time 0, under the scenario's own rule."""
        return self.routes_under(None)

    @cached_property
    def to_cover(self) -> Mask:
        """The sources whose silence is a loss of coverage. They are the same for every strategy.

        A source that the network itself cuts off from the sinks does not count, unless all are cut off.
        """
        watched, sinks = self.sources.watched, len(self.sinks)
        if not self.scenario.network.allow_disconnected:
            return watched
        connected = watched & self.sources.heard(reaches_a_sink(self.links, len(self.ids), sinks))
        return connected if connected.any() else watched

    @property
    def next_hop(self) -> Indices:
        return self.routes.next_hop

    @cached_property
    def drain(self) -> Floats:
        return self.drain_along(self.routes)

    @cached_property
    def hardware(self) -> Hardware:
        """What the nodes pay besides sending. A node file or the scenario may fix each node's drain."""
        keys, table = self.scenario.network, self.scenario.network.nodes.table
        fixed = None if table is None else table.drain
        if fixed is None and keys.drain is not None:
            fixed = keys.drain.draw(stream(self.seed, Purpose.DRAIN), len(self.ids))
        return Hardware(keys.radio.idle, keys.radio.receive, fixed, keys.radio.sleep)

    @cached_property
    def harvest(self) -> Harvest | None:
        return draw_harvest(self.scenario, self.seed)

    def lifetimes(self, drain: Floats) -> Floats:
        """Seconds until each node dies at this drain, with its harvest and no charger."""
        usable = self.initial - self.floor
        if self.harvest is None:
            return seconds_to_use(usable, drain)
        return lifetimes(
            self.harvest.profile, self.harvest.factors, drain, usable, self.capacity - self.floor
        )

    def graph(self) -> "networkx.Graph":
        """The links as a graph. Vertices 0..n-1 are the nodes and n.. the sinks; edges have `length`."""
        import networkx

        graph = networkx.Graph()
        for vertex, (x, y) in enumerate(np.vstack([self.positions, self.sinks]).tolist()):
            sink = vertex >= len(self.ids)
            graph.add_node(vertex, pos=(x, y), sink=sink, id=None if sink else self.ids[vertex])
        links = self.links
        edges = zip(links.sender.tolist(), links.receiver.tolist(), links.length.tolist(), strict=True)
        graph.add_weighted_edges_from(edges, weight="length")
        return graph


def deploy(scenario: Scenario, seed: int) -> Network:
    """Place the nodes, or refuse a network in which some cannot reach a sink."""
    scenario = scenario.for_seed(seed)
    table, battery = scenario.network.nodes.table, scenario.network.battery
    sinks = np.array(scenario.network.sinks, dtype=float)
    positions, links = _connected_positions(scenario, sinks, seed)
    count = len(positions)
    if scenario.network.obstacles:
        _refuse_what_cannot_be_reached(scenario, positions, sinks)

    capacity = np.full(count, battery.capacity) if table is None or table.capacity is None else table.capacity
    if table is None or table.energy is None:
        initial = battery.initial.draw(stream(seed, Purpose.ENERGY), capacity)
    else:
        initial = table.energy
    if battery.advanced:
        factors = battery.advanced.factors(stream(seed, Purpose.ADVANCED_NODES), count)
        capacity, initial = capacity * factors, initial * factors
    ids = _ids(scenario)
    sources = place_sources(scenario, positions, seed)
    drawn = Network(scenario, seed, ids, positions, sinks, links, sources, capacity, battery.floor, initial)
    return _with_scaled_rates(drawn)


def _refuse_what_cannot_be_reached(scenario: Scenario, positions: Floats, sinks: Floats) -> None:
    if not (depots := [kind.depot for kind in scenario.fleet.moving if not kind.hover]):
        return
    ground = scenario.network.ground
    inside = [
        f"the {name} at ({x:g}, {y:g}) m"
        for name, places in (("sink", sinks), ("depot", np.array(depots)))
        for x, y in places[ground.is_inside(places)]
    ]
    if len(rows := np.flatnonzero(ground.is_inside(positions))):
        inside.append(name_some("node", _ids(scenario), rows))
    if inside:
        cause = f"obstacles cover or enclose {listed(inside)}, so no charger can drive there"
        remedy = "Move them apart, or make the chargers drones with `hover`."
        raise InputError(scenario.problem("network.obstacles", cause, remedy))


def _with_scaled_rates(drawn: Network) -> Network:
    """The network with `traffic.load` and `traffic.scale` applied.

    The load comes first, so that `traffic.scale` is a multiple of the loaded traffic.
    """
    traffic, rates, factor = drawn.scenario.network.traffic, drawn.sources.rates, 1.0
    if traffic.load is not None and (basis := drawn.scenario.load_basis()) is not drawn.scenario:
        with as_basis_of_load(basis):
            factor = deploy(basis, drawn.seed).load_factor
    elif traffic.load is not None:
        own = drawn.sources.own_rates(rates, len(drawn.ids))
        silent, as_drawn = (
            float(node_load(drawn.routes, share * own, drawn.hardware).drain.sum()) for share in (0, 1)
        )
        factor = load_factor(drawn.scenario, drawn.seed, silent, as_drawn)
    sources = replace(drawn.sources, rates=rates * (factor * traffic.scale))
    return replace(drawn, sources=sources, load_factor=factor)


def _ids(scenario: Scenario) -> tuple[str, ...]:
    nodes = scenario.network.nodes
    return tuple(map(str, range(nodes.count))) if nodes.table is None else nodes.table.ids


def _connected_positions(scenario: Scenario, sinks: Floats, seed: int) -> tuple[Floats, Links]:
    network = scenario.network
    table, count = network.nodes.table, network.nodes.count
    rng = stream(seed, Purpose.LAYOUT)
    draws = 1
    if table is None and network.nodes.layout != "grid":
        draws = min(_MOST_DRAWS, max(_FEWEST_DRAWS, _NODES_DRAWN // count))
    for _ in range(draws):
        positions = draw_layout(scenario, rng) if table is None else table.positions
        links = _links(scenario, positions, sinks, network.routing_rule().sends_direct(network.radio.range))
        connected = reaches_a_sink(links, count, len(sinks))
        if network.allow_disconnected or connected.all():
            return positions, links

    if draws == 1:
        whose = f" of {Path(str(network.nodes.file)).name}" if network.nodes.file else ""
        raise _disconnected(scenario, positions, sinks, links, f"the network{whose} is disconnected")
    reach, needed = network.radio.range, rounded_up(connecting_range(positions, sinks, links))
    cause = f"none of {draws} layouts drawn for seed {seed} is connected at a range of {reach:g} m"
    remedy = f"Raise the range (the last layout needs {needed} m), add nodes, shrink the field{_OR_ALLOW}"
    raise InputError(scenario.problem("network.radio.range", cause, remedy))


def _disconnected(
    scenario: Scenario, positions: Floats, sinks: Floats, links: Links, cause: str
) -> InputError:
    rows = np.flatnonzero(~reaches_a_sink(links, len(positions), len(sinks)))
    reach = scenario.network.radio.range
    cause += f": {name_some('node', _ids(scenario), rows)} cannot reach a sink at a range of {reach:g} m"
    remedy = f"Raise the range to {rounded_up(connecting_range(positions, sinks, links))} m{_OR_ALLOW}"
    return InputError(scenario.problem("network.radio.range", cause, remedy))


def _links(scenario: Scenario, positions: Floats, sinks: Floats, direct: bool) -> Links:
    reach = scenario.network.radio.range
    if (links := len(positions) * len(sinks)) > MAX_LINKS:
        cause = f"there are {links:,} pairs of a node and a sink, and the limit is {MAX_LINKS:,}"
        raise InputError(scenario.problem("network.sink", cause, "Use fewer sinks."))
    if direct:
        return links_to_sinks(positions, sinks)
    if len(positions) ** 2 > MAX_LINKS and (links := count_links(positions, reach, MAX_LINKS)) > MAX_LINKS:
        cause = f"this range makes at least {links:,} links, and the limit is {MAX_LINKS:,}"
        raise InputError(scenario.problem("network.radio.range", cause, "Lower it, or use routing: direct."))
    return links_in_range(positions, sinks, reach)
