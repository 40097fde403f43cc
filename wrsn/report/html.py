"""report.html: one file that needs no network and runs no script."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from io import StringIO

from jinja2 import Environment, StrictUndefined
from ruamel.yaml import YAML

from wrsn.experiment import Results
from wrsn.report.text.markup import PaperTable


@dataclass(frozen=True)
class Picture:
    """A figure on the page, with the names of its files under figures/."""

    title: str
    caption: str
    inches: float
    png: bytes
    files: list[str]


def render_page(
    results: Results,
    columns: Sequence[str],
    labels: Mapping[str, str] | None,
    tables: Sequence[PaperTable],
    pictures: Sequence[Picture],
    absent: Mapping[str, str],
    methods: str,
    settings: Sequence[PaperTable],
) -> str:
    """The answer on each of `columns`, then the tables, figures, warnings, methods and scenario."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    template = environment.from_string(files(__package__).joinpath("report.html.jinja").read_text("utf-8"))
    scenario, yaml = StringIO(), YAML(typ="safe")
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(results.scenario, scenario)
    caveats = [note for column in columns for note in results.notes_on(column)]
    return template.render(
        results=results,
        verdicts=[results.verdict_on(column, labels) for column in columns],
        warnings=[*dict.fromkeys([*caveats, *results.notes]), *results.failures[:10]],
        tables=tables,
        pictures=pictures,
        absent=absent,
        methods=methods,
        settings=settings,
        scenario=scenario.getvalue(),
    )
