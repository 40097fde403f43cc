"""Where a file's rows lie in meters, and the questions about that."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem
from wrsn.readers import Table
from wrsn.readers.cells import is_measurement, kind_of
from wrsn.readers.degrees import is_angle
from wrsn.readers.nodes.columns import Assignment
from wrsn.readers.nodes.headers import DEGREES, METERS, POSITION
from wrsn.readers.nodes.table import MAX_RADIUS, Projection
from wrsn.readers.nodes.units import Unit, fits, is_in_degrees, unit_in, unit_of
from wrsn.readers.nodes.values import Column, read_if_sound, with_cell_unit
from wrsn.readers.source import column_label, quoted

# As degrees, a field up to this wide is a region. Wider ones cannot be told from a room in meters.
_WIDEST_REGION = 5.0
# Ordinary maps and the Earth's shape stay within this share of true distances.
_SCALE_TOLERANCE = 0.01
_METERS_PER_DEGREE = 111_000
_NUMBER = r"[-+]?[0-9]+(?:\.[0-9]+)?"
_PACKED = re.compile(
    r"(?i:(?:SRID=[0-9]+;)?POINT ?Z? ?)?"
    rf"[(\[]? ?{_NUMBER}(?:°? ?[NSEW]?[,; ] ?{_NUMBER}){{1,2}}°? ?[NSEW]? ?[)\]]?"
)
_WHOLE = re.compile(r"[0-9]+(\.0*)?")
_AXIS_WORDS = [
    re.compile(rf"(?<![a-z])({words})(?![a-z])", re.IGNORECASE)
    for words in ("x|e|east(ing)?", "y|n|north(ing)?")
]


def settle_position(assignment: Assignment, degrees_wanted: bool) -> None:
    """Refuses a table without a position, and asks about x and y that may be degrees or out of scale."""
    table, found = assignment.table, assignment.found
    if found.keys() & set(POSITION) not in (set(METERS), set(DEGREES)):
        raise InputError(_missing(assignment))
    if "x" not in found:
        # The s of s_lat is no hemisphere beside s_lon.
        if re.match(r"(?i)([sw][\W_]*)lat\w*,\1l", f"{found['lat'].name},{found['lon'].name}"):
            found |= {axis: Column(found[axis].name) for axis in DEGREES if axis not in assignment.settled}
        return
    pair = found["x"].name, found["y"].name
    meters, degrees = _both(table, found, METERS), _both(table, assignment.second_position, DEGREES)
    unitless = all(with_cell_unit(table, axis, found[axis], None)[0].unit == Unit() for axis in METERS)
    if meters is not None and degrees is not None:
        # Map programs repeat the degrees under X and Y.
        if unitless and np.allclose(np.sort(meters), np.sort(degrees), 0, 1e-3):
            del found["x"], found["y"]
            found |= assignment.second_position
            return
        assignment.questions += _disagreement(assignment, meters, degrees[:, 1], degrees[:, 0])
    elif unitless and (degrees_wanted or _in_degrees(table, pair)):
        cause = "the nodes are in degrees" if degrees_wanted else "x and y look like degrees"
        raise table.source.error(f"{cause}, and no unit is stated", _offers(assignment, pair, {}, True))


def _both(table: Table, columns: Mapping[str, Column], axes: tuple[str, str]) -> Floats | None:
    """The (n, 2) values of two columns, if both are there and have no faults."""
    read = [read_if_sound(table, axis, columns[axis]) for axis in axes if axis in columns]
    sound = [values for values in read if values is not None]
    return np.column_stack(sound) if len(sound) == 2 else None


def _missing(assignment: Assignment) -> Problem:
    table, found = assignment.table, assignment.found
    cause = "a position needs the columns x and y, or else lat and lon"
    if assignment.in_order:
        return table.source.problem(cause, "Name one of the two pairs in `columns`.")
    others = {column.name for quantity, column in found.items() if quantity not in POSITION}
    free = [name for name in table.names if name not in others]
    numeric = [name for name in free if kind_of(table.text(name)[-1]) == "number"]
    packed = [name for name in free if name not in numeric and _PACKED.fullmatch(table.text(name)[-1][:200])]
    if packed:
        cause = f"the position is packed in one cell, as in {quoted(table.text(packed[0])[-1])}"
        remedy = "Split it into two columns, headed x and y for meters, or lat and lon for degrees."
        return table.source.problem(cause, remedy, column=packed[0])

    if table.header is None:
        cause = f"there are {len(table.names)} columns and no header, so it is not known which are x and y"
    else:
        cause += f", and the table has {', '.join(map(quoted, table.names[:20]))}"
    if len(numeric) < 2:
        return table.source.problem(cause, "Give the table two such columns of numbers.")

    offers = []
    for pair in _likely_pairs(table, numeric):
        first = table.names[0]
        has_ids = table.header is None and first not in pair and _could_be_ids(table.text(first))
        offers.append(_offers(assignment, pair, {"id": first} if has_ids else {}, _in_degrees(table, pair)))
    if table.header is None and len(table.names) > 2:
        offers.append(f"A column called _ is ignored, and the names are {listed(assignment.wanted)}.")
    return table.source.problem(cause, " ".join(offers))


def _likely_pairs(table: Table, numeric: list[str]) -> list[tuple[str, str]]:
    """The columns that may be the position, the likeliest first."""
    xs, ys = ([name for name in numeric if word.search(name)] for word in _AXIS_WORDS)
    if xs and ys and xs[0] != ys[0]:
        return [(xs[0], ys[0])]
    pairs = list(pairwise(numeric[:20]))
    first = table.text(table.names[0])
    if len(pairs) > 1 and numeric[0] == table.names[0] and _could_be_ids(first):
        # Whole numbers in order are ids. In any other order they may as well be x.
        in_order = first == sorted(first, key=lambda cell: (len(cell), cell))
        whole_beside = all(map(_WHOLE.fullmatch, table.text(numeric[1])))
        return pairs[:2] if whole_beside and not in_order else [pairs[1], pairs[0]]
    varying = (pair for pair in pairs if all(len(set(table.text(name))) > 1 for name in pair))
    return [next((pair for pair in varying if _in_degrees(table, pair)), pairs[0])]


def _could_be_ids(cells: list[str]) -> bool:
    """Whether the cells could be ids, which are distinct texts or whole numbers."""
    distinct = all(cells) and len(set(cells)) == len(cells)
    return distinct and all(_WHOLE.fullmatch(cell) or not is_measurement(cell) for cell in cells)


def _says_degrees(table: Table, pair: tuple[str, str]) -> bool:
    return all(is_in_degrees(name) or is_angle(table.text(name)[-1]) for name in pair)


def _in_degrees(table: Table, pair: tuple[str, str]) -> bool:
    """Whether two columns seem to be degrees.

    They do if the file says so, or if in meters they would be a tiny field far from (0, 0).
    """
    positions = _both(table, dict(zip(METERS, map(Column, pair), strict=True)), METERS)
    if positions is None or _says_degrees(table, pair):
        return _says_degrees(table, pair)
    nearest, farthest = np.sort(np.abs(positions).max(axis=0))
    width = np.ptp(positions, axis=0).max()
    finer_than_a_decimeter = (np.abs(positions - positions.round(1)) > 1e-9).any()
    tiny = width < 1 or (width < min(_WIDEST_REGION, farthest / 4) and finer_than_a_decimeter)
    remarked = any(word.lower().startswith("deg") for _, word in table.units_in_remarks())
    return bool(1 < farthest <= 360 and nearest <= 90 and ((width and tiny) or remarked))


def _offers(assignment: Assignment, pair: tuple[str, str], ids: dict[str, str], degrees: bool) -> str:
    """A sentence for each way in which the two columns can be read."""
    table, (first, second) = assignment.table, pair
    readings = {}
    if degrees and _reads_as(table, "lon", first) and _reads_as(table, "lat", second):
        readings["longitude and latitude"] = DEGREES
    if degrees and _reads_as(table, "lat", first) and _reads_as(table, "lon", second):
        readings["latitude and longitude"] = DEGREES[::-1]
    if _says_degrees(table, pair):
        if not readings:
            return "Head the two columns lat and lon."
    elif degrees:
        readings["x and y in meters"] = "x_m", "y_m"
    else:
        readings["x and y" if unit_in(first, "x") else "x and y in meters"] = METERS
    subject, sentences = f"{column_label(first)} and {column_label(second)}", []
    for words, axes in readings.items():
        line = assignment.line(ids | dict(zip(axes, pair, strict=True)))
        sentences.append(f"If {subject} are {words}, write {line}.")
        subject = "they"
    return " ".join(sentences)


def _reads_as(table: Table, axis: str, name: str) -> bool:
    typed = unit_in(name, axis)
    return (
        fits(axis, typed) and read_if_sound(table, axis, Column(name, unit_of(axis, typed, None))) is not None
    )


def _disagreement(assignment: Assignment, positions: Floats, lat: Floats, lon: Floats) -> Iterator[Problem]:
    """A question if x and y do not fit the file's degrees.

    Only their sizes are compared, since a map may be turned or shifted.
    """
    true = Projection.around(lat, lon).positions(lat, lon)
    size, true_size = (float(np.sqrt(places.var(axis=0).sum())) for places in (positions, true))
    both = np.concatenate([lat, lon])
    decimals = next((count for count in range(9) if np.allclose(both, both.round(count), 0, 1e-10)), 9)
    rounding = _METERS_PER_DEGREE * 10.0**-decimals / 2
    # One latitude and longitude for all rows is that of the site.
    if true_size > rounding / 1000 and abs(size - true_size) > _SCALE_TOLERANCE * true_size + rounding:
        degrees = {axis: column.name for axis, column in assignment.second_position.items()}
        meters = {axis: assignment.found[axis].name for axis in METERS}
        cause = f"the distances of x and y are {size / true_size:.3g} times those of latitude and longitude"
        remedy = f"To read the degrees, write {assignment.line(degrees)}."
        remedy += f" To read x and y, write {assignment.line(meters)}."
        yield assignment.table.source.problem(cause, remedy)


def place_rows(
    table: Table, values: Mapping[str, Floats], projection: Projection | None, targets: bool
) -> tuple[Floats, Projection | None]:
    """Every row's position, (n, 2) in m, and the projection if they were in degrees."""
    if "x" in values:
        return np.column_stack([values["x"], values["y"]]), None
    source = table.source
    if targets and projection is None:
        raise source.error("the targets are in degrees, but the nodes are not", "Give both in the same way.")
    projection = projection or Projection.around(values["lat"], values["lon"])
    positions = projection.positions(values["lat"], values["lon"])
    radii = np.hypot(*positions.T)
    if not radii.max() <= MAX_RADIUS:
        cause = (
            f"this place is {radii.max() / 1000:,.0f} km from the center of the nodes, and the limit for a"
            f" flat map is {MAX_RADIUS / 1000:,.0f} km"
        )
        remedy = "Check its latitude and longitude, their signs and their order, or delete the row."
        raise source.error(cause, remedy, table.rows[int(radii.argmax())])
    return positions, projection
