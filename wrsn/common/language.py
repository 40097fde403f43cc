"""The language and the units in which tables and figures are written. zh.toml has the Chinese."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from numpy.typing import ArrayLike

from wrsn.common.scales import ROUNDS, Scale, scale_of


@dataclass(frozen=True)
class Locale:
    """A language, the units that the user prefers, and the `$...$` in the user's labels that are math."""

    language: str = "en"
    units: tuple[str, ...] = ()
    formulas: frozenset[str] = frozenset()
    one_round: float | None = None  # seconds, where times are shown in rounds

    def say(self, english: str, **values: object) -> str:
        """A phrase in this language, with its `{blanks}` filled. One with no translation stays English."""
        phrase = self.phrases().get(english, english)
        return phrase.format(**values) if values else phrase

    def heading(self, title: str, with_intervals: object) -> str:
        """The heading of a column of estimates, which names their intervals if there are any."""
        return self.say("{title} [95 % CI]", title=self.say(title)) if with_intervals else self.say(title)

    def seeds(self, counts: Iterable[int]) -> str:
        """Numbers of runs in words: "30 seeds", or "28 to 30 seeds" while some are missing."""
        least, *more = sorted(set(counts)) or [0]
        if more:
            return self.say("{least} to {most} seeds", least=least, most=more[-1])
        return self.say("1 seed") if least == 1 else self.say("{count} seeds", count=least)

    def phrases(self) -> dict[str, str]:
        return {} if self.language == "en" else _translations(self.language)

    def scale(self, values: ArrayLike, unit: str) -> Scale:
        """The unit in which to show these SI values."""
        scale = scale_of(values, unit, self.units, self.one_round)
        return Scale(self.say(ROUNDS), scale.size) if scale.name == ROUNDS else scale


ENGLISH = Locale()


@cache
def _translations(language: str) -> dict[str, str]:
    groups = tomllib.loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8"))
    return {english: phrase for group in groups.values() for english, phrase in group.items()}
