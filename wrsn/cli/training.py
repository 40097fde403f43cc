"""What `wrsn train` prints."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wrsn.cli.campaigns import LOG_EVERY, progress_bar
from wrsn.cli.terminal import console, printable, time_unit
from wrsn.learning.training import CURVE_NETWORKS, Training, policy_files
from wrsn.scenario import Scenario


def check_room(out: Path, scenario: Scenario) -> None:
    """Refuses, before the training starts, if a file of the user's is in the way of its output."""
    folder, names = policy_files(out, scenario.inputs())
    folder.check(names)


@contextmanager
def following(name: str) -> Iterator[Callable[[int, int], None]]:
    """Shows the training's progress: a bar on a terminal, and an occasional line in a log."""
    errors = console(stderr=True)
    bar, logged = progress_bar(errors), time.monotonic()
    task = bar.add_task("")

    def advance(done: int, total: int) -> None:
        nonlocal logged
        if done == 1:
            errors.print(printable(f"{name}: training in {total:,} runs."), soft_wrap=True)
            bar.start()
        bar.update(task, completed=done, total=total)
        if bar.disable and time.monotonic() > logged + LOG_EVERY:
            logged = time.monotonic()
            errors.print(f"{done:,} of {total:,} done")

    try:
        yield advance
    finally:
        if not bar.disable:
            bar.stop()


def print_outcome(training: Training, written: list[Path], scenario: Scenario, strategy: str) -> None:
    curve, policy = training.curve, written[0]
    first, kept = curve.iloc[0], curve[curve["kept"]].iloc[0]
    unit, seconds = time_unit(kept["lifetime_s"])
    before, after = (
        f"{'≥ ' if row['censored_runs'] else ''}{row['lifetime_s'] / seconds:.3g} {unit}"
        for row in (first, kept)
    )
    # A scenario's paths start from its own folder.
    relative = Path(os.path.relpath(policy.absolute(), scenario.inputs()[0].parent)).as_posix()
    lines = [
        f"Lifetime on {CURVE_NETWORKS} training networks: {before} untrained, {after} trained.",
        f"Policy: {policy}",
        f"Learning curve: {written[-1]}",
        f"Next: give the strategy {strategy} the key `policy: {json.dumps(relative)}`, and use wrsn run.",
    ]
    if scenario.network.nodes.file is not None:
        lines.append("Note: the nodes come from a file, so every network has the layout that was trained on.")
    print(printable("\n".join(lines)))
