"""The choices of `wrsn cluster`, checked against each other."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NoReturn

from wrsn.clustering import INDICES, SIMILARITIES, STANDARDIZATIONS
from wrsn.clustering.equivalence import USUAL_SIMILARITY, usual_standardization
from wrsn.errors import InputError, Problem, suggest

METHODS = {"fcm": "Fuzzy c-means", "hcm": "Hard c-means", "equivalence": "Fuzzy equivalence"}
_USED_BY = {
    "fuzzifier": ("fcm",),
    "weights": ("fcm", "hcm"),
    "seed": ("fcm", "hcm"),
    "restarts": ("fcm", "hcm"),
    "similarity": ("equivalence",),
    "level": ("equivalence",),
}


@dataclass(frozen=True)
class ClusterOptions:
    """The options of `wrsn cluster`. None means not given. An option that would change nothing is refused."""

    method: str = "fcm"
    clusters: str | None = None
    most: int | None = None
    scale: str | None = None
    weights: str | None = None
    fuzzifier: float | None = None
    seed: int | None = None
    restarts: int | None = None
    similarity: str | None = None
    level: float | None = None

    def __post_init__(self) -> None:
        _check_name("method", self.method, METHODS)
        _check_name("scale", self.scale, STANDARDIZATIONS)
        _check_name("similarity", self.similarity, SIMILARITIES)
        for option, methods in _USED_BY.items():
            if getattr(self, option) is not None and self.method not in methods:
                _refuse(option, f"{self.method} does not use it", f"Drop it, or use --method {methods[0]}.")
        if self.fuzzifier is not None and not 1 < self.fuzzifier < math.inf:
            _refuse("fuzzifier", f"{self.fuzzifier:g} is not a finite number above 1", "Try 2, or 1.5.")
        if self.level is not None and not 0 <= self.level <= 1:
            _refuse("level", f"{self.level:g} is not a similarity", "Give a number from 0 to 1.")
        if self.clusters is not None and not self.count:
            indices = {"fcm": INDICES, "hcm": INDICES[2:], "equivalence": ()}[self.method]
            if self.clusters not in indices:
                other = f"or an index. {suggest(self.clusters, indices)}" if indices else "or leave it out."
                cause = f"'{self.clusters}' cannot set the number of clusters of {self.method}"
                _refuse("clusters", cause, f"Give a whole number from 1, {other}")
        cuts = {"clusters": self.count, "level": self.level, "most": self.most}
        if len(given := [option for option, value in cuts.items() if value is not None]) > 1:
            _refuse(given[1], f"--{given[0]} already decides the number of clusters", "Give one of the two.")

    @property
    def count(self) -> int | None:
        """The number of clusters, if it was given as a number."""
        return int(self.clusters) if self.clusters and re.fullmatch(r"\d{1,18}", self.clusters) else None

    @property
    def standardization(self) -> str:
        return self.scale or usual_standardization(self.similarity or USUAL_SIMILARITY)


def _check_name(option: str, name: str | None, known: Collection[str]) -> None:
    if name is not None and name not in known:
        _refuse(option, f"'{name}' is unknown", suggest(name, known))


def _refuse(option: str, cause: str, remedy: str) -> NoReturn:
    raise InputError(Problem(f"--{option}", cause, remedy))
