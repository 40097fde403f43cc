"""Writes docs/reference/ from the code that declares the keys, presets, metrics, figures and commands.

`make reference` runs it. tests/test_reference.py fails while a page is out of date.
"""

import inspect
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import typer
from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo

from wrsn import report
from wrsn.cli import app
from wrsn.common import limits
from wrsn.common.declarations import declarations, sections_of, tunable_keys
from wrsn.common.quantities import Tunable
from wrsn.common.scales import quantity
from wrsn.common.wording import listed
from wrsn.models.transfer import TRANSFERS_AND_PLUGIN
from wrsn.report.contents import FIGURES
from wrsn.scenario.sections.chargers import ChargersSection
from wrsn.scenario.sections.network import NetworkSection
from wrsn.scenario.sections.report import FigureKeys, ReportSection
from wrsn.scenario.sections.top import Sections
from wrsn.simulation.recording.catalog import BOUND_METRICS, BUILT_IN_METRICS, OTHER_COLUMNS
from wrsn.strategies import StrategyKeys
from wrsn.strategies.config.keys import scenario_schema
from wrsn.strategies.presets import DESCRIBED_PRESETS

FOLDER = Path(__file__).parent / "reference"
PUBLIC_MODULES = ("wrsn", "wrsn.report", "wrsn.analysis", "wrsn.clustering", "wrsn.learning")
NOTICE = "<!-- `make reference` writes this page from the code. Edit the descriptions there. -->"
# A description ends like this where the declared default only stands for one that is worked out later.
STATED_DEFAULT = re.compile(r" The default is (.*)\.$")
LIMITS = {
    "Bytes in a scenario file": limits.MAX_SCENARIO_BYTES,
    "Levels of nesting in a scenario file": limits.MAX_NESTING,
    "Values in a scenario file, with its aliases expanded": limits.MAX_VALUES,
    "Nodes, or targets": limits.MAX_NODES,
    "Rows of a harvest trace": limits.MAX_TRACE_ROWS,
    "Directed radio links, or nodes × sinks": limits.MAX_LINKS,
    "Pairs of a target and a node that senses it": limits.MAX_SENSING_PAIRS,
    "Chargers": limits.MAX_CHARGERS,
    "Runs, which are seeds × strategies × sweep points": limits.MAX_RUNS,
    "Events in a run, changes of the harvest, or the horizon divided by any period": limits.MAX_EVENTS,
}


class Key(NamedTuple):
    name: str  # dotted
    default: str  # in Markdown
    meaning: str


def table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (headings, *rows)]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join(lines)


def page(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *paragraphs]) + "\n"


def as_typed(value: Any, unit: str = "") -> str:
    """Plain data in SI, as a user would type it in a scenario."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(as_typed(item, unit) for item in value) + "]"
    if isinstance(value, dict):
        if not any(value.values()):  # strategies that have no keys of their own
            return as_typed(list(value))
        return "{" + ", ".join(f"{key}: {as_typed(item)}" for key, item in value.items()) + "}"
    if isinstance(value, int | float):
        return quantity(value, unit).replace("²", "^2").replace("⁴", "^4").replace("W m", "W*m")
    return str(value)


def default_of(field: FieldInfo, unit: str) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if value is None or value in ((), {}):
        return ""
    plain = TypeAdapter(field.rebuild_annotation()).dump_python(value)
    return f"`{as_typed(plain, unit)}`"


def is_one_value(section: type[BaseModel]) -> bool:
    """Whether a section is a distribution, which its key's description explains as a whole."""
    return "constant" in section.model_fields


def keys_of(section: type[BaseModel], prefix: str = "", nested: bool = True) -> Iterator[Key]:
    """The keys of a section. With `nested`, each is followed by the keys of the section that it holds."""
    units = {declared.key: declared.unit for declared in declarations(section)}
    for attribute, field in section.model_fields.items():
        name, meaning = field.alias or attribute, field.description or ""
        inner = [one for one in sections_of(field) if not is_one_value(one)]
        if stated := STATED_DEFAULT.search(meaning):
            yield Key(prefix + name, stated[1], meaning[: stated.start()])
        elif inner and isinstance(field.get_default(call_default_factory=True), BaseModel):
            yield Key(prefix + name, "", meaning)
        else:
            yield Key(prefix + name, default_of(field, units[name]), meaning)
        if nested and len(inner) == 1:
            yield from keys_of(inner[0], f"{prefix}{name}.")


