"""A list of node files as replicates: seed i uses file i."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

from wrsn.errors import InputError
from wrsn.scenario.parsing.document import Document
from wrsn.scenario.sections.top import Sections

NODE_FILE = "network.nodes.file"
_QUANTITIES = ("rate", "energy", "capacity", "drain")
_Top = TypeVar("_Top", bound=Sections)


def by_file(document: Document, files: list[Any]) -> Iterator[Document]:
    """The document once for each of its node files."""
    if not files or not all(isinstance(file, str) for file in files):
        raise InputError(document.problem(NODE_FILE, "these are not files", "Write such as [a.csv, b.csv]."))
    for file in files:
        yield replace(document, data=document.with_changes({NODE_FILE: file}).data)


def with_replicates(document: Document, scenarios: list[_Top]) -> _Top:
    """The first of the scenarios, with the list of files, and with all of them as its replicates."""
    first, files, seen = scenarios[0], document.get(NODE_FILE), dict[str, str]()
    for file, scenario in zip(files, scenarios, strict=True):
        assert scenario.network.nodes.table is not None
        if (digest := scenario.network.nodes.table.digest()) in seen:
            cause = f"{file} has the same nodes as {seen[digest]}, so it is no replicate"
            raise InputError(document.problem(NODE_FILE, cause, "List it once."))
        seen[digest] = file
        if _outline(scenario) != _outline(first):
            cause = f"{files[0]} has {_outline(first)}, but {file} has {_outline(scenario)}"
            remedy = f"Replicates must be alike in this. To compare unlike files, sweep {NODE_FILE}."
            raise InputError(document.problem(NODE_FILE, cause, remedy))
    nodes = first.network.nodes.model_copy(update={"file": tuple(files)})
    seeds = first.seeds if document.get("seeds") is not None else tuple(range(len(files)))
    whole = first.model_copy(
        update={"seeds": seeds, "network": first.network.model_copy(update={"nodes": nodes})}
    )
    whole.remember(document, tuple(scenarios))
    whole.for_seed(max(seeds))  # refuses a seed that has no file
    return whole


def _outline(scenario: Sections) -> str:
    nodes = scenario.network.nodes
    given = [name for name in _QUANTITIES if getattr(nodes.table, name) is not None]
    return f"{nodes.count} nodes with {', '.join(['positions', *given])}"
