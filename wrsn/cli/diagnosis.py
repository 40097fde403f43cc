"""What `wrsn check` prints."""

import math
import textwrap
from collections.abc import Iterable, Iterator

import numpy as np

from wrsn.analysis.bound import Terms, changing_drains, parked_bound, terms_of, upper_bound
from wrsn.analysis.diagnostics import MAX_SEARCHED_LINKS, Diagnosis, diagnose, out_of_reach
from wrsn.cli.terminal import console, printable, time_unit
from wrsn.common.quantities import as_percent
from wrsn.common.scales import scale_of
from wrsn.common.wording import counted, listed, name_some
from wrsn.errors import InputError
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.storage.manifest import label
from wrsn.models.routing.loss import LossyHops
from wrsn.models.routing.rules import MinEnergy
from wrsn.models.travel import Travel
from wrsn.network import Network, deploy
from wrsn.network.collection.buffered import Buffered
from wrsn.network.harvest import Harvest
from wrsn.scenario.sections.chargers import ChargersSection
from wrsn.simulation.engine import naming_failures
from wrsn.strategies import Strategy

_POWERS = (("W", 1), ("mW", 1e-3), ("µW", 1e-6))
_MOST_NAMED = 5
_MOST_NODES_FOR_BOUND = 300  # its linear program takes seconds beyond
_MOST_LINKS_FOR_BOUND = 20_000  # likewise, over all routings
# Routing is named as the limit when free routes raise the bound by this factor.
_WORTH_REROUTING = 1.25
_LITTLE_DRIVING = 0.002  # of a charger's time. Short stays make the true share some ten times as large


def print_diagnosis(plan: Plan) -> None:
    """Prints how the files were read, the network and the work.

    Files come first, since a misread one is the likely cause of a network that is then refused.
    """
    seed = plan.manifest.seeds[0]
    scenario = plan.scenarios[0].for_seed(seed)
    about = scenario.network
    for title, part in (("Node", about.nodes), ("Target", about.targets), ("Harvest", about.harvest)):
        if part is not None and part.table is not None:
            _section(f"{title} file {part.table.source}", part.table.reading)
    plan.check_networks()

    network = deploy(scenario, seed)
    diagnosis = diagnose(network)
    point = (
        f", at {label(plan.manifest.points[0].values, plan.manifest.swept)}" if plan.scenario.sweep else ""
    )
    _section(f"Network of seed {seed}{point}", _topology(network, diagnosis))
    if lossy := network.routes.lossy:
        _section("Loss", _loss(network, lossy))
    if scenario.network.obstacles:
        _section("Obstacles", _obstacles(network))
    _section("Energy", _energy(network, diagnosis))
    if network.harvest:
        _section("Harvest", _harvest(network, network.harvest))
    _section("Charging", _charging(network, diagnosis))
    if collecting := [strategy for strategy in plan.strategies[0] if strategy.collection]:
        _section("Collection", _collection(network, collecting))
    if aggregating := [strategy.name for strategy in plan.strategies[0] if strategy.aggregates]:
        caveat = "The drains and bounds above are without cluster heads or aggregation."
        _section("Aggregation", [f"{caveat} They do not hold for {listed(aggregating)}."])
    if sleeping := [strategy for strategy in plan.strategies[0] if strategy.sleeps]:
        _section("Sleep", _sleep(network, sleeping))
    _section("Work", _work(plan))
    if plan.warnings:
        _section("Warnings", map(str, plan.warnings))
    print(printable(f"The scenario {plan.scenario.name} is valid."))


