"""A scenario's keys, their values and its sweep points in words, for verdicts, tables and figures."""

import json
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any

from wrsn.common.declarations import declarations
from wrsn.common.language import ENGLISH
from wrsn.common.scales import quantity
from wrsn.common.wording import counted, in_sentence, listed
from wrsn.experiment.storage.manifest import Manifest, SweepPoint
from wrsn.scenario import Scenario
from wrsn.strategies import StrategyKeys

_TITLES = {
    key: title for section in (Scenario, StrategyKeys) for key, title, _ in declarations(section) if title
}
_TITLES |= {
    "network.traffic.rate.lognormal.mean": "Mean traffic rate",
    "network.traffic.rate.lognormal.sigma": "Sigma of the log traffic rate",
}


def key_name(key: str, say: Callable[..., str] = ENGLISH.say) -> str:
    """The title of a dotted scenario key: "Charger speed" for chargers.speed."""
    section, _, rest = key.partition(".")
    if section == "strategies" and "." in rest:
        name, _, option = rest.partition(".")
        return say("{key} of {strategy}", key=key_name(option, say), strategy=name)
    row, _, inner = rest.partition(".")
    if section == "chargers" and row.isdecimal():
        return say("{key} of kind {row}", key=key_name(f"chargers.{inner}".rstrip("."), say), row=row)
    if section == "feature_weights" and rest:
        return say("Weight of {feature}", feature=rest.replace("_", " "))
    if section == "parameters" and rest:  # a plug-in's own name for it, which may be a symbol such as k
        return rest.replace("_", " ").capitalize() if len(rest) > 2 and rest.islower() else rest
    if section == "strategy_defaults" and rest:
        return key_name(rest, say)
    words = {"network": rest, "chargers": f"charger {rest}"}.get(section) or key
    return say(_TITLES.get(key, words.replace(".", " ").replace("_", " ").strip().capitalize()))


def spelled(value: Any, unit: str) -> str:
    """A number, a point, a distribution or a name as text. Text that carries its own unit stays as typed."""
    match value:
        case {"uniform": [low, high]}:
            return f"uniform from {spelled(low, unit)} to {spelled(high, unit)}"
        case {"lognormal": {"mean": mean, **rest}}:
            return f"log-normal with mean {spelled(mean, unit)} and σ = {spelled(rest.get('sigma', 1), '')}"
        case {"distance": distance, "loss": loss}:
            return f"{loss} at {spelled(distance, 'm')}"
        case [{"distance": _}, *_]:
            return listed(spelled(point, unit) for point in value)
        case Mapping():
            return ", ".join(f"{key} {spelled(item, unit)}" for key, item in value.items())
        case [list() | tuple(), *_]:
            return listed(spelled(point, unit) for point in value)
        case [int() | float() as x, int() | float() as y] if unit == "m":
            return f"({quantity(x, unit)}, {quantity(y, unit)})"
        case list() | tuple():
            return f"({', '.join(spelled(item, unit) for item in value)})"
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return quantity(value, unit)
    return "none" if value is None else str(value)


def swept_unit(manifest: Manifest, key: str) -> str:
    """The unit of a swept key's column, with "%" where its values were written as shares."""
    if all(str(value).strip().endswith("%") for value in manifest.scenario["sweep"][key]):
        return "%"
    if key.endswith((".initial", ".revive_at")):
        return manifest.swept[key] or "J"
    return manifest.swept[key]


def swept_text(key: str, cell: Any, unit: str) -> str:
    """A swept value from the tables as figures print it."""
    value = decoded(cell)
    if key.endswith(".file"):
        return file_name(value)
    if key == "network.obstacles":
        return str(len(value)) if value else "none"
    if isinstance(value, list) and key.endswith((".field", ".features")):
        return (" × " if key.endswith(".field") else " + ").join(spelled(item, unit) for item in value)
    return spelled(value, unit)


def file_name(path: Any) -> str:
    """A file's name without the folders of its author's machine."""
    if isinstance(path, list):  # replicates
        return listed(map(file_name, path)) if len(path) <= 3 else f"{len(path)} files"
    return PurePath(str(path).replace("\\", "/")).name


def decoded(cell: Any) -> Any:
    """A swept value from the tables, where all but numbers and names are JSON."""
    try:
        return json.loads(cell) if isinstance(cell, str) and (cell[:1] in "[{" or cell == "null") else cell
    except ValueError:
        return cell


def value_text(manifest: Manifest, key: str, value: Any) -> str:
    """One value of a swept key in words. Values that would read alike stay as the tables have them."""
    cells = dict.fromkeys(point.values[key] for point in manifest.points)
    texts = {cell: swept_text(key, cell, swept_unit(manifest, key)) for cell in cells}
    if len(set(texts.values())) == len(texts):
        return texts[value]
    return f"set {list(cells).index(value) + 1}" if key == "network.obstacles" else str(value)


def point_text(manifest: Manifest, point: SweepPoint) -> str:
    """A sweep point for a sentence, such as "50 nodes and charger speed = 5 m/s"."""
    nouns = {
        "network.nodes.count": "node",
        "chargers.count": "charger",
        "strategy_defaults.clusters": "cluster",
    }
    return listed(
        counted(value, nouns[key])
        if key in nouns and isinstance(value, int)
        else f"{in_sentence(key_name(key))} = {value_text(manifest, key, value)}"
        for key, value in point.values.items()
    )
