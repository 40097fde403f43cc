"""The HTML in which a notebook shows our objects. Every text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape


def card(title: str, *parts: str) -> str:
    """The HTML of a titled box of `parts`. Its CSS classes keep MathJax away from a user's dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b></p>{"".join(parts)}</div>'


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> str:
    lines = [_row("td", row) for row in rows]
    head = f"<thead>{_row('th', header)}</thead>" if header else ""
    return f"<table>{head}<tbody>{''.join(lines)}</tbody></table>"


def folded(summary: str, text: str) -> str:
    """The HTML of a text that is shown on a click."""
    return f"<details><summary>{escape(summary)}</summary><pre>{escape(text)}</pre></details>"


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(_text(cell))}</{tag}>' for cell in cells)}</tr>"


def _text(cell: object) -> str:
    if cell is None or cell != cell:  # NaN too is what did not happen
        return ""
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)
