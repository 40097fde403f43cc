"""Files go by their names in a store. It is passed on, and folders would tell who made it and where."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from wrsn.experiment.storage.manifest import Manifest

_ROOT = r"(?:/|~/|[A-Za-z]:[\\/]|\\\\)[\\/]*"
_ABSOLUTE = re.compile(rf"{_ROOT}\w|{_ROOT}\.")
# A slash that follows a word, a bracket or a colon belongs to a unit, a fraction or a web address.
_PATH_START = re.compile(rf"(?<![\w.)\]/\\:%])(?:file://)?(?:{_ROOT}|(?:\.\.[\\/]+)+)(?=\S)")
_FOLDERS = re.compile(r"""(?:[^\s/\\'"]+[/\\]+)*""")
_QUOTED_FOLDERS = re.compile(r"""[^'"\n]*[/\\](?=[^'"\n]*['"])""")
_SEPARATOR = re.compile(r"[/\\]+")
_LONGEST_PATH = 1000  # characters


def text_without_folders(text: str) -> str:
    """A message with each absolute path cut down to its last part."""
    pieces, position = [], 0
    while root := _PATH_START.search(text, position):
        end = _end_of_folders(text, root)
        user = re.compile(rf"{re.escape(_user())}(?![\w-]|\.\w)").match(text, end) if _user() else None
        if user:  # the path is that of the user's own folder
            pieces += [text[position : root.start()], "~"]
        else:
            pieces.append(text[position : root.start() if end > root.end() else end])
        position = user.end() if user else end
    return "".join([*pieces, text[position:]])


def values_without_folders(values: dict[str, Any]) -> dict[str, Any]:
    """The values of a run, a bound or a search, with no folders in its messages."""
    values = values | {"warnings": [text_without_folders(text) for text in values["warnings"]]}
    return values | {"reason": text_without_folders(values["reason"])} if values.get("reason") else values


def manifest_without_folders(manifest: Manifest) -> Manifest:
    """The manifest with a file's name for each absolute path among its keys' values and in its warnings."""
    titles = {manifest.name, *(entry.name for entry in manifest.points[0].entries)}
    paths: dict[PureWindowsPath, None] = {}  # this kind of path knows both kinds of slash

    def collect(text: str) -> str:
        if text not in titles and _tells_folders(text):
            paths[PureWindowsPath(text)] = None
        return text

    _with_texts(manifest, collect)
    swept = {PureWindowsPath(text) for text in _texts(manifest.scenario["sweep"])}
    names = _names([path for path in paths if path in swept], {path.name for path in swept - set(paths)})

    def shorten(text: str) -> str:
        path = PureWindowsPath(text)
        return names.get(path, _name(path)) if path in paths and text not in titles else text

    shortened = _with_texts(manifest, shorten) if paths else manifest
    return replace(shortened, warnings=[text_without_folders(text) for text in manifest.warnings])


def _end_of_folders(text: str, root: re.Match[str]) -> int:
    """Where the last part of a path begins. Quotes or the disk tell whether a space is within a folder."""
    start, end = root.span()
    if text[start - 1 : start] in ("'", '"') and (quoted := _QUOTED_FOLDERS.match(text, end)):
        end = quoted.end()
    for separator in _SEPARATOR.finditer(text, end, start + _LONGEST_PATH):
        if os.path.isdir(text[start : separator.end()]):  # noqa: PTH112, which never raises
            end = separator.end()
    folders = _FOLDERS.match(text, end)
    return folders.end() if folders else end


def _user() -> str:
    return Path(os.path.expanduser("~")).name  # noqa: PTH111, which never raises


def _tells_folders(text: str) -> bool:
    has_user = bool(_SEPARATOR.search(text)) and _user() in PureWindowsPath(text).parent.parts
    return has_user or bool(_ABSOLUTE.match(text))


def _name(path: PureWindowsPath) -> str:
    return "~" if path.name == _user() else path.name


def _names(paths: list[PureWindowsPath], taken: set[str]) -> dict[PureWindowsPath, str]:
    """A different name for each swept file. Namesakes keep their nearest folder, or else get a number."""
    namesakes = Counter([*taken, *map(_name, paths)])
    names: dict[PureWindowsPath, str] = {}
    for number, path in enumerate(paths, 1):
        name = _name(path)
        if namesakes[name] > 1:
            is_telling = path.parent.name not in ("", _user())
            is_alone = sum(other.parts[-2:] == path.parts[-2:] for other in paths) == 1
            name = f"{path.parent.name}/{name}" if is_telling and is_alone else f"{name} ({number})"
        names[path] = name
    return names


def _with_texts(manifest: Manifest, change: Callable[[str], str]) -> Manifest:
    """The manifest with `change` applied to each text among the values of its keys."""
    points = [
        replace(
            point,
            values={key: _changed_cell(cell, change) for key, cell in point.values.items()},
            entries=[replace(entry, options=_changed(entry.options, change)) for entry in point.entries],
            world=_changed(point.world, change),
        )
        for point in manifest.points
    ]
    return replace(manifest, scenario=_changed(manifest.scenario, change), points=points)


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _changed(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_changed(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _changed_cell(cell: Any, change: Callable[[str], str]) -> Any:
    """A swept section or list stands in the tables as JSON."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        with suppress(ValueError):
            return json.dumps(_changed(json.loads(cell), change), ensure_ascii=False)
    return _changed(cell, change)


def _texts(value: Any) -> list[str]:
    found: dict[str, str] = {}
    _changed(value, lambda text: found.setdefault(text, text))
    return list(found)
