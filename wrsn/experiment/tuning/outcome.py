"""What tuning found: the tuned scenario, the table of trials, and what may be said of the gains."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wrsn.analysis.statistics import contrast, geometric_mean_interval, paired_ratio
from wrsn.common.limits import SEED_LIMIT
from wrsn.common.wording import counted, listed
from wrsn.experiment.campaign import Campaign
from wrsn.experiment.planning.plan import make_plan
from wrsn.experiment.plugins.discovery import Plugins
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.storage.manifest import setting_digest
from wrsn.experiment.tuning.ranges import Range, value_of
from wrsn.network import deploy
from wrsn.readers import csv_bytes
from wrsn.scenario import Scenario
from wrsn.scenario.sections.tuning import TuningRecord
from wrsn.simulation.recording.catalog import LIFETIME, MetricInfo
from wrsn.strategies import Strategy

if TYPE_CHECKING:
    import pandas as pd

TUNED, TRIALS_TABLE, GAINS_TABLE = "tuned.yaml", "trials.csv", "gains.csv"
_HEADING = b"# Written by `wrsn tune`. Run it with `wrsn run`, and with the same plug-ins.\n"


@dataclass
class Trial:
    """One set of values for a strategy's tuned `keys`, and its runs. Number 0 has the defaults."""

    number: int
    keys: dict[str, Any]
    strategy: Strategy
    search: Sample
    runoff: Sample | None = None


@dataclass
class Tuned:
    """The tuning of one strategy."""

    ranges: Mapping[str, Range]
    trials: list[Trial]
    chosen: Trial

    @property
    def is_censored(self) -> bool:
        """Whether most runs ended before the event, so that the trials cannot be ranked."""
        return bool(np.concatenate([trial.search.censored for trial in self.trials]).mean() > 0.5)

    @property
    def defaults_outside(self) -> list[str]:
        """The keys whose defaults lie outside a range that the scenario gives."""

        def holds(key: str, span: Range) -> bool:
            default, *tried = (value_of(trial.strategy, key) for trial in self.trials)
            if span.choices:
                return default in (*tried, *span.choices)
            return isinstance(default, int | float) and span.low <= default <= span.high

        return [key for key, span in self.ranges.items() if span.is_given and not holds(key, span)]


@dataclass(frozen=True)
class Tuning:
    """What `wrsn.tune` found.

    Attributes:
        folder: where tuned.yaml, the tables and the figures are.
        scenario: the scenario with the tuned keys, ready for `wrsn.run`.
        metric: the column of runs.csv that was tuned for.
        about: that metric's `title`, its `unit`, and which way is `better`.
        keys: each tuned strategy's chosen keys, as tuned.yaml has them.
        ranges: for each tuned strategy, the range of each key.
        trials: trials.csv, with a row for each strategy and trial. Values are in SI units.
        gains: gains.csv, with each strategy's chosen keys against its defaults in the run-off.
        notes: what to know before believing the gains.
    """

    folder: Path
    scenario: Scenario
    metric: str
    about: MetricInfo = field(repr=False)
    keys: dict[str, dict[str, Any]]
    ranges: dict[str, Mapping[str, Range]] = field(repr=False)
    trials: "pd.DataFrame" = field(repr=False)
    gains: "pd.DataFrame" = field(repr=False)
    notes: list[str] = field(repr=False)

    def files(self) -> dict[str, bytes]:
        """tuned.yaml with copies of the files that it names, and the two tables, by their names."""
        files = self.scenario.files_as_typed(TUNED)
        tables = {TRIALS_TABLE: csv_bytes(self.trials), GAINS_TABLE: csv_bytes(self.gains)}
        return files | {TUNED: _HEADING + files[TUNED]} | tables


def conclude(
    campaign: Campaign, plugins: Plugins, budget: TuningRecord, tuned: Mapping[str, Tuned]
) -> Tuning:
    import pandas as pd

    scenario, metric = campaign.plan.scenario, budget.metric
    keys = {name: own.chosen.keys for name, own in tuned.items()}
    # A policy is written out, since its file is not beside tuned.yaml.
    policies = {one.name: one.written().get("policy") for one in campaign.plan.strategies[0]}
    if any(key.endswith(".policy") for key in scenario.sweep):
        policies = {}
    strategies = {
        name: own | keys.get(name, {}) | ({"policy": policies[name]} if policies.get(name) else {})
        for name, own in scenario.strategies.items()
    }
    result = scenario.with_changes({"name": f"{scenario.name}-tuned", "strategies": strategies})
    (point,) = make_plan(result.with_changes({"sweep": {}, "report": {}}), plugins).manifest.points
    ranked = [entry for entry in point.entries if entry.name in tuned and not tuned[entry.name].is_censored]
    same_layouts, seen = _what_seeds_share(scenario)
    digests = {entry.name: setting_digest(point, entry) for entry in ranked}
    record = budget.model_dump() | {"on_reported_networks": seen, "strategies": digests}
    record["on_reported_layouts"] = same_layouts
    record["censored"] = [name for name, own in tuned.items() if own.is_censored]
    return Tuning(
        campaign.folder,
        result.with_changes({"tuned": record}),
        metric,
        campaign.plan.manifest.metrics[metric],
        keys,
        {name: own.ranges for name, own in tuned.items()},
        _trials_table(metric, tuned),
        pd.DataFrame([_gain(metric, name, own, seen) for name, own in tuned.items()]),
        list(_notes(campaign, tuned, TuningRecord.model_validate(record))),
    )


