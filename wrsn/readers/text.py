"""A text file's lines, once it is known that they are not too many."""

import re
from itertools import islice

from wrsn.common.limits import CHUNK
from wrsn.common.wording import listed
from wrsn.errors import InputError
from wrsn.readers.source import TableFile

Lines = list[tuple[int, str]]

# In the order of the alphabet: a wrong one often decodes too, and gives garbled names.
_ENCODINGS = {
    "big5": "Traditional Chinese",
    "cp1250": "Central Europe",
    "cp1251": "Cyrillic",
    "cp1252": "Western Europe and the Americas",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gbk": "Simplified Chinese",
    "utf-16": "Excel's Unicode Text",
}
_LINE_OF_DATA = re.compile(r"^(?![ \t]*[#%/])[^0-9\n]*[0-9]", re.MULTILINE)


def read_lines(source: TableFile, a_row_a_line: bool = True) -> Lines:
    """The numbered lines after the skipped ones, with their line ends."""
    encoding = source.encoding or "utf-8"
    try:
        _check_size(source, encoding, a_row_a_line)
        with source.path.open(encoding=encoding, newline="") as file:
            lines = enumerate(file, 1)
            first = [(number, line.removeprefix("\ufeff")) for number, line in islice(lines, 1)]
            return [*first, *lines][source.skip_rows :]
    except LookupError:
        raise source.error(f"'{encoding}' is not an encoding", _name_the_encoding(source)) from None
    except UnicodeError:
        raise _not_text(source) from None


def _check_size(source: TableFile, encoding: str, a_row_a_line: bool) -> None:
    cells = rows = 0
    with source.path.open(encoding=encoding) as file:
        while chunk := file.read(CHUNK) + file.readline(CHUNK):
            if "\0" in chunk:
                raise _not_text(source)
            if delimiters := max(map(chunk.count, ",;\t|")):
                cells += delimiters + chunk.count("\n")
            else:
                cells += max(len(chunk.split()), chunk.count("\n"))
            source.check_cells(cells)
            if a_row_a_line:
                rows += len(_LINE_OF_DATA.findall(chunk))
                source.check_lines(rows)


def _not_text(source: TableFile) -> InputError:
    return source.error(f"the file is not {source.encoding or 'UTF-8'} text", _name_the_encoding(source))


def _name_the_encoding(source: TableFile) -> str:
    usual = listed(f"{name} ({region})" for name, region in _ENCODINGS.items())
    return f"Save it as UTF-8, or add {source.setting('encoding', 'NAME')}. The usual names are {usual}."
