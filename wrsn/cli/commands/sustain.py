"""wrsn sustain"""

from enum import StrEnum
from typing import Annotated

import typer

from wrsn.cli import options


class Quantity(StrEnum):
    TRAFFIC = "traffic"
    CHARGERS = "chargers"


def sustain(
    scenario: options.ScenarioFile,
    find: Annotated[
        Quantity, typer.Option("--find", help="The most traffic, or the fewest chargers.")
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

    campaign = prepare(scenario, out, seeds, changes, jobs, dask, plugins, search=find.value)
    run_campaign(campaign, report=not no_report)
