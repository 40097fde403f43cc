"""What `wrsn tune` does and prints."""

import math
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer

from wrsn.api import tune_and_write
from wrsn.cli.campaigns import Display, prepare
from wrsn.cli.summary import print_prose
from wrsn.cli.terminal import plain_warnings, printable
from wrsn.common.scales import scale_of
from wrsn.common.wording import counted, in_sentence
from wrsn.experiment.campaign import Campaign
from wrsn.experiment.outputs import default_folder
from wrsn.experiment.plugins.discovery import load_plugins
from wrsn.experiment.tuning.outcome import GAINS_TABLE, TRIALS_TABLE, TUNED, Tuning
from wrsn.experiment.tuning.search import Search
from wrsn.simulation.recording.catalog import LIFETIME


def run_tuning(
    scenario: Path,
    out: Path | None,
    trials: int,
    networks: int,
    changes: list[str] | None,
    jobs: int | None,
    dask: str | None,
    plugins: list[Path],
    report: bool,
) -> None:
    loaded = load_plugins(plugins)
    campaign = prepare(scenario, out, None, changes, jobs, dask, loaded)
    campaign = replace(campaign, folder=out or default_folder(f"{campaign.plan.manifest.name}-tuning"))
    display = _TwoRounds(campaign)
    try:
        with plain_warnings():
            found = tune_and_write(Search(campaign, loaded, trials, networks), display, report)
    except KeyboardInterrupt:
        display.interrupted()
        raise typer.Exit(130) from None
    _print_outcome(found)
    options = [word for plugin in plugins for word in ("--plugin", str(plugin))]
    print(printable(f"\nTables: {found.folder / TRIALS_TABLE}, {GAINS_TABLE}"))
    if report:
        print(printable(f"Figures: {found.folder / 'figures'}"))
    print(printable(f"Next: {shlex.join(['wrsn', 'run', str(found.folder / TUNED), *options])}"))


class _TwoRounds(Display):
    """The progress of the trials, and then of the run-off."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._rounds = iter(["runs of the trials", "runs of the run-off"])

    def started(self, total: int, missing: int) -> None:
        self._work = next(self._rounds)
        super().started(total, missing)


def _print_outcome(found: Tuning) -> None:
    budget = found.scenario.tuned
    assert budget is not None
    print_prose(
        [
            f"Each strategy had {budget.trials} trials on {counted(budget.networks, 'network')}, and a"
            f" run-off on {budget.runoff_networks} others, for {in_sentence(found.about.title)}."
        ]
    )
    for row in found.gains.to_dict("records"):
        print(printable(f"\n{row['strategy']}: {_gain(found, row)}"))
        for line in _keys(found.keys[row["strategy"]]) if row["trial"] else ():
            print(printable(f"  {line}"))
    notes = list(found.notes)
    if found.gains["kind"].notna().any():
        notes.append(
            "These gains may be too high, because the same runs chose the keys. Report the results of"
            f" {TUNED}, which has other seeds."
        )
    print_prose(f"Note: {note}" for note in notes)


def _gain(found: Tuning, row: Mapping[str, Any]) -> str:
    gain, low, high = row["ratio" if found.metric == LIFETIME else "difference"], row["low"], row["high"]
    if not row["trial"]:
        return "the defaults stay" + (f", since {row['note']}." if math.isnan(row["tuned_mean"]) else ".")
    if math.isnan(gain):
        return f"no gain is claimed, since {row['note']}."
    limit = {"at_least": "at least ", "at_most": "at most "}.get(row["kind"], "")
    has_interval = not math.isnan(low + high)
    if found.metric == LIFETIME:
        form = ".3f" if high - low < 0.02 else ".2f"
        interval = f" (95 % interval {low:{form}} to {high:{form}})" * has_interval
        return f"it lives {limit}{gain:{form}} times as long as with its defaults{interval}."
    write = scale_of([row["default_mean"], row["tuned_mean"]], found.about.unit).text
    interval = f" (95 % interval of the difference {write(low)} to {write(high)})" if has_interval else ""
    tuned, default = write(row["tuned_mean"]), write(row["default_mean"])
    return f"{limit}{tuned}, against {default} with its defaults{interval}."


def _keys(keys: Mapping[str, Any]) -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, dict):
            value = "{" + ", ".join(_keys(value)) + "}"
        yield f"{key}: {value}"
