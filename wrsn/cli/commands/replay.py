"""wrsn replay"""

from pathlib import Path
from typing import Annotated, Any

import typer

from wrsn.cli.commands.report import At, Folder, Labels, Language, Seed, Style, pairs


def replay(
    folder: Folder,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Twice for two side by side. [default: kmeans and fcm, or the baseline and the best]",
        ),
    ] = None,
    seed: Seed = None,
    at: At = None,
    label: Labels = None,
    style: Style = None,
    language: Language = None,
    fps: Annotated[float, typer.Option(metavar="N", help="Frames a second.")] = 8,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: DIR/replay.gif]")] = None,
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
