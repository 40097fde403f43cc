"""Tables and text as LaTeX and Markdown, with users' names kept as plain text."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from wrsn.common.language import ENGLISH, Locale
from wrsn.common.wording import one_line, printed_width
from wrsn.report.labels.formulas import pieces
from wrsn.report.text.latex import latex_file, latex_text

_ROWS_ON_A_PAGE = 48
_CHARACTERS_IN_A_COLUMN = 72
_LONG_HEADING = 20  # characters, above which the heading over a column of numbers takes two lines


def markdown_text(text: str, formulas: Collection[str] = ()) -> str:
    """Text that Markdown shows as typed, but for `formulas`."""
    parts = pieces(one_line(text), formulas)
    parts[::2] = [re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", part) for part in parts[::2]]
    parts[1::2] = [part.replace("|", r"\vert ").replace("<", r"\lt ") for part in parts[1::2]]
    return "".join(parts)


class Bold(str):
    """The text of a cell that is set in bold."""

    __slots__ = ()
    is_bold = True


@dataclass(frozen=True)
class PaperTable:
    """Cells of plain text. `align` has an l or an r for each column, and a rule parts `groups` of rows."""

    name: str
    caption: str
    header: list[str]
    groups: list[list[list[str]]]
    align: str

    def markdown(self, formulas: Collection[str] = ()) -> str:
        """The caption and a pipe table."""
        rows = [self.header, *(row for group in self.groups for row in group)]
        cells = [[_set(cell, markdown_text(cell, formulas), "**{}**") for cell in row] for row in rows]
        cells.insert(1, [{"l": ":--", "r": "--:"}[side] for side in self.align])
        lines = [f"| {' | '.join(row)} |" for row in cells]
        return "\n".join([markdown_text(self.caption, formulas), "", *lines, ""])

    def latex(self, experiment: str, locale: Locale = ENGLISH) -> str:
        """A booktabs float, across both columns if it is wide, and continued in more floats if long.

        Its label has the name of the `experiment`, so that the tables of several can stand in one paper.
        """
        plain = re.sub(r"[^A-Za-z0-9_.-]", lambda other: f"+{ord(other[0]):x}", "-".join(experiment.split()))
        label = f"tab:{plain}:{self.name}"
        formulas, pages = locale.formulas, [list[str]()]
        for group in self.groups:
            if pages[-1] and len(pages[-1]) + len(group) > _ROWS_ON_A_PAGE:
                pages.append([])
            pages[-1] += [r"\midrule", *(_latex_row(row, formulas) for row in group)]
        header = self._header_lines()
        rows = [*header, *(row for group in self.groups for row in group)]
        widths = [max(map(printed_width, column)) for column in zip(*rows, strict=True)]
        kind = "table*" if sum(widths) + 2 * len(widths) > _CHARACTERS_IN_A_COLUMN else "table"
        lines = [r"% Needs \usepackage{booktabs}."]
        if locale.language == "zh":
            lines.append(r"% For the Chinese, also \usepackage{ctex} and xelatex.")
        caption = rf"\caption{{{latex_text(self.caption, formulas)}}}\label{{{label}}}"
        continued = rf"\addtocounter{{table}}{{-1}}\caption{{{locale.say('Continued.')}}}"
        for index, page in enumerate(pages):
            lines += [
                rf"\begin{{{kind}}}",
                continued if index else caption,
                r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
                rf"\begin{{tabular}}{{@{{}}{self._columns(widths)}@{{}}}}",
                r"\toprule",
                *(_latex_row(line, formulas) for line in header),
                *page,
                r"\bottomrule",
                r"\end{tabular}",
                rf"\end{{{kind}}}",
            ]
        return latex_file("\n".join([*lines, ""]))

    def _header_lines(self) -> list[list[str]]:
        """The header as one line, or as two with the long headings broken near their middles."""
        upper, lower = [], []
        for heading, side in zip(self.header, self.align, strict=True):
            spaces = [match.start() for match in re.finditer(r" (?![↑↓]|[^\[]*\])", heading)]
            cut = 0
            if side == "r" and spaces and printed_width(heading) > _LONG_HEADING:
                cut = min(spaces, key=lambda space: abs(2 * space - len(heading)))
            upper.append(heading[:cut])
            lower.append(heading[cut:].strip())
        return [upper, lower] if any(upper) else [lower]

    def _columns(self, widths: list[int]) -> str:
        """The LaTeX column types, in which sentences and long names wrap instead of running off the page."""
        columns: list[str] = []
        for side, width in zip(self.align, widths, strict=True):
            if width > 70 and len(widths) == 2 and columns:
                columns.append(r"p{0.72\linewidth}")
            elif width > 36 and side == "l" and sum(widths) > 110:
                columns.append(r"p{0.24\linewidth}")
            else:
                columns.append(side)
        return "".join(columns)


def _latex_row(cells: list[str], formulas: Collection[str]) -> str:
    return " & ".join(_set(cell, latex_text(cell, formulas), r"\textbf{{{}}}") for cell in cells) + r" \\"


def _set(cell: str, escaped: str, bold: str) -> str:
    return bold.format(escaped) if isinstance(cell, Bold) else escaped
