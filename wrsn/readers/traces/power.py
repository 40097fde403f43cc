"""The power of a trace: which column has it, in which unit, and what a panel makes of an irradiance."""

import re
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.clock import DAY, HOUR
from wrsn.common.limits import LARGEST
from wrsn.common.scales import number, quantity
from wrsn.common.wording import listed
from wrsn.errors import InputError
from wrsn.models.harvest.trace import Trace, TraceColumn
from wrsn.readers import Table
from wrsn.readers.cells import is_gap, kind_of, split_unit
from wrsn.readers.nodes.units import fits, unit_in, unit_of
from wrsn.readers.nodes.values import scaled
from wrsn.readers.source import quoted
from wrsn.readers.stated_units import ends_in_unit
from wrsn.readers.traces.columns import PANEL, Given, columns_line

_POWER = re.compile(
    r"((harvest(ed)?|solar|pv)[ _]?)?power|harvest(ed)?|solar|pv|p|watts?|(采集|收集)?功率", re.IGNORECASE
)
# From the surest name of the sun on a level panel to any name of sunlight.
_SUNLIGHT = [
    re.compile(names, re.IGNORECASE)
    for names in (
        r"(?<![a-z])ghi(?![a-z])|global.?hor|^G\(h\)|allsky_sfc_sw_dwn|^shortwave_radiation|总辐[射照]",
        r"global|^G\(i\)",
        r"irradia|insolation|solar.?rad|^sw[ _]?(in|down)|^slrw|辐[射照]",
    )
]
_NOT_THE_SUN = re.compile(
    r"clear|clr|accum|std|stdev|uncert|source|flag|direct|beam|diffuse|reflect|infrared|uv|extra|[直散]射",
    re.IGNORECASE,
)
_PER_AREA = re.compile(
    r"(?<![A-Za-z])(?P<prefix>[muµμkKM]?)(?i:(?P<unit>w-?hr?|w|watts?|j)(?:[ /_.·*]| per |_per_)*"
    r"(?:(?P<centi>c?)m(?:\^|\*\*)?[-⁻]?[2²]|sq\.? ?m)"
    r"(?:(?:/|[ ·](?=[a-z]+\^?-1))(?P<per>s|d|day|h|hr|hour)(?:\^?-1)?)?)(?![A-Za-z0-9])"
)
_PREFIXES = {"": 1.0, "m": 1e-3, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "k": 1e3, "K": 1e3, "M": 1e6}
_HARVEST = re.compile(r"(?<![a-z])(harvest|solar|sun|pv|panel|p(?![a-z])|power)|功率", re.IGNORECASE)
_LUX = re.compile(r"(?<![a-z])(k?)(lx|lux)(?![a-z])", re.IGNORECASE)
_WATTS_PER_LUX = 1 / 120  # roughly, in daylight. It is only ever offered.
_MULTIPLE = re.compile(r"([0-9.]+(?:e-?[0-9]+)?) (.+)")
_CODE = re.compile(r"-?9{3,}(\.9*0*)?|-99(\.9*0*)?|-[67]999(\.0*)?|-9900|-?3276[78]|65535")
# In W/m². The edge of a cloud can lift the sun to 1,800, and a thermopile reads down to -30 at night.
_BRIGHTEST, _DIMMEST_PEAK, _NIGHT_OFFSET = 2500.0, 20.0, 50.0
_NIGHT_SHARE = 0.05  # of the peak: the same offset, for a power


class Power(NamedTuple):
    """The watts of each row, with NaN where the value is missing, and how they were read."""

    watts: Floats
    column: TraceColumn
    how: str


class _Unit(NamedTuple):
    factor: float
    """To W or J, per m² if it is `per_area`."""
    per_area: bool = False
    per_row: bool = False
    """Whether it is the energy of each row's interval."""


def is_named_for_power(name: str) -> bool:
    """Whether a header's name or unit is that of a power or an irradiance."""
    return _is_power(name) or _is_sunlight(name)


def _is_sunlight(name: str) -> bool:
    return bool(_PER_AREA.search(name) or any(names.search(name) for names in _SUNLIGHT))


def _is_power(name: str) -> bool:
    unit = unit_in(name, "drain")
    stem = re.sub(
        r"[ _](avg|mean|out(put)?|in)$",
        "",
        name.rpartition(unit)[0].strip(" _/([（") if unit else name,
        flags=re.IGNORECASE,
    )
    in_watts = bool(unit) and fits("drain", unit) and not unit.endswith("A")
    return not _is_sunlight(name) and (in_watts or bool(_POWER.fullmatch(stem)))


