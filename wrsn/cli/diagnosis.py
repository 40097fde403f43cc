"""What `wrsn check` prints."""

import math
import textwrap
from collections.abc import Iterable, Iterator

import numpy as np

from wrsn.analysis.bound import changing_drains, upper_bound
from wrsn.analysis.diagnostics import MAX_SEARCHED_LINKS, Diagnosis, diagnose
from wrsn.cli.terminal import console, printable, time_unit
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.storage.manifest import label
from wrsn.network import Network, deploy
from wrsn.wording import name_some

_POWERS = (("W", 1), ("mW", 1e-3), ("µW", 1e-6))
_MOST_NAMED = 5
_MOST_NODES_FOR_BOUND = 300  # its linear program takes seconds beyond


def print_diagnosis(plan: Plan) -> None:
    """Files come first, since a misread one is the likely cause of a network that is then refused."""
    scenario, seed = plan.scenarios[0], plan.manifest.seeds[0]
    for title, part in (("Node", scenario.network.nodes), ("Target", scenario.network.targets)):
        if part is not None and part.table is not None:
            _section(f"{title} file {part.table.source}", part.table.reading)
    plan.check_networks()

    network = deploy(scenario, seed)
    diagnosis = diagnose(network)
    point = (
        f", at {label(plan.manifest.points[0].values, plan.manifest.swept)}" if plan.scenario.sweep else ""
    )
    _section(f"Network of seed {seed}{point}", _topology(network, diagnosis))
    _section("Energy", _energy(network, diagnosis))
    _section("Charging", _charging(network, diagnosis))
    _section("Work", _work(plan))
    if plan.warnings:
        _section("Warnings", map(str, plan.warnings))
    print(printable(f"The scenario {plan.scenario.name} is valid."))


def _topology(network: Network, diagnosis: Diagnosis) -> Iterator[str]:
    about, ids = network.scenario.network, network.ids
    width, height = np.ptp(network.positions, axis=0)
    sinks = ", ".join(f"({x:.6g}, {y:.6g})" for x, y in network.sinks[:_MOST_NAMED].round(2) + 0.0)
    sinks += ", ..." * (len(network.sinks) > _MOST_NAMED)
    yield (
        f"{_count(len(ids), 'node')} over {width:.6g} m × {height:.6g} m,"
        f" and {_count(len(network.sinks), 'sink')} at {sinks} m."
    )
    if about.targets is not None:
        yield f"{_count(about.targets.count, 'target')}, sensed within {about.targets.sensing_range:g} m."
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
        lasts = _span(diagnosis.lifetimes[row])
        yield f"  {ids[row]:<{width}} {drain:>10} {share:5.1f} % of all, lasts {lasts}"
    varies = changing_drains(scenario)
    yield (
        f"With no charger{' and the drains of time 0' if varies else ''}, node {ids[first]} dies first,"
        f" after {_span(diagnosis.lifetimes[first])}. The horizon is {_span(scenario.horizon)}."
    )
    if diagnosis.lifetimes[first] > scenario.horizon and not varies:
        yield "No node dies within the horizon, so lifetimes will not tell the strategies apart."


def _charging(network: Network, diagnosis: Diagnosis) -> Iterator[str]:
    scenario, count = network.scenario, network.scenario.chargers.count
    yield f"Demand: the nodes drain {_watts(diagnosis.demand)} in all."
    if not count:
        yield "Supply: there are no chargers."
        return
    supply = count * diagnosis.supply
    ratio = diagnosis.demand / supply
    share = f"{100 * ratio:.3g} % of that" if ratio < 2 else f"{ratio:,.1f} times that"
    yield (
        f"Supply: {_count(count, 'charger')} can deliver {_watts(supply)} when parked at the best node,"
        f" with no driving or refilling. Demand is {share}."
    )
    if len(starved := np.flatnonzero(network.drain > count * diagnosis.peak)):
        yield (
            f"A node can receive {_watts(count * diagnosis.peak)} at most, which is less than the drain of"
            f" {name_some('node', network.ids, starved)}."
        )
    if diagnosis.demand and len(network.ids) <= _MOST_NODES_FOR_BOUND:
        seconds = upper_bound(scenario, network).seconds
        if seconds is not None and seconds < scenario.horizon:
            yield f"No schedule can put off the first death beyond {_span(seconds)}."
        elif seconds is not None:
            yield "The upper bound does not rule out that every node outlives the horizon."


def _work(plan: Plan) -> Iterator[str]:
    names = [strategy.name for strategy in plan.strategies[0]]
    factors = [_count(len(names), "strategy", "strategies"), _count(len(plan.manifest.seeds), "seed")]
    factors += [_count(len(plan.scenarios), "sweep point")] if plan.scenario.sweep else []
    yield f"{_count(plan.manifest.runs, 'run')}: {' × '.join(factors)}."
    yield f"Strategies: {', '.join(names)}. The baseline is {plan.manifest.points[0].baseline}."


def _section(title: str, lines: Iterable[str]) -> None:
    print(printable(title))
    width = max(console().width, 40)
    for line in map(printable, lines):
        print(
            textwrap.fill(line, width, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
        )
    print(flush=True)


def _count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def _span(seconds: float) -> str:
    unit, size = time_unit(seconds)
    return f"{seconds / size:.5g} {unit}"


def _watts(watts: float) -> str:
    unit, size = next((power for power in _POWERS if watts >= power[1] / 10), _POWERS[0])
    return f"{watts / size:.5g} {unit}"
