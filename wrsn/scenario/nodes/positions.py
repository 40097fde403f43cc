"""Where a file's rows lie in meters, and the questions about that."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from wrsn.arrays import Floats
from wrsn.errors import InputError, Problem
from wrsn.scenario.nodes.advice import DEGREES, METERS, POSITION
from wrsn.scenario.nodes.columns import Assignment
from wrsn.scenario.nodes.projection import MAX_RADIUS, Projection
from wrsn.scenario.nodes.units import Unit, fits, is_in_degrees, unit_in, unit_of
from wrsn.scenario.nodes.values import Column, read_if_sound
from wrsn.tables import Table
from wrsn.tables.cells import is_measurement
from wrsn.tables.degrees import is_angle
from wrsn.tables.source import column_label, quoted
from wrsn.wording import listed

# As meters, a field narrower than this has no room for two sensors.
_NARROWEST_FIELD = 0.1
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


def check_position(assignment: Assignment) -> None:
    """Refuses a table without one pair of position columns, and then one with other problems."""
    if assignment.found.keys() & set(POSITION) not in (set(METERS), set(DEGREES)):
        raise InputError(_missing(assignment))
    assignment.table.source.refuse(assignment.problems)


def _missing(assignment: Assignment) -> Problem:
    table, found = assignment.table, assignment.found
    cause = "a position needs the columns x and y, or else lat and lon"
    if assignment.given is not None and not isinstance(assignment.given, Mapping):
        return table.source.problem(cause, "Name one of the two pairs in `columns`.")
    others = {column.name for quantity, column in found.items() if quantity not in POSITION}
    free = [name for name in table.names if name not in others]
    numeric = [name for name in free if is_measurement(table.text(name)[-1])]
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
    first = table.text(numeric[0])
    ids_first = len(pairs) > 1 and numeric[0] == table.names[0] and all(map(_WHOLE.fullmatch, first))
    ids_first = ids_first and _could_be_ids(first)
    in_degrees = [pair for pair in (pairs[1:] if ids_first else pairs) if _in_degrees(table, pair)]
    if in_degrees or not ids_first:
        return [(in_degrees or pairs)[0]]
    # Positions may be whole numbers too, but are seldom in order, or beside fractions.
    numbers = list(map(float, first))
    if numbers == sorted(numbers) or not all(map(_WHOLE.fullmatch, table.text(numeric[1]))):
        return [pairs[1], pairs[0]]
    return pairs[:2]


def _could_be_ids(cells: list[str]) -> bool:
    """Distinct texts or whole numbers."""
    distinct = all(cells) and len(set(cells)) == len(cells)
    return distinct and all(_WHOLE.fullmatch(cell) or not is_measurement(cell) for cell in cells)


def _says_degrees(table: Table, pair: tuple[str, str]) -> bool:
    return all(is_in_degrees(name) or is_angle(table.text(name)[-1]) for name in pair)


def _in_degrees(table: Table, pair: tuple[str, str]) -> bool:
    if _says_degrees(table, pair):
        return True
    columns = [read_if_sound(table, "x", Column(name)) for name in pair]
    sound = [column for column in columns if column is not None]
    return len(sound) == 2 and all(map(np.ptp, sound)) and _may_be_degrees(np.column_stack(sound))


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
        line = assignment.advice.line(ids | dict(zip(axes, pair, strict=True)))
        sentences.append(f"If {subject} are {words}, write {line}.")
        subject = "they"
    return " ".join(sentences)


def _reads_as(table: Table, axis: str, name: str) -> bool:
    typed = unit_in(name, axis)
    return (
        fits(axis, typed) and read_if_sound(table, axis, Column(name, unit_of(axis, typed, None))) is not None
    )


def _may_be_degrees(positions: Floats) -> bool:
    """As meters, these would be a small field that lies oddly far from (0, 0)."""
    nearest, farthest = np.sort(np.abs(positions).max(axis=0))
    width = np.ptp(positions, axis=0).max()
    finer_than_a_decimeter = np.abs(positions - positions.round(1)) > 1e-9
    in_range = 1 < farthest <= 360 and nearest <= 90
    small = 0 < width < min(_WIDEST_REGION, farthest / 4)
    odd = (small and (width < 1 or finer_than_a_decimeter.any())) or _cannot_be_meters(positions)
    return bool(in_range and odd)


def _cannot_be_meters(positions: Floats) -> bool:
    """They would all lie within a hand's width, or within a meter and be given to under a millimeter."""
    finer_than_a_millimeter = np.abs(positions - positions.round(3)) > 1e-9
    width = np.ptp(positions, axis=0).max()
    return bool(0 < width < _NARROWEST_FIELD or (0 < width < 1 and finer_than_a_millimeter.mean() > 0.5))


def settle_position(assignment: Assignment, degrees_wanted: bool) -> None:
    """Asks about x and y that may be degrees, and compares the position with a second one."""
    table, found = assignment.table, assignment.found
    if "x" not in found:
        return
    pair = found["x"].name, found["y"].name
    unitless = found["x"].unit == found["y"].unit == Unit()
    x, y = (read_if_sound(table, axis, found[axis]) for axis in METERS)
    second = {axis: read_if_sound(table, axis, column) for axis, column in assignment.second_position.items()}
    lon, lat = second.get("lon"), second.get("lat")
    if x is None or y is None:
        if _says_degrees(table, pair):
            raise table.source.error("x and y are degrees", _offers(assignment, pair, {}, True))
        return

    positions = np.column_stack([x, y])
    doubtful = unitless and _may_be_degrees(positions)
    if lon is not None and lat is not None:
        if doubtful and _cannot_be_meters(positions):
            del found["x"], found["y"]
            found |= assignment.second_position
        else:
            assignment.doubts += _disagreement(assignment, positions, lat, lon)
    elif doubtful or (unitless and degrees_wanted):
        cause = "the nodes are in degrees" if degrees_wanted else "x and y look like degrees"
        remedy = _offers(assignment, pair, {}, True)
        if degrees_wanted or _cannot_be_meters(positions):
            raise table.source.error(f"{cause}, and no unit is stated", remedy)
        assignment.doubts.append(table.source.problem(f"{cause}, but are read as meters", remedy))


def _disagreement(assignment: Assignment, positions: Floats, lat: Floats, lon: Floats) -> Iterator[Problem]:
    """Compares the sizes of the two layouts, since a map may be turned or shifted and still be true."""
    true = Projection.around(lat, lon).positions(lat, lon)
    size, true_size = (float(np.sqrt(places.var(axis=0).sum())) for places in (positions, true))
    both = np.concatenate([lat, lon])
    decimals = next((count for count in range(9) if np.allclose(both, both.round(count), 0, 1e-10)), 9)
    rounding = _METERS_PER_DEGREE * 10.0**-decimals / 2
    # One latitude and longitude for all rows is that of the site.
    if true_size > rounding / 1000 and abs(size - true_size) > _SCALE_TOLERANCE * true_size + rounding:
        degrees = {axis: column.name for axis, column in assignment.second_position.items()}
        meters = {axis: assignment.found[axis].name for axis in METERS}
        cause = (
            f"x and y are read, but they disagree with the file's latitude and longitude: their distances are"
            f" {size / true_size:.3g} times those on the ground"
        )
        line = assignment.advice.line
        remedy = f"To read the degrees, write {line(degrees)}. To keep x and y, write {line(meters)}."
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
