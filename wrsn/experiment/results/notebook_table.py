"""The comparison as a notebook shows it."""

from math import isnan
from typing import TYPE_CHECKING, Any

from wrsn.common import notebook
from wrsn.common.scales import ratio_text, rounded, scale_of
from wrsn.experiment.results.comparison import estimate_text, mean_kind
from wrsn.experiment.results.sustain_table import SUBJECTS, horizon_text
from wrsn.simulation.recording.catalog import MetricInfo

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 60  # a longer sweep is for the figures


def comparison_html(comparison: "pd.DataFrame", swept: list[str], baseline: str) -> str:
    if comparison.empty:
        return ""
    finished = comparison[comparison["runs"] > 0]
    time, rows = scale_of(finished["median_lifetime_s"], "s"), []
    for row in finished.head(_MOST_ROWS).to_dict("records"):
        median = rounded(row["median_lifetime_s"] / time.size)
        ratio = ratio_text(row["ratio"], row["ratio_low"], row["ratio_high"], row["ratio_kind"])
        rows.append(
            [
                *(row[key] for key in swept),
                row["strategy"],
                row["runs"],
                f"≥ {median}" if row["median_censored"] else median,
                "baseline" if row["strategy"] == row["baseline"] else ratio,
            ]
        )
    header = [*swept, "Strategy", "Runs", time.title("Median lifetime"), f"Ratio to {baseline} [95 %]"]
    return notebook.table(rows, header) + _cut(len(finished), ".comparison")


def metric_html(table: "pd.DataFrame", info: MetricInfo, swept: list[str], baseline: str) -> str:
    """One metric's rows of metrics.csv."""
    valued = table[table["runs"] > 0]
    if valued.empty:
        return ""
    scale, rows = scale_of(valued["mean"], info.unit), []

    def write(value: float) -> str:
        return "" if isnan(value) else rounded(value / scale.size)

    for row in valued.head(_MOST_ROWS).to_dict("records"):
        kind = row["difference_kind"]
        difference = estimate_text(
            write, row["difference"], row["difference_low"], row["difference_high"], kind
        )
        if kind == "undecided":
            difference = kind
        rows.append(
            [
                *(row[key] for key in swept),
                row["strategy"],
                row["runs"],
                estimate_text(
                    write, row["mean"], row["mean_low"], row["mean_high"], mean_kind(row["censored_runs"])
                ),
                "baseline" if row["strategy"] == row["baseline"] else difference,
            ]
        )
    estimates = [f"{scale.title(info.title)} [95 %]", f"Difference from {baseline} [95 %]"]
    return notebook.table(rows, [*swept, "Strategy", "Runs", *estimates]) + _cut(len(valued), ".metrics")


def sustain_html(found: list[dict[str, Any]], swept: list[str], one_round: float | None) -> str:
    """One quantity's rows of sustain.csv."""
    rows = []
    for row in found[:_MOST_ROWS]:
        ratio = ratio_text(row["ratio"], row["ratio_low"], row["ratio_high"], row["ratio_kind"])
        rows.append(
            [
                *(row[key] for key in swept),
                row["strategy"],
                row["runs"],
                ratio_text(row["value"], row["low"], row["high"], row["kind"]),
                "baseline" if row["strategy"] == row["baseline"] and not row["is_bound"] else ratio,
            ]
        )
    subject = f"{SUBJECTS[found[0]['quantity']].capitalize()} for {horizon_text(found, one_round)}"
    header = [*swept, "Strategy", "Runs", f"{subject} [95 %]", f"Ratio to {found[0]['baseline']} [95 %]"]
    return notebook.table(rows, header) + _cut(len(found), ".sustain")


def _cut(rows: int, attribute: str) -> str:
    if rows <= _MOST_ROWS:
        return ""
    return notebook.paragraph(f"These are {_MOST_ROWS} of the {rows:,} rows of {attribute}.")