def keys_table(keys: Iterable[Key]) -> str:
    return table(["Key", "Default", "Meaning"], ([f"`{key.name}`", key.default, key.meaning] for key in keys))


def words_in(schema: dict[str, Any]) -> list[str]:
    """The names that a key takes, from its JSON Schema."""
    words = list(schema.get("enum", []))
    if schema.get("type") == "string":
        words += [word for word in schema.get("examples", []) if "%" not in word]
    for inner in filter(None, [*schema.get("anyOf", []), schema.get("items")]):
        words += words_in(inner)
    return words


def with_choices(key: Key, schema: dict[str, Any]) -> Key:
    """The key, with a sentence that lists the names that it takes and that its meaning leaves out."""
    words = words_in(schema)
    others = [f"`{word}`" for word in words if f"`{word}`" not in key.meaning]
    if not others or key.name == "from":  # the presets have their own page
        return key
    opening = "The choices are" if len(others) == len(words) else "It also takes"
    return key._replace(meaning=f"{key.meaning} {opening} {listed(others)}.")


def network_keys() -> list[Key]:
    schemas = scenario_schema()["$defs"]["NetworkSection"]["properties"]
    return [with_choices(key, schemas.get(key.name, {})) for key in keys_of(NetworkSection)]


def strategy_keys() -> list[Key]:
    schemas = scenario_schema()["$defs"]["StrategyKeys"]["properties"]
    return [with_choices(key, schemas[key.name]) for key in keys_of(StrategyKeys, nested=False)]


def scenario_keys_page() -> str:
    network = network_keys()
    parts = [
        "## Top level",
        keys_table(keys_of(Sections, nested=False)),
        "[Strategy keys](strategy-keys.md) and [the keys of `report`](figures.md#options) have their own"
        " pages.",
        "## network",
        keys_table(key for key in network if "." not in key.name),
    ]
    for section in dict.fromkeys(key.name.partition(".")[0] for key in network if "." in key.name):
        own = [key for key in network if key.name.startswith(f"{section}.")]
        parts += [
            f"### network.{section}",
            keys_table(key._replace(name=key.name.partition(".")[2]) for key in own),
        ]
    usual_model = ChargersSection().transfer.model
    parts += [
        "## chargers",
        keys_table(keys_of(ChargersSection)),
        "### chargers.transfer",
        f"Each `model` has its own keys. The default model is `{usual_model}`.",
    ]
    for model in TRANSFERS_AND_PLUGIN.values():
        keys = {key.name: key for key in keys_of(model.Keys)}
        parts += [keys.pop("model").meaning, keys_table(keys.values())]
    return page(
        "Scenario keys",
        "[Scenario files](../scenario.md) explains how to write units, places and distributions. A key with"
        " no default is not set unless you give it. A required key is required only if its section is there.",
        *parts,
        "## Limits",
        table(["What", "At most"], ([what, f"{most:,}"] for what, most in LIMITS.items())),
        f"A quantity in SI units must be 0, or lie between {limits.SMALLEST:g} and {limits.LARGEST:g}.",
    )


def range_text(span: Tunable, unit: str) -> str:
    text = f"`{as_typed(span.low, unit)}` to `{as_typed(span.high, unit)}`"
    if span.above:
        text += f", above `{span.above}`"
    return f"{text}, on a log scale" if span.log else text


def strategy_keys_page() -> str:
    units = {declared.key: declared.unit for declared in declarations(StrategyKeys)}
    ranges = tunable_keys(StrategyKeys).items()
    return page(
        "Strategy keys",
        "These keys go on a strategy, or under `strategy_defaults`. A [preset](presets.md) sets some of them."
        " [Strategies](../strategies.md#keys) says which value wins, and gives the exact rules.",
        keys_table(strategy_keys()),
        "## Tuning ranges",
        "[`wrsn tune`](../tuning.md) searches these ranges, for each key that a strategy uses.",
        table(["Key", "Range"], ([f"`{key}`", range_text(span, units[key])] for key, span in ranges)),
    )


def prose(docstring: str) -> str:
    return " ".join(docstring.split())


def presets_page() -> str:
    rows = []
    for name, preset in DESCRIBED_PRESETS.items():
        keys = ", ".join(f"`{key}: {as_typed(value)}`" for key, value in preset.keys.items())
        rows.append([f"`{name}`", prose(preset.meaning.partition("\n\n")[0]), keys])
    return page(
        "Presets",
        "A preset is a named set of [strategy keys](strategy-keys.md). Its other keys keep their defaults."
        " [Strategies](../strategies.md) says which presets to start with, and gives the exact rules.",
        table(["Preset", "Meaning", "Keys that it sets"], rows),
    )


