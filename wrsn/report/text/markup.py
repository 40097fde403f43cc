"""Tables and text as LaTeX and Markdown, with users' names kept as plain text."""

import re
from dataclasses import dataclass

from wrsn.report.text.latex import latex_file, latex_text
from wrsn.wording import one_line

_ROWS_ON_A_PAGE = 48
_CHARACTERS_IN_A_COLUMN = 72


def markdown_text(text: str) -> str:
    """Text that Markdown shows as typed."""
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", one_line(text))


@dataclass(frozen=True)
class PaperTable:
    """Cells of plain text. `align` has an l or an r for each column, and a rule parts `groups` of rows."""

    name: str
    caption: str
    header: list[str]
    groups: list[list[list[str]]]
    align: str

    def markdown(self) -> str:
        """The caption and a pipe table."""
        rows = [self.header, *(row for group in self.groups for row in group)]
        cells = [[markdown_text(cell) for cell in row] for row in rows]
        cells.insert(1, [{"l": ":--", "r": "--:"}[side] for side in self.align])
        lines = [f"| {' | '.join(row)} |" for row in cells]
        return "\n".join([markdown_text(self.caption), "", *lines, ""])

    def latex(self) -> str:
        """A booktabs float, across both columns if it is wide, and continued in more floats if long."""
        pages: list[list[str]] = [[]]
        for group in self.groups:
            if pages[-1] and len(pages[-1]) + len(group) > _ROWS_ON_A_PAGE:
                pages.append([])
            pages[-1] += [r"\midrule", *map(_latex_row, group)]
        rows = [self.header, *(row for group in self.groups for row in group)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        kind = "table*" if sum(widths) + 2 * len(widths) > _CHARACTERS_IN_A_COLUMN else "table"
        lines = [r"% Needs \usepackage{booktabs}."]
        for index, page in enumerate(pages):
            caption = rf"\caption{{{latex_text(self.caption)}}}\label{{tab:{self.name}}}"
            lines += [
                rf"\begin{{{kind}}}",
                rf"\caption{{PaperTable~\ref{{tab:{self.name}}}, continued.}}" if index else caption,
                r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
                rf"\begin{{tabular}}{{@{{}}{self._columns(widths)}@{{}}}}",
                r"\toprule",
                _latex_row(self.header),
                *page,
                r"\bottomrule",
                r"\end{tabular}",
                rf"\end{{{kind}}}",
            ]
        return latex_file("\n".join([*lines, ""]))

    def _columns(self, widths: list[int]) -> str:
        """Sentences and long names wrap instead of running off the page."""
        columns: list[str] = []
        for side, width in zip(self.align, widths, strict=True):
            sentences = width > 70 and len(widths) == 2 and bool(columns)
            crowding = width > 36 and side == "l" and sum(widths) > 110
            columns.append(r"p{0.72\linewidth}" if sentences else r"p{0.24\linewidth}" if crowding else side)
        return "".join(columns)


def _latex_row(cells: list[str]) -> str:
    return " & ".join(map(latex_text, cells)) + r" \\"
