"""The formulas in a user's labels, such as `$\\alpha$`, which are set as math."""

import re
from collections.abc import Collection, Iterable

from wrsn.errors import InputError, Problem

_FORMULA = re.compile(r"\$[^$]+\$")
# matplotlib takes what stands in \text{...} as it is, and LaTeX would run it.
_CODE_IN_TEXT = re.compile(r"\\text\s*\{[^}]*[\\^]")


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
