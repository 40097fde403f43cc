"""Units that a file states outside its header: in a row or a column of their own, a title or a note."""

import re
from collections.abc import Iterator, Sequence

from wrsn.readers.cells import is_gap
from wrsn.readers.source import Row

_SYMBOL = (
    r"(?:[munµμckKM]?(?:m|s|[Ww]|[Ww]-?hr?|J|Ah|V|bits?|[bB]ps|Hz|Pa|bar|lx)|[muµμ]A|[kKM][bB]|[mk]g|h|%|℃"
    r"|°[CFNSEW]?|(?i:(?:micro|milli|centi|kilo|mega)?(?:met(?:er|re)|watt|joule|amp(?:ere)?|volt|byte)s?"
    r"|ft|feet|foot|km|[km]?wh|langleys?|kilometern|watt-hours?"
    r"|mi|miles?|yd|yards?|inches|hr|min|sec|deg(?:rees?)?(?:[ _]?[CFNSEW])?|lux|dBm?|percent|mah|kj)"
    r"|[千毫厘]?(?:米|焦耳?|瓦)|公里|毫安时?|秒)"
)
_UNIT = re.compile(rf"(?:{_SYMBOL}|\w+(?=/{_SYMBOL}))(?:\^?-?[1-4²]|[/ *·](?:{_SYMBOL}|d|day))*")
_IN_BRACKETS = re.compile(r"[(\[（【]([^()\[\]（）【】]{1,30})[)\]）】]")
_LABEL = re.compile(r"(units?|单位)\W*", re.IGNORECASE)
# Beside a number, as in "a field of 2 km" or "Elevation (m): 250", a unit belongs to that number.
_WORD = re.compile(
    r"(?<![0-9A-Za-z'’/])(?<![0-9] )"
    r"(?:[A-Za-zµμ][A-Za-z0-9/^²]*(?:-h[a-z]*(?:/[a-z0-9/^]+)?)?(?: c?m-2(?: [hd]-1)?)?|(?<=in )%)"
    r"|[千毫厘][米焦瓦安]时?|公里"
)
_MULTIPLE = re.compile(r"(?:\bin|\bunits? ?[:=]) ([0-9.]+ (\S+?))\.?$", re.IGNORECASE)  # "Unit: 0.1 mW"
_ANNOUNCED = re.compile(r"(\bin |[(\[（:：=] ?)$")
_OF_A_NUMBER = re.compile(r"[)\]] ?[:=]? ?-?[0-9]| ?[:=] ?-?[0-9]")
_LONGEST = 500


def is_unit(cell: str) -> bool:
    """Whether a cell has the look of a unit, as `mW`, `W/m2` and anything in brackets have."""
    return len(cell) < 40 and bool(_UNIT.fullmatch(cell) or _IN_BRACKETS.fullmatch(cell))


def is_row_of_units(cells: Sequence[str]) -> bool:
    """Whether at least half of what a row says is units."""
    said = [cell for cell in cells if not is_gap(cell) and not _LABEL.fullmatch(cell)]
    return 0 < len(said) <= 2 * sum(map(is_unit, said))


def units_in_column(name: str, cells: Sequence[str]) -> list[str]:
    """The distinct units in a column that is headed like `unit` or `energy_unit`."""
    if not _LABEL.fullmatch(re.split("[ _]", name)[-1]):
        return []
    said = [cell for cell in dict.fromkeys(cells) if not is_gap(cell)]
    return said if all(_UNIT.fullmatch(cell[:40]) for cell in said) else []


def ends_in_unit(name: str) -> bool:
    """Whether a name is like `pv_mW` or `x (km)`."""
    return any(is_unit(name[gap.end() :]) for gap in re.finditer(r"[ _]|(?<=.)(?=[(\[])", name[:100]))


def with_unit(name: str, unit: str) -> str:
    """A column's name with its unit in brackets, unless the name has that unit already."""
    if (label := _LABEL.match(unit)) and is_unit(unit[label.end() :]):  # as in "units: km"
        unit = unit[label.end() :]
    if bracketed := _IN_BRACKETS.fullmatch(unit):
        unit = bracketed[1].strip()
    stated = re.search(rf"(^|[\W_]){re.escape(unit)}\W?$", name, re.IGNORECASE)
    return name if stated or is_gap(unit) or _LABEL.fullmatch(unit) else f"{name} ({unit})".lstrip()


def unit_in_legend(name: str, remarks: Sequence[Row]) -> str:
    """The unit that a remark such as "P: output of the panel (W)" or "P in W" gives a column, if any."""
    if not name:
        return ""
    legend = re.compile(rf"{re.escape(name)}(?: ?[:=：] ?| - | in |(?= ?[(\[]))(.*?)\.?")
    for row in remarks:
        if found := legend.fullmatch(" ".join(row.cells)[:_LONGEST].strip()):
            # A legend that gives a value, as in "Elevation (m): 250", is about something else.
            last = re.search(r"[(\[][^(\[]*[)\]]$|(?<=\bin )\S+$|^\S+$", found[1])
            if last and _UNIT.fullmatch(unit := last[0].strip("()[]")):
                return unit
    return ""


def possible_units(remarks: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """The words of titles, comments and notes that may be units, each with its row."""
    for row in remarks:
        text = " ".join(row.cells)[:_LONGEST]
        if (multiple := _MULTIPLE.search(text)) and is_unit(multiple[2]):
            yield row.number, multiple[1]
        for word in _WORD.finditer(text):
            stated = len(word[0]) > 1 or _ANNOUNCED.search(text[: word.start()])
            if stated and is_unit(word[0]) and not _OF_A_NUMBER.match(text, word.end()):
                yield row.number, word[0]
