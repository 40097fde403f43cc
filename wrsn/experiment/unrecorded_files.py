"""Telling from the store that a file which no record names is wrsn's own.

Version 0.1.0 kept no record of its tables and its resolved scenario, and a copy may lack the hidden one.
"""

import csv
import io
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from wrsn.experiment.planning import sweep
from wrsn.experiment.storage.manifest import Manifest
from wrsn.scenario import load
from wrsn.scenario.serialization import PARTS_WITH_FILES, RESOLVED, renamed_files, yaml_bytes
from wrsn.strategies import StrategyKeys

Row = dict[str, str]
_NO_RUNS = b"strategy,seed,lifetime_s,censored\n"  # how runs.csv ends when every run has failed
_LAST_DIGITS = 1e-9  # statistics differ by less between versions of SciPy


def own_tables(folder: Path, stored: Mapping[str, bytes]) -> list[str]:
    """Those tables that say nothing but what the `stored` ones say, or said before a run was killed."""
    found = {name: _rows((folder / name).read_bytes()) for name in stored if (folder / name).is_file()}
    right = {name: _without_newer_columns(_rows(stored[name]), found[name]) for name in found}
    behind = {name for name in found if _is_behind(found[name], right[name])}
    own = []
    for name, rows in found.items():
        may_lack_rows = name == "sustain.csv" or "comparison.csv" in behind
        agrees = bool(rows) and _is_part(rows, right[name])
        is_empty = not rows and (folder / name).read_bytes().endswith(_NO_RUNS)
        is_whole = agrees and len(rows) == len(right[name])
        if is_whole or name in behind or (may_lack_rows and (agrees or is_empty)):
            own.append(name)
    return own


def own_resolved(folder: Path, manifest: Manifest) -> list[str]:
    """resolved.yaml if it is the manifest's scenario as wrsn spells it, and the copies that it names."""
    try:
        content = (folder / RESOLVED).read_bytes()
        data = YAML(typ="safe", pure=True).load(content)
        # Where lines break depends on the version of the YAML library.
        if yaml_bytes(data).split() != content.split() or not _is_scenario(data, manifest.scenario):
            return []
    except (OSError, YAMLError, ValueError, KeyError, TypeError, AttributeError):
        return []
    return [RESOLVED, *_own_copies(folder, data, manifest)]


def _rows(content: bytes) -> list[Row]:
    try:
        return list(csv.DictReader(io.StringIO(content.decode("utf-8"), newline=""), restval=""))
    except (UnicodeDecodeError, csv.Error):
        return []


def _without_newer_columns(right: list[Row], rows: list[Row]) -> list[Row]:
    """A later version may have added columns, which are empty for the results of an earlier one."""
    if not right or not rows:
        return right
    kept = [name for name in right[0] if name in rows[0] or any(row[name] for row in right)]
    return [{name: row[name] for name in kept} for row in right]


def _is_part(rows: list[Row], right: list[Row]) -> bool:
    """Whether each row is among the `right` ones, in their order."""
    rest = iter(right)
    return all(any(_agree(row, other) for other in rest) for row in rows)


def _agree(row: Row, other: Row) -> bool:
    return list(row) == list(other) and all(_same(cell, other[name]) for name, cell in row.items())


def _same(cell: str, other: str) -> bool:
    try:
        return cell == other or math.isclose(float(cell), float(other), rel_tol=_LAST_DIGITS)
    except ValueError:
        return False


def _is_behind(rows: list[Row], right: list[Row]) -> bool:
    """Whether this is the same table of statistics, from when the store held fewer runs."""
    if not rows or not right or "runs" not in right[0] or any(list(row) != list(right[0]) for row in rows):
        return False
    columns = list(right[0])
    naming = columns[: columns.index("runs")]
    runs = {tuple(row[name] for name in naming): int(row["runs"]) for row in right}
    return any(
        row["runs"].isdecimal() and int(row["runs"]) < runs.get(tuple(row[name] for name in naming), 0)
        for row in rows
    )


def _is_scenario(data: dict[str, Any], stored: dict[str, Any]) -> bool:
    if list(data["strategies"]) != list(stored["strategies"]):
        return False
    for name, typed in data["strategies"].items():
        options = stored["strategies"][name]
        shared = {key: value for key, value in typed.items() if key in options}
        read = StrategyKeys.model_validate(shared).model_dump(mode="json", by_alias=True)
        if any(read[key] != options[key] for key in shared):
            return False
    # The manifest has the baseline and the strategies worked out, and the files by their first names.
    data = {"baseline": stored["baseline"], **data, "strategies": stored["strategies"]}
    return renamed_files(data, lambda _: "") == renamed_files(stored, lambda _: "")


def _own_copies(folder: Path, data: dict[str, Any], manifest: Manifest) -> set[str]:
    """The copies, if they still read as the networks that were run. One that was the input is no copy."""
    try:
        scenario = load(folder / RESOLVED)
        worlds = [scenario.with_changes(changes).identity() for changes in sweep.combinations(scenario)]
    except ValueError:
        return set()
    if list(map(_tables, worlds)) != [_tables(point.world) for point in manifest.points]:
        return set()
    return _files(data) - _files(manifest.scenario)


def _tables(world: dict[str, Any]) -> list[str | None]:
    return [world.get("network", {}).get(part, {}).get("table") for part in PARTS_WITH_FILES]


def _files(data: dict[str, Any]) -> set[str]:
    names: dict[str, str] = {}
    renamed_files(data, lambda name: names.setdefault(name, name))
    return set(names)
