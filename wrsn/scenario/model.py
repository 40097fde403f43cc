"""A validated scenario, frozen and in SI units."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, PrivateAttr, ValidationError

from wrsn.common import notebook
from wrsn.common.files import Folder
from wrsn.common.model import Code
from wrsn.common.scales import quantity
from wrsn.common.wording import counted
from wrsn.errors import InputError, Problem
from wrsn.readers import companions
from wrsn.readers.source import quoted
from wrsn.scenario import serialization
from wrsn.scenario.parsing.document import Document, Key, plain
from wrsn.scenario.parsing.validation import validate
from wrsn.scenario.parsing.validation_errors import problems_in
from wrsn.scenario.sections.top import Sections

_Model = TypeVar("_Model", bound=BaseModel)
_MOST_NAMED = 30


class Scenario(Sections):
    """An experiment's settings, checked and frozen. Make one with `wrsn.load`.

    Its attributes are the keys of the scenario, in SI units: `scenario.network.radio.range`
    is in meters. Only the strategies' keys stay as they were typed.
    """

    _document: Document = PrivateAttr()

    def __repr__(self) -> str:
        return f"<Scenario {self.name}: {self._outline()}>"

    def _repr_html_(self) -> str:
        self.check_loaded()
        rows = [("Strategies", ", ".join(self.strategies))]
        rows += [(f"Sweep of {key}", "; ".join(map(str, values))) for key, values in self.sweep.items()]
        keys = notebook.folded("Every key, in SI", serialization.yaml_bytes(self.resolved()).decode())
        return notebook.card(
            f"Scenario {self.name}", notebook.paragraph(self._outline()), notebook.table(rows), keys
        )

    def _outline(self) -> str:
        sizes = (
            (self.network.nodes.count, "node"),
            (self.fleet.count, "charger"),
            (len(self.seeds), "seed"),
        )
        return f"{', '.join(counted(*size) for size in sizes)}, horizon {quantity(self.horizon, 's')}"

    def check_loaded(self) -> None:
        """Refuses a scenario that was built without `wrsn.load`.

        It would lack its files, its checks and some defaults.
        """
        if not hasattr(self, "_document"):
            remedy = "Give the same keys to wrsn.load, as a mapping."
            raise InputError(Problem("scenario", "this was built directly, and is not complete", remedy))

    def with_changes(self, changes: Mapping[str, Any]) -> "Scenario":
        """A copy with dotted keys set, such as `{"chargers.speed": "2 m/s"}`, and validated again."""
        self.check_loaded()
        return validate(Scenario, self._document.with_changes(changes))

    def at_sweep_point(self, changes: Mapping[str, Any]) -> "Scenario":
        """As `with_changes`, but a change of the chargers or of what data costs keeps the load's factor."""
        self.check_loaded()
        return validate(Scenario, self._document.at_sweep_point(changes)) if changes else self

    def load_basis(self) -> "Scenario":
        """The scenario whose drain `traffic.load` sets. It is this one, except at some sweep points."""
        basis = self._document.load_basis
        return self if basis is None else validate(Scenario, basis)

    def digest_of_further_columns(self) -> str:
        """A digest of the node files' columns that only a feature or a plug-in reads, or "" with none."""
        tables = filter(None, (one.network.nodes.table for one in self.replicates))
        return "".join(table.digest_of_unread() for table in tables)

    def with_transfers(self, transfers: Mapping[str, Code]) -> "Scenario":
        """A copy that has the code of the user's transfer models that it names, as do all changes to it."""
        self.check_loaded()
        if not (transfers and (self.sweep or any(kind.has_plugin for kind in self.fleet.kinds))):
            return self
        return validate(Scenario, replace(self._document, transfers=dict(transfers)))

    def problem(self, key: str | Key, cause: str, remedy: str) -> Problem:
        """A fault that a later stage finds, at the file and line of `key`."""
        return self._document.problem(key, cause, remedy)

    def validate_keys(
        self, model: type[_Model], keys: dict[str, Any], key_of: Callable[[str], Key]
    ) -> _Model:
        """Validate keys that another package owns. `key_of` says where in the scenario each stands."""
        try:
            context = {"path_of": self._document.path_of, "round": self.network.round}
            return model.model_validate(keys, context=context)
        except ValidationError as error:
            problems = problems_in(error, model, self._document, lambda key: (*key_of(key[0]), *key[1:]))
            raise InputError(*problems) from None

    def resolved(self) -> dict[str, Any]:
        """Plain values in SI with every default filled in, which load to the same scenario."""
        self.check_loaded()
        return serialization.resolved(self, self._document)

    def inputs(self) -> tuple[Path, ...]:
        """The files that it was read from."""
        parts = (*(one.network.nodes for one in self.replicates), self.network.targets, self.network.harvest)
        tables = [self._document.path_of(str(part.file)) for part in parts if part and part.file is not None]
        return self._document.file, *tables, *(part for table in tables for part in companions(table))

    def unread_columns(self, features: Collection[str] = (), by_plugins: bool = False) -> list[str]:
        """A sentence for each node, target or harvest file that has columns which are not read.

        Args:
            features: the names of features, which may be columns of the node file.
            by_plugins: whether a plug-in may read any column of the node file.
        """
        sentences, nodes = [], self.network.nodes.table
        for part in (self.network.nodes, self.network.targets, self.network.harvest):
            if not (part and (table := part.table)):
                continue
            used = set(map(nodes.find, features)) if nodes and table is nodes else set()
            if unread := [name for name in table.unread if name not in used]:
                but = ", except by a plug-in" if by_plugins and table is nodes else ""
                sentences.append(
                    f"Columns of {Path(table.source).name} that are not read{but}: {_some_of(unread)}."
                )
        return sentences

    def resolved_files(self, strategies: Mapping[str, Any] | None = None) -> dict[str, bytes]:
        """resolved.yaml and copies of the files that it names, by their names."""
        return serialization.resolved_files(self, self._document, strategies)

    def files_as_typed(self, name: str) -> dict[str, bytes]:
        """A scenario file of this name with the keys as they were typed, and copies of the files it names."""
        return serialization.with_copies(plain(self._document.data), self._document, name)

    def write_resolved(self, folder: Path, strategies: Mapping[str, Any] | None = None) -> Path:
        """Write resolved.yaml, with copies of the files that it names beside it."""
        Folder(Path(folder), "scenario", self.inputs()).write(self.resolved_files(strategies))
        return Path(folder, serialization.RESOLVED)

    def identity(self) -> dict[str, Any]:
        """All that decides a run but its strategy and seed. Files count by what was read from them."""
        if self._replicates:
            return serialization.identity_of_replicates([one.identity() for one in self.replicates])
        if self.network.traffic.load is None:
            return serialization.identity(self)
        return serialization.identity_under_load(self, self.load_basis())

    def value(self, dotted: str) -> Any:
        """A key's value in SI: a float for a quantity or a share, and plain data for anything else."""
        return serialization.value_of(self, dotted)


def _some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(quoted, names[:_MOST_NAMED])) + more
