"""The arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from wrsn.scenario import Scenario
    from wrsn.strategies import Registry

ScenarioFile = Annotated[Path, typer.Argument(metavar="SCENARIO", help="A scenario file in YAML.")]
Out = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The folder for results. [default: results/NAME]")
]
Seeds = Annotated[
    int | None, typer.Option("--seeds", metavar="N", min=1, help="Use the seeds 0 to N - 1 instead.")
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change one key, such as chargers.count=2. May be repeated."
    ),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", metavar="N", min=1, help="Processes to use. [default: all cores]")
]
Dask = Annotated[
    str | None, typer.Option("--dask", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]
PluginFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin", metavar="FILE", help="A Python file with your own schedulers or methods. May be repeated."
    ),
]
NoReport = Annotated[bool, typer.Option("--no-report", help="Write no figures, tables or report.html.")]


def load_scenario(
    path: Path, changes: list[str] | None = None, seeds: int | None = None, registry: "Registry | None" = None
) -> "Scenario":
    """The scenario in `path`, with `--set` and `--seeds` applied.

    If it has faults, those of its strategies, which may use `registry`, are reported with them.
    """
    from wrsn.scenario import load, parse_override
    from wrsn.strategies import resolve_all

    overrides: dict[str, Any] = dict(map(parse_override, changes or []))
    if seeds is not None:
        overrides["seeds"] = seeds
    return load(path, overrides, check=lambda sound: resolve_all(sound, registry))
