"""The tables that `wrsn run`, `wrsn sustain` and `wrsn report` print."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

import rich.table
from rich import box

from wrsn.cli.terminal import console, printable
from wrsn.common.language import Locale
from wrsn.common.wording import printed_width
from wrsn.experiment import Results
from wrsn.experiment.results.data_cost import collects
from wrsn.experiment.results.key_words import key_name, value_text
from wrsn.experiment.results.sustain_table import initial_charge_note
from wrsn.experiment.results.tables import Table
from wrsn.experiment.storage.manifest import label, shared_round

_FEW_POINTS = 6  # a longer sweep gets one ranking, in place of a table for each point
_MOST_POINTS, _MOST_RANKED = 12, 24  # the rest is for the report
_GAP = 2  # spaces between columns


def print_comparison(
    results: Results, columns: Sequence[str], notes: Iterable[str], labels: Mapping[str, str] | None = None
) -> None:
    """Prints a table and a verdict for each of these metrics, and then the notes."""
    for column in columns if len(results.runs) else ():
        if len(results.points) > _FEW_POINTS:
            _print_ranking(results, column, results.labels(labels))
        else:
            _print_table(results, results.table(column, labels))
    verdicts = [results.verdict_on(column, labels) for column in columns]
    print_prose([*verdicts, *(f"Note: {note}" for note in notes)])


def print_sustained(results: Results, quantity: str) -> None:
    """Prints what the search for this quantity found, and how to read it."""
    table = next((each for each in results.search_tables() if each.name.endswith(quantity)), None)
    if table is None:
        return
    _print_table(results, table)
    rows, owners = table.rows.to_dict("records"), dict[str, dict[str, None]]()
    for row in rows:
        if isinstance(row["note"], str):
            owners.setdefault(row["note"], {})[row["strategy"]] = None
    notes = [f"{'; '.join(names)}: {note.rstrip('.')}." for note, names in owners.items()]
    meaning = {
        "traffic": "A value is the most traffic with which the network outlives the horizon, as a multiple of"
        " the scenario's.",
        "chargers": "A value is the fewest chargers with which the network outlives the horizon.",
    }[quantity]
    if collects(results.points):
        notes.append(
            "no bound holds where chargers collect data. Delay and loss are those at the value found."
        )
    elif any(row["is_bound"] and row["runs"] for row in rows):
        meaning += (
            f" No schedule {'sustains more' if quantity == 'traffic' else 'needs fewer'} than the bound."
        )
    notes.append(initial_charge_note(rows, shared_round(results.points)))
    print_prose([meaning, *(f"Note: {note}" for note in notes if note)])


def _print_table(results: Results, table: Table) -> None:
    """Prints the title, and a block for each sweep point."""
    screen, points = console(), list(table.by_point(list(results.swept)))
    # The second sentence of a metric's caption says which way is better.
    print_prose([" ".join(table.caption[: 2 if table.name.startswith("metric") else 1])])
    for point, strategies in points[:_MOST_POINTS]:
        if point:
            screen.print(printable(f"\n{label(point, results.swept)}"), style="bold")
        rows = [list(map(printable, cells)) for cells in strategies.values()]
        for index, part in enumerate(
            _parts_that_fit(list(map(printable, table.columns)), rows, screen.width)
        ):
            if index or not point:
                screen.print()
            screen.print(part)
    if len(points) > _MOST_POINTS:
        screen.print(f"\n{len(points) - _MOST_POINTS:,} more sweep points are in the tables and the report.")


def _print_ranking(results: Results, column: str, labels: Mapping[str, str]) -> None:
    """Prints a row for each sweep point, from the best mean of any strategy down."""
    table, screen = results.wide_table(column), console()
    locale, manifest = Locale(one_round=shared_round(results.points)), results.manifest
    cells, order = table.cells(locale), table.means.index
    if table.ranks:
        # A strategy that the sweep does not touch would give every point the same rank.
        moving = table.merit.loc[:, table.means.nunique() > 1]
        order = moving.max(axis=1).sort_values(ascending=False, kind="stable").index
    print_prose([f"{table.title(locale)}.{' The rows are sorted by their best value.' * table.ranks}"])
    header = [*map(key_name, results.swept), *(labels.get(name, name) for name in cells.columns)]
    rows = [
        [*(value_text(manifest, *pair) for pair in results.points[row].values.items()), *cells.loc[row]]
        for row in order[:_MOST_RANKED]
    ]
    texts = [list(map(printable, row)) for row in (header, *rows)]
    for part in _parts_that_fit(texts[0], texts[1:], screen.width, len(results.swept)):
        screen.print()
        screen.print(part)
    if len(order) > _MOST_RANKED:
        screen.print(f"\n{len(order) - _MOST_RANKED:,} more sweep points are in the tables and the report.")
    if table.ranks and any(key.startswith("strateg") for key in results.swept):
        print_prose(
            [
                "Note: The best of many settings may owe part of its lead to chance. To choose keys for a"
                " paper, use `wrsn tune`, which has seeds of its own and treats all strategies alike."
            ]
        )


def _parts_that_fit(
    header: list[str], rows: list[list[str]], width: int, leading: int = 1
) -> Iterator[rich.table.Table]:
    """The table, cut between columns wherever it would be too wide. Each part has the `leading` columns."""
    widths = [max(map(printed_width, column)) + _GAP for column in zip(header, *rows, strict=True)]
    parts = [list(range(leading))]
    for column in range(leading, len(header)):
        if len(parts[-1]) > leading and sum(widths[each] for each in (*parts[-1], column)) > width:
            parts.append(list(range(leading)))
        parts[-1].append(column)
    for columns in parts:
        part = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column in columns[:leading]:
            part.add_column(header[column], overflow="fold")
        for column in columns[leading:]:
            part.add_column(header[column], justify="right", no_wrap=True)
        for row in rows:
            part.add_row(*(row[column] for column in columns))
        yield part


def print_prose(paragraphs: Iterable[str]) -> None:
    screen = console()
    for paragraph in map(printable, paragraphs):
        width = min(screen.width, 100) if screen.is_terminal else len(paragraph)
        print("\n" + textwrap.fill(paragraph, width, break_on_hyphens=False, break_long_words=False))
