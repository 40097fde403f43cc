"""What the name of a column says: which quantity it holds, and how surely."""

import re
from enum import IntEnum
from typing import NamedTuple

POSITION = ("x", "y", "lat", "lon")
METERS, DEGREES = ("x", "y"), ("lon", "lat")
MEASURED = ("rate", "energy", "capacity", "drain")


class Certainty(IntEnum):
    """How surely a column's name means a quantity. Of two columns, the one with the lower value is read."""

    NAMED = 0
    """One of the quantity's own names."""
    USUAL = 1
    """Another name with one meaning."""
    POSSIBLE = 2
    """It may be the quantity, so its owner is asked."""


# Compared in lower case, without spaces or punctuation. Of several columns of ids, the earlier name wins.
_NAMED = {
    "id": "id nodeid moteid sensorid deviceid targetid stationid siteid node mote sensor device target"
    " nodeno nodenumber name nodename sensorname label mac macaddress eui64 no nr number index #"
    " 编号 节点编号 节点 名称 序号",
    "x": "x xpos posx xposition positionx xcoord coordx xcoordinate coordinatex xloc locx xlocation"
    " locationx nodex xd east easting utmx x坐标 横坐标",
    "y": "y ypos posy yposition positiony ycoord coordy ycoordinate coordinatey yloc locy ylocation"
    " locationy nodey yd north northing utmy y坐标 纵坐标",
    "lat": "lat latitude gpslat gpslatitude 纬度 传感器纬度",
    "lon": "lon lng long longitude gpslon gpslongitude 经度 传感器经度",
    "z": "z zpos posz zcoord zcoordinate zd height altitude alt elevation elev ele depth"
    " z坐标 高度 海拔 高程",
    "rate": "rate datarate bitrate traffic trafficrate generationrate datagenerationrate",
    "energy": "energy initialenergy initenergy energyinitial energyinit startenergy e0 einit"
    " residualenergy remainingenergy currentenergy batteryenergy 初始能量",
    "capacity": "capacity batterycapacity energycapacity maxenergy energymax emax 电池容量",
    "drain": "drain drainrate powerdrain powerdraw consumption consumptionrate powerconsumption"
    " energyconsumption energyconsumptionrate 功耗",
}
_USUAL = {
    "id": "传感器 节点号",
    "x": "utme utmeast utmeasting eastings pointx xcoor xutm 坐标x 东坐标",
    "y": "utmn utmnorth utmnorthing northings pointy ycoor yutm 坐标y 北坐标",
    "lat": "北纬 南纬",
    "lon": "gpslng gpslong 东经 西经",
    "rate": "数据率 数据速率 数据产生率 数据产生速率 数据生成率 数据生成速率",
    "energy": "eo 能量 剩余能量 当前能量 电池能量",
    "capacity": "最大能量 最大电量 最大容量",
    "drain": "能耗 能耗率 能耗速率 能量消耗 能量消耗率 能量消耗速率 消耗功率"
    " 消耗速率 耗电速率 耗电率 平均功耗",
}
# These have one meaning with a unit that fits, as in Load (mW), and may have others without.
_WITH_A_UNIT = {
    "energy": "residual remaining initial stored eres soc stateofcharge 电量 剩余电量 初始电量 当前电量",
    "capacity": "cap 容量",
    "drain": "load draw currentdraw averagecurrent avgcurrent ecr 负载 电流 工作电流 平均电流 耗电量",
}
QUANTITIES = tuple(_NAMED)

