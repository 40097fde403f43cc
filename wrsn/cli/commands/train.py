"""wrsn train"""

from pathlib import Path
from typing import Annotated

import typer

from wrsn.cli.options import Changes, PluginFiles, ScenarioFile


def train(
    scenario: ScenarioFile,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The policy, as JSON.")] = Path("policy.json"),
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help="The learned strategy whose stops and routes apply.")
    ] = "learned",
    generations: Annotated[int, typer.Option(metavar="N", min=1, help="Rounds of training.")] = 6,
    population: Annotated[int, typer.Option(metavar="N", min=4, help="Candidates in each round.")] = 12,
    networks: Annotated[int, typer.Option(metavar="N", min=1, help="New networks in each round.")] = 2,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Decides networks and candidates.")] = 0,
    changes: Changes = None,
    plugins: PluginFiles = None,
) -> None:
    """Train a policy for the learned strategy, and draw its learning curve.

    It trains on new networks of the scenario's kind, never on the scenario's own seeds.
    """
    from wrsn import learning
    from wrsn.cli.terminal import plain_warnings, printable
    from wrsn.cli.training import check_room, following, print_outcome
    from wrsn.scenario import load, parse_override

    loaded = load(scenario, dict(map(parse_override, changes or [])))
    check_room(out, loaded)
    try:
        with plain_warnings(), following(loaded.name) as progress:
            training = learning.train(
                loaded,
                strategy,
                seed,
                generations=generations,
                population=population,
                networks=networks,
                plugins=plugins,
                progress=progress,
            )
    except KeyboardInterrupt:
        typer.echo(printable(f"Interrupted. {out} was not written."), err=True)
        raise typer.Exit(130) from None
    print_outcome(training, training.save(out), loaded, strategy)
