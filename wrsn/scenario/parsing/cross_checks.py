"""Keys that are each sound, but not together."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from wrsn.common.limits import MAX_EVENTS, MAX_RUNS
from wrsn.common.model import Conflict, Model, too_many_events
from wrsn.errors import Problem, suggest
from wrsn.models.harvest.trace import TraceTable
from wrsn.readers.nodes.checks import check_batteries, check_heights
from wrsn.readers.traces.plausibility import questions
from wrsn.scenario.parsing.document import Document, Key
from wrsn.scenario.sections.harvest import HarvestSection
from wrsn.scenario.sections.network import LAYOUT_KEYS
from wrsn.scenario.sections.top import Sections

_NOT_SWEPT = ("name", "seeds", "bound", "baseline", "strategies", "sweep")


def conflicts(scenario: Sections, document: Document, faulty: list[Key]) -> list[Problem]:
    """The keys that do not go together.

    A check is left out if it would judge a default that stands in for a `faulty` key.
    """
    checks: dict[Callable[[Sections, Document], Iterator[Problem]], list[Key]] = {
        battery_conflicts: [("network", "battery")],
        _heights: [("network", "radio"), ("network", "routing")],
        _traffic: [("network", "traffic"), ("horizon",)],
        _harvest: [("network", "nodes"), ("network", "battery"), ("horizon",)],
        _layout: [("network", "nodes")],
        _power: [(*key, "transfer") for key, _ in scenario.fleet.by_key()],
        _campaign: [("strategies",)],
    }
    return [
        problem
        for check, reads in checks.items()
        if not any(key[: len(read)] == read for key in faulty for read in reads)
        for problem in check(scenario, document)
    ]


def _heights(scenario: Sections, document: Document) -> Iterator[Problem]:
    network = scenario.network
    if network.nodes.table is not None and not network.routing_rule().sends_direct(network.radio.range):
        yield from check_heights(network.nodes.table, network.radio.range)


def battery_conflicts(scenario: Sections, document: Document) -> Iterator[Problem]:
    battery, table = scenario.network.battery, scenario.network.nodes.table
    capacity = np.array([battery.capacity]) if table is None or table.capacity is None else table.capacity
    if (table is None or table.capacity is None) and battery.floor >= battery.capacity:
        cause = f"the floor of {battery.floor:g} J is not below the capacity of {battery.capacity:g} J"
        yield document.problem("network.battery.floor", cause, "Lower the floor, or raise the capacity.")
        return
    if table is not None and (in_file := check_batteries(table, battery.capacity, battery.floor)):
        yield from in_file
        return

    levels = {"revive_at": [battery.revive_at.joules(capacity)] if battery.revive_at else []}
    if table is None or table.energy is None:
        low, high = levels["initial"] = [end.joules(capacity) for end in battery.initial.ends]
        if (low > high).any():
            yield document.problem(
                "network.battery.initial", "the lower end is above the upper", "Swap them."
            )
    for key, ends in levels.items():
        if any((joules <= battery.floor).any() for joules in ends):
            cause = f"{np.min(ends):g} J is at or below the floor of {battery.floor:g} J"
            yield document.problem(
                f"network.battery.{key}", cause, "Raise it. A share needs its sign, as in 50 %."
            )
        elif any((joules > capacity).any() for joules in ends):
            cause = f"{np.max(ends):g} J is above the capacity of {capacity.min():g} J"
            remedy = "Lower it, or give a share such as 100 %."
            if table is not None and table.capacity is not None:
                remedy += f" To leave out the file's capacities, write {table.leave_out['capacity']}."
            yield document.problem(f"network.battery.{key}", cause, remedy)


def _traffic(scenario: Sections, document: Document) -> Iterator[Problem]:
    network, traffic = scenario.network, scenario.network.traffic
    rule = network.routing_rule()
    models: list[tuple[str, type[Model], Any]] = [("network", type(rule), rule.keys)]
    models += [("network.traffic", pattern, traffic) for pattern in traffic.patterns]
    for section, model, keys in models:
        yield from _placed(document, section, model.conflicts(keys))
        yield from _placed(document, section, too_many_events(model.periods(keys), scenario.horizon))
    if network.targets and network.nodes.table is not None and network.nodes.table.rate is not None:
        cause = "targets generate the traffic, but the node file has rates too"
        remedy = f"Remove the targets, or write {network.nodes.table.leave_out['rate']}."
        yield document.problem("network.targets", cause, remedy)


def _harvest(scenario: Sections, document: Document) -> Iterator[Problem]:
    harvest = scenario.network.harvest
    if harvest is None or (harvest.file is not None and harvest.table is None):  # the file has its own fault
        return
    if harvest.factor.column is not None and scenario.network.nodes.file is None:
        cause, remedy = (
            "generated nodes have no columns",
            "Give a value or a distribution, or use a node file.",
        )
        yield document.problem("network.harvest.factor.column", cause, remedy)
    if found := list(_placed(document, "network.harvest", harvest.source.conflicts(harvest))):
        yield from found
    elif harvest.table and (asked := list(_about_trace(scenario, harvest, harvest.table))):
        yield from asked
    elif (changes := harvest.profile().changes_within(scenario.horizon)) > MAX_EVENTS:
        cause = (
            f"it changes {changes:,.0f} times, which is more than the limit of {MAX_EVENTS:,} events in a run"
        )
        yield document.problem("network.harvest", cause, "Use fewer steps, or shorten the horizon.")


def _about_trace(scenario: Sections, harvest: HarvestSection, trace: TraceTable) -> Iterator[Problem]:
    nodes, capacity = scenario.network.nodes.table, scenario.network.battery.capacity
    if nodes is not None and nodes.capacity is not None:
        capacity = float(nodes.capacity.max())
    factors = None if nodes is None else nodes.harvest_factor
    factor = harvest.factor.typical if factors is None else float(factors.mean())
    return questions(harvest, trace, scenario.horizon, capacity, factor)


def _layout(scenario: Sections, document: Document) -> Iterator[Problem]:
    nodes = scenario.network.nodes
    if "network.nodes.layout" not in scenario.sweep:
        for key in ("groups", "spread", "width"):
            layouts = [layout for layout, keys in LAYOUT_KEYS.items() if key in keys]
            if key in nodes.model_fields_set and nodes.layout not in layouts:
                cause = f"{key} has no effect on the {nodes.layout} layout"
                yield document.problem(
                    f"network.nodes.{key}", cause, f"Remove it, or set layout: {layouts[0]}."
                )


def _power(scenario: Sections, document: Document) -> Iterator[Problem]:
    for key, kind in scenario.fleet.by_key():
        if kind.has_plugin and kind.transfer.code is None:  # it is checked once the code is known
            continue
        power, transfer = kind.power, kind.transfer_model()
        if faults := list(transfer.conflicts(transfer.keys)):
            for name, cause, remedy in faults:
                yield document.problem((*key, "transfer", name), cause, remedy)
        elif power is not None and power < transfer.peak * (1 - 1e-12):
            cause = f"{power:g} W is less than the {transfer.peak:g} W that one node can receive"
            yield document.problem((*key, "power"), cause, "Raise it, or leave it out.")


def _placed(document: Document, section: str, found: Iterator[Conflict]) -> Iterator[Problem]:
    for key, cause, remedy in found:
        yield document.problem(f"{section}.{key}", cause, remedy)


def _campaign(scenario: Sections, document: Document) -> Iterator[Problem]:
    if scenario.baseline is not None and scenario.baseline not in scenario.strategies:
        cause = f"{scenario.baseline!r} is not one of the strategies"
        yield document.problem("baseline", cause, suggest(scenario.baseline, scenario.strategies))
    for key, values in scenario.sweep.items():
        if key in _NOT_SWEPT or key.startswith("sweep."):
            yield document.problem(("sweep", key), f"{key} cannot be swept", "Set it in the scenario itself.")
        elif not values:
            yield document.problem(("sweep", key), "there are no values", "List at least one.")
    runs = len(scenario.seeds) * len(scenario.strategies) * math.prod(map(len, scenario.sweep.values()))
    if runs > MAX_RUNS:
        cause = f"this makes {runs:,} runs, and the limit is {MAX_RUNS:,}"
        yield document.problem("sweep" if scenario.sweep else "seeds", cause, "Use fewer seeds or values.")
