"""The units of a node file's columns."""

import re
from typing import NamedTuple

from wrsn.common.units import unit_factor
from wrsn.readers.degrees import HEMISPHERES
from wrsn.readers.nodes.headers import BOUNDARY, LONGEST_NAME, bracketed

SI_UNITS = {
    "x": "m",
    "y": "m",
    "z": "m",
    "lat": "degrees",
    "lon": "degrees",
    "rate": "bit/s",
    "energy": "J",
    "capacity": "J",
    "drain": "W",
}
PERCENT = "% of the capacity"

_KINDS = {"m": "length", "bit/s": "rate", "J": "energy", "W": "power"}
_EXAMPLES = {"length": "m, km or ft", "rate": "bps or kB/s", "energy": "J, Wh or mAh", "power": "W, mW or mA"}
_PERCENT_WORDS = ("%", "pct", "percent", "percentage")
_DEGREE_WORDS = re.compile(r"[°º˚度/_,\s]|wgs ?84|decimal|degrees?|deg|dms|dd?", re.IGNORECASE)
_SIDE_FIRST = {
    "lat": re.compile(r"南纬|^(south|s)(?=[\W_]*lat)", re.IGNORECASE),
    "lon": re.compile(r"西经|^(west|w)(?=[\W_]*(lon|lng))", re.IGNORECASE),
}
_PER_TIME = re.compile(
    r"[a-z]+(/|[ _]per[ _])(s|sec|second|min|minute|h|hr|hour|d|day|round)$", re.IGNORECASE
)
_SAYS_DEGREES = re.compile(r"[°º˚]|[\W_]deg(rees?)?\b", re.IGNORECASE)
# Headers are often all in one case. Of these, the other reading (a megawatt, a millibit) fits no sensor.
_SPELLINGS = "J kJ uJ Wh mWh kWh Ah mAh W mW uW kW J/s A mA uA mA/h mAh/h mAh/d bit/s kbit/s Mbit/s"
_CHINESE = {
    "米": "m",
    "千米": "km",
    "公里": "km",
    "焦": "J",
    "焦耳": "J",
    "千焦": "kJ",
    "瓦": "W",
    "毫瓦": "mW",
}
_CHINESE |= {"毫安": "mA", "毫安时": "mAh", "比特": "bit", "秒": "s", "小时": "h", "天": "d"}
_CASELESS = {unit.lower(): unit for unit in _SPELLINGS.split()} | _CHINESE
_BY_CASE = {"BPS": "bps", "KBPS": "kbps", "MBPS": "Mbps", "mbps": "Mbps", "mj": "mJ"}
# mA/h is a common slip for mAh/h. Nobody's drain is a current that grows by the hour.
_CURRENT = re.compile(r"([muµμ]?)A(?:/h|(h/[a-z]+))?")


class Unit(NamedTuple):
    """A column's unit. Values times `factor` are SI or degrees. `name` is empty if no unit was stated."""

    name: str = ""
    factor: float = 1.0


def unit_of(quantity: str, typed: str, voltage: float | None, capitals: bool = False) -> Unit:
    """The unit that a text means for a quantity.

    Raises a ValueError with cause and remedy. `capitals` says that the header has no lower case.
    """
    if quantity == "id" or not typed:
        return Unit()
    if quantity in ("lat", "lon"):
        return _degrees(quantity, typed)
    if quantity == "energy" and typed.lower() in _PERCENT_WORDS:
        return Unit(PERCENT)
    if capitals and typed == "MJ":
        raise ValueError(
            "in capitals, MJ may be millijoules or megajoules. Write mJ, or MJ after lower case."
        )
    kind, unit = _KINDS[SI_UNITS[quantity]], re.sub(r"[ _]per[ _]|_", "/", typed)
    if kind == "length" or (unit.isalpha() and len(unit) > 4):
        unit = unit.lower()
    unit = _CASELESS.get(unit.lower()) or "/".join(map(_spelled, unit.split("/")))
    current = _CURRENT.fullmatch(unit) if kind == "power" else None
    try:
        factor = unit_factor(f"{current[1]}W{current[2] or ''}" if current else unit, kind, voltage or 1.0)
    except ValueError as error:
        cause = str(error).partition(". ")[0]
        raise ValueError(
            f"{cause}. Convert the column to a unit such as {_EXAMPLES[kind]}, and head it so."
        ) from None
    if not current and not re.search(r"Ah$|ampere", unit):
        return Unit(unit, factor)
    if voltage is None:
        what = "current" if current else "charge"
        raise ValueError(
            f"{unit} is a {what}. Add network.battery.voltage, as with `voltage: 3 V` under `battery`."
        )
    if current:
        return Unit(f"{current[1]}A{current[2] or ''} at {voltage:g} V", factor * voltage)
    return Unit(f"{unit} at {voltage:g} V", factor)


def _spelled(unit: str) -> str:
    return _CASELESS.get(unit.lower()) or _BY_CASE.get(unit, unit)


def _degrees(axis: str, typed: str) -> Unit:
    word = _DEGREE_WORDS.sub("", typed).lower()
    if word in ("", "ns", "ew"):
        return Unit("degrees")
    side = HEMISPHERES.get(word)
    if side is None:
        raise ValueError(f"{typed!r} is not degrees. Give degrees, with south and west negative.")
    if side.axis != axis:
        raise ValueError(f"{typed!r} does not go with {axis}. Check that lat and lon are not swapped.")
    if side.sign > 0:
        return Unit("degrees")
    return Unit("degrees south" if axis == "lat" else "degrees west", -1.0)


def fits(quantity: str, typed: str) -> bool:
    """Whether `typed` is a unit of the quantity, or none."""
    try:
        unit_of(quantity, typed, 1.0)
    except ValueError:
        return False
    return True


def is_in_degrees(header: str) -> bool:
    return _SAYS_DEGREES.search(header) is not None


def unit_in(header: str, quantity: str) -> str:
    """What a header has in brackets, or else a unit among its words, if any."""
    if quantity in _SIDE_FIRST and (side := _SIDE_FIRST[quantity].search(header)):
        return side[0]
    if (in_brackets := bracketed(header)) and in_brackets[0]:
        return in_brackets[1]
    header = header[:LONGEST_NAME].strip("()[]")
    endings = [header, *(header[gap.end() :] for gap in BOUNDARY.finditer(header))]
    words = [word for word in re.split(r"[\s_.,:()\[\]-]+", header) if len(word) > 1]
    # 'Site A' is not in amperes.
    fitting = (unit for unit in (*endings, *words) if unit not in ("", "a", "A") and fits(quantity, unit))
    # Such as packets/s is a unit too, though not one of ours.
    foreign = _PER_TIME.search(header)
    return next(fitting, foreign[0] if foreign else "")
