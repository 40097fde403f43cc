"""Quantities as people type them, to SI.

pint's default registry is slow to build, and reads `kb` as kilobarn and `50 nJ` as good for J/bit. This
one knows only the field's units, and bits are a dimension.
"""

import math
import re
from decimal import Decimal
from functools import cache
from typing import Any

from wrsn.common.limits import LARGEST, SMALLEST

_DEFINITIONS = """
pico- = 1e-12 = p-
nano- = 1e-9 = n-
micro- = 1e-6 = u- = µ- = μ-
milli- = 1e-3 = m-
centi- = 1e-2 = c-
kilo- = 1e3 = k- = K-
mega- = 1e6 = M-
giga- = 1e9 = G-
meter = [length] = m = metre
second = [time] = s = sec
joule = [energy] = J = Joule
bit = [information] = b
ampere_hour = [charge] = Ah
volt = [voltage] = V
radian = [angle] = rad
degree = 0.01745329251994329576923690768 radian = deg
foot = 0.3048 meter = ft = feet
minute = 60 second = min
hour = 60 minute = h = hr
day = 24 hour = d
week = 7 day = wk
year = 365 day = y = yr
watt = joule / second = W = Watt
watt_hour = watt * hour = Wh
byte = 8 bit = B
bps = bit / second
Bps = byte / second
"""

# kind -> (SI unit, an example as typed)
KINDS = {
    "length": ("m", "45 m"),
    "area": ("m^2", "10 cm^2"),
    "duration": ("s", "30 d"),
    "energy": ("J", "10.8 kJ"),
    "power": ("W", "3 W"),
    "rate": ("bit/s", "4 kbit/s"),
    "data": ("bit", "8 MB"),
    "speed": ("m/s", "5 m/s"),
    "voltage": ("V", "3 V"),
    "angle": ("rad", "90 deg"),
    "energy per meter": ("J/m", "1 J/m"),
    "energy per bit": ("J/bit", "50 nJ/bit"),
    "free-space cost": ("J/bit/m^2", "10 pJ/bit/m^2"),
    "multipath cost": ("J/bit/m^4", "0.0013 pJ/bit/m^4"),
    "Friis constant": ("W*m^2", "36 W*m^2"),
}

_QUANTITY = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?)\s*(.*)", re.DOTALL)
# Names with one-digit powers, multiplied and divided. pint would also work out arithmetic, such as 9^9^9.
_UNIT = re.compile(r"(?:[A-Za-zµμ]+(?:\^-?[1-9])?|[ */()])+")
_IN_ROUNDS = re.compile(r"(?:(\w+) ?(?:/|per ) ?)?rounds?")
_SPELLINGS = str.maketrans({"²": "^2", "⁴": "^4", "·": "*", "⋅": "*", "−": "-", "°": "deg"})


def split_quantity(value: Any, example: str) -> tuple[Decimal, str]:
    """The number, as a decimal so that 10.8 kJ is exactly 10800 J, and the unit as typed."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        shown = "nothing" if value is None else f"{value!r:.60}"
        raise ValueError(f"{shown} is not a number. Write a value such as {example}.")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number. Write a value such as {example}.")
    text = " ".join(str(value).split()).translate(_SPELLINGS)
    if re.search(r"\d,\d", text):
        raise ValueError(
            f"the comma in {text!r:.60} could mark decimals or thousands. Use a point for decimals, and"
            " nothing between thousands."
        )
    if not (match := _QUANTITY.fullmatch(text)):
        raise ValueError(f"{text!r:.60} is not a number. Write a value such as {example}.")
    return Decimal(match[1]), match[2]


def to_si(value: Any, kind: str, voltage: float | None = None, one_round: float | None = None) -> float:
    """A bare number is already SI. With a `voltage`, an energy may be given as a charge, such as mAh.

    With the seconds of `one_round`, a time may be given in rounds, and a rate or a power per round.
    """
    number, unit = split_quantity(value, KINDS[kind][1])
    if in_rounds := _IN_ROUNDS.fullmatch(unit):
        if one_round is None:
            raise ValueError("no length is set for a round. Set network.round to a time, such as 1 s.")
        numerator, seconds = in_rounds[1], Decimal(repr(one_round))
        if (kind == "duration") == bool(numerator):
            raise ValueError(f"{unit!r} is not a unit of {kind}. Write a value such as {KINDS[kind][1]}.")
        number, unit = (number / seconds, f"{numerator}/s") if numerator else (number * seconds, "s")
    return in_bounds(number * _exact_factor(unit, kind, voltage) if unit else number)


def is_of_kind(value: Any, kind: str) -> bool:
    """Whether the value is written with a unit of this kind. A bare number is of none."""
    try:
        return bool(split_quantity(value, "")[1]) and math.isfinite(to_si(value, kind, one_round=1.0))
    except ValueError:
        return False


def in_bounds(number: Decimal) -> float:
    if number and not SMALLEST <= abs(float(number)) <= LARGEST:
        raise ValueError(
            f"{number:.3g} is out of bounds. Give 0, or a size from {SMALLEST:g} to {LARGEST:g}."
        )
    return float(number) + 0.0


def unit_factor(unit: str, kind: str, voltage: float | None = None) -> float:
    """What to multiply by to get from `unit` to the SI unit of `kind`."""
    return float(_exact_factor(unit, kind, voltage))


@cache
def _exact_factor(unit: str, kind: str, voltage: float | None) -> Decimal:
    si, example = KINDS[kind]
    remedy = f"Write a value such as {example}; case matters."
    text = re.sub(r"(?<=m)([24])\b", r"^\1", unit.translate(_SPELLINGS).replace("**", "^"))
    registry = _registry()  # outside the `try`: a broken pint is no fault of the unit
    try:
        one = registry.Quantity(1, registry.parse_units(text)) if _UNIT.fullmatch(text[:60]) else None
    except Exception:  # pint's parser raises whatever Python's tokenizer does
        one = None
    if one is None or len(text) > 60:
        raise ValueError(f"{unit!r:.60} is not a known unit. {remedy}")
    if re.search("milli(bit|byte|bps|Bps)", str(one.units)):
        raise ValueError(f"{unit!r} would be thousandths of a bit. Write a capital M for millions.")
    if kind == "energy" and one.is_compatible_with("Ah"):
        if voltage is None:
            raise ValueError(
                f"{unit} is a charge, which is an energy only at a known voltage. For a node's battery add"
                " network.battery.voltage, such as 3 V; elsewhere use J or Wh."
            )
        return Decimal(one.m_as("Ah")) * 3600 * Decimal(repr(voltage))
    if not one.is_compatible_with(si):
        raise ValueError(f"{unit!r} is not a unit of {kind}. {remedy}")
    return Decimal(one.m_as(si))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(_DEFINITIONS.splitlines(), non_int_type=Decimal)
