"""A campaign's progress on standard error: a bar on a terminal, and an occasional line in a log."""

import time
from contextlib import AbstractContextManager, nullcontext

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from wrsn.cli.terminal import console, printable
from wrsn.experiment.campaign import Campaign, Listener

LOG_EVERY = 15.0  # seconds


def progress_bar(errors: Console) -> Progress:
    """It is disabled where standard error is no terminal."""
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
