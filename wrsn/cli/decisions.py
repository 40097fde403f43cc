"""What `wrsn trace` prints."""

import pandas as pd

from wrsn.cli.terminal import printable
from wrsn.common.wording import counted
from wrsn.simulation import Run

# Plain lines of fixed widths, since a trace can be long and is often searched.
_LINE = "{:>12}  {:>7}  {:>10}  {:<17}  {:<14}  {}"


def chosen_rows(decisions: pd.DataFrame, first: int | None, last: int | None) -> pd.DataFrame:
    if first is None and last is None:
        return decisions
    return decisions[(decisions.index < (first or 0)) | (decisions.index >= len(decisions) - (last or 0))]


def print_decisions(decisions: pd.DataFrame) -> None:
    if len(decisions):
        print(_LINE.format("time (s)", "charger", "took (s)", "did", "ended by", "asked"))
    expected = 0
    for row in decisions.itertuples():
        if row.Index != expected:
            print(f"{'...':>12}")
        expected = row.Index + 1
        times = f"{row.time_s:.1f}", row.charger, f"{row.ended_s - row.time_s:.1f}"
        print(printable(_LINE.format(*times, row.did, row.ended_by, row.asked)))


def print_end(run: Run) -> None:
    summary = run.summary
    text = f"{summary['strategy']}, seed {summary['seed']}: {counted(len(run.decisions), 'decision')}."
    if summary["censored"]:
        text += f" The network outlived the horizon of {summary['ended_s']:.1f} s."
    else:
        text += f" The lifetime ended at {summary['lifetime_s']:.1f} s."
    if summary["first_dead_node"] is not None:
        node = summary["first_dead_node"]
        text += f" Node {node} (row {run.arrays['nodes']['id'].tolist().index(node)}) died first."
    print(printable(text))
