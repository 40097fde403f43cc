"""The comparison as a notebook shows it."""

from typing import TYPE_CHECKING

from wrsn import notebook
from wrsn.values.scales import ratio_text, rounded, scale_of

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
    html = notebook.table(rows, header)
    if len(finished) > _MOST_ROWS:
        html += notebook.paragraph(f"These are {_MOST_ROWS} of the {len(finished):,} rows of .comparison.")
    return html
