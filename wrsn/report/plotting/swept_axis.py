"""The x axis of a swept key: a scale for numbers, or a row of names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from wrsn.common.scales import Scale, number
from wrsn.errors import InputError, Problem
from wrsn.experiment.results.key_words import swept_unit
from wrsn.report.plotting.axes import log_axis, spans_decades, whole_ticks
from wrsn.report.plotting.canvas import Canvas

_CHARACTERS_AN_INCH = 16
_DOUBLED_THRICE = 7.9  # a sweep over 1, 2, 4 and 8 is meant for a log scale


@dataclass(frozen=True)
class SweptAxis:
    """Where each value of the key stands. Only on a scale can points be joined by a line."""

    places: dict[Any, float]
    title: str
    is_scale: bool


def swept_axis(canvas: Canvas, axes: Axes, key: str, inches: float) -> SweptAxis:
    """A scale if the key's values are numbers, or if `xticks` gives a number for each."""
    shown, ticks = canvas.shown, canvas.options.get("xticks") or []
    values, numbers = shown.values(key), _as_numbers(ticks)
    if shown.is_numeric(key):
        if ticks and not numbers:
            raise InputError(Problem("xticks", f"the axis of {key} is a scale", "Give numbers."))
        scale = canvas.scale(values, swept_unit(shown.results.manifest, key))
        axis = _on_a_scale(canvas, axes, key, {value: value for value in values}, scale, inches)
        if numbers:
            axes.set_xticks(numbers, [number(tick, 6) for tick in numbers])
        return axis
    if not numbers:
        return named_axis(canvas, axes, key, inches)
    shown.rename(key, ticks)
    return _on_a_scale(canvas, axes, key, dict(zip(values, numbers, strict=True)), Scale("", 1), inches)


def named_axis(canvas: Canvas, axes: Axes, key: str, inches: float) -> SweptAxis:
    """An axis with an evenly spaced place for each value."""
    if ticks := canvas.options.get("xticks"):
        canvas.shown.rename(key, ticks)
    texts, title = value_names(canvas, key, as_numbers=not ticks)
    name_ticks(canvas, axes, texts, inches)
    return SweptAxis(
        {value: row for row, value in enumerate(canvas.shown.values(key))}, title, is_scale=False
    )


def value_names(canvas: Canvas, key: str, as_numbers: bool = True) -> tuple[list[str], str]:
    """A text for each value of a swept key, and its title. The unit of numbers goes into the title."""
    shown, values = canvas.shown, canvas.shown.values(key)
    if not (as_numbers and shown.is_numeric(key)):
        return [shown.text(key, value) for value in values], shown.title(key)
    scale = canvas.scale(values, swept_unit(shown.results.manifest, key))
    return [number(value / scale.size, 4) for value in values], scale.title(shown.title(key))


def name_ticks(canvas: Canvas, axes: Axes, texts: Sequence[str], inches: float) -> None:
    """Names at x = 0, 1, ..., slanted if they do not fit side by side."""
    room = _CHARACTERS_AN_INCH * (inches - 0.4) / len(texts)
    if max((len(word) for text in texts for word in text.split()), default=0) <= room:
        axes.set_xticks(range(len(texts)), [canvas.wrap(text, max(round(room), 1)) for text in texts])
    else:
        labels = [canvas.wrap(text, 24) for text in texts]
        axes.set_xticks(range(len(texts)), labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.5, len(texts) - 0.5)
    canvas.axes_of_names.add("x")


def _as_numbers(ticks: Sequence[float | str]) -> list[float]:
    """The values as numbers, if all of them are numbers."""
    try:
        numbers = [float(tick) for tick in ticks]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def _on_a_scale(
    canvas: Canvas, axes: Axes, key: str, numbers: dict[Any, float], scale: Scale, inches: float
) -> SweptAxis:
    places = np.sort(list(numbers.values())) / scale.size
    gaps, margin = np.diff(places), 0.04 + 0.12 / inches
    uneven = len(places) > 2 and spans_decades(places, _DOUBLED_THRICE) and bool(gaps.max() > 3 * gaps.min())
    title = scale.title(canvas.shown.title(key))
    if canvas.is_logarithmic("x", uneven, places):
        log_axis(axes.xaxis, places[0], places[-1], most=round(2.5 * inches), margin=margin)
        gaps, title = np.diff(np.log(places)), canvas.say("{title}, log scale", title=title)
    else:
        room = margin * (np.ptp(places) or abs(places[0]) or 1)
        axes.set_xlim(places[0] - room, places[-1] + room)
        if (places == places.round()).all():
            whole_ticks(axes.xaxis)
    labels = [number(place, 4) for place in places]
    if not len(gaps) or gaps.min() / gaps.sum() * (inches - 0.6) > 0.06 * max(map(len, labels)) + 0.03:
        axes.set_xticks(places, labels)
        axes.set_xticks([], minor=True)
    return SweptAxis({value: place / scale.size for value, place in numbers.items()}, title, is_scale=True)