def _what_seeds_share(scenario: Scenario) -> tuple[bool, bool]:
    """Whether tuning meets the layouts that the scenario reports on, and whether the very networks."""
    layouts, drawn = [], []
    for seed in (SEED_LIMIT, SEED_LIMIT + len(scenario.replicates)):
        network = deploy(scenario, seed)
        harvest = network.harvest.factors if network.harvest else np.empty(0)
        layouts.append(network.positions)
        drawn.append(np.concatenate([network.initial, network.capacity, network.drain, harvest]))
    same_layouts, is_steady = (
        np.array_equal(layouts[0], layouts[1]),
        scenario.network.traffic.hot_spots is None,
    )
    return same_layouts, same_layouts and is_steady and np.array_equal(drawn[0], drawn[1])


def _mean(metric: str, sample: Sample | None) -> float:
    if sample is None or not sample.seeds:
        return math.nan
    if metric == LIFETIME:
        return geometric_mean_interval(np.maximum(sample.values, 1e-9)).mean
    return float(sample.values.mean())


def _trials_table(metric: str, tuned: Mapping[str, Tuned]) -> "pd.DataFrame":
    import pandas as pd

    rows = [
        {
            "strategy": name,
            "trial": trial.number,
            "runs": len(trial.search.seeds),
            "censored_runs": int(trial.search.censored.sum()),
            "mean": _mean(metric, trial.search),
            "runoff_mean": _mean(metric, trial.runoff),
            "chosen": trial is own.chosen,
            **{key: value_of(trial.strategy, key) for key in own.ranges},
        }
        for name, own in tuned.items()
        for trial in own.trials
    ]
    return pd.DataFrame(rows)


def _gain(metric: str, name: str, tuned: Tuned, seen: bool) -> dict[str, Any]:
    """The row of gains.csv. Where no gain may be claimed, it is empty and the note says why."""
    default, chosen = tuned.trials[0].runoff, tuned.chosen.runoff
    row = {"strategy": name, "metric": metric, "trial": tuned.chosen.number}
    row |= {"default_mean": _mean(metric, default), "tuned_mean": _mean(metric, chosen)}
    gain, low, high, kind, note = math.nan, math.nan, math.nan, "", ""
    if default is None or chosen is None:
        note = "most runs were censored"
    elif seen:
        note = "it was tuned on the networks that are reported"
    elif chosen is default:
        note = "no trial beat the defaults"
    elif metric == LIFETIME:
        ratio = paired_ratio(*chosen.against(default))
        gain, low, high, kind, note = ratio.ratio, ratio.low, ratio.high, ratio.kind, ratio.note
    else:
        paired = contrast(*chosen.against(default))
        found, kind = paired.difference, paired.kind
        gain, low, high, note = found.mean, found.low, found.high, found.note
    column = "ratio" if metric == LIFETIME else "difference"
    return row | {column: gain, "low": low, "high": high, "kind": kind or None, "note": note or None}


def _notes(campaign: Campaign, tuned: Mapping[str, Tuned], budget: TuningRecord) -> Iterator[str]:
    scenario = campaign.plan.scenario
    if budget.censored:
        yield (
            f"Most runs of {listed(budget.censored)} reached the horizon first, so the trials cannot be"
            " ranked and the defaults stay. Lengthen the horizon or raise the traffic, and tune again."
        )
    if budget.on_reported_networks:
        yield (
            "Other seeds give no other networks here, so the keys were tuned on the very networks that the"
            " scenario reports on. No gain is claimed. To test the keys, run them on other node files."
        )
    elif budget.on_reported_layouts:
        yield (
            "All seeds give the same layout here, and differ only in values such as the initial energy. So"
            " the keys may suit only these positions. To test the keys, run them on other layouts."
        )
    for name, own in tuned.items():
        if (outside := own.defaults_outside) and own.chosen.number:
            yield f"The defaults of {name} are outside the range of {listed(outside)}, so they cannot win."
        if failed := sum(len(trial.search.seeds) < budget.networks for trial in own.trials):
            yield f"{counted(failed, 'trial')} of {name} failed or had no value, and could not be chosen."
    if untuned := [one.name for one in campaign.plan.strategies[0] if one.charges and one.name not in tuned]:
        yield f"There was no key to tune for {listed(untuned)}. To treat all alike, list keys under `tune`."
    if scenario.sweep:
        yield "The keys were tuned for the scenario as it is written, and not for each sweep point."
