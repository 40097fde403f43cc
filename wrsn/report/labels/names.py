"""What figures and tables call each metric, and the names by which users pick keys and strategies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from wrsn.common.language import Locale
from wrsn.errors import InputError, NothingToDraw, Problem, suggest
from wrsn.experiment import Results
from wrsn.experiment.results.tables import SEARCHES, for_horizon
from wrsn.experiment.storage.manifest import shared_round
from wrsn.simulation.recording.catalog import MetricInfo

if TYPE_CHECKING:
    import pandas as pd

# What figures take in place of a column of runs.csv.
DERIVED_METRICS = {
    "ratio": MetricInfo("Lifetime ratio", better="higher"),
    "sustain_traffic": MetricInfo(SEARCHES["traffic"], better="higher"),
    "sustain_chargers": MetricInfo(SEARCHES["chargers"], better="lower"),
}


def drawable_metrics(columns: Iterable[str]) -> list[str]:
    return [*columns, *DERIVED_METRICS]


def metric_info(results: Results, metric: str) -> MetricInfo:
    """The title and unit of anything that a figure can show as a metric. Other names are refused."""
    searched = [] if results.sustain is None else results.sustain["quantity"].unique()
    if metric == "ratio":
        return DERIVED_METRICS[metric]
    if results.sustain is not None and metric in (f"sustain_{quantity}" for quantity in searched):
        locale = Locale(one_round=shared_round(results.points))
        title = sustain_title(metric.removeprefix("sustain_"), results.sustain, locale)
        return replace(DERIVED_METRICS[metric], title=title)
    if metric in DERIVED_METRICS:
        raise NothingToDraw(
            f"no search for {metric.removeprefix('sustain_')} is stored", "Run wrsn sustain first."
        )
    return results.about(metric)


def sustain_title(quantity: str, rows: "pd.DataFrame", locale: Locale) -> str:
    """What these rows of sustain.csv hold, with their horizon: "Chargers needed for 30 d"."""
    return for_horizon(SEARCHES[quantity], rows, locale)


def swept_key(name: str, swept: Mapping[str, str]) -> str:
    """The swept key with this name, or the only one that ends in it."""
    matches = [name] if name in swept else [key for key in swept if key.endswith(f".{name}")]
    if len(matches) != 1:
        remedy = suggest(name, matches or swept) if swept else "These results have no sweep."
        raise InputError(Problem("sweep", f"'{name}' does not name one swept key", remedy))
    return matches[0]


def check_strategy(name: str, names: Sequence[str], place: str = "strategy") -> None:
    """Refuse a name that the results do not hold."""
    if name not in names:
        raise InputError(Problem(place, f"these results have no strategy '{name}'", suggest(name, names)))
