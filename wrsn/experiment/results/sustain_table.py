"""The rows of sustain.csv, from the searches that the store holds for the current scenario."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import isnan, nan
from typing import Any

import numpy as np

from wrsn.analysis import Estimate, geometric_mean_interval, mean_interval, paired_ratio
from wrsn.common.scales import PERCENT, scale_of
from wrsn.common.scales import quantity as as_typed
from wrsn.experiment.results.data_cost import data_cost, has_data_cost
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.storage.manifest import Entry, Manifest, SweepPoint
from wrsn.experiment.storage.store import Store
from wrsn.simulation.recording.catalog import DATA_COST, INITIAL_SHARE

QUANTITIES = ("traffic", "chargers")
SWEPT_HORIZON = "the swept horizon"
# Above this share of the consumed energy, the answer is several times the search's precision too good.
_HIGH_INITIAL_SHARE = 0.05


def sustain_rows(store: Store, manifest: Manifest) -> Iterator[dict[str, Any]]:
    """A row for each quantity, sweep point and strategy that was searched, and one for each bound."""
    with_data_cost = has_data_cost(manifest.points)
    for quantity in QUANTITIES:
        for point in manifest.points:
            bounds = {bound.key: bound for bound in map(point.bound_of, point.entries)}
            entries = [*point.entries, *bounds.values()]
            read = [_read(store, quantity, point, entry, manifest.seeds) for entry in entries]
            baseline = next(sample for sample, _ in read if sample.entry.name == point.baseline)
            for sample, reason in read:
                if sample.seeds or reason:
                    yield {
                        **point.values,
                        "strategy": sample.entry.name,
                        "is_bound": sample.entry.key in bounds,
                        "quantity": quantity,
                        **_statistics(sample, baseline, _mean(sample, quantity), reason),
                        **(data_cost(sample) if with_data_cost else {}),
                        INITIAL_SHARE: _mean_initial_share(sample),
                        "horizon_s": point.horizon,
                    }


def horizon_text(rows: Iterable[Mapping[Any, Any]], one_round: float | None) -> str:
    """The horizon of these rows, such as "30 d". Every heading and label of a search names it."""
    first, *others = {row["horizon_s"] for row in rows}
    if others:
        return SWEPT_HORIZON
    return scale_of(first, "s", one_round=one_round).text(first, 6) if one_round else as_typed(first, "s")


def high_initial_share(rows: Iterable[Mapping[Any, Any]]) -> float | None:
    """The greatest share of initial charge in these rows, if it is worth a note."""
    greatest = max((row[INITIAL_SHARE] for row in rows if not isnan(row[INITIAL_SHARE])), default=0.0)
    return greatest if greatest > _HIGH_INITIAL_SHARE else None


def initial_charge_note(rows: Sequence[Mapping[Any, Any]], one_round: float | None) -> str:
    """A note for the rows of one quantity, or "" if they would hardly change with a longer horizon."""
    if not (share := high_initial_share(rows)):
        return ""
    subject, later = "sustained traffic is", "less is sustained"
    if rows[0]["quantity"] == "chargers":
        subject, later = "fewest chargers are", "more may be needed"
    return (
        f"The {subject} for {horizon_text(rows, one_round)}. Up to {PERCENT.text(share)} of the"
        f" energy that the nodes used came from their initial charge. Over a longer time {later}, and the"
        " ratios between strategies can change."
    )


def _mean_initial_share(sample: Sample) -> float:
    """The mean share of energy that came from the initial charge. A strategy with no charger has none."""
    shares = sample.columns[INITIAL_SHARE][~np.isnan(sample.columns[INITIAL_SHARE])]
    return float(shares.mean()) if len(shares) and sample.entry.charges else nan


def _read(
    store: Store, quantity: str, point: SweepPoint, entry: Entry, seeds: list[int]
) -> tuple[Sample, str]:
    """The searches that gave a value, and the reason why another gave none."""
    stored = {seed: values for seed, values, _ in store.values(quantity, entry.key_for(quantity), seeds)}
    found = {seed: values for seed, values in stored.items() if values["value"] is not None}
    sample = Sample(
        point,
        entry,
        list(found),
        np.array([values["value"] for values in found.values()], dtype=float),
        np.array([values["capped"] for values in found.values()], dtype=bool),
        columns={
            name: np.array([values.get(name) for values in found.values()], float)
            for name in (*DATA_COST, INITIAL_SHARE)
        },
    )
    return sample, next((values["reason"] for seed, values in stored.items() if seed not in found), "")


def _mean(sample: Sample, quantity: str) -> Estimate:
    """The mean over seeds of what a search found. Traffic is a factor, so its mean is geometric."""
    if quantity == "chargers":
        return mean_interval(sample.values)
    if hopeless := np.count_nonzero(sample.values == 0):
        return Estimate(0.0, note=f"no traffic is low enough on {hopeless} of {len(sample.seeds)} seeds")
    return geometric_mean_interval(sample.values)


def _statistics(sample: Sample, baseline: Sample, estimate: Estimate, reason: str) -> dict[str, Any]:
    if capped := int(sample.censored.sum()):
        note = f"the search reached its limit on {capped} of {len(sample.seeds)} seeds"
        estimate = replace(estimate, high=nan, note=note)
    paired = paired_ratio(*sample.against(baseline))
    return {
        "runs": len(sample.seeds),
        "capped_runs": capped,
        "value": estimate.mean,
        "low": np.maximum(estimate.low, 0),
        "high": estimate.high,
        "kind": "at_least" if capped else "exact",
        "baseline": baseline.entry.name,
        "ratio": paired.ratio,
        "ratio_low": paired.low,
        "ratio_high": paired.high,
        "ratio_kind": paired.kind,
        "note": reason or estimate.note or None,
    }
