"""What `wrsn run` and `wrsn sustain` share: start a campaign, follow it, and print what it found."""

import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from wrsn.api import raise_failures
from wrsn.cli.options import load_scenario
from wrsn.cli.summary import print_comparison, print_sustained
from wrsn.cli.terminal import console, plain_warnings, printable
from wrsn.errors import InputError, Problem
from wrsn.experiment.campaign import Campaign, Listener
from wrsn.experiment.outputs import default_folder
from wrsn.experiment.planning.plan import make_plan
from wrsn.experiment.plugins.discovery import Plugins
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
    plugins: Plugins,
    *,
    search: str | None = None,
    prune: bool = False,
) -> Campaign:
    if jobs is not None and dask is not None:
        raise InputError(Problem("--jobs", "a Dask cluster has its own number of workers", "Leave it out."))
    plan = make_plan(load_scenario(scenario, changes, seeds, plugins.registry), plugins)
    folder = out or default_folder(plan.manifest.name)
    return Campaign(plan, folder, jobs, dask=dask, search=search, prune=prune)


def run_campaign(campaign: Campaign, *, report: bool) -> None:
    display, folder = Display(campaign), campaign.folder
    try:
        with running(campaign, display, report=report) as results:
            if campaign.search:
                print_sustained(results, campaign.search)
            else:
                print_comparison(results, results.compared, results.notes)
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


LOG_EVERY = 15.0  # seconds


def progress_bar(errors: Console) -> Progress:
    """A progress bar on standard error. It is disabled where that is no terminal."""
    return Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        "gone,",
        TimeRemainingColumn(),
        "to go",
        console=errors,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not errors.is_terminal,
    )


class Display(Listener):
    """A campaign's progress on standard error: a bar on a terminal, and an occasional line in a log."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._console = console(stderr=True)
        self._bar = progress_bar(self._console)
        self._task = self._bar.add_task("", start=False)
        self._total = self._stored = 0
        self._logged = time.monotonic()
        extra = "bounds" if campaign.plan.manifest.bound else None
        if campaign.search:
            extra = "searches"
        self._work = f"runs and {extra}" if extra else "runs"

    def started(self, total: int, missing: int) -> None:
        self._total, self._stored = total, total - missing
        name = self._campaign.plan.manifest.name
        if not missing:
            self.say(f"{name}: all {total:,} {self._work} are stored already.")
            return
        known = f", {self._stored:,} of them stored already" if self._stored else ""
        self.say(f"{name}: {total:,} {self._work}{known}.")
        self._bar.reset(self._task, total=total, completed=self._stored)
        self._bar.start()

    def advanced(self, stored: int, failed: int) -> None:
        self._stored += stored
        self._bar.advance(self._task, stored + failed)
        if self._bar.disable and time.monotonic() > self._logged + LOG_EVERY:
            self._logged = time.monotonic()
            self.say(f"{self._stored:,} of {self._total:,} stored")

    def ended(self) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def say(self, message: str) -> None:
        self._console.print(printable(message), soft_wrap=True)

    def busy(self, activity: str) -> AbstractContextManager[object]:
        return self._console.status(activity) if self._console.is_terminal else nullcontext()

    def interrupted(self) -> None:
        kept = f" {self._stored:,} of {self._total:,} {self._work} are stored in {self._campaign.folder}."
        self.say(f"Interrupted.{kept if self._total else ''} Run the same command again to go on.")
