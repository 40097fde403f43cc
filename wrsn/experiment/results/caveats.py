"""Notes on the results of a metric that are true, and easy to misread."""

from typing import TYPE_CHECKING

import numpy as np

from wrsn.analysis import geometric_mean_interval, paired_ratio
from wrsn.common.scales import scale_of
from wrsn.common.wording import counted, listed
from wrsn.experiment.results.sample import SAME_END, Sample
from wrsn.simulation.recording.catalog import LIFETIME, MetricInfo

if TYPE_CHECKING:
    import pandas as pd

HARDLY_BETTER = 1.1  # times the lifetime with no charger
FEW_SERVED = 0.5  # of the requests: below this, a mean wait leaves out more of them than it covers
WAITS = ("mean_wait_s", "mean_wait_to_end_s")
OF_SURVIVAL = (
    LIFETIME, "dead_nodes", "alive_share", "never_died_share", "deaths", "downtime_s", "half_dead_s",
    "last_death_s",
)  # fmt: skip
# What chargers spend. Having no charger is not the best way to save it.
CHARGERS_COSTS = ("travel_m", "depot_trips", "travel_j", "hover_j", "overflow_j", "lost_j")


def caveats(column: str, info: MetricInfo, runs: "pd.DataFrame", swept: list[str]) -> list[str]:
    """What a reader should know before comparing `runs` on this column."""
    if runs.empty:
        return []
    found = [_censored(column, info, runs) if info.event else _missing_values(column, runs)]
    if ends_differ(info, runs, swept):
        found.append(_unequal_ends(column, info, runs))
    if column in WAITS:
        found.append(_few_served(column, runs, swept))
    if column == "deaths":
        found.append(_revivals(runs))
    if column in OF_SURVIVAL:
        found.append(_cut_off(column, runs))
    return [note for note in found if note]


def ended_before(column: str, info: MetricInfo, runs: "pd.DataFrame") -> "pd.Series[bool]":
    """Which runs ended before the event whose time this column holds. For other columns, none did."""
    lacking = runs[column].isna()
    if column == "last_death_s":  # version 0.2.0 stored the latest death while other nodes lived on
        lacking |= runs["alive_share"] > 0
    return lacking & info.event


def ends_differ(info: MetricInfo, runs: "pd.DataFrame", swept: list[str]) -> bool:
    """Whether the metric depends on when a run ends, and the runs of some seed ended at different times."""
    if runs.empty or not info.depends_on_end:
        return False
    ends = runs.groupby([*swept, "seed"], sort=False, dropna=False)["ended_s"].agg(["min", "max"])
    return not np.allclose(ends["min"], ends["max"], rtol=SAME_END, atol=0)


def _censored(column: str, info: MetricInfo, runs: "pd.DataFrame") -> str:
    early = runs[ended_before(column, info, runs)]
    if early.empty:
        return ""
    stopped = (~early["censored"] & (early["ended_s"] == early["lifetime_s"])).any()
    return (
        f"{len(early)} of {counted(len(runs), 'run')} (under {listed(early['strategy'])}) ended before"
        f" {column} came. Their times are lower limits (≥), and a difference that rests on them is one-sided"
        f" or undecided. {'Set `run_until: horizon`' if stopped else 'Lengthen the horizon'} to see more."
    )


def _missing_values(column: str, runs: "pd.DataFrame") -> str:
    lacking = runs[~np.isfinite(runs[column].astype(float))]
    if lacking.empty:
        return ""
    note = f"{column} has no value in {len(lacking)} of {counted(len(runs), 'run')}"
    return f"{note} (under {listed(lacking['strategy'])}), which its means and tests leave out."


def _unequal_ends(column: str, info: MetricInfo, runs: "pd.DataFrame") -> str:
    first, last = (scale_of(end, "s").text(end) for end in (runs["ended_s"].min(), runs["ended_s"].max()))
    if info.total:
        cause = f"{column} is a total over runs that ended at different times ({first} to {last})"
        cause += ", so a strategy that lives longer has more of it"
    else:
        cause = (
            f"{column} is taken where each run ended, and they ended at different times ({first} to {last})"
        )
    return f"{cause}. Compare it with `run_until: horizon`."


