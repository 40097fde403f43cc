"""Text for matplotlib: broken into lines, and never read as a formula unless it is one."""

import textwrap
from collections.abc import Collection

from wrsn.common.wording import printed_width
from wrsn.report.labels.formulas import pieces
from wrsn.report.plotting.style import plain


def wrap(text: str, limit: int, lines: int = 3, formulas: Collection[str] = ()) -> str:
    """Breaks a text into at most `lines` lines, each as wide as `limit` letters.

    A text with a formula stays on one.
    """
    parts = pieces(text, formulas)
    if len(parts) > 1:
        return "".join(part if index % 2 else plain(part) for index, part in enumerate(parts))
    if text:
        limit = max(round(limit * len(text) / printed_width(text)), 2)
    return "\n".join(map(plain, textwrap.wrap(text, limit, max_lines=lines, placeholder="…")))