def choose_column(table: Table, keys: Trace.Keys, taken: list[str]) -> str:
    """The one column that can be meant, of those that are not `taken` by the time."""
    others = [name for name in table.names if name not in taken]
    if table.header is None and len(others) == 1:
        return others[0]
    powers, sunlight = list(filter(_is_power, others)), list(filter(_is_sunlight, others))
    whole = [name for name in sunlight if not _NOT_THE_SUN.search(name)]
    whole = next(filter(None, (list(filter(names.search, whole)) for names in _SUNLIGHT)), whole)
    fitting = (whole or powers) if keys.panel else (powers or whole)
    measured = [name for name in others if kind_of(table.text(name)[0]) == "number"]
    # A unit alone does not make a column the harvest, if there are others. It may be a load or a heat flux.
    if len(fitting) == 1 and (
        len(measured) < 2 or any(names.search(fitting[0]) for names in (_HARVEST, *_SUNLIGHT))
    ):
        return fitting[0]
    what = "irradiance" if keys.panel or (whole and not powers) else "power"
    cause = f"no column is named as the {what}, among {listed(map(quoted, table.names[:10]))}"
    if len(fitting) > 1:
        cause = f"{listed(map(quoted, fitting[:10]))} may each be the {what}"
    named = [] if keys.panel or len(fitting) > 1 else list(filter(_HARVEST.search, measured))
    likeliest = [*named, *fitting, *sunlight, measured[0] if len(measured) == 1 else "NAME"][0]
    line = columns_line(keys, "power", likeliest)
    raise table.source.error(cause, f"Name it under `harvest`, as in {line}.")