def _cut_off(column: str, runs: "pd.DataFrame") -> str:
    went_on = runs["first_death_s"] < runs["ended_s"]
    if column == LIFETIME:
        went_on = runs["coverage_lost_s"] < runs["lifetime_s"]
    count = int((went_on & (runs["connected_share"] < runs["alive_share"])).sum())
    if not count:
        return ""
    return (
        f"In {count} of {counted(len(runs), 'run')}, some live nodes could not reach a sink at the end. Such"
        " nodes send nothing and so live longer: read survival with connected_share or delivered_share."
    )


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


def _revivals(runs: "pd.DataFrame") -> str:
    count = int((runs["deaths"] > runs["dead_nodes"]).sum())
    if not count:
        return ""
    return (
        f"In {count} of {counted(len(runs), 'run')} nodes were revived, and only those can die again. So a"
        " strategy that leaves nodes dead can have fewer deaths: read it with dead_nodes or downtime_s."
    )


def dead_bound_notes(runs: "pd.DataFrame", swept: list[str]) -> list[str]:
    """What `dead_bound` shows, or why it is empty."""
    if "dead_bound" not in runs:
        return []
    if runs["dead_bound"].isna().any():
        return [
            "dead_bound is empty in some runs. Its proof needs drains that no death changes, which are given"
            " drains or direct routes. It also needs steady traffic, and no revival, heads, sleep or"
            " collection."
        ]
    least = runs.groupby([*swept, "seed"], sort=False, dropna=False)["dead_bound"].min()
    means = least.groupby(swept, sort=False, dropna=False).mean() if swept else [least.mean()]
    numbers = " to ".join(
        dict.fromkeys(f"{mean:.1f}".removesuffix(".0") for mean in (min(means), max(means)))
    )
    where = ", depending on the sweep point" if min(means) < max(means) else ""
    return [
        f"No schedule can have fewer dead nodes at the horizon than {numbers} on average{where} (dead_bound)."
    ]


def idle_charger_notes(points: list[list[Sample]]) -> list[str]:
    """A warning for each strategy whose chargers hardly lengthen the network's life."""
    found: dict[str, list[Sample]] = {}
    for samples in points:
        for sample in samples:
            if sample.entry.charges and _gain(sample, samples) < HARDLY_BETTER:
                found.setdefault(sample.entry.name, []).append(sample)
    # Strategies that fail in the same way share a sentence.
    alike: dict[tuple[str, str], list[str]] = {}
    for name, weak in found.items():
        where = "" if len(points) == 1 else f" at {len(weak)} of {len(points)} sweep points"
        alike.setdefault((where, _remedy(weak)), []).append(name)
    return [
        f"{listed(names)} hardly {'beats' if len(names) == 1 else 'beat'} having no charger{where}"
        f" (less than {100 * (HARDLY_BETTER - 1):.0f} % longer). {remedy}"
        for (where, remedy), names in alike.items()
    ]


def _gain(sample: Sample, samples: list[Sample]) -> float:
    """Each run's lifetime over that with no charger and the same routing. NaN where the horizon hides it."""
    alike = [other for other in samples if _routing(other) == _routing(sample)]
    if uncharged := [other for other in alike if not other.entry.charges and other.seeds]:
        paired = paired_ratio(*sample.against(uncharged[0]))
        return paired.ratio if paired.kind in ("exact", "at_most") else np.nan
    first_death, alone = sample.columns["first_death_s"], sample.columns["uncharged_s"]
    # `uncharged_s` is a first death, so it says nothing about a lifetime that goes on after one.
    if not np.array_equal(first_death, sample.values) or not (alone > 0).all():
        return np.nan
    return geometric_mean_interval(first_death / alone).mean


def _routing(sample: Sample) -> list[object]:
    """The keys that decide a strategy's routes. All are None if it keeps to the scenario's routing."""
    keys = ("routing", "reroute_every", "heads", "join", "aggregate", "awake", "awake_every")
    return [sample.entry.options.get(key) for key in keys]


def _remedy(samples: list[Sample]) -> str:
    at_centers = [sample for sample in samples if sample.entry.options.get("service") == "center"]
    at_centers = [sample for sample in at_centers if not sample.entry.buffers_data]
    if any((sample.columns["reach_share"] < 1).any() for sample in at_centers):
        return "Cluster centers leave nodes out of charging range (see reach_share): try `service: members`."
    return "`wrsn check` shows whether the chargers can supply what the nodes use."
