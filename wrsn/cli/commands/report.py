"""wrsn report"""

from pathlib import Path
from typing import Annotated

import typer

from wrsn.errors import InputError, Problem

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that wrsn run has written.")]
Labels = Annotated[
    list[str] | None,
    typer.Option("--label", metavar="NAME=TEXT", help="Show a strategy as TEXT. May be repeated."),
]
At = Annotated[
    list[str] | None,
    typer.Option(
        "--at", metavar="KEY=VALUE", help="Fix a swept key. May be repeated. [default: its first value]"
    ),
]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="The network to show. [default: the typical one]")
]
Style = Annotated[
    str | None,
    typer.Option("--style", metavar="STYLE", help="A matplotlib style's name, or an .mplstyle file."),
]

_FIGURES = "lifetime, ratios, ladder, survival, alive, residual, spread, energy, maps, sweep or sustain"


def report(
    folder: Folder,
    figure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help=f"Draw only this, and leave report.html alone: {_FIGURES}. May be repeated."
        ),
    ] = None,
    format: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE", help="pdf, png or svg. May be repeated. [default: pdf,png]"),
    ] = None,
    strategy: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Show only this strategy. May be repeated.")
    ] = None,
    label: Labels = None,
    style: Style = None,
    width: Annotated[
        str | None, typer.Option(metavar="SIZE", help="single or double for IEEE columns, or inches.")
    ] = None,
    seed: Seed = None,
    at: At = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="A column of runs.csv, or ratio, to draw against a swept key. May be repeated.",
        ),
    ] = None,
    x: Annotated[str | None, typer.Option("--x", metavar="KEY", help="The swept key on the x axis.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write here instead of beside the results.")
    ] = None,
) -> None:
    """Draw the figures, tables and report.html from stored results. Nothing is simulated."""
    from wrsn.cli.terminal import printable
    from wrsn.experiment import open_results
    from wrsn.report import write_report

    path = write_report(
        open_results(folder),
        out,
        figures=_split(figure),
        formats=_split(format) or ("pdf", "png"),
        metrics=_split(metric),
        x=x,
        seed=seed,
        strategies=strategy,
        at=pairs("--at", at),
        labels=pairs("--label", label),
        style=style,
        width=width,
    )
    print(printable(f"Figures: {path.parent / 'figures'}\nTables: {path.parent / 'tables'}"))
    if path.is_file():
        print(printable(f"Report: {path}"))


def pairs(option: str, items: list[str] | None) -> dict[str, str]:
    """Repeated NAME=VALUE options as a mapping. A name may itself begin with an equals sign."""
    found = {}
    for item in items or []:
        name, sign, value = item[1:].partition("=")
        if not sign:
            example = {"--at": "chargers.count=2", "--label": "fcm=Ours"}[option]
            raise InputError(
                Problem(option, f"'{item}' has no equals sign", f"Write it as {option} {example}.")
            )
        found[(item[0] + name).strip()] = value.strip()
    return found


def _split(items: list[str] | None) -> list[str]:
    return [name.strip() for item in items or [] for name in item.split(",") if name.strip()]
