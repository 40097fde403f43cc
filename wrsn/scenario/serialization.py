"""A scenario as plain data again: to show, to run again, and to identify a run by."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from io import StringIO
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML

from wrsn.common.files import digest_of
from wrsn.common.quantities import BatteryLevel
from wrsn.errors import InputError, Problem
from wrsn.models.vehicle import FixedTime
from wrsn.readers import companions
from wrsn.scenario.parsing.document import Document, Key, is_within, item_of, plain
from wrsn.scenario.parsing.replicates import NODE_FILE
from wrsn.scenario.parsing.validation import validate
from wrsn.scenario.sections.chargers import KEYS_OF_TRAVEL
from wrsn.scenario.sections.network import LAYOUT_KEYS, READING_KEYS, RoutingKeys
from wrsn.scenario.sections.places import as_places
from wrsn.scenario.sections.top import Sections

RESOLVED = "resolved.yaml"
FROM_THE_FILE = "from the file"
BY_FILE = "a place that depends on the file"
# The sections of `network` that can name a file.
PARTS_WITH_FILES = ("nodes", "targets", "harvest")
_FILE_KEYS = ("file", *READING_KEYS)
_POLICY_KEY = re.compile(r"(strategy_defaults|strategies\.[^.]+)\.policy")


def _in_force(scenario: Sections) -> dict[str, Any]:
    """Every key that has a value and applies."""
    data: dict[str, Any] = plain(scenario.model_dump(by_alias=True, exclude_none=True))
    network, nodes = data["network"], scenario.network.nodes
    generated = ("layout", "count", *LAYOUT_KEYS.get(nodes.layout, ()))
    for part in {"nodes", "targets"} & set(network):
        kept = (*(_FILE_KEYS if "file" in network[part] else generated), "sensing_range")
        network[part] = {key: network[part][key] for key in kept if key in network[part]}
    if nodes.file is not None:
        del network["field"]
    for key in RoutingKeys.model_fields:
        network.pop(key, None)
    network |= plain(scenario.network.routing_rule().keys.model_dump(exclude_none=True))
    if len(network["sink"]) == 1:
        network["sink"] = network["sink"][0]
    for key, kind in scenario.fleet.by_key():
        section = _section(data, key)
        for unused in KEYS_OF_TRAVEL if kind.stands else ():
            del section[unused]
        if kind.is_placed:
            del section["depot"]
    return data


def _section(data: dict[str, Any], key: Key) -> Any:
    return reduce(item_of, key, data)


def resolved(scenario: Sections, source: Document) -> dict[str, Any]:
    data, table = _in_force(scenario), scenario.network.nodes.table
    if table is not None and (table.sinks or table.projection is not None):
        # A named row must stay out of the nodes, and beside degrees bare numbers are refused.
        depots = [(at, "depot") for at, kind in scenario.fleet.by_key() if not kind.is_placed]
        for at, key in [(("network",), "sink"), *depots]:
            section = _section(data, at)
            meters = [[f"{x!r} m", f"{y!r} m"] for x, y in as_places(section[key])]
            section[key] = source.get((*at, key)) or (meters if len(meters) > 1 else meters[0])
        if scenario.network.obstacles:
            data["network"]["obstacles"] = source.get("network.obstacles")

    # What follows a swept key, as the depot follows the sink, must stay as typed to go on following it.
    # So must what follows the files of replicates.
    filled, files = dict(_leaves(_in_force(scenario))), source.get(NODE_FILE)
    for swept, values in [*scenario.sweep.items(), (NODE_FILE, files if isinstance(files, list) else [])]:
        for value in values if not swept.startswith("strateg") else ():
            varied = dict(_leaves(_in_force(_at(scenario, source, swept, value))))
            for leaf in {**filled, **varied}:
                if filled.get(leaf) != varied.get(leaf) and not is_within(".".join(leaf), swept):
                    _restore(data, leaf, source.get(leaf))
    return data


def _at(scenario: Sections, source: Document, swept: str, value: Any) -> Sections:
    """The scenario with one key changed, or unchanged if the value needs other swept values too."""
    try:
        return validate(Sections, source.with_changes({swept: value}))
    except ValueError:
        return scenario


def _leaves(data: Mapping[str, Any], key: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in data.items():
        if not key and name == "chargers" and isinstance(value, list):
            value = {str(row): section for row, section in enumerate(value)}
        yield from _leaves(value, (*key, name)) if isinstance(value, dict) else [((*key, name), value)]


def _restore(data: dict[str, Any], key: Key, typed: Any) -> None:
    for part in key[:-1]:
        inner = item_of(data, part)
        if typed is None and not isinstance(inner, dict | list):
            return
        data = data.setdefault(part, {}) if inner is None else inner
    data.pop(key[-1], None)
    if typed is not None:
        data[key[-1]] = typed


def resolved_files(
    scenario: Sections, source: Document, strategies: Mapping[str, Any] | None
) -> dict[str, bytes]:
    data = plain(resolved(scenario, source))
    data["strategies"] = plain(strategies or data["strategies"])
    return with_copies(data, source, RESOLVED)


def with_copies(data: Mapping[str, Any], source: Document, file_name: str) -> dict[str, bytes]:
    """A scenario's keys as a file of this name, and copies of the files that they name."""
    copies: dict[Path, str] = {}

    def beside(file: str) -> str:
        original = source.path_of(file)
        if original not in copies:
            name = f"resolved-{original.name.removeprefix('resolved-')}"
            copies[original] = f"resolved-{len(copies)}-{original.name}" if name in copies.values() else name
        return copies[original]

    text = yaml_bytes(renamed_files(data, beside))
    for original, name in list(copies.items()):
        copies |= {part: str(Path(name).with_suffix(part.suffix)) for part in companions(original)}
    try:
        return {name: original.read_bytes() for original, name in copies.items()} | {file_name: text}
    except OSError as error:
        cause = f"the file can no longer be read ({error.strerror})"
        raise InputError(Problem(str(error.filename), cause, "Put it back where it was.")) from error


