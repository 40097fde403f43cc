"""The part of the results that a figure shows: some strategies at one point of the sweep."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wrsn.common.language import ENGLISH, Locale
from wrsn.common.wording import in_sentence, one_line
from wrsn.errors import InputError, NothingToDraw, Problem
from wrsn.experiment import Results
from wrsn.experiment.results.key_words import key_name, value_text
from wrsn.experiment.storage.arrays import Tables
from wrsn.report.labels.names import check_strategy, swept_key
from wrsn.simulation.recording.catalog import LIFETIME
from wrsn.strategies import PRESETS
from wrsn.strategies.built_in import PLACEMENTS, SCHEDULERS

_MOST_SEEDS_LISTED = 30


class Selection:
    """Some strategies at one sweep point.

    Swept keys that `at` does not fix take their values from the first point that has runs.
    """

    def __init__(
        self,
        results: Results,
        strategies: Sequence[str] | None = None,
        at: Mapping[str, Any] | None = None,
        locale: Locale = ENGLISH,
    ) -> None:
        self.results, self.locale = results, locale
        self._texts: dict[str, dict[Any, str]] = {}  # the user's own, for swept values and keys
        self._titles: dict[str, str] = {}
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
        return swept_key(name, self.results.swept)

    def across(self, x: str | None) -> str | None:
        """The key for an x axis: `x`, or of those that are not fixed, the numeric one with most values."""
        if x:
            return self.key(x)
        free = [key for key in self.results.swept if key not in self.fixed]
        return max(free, key=lambda key: (self.is_numeric(key), len(self.values(key))), default=None)

    def is_numeric(self, key: str) -> bool:
        return all(type(value) in (int, float) and math.isfinite(value) for value in self.values(key))

    def rename(self, key: str, texts: Sequence[object], title: str | None = None) -> None:
        """Calls the values of a swept key by these texts, in the scenario's order."""
        values = self.values(key)
        if len(texts) != len(values):
            cause = f"{key} has {len(values)} values, and there are {len(texts)} ticks"
            order = "; ".join(self.text(key, value) for value in values)
            raise InputError(Problem("xticks", cause, f"Give one for each of: {order}."))
        self._texts[key] = dict(zip(values, map(one_line, texts), strict=True))
        if title:
            self._titles[key] = title

    def title(self, key: str) -> str:
        """The title of a swept key, for an axis or a column."""
        return self._titles.get(key) or key_name(key, self.locale.say)

    def values(self, key: str) -> list[Any]:
        """The values of a swept key, in the scenario's order."""
        return list(dict.fromkeys(point.values[key] for point in self.results.points))

    def text(self, key: str, value: Any) -> str:
        """A value of a swept key as figures print it. Values that would read alike stay as they are."""
        if key in self._texts:
            return self._texts[key][value]
        return value_text(self.results.manifest, key, value)

    def _value(self, key: str, wanted: Any) -> Any:
        """The swept value that is `wanted`, as an SI number or as figures print it."""
        spelled = {value: self.text(key, value) for value in self.values(key)}
        for value, text in spelled.items():
            if str(wanted).replace(" ", "") in (text.replace(" ", ""), str(value)) or _same(wanted, value):
                return value
        cause = f"'{wanted}' is not a swept value"
        raise InputError(Problem(key, cause, f"Use one of: {'; '.join(spelled.values())}."))

    def where(self, point: Mapping[str, Any] | None = None, say: Callable[..., str] = ENGLISH.say) -> str:
        """A sweep point in words: "nodes = 100, charger speed = 5 m/s"."""
        pairs = (self.point if point is None else point).items()
        return ", ".join(f"{in_sentence(key_name(k, say))} = {self.text(k, v)}" for k, v in pairs)

    def among(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of the strategies that are shown, at the values that are fixed."""
        return rows_at(table[table["strategy"].isin(self.strategies)], self.fixed)

    def setting(self, key: str) -> Any:
        """A top-level key of the scenario at this point."""
        return self.point.get(key, self.results.scenario[key])

    def of(self, name: str) -> pd.DataFrame:
        """The runs of one strategy, in the order of their seeds."""
        return self.runs[self.runs["strategy"] == name]

    @cached_property
    def seeds(self) -> str:
        """How many seeds a figure of this point rests on, for its caption."""
        return ENGLISH.seeds(len(self.of(name)) for name in self.names)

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
            some = ", ".join(map(str, table.index[:_MOST_SEEDS_LISTED]))
            if len(table) > _MOST_SEEDS_LISTED:
                some += ", ..."
            raise InputError(Problem("seed", f"there is no run with seed {wanted}", f"Use one of: {some}."))
        return wanted

    def run(self, name: str, seed: int) -> tuple[pd.Series, Tables]:
        """One run's row and its stored arrays."""
        runs = self.of(name)
        row = runs.index[runs["seed"] == seed][0]
        return runs.loc[row], self.results.detail(row)

    def featured(self, among: Sequence[str]) -> str:
        """The strategy for a figure of one network: the user's own, or the best on the leading metric."""
        column = self.results.compared[0]
        sign = -1 if self.results.about(column).better == "lower" else 1

        def merit(name: str) -> tuple[bool, bool, float]:
            options, values = self.options[name], self.of(name)[column].astype(float)
            has_code = options.get("method", "hard") not in PLACEMENTS
            has_code |= options.get("scheduler", "urgent") not in SCHEDULERS
            if column == LIFETIME:  # the verdict ranks lifetimes by their geometric mean
                values = np.log(values.clip(lower=1e-9))
            is_own = name not in PRESETS and name != self.baseline
            return has_code, is_own, float(np.nan_to_num(sign * values.mean(), nan=-math.inf))

        return max(among, key=merit)

    def for_one_network(self, among: Sequence[str]) -> list[str]:
        """The strategies for a figure that shows one by default: the named ones, or the featured one."""
        return list(among) if self.named or not among else [self.featured(among)]

    def pair(self) -> list[str]:
        """The strategies to set side by side: those that are named, or the baseline and the featured one."""
        others = [name for name in self.names if name != self.baseline]
        if self.named or not others:
            return self.names
        return [name for name in self.names if name == self.baseline] + [self.featured(others)]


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
