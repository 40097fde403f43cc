"""A sweep as a scenario for each combination of its values."""

import json
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from wrsn.common.declarations import unit_of
from wrsn.errors import InputError, Problem
from wrsn.experiment.planning.idle_keys import remedy_for
from wrsn.scenario import Scenario
from wrsn.scenario.parsing.document import is_within
from wrsn.strategies import Strategy, StrategyKeys

_OF_THE_CAMPAIGN = ("name", "seeds", "baseline", "bound", "strategies", "sweep", "metrics", "report")


def combinations(scenario: Scenario) -> Iterator[dict[str, Any]]:
    """The changes that make each sweep point, the last key varying fastest. Without a sweep, one empty."""
    for key in scenario.sweep:
        if key in _OF_THE_CAMPAIGN:
            raise InputError(scenario.problem(("sweep", key), f"{key} changes no run", "Remove it."))
    for values in product(*scenario.sweep.values()):
        yield dict(zip(scenario.sweep, values, strict=True))


def unit(key: str) -> str:
    """The SI unit of a swept key's column."""
    path = _option_path(key)
    return unit_of(key, Scenario) if path is None else unit_of(".".join(path), StrategyKeys)


def cell(point: Scenario, key: str, raw: Any) -> Any:
    """A swept value as it stands in the tables: a number in SI, a name, or JSON."""
    path = _option_path(key)
    if path is None:
        value = point.value(key)
    elif path:
        option, *inner = path
        value = raw
        if not inner:
            checked = point.validate_keys(StrategyKeys, {option: raw}, lambda _: ("sweep", key))
            value = checked.model_dump(mode="json", by_alias=True)[option]
            if option == "policy" and isinstance(raw, str):  # a file goes by its name
                value = raw
    else:
        value = raw
    if isinstance(value, str | int | float):
        return value
    return json.dumps(raw if path is None else value, ensure_ascii=False)


def check_effect(scenario: Scenario, values: list[dict[str, Any]], runs: list[str], idle: set[str]) -> None:
    """Refuses a value that is listed twice, and a key that changes no run.

    `runs` has a digest for each point of all that decides its runs. `idle` keys decide none at any point.
    """
    problems = []
    for key, listed in scenario.sweep.items():
        outcomes: dict[tuple[Any, ...], set[str]] = {}
        for point, digest in zip(values, runs, strict=True):
            outcomes.setdefault(tuple(v for other, v in point.items() if other != key), set()).add(digest)
        is_without_effect = all(len(seen) == 1 for seen in outcomes.values())
        if len({point[key] for point in values}) < len(listed):
            problems.append(scenario.problem(("sweep", key), "a value is listed twice", "Remove one."))
        elif is_without_effect and (len(listed) > 1 or any(is_within(key, one) for one in idle)):
            problems.append(
                scenario.problem(("sweep", key), f"sweeping {key} changes no run", remedy_for(key))
            )
    if problems:
        raise InputError(*problems)


def check_own_keys(strategies: list[list[Strategy]]) -> None:
    """Refuses a key that is written on a strategy and has no effect at any sweep point."""
    if problems := at_every_point([[one.idle_keys for one in point] for point in strategies]):
        raise InputError(*problems)


def at_every_point(problems: list[list[tuple[Problem, ...]]]) -> list[Problem]:
    """The problems that a strategy has with the same key at every sweep point."""
    return [
        problem
        for first, *rest in zip(*problems, strict=True)
        for problem in first
        if all(problem.place in [other.place for other in later] for later in rest)
    ]


def shared(mappings: list[Mapping[str, Any]]) -> dict[str, Any]:
    """The items that are the same at every sweep point."""
    first, *rest = mappings
    return {key: value for key, value in first.items() if all(key in m and m[key] == value for m in rest)}


def _option_path(key: str) -> list[str] | None:
    """Where a key points within a strategy's options, or None if it is no strategy's key."""
    section, *path = key.split(".")
    return {"strategy_defaults": path, "strategies": path[1:]}.get(section)