def metrics_page() -> str:
    def metrics_table(metrics: dict[str, Any]) -> str:
        rows = ([f"`{name}`", one.title, one.better or "", one.meaning] for name, one in metrics.items())
        return table(["Column", "Title", "Better", "Meaning"], rows)

    return page(
        "List of metrics",
        "These are the columns of `runs.csv` and the keys of `run.summary`. A name ends in its SI unit, and a"
        " share runs from 0 to 1. A value is empty if its event did not happen. [Metrics](../metrics.md)"
        " explains how to compare them, and where they mislead.",
        metrics_table(BUILT_IN_METRICS),
        "## Bounds",
        "These columns need `bound: true`. See [the bounds](../bounds.md).",
        metrics_table(BOUND_METRICS),
        "## Other columns",
        table(["Column", "Meaning"], ([f"`{name}`", meaning] for name, meaning in OTHER_COLUMNS.items())),
    )


def figures_page() -> str:
    rows = []
    for name in FIGURES:
        draw = getattr(report, name)
        meaning = prose((inspect.getdoc(draw) or "").partition("Args:")[0]).replace("Draws", "It shows", 1)
        own = [key for key in inspect.signature(draw).parameters if key not in ("results", "ax", "options")]
        rows.append([f"`{name}`", meaning, ", ".join(f"`{key}`" for key in own)])
    schemas = scenario_schema()["$defs"]["ReportSection"]["properties"]
    options = [with_choices(key, schemas[key.name]) for key in keys_of(ReportSection, nested=False)]
    return page(
        "Figures and their options",
        "[Make figures and tables](../figures.md) shows how to use them.",
        "## Figures",
        table(["Figure", "Meaning", "Its own keywords in Python"], rows),
        "## Options",
        "These keys go under `report` in a scenario. Most are also keywords in Python, and"
        " [options of `wrsn report`](commands.md#wrsn-report). These apply to the whole report:",
        keys_table(key for key in options if key.name not in FigureKeys.model_fields),
        "These can also be given to single figures, under `per_figure`:",
        keys_table(key for key in options if key.name in FigureKeys.model_fields),
    )


def option_row(option: Any) -> list[str]:
    meaning, _, stated = (option.help or "").partition("[default: ")
    default = option.default.value if isinstance(option.default, Enum) else option.default
    if option.param_type_name == "argument":
        return [f"`{option.metavar}`", "required", meaning]
    value = option.metavar or ""
    if isinstance(option.default, Enum):
        value = "{" + ",".join(choice.value for choice in type(option.default)) + "}"
    usage = " ".join([", ".join([*option.opts, *option.secondary_opts]), value]).strip()
    declared = "" if default is None or default is False else f"`{default}`"
    return [f"`{usage}`", stated.removesuffix("]") or declared, meaning.strip()]


def commands_page() -> str:
    parts = []
    for name, command in typer.main.get_command(app).commands.items():
        parts += [f"## wrsn {name}", *map(prose, (command.help or "").split("\n\n"))]
        if command.params:
            parts.append(table(["Argument", "Default", "Meaning"], map(option_row, command.params)))
    return page(
        "Commands",
        "`wrsn COMMAND --help` prints the same text. The exit status is 0 on success, 1 if a run failed, 2"
        " for bad input and 130 after Ctrl-C.",
        *parts,
    )


def python_page() -> str:
    parts = []
    for name in PUBLIC_MODULES:
        module = import_module(name)
        names = ", ".join(f"`{name}.{one}`" for one in module.__all__)
        parts += [f"## {name}", prose((module.__doc__ or "").partition("\n\n")[0]), names]
    return page(
        "Python API",
        "These are the public names. Each has a docstring with its arguments and its result, which `help()`"
        " prints. In the site that `make docs` builds, each name links to its docstring."
        " [Outputs](../outputs.md#python) has a first example.",
        *parts,
    )


PAGES = {
    "scenario-keys.md": scenario_keys_page,
    "strategy-keys.md": strategy_keys_page,
    "presets.md": presets_page,
    "metrics.md": metrics_page,
    "figures.md": figures_page,
    "commands.md": commands_page,
    "python.md": python_page,
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file, write in PAGES.items():
        (FOLDER / file).write_text(write(), encoding="utf-8", newline="\n")