class PowerReader:
    """Reads the column `name`, whose rows are at the increasing `seconds`."""

    def __init__(self, table: Table, keys: Trace.Keys, name: str, voltage: float | None) -> None:
        self.table, self.keys, self.name, self.voltage = table, keys, name, voltage

    def refusal(self, cause: str, remedy: str, row: int | None = None) -> InputError:
        number = None if row is None else self.table.rows[row]
        return InputError(self.table.source.problem(cause, remedy, number, self.name))

    def line(self, unit: str) -> str:
        return columns_line(self.keys, "power", self.name, unit)

    def read(self, seconds: Floats, given: Given, of_format: str = "") -> Power:
        """Reads the watts of each row.

        `seconds` are the rows' times. `of_format` is the unit that the file's format lays down, if any.
        """
        panel, (typed, cells) = self.keys.panel, self.stated()
        typed = given.unit or typed or of_format
        if not typed:
            self.refuse_unit_elsewhere()
        unit = (
            self.unit(typed)
            if typed
            else _Unit(1.0, _is_sunlight(self.name) or (bool(panel) and not _is_power(self.name)))
        )
        if unit.per_area and not panel:
            remedy = f"Add the panel's area and efficiency under `harvest`, as in {PANEL}."
            raise self.refusal("this is an irradiance, and not the power that a node gets", remedy)
        if panel and not unit.per_area:
            remedy = f"Remove `panel`. If it is an irradiance, write {self.line('W/m2')}."
            raise self.refusal("this is a power, and a panel needs an irradiance", remedy)
        values, problems = self.table.parse(self.name, [("0" if is_gap(cell) else cell) for cell in cells])
        self.table.source.refuse(problems)
        values[_missing(cells, values)] = np.nan
        values = scaled(values, unit.factor)
        if unit.per_row:
            values /= self.interval(values, seconds, typed)
        values = self.without_night_offset(values, seconds, unit.per_area)
        if panel:
            self.check_sunlight(values, typed)
            values = values * (panel.area * panel.efficiency)
        if (values > LARGEST).any():
            raise self.refusal(
                "the value is out of range", "Check it and its unit.", int(np.nanargmax(values))
            )
        how = f"in {typed}" if typed else f"in {'W/m²' if panel else 'W'} (no unit is stated)"
        how += " for each row's interval" if unit.per_row else ""
        if panel:
            how += f", on {quantity(panel.area, 'm²')} at {quantity(panel.efficiency, '%')}"
        elif re.fullmatch(r"[muµμ]?A", typed):
            how += f" at {self.voltage:g} V"
        return Power(
            values,
            TraceColumn(self.name, "scenario" if given.unit else "file" if typed else None, typed),
            how,
        )

    def stated(self) -> tuple[str, list[str]]:
        """The unit that the header or all the cells state, and the cells without it."""
        name, cells = self.name, self.table.text(self.name)
        per_area = _PER_AREA.search(name)
        typed = per_area[0] if per_area else unit_in(name, "drain") or unit_in(name, "energy")
        if re.search(r"G[a-z]?\([hin]\)$", name):  # in PVGIS's names the brackets hold the plane
            typed = ""
        elif not typed and ends_in_unit(name):
            typed = re.split("[ _]", name)[-1]
        elif typed:
            # A factor belongs to the unit, as in "(0.1 W/m2)". Outside brackets, its meaning is not clear.
            unit = re.escape(typed)
            bracketed = re.search(rf"(?<=[(\[])[^()\[\]]*{unit}[^()\[\]]*(?=[)\]])", name)
            has_factor = re.search(rf"([ x×*][0-9.^-]*[0-9] ?{unit}|{unit} ?[x×*/] ?[0-9])", name)
            typed = bracketed[0].strip() if bracketed else name if has_factor else typed
        split = [split_unit(cell) for cell in cells]
        units = {unit for cell, (_, unit) in zip(cells, split, strict=True) if not is_gap(cell)}
        if (
            len(units) == 1
            and (own := units.pop())
            and typed.replace("w", "W") in ("", own.replace("w", "W"))
        ):
            return own, [number for number, _ in split]
        return typed, cells

    def refuse_unit_elsewhere(self) -> None:
        for row, word in self.table.units_in_remarks():
            unit = _MULTIPLE.sub(r"\2", word)
            if _PER_AREA.fullmatch(unit) or fits("drain", unit) or (fits("energy", unit) and unit != "%"):
                cause = f"the column has no unit, and row {row} speaks of {word}"
                plain = self.line("W/m2" if self.keys.panel else "W")
                raise self.refusal(cause, f"Under `harvest`, write {listed([self.line(word), plain], 'or')}.")

    def unit(self, typed: str) -> _Unit:
        if multiple := _MULTIPLE.fullmatch(typed):
            unit = self.unit(multiple[2])
            return unit._replace(factor=unit.factor * float(multiple[1]))
        if found := _PER_AREA.fullmatch(typed):
            symbol = found["unit"].lower()
            factor = (
                _PREFIXES[found["prefix"]] * (1e4 if found["centi"] else 1) * (HOUR if "h" in symbol else 1)
            )
            if found["per"]:
                return _Unit(factor / {"s": 1, "h": HOUR, "d": DAY}[found["per"][0].lower()], True)
            return _Unit(factor, True, symbol == "j" or "h" in symbol)
        if lux := _LUX.fullmatch(typed):
            line = self.line(f"{number(_WATTS_PER_LUX * (1000 if lux[1] else 1), 2)} W/m2")
            remedy = f"For daylight, at about 120 lx to 1 W/m², write {line} under `harvest`, with a `panel`."
            raise self.refusal("the power in a lux depends on the kind of light", remedy)
        is_energy = fits("energy", typed) and "%" not in typed and not fits("drain", typed)
        try:
            factor = unit_of(
                "energy" if is_energy else "drain", typed, self.voltage, self.name.isupper()
            ).factor
        except ValueError as error:
            cause, _, remedy = str(error).partition(". ")
            if not fits("drain", typed) and not is_energy:
                line = self.line("W/m2" if self.keys.panel else "mW")
                remedy = f"If the column has another unit, give it under `harvest`, as in {line}."
            raise self.refusal(cause, remedy) from None
        return _Unit(factor, per_row=is_energy)

    def interval(self, energy: Floats, seconds: Floats, typed: str) -> float:
        """The seconds in which each row's energy is gathered."""
        steps, changes = np.diff(np.unique(seconds)), np.diff(energy[np.argsort(seconds)])
        usual = float(np.median(steps)) if len(steps) else 0.0
        rises, falls = (changes > 0).sum(), (changes < 0).sum()
        if rises >= 3 and rises > 6 * falls:
            cause = f"these {typed} keep rising, and so may be a running total"
            raise self.refusal(cause, "Give each row's own energy, or else a power.")
        if not usual or np.mean(np.abs(steps - usual) > usual / 20) > 0.2:
            cause = (
                f"the rows are not evenly spaced, so the time in which these {typed} were gathered is unknown"
            )
            raise self.refusal(cause, f"For an hour, write {self.line(f'{typed}/h')} under `harvest`.")
        return usual

    def without_night_offset(self, values: Floats, seconds: Floats, per_area: bool) -> Floats:
        """The values with small negative readings as 0. A large one, or one amid bright rows, is missing."""
        peak = np.nanmax(values, initial=0)
        bright = np.pad(values > peak / 10, 1)
        close = np.pad(np.abs(np.diff(seconds)) <= HOUR, 1)
        by_day = bright[:-2] & bright[2:] & close[:-1] & close[1:]
        small = values >= -(_NIGHT_OFFSET if per_area else _NIGHT_SHARE * peak)
        return np.where(values < 0, np.where(small & ~by_day, 0.0, np.nan), values) + 0.0

    def check_sunlight(self, irradiance: Floats, typed: str) -> None:
        peak = np.nanmax(irradiance, initial=0)
        if peak > _BRIGHTEST:
            remedy = (
                f"Correct the value, or give the column's unit under `harvest`, as in {self.line('mW/m2')}."
            )
            cause = f"{number(peak)} W/m² is far more than the sun gives"
            raise self.refusal(cause, remedy, int(np.nanargmax(irradiance)))
        if not typed and 0 < peak < _DIMMEST_PEAK:
            cause = f"the column has no unit, and its peak of {number(peak)} is very dim for W/m²"
            raise self.refusal(cause, f"Under `harvest`, write {self.line('kW/m2')} or {self.line('W/m2')}.")


def _missing(cells: list[str], values: Floats) -> np.ndarray:
    """The rows that are empty, or have a code such as -9999 or 9999 that lies far from all the readings."""
    missing = np.array([is_gap(cell) for cell in cells])
    coded = np.array([bool(_CODE.fullmatch(cell)) for cell in cells])
    largest = values[~coded].max(initial=0)
    return np.asarray(missing | (coded & ((values < 0) | ((largest > 0) & (values > 5 * largest)))))
