"""What a scenario says about a trace's columns, and the lines that messages offer for it."""

import json
from typing import NamedTuple

from wrsn.errors import suggest
from wrsn.models.harvest.trace import COLUMN_KEY, Trace
from wrsn.readers import Table
from wrsn.readers.source import quoted

PANEL = "`panel: {area: 10 cm^2, efficiency: 15 %}`"


class Given(NamedTuple):
    """The columns that the scenario names for the time or the power, and the unit that it gives them."""

    names: list[str]
    unit: str


def given_columns(keys: Trace.Keys, ours: str) -> Given:
    """What the scenario says of the "time" or the "power", with the columns' names as it has them."""
    for key, theirs in (keys.columns or {}).items():
        if (found := COLUMN_KEY.fullmatch(key)) and found[1] == ours:
            return Given(theirs if isinstance(theirs, list) else [str(theirs)], found[2] or "")
    return Given([], "")


def find_given(table: Table, keys: Trace.Keys, ours: str) -> Given:
    """As `given_columns`, but the names are as the table has them."""
    given, names = given_columns(keys, ours), []
    for typed in given.names:
        if (name := table.find(typed)) is None:
            cause = f"there is no column {quoted(typed)} for the {ours}"
            raise table.source.error(cause, suggest(typed, table.names))
        names.append(name)
    return Given(names, given.unit)


def columns_line(keys: Trace.Keys, ours: str, name: str, unit: str = "") -> str:
    """The `columns` line that makes `name` our column, and keeps the rest of what the scenario says."""
    given = given_columns(keys, ours)
    entries = {key: theirs for key, theirs in (keys.columns or {}).items() if not key.startswith(ours)}
    unit = unit or given.unit
    entries[f"{ours} ({unit})" if unit else ours] = given.names if len(given.names) > 1 else name
    pairs = (f"{key}: {json.dumps(theirs, ensure_ascii=False)}" for key, theirs in entries.items())
    return f"`columns: {{{', '.join(pairs)}}}`"
