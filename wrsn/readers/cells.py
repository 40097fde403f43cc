"""What counts as a number in a cell."""

import math
import re
from collections.abc import Iterable, Sequence

from wrsn.readers.degrees import is_angle

_SIGN = r"[-+−]?"
_PLAIN = re.compile(rf"{_SIGN}(?:[0-9]+(?:\.[0-9]*|,[0-9]+)?|[.,][0-9]+)(?:[eE]{_SIGN}[0-9]+)?")
_ORDINARY = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")
_GROUPED = re.compile(
    rf"{_SIGN}[1-9][0-9]{{0,2}}(?P<group>[.,'’ \xa0\u202f])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*"
    r"(?:(?!(?P=group))(?P<mark>[.,])[0-9]+)?"
)
_TWO_WAYS = re.compile(rf"{_SIGN}[1-9][0-9]{{0,2}}[.,][0-9]{{3}}")
_GAPS = re.compile(r"n[./]?a\.?|<na>|nan|null|none|-?inf|[-–—]+|[/?无]", re.IGNORECASE)
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥￥₹₩₽元]|USD|EUR|GBP|CHF|CNY|RMB"
_MONEY = re.compile(rf"({_SIGN})({_CURRENCY})\s?(.*)")
_WITH_UNIT = re.compile(rf"(.*?[0-9])\s*({_CURRENCY}|[%°µμ℃A-Za-z一-鿿](?:[A-Za-z/²一-鿿]|(?<=m)\^?2)*)")
_TIME = re.compile(
    r"[0-9]+(:[0-9]{2}|[-/.][0-9]+[-/.][0-9]|年[0-9]|T[0-9]{4})|[0-9]{1,2} ?[ap]m$"
    r"|(\w+,? )?([0-9]+[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ,.-]+[0-9]",
    re.IGNORECASE,
)
UNSAVED = "#UNSAVED!"
"""Stands for a workbook's formula that has no saved value. It has the form of a spreadsheet's error."""
# Such as #DIV/0!, #NAME?, #N/A in three languages, and the ##### of a cell that is too narrow.
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/?[ADV]\b|#{3,}(?=[,;\t]|[ ]+[-0-9])")


class Stored(str):
    """A number that a binary format held as a number, so that its point is surely a decimal point."""

    __slots__ = ()

    @classmethod
    def of(cls, number: float) -> "Stored":
        return cls(str(number).removesuffix(".0"))


def is_number(cell: str) -> bool:
    """Whether `cell` is a number, with either decimal mark and perhaps with grouped thousands."""
    return bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_gap(cell: str) -> bool:
    """Whether `cell` is empty, or is a word or a spreadsheet's error in place of a number."""
    return not cell or bool(_GAPS.fullmatch(cell) or SPREADSHEET_ERROR.fullmatch(cell))


def is_measurement(cell: str) -> bool:
    """Whether `cell` is a number or an angle."""
    return is_number(cell) or is_angle(cell)


def kind_of(cell: str) -> str:
    """What a cell holds: "number", perhaps with a unit, "time" for a date or a time of day, or else ""."""
    if is_measurement(cell):
        return "number"
    return "time" if _TIME.match(cell) else "number" if split_unit(cell)[1] else ""


def split_unit(cell: str) -> tuple[str, str]:
    """A cell's number and unit: ("900", "mW") for "900 mW". Any other cell is left whole, with no unit."""
    if (money := _MONEY.fullmatch(cell[:100])) and is_number(money[1] + money[3]):
        return money[1] + money[3], money[2]
    found = _WITH_UNIT.fullmatch(cell[:100])
    return (found[1], found[2]) if found and is_number(found[1]) else (cell, "")


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


def thousands_marks(cells: Iterable[str]) -> set[str]:
    """The marks that cells like 7,500.5 or 1,000,000 prove to stand between thousands."""
    proofs = (cell for cell in cells if not reads_two_ways(cell) and not isinstance(cell, Stored))
    return {grouped["group"] for grouped in map(_GROUPED.fullmatch, proofs) if grouped}


def reads_two_ways(cell: str) -> bool:
    """Whether `cell` is like 1,234 or 1.234, whose mark may stand before decimals or thousands."""
    return _TWO_WAYS.fullmatch(cell) is not None and not isinstance(cell, Stored)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that typed cells prove to be in use."""
    marks: set[str] = set()
    for cell in cells:
        if (
            ("," not in cell and ("." in marks or "." not in cell))
            or isinstance(cell, Stored)
            or reads_two_ways(cell)
        ):
            continue
        if _PLAIN.fullmatch(cell):
            marks.update(mark for mark in ".," if mark in cell)
        elif (grouped := _GROUPED.fullmatch(cell)) and grouped["mark"]:
            marks.add(grouped["mark"])
    return marks


def to_number(cell: str, mark: str = ".") -> float:
    """The value of a cell for which `is_number` holds. `mark` decides one that reads two ways."""
    grouped = _GROUPED.fullmatch(cell)
    if grouped and not isinstance(cell, Stored) and not (reads_two_ways(cell) and mark in cell):
        cell = cell.replace(grouped["group"], "")
    return float(cell.replace(",", ".").replace("−", "-"))


def to_numbers(cells: Sequence[str], mark: str) -> list[float]:
    """The value of each cell, and NaN for one that is no number."""
    if mark == "." and all(map(_ORDINARY.fullmatch, cells)):
        return list(map(float, cells))
    return [to_number(cell, mark) if is_number(cell) else math.nan for cell in cells]
