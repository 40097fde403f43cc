"""Warnings for where a comparison on a metric would mislead."""

from typing import TYPE_CHECKING

import numpy as np

from wrsn.simulation.recording.catalog import LIFETIME, MetricInfo
from wrsn.values.scales import scale_of
from wrsn.wording import counted, listed

if TYPE_CHECKING:
    import pandas as pd

FEW_SERVED = 0.5  # of the requests: below this, a mean wait leaves out more of them than it covers
_SAME_END = 1e-9  # runs that end within this share of each other differ by rounding alone
_WAITS = ("mean_wait_s", "mean_wait_to_end_s")
_AT_THE_END = ("dead_nodes", "alive_share", "never_died_share", "fairness", "last_death_s")


def caveats(column: str, info: MetricInfo, runs: "pd.DataFrame", swept: list[str]) -> list[str]:
    """What a reader should know before comparing `runs` on this column."""
    if column == LIFETIME or runs.empty:
        return []  # the results' own notes cover censoring
    found = [_missing_values(column, info, runs)]
    if info.total or column in _AT_THE_END:
        found.append(_unequal_ends(column, info, runs, swept))
    if column in _WAITS:
        found.append(_few_served(column, runs, swept))
    if column == "last_death_s":
        found.append(_survivors(runs))
    if column == "deaths":
        found.append(_revivals(runs))
    return [note for note in found if note]


def _missing_values(column: str, info: MetricInfo, runs: "pd.DataFrame") -> str:
    lacking = runs[~np.isfinite(runs[column].astype(float))]
    if lacking.empty:
        return ""
    note = f"{column} has no value in {len(lacking)} of {counted(len(runs), 'run')}"
    note += f" (under {listed(lacking['strategy'])}), which its means and tests leave out."
    if info.event:
        note += " Those runs ended before it came, so the means are too early."
    return note


def _unequal_ends(column: str, info: MetricInfo, runs: "pd.DataFrame", swept: list[str]) -> str:
    ends = runs.groupby([*swept, "seed"], sort=False, dropna=False)["ended_s"].agg(["min", "max"])
    if np.allclose(ends["min"], ends["max"], rtol=_SAME_END, atol=0):
        return ""
    first, last = (scale_of(end, "s").text(end) for end in (ends["min"].min(), ends["max"].max()))
    if info.total:
        cause = f"{column} is a total over runs that ended at different times ({first} to {last})"
        cause += ", so a strategy that lives longer has more of it"
    else:
        cause = (
            f"{column} is taken where each run ended, and they ended at different times ({first} to {last})"
        )
    return f"{cause}. Compare it with `run_until: horizon`."


def _few_served(column: str, runs: "pd.DataFrame", swept: list[str]) -> str:
    grouped = runs.groupby([*swept, "strategy"], sort=False, dropna=False)
    counts = grouped[["requests_served", "requests"]].sum().astype(float)
    shares = counts["requests_served"] / counts["requests"]
    few = counts.assign(share=shares)[shares < FEW_SERVED].reset_index().sort_values("share", kind="stable")
    if few.empty:
        return ""
    worst = few.iloc[0]
    note = f"{column} covers only the requests that were served: {worst['requests_served']:,.0f} of"
    note += f" {worst['requests']:,.0f} under {worst['strategy']}"
    if swept:
        note += " at its worst sweep point"
    if others := [name for name in few["strategy"] if name != worst["strategy"]]:
        note += f", and less than half under {listed(others)} too"
    return f"{note}. Leaving nodes unserved can shorten the mean, so read it with requests_served."


def _survivors(runs: "pd.DataFrame") -> str:
    count = int((runs["last_death_s"].notna() & (runs["alive_share"] > 0)).sum())
    if not count:
        return ""
    return (
        f"In {count} of {counted(len(runs), 'run')} some nodes were alive at the end, so last_death_s is only"
        " the latest death until then, and not the end of the network."
    )


def _revivals(runs: "pd.DataFrame") -> str:
    count = int((runs["deaths"] > runs["dead_nodes"]).sum())
    if not count:
        return ""
    return (
        f"In {count} of {counted(len(runs), 'run')} nodes were revived, and only those can die again. So a"
        " strategy that leaves nodes dead can have fewer deaths: read it with dead_nodes or downtime_s."
    )
