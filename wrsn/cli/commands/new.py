"""`wrsn new`."""

from pathlib import Path
from typing import Annotated

import typer


def new(file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")]) -> None:
    """Write a commented starter scenario that runs as it is."""
    from wrsn.cli.terminal import console, printable
    from wrsn.scenario.starter import write_starter

    write_starter(file)
    console().print(printable(f"Wrote {file}. Next: wrsn run {file}"), soft_wrap=True)
