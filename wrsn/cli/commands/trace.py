"""wrsn trace"""

from pathlib import Path
from typing import Annotated

import typer

from wrsn.cli.options import Changes, PluginFiles, ScenarioFile


def trace(
    scenario: ScenarioFile,
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help="One of the scenario's, or a preset.")
    ] = "fcm",
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="[default: the scenario's first]")
    ] = None,
    first: Annotated[int | None, typer.Option(metavar="N", min=1, help="Show only the first N.")] = None,
    last: Annotated[int | None, typer.Option(metavar="N", min=1, help="Show only the last N.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them as CSV, with more columns, instead.")
    ] = None,
    changes: Changes = None,
    plugins: PluginFiles = None,
) -> None:
    """List the decisions of one run: what was asked, what the charger did, and what ended it."""
    from wrsn.api import simulate
    from wrsn.cli.decisions import chosen_rows, print_decisions, print_end
    from wrsn.cli.terminal import plain_warnings, printable
    from wrsn.files import Folder
    from wrsn.scenario import load, parse_override
    from wrsn.tables import csv_bytes

    loaded = load(scenario, dict(map(parse_override, changes or [])))
    seed = loaded.seeds[0] if seed is None else seed
    with plain_warnings():
        run = simulate(loaded, strategy, seed, plugins=plugins, trace=True)
    rows = chosen_rows(run.decisions, first, last)
    if out is None:
        print_decisions(rows)
    else:
        Folder(out.parent, "traces", (*loaded.inputs(), *(plugins or []))).write({out.name: csv_bytes(rows)})
        print(printable(f"Decisions: {out}"))
    print_end(run)
