"""The one CSV writer."""

import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wrsn.common.files import write_whole
from wrsn.readers.cells import is_number

if TYPE_CHECKING:
    import pandas as pd

# Text that already starts with apostrophes gets one more, so that `unguarded` can undo the guard exactly.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]|^[#%/]')
_BATCH = 1000  # rows held as text at a time


def csv_bytes(frame: "pd.DataFrame") -> bytes:
    """`frame` without its index: UTF-8, LF, floats that read back exactly, nothing for a gap."""
    content = BytesIO()
    content.write(_line(frame.columns).encode())
    for start in range(0, len(frame), _BATCH):
        rows = frame.iloc[start : start + _BATCH]
        columns = [cells.astype(object).where(cells.notna(), "").tolist() for _, cells in rows.items()]
        content.write("".join(map(_line, zip(*columns, strict=True))).encode())
    return content.getvalue()


def write_csv(frame: "pd.DataFrame", path: Path | str) -> None:
    """Write `frame` to a file that the user has named."""
    write_whole(Path(path), csv_bytes(frame))


def _line(values: Iterable[object]) -> str:
    return (",".join(map(_cell, values)) or '""') + "\n"


def unguarded(text: str) -> str:
    """`text` without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _cell(value: object) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    text = str(value)
    if isinstance(value, (int, float, np.number)):
        return text
    if _FORMULA.match(text) and not is_number(text):
        text = "'" + text
    # The csv module leaves a carriage return, a semicolon and a comment mark unquoted.
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