def renamed_files(data: Mapping[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    """A resolved scenario with another name for each file of the network, swept or not, and for each
    swept policy file."""

    def renamed(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: renamed(item, f"{key}.{name}") for name, item in value.items()}
        is_file = key in (f"network.{part}.file" for part in PARTS_WITH_FILES) and value is not None
        if is_file and isinstance(value, list):
            return [rename(file) for file in value]
        is_policy = isinstance(value, str) and _POLICY_KEY.fullmatch(key)
        return rename(str(value)) if is_file or is_policy else value

    network = renamed(data["network"], "network")
    swept = data.get("sweep") or {}
    sweep = {key: [renamed(value, key) for value in values] for key, values in swept.items()}
    return {**data, "network": network} | ({"sweep": sweep} if sweep else {})


def yaml_bytes(data: Any) -> bytes:
    text, yaml = StringIO(), YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.sort_base_mapping_type_on_output = None, False  # type: ignore[assignment]
    yaml.width = 200
    yaml.dump(data, text)
    return text.getvalue().encode("utf-8")


def identity(scenario: Sections) -> dict[str, Any]:
    data = _in_force(scenario)
    network, nodes, targets = data["network"], scenario.network.nodes, scenario.network.targets
    network["battery"].pop("voltage", None)
    # A key that is left out means the same as its default.
    network.setdefault("buffer", "unlimited")
    network["radio"] |= {"upload": scenario.network.radio.upload_rate}
    network["radio"].setdefault("retries", "unlimited")
    for part in PARTS_WITH_FILES:
        rows = getattr(scenario.network, part)
        if rows is not None and rows.table is not None:
            network[part] = {key: value for key, value in network[part].items() if key not in _FILE_KEYS}
            network[part]["table"] = rows.table.digest()
    # What a file gives row by row overrides the scenario.
    for rows, column, section, key in (
        (nodes, "energy", "battery", "initial"),
        (nodes, "capacity", "battery", "capacity"),
        (targets or nodes, "rate", "traffic", "rate"),
    ):
        if getattr(rows.table, column, None) is not None:
            del network[section][key]
    if getattr(nodes.table, "drain", None) is not None:
        network["drain"] = FROM_THE_FILE
    if getattr(nodes.table, "harvest_factor", None) is not None:
        del network["harvest"]["factor"]
    return {key: data[key] for key in ("horizon", "lifetime", "run_until", "network", "chargers")}


def identity_under_load(scenario: Sections, basis: Sections) -> dict[str, Any]:
    """A scenario's identity, with the chargers' watts and any `basis` network that set its load."""
    data, network = identity(scenario), identity(basis)["network"]
    if network != data["network"]:
        data["load_basis"] = network
    return data | {"load_power": basis.fleet.peak_power}


def identity_of_replicates(identities: list[dict[str, Any]]) -> dict[str, Any]:
    """One identity for a list of node files. A place that follows the file is said to do so."""
    data: dict[str, Any] = plain(identities[0])
    data["network"]["nodes"]["table"] = digest_of(json.dumps(identities, default=str).encode())
    others = [dict(_leaves(identity)) for identity in identities]
    for key, value in list(_leaves(data)):
        if key[-1] in ("sink", "depot") and any(other[key] != value for other in others):
            _section(data, key[:-1])[key[-1]] = BY_FILE
    return data


def without_keys(data: Mapping[str, Any], dotted_keys: Iterable[str]) -> dict[str, Any]:
    """A copy of a scenario's plain data that lacks these keys."""
    copy: dict[str, Any] = plain(data)
    for dotted in dotted_keys:
        *parents, last = dotted.split(".")
        if isinstance(section := _section(copy, tuple(parents)), dict):
            section.pop(last, None)
    return copy


def value_of(scenario: Sections, dotted: str) -> Any:
    value: Any = scenario
    for part in dotted.split("."):
        if isinstance(value, dict):
            value = value.get(part)
        elif isinstance(value, tuple) and part.isdecimal():
            value = value[int(part)] if int(part) < len(value) else None
        elif isinstance(getattr(value, part, None), FixedTime):
            value = value.model_dump()[part]
        else:
            value = getattr(value, {"sink": "sinks"}.get(part, part), None)
    if dotted == "chargers" and scenario.fleet.is_listed:
        return _in_force(scenario)["chargers"]
    if getattr(value, "constant", None) is not None:
        value = value.constant
    if isinstance(value, BatteryLevel):
        return value.value
    if dotted == "network.sink" and len(value) == 1:
        value = value[0]
    return plain(value.model_dump(exclude_none=True) if isinstance(value, BaseModel) else value)
