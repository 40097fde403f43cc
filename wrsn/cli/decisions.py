"""What `wrsn trace` prints: the chargers' decisions, or the story of one node."""

import shlex
import textwrap
from collections.abc import Iterator

import pandas as pd

from wrsn.analysis.story import Stories, clock_of
from wrsn.cli.terminal import printable
from wrsn.common.scales import Scale, scale_of
from wrsn.common.wording import counted
from wrsn.errors import InputError, Problem, suggest
from wrsn.simulation import Run

# Plain lines of fixed widths, since a trace can be long and is often searched.
_DECISION, _CHARGING = "{:>14}  {:>7}  {:>9}  {}", "{:>14}  {:>9}  {:>9}  {:>9}  {:>9}"


def chosen_rows(table: pd.DataFrame, first: int | None, last: int | None) -> pd.DataFrame:
    if first is None and last is None:
        return table
    return table[(table.index < (first or 0)) | (table.index >= len(table) - (last or 0))]


def row_of_node(run: Run, node: str) -> int:
    ids: list[str] = run.arrays["nodes"]["id"].tolist()
    if node not in ids:
        raise InputError(Problem("--node", f"no node has the id {node!r}", suggest(node, ids[:1000])))
    return ids.index(node)


def chargings_of(run: Run, node: int) -> pd.DataFrame:
    """A row for each time in which a node was charged, with its energy before and after."""
    table = pd.DataFrame(Stories(run).chargings(node), columns=["start_s", "end_s", "sent_j"], dtype=float)
    for column, times in (("before_j", table.start_s), ("after_j", table.end_s)):
        table[column] = run.energy_at(times)[:, node] if len(table) else 0.0
    return table


def print_decisions(run: Run, decisions: pd.DataFrame) -> None:
    if len(decisions):
        print(_DECISION.format("Time", "Charger", "Took", "What it was asked, and what ended that"))
    clock = clock_of(run)
    for row in _with_gaps_marked(decisions):
        took = _text(row.ended_s - row.time_s, "s")
        print(printable(_DECISION.format(_time(clock, row.time_s), row.charger, took, row.in_words)))


def print_story(run: Run, node: int, chargings: pd.DataFrame) -> None:
    if len(chargings):
        print(_CHARGING.format("Charged at", "For", "Offered", "Before", "After"))
    clock = clock_of(run)
    for row in _with_gaps_marked(chargings):
        energies = (_text(joules, "J") for joules in (row.sent_j, row.before_j, row.after_j))
        print(
            printable(
                _CHARGING.format(_time(clock, row.start_s), _text(row.end_s - row.start_s, "s"), *energies)
            )
        )
    for paragraph in Stories(run).of(node):
        print(printable(f"\n{textwrap.fill(paragraph, 100)}"))


def print_end(run: Run) -> None:
    summary, clock = run.summary, clock_of(run)
    text = f"{summary['strategy']}, seed {summary['seed']}: {counted(len(run.decisions), 'decision')}."
    if summary["censored"]:
        text += f" The network outlived the horizon of {clock.text(summary['ended_s'], 5)}."
    else:
        text += f" The lifetime ended at {clock.text(summary['lifetime_s'], 5)}."
    if (node := summary["first_dead_node"]) is not None:
        text += f" Node {node} died first: `--node {shlex.quote(node)}` tells why."
    print(printable(text))


def _with_gaps_marked(table: pd.DataFrame) -> Iterator["pd.Series[float]"]:
    """Gives the rows, and prints a line of dots wherever some are left out."""
    expected = 0
    for row in table.itertuples():
        if row.Index != expected:
            print(f"{'...':>14}")
        expected = row.Index + 1
        yield row


def _time(clock: Scale, seconds: float) -> str:
    return f"{seconds / clock.size:.4f} {clock.name}"


def _text(value: float, unit: str) -> str:
    return scale_of(value, unit).text(value)
