"""The part of the results that a figure shows: some strategies at one point of the sweep."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment import Results
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.labels.names import check_strategy, key_name, lower
from wrsn.report.labels.stored_keys import swept_text, swept_unit


class NothingToDraw(InputError):
    """The results hold nothing for this figure. A full report leaves it out without complaint."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(Problem("figure", cause, remedy))


class Selection:
    """Swept keys that `at` does not fix take their values from the first point that has runs."""

    def __init__(
        self, results: Results, strategies: Sequence[str] | None = None, at: Mapping[str, Any] | None = None
    ) -> None:
        self.results = results
        self.named = list(dict.fromkeys([strategies] if isinstance(strategies, str) else strategies or []))
        for name in self.named:
            check_strategy(name, results.strategies)
        self.strategies = self.named or results.strategies
        self.fixed = {self.key(key): self._value(self.key(key), value) for key, value in (at or {}).items()}
        points = [point for point in results.points if self.fixed.items() <= point.values.items()]
        chosen = next((point for point in points if len(rows_at(results.runs, point.values))), None)
        if chosen is None:
            raise NothingToDraw("no run has finished here", "Run the scenario first.")
        self.point, self.horizon, self.baseline = chosen.values, chosen.horizon, chosen.baseline
        self.options = {entry.name: entry.options for entry in chosen.entries}
        self.bound_names = {entry.name: entry.bound_name for entry in chosen.entries}
        self.runs = rows_at(results.runs, self.point)
        finished = set(self.runs["strategy"])
        self.names = [name for name in self.strategies if name in finished]
        if not self.names:
            raise NothingToDraw("no run of these strategies has finished", "Run the scenario again.")

    def key(self, name: str) -> str:
        """The swept key with this name, or the only one that ends in it."""
        swept = self.results.swept
        matches = [name] if name in swept else [key for key in swept if key.endswith(f".{name}")]
        if len(matches) != 1:
            remedy = suggest(name, matches or swept) if swept else "These results have no sweep."
            raise InputError(Problem("sweep", f"'{name}' does not name one swept key", remedy))
        return matches[0]

    def values(self, key: str) -> list[Any]:
        """The values of a swept key, in the scenario's order."""
        return list(dict.fromkeys(point.values[key] for point in self.results.points))

    def text(self, key: str, value: Any) -> str:
        """A value of a swept key as figures print it. Values that would read alike stay as they are."""
        texts = {cell: swept_text(key, cell, swept_unit(self.results, key)) for cell in self.values(key)}
        return texts[value] if len(set(texts.values())) == len(texts) else str(value)

    def _value(self, key: str, wanted: Any) -> Any:
        """The swept value that is `wanted`, as an SI number or as figures print it."""
        spelled = {value: self.text(key, value) for value in self.values(key)}
        for value, text in spelled.items():
            if str(wanted).replace(" ", "") in (text.replace(" ", ""), str(value)) or _same(wanted, value):
                return value
        cause = f"'{wanted}' is not a swept value"
        raise InputError(Problem(key, cause, f"Use one of: {'; '.join(spelled.values())}."))

    def where(self, point: Mapping[str, Any] | None = None) -> str:
        """A sweep point in words: "nodes = 100, charger speed = 5 m/s"."""
        pairs = (self.point if point is None else point).items()
        return ", ".join(f"{lower(key_name(k))} = {self.text(k, v)}" for k, v in pairs)

    def of(self, name: str) -> pd.DataFrame:
        """The runs of one strategy, in the order of their seeds."""
        return self.runs[self.runs["strategy"] == name]

    @cached_property
    def seeds(self) -> str:
        """How many seeds a figure of this point rests on, for its caption."""
        return self.seeds_in(len(self.of(name)) for name in self.names)

    @staticmethod
    def seeds_in(counts: Iterable[int]) -> str:
        """Numbers of runs in words: "30 seeds", or "28 to 30 seeds" while some are missing."""
        least, *more = sorted(set(counts)) or [0]
        return f"{least} to {more[-1]} seeds" if more else f"{least} seed{'s' * int(least != 1)}"

    def seed(self, names: Sequence[str], wanted: int | None) -> int:
        """`wanted`, or the typical seed: its lifetimes are closest, as ratios, to the strategies' medians."""
        everyone = self.runs.pivot(index="seed", columns="strategy", values="lifetime_s")
        table = everyone[list(names)].dropna()
        if table.empty:
            raise NothingToDraw("no seed has finished for all these strategies", "Run the scenario again.")
        if wanted is None:
            logs = np.log(everyone.clip(lower=1e-9))
            return int(((logs - logs.median()) ** 2).sum(axis=1).round(9).loc[table.index].idxmin())
        if wanted not in table.index:
            some = ", ".join(map(str, table.index[:30])) + ", ..." * (len(table) > 30)
            raise InputError(Problem("seed", f"there is no run with seed {wanted}", f"Use one of: {some}."))
        return wanted

    def run(self, name: str, seed: int) -> tuple[pd.Series, Tables]:
        """One run's row and its stored arrays."""
        runs = self.of(name)
        row = runs.index[runs["seed"] == seed][0]
        return runs.loc[row], self.results.detail(row)

    def pair(self) -> list[str]:
        """The strategies to set side by side: those named, or K-means and FCM, or baseline and best."""
        if self.named:
            return self.names
        if {"kmeans", "fcm"} <= set(self.names):
            return ["kmeans", "fcm"]
        ranked = sorted(self.names, key=lambda name: -self.of(name)["lifetime_s"].median())
        chosen = sorted(ranked, key=lambda name: name != self.baseline)[:2]
        return [name for name in self.names if name in chosen]


def rows_at(table: pd.DataFrame, point: Mapping[str, Any]) -> pd.DataFrame:
    """The rows in which the swept keys have these values."""
    for key, value in point.items():
        table = table[table[key] == value]
    return table


def _same(wanted: Any, value: Any) -> bool:
    try:
        return math.isclose(float(wanted), value, rel_tol=1e-9)
    except (TypeError, ValueError):
        return False
