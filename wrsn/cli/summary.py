"""The tables that `wrsn run`, `wrsn sustain` and `wrsn report` print."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from math import isnan, nan
from typing import Any

from rich import box
from rich.table import Table

from wrsn.cli.terminal import console, printable, time_unit
from wrsn.common.scales import PERCENT, ROUNDS, at_least, scale_of
from wrsn.experiment import Results
from wrsn.experiment.results.caveats import ends_differ
from wrsn.experiment.results.data_cost import collects
from wrsn.experiment.results.sustain_table import SUBJECTS, horizon_text, initial_charge_note
from wrsn.experiment.storage.manifest import label, shared_round
from wrsn.simulation.recording.catalog import INITIAL_SHARE, LIFETIME

Row = dict[str, Any]
Columns = dict[str, Callable[[Row], str]]

_MOST_POINTS = 12  # a longer sweep is for the figures
_SIGNS = {"at_least": "≥ ", "at_most": "≤ "}


def print_comparison(results: Results) -> None:
    """On the scenario's metrics."""
    _print_metrics(results, results.compared, results.notes)


def print_added(results: Results, columns: Sequence[str]) -> None:
    """On the metrics that `wrsn report` was given."""
    _print_metrics(results, columns, [note for column in columns for note in results.notes_on(column)])


def _print_metrics(results: Results, columns: Sequence[str], notes: list[str]) -> None:
    for column in columns:
        if column != LIFETIME:
            _print_differences(results, column)
            continue
        if len(columns) > 1:
            _print_heading("Lifetime")
        _print_lifetimes(results)
    _print_prose([*map(results.verdict_on, columns), *(f"Note: {note}" for note in notes)])


def _print_differences(results: Results, column: str) -> None:
    info, table = results.about(column), results.compare(column)
    scale = scale_of(table["mean"], info.unit, one_round=shared_round(results.points))

    def write(value: float) -> str:
        return _number(value / scale.size)

    def difference(row: Row) -> str:
        if _is_baseline(row):
            return "baseline"
        if row["difference_kind"] == "undecided":
            return "undecided"
        return _number(row["difference"] / scale.size, _SIGNS.get(row["difference_kind"], ""))

    columns: Columns = {
        "mean": lambda row: at_least(write(row["mean"]), row["censored_runs"]),
        "censored": lambda row: f"{row['censored_runs']}/{row['runs']}",
        "95 %\ninterval": lambda row: _interval(row["mean_low"], row["mean_high"], write),
        f"difference\nfrom {results.baseline}": difference,
        "its 95 %\ninterval": lambda row: _interval(row["difference_low"], row["difference_high"], write),
        "wins-\nlosses": _wins_and_losses,
        "p\n(Holm)": lambda row: _p_value(row["p_holm"]),
    }
    if not table["censored_runs"].any():
        del columns["censored"]
    heading = scale.title(info.title)
    if ends_differ(info, results.runs, list(results.swept)):
        heading += ", in runs that ended at different times"
        del columns["wins-\nlosses"]
    elif info.better:
        heading += f": {info.better} is better"
    _print_heading(heading)
    _print_tables(results, table[table["runs"] > 0].to_dict("records"), columns)


def _print_heading(text: str) -> None:
    console().print(printable(f"\n{text}"), style="bold underline")


def _print_lifetimes(results: Results) -> None:
    table = results.comparison
    typical = table["median_lifetime_s"].median()
    one_round = shared_round(results.points)
    unit, seconds = (ROUNDS, one_round) if one_round else time_unit(typical)
    columns: Columns = {
        "median\nlifetime": lambda row: at_least(
            _number(row["median_lifetime_s"] / seconds, after=f" {unit}"), row["median_censored"]
        ),
        "outlive\nhorizon": lambda row: f"{row['censored_runs']}/{row['runs']}",
        f"ratio to\n{results.baseline}": _ratio,
        "95 %\ninterval": lambda row: _interval(row["ratio_low"], row["ratio_high"]),
        "wins-\nlosses": _wins_and_losses,
        "p\n(Holm)": lambda row: _p_value(row["p_holm"]),
        "share of\nbound": lambda row: (
            "" if isnan(row["bound_share"]) else f"{100 * row['bound_share']:.0f} %"
        ),
    }
    if not table["censored_runs"].any():
        del columns["outlive\nhorizon"]
    rows = table[table["runs"] > 0].to_dict("records")
    _print_tables(results, rows, columns)
    _print_data_cost(results, rows)


def _print_data_cost(results: Results, rows: list[Row]) -> None:
    """Delay and loss, which the rows have only where chargers collect data or links drop it."""
    rows = [row for row in rows if not isnan(row.get("max_delay_s", nan))]

    def time(seconds: float) -> str:
        return "" if isnan(seconds) else scale_of(seconds, "s").text(seconds)

    columns: Columns = {
        "data\nlost": lambda row: _share(row["data_lost_share"]),
        "data\ndelivered": lambda row: _share(row["delivered_share"]),
    }
    if collects(results.points):
        columns = {
            "mean\ndelay": lambda row: time(row["mean_delay_s"]),
            "longest\ndelay": lambda row: time(row["max_delay_s"]),
            **columns,
        }
    _print_tables(results, rows, columns)