def _topology(network: Network, diagnosis: Diagnosis) -> Iterator[str]:
    about, ids = network.scenario.network, network.ids
    width, height = np.ptp(network.positions, axis=0)
    sinks = ", ".join(f"({x:.6g}, {y:.6g})" for x, y in network.sinks[:_MOST_NAMED].round(2) + 0.0)
    if len(network.sinks) > _MOST_NAMED:
        sinks += ", ..."
    yield (
        f"{counted(len(ids), 'node')} over {width:.6g} m × {height:.6g} m,"
        f" and {counted(len(network.sinks), 'sink')} at {sinks} m."
    )
    if about.targets is not None:
        yield f"{counted(about.targets.count, 'target')}, sensed within {about.targets.sensing_range:g} m."
    reach = "an unlimited range" if math.isinf(about.radio.range) else f"a range of {about.radio.range:g} m"
    if len(stranded := np.flatnonzero(diagnosis.hops == 0)):
        yield f"Disconnected: {name_some('node', ids, stranded)} cannot reach a sink at {reach}."
    else:
        yield f"Connected at {reach}."
    if len(routed := diagnosis.hops[diagnosis.hops > 0]):
        yield f"Hops by {about.routing} routing: {routed.mean():.3g} on average, {routed.max()} at most."

    cuts = diagnosis.cut_vertices
    if cuts is None:
        yield f"Cut vertices are not searched among more than {MAX_SEARCHED_LINKS:,} links."
    elif not cuts:
        yield "No cut vertices: no single death cuts another node off."
    else:
        worst = ", ".join(f"node {ids[row]} ({behind})" for row, behind in list(cuts.items())[:_MOST_NAMED])
        more = f" and {len(cuts) - _MOST_NAMED} more" if len(cuts) > _MOST_NAMED else ""
        yield f"Cut vertices, with the number of nodes that each one's death cuts off: {worst}{more}."


def _loss(network: Network, lossy: LossyHops) -> Iterator[str]:
    routes, rates = network.routes, network.rates
    if not routes.routed.any():
        yield "No node has a route, so nothing is sent."
        return
    attempts, worst = (lossy.through / (1 - lossy.loss))[routes.routed], int(lossy.loss.argmax())
    yield (
        f"Attempts for a hop: {attempts.mean():.3g} on average, {attempts.max():.3g} at most."
        f" On the worst, from node {network.ids[worst]}, {100 * lossy.loss[worst]:.3g} % of them fail."
    )
    if not network.scenario.network.radio.drops_data:
        yield "Retries are unlimited, so loss costs energy and no data."
    elif rates.any():
        share = rates @ network.sources.delivered(routes.arriving()) / rates.sum()
        yield f"{100 * share:.4g} % of the data reaches a sink. Compare delivered_share as well as lifetimes."


def _energy(network: Network, diagnosis: Diagnosis) -> Iterator[str]:
    if not diagnosis.demand:
        yield "No node drains any energy, so none will die."
        return
    scenario, ids, first = network.scenario, network.ids, int(diagnosis.lifetimes.argmin())
    yield "The hungriest nodes:"
    rows = [row for row in np.argsort(-network.drain, kind="stable")[:_MOST_NAMED] if network.drain[row]]
    width = max(len(ids[row]) for row in rows)
    for row in rows:
        drain, share = _watts(network.drain[row]), 100 * network.drain[row] / diagnosis.demand
        lasts = _span(diagnosis.lifetimes[row]) if diagnosis.lifetimes[row] < math.inf else "for ever"
        yield f"  {ids[row]:<{width}} {drain:>10} {share:5.1f} % of all, lasts {lasts}"
    varies = changing_drains(scenario)
    if diagnosis.lifetimes[first] == math.inf:
        yield "At the drains of time 0, the harvest keeps every node alive with no charger."
        return
    yield (
        f"With no charger{' and the drains of time 0' if varies else ''}, node {ids[first]} dies first,"
        f" after {_span(diagnosis.lifetimes[first])}. The horizon is {_span(scenario.horizon)}."
    )
    if diagnosis.lifetimes[first] > scenario.horizon and not varies:
        yield "No node dies within the horizon, so lifetimes will not tell the strategies apart."


def _harvest(network: Network, harvest: Harvest) -> Iterator[str]:
    offered = harvest.mean_until(network.scenario.horizon)
    yield f"Until the horizon, the nodes are offered {_watts(offered.sum())} in all, on average."
    if len(short := np.flatnonzero(network.drain > offered)):
        missing = float((network.drain - offered)[short].sum())
        nodes = name_some("node", network.ids, short)
        yield f"That is less than the drain of {nodes}, by {_watts(missing)} in all."
    else:
        yield "That covers the drain of every node, if its battery can bridge the gaps."
    if harvest.guaranteed.any():
        yield f"Strategies count on the {_watts(harvest.guaranteed.sum())} that can be had at any time."
    else:
        yield "At times there is none, so strategies count on none."


