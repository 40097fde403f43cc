"""From a file or a mapping to a `Scenario`."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib.resources import as_file, files
from os import PathLike
from pathlib import Path
from typing import Any

from wrsn.common.files import write_whole
from wrsn.common.limits import MAX_SCENARIO_BYTES
from wrsn.errors import InputError, Problem
from wrsn.scenario.model import Scenario
from wrsn.scenario.parsing.document import Document, plain
from wrsn.scenario.parsing.validation import validate
from wrsn.scenario.parsing.yaml import parse_yaml
from wrsn.scenario.sections.report import STYLE_SUFFIX, style_settings

Check = Callable[[Scenario], object]
ScenarioLike = Scenario | str | PathLike[str] | Mapping[str, Any]


def load(
    path: str | PathLike[str] | Mapping[str, Any],
    overrides: Mapping[str, Any] | None = None,
    *,
    check: Check | None = None,
) -> Scenario:
    """Reads a scenario and checks it.

    Args:
        path: a YAML file, or a mapping with the keys of one.
        overrides: values that replace the scenario's, by dotted key.
        check: a further check, whose problems are shown together with the scenario's own.

    Returns:
        The scenario, with every quantity in SI units and every default filled in.

    Raises:
        InputError: with the place, the cause and the remedy of each problem.

    Examples:
        >>> import wrsn
        >>> scenario = wrsn.load({"network": {"nodes": {"count": 100}}}, {"horizon": "2 h"})
        >>> scenario.horizon
        7200.0
    """
    if isinstance(path, Mapping):
        document = Document(plain(path), "scenario", Path.cwd())
    elif isinstance(path, str | PathLike):
        document = _document_in(Path(path))
    else:
        cause = f"a {type(path).__name__} cannot be loaded"
        raise InputError(Problem("scenario", cause, "Give the path of a file, or a mapping of its keys."))
    return validate(Scenario, _with_style(document.with_changes(overrides or {})), check)


def as_scenario(given: ScenarioLike) -> Scenario:
    """The `Scenario` for what a public function was given: a scenario, a path or a mapping."""
    if not isinstance(given, Scenario):
        return load(given)
    given.check_loaded()
    return given


def from_mapping(data: Mapping[str, Any], folder: str | Path = ".") -> Scenario:
    """A scenario from the keys of a scenario file. Paths in it are relative to `folder`."""
    return validate(Scenario, _with_style(Document(plain(data), "scenario", Path(folder).absolute())))


def parse_override(text: str) -> tuple[str, Any]:
    """`KEY=VALUE`, with the value in YAML."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(Problem(f"--set {text}", "this is not KEY=VALUE", "Write such as chargers.count=2."))
    return key.strip(), parse_yaml(value, f"--set {key}")[0]


def _with_style(source: Document) -> Document:
    """The keys with a style file's settings in place of its name, so that the results need no file."""
    name = source.get("report.style")
    if not (isinstance(name, str) and name.lower().endswith(STYLE_SUFFIX)):
        return source
    try:
        settings = style_settings(source.path_of(name))
    except (OSError, ValueError) as error:
        cause = f"cannot read {name} ({getattr(error, 'strerror', 'it is not UTF-8 text')})"
        raise InputError(
            source.problem("report.style", cause, "Paths are relative to the scenario.")
        ) from None
    return replace(source, data={**source.data, "report": {**source.data["report"], "style": settings}})


def _document_in(path: Path) -> Document:
    data, lines = parse_yaml(_read(path), str(path))
    if not isinstance(data, dict):
        raise InputError(Problem(str(path), "this file holds no keys", "Start from `wrsn new FILE`."))
    return Document({"name": path.stem, **data}, str(path), path.absolute().parent, lines)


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


_STARTER = files("wrsn.scenario").joinpath("starter.yaml")


def starter_scenario() -> Scenario:
    with as_file(_STARTER) as path:
        return load(path)


def write_starter(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(Problem(str(path), "this file exists already", "Choose another name."))
    if not os.path.isdir(path.parent):  # noqa: PTH112, which never raises
        cause = "cannot write the file (there is no such folder)"
        raise InputError(Problem(str(path), cause, "Choose a folder that exists and is writable."))
    write_whole(path, _STARTER.read_bytes())
