"""The options of a figure: the keywords that it takes, on top of the scenario's `report` section."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wrsn.common.language import Locale
from wrsn.common.scales import UNITS_FOR_DISPLAY
from wrsn.common.wording import one_line
from wrsn.errors import InputError, Problem
from wrsn.report.labels.formulas import formulas_in
from wrsn.report.plotting.style import WIDTHS
from wrsn.scenario.parsing.document import Document, plain
from wrsn.scenario.parsing.validation_errors import problems_in
from wrsn.scenario.sections.report import FigureKeys, ReportSection
from wrsn.strategies import PRESETS

# These suit one figure and seldom the next, so they are not passed down from a report to all its figures.
AXIS_KEYS = ("xlabel", "ylabel", "xlim", "ylim", "xscale", "yscale", "xticks")
OWN_KEYS = {"x", "seed", "layers", "visits", "index"}  # only some figures take these
_BY_NAME = ("labels", "colors", "at")
_NARROWEST, _WIDEST = 3, 20  # inches


# The keywords that every figure takes. The scenario's section declares and describes them.
FIGURE_OPTIONS = {*FigureKeys.model_fields, "language", "style"} - OWN_KEYS


def stored_options(scenario: Mapping[str, Any]) -> dict[str, Any]:
    """The `report` section of a stored scenario, without labels and colors for presets that did not run."""
    stored = _validated(scenario["report"])
    for section in (stored, *stored.get("per_figure", {}).values()):
        for key in section.keys() & {"labels", "colors"}:
            named = section[key].items()
            section[key] = {n: value for n, value in named if n in scenario["strategies"] or n not in PRESETS}
    return stored


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of a figure, checked by the rules of the scenario's `report`.

    Those that are not set are left out.
    """
    given = {key: value for key, value in options.items() if _is_set(value)}
    # Python has more ways to give these than YAML has, and each is checked where it is used.
    as_given = {key: given.pop(key) for key in (*_BY_NAME, "style", "width") if key in given}
    if "per_figure" in given:
        as_given["per_figure"] = {name: checked(each) for name, each in given.pop("per_figure").items()}
    return _validated(plain(given)) | as_given


def layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Merges sets of options.

    Later ones replace earlier ones, but labels, colors and swept values do so name by name.
    """
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            merged[key] = {**merged.get(key, {}), **value} if key in _BY_NAME else value
    return merged


def for_every_figure(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of a report that every figure takes."""
    shared = FIGURE_OPTIONS - set(AXIS_KEYS)
    return {key: value for key, value in options.items() if key in shared}


def figure_options(scenario: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """A figure's keywords, with the scenario's filled in."""
    refuse_unknown(options, FIGURE_OPTIONS)
    return layered(for_every_figure(stored_options(scenario)), checked(options))


def refuse_unknown(options: Iterable[str], known: Iterable[str]) -> None:
    if unknown := set(options) - set(known):
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")


def typed_labels(options: Mapping[str, Any]) -> list[str]:
    """All the text that the user gave for a figure."""
    titles = [options[key] for key in ("xlabel", "ylabel") if key in options]
    return list(map(one_line, [*options.get("labels", {}).values(), *titles, *options.get("xticks", ())]))


def locale_of(options: Mapping[str, Any], one_round: float | None = None) -> Locale:
    units = tuple(options.get("units", ()))
    for unit in units:
        if unit not in UNITS_FOR_DISPLAY:
            remedy = "Use such as s, min, h, d, km, kJ, Wh, mW or kbit/s, or fraction for a share."
            raise InputError(Problem("units", f"values cannot be shown in '{unit}'", remedy))
    formulas = formulas_in(typed_labels(options) if options.get("math") else ())
    return Locale(options.get("language", "en"), units, formulas, one_round)


def inches(width: str | float) -> float:
    """The width of an IEEE column by name, or a number of inches."""
    try:
        value = WIDTHS[width] if isinstance(width, str) and width in WIDTHS else float(width)
    except ValueError:
        value = math.nan
    if not _NARROWEST <= value <= _WIDEST:
        remedy = f"Use single, double, or a number of inches from {_NARROWEST} to {_WIDEST}."
        raise InputError(Problem("width", f"'{width}' is not a figure width", remedy))
    return value


def _is_set(value: object) -> bool:
    return value is not None and not (isinstance(value, list | tuple | dict) and not value)


def _validated(keys: dict[str, Any]) -> dict[str, Any]:
    try:
        return ReportSection.model_validate(keys).model_dump(exclude_none=True)
    except ValidationError as error:
        raise InputError(*problems_in(error, ReportSection, Document({}, "", Path()))) from None