def _charging(network: Network, diagnosis: Diagnosis) -> Iterator[str]:
    fleet = network.scenario.fleet
    count = fleet.count
    gross = ", before any harvest" if network.harvest else ""
    yield f"Demand: the nodes drain {_watts(diagnosis.demand)} in all{gross}."
    if load := network.scenario.network.traffic.load:
        yield f"A load of {as_percent(load)} multiplies this seed's rates by {network.load_factor:.4g}."
    if not fleet.is_plain:
        yield from map(_kind, fleet.kinds)
    if len(unreached := out_of_reach(network)):
        yield f"No charger can reach {name_some('node', network.ids, unreached)}."
    if not diagnosis.supply:
        return
    supply = count * diagnosis.supply
    ratio = diagnosis.demand / supply
    share = f"{100 * ratio:.3g} % of that" if ratio < 2 else f"{ratio:,.1f} times that"
    where = "when parked at the best node"
    if fleet.moving_count + fleet.placed_count < count:
        where = "from where they stand, or else from the best node"
    yield (
        f"Supply: {counted(count, 'charger')} can deliver {_watts(supply)} {where},"
        f" with no driving or refilling. Demand is {share}."
    )
    yield from _pace(network)
    lacking, what = network.drain, "the drain"
    if network.harvest:
        lacking = lacking - network.harvest.mean_until(network.scenario.horizon)
        what = "what the harvest leaves of the drain"
    if len(starved := np.flatnonzero(lacking > count * diagnosis.peak)):
        yield (
            f"A node can receive {_watts(count * diagnosis.peak)} at most, which is less than {what} of"
            f" {name_some('node', network.ids, starved)}."
        )
    if diagnosis.demand and len(network.ids) <= _MOST_NODES_FOR_BOUND:
        yield from _limits(network)


def _obstacles(network: Network) -> Iterator[str]:
    scenario, places = network.scenario, network.positions[:1000]
    yield f"The field has {counted(len(scenario.network.obstacles or ()), 'obstacle')}."
    if all(kind.hover for kind in scenario.fleet.moving):
        yield "No charger drives, so none has to go around them."
    elif straight := Travel().legs(places).sum():
        longer = scenario.network.ground.legs(places).sum() / straight - 1
        yield f"They make a drive between two nodes {100 * longer:.0f} % longer on average."


def _sleep(network: Network, strategies: list[Strategy]) -> Iterator[str]:
    yield "The drains and bounds above are with every node awake."
    for strategy in strategies:
        with naming_failures(strategy.name, network.seed, lambda: 0.0):
            state = strategy.network_state(network)
        awake, total = int(state.working.sum()), _watts(float(state.batteries.drain.sum()))
        yield (
            f"Under {strategy.name}, {awake} of {len(network.ids)} nodes are awake at the start, and the"
            f" network uses {total}."
        )


def _pace(network: Network) -> Iterator[str]:
    """How long a charge and a drive take, which tells whether the speed is worth a sweep."""
    usable = float((network.capacity - network.floor).mean())
    for kind in network.scenario.fleet.moving:
        if kind.has_one_battery:
            horizon = network.scenario.horizon
            need = float((network.drain * horizon - network.initial + network.floor).clip(min=0).sum())
            has, needs = (scale_of(joules, "J").text(joules) for joules in (kind.capacity, need))
            yield (
                f"A charger that is never refilled has {has} for the whole run. At their first drains, with"
                f" no harvest, the nodes need {needs} to reach the horizon."
            )
        elif peak := kind.transfer_model().peak:
            yield _pace_of(network, kind, peak, usable)


def _pace_of(network: Network, kind: ChargersSection, peak: float, usable: float) -> str:
    filling = usable / min(peak, kind.power or peak)
    meters = network.scenario.travel_of(kind).lengths(network.positions.mean(axis=0), network.positions)
    drive = float(meters.mean()) / kind.speed
    spare = kind.capacity - 2 * float(meters.mean()) * kind.move_cost
    refills = filling * ((kind.power or peak) + kind.hover) / max(spare, 1e-9)  # for each battery
    share = 1 - filling / (filling + drive * (1 + 2 * refills))
    advice = ""
    if share < _LITTLE_DRIVING:
        advice = " So the speed will hardly matter for charging. Sweep the traffic or the received power."
    elif share > 10 * _LITTLE_DRIVING:
        advice = " So the speed and the order of visits matter here."
    return (
        f"Filling an empty battery takes {_span(filling)}, and a typical drive {_span(drive)}. A charger"
        f" that fills one battery after another spends {100 * share:.2g} % of its time driving, with its"
        f" trips to the depot.{advice}"
    )


