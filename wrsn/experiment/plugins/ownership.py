"""Which code is the user's own, as opposed to that of Python, wrsn or a library."""

import dis
import sys
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, FunctionType

_STANDARD_LIBRARY = Path(dis.__file__).parent
_WRSN = Path(__file__).parents[2]
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def is_own(module: str | None, packages: Collection[str] = ()) -> bool:
    """Whether a module is the user's own work. The installed `packages` count as that too."""
    if module == "__main__" or module not in sys.modules:
        return True
    package = module.partition(".")[0]
    if package == "wrsn":
        return False
    file = getattr(sys.modules[module], "__file__", None)
    if file is None:  # built into Python, or a folder with no __init__.py
        spec = getattr(sys.modules[module], "__spec__", None)
        if spec is None:  # made by hand, which libraries do only within their packages
            return module == package and module not in sys.stdlib_module_names
        folders = getattr(spec, "submodule_search_locations", None) or []
        return any(not is_installed(Path(folder)) for folder in folders)
    return Path(file).suffix == ".py" and (package in packages or not is_installed(Path(file)))


def installed_packages(*plugins: object) -> set[str]:
    """The installed packages that define these schedulers or methods."""
    packages = set()
    for plugin in plugins:
        code = plugin.func if isinstance(plugin, partial) else plugin
        module = getattr(code, "__module__", None)
        if module is not None and not is_own(module):
            packages.add(module.partition(".")[0])
    return packages - sys.stdlib_module_names - {"wrsn"}


def imported_names(function: FunctionType) -> set[str]:
    """Every module that an import statement in the body of `function` may load."""
    return set(_imported_names(function.__code__, function.__globals__.get("__package__"))) - {"__main__"}


def own_modules(names: Iterable[str], packages: Collection[str] = ()) -> list[str]:
    """The names among these that mean the user's own modules, whether they are loaded yet or not."""
    own = []
    for name in sorted(names):
        if name in sys.modules:
            if is_own(name, packages):
                own.append(name)
        elif unloaded_sources(name, packages):
            own.append(name)
    return own


def unloaded_sources(module: str, packages: Collection[str] = ()) -> list[Path]:
    """The files of an own module or package that is not loaded yet. Looking runs none of its code."""
    parent = module.rpartition(".")[0]
    if parent and not (hasattr(sys.modules.get(parent), "__path__") and is_own(parent, packages)):
        return []
    spec = find_spec(module)
    if spec is None or module == "wrsn":
        return []
    places = [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]]
    if module.partition(".")[0] not in packages:
        places = [place for place in places if not is_installed(place)]
    if spec.submodule_search_locations:
        return [file for place in places for file in sorted(place.rglob("*.py"))]
    return [place for place in places if place.suffix == ".py" and place.is_file()]


def is_installed(path: Path) -> bool:
    """Whether a file or a folder belongs to Python, to wrsn or to a library."""
    return any(map(path.is_relative_to, (_STANDARD_LIBRARY, _WRSN))) or not _LIBRARY_FOLDERS.isdisjoint(
        path.parts
    )


def _imported_names(code: CodeType, package: str | None) -> Iterator[str]:
    """Every name that an import statement in `code` may load: `from a.b import c` gives a, a.b and a.b.c."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for index, step in enumerate(steps):
        if step.opname != "IMPORT_NAME":
            continue
        dots, members = steps[index - 2].argval, steps[index - 1].argval
        if dots > (len(package.split(".")) if package else 0):
            continue  # the statement itself fails
        name = resolve_name("." * dots + step.argval, package)
        yield from (f"{name}.{member}" for member in members or ())
        while name:
            yield name
            name = name.rpartition(".")[0]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imported_names(constant, package)
