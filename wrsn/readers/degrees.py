"""Latitudes and longitudes as people write them: -9.25, 9.25°W, W 9° 15.0′ or 9:15:00."""

import re
from typing import NamedTuple


class Hemisphere(NamedTuple):
    axis: str
    sign: int


HEMISPHERES = {
    name: Hemisphere(axis, sign)
    for names, axis, sign in (
        ("north n 北纬 北", "lat", 1),
        ("south s 南纬 南", "lat", -1),
        ("east e 东经 东", "lon", 1),
        ("west w 西经 西", "lon", -1),
    )
    for name in names.split()
}
_SIDE = "|".join(HEMISPHERES)
_PART = r"[0-9]+(?:[.,][0-9]+)?"
_ANGLE = re.compile(
    rf"(?P<before>{_SIDE})? ?(?P<sign>[-+−])? ?(?P<degrees>{_PART})"
    rf"(?:(?: ?(?:[°º˚度:]|deg|d) ?|[ -])(?P<minutes>{_PART})"
    rf"(?:(?: ?(?:['′’´分:]|(?P<lettered>m)) ?|[ -])(?P<seconds>{_PART})"
    # After 30m, the s of 15s is seconds and not south.
    r"(?(lettered)s?| ?(?:[\"″”秒]|['′’´]{2})?)| ?['′’´分m])?| ?(?:[°º˚度]|deg(?:rees)?))?"
    rf" ?(?P<after>{_SIDE})?",
    re.IGNORECASE,
)
_SURELY_AN_ANGLE = re.compile(r"[°º˚度]|[0-9][.,: ][0-9]+ ?[NSEW]$|^[NSEW] ?[0-9]+[.,: ][0-9]")


class Angle(NamedTuple):
    """A latitude or a longitude.

    `degrees` is negative to the south and west. `side` is the hemisphere, if the text names it.
    """

    degrees: float
    side: Hemisphere | None


def to_angle(text: str) -> Angle | None:
    """The angle that a text gives, or None if it is no angle or contradicts itself."""
    text = " ".join(text.split())
    found = _ANGLE.fullmatch(text)
    if found is None or (found["before"] and found["after"]):
        return None
    side = HEMISPHERES.get((found["before"] or found["after"] or "").lower())
    typed = [part for part in found.group("degrees", "minutes", "seconds") if part]
    parts = [float(part.replace(",", ".")) for part in typed]
    if not all(map(str.isdigit, typed[:-1])) or max(parts[1:], default=0) > 60:
        return None
    # With a hemisphere, a minus may repeat it or reverse it. Without one, 12-05-20 is a date.
    negative = found["sign"] in ("-", "−")
    if (side and negative) or (not side and "-" in text[1:]):
        return None
    degrees = sum(part / 60**place for place, part in enumerate(parts))
    if negative or (side and side.sign < 0):
        degrees = -degrees
    return Angle(degrees, side)


def is_angle(cell: str) -> bool:
    """Whether `cell` can be nothing but an angle, unlike the id N1 or the time 9:15."""
    return _SURELY_AN_ANGLE.search(cell) is not None and to_angle(cell) is not None
