"""The pages in docs/reference/ agree with the code, and the code describes all that they list."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from ruamel.yaml import YAML

import wrsn
from wrsn.report.plotting.formats import DEFAULT_FORMATS
from wrsn.scenario.sections.report import ReportSection
from wrsn.scenario.sections.top import Sections
from wrsn.strategies import StrategyKeys
from wrsn.strategies.config.keys import scenario_schema

ROOT = Path(__file__).parents[1]
script = SimpleNamespace(**runpy.run_path(str(ROOT / "docs/write_reference.py")))
NETWORK = {"network": {"nodes": {"count": 100}, "harvest": {"peak": "1 mW"}}}


def typed_default(key):
    """The default that the reference shows, read as YAML. None if it is given in words."""
    code = re.fullmatch(r"`([^`]+)`", key.default)
    return YAML(typ="safe").load(code[1]) if code else None


@pytest.mark.parametrize("file", script.PAGES)
def test_the_page_is_up_to_date(file):
    assert (script.FOLDER / file).read_text(encoding="utf-8") == script.PAGES[file](), "Run `make reference`."


@pytest.mark.parametrize("file", [file for file in script.PAGES if file != "python.md"])
def test_every_row_has_a_meaning_that_ends_as_a_sentence(file):
    tables = re.findall(r"^(\|.*Meaning.*)\n.*\n((?:\|.*\n)+)", script.PAGES[file](), re.MULTILINE)
    assert tables
    for headings, rows in tables:
        column = headings.strip("| ").split(" | ").index("Meaning")
        cells = [row[2:-2].split(" | ") for row in rows.splitlines()]
        assert [row[0] for row in cells if not row[column].endswith(".")] == []


def test_every_column_of_a_run_is_listed():
    summary = wrsn.simulate(NETWORK, "none").summary
    assert [name for name in summary if f"| `{name}` |" not in script.metrics_page()] == []


def test_typing_the_defaults_of_a_scenario_changes_nothing():
    keys = [
        *script.keys_of(Sections),
        *script.keys_of(type(wrsn.load(NETWORK).chargers.transfer), "chargers.transfer."),
    ]
    typed = {key.name: typed_default(key) for key in keys if typed_default(key) is not None}
    assert typed["network.battery.capacity"] == "10.8 kJ" and typed["horizon"] == "365 d"
    del typed["network.nodes.groups"]  # the default layout refuses it
    of_runs = {key: value for key, value in typed.items() if not key.startswith(("report.", "tuned."))}
    plain, explicit = wrsn.load(NETWORK), wrsn.load(NETWORK, of_runs)
    assert explicit.identity() == plain.identity()
    assert (explicit.seeds, explicit.strategies) == (plain.seeds, plain.strategies)


def test_the_defaults_of_a_strategy_read_back_as_they_are_declared():
    typed = {key.name: typed_default(key) for key in script.strategy_keys() if typed_default(key) is not None}
    assert typed["threshold"] == "40 %" and "clusters" not in typed
    assert StrategyKeys.model_validate(typed).model_dump() == StrategyKeys().model_dump()


def test_the_default_formats_are_those_that_a_report_writes():
    (formats,) = [key for key in script.keys_of(ReportSection) if key.name == "formats"]
    assert typed_default(formats) == list(DEFAULT_FORMATS)


def test_editors_get_the_descriptions():
    schema = scenario_schema()
    sections = [schema, *(schema["$defs"][name] for name in ("NetworkSection", "Radio", "StrategyKeys"))]
    keys = [pair for section in sections for pair in section["properties"].items()]
    assert [name for name, about in keys if not about.get("description")] == []
