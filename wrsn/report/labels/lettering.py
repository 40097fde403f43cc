"""How a report writes things: in which language, in which units, and with which formulas."""

import re
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from numpy.typing import ArrayLike

from wrsn.common.scales import ROUNDS, Scale, scale_of
from wrsn.errors import InputError, Problem

_FORMULA = re.compile(r"\$[^$]+\$")
# matplotlib takes what stands in \text{...} as it is, and LaTeX would run it.
_CODE_IN_TEXT = re.compile(r"\\text\s*\{[^}]*[\\^]")


@dataclass(frozen=True)
class Lettering:
    """`formulas` are the pieces of the user's labels, each as `$...$`, that are set as math."""

    language: str = "en"
    units: tuple[str, ...] = ()
    formulas: frozenset[str] = frozenset()
    one_round: float | None = None  # seconds, where times are shown in rounds

    def say(self, english: str, **values: object) -> str:
        """A phrase in this language, with its `{blanks}` filled. One with no translation stays English."""
        phrase = self.phrases().get(english, english)
        return phrase.format(**values) if values else phrase

    def heading(self, title: str, with_intervals: object) -> str:
        """Of a column of estimates."""
        return self.say("{title} [95 % CI]", title=self.say(title)) if with_intervals else self.say(title)

    def phrases(self) -> dict[str, str]:
        return {} if self.language == "en" else _translations(self.language)

    def scale(self, values: ArrayLike, unit: str) -> Scale:
        """The unit in which to show these SI values."""
        scale = scale_of(values, unit, self.units, self.one_round)
        return Scale(self.say(ROUNDS), scale.size) if scale.name == ROUNDS else scale


ENGLISH = Lettering()


def formulas_in(labels: Iterable[str]) -> frozenset[str]:
    """Each `$...$` of these labels. Only what matplotlib can set gets through, so LaTeX sees only math."""
    from matplotlib.mathtext import MathTextParser

    found = frozenset(formula for label in labels for formula in _FORMULA.findall(label))
    for formula in sorted(found):
        remedy = r"Use matplotlib's mathtext, such as $\alpha_i$, or turn math off."
        if _CODE_IN_TEXT.search(formula):
            raise InputError(Problem("math", rf"{formula} has a command inside \text", remedy))
        try:
            MathTextParser("path").parse(formula)
        except ValueError:
            raise InputError(Problem("math", f"{formula} is not a formula", remedy)) from None
    return found


def pieces(text: str, formulas: Collection[str]) -> list[str]:
    """The text cut so that pieces 0, 2, 4... are plain, and those between them are formulas."""
    if not formulas:
        return [text]
    return re.split(f"({'|'.join(map(re.escape, sorted(formulas)))})", text)


@cache
def _translations(language: str) -> dict[str, str]:
    groups = tomllib.loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8"))
    return {english: phrase for group in groups.values() for english, phrase in group.items()}
