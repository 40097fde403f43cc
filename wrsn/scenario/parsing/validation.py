"""From a document to validated sections, or to one error that lists every problem."""

import contextlib
import copy
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from wrsn.common.arrays import Point
from wrsn.common.units import to_si
from wrsn.errors import InputError, Problem, suggest
from wrsn.models.harvest.trace import TraceTable
from wrsn.readers.nodes.reader import NodeTable, read_nodes
from wrsn.scenario.parsing.cross_checks import conflicts
from wrsn.scenario.parsing.document import Document, Key, item_of
from wrsn.scenario.parsing.replicates import NODE_FILE, by_file, with_replicates
from wrsn.scenario.parsing.validation_errors import problems_in
from wrsn.scenario.sections.chargers import ChargersSection
from wrsn.scenario.sections.harvest import HarvestSection
from wrsn.scenario.sections.network import READING_KEYS, Battery, FromFile, Nodes, Targets
from wrsn.scenario.sections.places import sink_ids
from wrsn.scenario.sections.top import Sections

_Top = TypeVar("_Top", bound=Sections)


def validate(top: type[_Top], document: Document, check: Callable[[_Top], object] | None = None) -> _Top:
    """Validates a document, and reports all its problems at once.

    Faulty keys are dropped after a first try, to find what is wrong among those that are left.
    """
    if isinstance(files := document.get(NODE_FILE), list):
        return with_replicates(document, [validate(top, one, check) for one in by_file(document, files)])

    def attempt(data: dict[str, Any]) -> _Top:
        return _completed(top.model_validate(data, context=context), document)

    data, problems = _without_empty_sections(document.data), list[Problem]()
    context = _read_files(document, problems)
    try:
        scenario = attempt(data)
    except ValidationError as error:
        problems += problems_in(error, top, document)
        faulty = [fault["loc"] for fault in error.errors()]
        try:
            scenario = attempt(_without(data, faulty))
        except ValidationError:
            raise InputError(*problems) from None
        problems += conflicts(scenario, document, faulty)
    else:
        problems += conflicts(scenario, document, [])
    if not problems:
        return scenario
    if check and not context["unreadable"]:
        try:
            check(scenario)
        except InputError as error:
            problems += error.problems
    raise InputError(*problems)


def _without_empty_sections(data: dict[str, Any]) -> dict[str, Any]:
    """The keys without headings that have nothing under them. YAML reads such a heading as null."""
    sections = (
        "chargers",
        "strategy_defaults",
        "sweep",
        "battery",
        "traffic",
        "radio",
        "steps",
        "aggregation",
    )
    return {
        key: _without_empty_sections(value)
        if key in ("network", "traffic") and isinstance(value, dict)
        else value
        for key, value in data.items()
        if value is not None or key not in sections
    }


def _without(data: dict[str, Any], faulty: list[Key]) -> dict[str, Any]:
    data = copy.deepcopy(data)
    for key in faulty:
        # A distribution, a list or a transfer model stands or falls whole.
        is_nested = key[:2] in [("network", part) for part in ("battery", "traffic", "radio")]
        is_in_list = key[0] == "chargers" and isinstance(data.get("chargers"), list)
        *parents, last = key[: 3 if is_nested or is_in_list else 2]
        section = data
        for part in parents:
            section = item_of(section, part)
        if isinstance(section, dict):
            section.pop(last, None)
    return data


def _read_files(document: Document, problems: list[Problem]) -> dict[str, Any]:
    """What the validators need to know beforehand: the voltage, the round, and the files' tables."""
    context: dict[str, Any] = {
        "sink_ids": sink_ids(document.get("network.sink")),
        "voltage": None,
        "nodes": None,
    }
    if document.get("network.battery.voltage") is not None:
        context["voltage"] = 1.0  # a faulty voltage is reported at its own key, not at each mAh
        with contextlib.suppress(ValueError):
            context["voltage"] = abs(to_si(document.get("network.battery.voltage"), "voltage")) or 1.0
    if (one_round := document.get("network.round")) is not None and "round" not in str(one_round):
        context["round"] = 1.0  # likewise
        with contextlib.suppress(ValueError):
            context["round"] = abs(to_si(one_round, "duration")) or 1.0
    context["unreadable"] = False
    harvest = _harvest(document, context)
    context["harvest_factor"] = harvest and harvest.factor.column
    for part, model in (("nodes", Nodes), ("targets", Targets)):
        if document.get(("network", part, "file")) is not None and not context["unreadable"]:
            try:
                context[part] = _table(
                    document, part, model.model_validate(document.get(("network", part))), context
                )
            except ValidationError:
                context["unreadable"] = True
            except InputError as error:
                context["unreadable"] = True
                problems += error.problems
    if harvest and harvest.file is not None:
        try:
            context["harvest"] = _trace(document, harvest, context["voltage"])
        except InputError as error:
            context["unreadable"] = True
            problems += error.problems
    return context


