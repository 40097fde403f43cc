"""What the name of a column says: which quantity, and in which unit."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from wrsn.values.units import unit_factor

# Compared in lower case, without spaces or punctuation. Of several columns of ids, the earlier name wins.
_SYNONYMS = {
    "id": "id nodeid moteid sensorid deviceid targetid stationid siteid node mote sensor device target"
    " nodeno nodenumber name nodename sensorname label mac macaddress eui64 no nr number index #"
    " 编号 节点编号 节点 名称 序号",
    "x": "x xpos posx xposition positionx xcoord coordx xcoordinate coordinatex xloc locx xlocation"
    " locationx nodex xd east easting utmx x坐标 横坐标",
    "y": "y ypos posy yposition positiony ycoord coordy ycoordinate coordinatey yloc locy ylocation"
    " locationy nodey yd north northing utmy y坐标 纵坐标",
    "lat": "lat latitude gpslat gpslatitude 纬度 传感器纬度",
    "lon": "lon lng long longitude gpslon gpslongitude 经度 传感器经度",
    "rate": "rate datarate bitrate traffic trafficrate generationrate datagenerationrate",
    "energy": "energy initialenergy initenergy energyinitial energyinit startenergy e0 einit"
    " residualenergy remainingenergy currentenergy batteryenergy 初始能量",
    "capacity": "capacity batterycapacity energycapacity maxenergy energymax emax 电池容量",
    "drain": "drain drainrate powerdrain powerdraw consumption consumptionrate powerconsumption"
    " energyconsumption energyconsumptionrate 功耗",
}
_NAMES = {name: (ours, rank) for ours, names in _SYNONYMS.items() for rank, name in enumerate(names.split())}
QUANTITIES = tuple(_SYNONYMS)

# Words that may mean one of our quantities, or something else.
_HINTS = {"battery": "energy", "e": "energy", "power": "drain"} | {name: name for name in QUANTITIES[5:]}
_KINDS = {
    "x": "length",
    "y": "length",
    "rate": "rate",
    "energy": "energy",
    "capacity": "energy",
    "drain": "power",
}
_DEGREES = {"", "°", "deg", "degree", "degrees", "dd", "decimal degrees", "wgs84", "度"}
# Headers are often all in one case. Of these, the other reading (a megawatt, a millibit) fits no sensor.
_CASELESS = {
    unit.lower(): unit
    for unit in [
        "J",
        "kJ",
        "uJ",
        "Wh",
        "mWh",
        "kWh",
        "Ah",
        "mAh",
        "W",
        "mW",
        "uW",
        "kW",
        "J/s",
        "A",
        "mA",
        "uA",
        "bit/s",
        "kbit/s",
        "Mbit/s",
    ]
}
_BIT_RATES = {"BPS": "bps", "KBPS": "kbps", "MBPS": "Mbps", "mbps": "Mbps"}
_BRACKETS = re.compile(r"(.*?)[(\[（](.*)[)\]）]")
_BOUNDARY = re.compile(r"[\s_/.,:-]+|(?<=[a-z])(?=[A-Z])")


class Meaning(NamedTuple):
    """`unit` is as typed and may be none. A lower `rank` is a plainer name."""

    quantity: str
    unit: str
    rank: int = 0


def meaning(name: str) -> Meaning | None:
    """The quantity whose name `name` starts with, and the rest, which has yet to prove to be a unit."""
    name = name.strip()
    if len(name) > 100:
        return None
    if bracketed := _BRACKETS.fullmatch(name):
        splits = [(bracketed[1], bracketed[2])]
    else:
        gaps = reversed(list(_BOUNDARY.finditer(name)))
        splits = [(name, ""), *((name[: gap.start()], name[gap.end() :]) for gap in gaps)]
    for head, unit in splits:
        ours, rank = _NAMES.get(re.sub(r"[\W_]", "", head.lower()) or head, ("", 0))
        if ours and not (ours == "id" and unit and not bracketed):
            return Meaning(ours, re.sub(r"^in[ _]", "", unit.strip()), rank)
    return None


def resembles(name: str) -> str | None:
    """The quantity that an unknown name may stand for, which it would be rash to ignore."""
    for word in re.findall(r"[a-z]+", _BOUNDARY.sub(" ", name[:100]).lower()):
        if word in _HINTS:
            return _HINTS[word]
        if near := get_close_matches(word, ("energy", "capacity"), n=1, cutoff=0.82):
            return str(near[0])
    return None


def unit_of(name: str, said: Meaning, voltage: float | None) -> tuple[str, float]:
    """The unit as we spell it and its factor to SI or degrees, or a ValueError with cause and remedy."""
    quantity, unit = said.quantity, re.sub(r"[ _]per[ _]|_", "/", said.unit)
    if quantity in ("lat", "lon") and unit.lower() not in _DEGREES:
        raise ValueError(f"{unit!r} is not degrees. Give decimal degrees, with south and west negative.")
    if quantity not in _KINDS or not unit:
        return "", 1.0
    if name.isupper() and unit == "MJ":
        raise ValueError(
            "in capitals, MJ may be millijoules or megajoules. Write mJ, or MJ after lower case."
        )
    kind = _KINDS[quantity]
    if kind == "length" or (unit.isalpha() and len(unit) > 4):
        unit = unit.lower()
    unit = _CASELESS.get(unit.lower()) or _BIT_RATES.get(unit) or {"mj": "mJ"}.get(unit, unit)
    if kind == "power" and re.fullmatch("[muµμ]?A", unit):
        if voltage is None:
            raise ValueError(f"{unit} is a current. Add network.battery.voltage, such as 3 V.")
        return f"{unit} at {voltage:g} V", unit_factor(f"{unit[:-1]}W", kind) * voltage
    factor = unit_factor(unit, kind, voltage)
    return (f"{unit} at {voltage:g} V" if unit.endswith("Ah") else unit), factor
