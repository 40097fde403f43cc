"""The commands that write and check scenarios: `wrsn new`, `wrsn check` and `wrsn schema`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from wrsn.cli.options import Changes, PluginFiles, ScenarioFile, Seeds, load_scenario


def new(file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")]) -> None:
    """Write a commented starter scenario that runs as it is."""
    from wrsn.cli.terminal import console, printable
    from wrsn.scenario.loading import write_starter

    write_starter(file)
    console().print(printable(f"Wrote {file}. Next: wrsn run {file}"), soft_wrap=True)


def check(
    scenario: ScenarioFile, seeds: Seeds = None, changes: Changes = None, plugins: PluginFiles = None
) -> None:
    """Validate a scenario, and describe its files, its network and the work. Simulates nothing."""
    from wrsn.cli.diagnosis import print_diagnosis
    from wrsn.experiment.planning.plan import make_plan
    from wrsn.experiment.plugins.discovery import load_plugins
    from wrsn.report.upkeep import check_report_section

    loaded = load_plugins(plugins or [])
    plan = make_plan(load_scenario(scenario, changes, seeds, loaded.registry), loaded)
    check_report_section(plan)
    print_diagnosis(plan)


def schema() -> None:
    """Print the JSON Schema of scenario files, for completion in editors."""
    from wrsn.strategies.config.keys import scenario_schema

    print(json.dumps(scenario_schema(), indent=2))
