"""The modules and packages beside a plug-in file, which the plug-in imports as a script would.

Two plug-ins may each have a `helpers.py`, and a notebook may load one again after an edit. So each load has
neighbors of its own, which are in `sys.modules` only while an import is under way. The plug-in's code reaches
them through an `__import__` of its own, which also serves an import statement inside a function.
"""

import ast
import builtins
import sys
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, resolve_name, spec_from_file_location
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from wrsn.experiment.plugins.ownership import imported_names, is_installed, own_modules

# Whoever swaps modules in sys.modules holds this, and so does whoever must not see them swapped.
IMPORTS = threading.RLock()


class _Source(NamedTuple):
    path: str
    text: bytes | None  # None for a folder without an __init__.py


class Neighbors:
    """Stands in for `__import__` in a plug-in and in its neighbors. A copy needs none of the files."""

    def __init__(self, plugin: Path) -> None:
        self._folder: Path | None = plugin.resolve().parent
        self.names, self._ambiguous = _names_beside(plugin.resolve())
        self.sources: dict[str, _Source] = {}
        self.modules: dict[str, ModuleType] = {}
        self._is_active = False
        self._read_imports_of(plugin.read_bytes())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_folder": None, "names": self.names & self.sources.keys(), "_is_active": False}

    def __call__(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        whole = resolve_name("." * level + name, (globals or {}).get("__package__"))
        top = whole.partition(".")[0]
        if top in self._ambiguous:
            raise ImportError(f"'{top}' is both beside the plug-in and an installed library. Rename yours")
        # Compiled code, such as pickle's, passes a list, and then looks for the module in sys.modules.
        if top not in self.names or isinstance(fromlist, list):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        loaded = self.modules.get(whole)
        if loaded and all(hasattr(loaded, member) for member in fromlist or ()):
            return loaded if fromlist else self.modules[top]  # a scheduler may ask at every decision
        with self.importable():
            return builtins.__import__(name, globals, locals, fromlist or (), level)

    def builtins(self) -> dict[str, Any]:
        """The `__builtins__` of code that is to find these neighbors."""
        return vars(builtins) | {"__import__": self}

    @contextmanager
    def importable(self) -> Iterator[None]:
        """A context in which any import finds the neighbors, and no other modules of their names."""
        with IMPORTS:
            if self._is_active:
                yield
                return
            hidden = self._take_modules()
            sys.modules.update(self.modules)
            sys.meta_path.insert(0, self)
            self._is_active = True
            try:
                yield
            finally:
                self._is_active = False
                sys.meta_path.remove(self)
                self.modules = self._take_modules()
                sys.modules.update(hidden)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """What Python asks of a finder in `sys.meta_path`."""
        self._read(name.partition(".")[0])
        if (source := self.sources.get(name)) is None:
            return None
        if source.text is not None:
            return spec_from_file_location(name, source.path, loader=_Loader(name, source, self))
        spec = ModuleSpec(name, _Loader(name, source, self), is_package=True)
        spec.submodule_search_locations = [source.path]
        return spec

    def _take_modules(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self.names]
        return {name: sys.modules.pop(name) for name in names}

    def _read(self, top: str) -> None:
        """Keeps the source of a module, or of a whole package, and of the neighbors that it imports."""
        if top in self.sources or top not in self.names or self._folder is None:
            return
        package, module = self._folder / top, self._folder / f"{top}.py"
        is_package = (package / "__init__.py").is_file() or not module.is_file()
        found = {top: _Source(str(package), None)}
        for file in sorted(package.rglob("*.py")) if is_package else [module]:
            parts = file.relative_to(self._folder).with_suffix("").parts
            if all(part.isidentifier() for part in parts) and file.is_file():
                for depth in range(1, len(parts)):
                    folder = self._folder.joinpath(*parts[:depth])
                    found.setdefault(".".join(parts[:depth]), _Source(str(folder), None))
                found[".".join(parts).removesuffix(".__init__")] = _Source(str(file), file.read_bytes())
        self.sources |= found
        for source in found.values():
            self._read_imports_of(source.text or b"")

    def _read_imports_of(self, text: bytes) -> None:
        with suppress(SyntaxError, ValueError):  # the fault shows, with its line, if the file is ever run
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Import):
                    for alias in node.names:
                        self._read(alias.name.partition(".")[0])
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    self._read(node.module.partition(".")[0])


def neighbors_of(function: FunctionType) -> Neighbors | None:
    """The neighbors that a function can import, if it comes from a plug-in file or from one of them."""
    importer = function.__builtins__.get("__import__")
    return importer if isinstance(importer, Neighbors) else None


def late_imports(function: FunctionType, packages: Collection[str]) -> tuple[Neighbors | None, list[str]]:
    """What a function imports in its body: its neighbors, if any of them, and the user's other modules."""
    names, neighbors = imported_names(function), neighbors_of(function)
    beside = {name for name in names if neighbors and name.partition(".")[0] in neighbors.names}
    return neighbors if beside else None, own_modules(names - beside, packages)


class _Loader(SourceFileLoader):
    """Runs the source as it was read. Python's cache of compiled files misses an edit within a second."""

    def __init__(self, name: str, source: _Source, neighbors: Neighbors) -> None:
        super().__init__(name, source.path)
        self._text, self._neighbors = source.text or b"", neighbors

    def __reduce__(self) -> tuple[Any, ...]:
        return SourceFileLoader, (self.name, self.path)

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = compile(self._text, self.path, "exec", dont_inherit=True)
        return code

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._neighbors.builtins()
        super().exec_module(module)


def _names_beside(plugin: Path) -> tuple[set[str], set[str]]:
    """The names that mean a neighbor, and those that could as well mean an installed library."""
    names, ambiguous = set[str](), set[str]()
    for entry in plugin.parent.iterdir():
        name = entry.name.removesuffix(".py")
        if not name.isidentifier() or name in sys.stdlib_module_names or name in ("wrsn", "__main__"):
            continue
        with suppress(OSError):  # a folder that is closed to us holds nothing to import
            file = entry / "__init__.py" if entry.is_dir() else entry
            if file.suffix != ".py":
                continue
            other = _place_elsewhere(name)
            is_same = other == entry.resolve()
            if is_same and (name in sys.modules or is_installed(entry)):
                continue  # the user's program has imported it, and may have set values in it
            if other is None or is_same:
                names.add(name)
            # As in Python, a folder without an __init__.py gives way to any module of its name.
            elif file != plugin and file.is_file():
                (ambiguous if is_installed(other) else names).add(name)
            elif not is_installed(other) and other.is_dir() and not (other / "__init__.py").is_file():
                names.add(name)
    return names, ambiguous


def _place_elsewhere(name: str) -> Path | None:
    """The file or the folder that an ordinary import of `name` would give."""
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    if spec is None:
        return None
    place = next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).resolve() if place else None
