"""Mamdani's fuzzy inference, with which many papers rank nodes."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from wrsn.common.arrays import Floats
from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem, suggest

Terms = Mapping[str, Sequence[float]]

# The two points of Gauss's rule in an interval from 0 to 1. It is exact for the lines here, times x.
_GAUSS = 0.5 + np.array([-1, 1]) / 12**0.5


class Mamdani:
    """A table of fuzzy rules, which turns arrays of inputs into one array of outputs.

    A rule is as strong as the least of its memberships, and cuts its output term off at that height. The
    result is the exact centroid of the area under all the cut terms.

    Args:
        inputs: the terms of each input, by name. A term is a trapezoid (a, b, c, d) that rises from a to b
            and falls from c to d, or a triangle (a, b, d). A value outside all terms is moved to the nearest
            corner, so give the outer terms a flat end, as in (0, 0, 1).
        output: the terms of the output.
        rules: the output's term for a term of each input, in the order of `inputs`. None stands for any term.

    Examples:
        >>> import wrsn
        >>> two = {"low": (0, 0, 1), "high": (0, 1, 1)}
        >>> priority = wrsn.Mamdani({"energy": two}, two, {"low": "high", "high": "low"})
        >>> priority(energy=[0, 0.5]).round(3).tolist()
        [0.667, 0.5]
    """

    def __init__(
        self,
        inputs: Mapping[str, Terms],
        output: Terms,
        rules: Mapping[tuple[str | None, ...], str] | Mapping[str, str],
    ) -> None:
        self._inputs = {name: _corners(f"inputs.{name}", terms) for name, terms in inputs.items()}
        self._output = _corners("output", output)
        self._rules: list[tuple[list[tuple[str, int]], int]] = []  # the terms by their rows
        for causes, effect in rules.items():
            place, terms = f"the rule {causes!r}", causes if isinstance(causes, tuple) else (causes,)
            if len(terms) != len(inputs):
                remedy = f"Give a term or None for each of {listed(inputs)}."
                raise InputError(Problem(place, "it does not fit the inputs", remedy))
            named = [(name, term) for name, term in zip(inputs, terms, strict=True) if term is not None]
            rows = [(name, _row(place, term, inputs[name])) for name, term in named]
            self._rules.append((rows, _row(place, effect, output)))
        self._fixed_bends = np.union1d(self._output, _crossings(self._output))

    def __call__(self, **values: ArrayLike) -> Floats:
        """Applies the rules.

        Args:
            **values: a number or an array for each input. NumPy must be able to broadcast them together.

        Returns:
            The output, in the shape of the inputs.
        """
        if values.keys() != self._inputs.keys():
            raise InputError(
                Problem("the values", "these are not the inputs", f"Give {listed(self._inputs)}.")
            )
        try:
            arrays = np.broadcast_arrays(
                *(np.asarray_chkfinite(np.clip(values[name], -1e300, 1e300), float) for name in self._inputs)
            )
        except (TypeError, ValueError):
            remedy = "Give numbers with no NaN, in arrays of one shape."
            raise InputError(Problem("the values", "they cannot be used", remedy)) from None
        flat = {name: array.ravel() for name, array in zip(self._inputs, arrays, strict=True)}
        heights = self._heights(flat)
        if len(silent := np.flatnonzero(~(heights.max(axis=1) > 0))):
            where = listed(f"{name} = {column[silent[0]]:g}" for name, column in flat.items())
            raise InputError(
                Problem(
                    "rules", f"no rule holds for {where}", "Add a rule, or give the outer terms a flat end."
                )
            )
        return self._centroids(heights).reshape(arrays[0].shape)

    def _heights(self, values: Mapping[str, Floats]) -> Floats:
        """The (samples, terms) heights at which the rules cut the output's terms off."""
        memberships = {
            name: _memberships(corners, values[name].clip(corners.min(), corners.max()))
            for name, corners in self._inputs.items()
        }
        count = len(next(iter(values.values())))
        heights = np.zeros((count, len(self._output)))
        for causes, effect in self._rules:
            strength = np.min([np.ones(count), *(memberships[name][:, row] for name, row in causes)], axis=0)
            heights[:, effect] = np.maximum(heights[:, effect], strength)
        return heights

    def _centroids(self, heights: Floats) -> Floats:
        """The outline is straight between its bends: corners, crossings, and where an edge meets a cut."""
        a, b, c, d = self._output.T
        cuts, count = heights[:, :, None], len(heights)
        at_cuts = np.hstack([a + cuts * (b - a), d - cuts * (d - c)]).reshape(count, 2 * len(a) ** 2)
        bends = np.sort(np.hstack([at_cuts, np.tile(self._fixed_bends, (count, 1))]), axis=1)
        widths = np.diff(bends, axis=1)[:, :, None]
        points = bends[:, :-1, None] + widths * _GAUSS
        outline = np.minimum(_memberships(self._output, points), heights[:, None, None, :]).max(axis=-1)
        areas = outline * widths
        return np.asarray((areas * points).sum(axis=(1, 2)) / areas.sum(axis=(1, 2)))


def _corners(place: str, terms: Terms) -> Floats:
    """The (terms, 4) corners of trapezoids."""
    rows = []
    for name, given in terms.items():
        corners = np.asarray(given, dtype=float).ravel()
        is_shape = len(corners) in (3, 4) and np.isfinite(corners).all() and corners[0] < corners[-1]
        if not is_shape or (np.diff(corners) < 0).any():
            remedy = "Give three or four finite corners, from left to right."
            raise InputError(Problem(f"{place}.{name}", f"{given!r:.60} is no triangle or trapezoid", remedy))
        rows.append(corners[[0, 1, -2, -1]])
    if not rows:
        raise InputError(Problem(place, "there are no terms", "Give such as {'low': (0, 0, 1)}."))
    return np.array(rows)


def _row(place: str, term: str, terms: Terms) -> int:
    if term not in terms:
        raise InputError(Problem(place, f"there is no term {term!r}", suggest(str(term), terms)))
    return list(terms).index(term)


def _memberships(corners: Floats, values: Floats) -> Floats:
    """The membership of each value in each term, which is a new last axis."""
    a, b, c, d = corners.T
    x = values[..., None]
    rising = np.where(x >= b, 1, (x - a) / np.where(b > a, b - a, np.inf))
    falling = np.where(x <= c, 1, (d - x) / np.where(d > c, d - c, np.inf))
    return np.asarray(np.minimum(rising, falling).clip(min=0))


def _crossings(corners: Floats) -> list[float]:
    """Where two of the terms' edges cross. An edge is at `foot + height * run`."""
    edges = [edge for a, b, c, d in corners.tolist() for edge in ((a, b - a), (d, c - d))]
    found = []
    for (foot, run), (other_foot, other_run) in itertools.combinations(edges, 2):
        if run != other_run and 0 < (height := (other_foot - foot) / (run - other_run)) < 1:
            found.append(foot + height * run)
    return found