def print_sustained(results: Results, quantity: str) -> None:
    found = [] if results.sustain is None else results.sustain.to_dict("records")
    rows = [row for row in found if row["quantity"] == quantity]
    if not rows:
        return
    one_round = shared_round(results.points)
    horizon = horizon_text(rows, one_round)
    _print_heading(f"The {SUBJECTS[quantity]} for {horizon}")
    columns: Columns = {
        "horizon": lambda row: horizon_text([row], one_round) if "horizon" in results.swept else "",
        SUBJECTS[quantity] + ("" if "horizon" in results.swept else f"\nfor {horizon}"): lambda row: _number(
            row["value"], _SIGNS.get(row["kind"], ""), " ×" if quantity == "traffic" else ""
        ),
        "95 %\ninterval": lambda row: _interval(row["low"], row["high"], _number),
        f"ratio to\n{results.baseline}": _ratio,
        "its 95 %\ninterval": lambda row: _interval(row["ratio_low"], row["ratio_high"]),
        "from initial\ncharge": lambda row: _share(row[INITIAL_SHARE]),
    }
    _print_tables(results, rows, columns)
    _print_data_cost(results, rows)

    owners: dict[str, dict[str, None]] = {}
    for row in rows:
        if isinstance(row["note"], str):
            owners.setdefault(row["note"], {})[_name(row)] = None
    meaning = {
        "traffic": "Geometric means over seeds of the most traffic with which the network outlives"
        f" {horizon}, as a multiple of the scenario's.",
        "chargers": f"Means over seeds of the fewest chargers with which the network outlives {horizon}.",
    }[quantity]
    notes = [f"Note: {', '.join(names)}: {note.rstrip('.')}." for note, names in owners.items()]
    if collects(results.points):
        notes.append(
            "Note: no bound holds where chargers collect data. Delay and loss are those at the value found."
        )
    elif any(row["is_bound"] and row["runs"] for row in rows):
        beats = "sustains more" if quantity == "traffic" else "needs fewer"
        meaning += f" No schedule {beats} than the bound."
    if note := initial_charge_note(rows, one_round):
        notes.append(f"Note: {note}")
    _print_prose([meaning, *notes])


def _print_tables(results: Results, rows: list[Row], columns: Columns) -> None:
    """A table for each sweep point, without the columns that are empty throughout."""
    screen = console()
    columns = {header: cell for header, cell in columns.items() if any(map(cell, rows))}
    points = [
        (title, list(group))
        for title, group in groupby(
            rows, lambda row: label({key: row[key] for key in results.swept}, results.swept)
        )
    ]
    for title, group in points[:_MOST_POINTS]:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        table.add_column("strategy", overflow="fold")
        for header in columns:
            table.add_column(printable(header), justify="right", no_wrap=True)
        for row in group:
            table.add_row(printable(_name(row)), *(printable(cell(row)) for cell in columns.values()))
        screen.print()
        if title:
            screen.print(printable(title), style="bold")
        screen.print(table)
    if len(points) > _MOST_POINTS:
        screen.print(f"\n{len(points) - _MOST_POINTS:,} more sweep points are in the tables and the report.")


def _print_prose(paragraphs: Iterable[str]) -> None:
    screen = console()
    for paragraph in map(printable, paragraphs):
        width = min(screen.width, 100) if screen.is_terminal else len(paragraph)
        print("\n" + textwrap.fill(paragraph, width, break_on_hyphens=False, break_long_words=False))


def _name(row: Row) -> str:
    return f"({row['strategy']})" if row.get("is_bound") else str(row["strategy"])


def _is_baseline(row: Row) -> bool:
    return bool(row["strategy"] == row["baseline"]) and not row.get("is_bound")


def _wins_and_losses(row: Row) -> str:
    return "" if _is_baseline(row) or not row["pairs"] else f"{row['wins']}-{row['losses']}"


def _ratio(row: Row) -> str:
    if _is_baseline(row):
        return "baseline"
    if row["ratio_kind"] == "undecided":
        return "undecided"
    return "" if isnan(row["ratio"]) else _SIGNS.get(row["ratio_kind"], "") + _two_places(row["ratio"])


def _share(value: float) -> str:
    return "" if isnan(value) else PERCENT.text(value)


def _two_places(value: float) -> str:
    return f"{value:.2f}" if 0.095 <= value < 1e4 else f"{value:.2g}"


def _number(value: float, before: str = "", after: str = "") -> str:
    if isnan(value):
        return ""
    digits = f"{value:#.3g}" if value else "0"
    if abs(value) >= 99.95:  # three digits would take an exponent from here on
        digits = f"{value:,.0f}"
    return before + digits + after


def _interval(low: float, high: float, write: Callable[[float], str] = _two_places) -> str:
    if isnan(high):
        return "" if isnan(low) else f"≥ {write(low)}"
    return f"≤ {write(high)}" if isnan(low) else f"{write(low)} to {write(high)}"


def _p_value(p: float) -> str:
    if isnan(p):
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}"
