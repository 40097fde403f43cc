"""The commands that simulate: `wrsn run`, `tune`, `sustain`, `trace`, `explore` and `train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wrsn.cli import options
from wrsn.cli.options import Changes, Dask, Jobs, NoReport, Out, PluginFiles, ScenarioFile, Seeds


def run(
    scenario: ScenarioFile,
    out: Out = None,
    seeds: Seeds = None,
    changes: Changes = None,
    jobs: Jobs = None,
    dask: Dask = None,
    plugins: PluginFiles = None,
    no_report: NoReport = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Delete the stored runs that this scenario does not use.")
    ] = False,
) -> None:
    """Run what is missing and compare the strategies.

    Each run is stored as it ends, so the same command resumes after an interruption, and more seeds
    or another strategy cost only the new runs.
    """
    from wrsn.cli.campaigns import prepare, run_campaign
    from wrsn.experiment.plugins.discovery import load_plugins

    run_campaign(
        prepare(scenario, out, seeds, changes, jobs, dask, load_plugins(plugins), prune=prune),
        report=not no_report,
    )


def tune(
    scenario: ScenarioFile,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for results. [default: results/NAME-tuning]"),
    ] = None,
    trials: Annotated[
        int, typer.Option(metavar="N", min=2, help="Sets of keys that each strategy tries.")
    ] = 40,
    networks: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            help="Networks for each trial. The best trials are then compared on 4 N other networks.",
        ),
    ] = 6,
    changes: Changes = None,
    jobs: Jobs = None,
    dask: Dask = None,
    plugins: PluginFiles = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Draw no figures.")] = False,
) -> None:
    """Tune the keys of every strategy with the same budget, and write tuned.yaml.

    It tunes for the scenario's first metric, on networks that no seed of a scenario gives. The same
    command resumes after an interruption.
    """
    from wrsn.cli.tuning import run_tuning

    run_tuning(scenario, out, trials, networks, changes, jobs, dask, plugins or [], not no_report)


class Quantity(StrEnum):
    """What `wrsn sustain` can search for."""

    TRAFFIC = "traffic"
    CHARGERS = "chargers"


def sustain(
    scenario: options.ScenarioFile,
    find: Annotated[
        Quantity, typer.Option("--find", help="Search for the most traffic, or the fewest chargers.")
    ] = Quantity.TRAFFIC,
    out: options.Out = None,
    seeds: options.Seeds = None,
    changes: options.Changes = None,
    jobs: options.Jobs = None,
    dask: options.Dask = None,
    plugins: options.PluginFiles = None,
    no_report: options.NoReport = False,
) -> None:
    """Find the most traffic that outlives the horizon.

    For each strategy and seed it searches the most traffic, or the fewest chargers, with which the
    network is still alive at the horizon, and sets the upper bound's figure beside them. A search
    takes about ten runs. The scenario's ordinary runs are done too.
    """
    from wrsn.cli.campaigns import prepare, run_campaign
    from wrsn.experiment.plugins.discovery import load_plugins

    campaign = prepare(scenario, out, seeds, changes, jobs, dask, load_plugins(plugins), search=find.value)
    run_campaign(campaign, report=not no_report)


def trace(
    scenario: ScenarioFile,
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help="A strategy of the scenario, or a preset.")
    ] = "fcm",
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="The seed of the network. [default: the scenario's first]"),
    ] = None,
    node: Annotated[
        str | None, typer.Option(metavar="ID", help="Tell what happened to this node instead.")
    ] = None,
    first: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Show only the first N decisions.")
    ] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Show only the last N decisions.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the decisions to a CSV file, with more columns."),
    ] = None,
    changes: Changes = None,
    plugins: PluginFiles = None,
) -> None:
    """List the decisions of one run, or tell what happened to one node."""
    from wrsn.api import simulate
    from wrsn.cli import decisions
    from wrsn.cli.terminal import plain_warnings, printable
    from wrsn.common.files import Folder
    from wrsn.readers import csv_bytes
    from wrsn.scenario import load, parse_override

    loaded = load(scenario, dict(map(parse_override, changes or [])))
    with plain_warnings():
        run = simulate(loaded, strategy, seed, plugins=plugins, trace=True)
    row = None if node is None else decisions.row_of_node(run, node)
    table = run.decisions if row is None else decisions.chargings_of(run, row)
    table = decisions.chosen_rows(table, first, last)
    if out is not None:
        Folder(out.parent, "traces", (*loaded.inputs(), *(plugins or []))).write({out.name: csv_bytes(table)})
        print(printable(f"{'Decisions' if row is None else 'Chargings'}: {out}"))
        table = table[:0]
    if row is None:
        decisions.print_decisions(run, table)
        decisions.print_end(run)
    else:
        decisions.print_story(run, row, table)


def explore(
    scenario: ScenarioFile,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A strategy of the scenario, or a preset. Give it twice for two side by side."
            " [default: fcm]",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="The seed of the network. [default: the scenario's first]"),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The web page to write.")] = Path("explore.html"),
    start: Annotated[
        str | None, typer.Option("--from", metavar="TIME", help="The first time to show, such as '3 d'.")
    ] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="TIME", help="The last time to show.")] = None,
    changes: Changes = None,
    plugins: PluginFiles = None,
) -> None:
    """Write a web page in which one run can be played and examined. It is one file, and works offline."""
    from wrsn.api import simulate
    from wrsn.cli.terminal import plain_warnings, printable
    from wrsn.errors import InputError, Problem
    from wrsn.report.explorer.page import write_page
    from wrsn.scenario import load, parse_override

    names = list(dict.fromkeys(strategy or ["fcm"]))
    if len(names) > 2:
        raise InputError(Problem("--strategy", f"there are {len(names)} strategies", "Give one or two."))
    loaded = load(scenario, dict(map(parse_override, changes or [])))
    with plain_warnings():
        runs = [simulate(loaded, name, seed, plugins=plugins, trace=True) for name in names]
    page = write_page(runs, out, start, end, plugins or ())
    print(printable("\n".join(filter(None, [page.notice, f"Open {page.path} in a browser."]))))


def train(
    scenario: ScenarioFile,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON file to write the policy to.")] = Path(
        "policy.json"
    ),
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help="The learned strategy whose stops and routes apply.")
    ] = "learned",
    generations: Annotated[int, typer.Option(metavar="N", min=1, help="Rounds of training.")] = 6,
    population: Annotated[int, typer.Option(metavar="N", min=4, help="Candidates in each round.")] = 12,
    networks: Annotated[int, typer.Option(metavar="N", min=1, help="New networks in each round.")] = 2,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="The seed that decides the networks and the candidates.")
    ] = 0,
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
