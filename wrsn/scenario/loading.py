"""From a file or a mapping to a `Scenario`, or to one error that lists every problem."""

import contextlib
import copy
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wrsn.errors import InputError, Problem, suggest
from wrsn.scenario.complaints import complaints
from wrsn.scenario.conflicts import conflicts
from wrsn.scenario.limits import MAX_SCENARIO_BYTES
from wrsn.scenario.model import Scenario
from wrsn.scenario.network import READING_KEYS, FromFile, Nodes, Targets
from wrsn.scenario.node_files import NodeTable, read_nodes
from wrsn.scenario.places import sink_ids
from wrsn.scenario.source import Key, Source, plain
from wrsn.scenario.units import to_si
from wrsn.scenario.yaml_text import parse_yaml

Check = Callable[[Scenario], object]


def load(
    path: str | PathLike[str], overrides: Mapping[str, Any] | None = None, *, check: Check | None = None
) -> Scenario:
    """Read a scenario file, with dotted keys overridden.

    `check` is a later stage's validation. When the file has faults it is run on what is sound, so that
    its own complaints are shown with the others.
    """
    path = Path(path)
    data, lines = parse_yaml(_read(path), str(path))
    if not isinstance(data, dict):
        raise InputError(Problem(str(path), "this file holds no keys", "Start from `wrsn new FILE`."))
    source = Source({"name": path.stem, **data}, str(path), path.absolute().parent, lines)
    return build(source.with_changes(overrides or {}), check)


def from_mapping(data: Mapping[str, Any], folder: str | Path = ".") -> Scenario:
    """A scenario from the keys of a scenario file. Paths in it are relative to `folder`."""
    return build(Source(plain(data), "scenario", Path(folder).absolute()))


def parse_override(text: str) -> tuple[str, Any]:
    """`KEY=VALUE`, with the value in YAML."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(Problem(f"--set {text}", "this is not KEY=VALUE", "Write such as chargers.count=2."))
    return key.strip(), parse_yaml(value, f"--set {key}")[0]


def _read(path: Path) -> str:
    try:
        if path.stat().st_size <= MAX_SCENARIO_BYTES:
            return path.read_text(encoding="utf-8-sig")
        fault = (
            f"the file is larger than the limit of {MAX_SCENARIO_BYTES:,} bytes",
            "Keep nodes in a node file.",
        )
    except UnicodeDecodeError:
        fault = "the file is not UTF-8 text", "Save it again as UTF-8."
    except OSError as error:
        fault = (
            f"cannot read the file ({error.strerror})",
            "Check the path, or make one with `wrsn new FILE`.",
        )
    raise InputError(Problem(str(path), *fault))


def build(source: Source, check: Check | None = None) -> Scenario:
    """Validate. Faulty keys are then dropped, to find what is wrong among those that are left."""
    data, problems = _without_empty_sections(source.data), list[Problem]()
    context = _read_files(source, problems)
    try:
        scenario = _completed(Scenario.model_validate(data, context=context), source)
    except ValidationError as error:
        problems += complaints(error, Scenario, source)
        faulty = [fault["loc"] for fault in error.errors()]
        try:
            scenario = _completed(Scenario.model_validate(_without(data, faulty), context=context), source)
        except ValidationError:
            raise InputError(*problems) from None
        problems += conflicts(scenario, faulty)
    else:
        problems += conflicts(scenario, [])
    if not problems:
        return scenario
    if check and not context["unreadable"]:
        try:
            check(scenario)
        except InputError as error:
            problems += error.problems
    raise InputError(*problems)


def _without_empty_sections(data: dict[str, Any]) -> dict[str, Any]:
    """A heading whose keys are all commented out is null in YAML, and means no more than leaving it out."""
    sections = ("chargers", "strategy_defaults", "sweep", "battery", "traffic", "radio", "steps")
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
        *parents, last = key[
            : 3 if key[:2] in [("network", part) for part in ("battery", "traffic", "radio")] else 2
        ]
        section = data
        for part in parents:
            section = section.get(part, {})
        if isinstance(section, dict):
            section.pop(last, None)
    return data


def _read_files(source: Source, problems: list[Problem]) -> dict[str, Any]:
    """What the validators need to know beforehand: the voltage, and the node and target tables."""
    context: dict[str, Any] = {
        "sink_ids": sink_ids(source.get("network.sink")),
        "voltage": None,
        "nodes": None,
    }
    if source.get("network.battery.voltage") is not None:
        context["voltage"] = 1.0  # a faulty voltage is reported at its own key, not at each mAh
        with contextlib.suppress(ValueError):
            context["voltage"] = abs(to_si(source.get("network.battery.voltage"), "voltage")) or 1.0
    context["unreadable"] = False
    for part, model in (("nodes", Nodes), ("targets", Targets)):
        if source.get(("network", part, "file")) is not None and not context["unreadable"]:
            try:
                context[part] = _table(
                    source, part, model.model_validate(source.get(("network", part))), context
                )
            except ValidationError:
                context["unreadable"] = True
            except InputError as error:
                context["unreadable"] = True
                problems += error.problems
    return context


def _table(source: Source, part: str, about: FromFile, context: dict[str, Any]) -> NodeTable:
    path = source.path_of(str(about.file))
    keys = about.model_dump(include=set(READING_KEYS))
    nodes = context["nodes"]
    if part == "nodes":
        keys |= {"sink_ids": context["sink_ids"], "voltage": context["voltage"]}
    else:
        keys |= {"targets": True, "projection": nodes and nodes.projection}
    how = repr((path, keys, id(nodes)))
    if how not in source.tables:
        try:
            found = path.is_file()
        except OSError:
            found = False
        if not found:
            near = suggest(path.name, (file.name for file in source.folder.iterdir()))
            remedy = (
                f"{near if near.startswith('Did') else 'Check the path.'} Paths are relative to the scenario."
            )
            raise InputError(source.problem(("network", part, "file"), f"there is no file {path}", remedy))
        source.tables[how] = read_nodes(path, **keys)
    table: NodeTable = source.tables[how]
    return table


def _completed(scenario: Scenario, source: Source) -> Scenario:
    """With the defaults that depend on other keys."""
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
    if "depot" not in scenario.chargers.model_fields_set:
        update["chargers"] = scenario.chargers.model_copy(update={"depot": sinks[0]})
    scenario = scenario.model_copy(update=update)
    scenario._source = source
    return scenario
