"""Finding a user's own models and metrics: in files, in packages, or handed over."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import EntryPoints, entry_points
from os import PathLike
from pathlib import Path
from typing import Any

from wrsn.errors import InputError, Problem
from wrsn.experiment.plugins.fingerprint import fingerprint
from wrsn.experiment.plugins.neighbors import Neighbors
from wrsn.experiment.plugins.ownership import is_installed
from wrsn.simulation.recording.plugin_metrics import Measure, Metric, checked_metric
from wrsn.strategies import Registry

Code = Callable[..., Any]
_TABLES = (
    "schedulers",
    "methods",
    "routers",
    "metrics",
    "heads",
    "transfers",
    "features",
    "level_rules",
    "sleep",
)


@dataclass(frozen=True)
class Plugins:
    """A registry with the user's code in it, and the source that each callable came from."""

    registry: Registry = field(default_factory=Registry)
    sources: Mapping[int, str] = field(default_factory=dict)
    metrics: Mapping[str, Metric] = field(default_factory=dict)

    @property
    def measures(self) -> dict[str, Measure]:
        """The functions of the metrics, which are all that a run needs of them."""
        return {name: metric.measure for name, metric in self.metrics.items()}

    def identity(self, code: Code) -> list[str]:
        """What stands for `code` in the key of a run."""
        return [self.sources.get(id(code), ""), fingerprint(code)]


@dataclass(frozen=True)
class _Found:
    table: str
    name: str
    code: Code
    place: str
    source: str = ""


def load_plugins(
    files: Iterable[str | PathLike[str]] | str | PathLike[str] | None = None,
    schedulers: Mapping[str, Code] | None = None,
    methods: Mapping[str, Code] | None = None,
    routers: Mapping[str, Code] | None = None,
    metrics: Mapping[str, Code] | None = None,
    heads: Mapping[str, Code] | None = None,
    transfers: Mapping[str, Code] | None = None,
    features: Mapping[str, Code] | None = None,
    level_rules: Mapping[str, Code] | None = None,
    sleep: Mapping[str, Code] | None = None,
) -> Plugins:
    """Gathers the entry points, the files and the mappings. The last two take precedence over the first."""
    paths = [files] if isinstance(files, str | PathLike) else files or []
    given = [found for path in dict.fromkeys(map(Path, paths)) for found in _from_file(path)]
    for table, entries in zip(
        _TABLES,
        (schedulers, methods, routers, metrics, heads, transfers, features, level_rules, sleep),
        strict=True,
    ):
        given += _from_mapping(table, entries or {}, f"{table}=")

    chosen: dict[tuple[str, str], _Found] = {}
    for found in given:
        if (earlier := chosen.setdefault((found.table, found.name), found)) is not found:
            cause = f"'{found.name}' is also defined in {earlier.place}"
            raise InputError(Problem(found.place, cause, "Rename one of them."))
    everything = [*_from_entry_points(skip=chosen.keys()), *given]
    tables = {table: {f.name: f.code for f in everything if f.table == table} for table in _TABLES}
    sources, own_metrics = {id(found.code): found.source for found in everything}, {}
    for found in everything:
        if found.table == "metrics":
            own_metrics[found.name] = metric = checked_metric(found.name, found.code, found.place)
            sources[id(metric.measure)] = found.source
    del tables["metrics"]
    return Plugins(Registry(**tables), sources, own_metrics)


def _from_file(path: Path) -> list[_Found]:
    if not path.is_file():
        raise InputError(Problem(str(path), "there is no such plug-in file", "Give the path of a .py file."))
    try:
        source = _source(path)
        # The module is gone afterwards, so cloudpickle sends its code to workers by value.
        neighbors = Neighbors(path)
        with neighbors.importable():
            namespace = runpy.run_path(str(path), {"__builtins__": neighbors.builtins()}, "wrsn_plugin")
    except (Exception, SystemExit) as error:
        cause = f"the plug-in does not load: {type(error).__name__}: {getattr(error, 'msg', error)}"
        raise InputError(Problem(_place_of(error, path), cause, "Fix the file.")) from error
    for name in ("FEATURES", "SLEEP"):  # these are also natural names for a file's own constants
        if not _holds_code(namespace.get(name)):
            namespace[name] = {}
    found = [
        item
        for table in _TABLES
        for item in _from_mapping(table, namespace.get(table.upper(), {}), str(path), source)
    ]
    if not found:
        remedy = 'End the file with SCHEDULERS = {"name": YourClass}, or FEATURES, METHODS or ROUTERS.'
        raise InputError(Problem(str(path), "the plug-in declares nothing", remedy))
    return found


def _place_of(error: BaseException, plugin: Path) -> str:
    """The last line that was reached in the plug-in, or in a module beside it."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    folder = plugin.resolve().parent
    for name, line in reversed(places):
        if name == str(plugin):
            return f"{plugin}:{line}"
        if (file := Path(name)).is_relative_to(folder) and not is_installed(file):
            return f"{plugin.parent / file.relative_to(folder)}:{line}"
    return str(plugin)


def _holds_code(value: object) -> bool:
    items = (
        value.values()
        if isinstance(value, Mapping)
        else value
        if isinstance(value, list | tuple)
        else [value]
    )
    return any(map(callable, items))


def _from_mapping(table: str, entries: object, place: str, source: str = "") -> list[_Found]:
    if not isinstance(entries, Mapping) or not all(
        isinstance(name, str) and callable(code) for name, code in entries.items()
    ):
        cause = f"{table.upper() if source else table} must map names to classes or functions"
        raise InputError(Problem(place, cause, 'Write {"name": Mine}, with no parentheses after Mine.'))
    return [_Found(table, name, code, place, source) for name, code in entries.items()]


def _from_entry_points(skip: Iterable[tuple[str, str]]) -> Iterator[_Found]:
    installed = _installed(tuple((entry, _changed_at(entry)) for entry in sys.path))
    for table in _TABLES:
        for point in installed.select(group=f"wrsn.{table}"):
            if (table, point.name) in skip:
                continue
            package = f"{point.dist.name} {point.dist.version}" if point.dist else point.module
            place = f"entry point '{point.name}' of {package}"
            try:
                code = point.load()
                function = code.measure if isinstance(code, Metric) else code
                source = _source(Path(inspect.getfile(inspect.getmodule(function) or function)))
            except Exception as error:
                cause = f"the plug-in does not load: {type(error).__name__}: {error}"
                raise InputError(Problem(place, cause, "Repair or uninstall that package.")) from error
            yield from _from_mapping(table, {point.name: code}, place, f"{package}\n{source}")


@lru_cache(maxsize=1)
def _installed(search_path: tuple[tuple[str, int], ...]) -> EntryPoints:
    """The installed entry points.

    Reading them is slow, so it is done again only when a folder of packages has changed.
    """
    everything = entry_points()
    return EntryPoints(point for table in _TABLES for point in everything.select(group=f"wrsn.{table}"))


def _changed_at(folder: str) -> int:
    try:
        return Path(folder).stat().st_mtime_ns
    except OSError:  # the search path may name what does not exist
        return 0


def _source(path: Path) -> str:
    return path.read_text(encoding="latin-1")  # only ever hashed, so any byte must do
