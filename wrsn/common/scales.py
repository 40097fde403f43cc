"""SI values in the unit that a reader would choose: days for a lifetime, kilojoules for a battery."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

_PREFIXES = {"p": 1e-12, "n": 1e-9, "µ": 1e-6, "m": 1e-3, "": 1.0, "k": 1e3, "M": 1e6, "G": 1e9}
# For each SI unit: (name, size, the least value that is shown in it).
_LADDERS = {
    "s": [("s", 1.0, 0.0), ("min", 60.0, 180.0), ("h", 3600.0, 7200.0), ("d", 86400.0, 172800.0)],
    "m": [("m", 1.0, 0.0), ("km", 1e3, 5e3)],
    "m²": [("cm²", 1e-4, 0.0), ("m²", 1.0, 1.0)],
    "bit/s": [("bit/s", 1.0, 0.0), ("kbit/s", 1e3, 1e3), ("Mbit/s", 1e6, 1e6)],
    "bit": [("bit", 1.0, 0.0), ("kB", 8e3, 8e3), ("MB", 8e6, 8e6), ("GB", 8e9, 8e9), ("TB", 8e12, 8e12)],
    "%": [("%", 0.01, 0.0)],
    "rad": [("deg", math.pi / 180, 0.0)],
    **{
        unit: [(prefix + unit, size, size) for prefix, size in _PREFIXES.items()]
        for unit in ("J", "W", "J/bit", "J/bit/m²", "J/bit/m⁴")
    },
}

# Units that are shown only when asked for: their SI unit, and their size in it.
_ON_REQUEST = {"ms": ("s", 1e-3), "Wh": ("J", 3600.0), "kWh": ("J", 3.6e6), "fraction": ("%", 1.0)}
UNITS_FOR_DISPLAY = {
    name: (unit, size) for unit, ladder in _LADDERS.items() for name, size, _ in ladder
} | _ON_REQUEST


@dataclass(frozen=True)
class Scale:
    """A unit for display: divide an SI value by `size` to get it in `name`."""

    name: str
    size: float

    def title(self, what: str) -> str:
        """The title of an axis or a column."""
        return f"{what} ({self.name})" if self.name else what

    def text(self, value: float, digits: int = 3) -> str:
        """An SI value with this unit."""
        return f"{number(value / self.size, digits)} {self.name}".strip()


ROUNDS = "rounds"
PERCENT = Scale("%", 0.01)


def scale_of(
    values: ArrayLike, unit: str, wanted: Collection[str] = (), one_round: float | None = None
) -> Scale:
    """The first `wanted` unit that fits SI `values`, or else the natural one for the largest of them.

    The unit "%" takes shares from 0 to 1. Given the seconds of `one_round`, rounds are natural for a time.
    """
    unit = unit.replace("^2", "²").replace("^4", "⁴")
    for name in wanted:
        if UNITS_FOR_DISPLAY[name][0] == unit:
            return Scale("" if name == "fraction" else name, UNITS_FOR_DISPLAY[name][1])
    if unit == "s" and one_round:
        return Scale(ROUNDS, one_round)
    sizes = np.abs(np.asarray(values, dtype=float))
    largest = sizes[np.isfinite(sizes)].max(initial=0)
    ladder = _LADDERS.get(unit)
    if ladder is None or (largest == 0 and unit != "%"):
        return Scale(unit, 1.0)
    name, size, _ = ([step for step in ladder if step[2] <= largest * (1 + 1e-9)] or ladder[:1])[-1]
    return Scale(name, size)


def quantity(value: float, unit: str) -> str:
    """A setting as its author would write it: 10.8 kJ, 1 d, 0.0013 pJ/bit/m⁴."""
    if math.isinf(value):
        return "unlimited"
    if unit == "s":
        whole = [Scale(name, size) for name, size, _ in _LADDERS["s"] if value and value % size == 0]
        if len(whole) > 1:
            return whole[-1].text(value, 6)
    return scale_of(value, unit).text(value, 6)


def number(value: float, digits: int = 3) -> str:
    """At most `digits` significant digits, but never a rounded whole part."""
    if value and not 1e-5 <= abs(value) < 1e9:
        return f"{value:.{digits}g}".replace("-", "−").replace("inf", "∞")
    digits = max(digits, len(f"{abs(value):.0f}"))
    text = np.format_float_positional(value + 0.0, precision=digits, fractional=False, trim="-")
    return text.replace("-", "−")


def rounded(value: float, digits: int = 3) -> str:
    """A measured value to `digits` significant digits, with trailing zeros kept: 6.00, 14.9, 365."""
    if not 1e-4 <= abs(value) < 1e9:
        return number(value, digits)
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return f"{value:.{max(0, digits - 1 - exponent)}f}".replace("-", "−")


def at_least(text: str, censored: object) -> str:
    """A value, marked as a lower limit if it is censored."""
    return f"≥ {text}" if censored else text


def ratio_text(ratio: float, low: float, high: float, kind: str) -> str:
    """An estimate with the limits that hold: "1.93 [1.80, 2.06]", "≥ 2.10 [1.85, ∞)" or "undecided"."""
    if math.isnan(ratio):
        return "undecided" if kind == "undecided" else "–"
    decimals = 3 if high - low < 0.02 else 2  # so that a tight interval does not read as [1.00, 1.00]
    value, least, most = (
        f"{x:.{decimals}f}" if 0.095 <= x < 9.995 else rounded(x, 2 if x < 1 else 3)
        for x in (ratio, low, high)
    )
    if kind == "at_least":
        return f"≥ {value}" if math.isnan(low) else f"≥ {value} [{least}, ∞)"
    if kind == "at_most":
        return f"≤ {value}" if math.isnan(high) else f"≤ {value} (0, {most}]"
    return value if math.isnan(low) else f"{value} [{least}, {most}]"