_OWNER = re.compile(r"^(node|sensor|mote|传感器节点|传感器|节点)的?")
_DEGREES_AT_THE_END = {
    "lat": re.compile(r"((^[ns]|[\W_])lat|latitude|纬度)$", re.IGNORECASE),
    "lon": re.compile(r"((^[ew]|[\W_])(lon|lng|long)|longitude|经度)$", re.IGNORECASE),
}
# Words that make a column of numbers a question. The first quantity that has one is the likeliest.
_HINTS = {
    "drain": r"drain|power|consum|discharg|usage|watt|verbrauch|leistung|\b(load|draw|current$|pwr)\b"
    r"|能耗|功耗|消耗|耗电|功率|电流|负载",
    "capacity": r"[ck]apa[cz]|\bcap\b|容量",
    "energy": r"en[er]{1,3}g|bat+er|akku|residual|remaining|joule|\b(e|bat+|soc|charge)\b|能量|电量|电池",
    "rate": r"traffic|throughput|bandwidth|packet|payload|message|byte|interval"
    r"|\b(rates?|pkts?|pps|msgs?|bits?)\b|速率|流量|吞吐|数据量|数据包",
    "z": r"altitud|height|elevation|depth|höhe|\b(z|alt|elev|a?msl|a[gs]l)\b|高度|海拔|高程",
}
_BRACKETS = re.compile(r"(.*)[(\[（【](.*)[)\]）】]")
BOUNDARY = re.compile(
    r"[\s_/.,:-]+|(?<=[a-z])(?=[A-Z]|[mkuµ][WJA]h?$)|(?<=[一-鿿])(?=[A-Za-z])|(?=[%°])|(?<=[a-z])(?=milli|micro|kilo)"
)
LONGEST_NAME = 100


class Meaning(NamedTuple):
    """What a column's name says. `unit` is as typed and may be none. A lower `rank` is a plainer name."""

    quantity: str
    unit: str
    certainty: Certainty = Certainty.NAMED
    rank: int = 0


def _by_name(synonyms: dict[str, str], certainty: Certainty) -> dict[str, Meaning]:
    return {
        name: Meaning(quantity, "", certainty, rank)
        for quantity, names in synonyms.items()
        for rank, name in enumerate(names.split())
    }


_OWN_NAMES = _by_name(_NAMED, Certainty.NAMED)
_ALL_NAMES = _by_name(_WITH_A_UNIT, Certainty.POSSIBLE) | _by_name(_USUAL, Certainty.USUAL) | _OWN_NAMES


def bracketed(name: str) -> tuple[str, str] | None:
    """A name and what it has in brackets: ("x ", "km") for "x (km)"."""
    found = _BRACKETS.fullmatch(name) if len(name) <= LONGEST_NAME else None
    return (found[1], found[2].strip()) if found else None


def meaning(name: str) -> Meaning | None:
    """The quantity whose name `name` starts with, and the rest, which has yet to prove to be a unit."""
    name = name.strip()
    if len(name) > LONGEST_NAME:
        return None
    if in_brackets := bracketed(name):
        splits = [in_brackets]
    else:
        gaps = reversed(list(BOUNDARY.finditer(name)))
        splits = [(name[: gap.start()], name[gap.end() :]) for gap in gaps]
        # Punctuation does not count in a name, but a closing % is a unit.
        splits.insert(len(splits) if name.endswith("%") else 0, (name, ""))
    for head, rest in splits:
        said = _look_up(head)
        if said is None or (said.quantity == "id" and rest and not in_brackets):
            continue
        if said.certainty == Certainty.POSSIBLE and rest:
            said = said._replace(certainty=Certainty.USUAL)
        return said._replace(unit=re.sub(r"^in[ _]", "", rest.strip()))
    return None


def _look_up(typed: str) -> Meaning | None:
    name = re.sub(r"[\W_]", "", typed.lower()) or typed
    if name in _ALL_NAMES:
        return _ALL_NAMES[name]
    for axis, ending in _DEGREES_AT_THE_END.items():
        if ending.search(typed.strip()):
            return Meaning(axis, "", Certainty.USUAL)
    said = _ALL_NAMES.get(_OWNER.sub("", name))
    return said and said._replace(certainty=max(said.certainty, Certainty.USUAL))


def resembles(name: str) -> str | None:
    """The quantity that a word in an unknown name may stand for."""
    text = BOUNDARY.sub(" ", name[:LONGEST_NAME]).lower()
    return next((quantity for quantity, words in _HINTS.items() if re.search(words, text)), None)
