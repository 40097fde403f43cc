"""The `wrsn` command. Each command imports what it needs when it runs, which keeps `--help` quick."""

import sys
from typing import Annotated, NoReturn

import typer

import wrsn
from wrsn.cli.commands.cluster import cluster
from wrsn.cli.commands.report import replay, report
from wrsn.cli.commands.runs import explore, run, sustain, trace, train, tune
from wrsn.cli.commands.scenarios import check, new, schema
from wrsn.cli.terminal import spell_out_on_streams
from wrsn.errors import InputError, RunError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (new, check, run, tune, report, replay, explore, trace, train, sustain, cluster, schema):
    app.command()(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wrsn {wrsn.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate wireless rechargeable sensor networks and compare charging strategies.

    To begin: wrsn new scenario.yaml, then wrsn run scenario.yaml.
    """


def main(arguments: list[str] | None = None) -> None:
    """Runs a command and exits: with 0 when done, 1 when a run failed, 2 on bad input, 130 on Ctrl-C."""
    spell_out_on_streams()
    try:
        app(arguments, prog_name="wrsn")
    except InputError as error:
        _leave(error, 2)
    except RunError as error:
        _leave(error, 1)


def _leave(error: Exception, status: int) -> NoReturn:
    from wrsn.cli.terminal import printable

    print(printable(str(error)), file=sys.stderr)
    sys.exit(status)
