"""What `wrsn run` and `wrsn sustain` share: start a campaign, follow it, and print what it found."""

from pathlib import Path

import typer

from wrsn.api import raise_failures
from wrsn.cli.options import load_scenario
from wrsn.cli.progress import Display
from wrsn.cli.summary import print_comparison, print_sustained
from wrsn.cli.terminal import plain_warnings, printable
from wrsn.errors import InputError, Problem
from wrsn.experiment.campaign import Campaign
from wrsn.experiment.output_folder import default_folder
from wrsn.experiment.planning.plan import make_plan
from wrsn.experiment.plugins.discovery import load_plugins
from wrsn.report.publish import has_stale_page, is_current
from wrsn.report.upkeep import refresh_report, running
from wrsn.simulation.recording.catalog import LIFETIME


def prepare(
    scenario: Path,
    out: Path | None,
    seeds: int | None,
    changes: list[str] | None,
    jobs: int | None,
    dask: str | None,
    plugins: list[Path] | None,
    *,
    search: str | None = None,
    prune: bool = False,
) -> Campaign:
    if jobs is not None and dask is not None:
        raise InputError(Problem("--jobs", "a Dask cluster has its own number of workers", "Leave it out."))
    loaded = load_plugins(plugins)
    plan = make_plan(load_scenario(scenario, changes, seeds, loaded.registry), loaded)
    folder = out or default_folder(plan.manifest.name)
    return Campaign(plan, folder, jobs, dask=dask, search=search, prune=prune)


def run_campaign(campaign: Campaign, *, report: bool) -> None:
    display, folder = Display(campaign), campaign.folder
    try:
        with running(campaign, display, report=report) as results:
            if campaign.search:
                print_sustained(results, campaign.search)
            else:
                print_comparison(results)
            if report:
                with display.busy("Drawing the report"), plain_warnings():
                    refresh_report(results, campaign.plan.inputs)
    except KeyboardInterrupt:
        display.interrupted()
        raise typer.Exit(130) from None

    table = "comparison.csv" if results.compared == [LIFETIME] else "metrics.csv"
    print(printable(f"\nTables: {folder / ('sustain.csv' if campaign.search else table)}, runs.csv"))
    if is_current(results):
        print(printable(f"Report: {folder / 'report.html'}"))
    elif has_stale_page(results):
        display.say(f"The report and figures in {folder} are of earlier results. `wrsn report` redraws them.")
    raise_failures(results)