def _kind(kind: ChargersSection) -> str:
    transfer, depot = kind.transfer_model(), f"({kind.depot[0]:.6g}, {kind.depot[1]:.6g}) m"
    where = f"moving at {kind.speed:g} m/s from {depot}"
    if kind.stands:
        where = "standing where each strategy puts them" if kind.is_placed else f"standing at {depot}"
    how = f"{kind.transfer.model}, {_watts(transfer.peak)} at most"
    if transfer.is_directional:
        how += f", in a beam of {math.degrees(transfer.angle):.6g} deg"
    return f"{counted(kind.count, 'charger')}, {where}: {how}."


def _limits(network: Network) -> Iterator[str]:
    """The bound under the scenario's routes, and whether those are what holds the network back."""
    scenario, terms = network.scenario, terms_of(network.scenario)
    may_reroute = _can_relay(network)
    if not (terms.rule or may_reroute):
        return
    seconds = upper_bound(scenario, network, latest=scenario.horizon).seconds
    if seconds is None:
        return
    routes = f"{terms.rule} routes" if terms.rule else "any routes within radio range"
    if seconds >= scenario.horizon:
        yield "The upper bound does not rule out that every node outlives the horizon."
        return
    yield f"Under {routes}, no schedule can put off the first death beyond {_span(seconds)}."
    if not (terms.rule and may_reroute and _relaying_loses_no_node(network)):
        return
    # Travel is left out of both, since the bound over all routings cannot count it.
    fixed, free = (parked_bound(scenario, network, each).seconds for each in (terms, Terms()))
    if fixed and free and fixed < scenario.horizon and free >= _WORTH_REROUTING * fixed:
        limit = _span(free) if free < scenario.horizon else "beyond the horizon"
        yield (
            f"Routing limits this network: over all routings within radio range the bound is {limit}."
            " Try the strategy joint or fcm-joint, or give one `routing: priced`."
        )


def _can_relay(network: Network) -> bool:
    """Whether every node could relay to a sink, over few enough links for a quick bound."""
    try:
        return len(network.link_graph(MinEnergy).sender) <= _MOST_LINKS_FOR_BOUND
    except InputError:  # nodes that send direct need not be in range of each other
        return False


def _relaying_loses_no_node(network: Network) -> bool:
    """Whether every node could still reach a sink by relays.

    One that could not would live longer only by falling silent.
    """
    return bool((network.routes_under(MinEnergy(MinEnergy.Keys())).routed >= network.routes.routed).all())


def _collection(network: Network, strategies: list[Strategy]) -> Iterator[str]:
    names = listed(strategy.name for strategy in strategies)
    yield f"The drains and bounds above are for fixed sinks. They do not hold for {names}."
    touring = [strategy for strategy in strategies if strategy.collection is Buffered]
    if not touring:
        return
    about, rates = network.scenario.network, network.own_rates
    share = float(rates.sum()) / about.radio.upload_rate / network.scenario.fleet.count
    yield f"Uploads take {100 * share:.3g} % of the chargers' time, if no data is dropped."
    period = max(strategy.options["tour_every"] for strategy in touring)
    if len(overflowing := np.flatnonzero(rates * period > about.buffer_size)):
        nodes = name_some("node", network.ids, overflowing)
        yield f"A buffer is too small for what {nodes} can sense in a tour of {_span(period)}."


def _work(plan: Plan) -> Iterator[str]:
    names = [strategy.name for strategy in plan.strategies[0]]
    factors = [counted(len(names), "strategy", "strategies"), counted(len(plan.manifest.seeds), "seed")]
    factors += [counted(len(plan.scenarios), "sweep point")] if plan.scenario.sweep else []
    yield f"{counted(plan.manifest.runs, 'run')}: {' × '.join(factors)}."
    yield f"Strategies: {', '.join(names)}. The baseline is {plan.manifest.points[0].baseline}."


def _section(title: str, lines: Iterable[str]) -> None:
    print(printable(title))
    width = max(console().width, 40)
    for line in map(printable, lines):
        print(
            textwrap.fill(line, width, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
        )
    print(flush=True)


def _span(seconds: float) -> str:
    unit, size = time_unit(seconds)
    return f"{seconds / size:.5g} {unit}"


def _watts(watts: float) -> str:
    unit, size = next((power for power in _POWERS if watts >= power[1] / 10), _POWERS[0])
    return f"{watts / size:.5g} {unit}"
