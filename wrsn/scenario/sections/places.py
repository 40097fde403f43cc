"""Sinks, depots and the corners of obstacles: meters, latitude and longitude, or a row of the node file."""

from typing import Annotated, Any

from pydantic import PlainValidator, ValidationInfo, WithJsonSchema

from wrsn.common.arrays import Point
from wrsn.common.quantities import ShownIn
from wrsn.common.units import split_quantity, to_si
from wrsn.readers.degrees import to_angle

_FORMS = "Write [x, y], {lat: 41.9, lon: -87.6}, or {id: NAME} for a sink's row in the node file."


def as_places(value: Any) -> list[Any]:
    """One place or a list of them, as a list."""
    several = (
        isinstance(value, list | tuple) and value and all(isinstance(v, list | tuple | dict) for v in value)
    )
    return list(value) if several else [value]


def sink_ids(value: Any) -> tuple[str, ...]:
    return tuple(str(place["id"]) for place in as_places(value) if isinstance(place, dict) and "id" in place)


def _place(value: Any, info: ValidationInfo) -> Point:
    context = info.context or {}
    table = context.get("nodes")
    if isinstance(value, list | tuple) and len(value) == 2:
        if table is not None and table.projection is not None and all(type(v) in (int, float) for v in value):
            raise ValueError(
                "the nodes are in degrees, so bare numbers could be degrees or meters. Write {lat: ...,"
                " lon: ...}, or give the unit for meters east and north of the nodes' center."
            )
        return to_si(value[0], "length"), to_si(value[1], "length")
    if not isinstance(value, dict) or set(value) not in ({"id"}, {"lat", "lon"}):
        raise ValueError(f"{value!r:.60} is not a place. {_FORMS}")
    if context.get("unreadable"):
        return 0.0, 0.0  # the node file's own fault is reported instead
    if "id" in value:
        if table is None or str(value["id"]) not in context["sink_ids"]:
            raise ValueError(f"an id must be that of a sink's row in the node file. {_FORMS}")
        x, y = table.sinks[context["sink_ids"].index(str(value["id"]))]
    elif table is None or table.projection is None:
        raise ValueError("degrees need a node file with latitude and longitude. Write [x, y] in meters.")
    else:
        x, y = table.projection.to_meters(
            _degrees(value["lat"], "lat", 90), _degrees(value["lon"], "lon", 180)
        )
    return float(x), float(y)


def _degrees(value: Any, axis: str, most: int) -> float:
    angle = to_angle(value) if isinstance(value, str) else None
    if angle is not None and (angle.side is None or angle.side.axis == axis) and "," not in value:
        number, unit = angle.degrees, ""
    else:
        exact, unit = split_quantity(value, "41.9")
        number = float(exact)
    if unit not in ("", "°", "deg") or abs(number) > most:
        raise ValueError(f"{value!r:.60} is out of range. Give degrees from -{most} to {most}.")
    return number


def _places(value: Any, info: ValidationInfo) -> tuple[Point, ...]:
    return tuple(_place(place, info) for place in as_places(value))


def _depot(value: Any, info: ValidationInfo) -> Point:
    if len(as_places(value)) > 1:
        raise ValueError(
            "these are several places. Write `chargers` as a list, with a section for each depot."
        )
    return _place(value, info)


def _polygons(value: Any, info: ValidationInfo) -> tuple[tuple[Point, ...], ...]:
    from wrsn.models.obstacles import fault_of

    def is_list_of_places(given: Any) -> bool:
        return isinstance(given, list | tuple) and all(isinstance(one, list | tuple | dict) for one in given)

    if not (isinstance(value, list | tuple) and all(map(is_list_of_places, value))):
        raise ValueError("these are not polygons. Give a list of them, such as [[[0, 0], [9, 0], [9, 9]]].")
    polygons = tuple(tuple(_place(corner, info) for corner in polygon) for polygon in value)
    for number, polygon in enumerate(polygons, 1):
        if not (info.context or {}).get("unreadable") and (fault := fault_of(polygon)):
            raise ValueError(f"obstacle {number} is no polygon: {fault}. List its corners in their order.")
    return polygons


_SCHEMA = WithJsonSchema(
    {"type": ["array", "object"], "examples": [["100 m", "100 m"], {"lat": 41.9, "lon": -87.6}]}
)
Place = Annotated[Point, PlainValidator(_depot), _SCHEMA, ShownIn("m")]
Places = Annotated[tuple[Point, ...], PlainValidator(_places), _SCHEMA, ShownIn("m")]
Polygons = Annotated[
    tuple[tuple[Point, ...], ...],
    PlainValidator(_polygons),
    WithJsonSchema({"type": "array", "examples": [[[[0, 0], [9, 0], [9, 9]]]]}),
    ShownIn("m"),
]
