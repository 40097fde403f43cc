"""The commands that draw stored results: `wrsn report` and `wrsn replay`."""

from pathlib import Path
from typing import Annotated, Any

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

Language = Annotated[
    str | None,
    typer.Option("--language", metavar="CODE", help="The language of axes, legends and tables: en or zh."),
]

_FIGURES = (
    "sweep, heatmap, bars, lifetime, ratios, ladder, survival, alive, coverage, residual, spread, energy,"
    " sustain, maps, deployment, clusters, path, memberships, convergence or validity"
)
_EXAMPLES = {"--at": "chargers.count=2", "--label": "fcm=Ours", "--color": "fcm=black"}
_Text = str | None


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
        typer.Option(
            metavar="TYPE", help="Save as pdf, png, svg, eps or tiff. May be repeated. [default: pdf,png]"
        ),
    ] = None,
    strategy: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Show only this strategy. May be repeated.")
    ] = None,
    baseline: Annotated[
        _Text, typer.Option(metavar="NAME", help="Compare with this strategy. [default: the scenario's]")
    ] = None,
    label: Labels = None,
    color: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=COLOR", help="Draw a strategy in COLOR. May be repeated."),
    ] = None,
    math: Annotated[
        bool | None, typer.Option("--math/--no-math", help="Set $...$ in labels as a formula.")
    ] = None,
    language: Language = None,
    style: Style = None,
    width: Annotated[
        str | None, typer.Option(metavar="SIZE", help="The width: single or double IEEE columns, or inches.")
    ] = None,
    seed: Seed = None,
    layer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Show this on the maps: routes, clusters, stops, ranges, heads, path, beams, harvest, loss,"
            " buffers, sleep, first_death or all. May be repeated."
            " [default: routes,stops,heads,sleep,first_death]",
        ),
    ] = None,
    visits: Annotated[
        int | None, typer.Option(metavar="N", help="The visits that path shows. [default: 10]")
    ] = None,
    index: Annotated[
        _Text, typer.Option(metavar="NAME", help="The index that validity shows. [default: xie_beni]")
    ] = None,
    at: At = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Also compare and draw this column of runs.csv, or ratio. May be repeated.",
        ),
    ] = None,
    x: Annotated[str | None, typer.Option("--x", metavar="KEY", help="The swept key on the x axis.")] = None,
    errors: Annotated[
        _Text,
        typer.Option(
            metavar="KIND",
            help="Draw intervals as bars, bands or none. [default: bands, unless they overlap]",
        ),
    ] = None,
    unit: Annotated[
        list[str] | None,
        typer.Option(
            "--unit", metavar="UNIT", help="Show values in this unit, such as min or kJ. May be repeated."
        ),
    ] = None,
    xlabel: Annotated[_Text, typer.Option(metavar="TEXT", help="The title of the x axis.")] = None,
    ylabel: Annotated[_Text, typer.Option(metavar="TEXT", help="The title of the y axis.")] = None,
    xlim: Annotated[_Text, typer.Option(metavar="LOW,HIGH", help="Limits of x. One may be empty.")] = None,
    ylim: Annotated[_Text, typer.Option(metavar="LOW,HIGH", help="Limits of y. One may be empty.")] = None,
    xscale: Annotated[_Text, typer.Option(metavar="SCALE", help="The scale of x: linear or log.")] = None,
    yscale: Annotated[_Text, typer.Option(metavar="SCALE", help="The scale of y: linear or log.")] = None,
    xticks: Annotated[
        _Text,
        typer.Option(
            metavar="A,B,...", help="Where the ticks of x stand, or a label for each swept file or name."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write here instead of beside the results.")
    ] = None,
) -> None:
    """Draw the figures, tables and report.html from stored results. Nothing is simulated.

    Each option but --baseline and --out can also stand in the scenario, under `report`.
    """
    from wrsn.cli.summary import print_comparison
    from wrsn.cli.terminal import plain_warnings, printable
    from wrsn.experiment import Results, open_results
    from wrsn.report import write_report

    options: dict[str, Any] = {
        "figures": _split(figure),
        "formats": _split(format) or None,
        "metrics": _split(metric),
        "strategies": strategy,
        "at": pairs("--at", at),
        "labels": pairs("--label", label),
        "colors": pairs("--color", color),
        "language": language,
        "layers": _split(layer),
        "visits": visits,
        "index": index,
        "errors": errors,
        "units": _split(unit),
        "xlim": _limits(xlim),
        "ylim": _limits(ylim),
        "xscale": xscale,
        "yscale": yscale,
        "xticks": _split([xticks or ""]),
    }
    results = open_results(folder)
    with plain_warnings():
        path = write_report(
            results,
            out,
            baseline=baseline,
            x=x,
            seed=seed,
            math=math,
            style=style,
            width=width,
            xlabel=xlabel,
            ylabel=ylabel,
            **options,
        )
    added = [name for name in dict.fromkeys(options["metrics"]) if name in results.comparable]
    if baseline is not None:
        results, added = Results(results.folder, baseline), added or results.compared
    if added:
        notes = [note for name in added for note in results.notes_on(name)]
        print_comparison(results, added, notes, options["labels"])
        print()
    print(printable(f"Figures: {path.parent / 'figures'}\nTables: {path.parent / 'tables'}"))
    if path.is_file():
        print(printable(f"Report: {path}"))


def pairs(option: str, items: list[str] | None) -> dict[str, str]:
    """Repeated NAME=VALUE options as a mapping. A name may itself begin with an equals sign."""
    found = {}
    for item in items or []:
        name, sign, value = item[1:].partition("=")
        if not sign:
            raise InputError(
                Problem(option, f"'{item}' has no equals sign", f"Write it as {option} {_EXAMPLES[option]}.")
            )
        found[(item[0] + name).strip()] = value.strip()
    return found


def _limits(text: str | None) -> list[str | None] | None:
    return None if text is None else [limit.strip() or None for limit in text.split(",")]


def _split(items: list[str] | None) -> list[str]:
    return [name.strip() for item in items or [] for name in item.split(",") if name.strip()]


def replay(
    folder: Folder,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="The strategy to show. Give it twice for two side by side."
            " [default: the baseline, and your own or the best]",
        ),
    ] = None,
    seed: Seed = None,
    at: At = None,
    label: Labels = None,
    style: Style = None,
    language: Language = None,
    fps: Annotated[float, typer.Option(metavar="N", help="The number of frames per second.")] = 8,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file to write. [default: DIR/replay.gif]")
    ] = None,
) -> None:
    """Play a stored run as an animated GIF. Nothing is simulated."""
    from wrsn.cli.terminal import plain_warnings, printable
    from wrsn.experiment import open_results
    from wrsn.report import write_replay

    options: dict[str, Any] = {
        "at": pairs("--at", at),
        "labels": pairs("--label", label),
        "language": language,
    }
    with plain_warnings():
        path = write_replay(
            open_results(folder), out, seed=seed, fps=fps, strategies=strategy, style=style, **options
        )
    print(printable(f"Replay: {path}"))