def _harvest(document: Document, context: dict[str, Any]) -> HarvestSection | None:
    """Reads the harvest's trace. Its faults are reported with those of all other keys."""
    if (typed := document.get("network.harvest")) is not None:
        with contextlib.suppress(ValidationError):
            return HarvestSection.model_validate(typed, context=context)
    return None


def _trace(document: Document, keys: HarvestSection, voltage: float | None) -> TraceTable:
    from wrsn.readers.traces.reader import read_trace

    path = document.path_of(keys.file)
    how = repr((path, keys.model_dump(exclude={"factor"}), voltage))
    if how not in document.tables:
        _refuse_missing(document, "harvest", path)
        document.tables[how] = read_trace(path, keys, voltage)
    table: TraceTable = document.tables[how]
    return table


def _table(document: Document, part: str, about: FromFile, context: dict[str, Any]) -> NodeTable:
    path = document.path_of(str(about.file))
    keys = about.model_dump(include=set(READING_KEYS), exclude_unset=True)
    nodes = context["nodes"]
    if part == "nodes":
        keys |= {"sink_ids": context["sink_ids"], "voltage": context["voltage"]}
        keys["capacity"] = _capacity(document, context)
        keys["harvest_factor"] = context["harvest_factor"]
    else:
        keys |= {"targets": True, "projection": nodes and nodes.projection}
    how = repr((path, keys, id(nodes)))
    if how not in document.tables:
        _refuse_missing(document, part, path)
        document.tables[how] = read_nodes(path, **keys)
    table: NodeTable = document.tables[how]
    return table


def _refuse_missing(document: Document, part: str, path: Path) -> None:
    with contextlib.suppress(OSError):
        if path.is_file():
            return
    near = suggest(path.name, (file.name for file in document.folder.iterdir()))
    remedy = f"{near if near.startswith('Did') else 'Check the path.'} Paths are relative to the scenario."
    raise InputError(document.problem(("network", part, "file"), f"there is no file {path}", remedy))


def _capacity(document: Document, context: dict[str, Any]) -> float:
    """The battery's capacity.

    If that is faulty, the default stands in, and the fault is reported at its own key.
    """
    try:
        given = {"capacity": document.get("network.battery.capacity")}
        return Battery.model_validate(given, context=context).capacity
    except ValidationError:
        return Battery().capacity


def _completed(scenario: _Top, document: Document) -> _Top:
    """The sections with the defaults that depend on other keys filled in."""
    network, nodes = scenario.network, scenario.network.nodes
    corners = [(0, 0), network.field]
    if nodes.table is not None:
        corners = [nodes.table.positions.min(axis=0), nodes.table.positions.max(axis=0)]
    sinks = network.sinks or (tuple(float(low + high) / 2 for low, high in zip(*corners, strict=True)),)
    side = min(network.field)
    typed = nodes.model_fields_set
    nodes = nodes.model_copy(update={"spread": nodes.spread or side / 12, "width": nodes.width or side / 5})
    nodes.model_fields_set.intersection_update(typed)
    update: dict[str, Any] = {"network": network.model_copy(update={"sinks": sinks, "nodes": nodes})}
    x, y = sinks[0]
    kinds = tuple(_completed_kind(kind, (x, y), document) for kind in scenario.fleet.kinds)
    update["chargers"] = kinds if scenario.fleet.is_listed else kinds[0]
    scenario = scenario.model_copy(update=update)
    scenario.remember(document)
    return scenario


def _completed_kind(kind: ChargersSection, sink: Point, document: Document) -> ChargersSection:
    if kind.has_plugin:
        kind.transfer.use(document.transfers.get(kind.transfer.model))
    if "depot" in kind.model_fields_set or kind.stands:
        return kind
    return kind.model_copy(update={"depot": sink})
