"""wrsn replay"""

from pathlib import Path
from typing import Annotated

import typer

from wrsn.cli.commands.report import At, Folder, Labels, Seed, Style, pairs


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
    fps: Annotated[float, typer.Option(metavar="N", help="Frames a second.")] = 8,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: DIR/replay.gif]")] = None,
) -> None:
    """Play a stored run as an animated GIF. Nothing is simulated."""
    from wrsn.cli.terminal import printable
    from wrsn.experiment import open_results
    from wrsn.report import write_replay

    path = write_replay(
        open_results(folder),
        out,
        seed=seed,
        fps=fps,
        strategies=strategy,
        at=pairs("--at", at),
        labels=pairs("--label", label),
        style=style,
    )
    print(printable(f"Replay: {path}"))
