"""Times that a trace gives as numbers, such as 6.5 or 0630, and the unit that they have."""

import re
from dataclasses import dataclass

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.clock import DAY, HOUR
from wrsn.common.wording import listed
from wrsn.errors import InputError
from wrsn.models.harvest.trace import Trace
from wrsn.readers import Table
from wrsn.readers.cells import split_unit
from wrsn.readers.nodes.values import scaled
from wrsn.readers.source import quoted
from wrsn.readers.traces.columns import columns_line

# The seconds in each unit, and the words for it.
UNITS = {
    "ms": (1e-3, "ms|msecs?|millis(econds?)?|毫秒"),
    "µs": (1e-6, "[uµμ]s|micros(econds?)?"),
    "ns": (1e-9, "ns|nanos(econds?)?"),
    "s": (1.0, "s|secs?|seconds?|秒"),
    "min": (60.0, "mins?|mn|minutes?|分钟?"),
    "h": (HOUR, "h|hh|hrs?|hours?|hour of (the )?(day|year)|时|小时"),
    "d": (DAY, "d|dy|dd|days?|日|天"),
    "wk": (7 * DAY, "wk|weeks?"),
}
# A time of day written as one number, and the factor that makes hhmmss of it.
CLOCK_FORMS = {"hhmm": 100, "hhmmss": 1, "hh.mm": 10_000}
_BRACKETS = re.compile(r"(.*?)\s*[(\[（]([^(\[（]*)[)\]）]")
_ZONE_OR_FORM = re.compile(r"(?i:utc|gmt|local|lst|ts\b|[ymdh]{2}.*[ymdhs]{2})|[A-Z]{2,3}T$")


def words_and_unit(name: str) -> tuple[str, str]:
    """A column's name in lower case, and what it has in brackets: ("time stamp", "h") for "TimeStamp (h)"."""
    found = _BRACKETS.fullmatch(name[:200])
    stem, unit = found.groups() if found else (name[:200], "")
    return " ".join(re.split(r"[ _/]+|(?<=[a-z])(?=[A-Z][a-z])", stem)).lower().strip(), unit.strip()


@dataclass(frozen=True)
class TimeColumns:
    """A trace's columns of time. `unit` is what the scenario says of them, if anything."""

    table: Table
    keys: Trace.Keys
    unit: str

    def values(self, name: str) -> tuple[Floats, str]:
        """A column of numbers, and the unit that the scenario, its header or its cells give it."""
        cells, (stem, bracketed) = self.table.text(name), words_and_unit(name)
        numbers, units = zip(*map(split_unit, cells), strict=True)
        stated = (text for text in (self.unit, bracketed) if _called(text) or not _ZONE_OR_FORM.match(text))
        typed = next(filter(None, stated), "") or _called(stem) or _called(stem.rpartition(" ")[2])
        if len(set(units)) == 1 and units[0] and _called(typed) in ("", _called(units[0])):
            cells, typed = list(numbers), units[0]
        if typed and not _called(typed):
            raise self.ask_unit(name, f"{quoted(typed)} is not a unit of time", ["h"])
        values, problems = self.table.parse(name, cells)
        self.table.source.refuse(problems)
        unit = _called(typed) or _form_of_padded(cells, values)
        if not unit:
            self._refuse_unit_elsewhere(name)
        return values, unit

    def in_seconds(self, name: str, values: Floats, unit: str) -> Floats:
        if unit in UNITS:
            return scaled(values, UNITS[unit][0])
        seconds = _clock_seconds(values, unit)
        self.refuse_unread(name, np.isnan(seconds), f"{unit}, with minutes below 60")
        return seconds

    def since_midnight(self, name: str) -> Floats:
        """The seconds of a column that stands beside a date."""
        values, unit = self.values(name)
        if not unit:
            distinct, latest = np.unique(values), values.max()
            forms = [form for form in CLOCK_FORMS if not np.isnan(_clock_seconds(values, form)).any()]
            even = np.allclose(np.diff(distinct, 2), 0, atol=0.01)
            if latest <= 24 and ((values % 1 == 0).all() or (latest > 1 and (even or "hh.mm" not in forms))):
                unit = "h"
            elif latest > 1440 and "hhmm" in forms:  # too large for the minutes of a day
                unit = "hhmm"
            else:
                fitting = [each for each in ("d", "h", "min", "s") if latest * UNITS[each][0] <= DAY]
                raise self.ask_unit(name, "the time of day has no unit", [*fitting[:1], *forms[:1]] or ["s"])
        return self.in_seconds(name, values, unit)

    def ask_unit(self, name: str, cause: str, units: list[str]) -> InputError:
        lines = listed([columns_line(self.keys, "time", name, unit) for unit in units], "or")
        remedy = f"Give its unit under `harvest`, as in {lines}."
        return InputError(self.table.source.problem(cause, remedy, column=name))

    def refuse_unread(self, name: str, unread: np.ndarray, example: str) -> None:
        table, cells = self.table, self.table.text(name)
        remedy = f"Write every time in one form, such as {example}."
        causes = {row: f"{quoted(cells[row])} cannot be read as a time" for row in np.flatnonzero(unread)}
        table.source.refuse(
            table.source.problem(cause, remedy, table.rows[row], name) for row, cause in causes.items()
        )

    def _refuse_unit_elsewhere(self, name: str) -> None:
        for row in self.table.remarks:
            for word in re.findall(r"\bin (\w+)", " ".join(row.cells)):
                if _called(word) not in ("", "s"):
                    cause = f"the column has no unit, and row {row.number} speaks of {word}"
                    raise self.ask_unit(name, cause, [_called(word), "s"])


def _called(word: str) -> str:
    """The unit or the form that a word stands for, or nothing."""
    word = word.lower()
    units = (unit for unit, (_, names) in UNITS.items() if re.fullmatch(names, word))
    return word if word in CLOCK_FORMS else next(units, "")


def _form_of_padded(cells: list[str], values: Floats) -> str:
    """ "hhmm" or "hhmmss" if the cells have that length and some begin with a zero, as 0630 does.

    Otherwise "".
    """
    form = {4: "hhmm", 6: "hhmmss"}.get(len(cells[0]), "")
    padded = all(cell.isdigit() and len(cell) == len(form) for cell in cells) and min(cells)[0] == "0"
    return form if padded and not np.isnan(_clock_seconds(values, form)).any() else ""


def _clock_seconds(values: Floats, form: str) -> Floats:
    """The seconds since midnight, with NaN for a value that is no time in that form."""
    digits = (values * CLOCK_FORMS[form]).round(6)
    hours, minutes, seconds = digits // 10_000, digits // 100 % 100, digits % 100
    whole = digits % (1 if form == "hhmmss" else 100) == 0
    valid = (digits >= 0) & (digits <= 240_000) & (minutes < 60) & (seconds < 60) & whole
    return np.where(valid, hours * HOUR + minutes * 60 + seconds, np.nan)
